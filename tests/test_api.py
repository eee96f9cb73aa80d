import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff

from engine import api

pytestmark = pytest.mark.filterwarnings("error::engine.api.DataWarning")

STUDY = pd.DataFrame({"hours": [1, 2.5, 3, 7, 8, 9], "mood": list("uvuvuv"), "y": [0, 0, 0, 1, 1, 1]})


def test_the_example_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs" / "library.md").read_text("utf-8")
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert code.count("assert") >= 5
    exec(code.replace("chalktree.engine", "engine"), {})


def test_trees_and_explanations_display_themselves():
    model = api.grow("buys_computer", language="zh")
    assert "<svg" in model._repr_svg_() and "credit_rating" in model._repr_svg_()
    assert "信息增益" in model.explain()._repr_html_() and "0.247" in repr(model.explain())


def test_an_explanation_is_saved_in_the_form_that_its_name_ends_in(tmp_path):
    explanation = api.grow("buys_computer", language="zh").explain()
    explanation.save(tmp_path / "a.TEX")
    explanation.save(tmp_path / "a.html", "walkthrough")
    assert "信息增益" in (tex := (tmp_path / "a.TEX").read_text("utf-8")) and r"\begin{document}" in tex
    for name, part in ("a.pptx", "ppt/slides/slide1.xml"), ("a.docx", "word/document.xml"):
        explanation.save(tmp_path / name)
        assert "电脑" in zipfile.ZipFile(tmp_path / name).read(part).decode()
    explanation.save(str(tmp_path / "a.ipynb"))
    assert json.loads((tmp_path / "a.ipynb").read_bytes())["nbformat"] == 4
    assert 'id="lesson"' in (tmp_path / "a.html").read_text("utf-8")


def test_predictions_keep_the_index_and_take_pandas_gaps():
    rows = pd.DataFrame({"x": [1.0, 2.0, 4.0, 5.0], "y": list("ppqq")})
    predicted = api.grow(rows).predict(pd.DataFrame({"x": [4.5, np.nan]}, index=["a", "b"]))
    assert predicted["p(q)"].to_dict() == {"a": 1.0, "b": 0.5}


def test_mistakes_are_errors_in_words():
    with pytest.raises(api.Refusal, match="needs validation rows"):
        api.grow("golf").prune("reduced-error")
    with pytest.raises(api.Refusal, match=r"maxdepth.*max_depth"):
        api.grow("golf", maxdepth=2)
    with pytest.raises(api.Refusal, match="gni"):
        api.grow("golf", impurity="gni")


@pytest.mark.parametrize(
    "rows",
    [
        STUDY.to_dict("list"),
        STUDY.to_dict("records"),
        STUDY.to_dict(),
        STUDY.to_records(index=False),
        STUDY.to_numpy(),
        STUDY.to_numpy().tolist(),
        [list(STUDY), *STUDY.to_numpy().tolist()],
        list(STUDY.itertuples(index=False)),
        STUDY.set_axis([10, 20, 30], axis=1),
    ],
    ids=["columns", "records", "nested", "structured", "array", "lists", "named lists", "tuples", "integer labels"],
)
def test_whatever_a_notebook_holds_grows_and_is_classified(rows):
    model = api.grow(rows)
    assert [rule.split()[2:4] for rule in model.rules()] == [["≤", "5"], [">", "5"]]
    assert model.predict(rows)["prediction"].tolist() == [0, 0, 0, 1, 1, 1]
    assert model.evaluate(rows).accuracy == 1


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"hours": [8, 2]}, [1, 0]),
        ({"hours": [8, 2], "mood": "u"}, [1, 0]),
        (STUDY.iloc[4], [1]),
        (pd.Series({"mood": "u", "hours": 2}), [0]),
        ([8, "u"], [1]),
        ([[8, "u"], [2, "v"]], [1, 0]),
        (np.array([[8, "u"], [2, "v"]]), [1, 0]),
        (pd.DataFrame([[8, "u"]]), [1]),
        (io.StringIO("8,u\n2,v"), [1, 0]),
    ],
)
def test_new_rows_of_any_shape_get_one_prediction_each(rows, expected):
    assert api.grow(STUDY).predict(rows)["prediction"].tolist() == expected


def test_a_flat_list_is_a_column_if_there_is_one_attribute():
    model = api.grow(STUDY, attributes="hours")
    for rows in [8, 2], np.array([8, 2]), pd.Series([8, 2]), pd.Series([8, 2], name="hours"):
        assert model.predict(rows)["prediction"].tolist() == [1, 0]


def test_the_target_by_position_by_label_or_by_its_values():
    array = np.array([[0, 1, 9], [0, 2, 8], [1, 7, 9], [1, 8, 8]])
    assert api.grow(array, target=0).predict(array[:, 1:])["prediction"].tolist() == [0, 0, 1, 1]
    assert api.grow(array[:, 1:], target=array[:, 0]).predict([7.5, 9])["prediction"].tolist() == [1]
    assert api.grow(STUDY, target=1).roles.startswith("Predicting “mood”")
    assert api.grow(STUDY[["hours"]], target=STUDY.y).rules() == api.grow(STUDY, attributes=[0]).rules()
    assert "Predicting “0”" in api.grow(STUDY.set_axis([2, 1, 0], axis=1), target=0).roles


@pytest.mark.parametrize(("name", "preset"), [("C4.5", "c45"), ("ID3", "id3"), ("scikit-learn", "sklearn")])
def test_a_preset_as_people_spell_it(name, preset):
    assert api.grow(STUDY, name).study.lesson.preset == preset


def test_scipys_bytes_are_text_and_its_question_mark_is_a_gap():
    text = "@relation r\n@attribute a {u,v}\n@attribute y {p,q}\n@data\nu,p\nu,p\nu,p\nv,q\nv,q\n?,q\n"
    loaded = arff.loadarff(io.StringIO(text))
    frame = pd.DataFrame(loaded[0])
    for rows in frame, loaded:
        model = api.grow(rows)
        assert model.figures("a")["gain"] == pytest.approx(5 / 6 * 0.971, abs=1e-3)
        assert model.rules()[0].startswith("IF a = u THEN y = p")
    assert (model.predict(frame)["prediction"] == frame.y)[:5].all()


@pytest.mark.parametrize("kind", [int, float, bool, str, "category", "Int64", "boolean", "float32"])
def test_classes_come_back_in_the_frames_own_type(kind):
    frame = STUDY.astype({"y": kind}).set_axis(list("abcdef"))
    for model in api.grow(frame), api.grow(frame, "cart").prune(alpha=0):
        predicted = model.predict(frame)["prediction"]
        assert predicted.dtype == frame.y.dtype and (predicted == frame.y).all()


def test_ordered_categories_are_cut_along_their_order():
    sizes = pd.Categorical(["M"] * 20 + ["S"] * 20 + ["L"] * 10, ["S", "M", "L"], ordered=True)
    frame = pd.DataFrame({"size": sizes, "y": ["q"] * 20 + ["p"] * 30})
    model = api.grow(frame, "rpart")
    assert repr(model).splitlines() == [
        "size < M: p (20 rows)",
        "size ≥ M",
        "|   size < L: q (20 rows)",
        "|   size ≥ L: p (10 rows)",
    ]
    assert model.predict({"size": ["S", "m", "L"]})["prediction"].tolist() == ["p", "q", "p"]
    assert api.grow(frame, "cart").rules()[1].startswith("IF S < size ≤ M THEN y = q")
    assert "size < M" in model.explain().text().replace("\\", "").replace("&lt;", "<")
    assert len(api.grow(frame, "id3").tree.root.children) == 3
    assert len(api.grow(frame, "rpart", categorical=["size"]).rules()) == 2


def test_what_could_not_be_used_is_a_warning_at_the_callers_line():
    model = api.grow("buys_computer")
    with pytest.warns(api.DataWarning, match="Yuoth") as caught:
        model.predict({"age": "Yuoth", "income": "low", "student": "no", "credit_rating": "fair"})
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(api.DataWarning) as caught:
        model.predict({"aeg": "youth", "student": "no"})
    assert "aeg" in str(caught[-1].message)
    with pytest.warns(api.DataWarning, match="Yuoth"):
        model.evaluate(api.example("buys_computer").replace("youth", "Yuoth"))
    with pytest.warns(api.DataWarning, match="many"):
        api.grow(STUDY.assign(hours=[1, 2, 3, "many", 8, 9]))
    with pytest.warns(api.DataWarning, match="also likely: boots"):
        api.grow(Path(__file__).parent / "inputs" / "as_kept" / "class-first.csv")


def test_files_are_read_with_a_sheet_or_an_encoding(tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        STUDY.to_excel(writer, sheet_name="train", index=False)
        STUDY[3:5].to_excel(writer, sheet_name="new", index=False)
    assert api.grow(book, sheet="train").predict(book, sheet="new")["prediction"].tolist() == ["1", "1"]
    model = api.grow("sex,y\n男,p\n女,q\n".encode("gbk"), encoding="gbk")
    assert model.predict("sex\n女\n".encode("gbk"), encoding="gbk")["prediction"].tolist() == ["q"]


@pytest.mark.parametrize(
    "mistake",
    [
        *("grow(None)", "grow(5)", "grow([])", "grow({})", "grow([1, 2, 3])", "grow([[1, 2], [3]])"),
        *("grow([[1, 2], 3])", "grow(np.zeros((2, 2, 2)))", "grow({'a': [1], 'b': [1, 2]})", "grow('a,b\\n' * 999)"),
        *("grow('a\\0b')", "grow(STUDY, 'c5')", "grow(STUDY, 3)", "grow(STUDY, target=9)", "grow(STUDY, target=[1])"),
        *("grow(STUDY, max_depth='deep')", "grow(STUDY, max_depth=-1)", "grow(STUDY, language='fr')"),
        *("grow(STUDY, decimals=0)", "grow(STUDY, attributes=7)", "grow(STUDY, bins=object())", "grow(STUDY, sheet=1)"),
        *("grow(STUDY, validation=3)", "grow(b'a,y\\nu,p', encoding='nonsense')", "example([])", "grow(STUDY[:0])"),
        *("model.predict(None)", "model.predict({})", "model.predict([1, 2, 3, 4, 5])", "model.predict('a\\0b')"),
        *("model.predict(STUDY, shet='a')", "model.evaluate({'hours': 1})", "model.prune('hard')"),
        *("model.prune(alpha='big')", "model.prune(beta=1)", "model.picture('gif')", "model.explain().text('doc')"),
        *("model.figures('hours', {'<=': 'x'})", "model.figures('mood', {})", "model.figures(at=3)"),
        *("model.explain().save('notes.txt')", "model.explain().walkthrough('tall')", "model.explain().text('pptx')"),
    ],
)
def test_bad_input_raises_only_a_refusal_in_words(mistake):
    with pytest.raises(api.Refusal) as caught:
        eval(mistake, {**vars(api), "np": np, "STUDY": STUDY, "model": api.grow(STUDY)})
    assert not str(caught.value).startswith("Message(")


@pytest.mark.parametrize("preset", ["cart", "rpart", "sklearn", "j48"])
def test_the_date_shown_divides_the_days_as_the_tree_does(preset):
    days = pd.DataFrame({"day": pd.date_range("2023-12-20", periods=24)})
    for count in range(8, 16):
        labelled = days.assign(y=days.index < count)
        model = api.grow(labelled, preset, numeric="day", max_depth=1)
        sign, shown = repr(model).split(":")[0].split()[1:]
        is_low = days.day <= shown if sign == "≤" else days.day < shown
        assert (model.predict(days)["prediction"] == is_low).all()
