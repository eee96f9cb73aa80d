import re
import zipfile
from io import BytesIO

import pytest
from office_reader import M, W, equations_in, parts_of, text_of, worked_out

from engine.handouts.exports import exercise_of, solution_document
from engine.handouts.worksheet import worksheet
from engine.render.office.word import word_document


def body_of(study, blanks=False):
    document = worksheet(exercise_of(study)) if blanks else solution_document(study)
    return parts_of(word_document(document, study.style))["word/document.xml"][0]


def tables_in(body):
    return [
        [list(map(text_of, row.findall(f"{W}tc"))) for row in each.findall(f"{W}tr")] for each in body.iter(f"{W}tbl")
    ]


def test_the_books_numbers_are_equations_and_its_table_a_table(study_of):
    """Han, Kamber and Pei, example 8.1."""
    body = body_of(study_of("buys_computer", "id3", notation="han"))
    equations = equations_in(body)
    assert "Info(D)=−{5}/{14}log_{2}{5}/{14}−{9}/{14}log_{2}{9}/{14}=0.940" in equations
    assert "Info_{age}(D)={5}/{14}×0.971+{4}/{14}×0+{5}/{14}×0.971=0.694" in equations
    rows = tables_in(body)[0]
    assert (len(rows), rows[1]) == (15, ["1", "youth", "high", "no", "fair", "● no"])


@pytest.mark.parametrize(
    "example, preset, prune",
    [("golf_missing", "c45", "pep"), ("hours_played", None, None), ("loan", "cart", "cost-complexity")],
)
def test_each_working_comes_to_its_result(study_of, example, preset, prune):
    checked = list(filter(None, map(worked_out, equations_in(body_of(study_of(example, preset, prune))))))
    assert len(checked) > 15
    for value, result in checked:
        assert value == pytest.approx(result, abs=0.004, rel=0.02)


def test_a_sheet_has_blanks_and_no_answers(study_of):
    body = body_of(study_of("watermelon_2_0", language="zh", notation="zhou"), blanks=True)
    assert "Gain(D,纹理)" in equations_in(body)
    assert not re.search(r"0\.\d{3}", text_of(body))
    assert [
        ["纹理", "● 是", "■ 否", "信息熵"],
        *([value, "", "", ""] for value in ("清晰", "稍糊", "模糊")),
    ] in tables_in(body)


def test_labels_stay_text(hostile, awkward):
    for study, labels in hostile, awkward:
        cells = {cell.lstrip("●■▲ ") for table in tables_in(body_of(study)) for row in table for cell in row}
        assert labels <= cells


def test_characters_that_xml_cannot_hold_become_spaces(study_of):
    assert "a b" in text_of(body_of(study_of({"x": ["a\x0bb", "c\uffff"], "y": ["p", "q"]})))


def test_tables_fit_the_page_and_obey_words_rules(study_of):
    wide = {f"a rather long name {column}": [f"value {row % 2}" for row in range(4)] for column in range(20)}
    for study in study_of(wide | {"y": list("pqpq")}), study_of("golf", prune="pessimistic"):
        body = body_of(study)
        for table in body.iter(f"{W}tbl"):
            columns = [int(column.get(f"{W}w")) for column in table.find(f"{W}tblGrid")]
            assert sum(columns) <= 170 / 25.4 * 1440
            for cells in (row.findall(f"{W}tc") for row in table.findall(f"{W}tr")):
                spans = (cell.find(f"{W}tcPr/{W}gridSpan") for cell in cells)
                assert sum(1 if span is None else int(span.get(f"{W}val")) for span in spans) == len(columns)
                assert all(cell[-1].tag == f"{W}p" for cell in cells)
        assert all(len(script.find(f"{M}e")) for script in body.iter(f"{M}sSub"))


def test_the_tree_is_a_picture(study_of):
    study = study_of("play_tennis")
    archive = zipfile.ZipFile(BytesIO(word_document(solution_document(study), study.style)))
    (picture,) = (name for name in archive.namelist() if not name.endswith((".xml", ".rels")))
    assert archive.read(picture).startswith(b"\x89PNG")


def test_a_cell_without_room_for_a_symbol_has_the_working_alone(study_of):
    columns = {"the name of a column that takes up much room": list("aabb"), "y": list("pqpp")}
    counts = next(table for table in body_of(study_of(columns, "id3")).iter(f"{W}tbl") if equations_in(table))
    assert equations_in(counts)[0] == "−{1}/{2}log_{2}{1}/{2}−{1}/{2}log_{2}{1}/{2}=1.000"
