"""The `sklearn` preset beside scikit-learn itself, which breaks ties at random."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine.learn.classify import predict
from engine.learn.evaluate import importance
from engine.learn.grow import grow
from engine.learn.prune.cost_complexity import WeakestLinks
from engine.learn.recipe import PRESETS, Pick
from engine.learn.stopping import Stop
from tests.learn.random_cases import dataset, random_table


@pytest.mark.parametrize("seed", range(45))
def test_the_same_tree_once_ties_go_scikit_learns_way(seed):
    criterion = ["gini", "entropy", "squared_error"][seed % 3]
    data, _ = random_table(seed, criterion == "squared_error", rows=(10, 120), gaps=(0,), kinds="drr")
    if data.is_regression:  # scikit-learn's running sums of squares lose targets of very different sizes
        data = replace(data, y=data.y.argsort().argsort() // 2 / 7)
    depth, leaf, node = [None, 3][seed % 2], [1, 1, 1, 4][seed % 4], [2, 2, 2, 2, 9][seed % 5]
    model = DecisionTreeRegressor if data.is_regression else DecisionTreeClassifier
    model = model(criterion=criterion, max_depth=depth, min_samples_leaf=leaf, min_samples_split=node, random_state=0)
    theirs = model.fit(data.values.T, data.y).tree_

    places, picks = [((), 0)], []
    for path, index in places:
        if theirs.children_left[index] >= 0:
            places += [((*path, 0), theirs.children_left[index]), ((*path, 1), theirs.children_right[index])]
            # Such a pick holds only if it scores as well as the best test.
            picks.append(Pick(path, f"a{theirs.feature[index]}", theirs.threshold[index], only_if_tied=True))
    impurity = "variance" if data.is_regression else criterion
    limits = {"max_depth": depth, "min_branch_rows": leaf, "min_node_rows": node}
    tree = grow(data, replace(PRESETS["sklearn"], impurity=impurity, picks=tuple(picks), **limits))

    for path, index in places:
        ours = tree.at(path)
        assert (ours.weight, tree.impurity[ours.index]) == approx(
            (theirs.n_node_samples[index], theirs.impurity[index]), abs=1e-9
        )
        if ours.stop == Stop.PURE:  # rounding can make scikit-learn split equal targets
            places[:] = [place for place in places if place[0] == path or place[0][: len(path)] != path]
        elif ours.is_leaf:
            assert theirs.children_left[index] < 0
        else:
            assert (ours.split.attribute, ours.split.threshold) == (
                theirs.feature[index],
                approx(theirs.threshold[index]),
            )

    new = np.random.default_rng(seed).normal(0, 5, (len(data.attributes), 200))
    if data.is_regression:
        assert predict(tree, new)[:, 0] == approx(model.predict(new.T))
    else:
        assert predict(tree, new)[:, model.classes_] == approx(model.predict_proba(new.T))
    assert importance(tree) == approx(model.feature_importances_, abs=1e-9)
    alphas = model.cost_complexity_pruning_path(data.values.T, data.y).ccp_alphas
    distinct = alphas[np.diff(alphas, prepend=0) > 1e-11]
    assert [alpha for alpha in WeakestLinks(tree).alphas if alpha] == approx(distinct.tolist())


def test_a_new_value_halfway_between_two_goes_scikit_learns_way():
    for tenths in range(1, 60):
        x, new = np.array([tenths - 1, tenths + 1]) / 10, np.array([[tenths / 10]])
        tree = grow(dataset({"x": x.tolist()}, [0, 1]), PRESETS["sklearn"])
        assert predict(tree, new).argmax() == DecisionTreeClassifier().fit(x[:, None], [0, 1]).predict(new)[0]
