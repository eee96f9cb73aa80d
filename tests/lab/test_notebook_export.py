"""The exported notebook runs, and what it says about scikit-learn is true of scikit-learn."""

import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cmarkgfm
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.base import clone

from engine import api
from engine.data.examples import examples
from engine.handouts.notebook import notebook
from engine.lab.counterpart import Counterpart
from engine.lab.partings import partings
from engine.learn.classify import rows_at
from engine.render.glossary import NO_LABELS

HOSTILE = Path(__file__).parents[1] / "inputs" / "hostile-labels.csv"
pytestmark = pytest.mark.filterwarnings("ignore::engine.api.DataWarning")


def cells(study, kind):
    return ["".join(cell["source"]) for cell in json.loads(notebook(study))["cells"] if cell["cell_type"] == kind]


def run(study):
    variables = {}
    for code in cells(study, "code"):
        exec(code, variables)
    return variables


def prose(model):
    return "\n".join(cells(model.study, "markdown"))


def test_it_runs_in_a_kernel_with_hostile_labels(tmp_path):
    book = nbformat.reads(notebook(api.grow(HOSTILE, "cart", language="zh").prune(alpha=0.01).study), as_version=4)
    nbformat.validate(book)
    NotebookClient(book, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "class: </script><i>z" in printed and printed.count("预测不同的样本数： 0 / 6") == 2
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_users_text_stays_text():
    frame = pd.read_csv(HOSTILE, dtype=str)
    frame.iloc[0, 1] = "'''\"\"\"\n%%bash\n```\n# <img src=x>\\"
    study = api.grow(frame, "id3", attributes=[1]).study
    assert run(study)["rows"].iloc[:, :2].to_numpy().tolist() == frame.iloc[:, 1:].to_numpy().tolist()
    unsafe = cmarkgfm.Options.CMARK_OPT_UNSAFE
    html = "".join(cmarkgfm.github_flavored_markdown_to_html(text, unsafe) for text in cells(study, "markdown"))
    assert "&lt;b&gt;50%&lt;/b&gt; {a}" in html
    assert set(re.findall(r"<(\w+)", html)) == {"h1", "h2", "h3", "p", "blockquote", "pre", "code"}


@pytest.mark.parametrize("name", examples())
def test_every_example_runs_in_the_apps_labels(name):
    model = api.grow(name, language="zh", test_share=0.2)
    found = run(replace(model.prune().study, shows_labels=True))
    assert len(found["X"]) == len(model.tree.data) and found["pruned"].get_n_leaves() <= found["tree"].get_n_leaves()


def random_lesson(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(8, 40))
    makers = [
        lambda: random.normal(size=size).round(2),
        lambda: random.choice(list("pq"), size),
        lambda: random.choice(list("abcde")[: random.integers(3, 6)], size),
    ]
    frame = pd.DataFrame({f"a{at}": makers[kind]() for at, kind in enumerate(random.integers(0, 3, 3))})
    preset = ["id3", "c45", "cart", "j48", "sklearn", "cart"][seed % 6]
    frame["y"] = random.normal(size=size) if seed % 6 == 5 else random.choice(list("zyx"), size)
    if seed % 5 == 0:
        frame["w"] = random.integers(1, 5, size)
    if preset == "sklearn":
        frame.loc[0, "a0"] = None
    limits = {"max_depth": [1, 2, 3, None][seed % 7 % 4], "min_branch_rows": [0, 3][seed % 11 % 2]}
    if seed % 12 in (1, 2):
        limits["impurity"] = "misclassification"
    return api.grow(frame, preset, target="y", attributes=[0, 1, 2], weight="w" if "w" in frame else False, **limits)


def their_nodes(found, seed):
    """Each node of scikit-learn's tree as its rows, with its children's rows or else its answer."""
    model = clone(found["tree"]).set_params(random_state=seed)
    model.fit(found["X"], found["y"], sample_weight=found["train"].get("weight"))
    rows = [frozenset(column.nonzero()[0].tolist()) for column in model.decision_path(found["X"]).toarray().T]
    said, sides = model.predict(found["X"]), zip(model.tree_.children_left, model.tree_.children_right, strict=True)
    return {
        own: {rows[left], rows[right]} if left >= 0 else said[min(own)]
        for own, (left, right) in zip(rows, sides, strict=True)
    }


def does_alike(node, theirs):
    def rows(of):
        return frozenset(rows_at(of).row.tolist())

    if node.is_leaf:
        return theirs.get(rows(node)) == pytest.approx(node.prediction)
    return theirs.get(rows(node)) == {rows(child) for child in node.children if child.weight}


def test_what_it_says_of_each_node_holds_for_scikit_learn():
    seen = Counter()
    for seed in range(72):
        model = random_lesson(seed)
        found, variables = partings(Counterpart(model.tree), NO_LABELS), run(model.study)
        named = {each.node.index for each in found}
        seen.update(each.why.key for each in found)
        for theirs in (their_nodes(variables, state) for state in range(3)):
            assert not any(does_alike(each.node, theirs) for each in found if each.kind == "must"), seed
            for node in model.tree:
                if node.weight and not named & {above.index for above in node.lineage}:
                    assert does_alike(node, theirs), seed
        if "Nowhere." in prose(model):
            seen["same"] += 1
            assert not variables["differs"].any()
    kinds = "branches", "groups", "better", "leaf", "label", "tie"
    assert set(seen) >= {"same", *(f"notebook.at_{kind}" for kind in kinds)}


def test_it_names_this_lessons_own_differences():
    assert "At root, the lesson gives age 3 branches" in prose(api.grow("buys_computer"))
    iris = prose(api.grow("iris"))
    assert "At root, petal length ≤ 2.45 ties with petal width" in iris and "only through ties" in iris
    assert "gain ratio" not in iris and "one-hot" not in iris and "missing" not in iris
    golf = prose(api.grow("golf_missing").prune())
    assert "Values are missing in outlook" in golf and "gain ratio" in golf and "lacks the lesson's method" in golf
    days = pd.DataFrame({"x": [20240301, 20240303, 20240304, 20240305], "y": list("ppqq")})
    assert "cannot tell some values of x apart" in prose(api.grow(days, "cart", numeric="x", attributes="x"))


def test_its_last_suggestion_explains_the_tree_that_it_fitted():
    study = api.grow(api.example("golf").assign(times=[1, 2] * 7), target="class", weight="times").study
    found, suggestion = run(study), re.findall(r"```python\n(.*?)```", cells(study, "markdown")[-1], re.DOTALL)[-1]
    exec(suggestion.replace("chalktree.engine", "engine"), found)
    assert "outlook=overcast" in repr(found["model"])


@pytest.mark.parametrize("alpha", [0.004, 0.05, 0.3, 1, 5])
def test_a_pruning_that_scikit_learn_has_is_rebuilt_exactly(alpha):
    model = api.grow("lihang_regression").prune(alpha=alpha)
    found = run(model.study)
    assert found["pruned"].get_n_leaves() == model.tree.n_leaves and not found["differs"].any()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_what_a_notebook_cannot_hold_is_refused(language):
    long = pd.DataFrame({"x": np.arange(50_001) % 7, "y": "p"})
    wide = pd.DataFrame({"x": [f"v{number}" for number in range(1001)], "y": "p"})
    for table, key in (long, "notebook.too_many_cells"), (wide, "notebook.too_many_columns"):
        with pytest.raises(api.Refusal, match=key):
            notebook(api.grow(table, attributes="x", target="y", language=language).study)
    with pytest.raises(api.Refusal, match=r"given\.counts_only"):
        notebook(api.score("21,5 / 8,30").study)
