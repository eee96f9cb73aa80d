"""A learner's own scikit-learn tree is explained as it is, or refused with the cause."""

import re
from collections import Counter

import numpy as np
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine import api
from engine.learn.stopping import Stop

pytestmark = pytest.mark.filterwarnings("error")

IRIS = load_iris(as_frame=True)
X, Y = IRIS.data, IRIS.target.map(dict(enumerate(IRIS.target_names))).rename("species")


def tree(**settings):
    return DecisionTreeClassifier(**{"random_state": 0} | settings).fit(X, Y)


def told(model):
    return model.explain().text().replace("\\", "")


def random_fit(seed):
    random = np.random.default_rng(seed)

    def some(**options):
        return {name: each[random.integers(len(each))] for name, each in options.items() if random.random() < 0.25}

    def rows(count):
        kinds = random.normal(size=count).round(1), random.integers(0, 4, count), random.integers(0, 2, count)
        return np.stack([*kinds, 1 - kinds[2], random.normal(size=count)], axis=1)

    size, regression = int(random.integers(5, 90)), seed % 3 == 0
    x, noise = rows(size), random.normal(size=size)
    y = (
        (x[:, 0] + x[:, 1] + noise).round(int(seed % 2)) / 10
        if regression
        else np.array(list("zyx"))[(x[:, 1] + noise).astype(int) % 3]
    )
    settings = some(
        max_depth=[1, 3],
        min_samples_leaf=[2, 4, 0.1],
        min_samples_split=[5, 0.3],
        min_weight_fraction_leaf=[0.08],
        max_leaf_nodes=[2, 5, 9],
        max_features=[1, "sqrt", 0.7],
        min_impurity_decrease=[0.0005, 0.02],
        ccp_alpha=[0.0003, 0.015],
    )
    if not regression:
        settings |= some(criterion=["entropy", "log_loss"], class_weight=["balanced", {y[0]: 3}])
    weights = some(sample_weight=[random.integers(0, 4, size) + (np.arange(size) == 0), random.random(size) + 0.1])
    state = seed if seed % 4 else np.random.RandomState(seed)  # the second kind cannot be fitted again
    theirs = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(random_state=state, **settings)
    return theirs.fit(x, y, **weights), x, y, weights, rows(300)


def assert_same_nodes(node, theirs, index=0):
    assert node.weight == approx(theirs.weighted_n_node_samples[index])
    assert node.tree.impurity[node.index] == approx(theirs.impurity[index], abs=1e-9)
    if node.is_leaf:
        assert theirs.children_left[index] < 0 or node.stop == Stop.PURE  # rounding can make it split equal targets
        return
    assert (node.split.attribute, node.split.threshold) == (theirs.feature[index], theirs.threshold[index])
    for child, twin in zip(node.children, (theirs.children_left[index], theirs.children_right[index]), strict=True):
        assert_same_nodes(child, theirs, twin)


def test_any_settings_give_the_same_tree_and_the_same_predictions():
    reasons = Counter()
    for seed in range(80):
        theirs, x, y, weights, new = random_fit(seed)
        model = api.from_sklearn(theirs, x, y, **weights)
        assert_same_nodes(model.tree.root, theirs.tree_)
        ours = model.predict(new)
        if hasattr(theirs, "classes_"):
            assert (ours["prediction"] == theirs.predict(new)).all(), seed
            assert ours.iloc[:, 1:].to_numpy() == approx(theirs.predict_proba(new), abs=1e-8), seed
        else:
            assert ours["prediction"].to_numpy() == approx(theirs.predict(new)), seed
        keys = {reason.key.removeprefix("fitted.") for reason in model.study.reasons.values()}
        if keys - set(reasons):
            assert not re.search("by hand|leftmost column\\.", told(model)), seed
        reasons.update(keys)
    assert set(reasons) >= {"drew_attributes", "barred", "few_rows", "small_decrease", "most_leaves", "pruned"}


def test_each_side_of_a_tie_is_told_as_scikit_learn_took_it():
    fits = {fit.tree_.feature[0]: fit for fit in (tree(max_depth=1, random_state=seed) for seed in range(10))}
    length, width = (told(api.from_sklearn(fits[column], X, Y)) for column in (2, 3))
    assert "Split on petal length (cm) ≤ 2.45. It ties with petal width (cm) at 0.333. In scikit-learn" in length
    assert "Split on petal width (cm) ≤ 0.8. It ties with petal length (cm) at 0.333. In scikit-learn" in width
    assert "A tie goes to petal width (cm)" in width and "A tie goes to" not in length
    assert "由 random_state 决定" in told(api.from_sklearn(fits[3], X, Y, language="zh"))


def test_a_stop_is_told_by_the_setting_behind_it():
    assert "max_leaf_nodes allows 3 leaves" in told(api.from_sklearn(tree(max_leaf_nodes=3), X, Y))
    # The 54 flowers with narrow petals: (0.168 − 48/54 × 0.041 − 6/54 × 0.444) × 54/150.
    stopped = told(api.from_sklearn(tree(min_impurity_decrease=0.05), X, Y))
    assert re.search(r"gains 0\.082\d*\. .* rows, 0\.360, and 0\.029\d* is below min_impurity_decrease, 0\.05", stopped)
    assert "looked at only 1 of the 4 attributes" in told(api.from_sklearn(tree(max_features=1), X, Y))


def test_the_pruning_is_shown_at_every_alpha_of_the_path():
    for alpha in tree().cost_complexity_pruning_path(X, Y).ccp_alphas[1:]:
        model = api.from_sklearn(theirs := tree(ccp_alpha=alpha), X, Y)
        assert (model.study.tree.n_leaves, model.tree.n_leaves) == (tree().get_n_leaves(), theirs.get_n_leaves())
    assert "## Cost-complexity pruning" in told(model)
    assert "keeps no record" in told(api.from_sklearn(tree(ccp_alpha=0.02, random_state=None), X, Y))


def test_tied_classes_go_in_sorted_order_and_keep_their_type():
    x, y = [[0], [0], [1]], [True, False, True]
    model = api.from_sklearn(DecisionTreeClassifier().fit(x, y), x, y)
    assert model.predict(x)["prediction"].tolist() == [False, False, True]
    assert "answers False, which comes first in sorted order" in told(model)
    odd = ["NA", "", "?"]
    assert (
        api.from_sklearn(DecisionTreeClassifier().fit(np.eye(3), odd), np.eye(3), odd)
        .predict(np.eye(3))["prediction"]
        .tolist()
        == odd
    )


def test_frames_arrays_and_lists_name_the_columns_as_well_as_they_can():
    on_arrays = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X.to_numpy(), Y.to_numpy())
    assert api.from_sklearn(on_arrays, X.to_numpy().tolist(), Y.tolist()).rules()[0].startswith("IF x3 ≤ 0.8 THEN y =")
    for fitted, rows in (on_arrays, X), (tree(), X.to_numpy()), (tree(), IRIS.frame.iloc[:, ::-1]):
        assert api.from_sklearn(fitted, rows, Y).rules()[0].startswith("IF petal width (cm) ≤ 0.8 THEN species =")


@pytest.mark.parametrize("sparse_threshold", [0, 1])
def test_a_searched_pipeline_is_explained_and_takes_raw_rows(sparse_threshold):
    rows = api.example("penguins").replace("", np.nan)
    y, numbers = rows.pop("species"), [name for name in rows if re.match("bill|flipper|body", name)]
    rows = rows.astype(dict.fromkeys(numbers, float))
    scaled = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer(
        (scaled, numbers), remainder=OneHotEncoder(handle_unknown="ignore"), sparse_threshold=sparse_threshold
    )
    pipeline = make_pipeline(columns, "passthrough", DecisionTreeClassifier(random_state=0))
    search = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": [2, 4]}, cv=2).fit(rows[::2], y[::2])
    model = api.from_sklearn(search, rows[::2], y[::2])
    assert model.predict(rows[1::2])["prediction"].to_dict() == dict(
        zip(y[1::2].index, search.predict(rows[1::2]), strict=True)
    )
    assert model.evaluate(rows.assign(species=y)[1::2]).accuracy == approx(search.score(rows[1::2], y[1::2]))
    assert "island_Dream" in told(model)


def test_a_pipeline_gets_the_rows_in_the_learners_own_form():
    rows = api.example("buys_computer")
    y, records = rows.pop("buys_computer"), rows.to_dict("records")
    pipeline = make_pipeline(DictVectorizer(), DecisionTreeClassifier(criterion="entropy")).fit(records, y)
    model = api.from_sklearn(pipeline, records, y)
    assert model.rules()[-1].startswith("IF age=middle_aged > 0.5 THEN buys_computer = yes")
    assert model.predict(records)["prediction"].tolist() == y.tolist()
    on_arrays = make_pipeline(StandardScaler(), DecisionTreeClassifier(max_depth=2)).fit(X.to_numpy(), IRIS.target)
    assert api.from_sklearn(on_arrays, X.to_numpy(), IRIS.target).evaluate(IRIS.frame.to_numpy()).accuracy == 0.96


GAPPY = X.mask(X.index.to_series() == 3, axis=0)
WEIGHTS = np.linspace(1, 2, 150)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("DecisionTreeClassifier(), X, Y", "DecisionTreeClassifier has not been fitted"),
        ("GridSearchCV(tree(), {}), X, Y", "GridSearchCV has not been fitted"),
        ("GridSearchCV(tree(), {}, refit=False).fit(X, Y), X, Y", "refit=False"),
        ("RandomForestClassifier(2).fit(X, Y), X, Y", "This is a RandomForestClassifier"),
        ("X, Y, tree()", "This is a DataFrame"),
        ("tree(splitter='random'), X, Y", "drawn by chance"),
        ("DecisionTreeRegressor(criterion='absolute_error').fit(X, IRIS.target), X, IRIS.target", "absolute_error"),
        ("DecisionTreeRegressor(monotonic_cst=[1] * 4).fit(X, IRIS.target), X, IRIS.target", "monotonic_cst"),
        ("DecisionTreeRegressor().fit(X, X), X, X", "4 targets"),
        ("DecisionTreeClassifier().fit(GAPPY, Y), GAPPY, Y", "missing in sepal length"),
        ("tree(), X[:100], Y[:100]", "X has 100 rows, and the tree was fitted on 150"),
        ("tree(), X, Y[:100]", "y must hold one value for each of the 150"),
        ("tree(), X.iloc[:, :3], Y", "lacks columns.*petal width"),
        ("tree(), X.to_numpy()[:, :3], Y", "X has 3 columns"),
        ("tree(), X * 10, Y", "scaled and encoded"),
        ("tree(), X + 0.01, Y", "scaled and encoded"),
        ("tree(), X.assign(**{X.columns[0]: 'long'}), Y", "holds “long”"),
        ("tree(), X, IRIS.target", "y holds 0, which is none"),
        ("tree(), X, Y[::-1]", "Pass the same y"),
        ("tree(), X, None", "NoneType"),
        ("tree(), None, Y", "NoneType"),
        ("tree(), X, Y, WEIGHTS", "same y and sample_weight"),
        ("tree(), X, Y, -WEIGHTS", "none below zero"),
        ("tree().fit(X, Y, WEIGHTS), X, Y", "same y and sample_weight"),
        ("tree(max_depth=2), X.assign(**{X.columns[0]: IRIS.target}), Y", "a test of sepal length .* is better"),
        ("make_pipeline(StandardScaler(), tree()).fit(X, Y), X.astype(str) + 'cm', Y", "StandardScaler"),
        ("DecisionTreeRegressor().fit(LONG, LONG), LONG, LONG", "5001 leaves"),
    ],
)
def test_what_cannot_be_explained_is_refused_with_its_cause(call, cause):
    arguments = eval(
        call,
        {
            **globals(),
            "GridSearchCV": GridSearchCV,
            "RandomForestClassifier": RandomForestClassifier,
            "LONG": np.arange(5001.0)[:, None],
        },
    )
    with pytest.raises(api.Refusal, match=cause):
        api.from_sklearn(*arguments)
    with pytest.raises(api.Refusal, match=r"[一-鿿]"):
        api.from_sklearn(*arguments, language="zh")


def test_the_model_does_all_that_a_grown_one_does(tmp_path):
    model = api.from_sklearn(theirs := tree(max_leaf_nodes=4, class_weight={"setosa": 2}), X, Y)
    assert model.importance().to_numpy() == approx(theirs.feature_importances_)
    assert model.evaluate(X.assign(species=Y)).accuracy == approx(theirs.score(X, Y))
    assert model.depths()["leaves"].tolist() == [1, 2, 3, 4]
    assert model.prune(alpha=0.1).tree.n_leaves == 3
    assert "max_leaf_" in model.explain(scores=True).walkthrough().page
    with pytest.raises(api.Refusal, match="came from scikit-learn"):
        model.explain().save(tmp_path / "again.ipynb")


def test_a_gap_in_a_new_row_is_not_answered_in_another_way_than_scikit_learns():
    with pytest.raises(api.Refusal, match="lack a number for sepal length"):
        api.from_sklearn(tree(), X, Y).predict(GAPPY)


def test_of_many_ties_a_solution_lists_those_nearest_the_root():
    random = np.random.default_rng(0)
    rows, classes = random.random((2000, 6)), random.integers(0, 2, 2000)
    model = api.from_sklearn(DecisionTreeClassifier(random_state=0).fit(rows, classes), rows, classes)
    depths = sorted(len(pick.path) for pick in model.tree.recipe.picks)
    text = told(model)
    listed = sorted(line.count("branch") for line in text.splitlines() if "| A tie goes to" in line)
    assert len(depths) > 60 and listed == depths[:60]
    assert "only the 60 nearest the root are listed" in text
