"""The courses' worked examples of boosting come out as printed, but for the books' rounding."""

import numpy as np
import pytest
from boosting_cases import BODY_WEIGHT, DOSAGE, FILM, HEART, grown, study_of
from pytest import approx
from random_cases import dataset

from engine.explain.ensembles.rounds import account_of
from engine.explain.ensembles.run import Run
from engine.learn.ensembles.growing import final_answers, losses_by_round
from engine.lesson.ensembles import account
from engine.messages import Refusal


def told(ensemble):
    return account_of(Run(ensemble, {}))


def cuts(ensemble):
    return [tree.root.split.threshold for tree in ensemble.trees]


def outputs(tree):
    return [node.prediction for node in tree if node.is_leaf]


def test_li_hangs_adaboost():
    steps = account(study_of("lihang_adaboost"))
    ensemble = steps.run.ensemble
    assert cuts(ensemble) == [2.5, 8.5, 5.5]
    assert [steps.error_line(number).value for number in (1, 2, 3)] == approx([0.3, 0.2143, 0.1818], abs=5e-5)
    assert [each.say for each in ensemble.rounds] == approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert losses_by_round(ensemble, ensemble.data).tolist() == [3, 3, 0]
    assert steps.weights(2) == approx([0.07143] * 6 + [0.16667] * 3 + [0.07143], abs=1e-5)
    assert steps.weights(4) == approx([0.125] * 3 + [0.102] * 3 + [0.065] * 3 + [0.125], abs=5e-4)
    assert steps.scores.classes["positive"].name == "1"


def test_li_hangs_boosting_tree():
    steps = account(study_of("lihang_regression"))
    assert cuts(steps.run.ensemble) == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    losses = [steps.loss_line(number).value for number in range(1, 7)]
    assert losses == approx([1.9300, 0.8007, 0.4780, 0.3056, 0.2289, 0.1722], abs=5e-5)
    assert np.unique(steps.scores.listed[-1]) == approx([5.63, 5.82, 6.55, 6.83, 8.95], abs=0.011)


def test_adaboost_by_gini():
    ensemble = grown(HEART, "adaboost", rounds=2, impurity="gini")
    assert cuts(ensemble) == [176, 161.5]
    assert [each.say for each in ensemble.rounds] == approx([0.9730, 0.8959], abs=5e-5)


def test_boosting_a_number_with_four_leaves():
    ensemble = grown(BODY_WEIGHT, "gradient", rounds=2, max_leaves=4)
    assert ensemble.start == approx(71.1667, abs=5e-5)
    assert ensemble.trees[1].data.y == approx([15.15, 4.35, -13.7, 1.45, 5.45, -12.7])


def test_boosting_two_classes_with_three_leaves():
    ensemble = grown(FILM, "gradient", rounds=1, max_leaves=3, rate=0.8)
    assert ensemble.start == approx(0.6931, abs=5e-5)
    assert sorted(outputs(ensemble.trees[0])) == approx([-3, -0.75, 1.5])


@pytest.mark.parametrize(
    ("reg_lambda", "similarity", "gains", "leaves"),
    [(0, 4, [120.33, 140.17], [-10.5, 7, -7.5]), (1, 3.2, [62.49, 82.90], [-5.25, 4.667, -3.75])],
)
def test_xgboost(reg_lambda, similarity, gains, leaves):
    ensemble = grown(DOSAGE, "xgboost", rounds=1, start=0.5, max_depth=2, reg_lambda=reg_lambda)
    (tree,), working = ensemble.trees, told(ensemble).root_working(1)
    assert [tree[node].split.threshold for node in tree.inner] == [15, 30]
    assert tree.gain[tree.inner] == approx(gains, abs=5e-3)
    assert (working.before().value, working.gain().value) == approx((similarity, gains[0]), abs=5e-3)
    assert outputs(tree) == approx(leaves, abs=5e-4)


@pytest.mark.parametrize(("gamma", "leaves"), [(130, [-10.5, 7, -7.5]), (150, [-1])])
def test_gamma_prunes_from_below(gamma, leaves):
    ensemble = grown(DOSAGE, "xgboost", rounds=1, start=0.5, max_depth=2, reg_lambda=0, gamma=gamma)
    assert outputs(ensemble.trees[0]) == approx(leaves)
    assert final_answers(ensemble, DOSAGE.values)[0, 0] == approx(0.5 + 0.3 * leaves[0])


def test_adaboost_stops_at_a_tree_that_is_never_wrong():
    data = dataset({"x": [1, 2, 3, 4]}, "aabb")
    ensemble = grown(data, "adaboost")
    assert len(ensemble.trees) == 1 and losses_by_round(ensemble, data).tolist() == [0]
    assert told(ensemble).remarks()[0].message.key == "ensemble.never_wrong"


def test_adaboost_stops_at_a_tree_that_is_no_better_than_chance():
    ensemble = grown(dataset({"x": [0, 0, 1, 1], "z": [0, 1, 0, 1]}, "abba"), "adaboost")
    assert [each.say for each in ensemble.rounds] == [0]
    assert told(ensemble).remarks()[0].message.key == "ensemble.no_better_than_chance"


@pytest.mark.parametrize(
    ("data", "kind", "settings", "key"),
    [
        (dataset({"x": [1, 2, 3]}, "abc"), "adaboost", {}, "many_classes"),
        (dataset({"x": [1, 2, 3]}, "abc"), "xgboost", {}, "many_classes"),
        (dataset({"x": [1, 2, 3]}, "aaa"), "gradient", {}, "one_class"),
        (DOSAGE, "adaboost", {}, "needs_classes"),
        (FILM, "gradient", {"start": 1.0}, "start_is_a_probability"),
        (FILM, "bagging", {"rounds": 201}, "between"),
        (FILM, "gradient", {"rate": float("nan")}, "between"),
        (FILM, "xgboost", {"gamma": -1}, "at_least"),
        (dataset({"x": range(10_000)}, [0, 1] * 5000), "forest", {"rounds": 126}, "too_many_rounds"),
    ],
)
def test_what_cannot_be_grown_is_refused(data, kind, settings, key):
    with pytest.raises(Refusal) as refusal:
        grown(data, kind, **settings)
    assert refusal.value.message.key == f"ensemble.{key}"
