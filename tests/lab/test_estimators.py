"""TreeClassifier and TreeRegressor, as scikit-learn uses them."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from engine import api
from engine.estimators import TreeClassifier, TreeRegressor

pytestmark = pytest.mark.filterwarnings("error::engine.api.DataWarning")


def example(name):
    rows = api.example(name)
    return rows.iloc[:, :-1], rows.iloc[:, -1]


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::engine.api.DataWarning")
@pytest.mark.parametrize("estimator", [TreeClassifier("c45", prune=True), TreeRegressor()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


def test_the_example_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "library.md").read_text("utf-8")
    code = re.findall(r"```python\n(.*?)```", manual.partition("## With scikit-learn")[2], re.DOTALL)[0]
    assert code.count("assert") >= 2
    exec(code.replace("chalktree.engine", "engine"), {})


def test_id3_grows_the_books_tree_on_text_and_explains_it():
    X, y = example("buys_computer")
    fitted = TreeClassifier("ID3").fit(X, y)
    assert fitted.classes_.tolist() == ["no", "yes"] and fitted.score(X, y) == 1
    assert len(fitted.model_.rules()) == 5 and fitted.model_.figures("age")["gain"] == approx(0.247, abs=5e-4)
    assert fitted.feature_importances_[list(X).index("income")] == 0
    assert "Split on age" in fitted.explain().text() and "按“age”划分" in fitted.explain(language="zh").text()
    assert fitted.model_.evaluate(X.assign(buys_computer=y)).accuracy == 1


@pytest.mark.parametrize(
    "as_given", [pd.DataFrame.copy, pd.DataFrame.to_numpy, pd.DataFrame.convert_dtypes, lambda X: X.to_numpy().tolist()]
)
def test_c45_divides_a_row_with_a_gap_as_quinlan_does(as_given):
    X, y = example("golf_missing")
    X = X.replace(["?", ""], np.nan).astype({"temperature": int, "humidity": float})
    fitted = TreeClassifier("c45", min_branch_rows=2).fit(as_given(X), y)
    row = pd.DataFrame([["sunny", 70, np.nan, "false"]], columns=X.columns)
    for each in fitted, pickle.loads(pickle.dumps(fitted)):
        assert each.predict_proba(as_given(row))[0] == approx([0.56, 0.44], abs=0.005)  # C4.5, chapter 3


def test_a_search_over_algorithms_and_pruning_leads_to_the_explanation():
    X = api.example("penguins")
    y = X.pop("species")
    dropping = make_column_transformer(("drop", ["year"]), remainder="passthrough", verbose_feature_names_out=False)
    pipeline = make_pipeline(dropping.set_output(transform="pandas"), TreeClassifier())
    grid = [{"treeclassifier__preset": ["c45"], "treeclassifier__confidence": [0.25]}, {"treeclassifier__alpha": [1]}]
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    pessimistic, only_the_root = search.cv_results_["mean_test_score"]
    assert pessimistic > 0.9 and only_the_root == approx(152 / 344, abs=0.005)
    best = search.best_estimator_[-1]
    assert "## Pessimistic pruning" in best.explain().text()
    assert (best.model_.predict(X)["prediction"] == search.predict(X)).all()


def test_a_regression_tree_is_scikit_learns_where_nothing_ties():
    X, y = load_diabetes(return_X_y=True)
    ours = TreeRegressor(max_depth=4, min_branch_rows=10, alpha=60).fit(X, y)
    theirs = DecisionTreeRegressor(max_depth=4, min_samples_leaf=10, ccp_alpha=60).fit(X, y)
    assert ours.predict(X) == approx(theirs.predict(X))
    assert ours.feature_importances_ == approx(theirs.feature_importances_)
    assert ours.model_.tree.n_leaves == theirs.get_n_leaves() < ours.model_.study.tree.n_leaves


@pytest.mark.parametrize(
    ("settings", "method"),
    [
        ({}, None),
        ({"prune": False, "alpha": 0.1}, None),
        ({"one_standard_error": False}, None),
        ({"prune": True}, "cost-complexity"),
        ({"prune": True, "preset": "id3"}, "pessimistic"),
        ({"preset": "c45", "alpha": 0}, "cost-complexity"),
        ({"prune": "reduced-error"}, "reduced-error"),
    ],
)
def test_which_pruning_the_settings_ask_for(settings, method):
    fitted = TreeClassifier(**settings).fit(*load_iris(return_X_y=True))
    lesson, tree = fitted.model_.study.lesson, fitted.model_.study.final_tree
    assert (lesson.pruner and lesson.pruner.method) == method and tree.n_nodes == fitted.model_.tree.n_nodes
    assert len(tree.data) == (112 if method == "reduced-error" else 150)


def test_numbers_are_categories_only_when_told():
    X, y = pd.DataFrame({"code": [1, 2, 3] * 4}), list("pqp") * 4
    for rows, categorical, branches in (
        (X, None, 2),
        (X, "code", 3),
        (X.to_numpy(), [0], 3),
        (X.astype("category"), None, 3),
    ):
        fitted = TreeClassifier("id3", categorical=categorical).fit(rows, y)
        assert len(fitted.model_.tree.root.children) == branches and fitted.score(rows, y) == 1
    sizes = pd.DataFrame({"size": pd.Categorical(list("SLM"), list("SML"), ordered=True)})
    assert repr(TreeClassifier().fit(sizes, list("pqp")).model_).startswith("size ≤ M: p")


def test_truth_values_are_categories_whatever_the_index():
    X = pd.DataFrame({"windy": [True, False, True], "x": pd.array([1, None, 1], "Int64")}, index=[7, 7, 2])
    fitted = TreeClassifier("id3").fit(X, pd.Series(list("pqp"), name="play"))
    assert fitted.model_.rules()[0].startswith("IF windy = True THEN play = p")
    assert fitted.predict(X[::-1].astype(object)).tolist() == list("pqp")


def test_surrogates_outlast_a_pickle_and_the_model_outlasts_its_rows():
    X, y = load_iris(return_X_y=True)
    fitted = TreeClassifier().fit(X, y)
    X[:] = 0
    again = pickle.loads(pickle.dumps(fitted))
    assert again.predict([[5, 3.5, np.nan, 0.2]]) == 0 and "≤ 2.45" in again.explain().text()


def test_mistakes_are_errors_in_words():
    X, y = example("golf")
    for settings, cause in [
        ({"preset": "c5"}, "preset cannot be 'c5'"),
        ({"max_depth": "deep"}, "max_depth cannot be"),
        ({"prune": "hard"}, "prune cannot be 'hard'"),
        ({"categorical": ["nope"], "language": "zh"}, "没有.*nope"),
    ]:
        with pytest.raises(api.Refusal, match=cause):
            TreeClassifier(**settings).fit(X, y)
    with pytest.raises(api.Refusal, match="y is missing in row 3"):
        TreeClassifier().fit(X, y.mask(y.index == 2))
    with pytest.raises(api.Refusal, match="classes"):
        TreeRegressor("c45").fit(X, range(14))
    with pytest.raises(NotFittedError):
        TreeClassifier().explain()
    with pytest.warns(api.DataWarning, match="hot"):
        TreeClassifier().fit(X.replace({"temperature": {"85": "hot"}}), y)


def test_only_the_lab_needs_scikit_learn():
    code = """
import sys
sys.modules["sklearn"] = None
from engine import api, cli
from engine.handouts.notebook import notebook
assert "DecisionTreeClassifier" in notebook(api.grow("golf").study)
for attempt in "api.from_sklearn(None, [], [])", "import engine.estimators":
    try:
        exec(attempt)
    except (api.Refusal, ImportError) as error:
        print(type(error).__name__, "pip install -U scikit-learn" in str(error))
"""
    ran = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ran.stdout.split() == ["Refusal", "True", "ImportError", "True"], ran.stderr
