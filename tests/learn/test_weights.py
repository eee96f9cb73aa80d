"""A row of weight 3 is three rows, and only the weights' proportions matter."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.data.sampling import folds, hold_out
from engine.learn.classify import predict
from engine.learn.evaluate import evaluate, importance
from engine.learn.grow import grow
from engine.learn.prune.pruning import PRUNERS, Pruner, Pruning, cross_validate
from engine.learn.recipe import CART, ID3, PRESETS
from tests.learn.random_cases import dataset, outline, random_case, random_table, weighed

FOR_NUMBERS = "cart", "rpart", "sklearn"


def copies(data):
    return np.arange(len(data)).repeat(data.weights.astype(int))


def repeated(data):
    return replace(data, given_weights=None).take(copies(data))


def scaled(data, factor):
    return replace(data, given_weights=data.weights * factor)


def weighed_case(seed, preset):
    data, new, recipe = random_case(seed)
    return weighed(data, seed), weighed(new, seed), PRESETS.get(preset, recipe)


def assert_alike(tree, other, new, factor=1):
    for node, twin in zip(tree, other, strict=True):
        assert (twin.path, twin.stop, twin.weight / factor) == (node.path, node.stop, approx(node.weight))
        if not node.is_leaf:
            assert (twin.split.attribute, twin.split.sides) == (node.split.attribute, node.split.sides)
            assert twin.split.threshold == approx(node.split.threshold, nan_ok=True)
    assert predict(other, new.values) == approx(predict(tree, new.values), rel=1e-9, abs=1e-14)


def pruners(tree):
    """Every method that suits the target. Cost-complexity comes with a given α too, beside cross-validation."""
    suited = [name for name, row in PRUNERS.items() if not (row.needs_classes and tree.data.is_regression)]
    witten = [] if tree.data.is_regression else [Pruner("pessimistic", continuity=False)]
    return [*map(Pruner, suited), *witten, Pruner("cost-complexity", alpha=0.03 * tree.impurity[0])]


def cases():
    """Every preset as it is, on classes and on a number, and then random settings."""
    plain = [(seed, name) for name in PRESETS for seed in range(8) if seed % 4 != 3 or name in FOR_NUMBERS]
    return pytest.mark.parametrize(("seed", "preset"), [*plain, *((seed, None) for seed in range(8, 50))])


@cases()
def test_whole_weights_are_repeated_rows(seed, preset):
    data, new, recipe = weighed_case(seed, preset)
    tree, other = grow(data, recipe), grow(repeated(data), recipe)
    assert_alike(tree, other, new)
    assert importance(tree) == approx(importance(other), abs=1e-6)
    for pruner in pruners(tree):
        assert_alike(Pruning(tree, pruner, new).tree, Pruning(other, pruner, repeated(new)).tree, new)

    result, expected = evaluate(tree, new), evaluate(other, repeated(new))
    figures = ("rmse", "baseline_rmse", "r_squared") if data.is_regression else ("accuracy", "baseline_accuracy")
    for name in figures if data.is_regression else (*figures, "confusion"):
        assert getattr(result, name) == approx(getattr(expected, name), nan_ok=True)


@cases()
def test_scaling_the_weights_changes_no_tree(seed, preset):
    """Of weights that are not whole, only the proportions matter, even to the rules that count rows."""
    data, new, recipe = weighed_case(seed, preset)
    data, new = scaled(data, 0.37), scaled(new, 0.37)
    factor = [1 / data.total_weight, 1e-12, 0.3, 7e3 / 3, 10][seed % 5]
    tree, other = grow(data, recipe), grow(scaled(data, factor), recipe)
    assert_alike(tree, other, new, factor)
    for pruner in pruners(tree):
        one, two = Pruning(tree, pruner, new).tree, Pruning(other, pruner, scaled(new, factor)).tree
        assert_alike(one, two, new, 1 if pruner.procedure.needs_classes else factor)


def test_weights_that_add_up_to_one_still_grow_a_tree():
    data = scaled(dataset({"x": [1, 2, 3, 4, 5, 6]}, "ppqqpp"), 1 / 6)
    assert outline(grow(data, ID3).root) == "x(<=2.5: p, >2.5: x(<=4.5: q, >4.5: p))"


@pytest.mark.parametrize("seed", range(8))
def test_folds_and_held_out_rows_divide_a_count_as_they_do_its_copies(seed):
    data = weighed(random_table(seed, regression=seed % 4 == 3, rows=(20, 30))[0], seed)
    for part, twin in zip(hold_out(data, 0.2, 0.3, seed), hold_out(repeated(data), 0.2, 0.3, seed), strict=True):
        assert repeated(part).row_numbers.tolist() == twin.row_numbers.tolist()
    tree, other = grow(data, CART), grow(repeated(data), CART)
    result, expected = cross_validate(tree, seed=seed), cross_validate(other, seed=seed)
    assert (result.data.n_rows, result.mean_loss) == (len(expected.data), approx(expected.mean_loss, rel=1e-6, abs=0))
    curve, expected = (Pruning(each, Pruner("cost-complexity")).cross_validation() for each in (tree, other))
    assert curve.loss == approx(expected.loss, rel=1e-6, abs=0)
    assert curve.standard_error == approx(expected.standard_error, rel=1e-5, abs=0)


def test_counts_too_large_to_write_out_are_divided_in_proportion():
    data = replace(dataset({"x": [1, 2, 3]}, "pqq"), given_weights=np.array([8e11, 4e11, 4e10]))
    parts = hold_out(data, 0.25, 0.5, 0)
    assert [part.weights.tolist() for part in parts] == [[2e11, 1e11, 1e10], [4e11, 2e11, 2e10], [2e11, 1e11, 1e10]]
    assert all(fold.weights.tolist() == [8e10, 4e10, 4e9] for _, fold in folds(data, 10, 0))


def test_a_row_whose_weight_is_no_count_is_held_out_whole():
    data = scaled(weighed(random_table(0, rows=(20, 20))[0], 0), 0.37)
    train, _, test = hold_out(data, 0.25, 0, 0)
    assert (len(train), len(test)) == (15, 5)
    assert test.weights.tolist() == data.weights[test.row_numbers - 1].tolist()


def test_a_part_whose_weights_happen_to_be_whole_has_no_counts():
    data = replace(dataset({"x": [1, 2, 3]}, "pqq"), given_weights=np.array([0.5, 2, 4]))
    assert data.take(np.array([1, 2])).n_rows == 2
