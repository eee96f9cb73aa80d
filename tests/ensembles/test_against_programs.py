"""Ensembles on random tables, beside scikit-learn's and XGBoost's, and beside plain counting."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import xgboost
from boosting_cases import grown
from pytest import approx
from random_cases import dataset, random_table, weighed
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.tree import DecisionTreeClassifier

from engine.data.sampling import one_by_one
from engine.learn.classify import predict
from engine.learn.ensembles.growing import final_answers, losses_by_round
from engine.learn.ensembles.plan import PLANS
from engine.learn.experiments import noisy_disc


def noisy_table(seed, regression):
    """Training rows and new rows. The numbers are exact in single precision, which both programs work in."""
    random = np.random.default_rng(seed)
    rows = random.integers(150, 400)
    values = random.integers(0, [[6], [4096], [4096], [40]], (4, rows + 200)) / 64
    signal = np.sin(values[1] / 9) + values[2] / 40 - 12 * values[0] + random.normal(0, 0.5, rows + 200)
    y = signal if regression else np.where(signal > np.median(signal), "up", "down")
    data = dataset(dict(zip("abcd", values.tolist(), strict=True)), y.tolist(), regression)
    train = data.take(np.arange(rows), random.uniform(0.5, 2, rows) if seed % 3 == 2 else None)
    return train, data.values[:, rows:]


def assert_same_predictions(ours, theirs, train, new, **tolerance):
    """Two tests can part a small node's rows alike, and the programs choose between them otherwise than we do."""
    assert ours(train.values) == approx(theirs(train.values.T), **tolerance)
    assert np.isclose(ours(new), theirs(new.T), atol=1e-4).mean() > 0.7


def last_scores(ensemble):
    return lambda values: list(ensemble.scores(values))[-1]


@pytest.mark.parametrize("seed", range(8))
def test_adaboost_is_scikit_learns(seed):
    (train, new), depth = noisy_table(seed, False), 1 + seed % 2
    ours = grown(train, "adaboost", rounds=15, impurity="gini", max_depth=depth)
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=15, random_state=0)
    theirs.fit(train.values.T, train.y, train.given_weights)
    assert [2 * each.say for each in ours.rounds] == approx(theirs.estimator_weights_)
    assert_same_predictions(lambda values: final_answers(ours, values).argmax(axis=1), theirs.predict, train, new)


@pytest.mark.parametrize("seed", range(12))
def test_gradient_boosting_is_scikit_learns(seed):
    (train, new), leaves = noisy_table(seed, regression := seed % 2 == 0), [None, 5][seed % 4 // 2]
    ours = grown(train, "gradient", rounds=8, max_leaves=leaves)
    theirs = (GradientBoostingRegressor if regression else GradientBoostingClassifier)(
        n_estimators=8, max_leaf_nodes=leaves, random_state=0
    )
    theirs.fit(train.values.T, train.y if regression else train.y == ours.positive, train.given_weights)
    assert_same_predictions(last_scores(ours), theirs.predict if regression else theirs.decision_function, train, new)


@pytest.mark.parametrize("seed", range(18))
def test_xgboost_is_its_exact_method(seed):
    train, new = noisy_table(seed, regression := seed % 2 == 0)
    reg_lambda, gamma, cover = [(1, 0, 1), (0, 1.5, 2.1), (4, 0.5, 0)][seed // 6]
    ours = grown(train, "xgboost", rounds=6, max_depth=3, reg_lambda=reg_lambda, gamma=gamma, min_cover=cover)
    settings = {"tree_method": "exact", "max_depth": 3, "lambda": reg_lambda, "gamma": gamma, "min_child_weight": cover}
    settings |= {"objective": "reg:squarederror" if regression else "binary:logistic", "nthread": 1}
    labels = train.y if regression else train.y == ours.positive
    theirs = xgboost.train(settings, xgboost.DMatrix(train.values.T, labels, weight=train.given_weights), 6)

    def margins(rows):
        return theirs.predict(xgboost.DMatrix(rows), output_margin=True)

    assert_same_predictions(last_scores(ours), margins, train, new, abs=1e-4)
    gains = theirs.trees_to_dataframe().query("Tree == 0 and Feature != 'Leaf'")["Gain"]
    assert sorted(ours.trees[0].gain[ours.trees[0].inner]) == approx(sorted(gains), abs=1e-3)


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("seed", range(3))
def test_a_count_is_so_many_copies_of_a_row(kind, seed):
    data = weighed(noisy_table(seed, False)[0].take(np.arange(60), np.ones(60)), seed)
    data = replace(data, never_counts=False)
    counted, copied = (grown(rows, kind, rounds=5, max_depth=2) for rows in (data, one_by_one(data, data.n_rows)))
    assert final_answers(counted, data.values) == approx(final_answers(copied, data.values))


def test_each_node_draws_its_own_attributes():
    values = np.random.default_rng(0).random((4, 60))
    data = dataset(dict(zip("abcd", values.tolist(), strict=True)), (values[0] > 0.5).tolist())
    assert {tree.root.split.attribute for tree in grown(data, "bagging", rounds=10).trees} == {0}
    trees = grown(data, "forest", rounds=100).trees
    # The attribute that decides the class is in half of all pairs.
    assert 35 < sum(tree.root.split.attribute == 0 for tree in trees) < 65
    assert max(len({node.split.attribute for node in tree if not node.is_leaf}) for tree in trees) > 2
    for tree in trees:
        assert (tree.drawn[tree.inner].sum(axis=1) == 2).all()
        assert all(tree.drawn[node, tree[node].split.attribute] for node in tree.inner)


@pytest.mark.parametrize("seed", range(8))
def test_out_of_bag_loss_by_counting(seed):
    data = random_table(seed, regression=seed % 2, rows=(8, 30))[0]
    if seed > 5:
        data = replace(data, given_weights=np.random.default_rng(seed).uniform(0.2, 3, len(data)))
    forest, loss, judged = grown(data, "forest", rounds=4, seed=seed), 0, 0
    for row, (truth, weight) in enumerate(zip(data.y, data.weights, strict=True)):
        judges = [tree for tree in forest.trees if data.row_numbers[row] not in tree.data.row_numbers]
        answers = [predict(tree, data.values[:, [row]])[0] for tree in judges]
        judged += weight * bool(judges)
        if judges and data.is_regression:
            loss += weight * (np.mean(answers) - truth) ** 2
        elif votes := Counter(answer.argmax() for answer in answers):
            loss += weight * (max(sorted(votes), key=votes.get) != truth)
    assert list(forest.out_of_bag())[-1] == approx((loss, judged))


def test_the_forest_does_as_well_as_scikit_learns_and_better_than_one_tree():
    data = noisy_disc(500, 0.1, 0)
    errors = [loss / judged for loss, judged in grown(data, "forest", rounds=30).out_of_bag()]
    model = RandomForestClassifier(30, oob_score=True, random_state=0).fit(data.values.T, data.y)
    assert errors[-1] == approx(1 - model.oob_score_, abs=0.03)
    assert errors[-1] < np.mean(errors[:3]) - 0.03


def test_a_votes_loss_on_other_rows_by_counting():
    forest, others = grown(noisy_disc(60, 0.2, 0), "bagging", rounds=7), noisy_disc(50, 0.2, 1)
    inside = sum(predict(tree, others.values).argmax(axis=1) for tree in forest.trees[:5])
    assert losses_by_round(forest, others)[4] == ((inside >= 3) != others.y).sum()
