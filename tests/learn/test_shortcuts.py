"""The shortcuts that only large tables take change no tree. Here small tables are made to take them."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.learn.ensembles.growing import grow_ensemble
from engine.learn.ensembles.plan import PLANS
from engine.learn.fast import columns, sweep
from engine.learn.fast.decimals import rounded
from engine.learn.fast.frontier import Frontier
from engine.learn.grow import grow
from engine.learn.recipe import CART, PRESETS
from engine.learn.rows import Rows
from engine.learn.search.ranking import rank
from tests.learn.random_cases import assert_same_tree, dataset, random_case, random_table, weighed
from tests.oracle import Oracle


@pytest.fixture
def shortcuts(monkeypatch):
    monkeypatch.setattr(sweep, "COST_OF_A_COLUMN", 0)
    monkeypatch.setattr(columns, "MANY_ROWS", 0)


def assert_as_the_oracle(data, recipe):
    oracle = Oracle(data, recipe)
    assert_same_tree(grow(data, recipe), oracle, oracle.grow())


def assert_alike(tree, other):
    assert [(node.path, node.stop, repr(node.split)) for node in tree] == [
        (node.path, node.stop, repr(node.split)) for node in other
    ]


@pytest.mark.parametrize("seed", range(80))
def test_a_shortlist_holds_the_oracles_winner(seed, shortcuts, monkeypatch):
    monkeypatch.setattr(columns, "FEW_VALUES", 3)
    data, _, recipe = random_case(seed, kinds="cdrrtt")
    assert_as_the_oracle(data, replace(recipe, impurity="gini", choice="decrease"))


@pytest.mark.parametrize("seed", range(40))
def test_numbers_with_few_values_are_cut_as_the_oracle_cuts_them(seed, shortcuts):
    data, _, recipe = random_case(seed, kinds="ddt")
    assert_as_the_oracle(data, recipe)


@pytest.mark.parametrize("few", [0, 16], ids=["sorted", "counted"])
def test_no_cut_comes_between_numbers_that_are_too_close(few, shortcuts, monkeypatch):
    monkeypatch.setattr(columns, "FEW_VALUES", few)
    data = dataset({"close": [0, 0, 6e-8, 6e-8, 1, 1], "far": [1, 2, 2, 3, 3, 3]}, "ppqqqq")
    assert grow(data, CART).root.split.attribute == 0
    assert grow(data, PRESETS["sklearn"]).root.split.attribute == 1


@pytest.mark.parametrize("classes", [0, 2, 3, 30])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_only_the_winner_is_searched_and_its_gain_is_the_same(classes, gaps, shortcuts):
    rng = np.random.default_rng(classes)
    x = rng.normal(size=(6, 4000))
    signal = x[4] + rng.normal(size=4000)
    y = (signal.argsort().argsort() * classes // 4000 if classes else signal).tolist()
    x[rng.random(x.shape) < gaps] = np.nan
    data = dataset(dict(zip("abcdef", x.tolist(), strict=True)), y, regression=not classes)
    frontier, recipe = Frontier.single(data, Rows.of(data)), CART.suited_to(data)
    all_gains, gains = rank(frontier, recipe).gain[0], rank(frontier, recipe, winners_only=True).gain[0]
    assert np.flatnonzero(~np.isnan(gains)).tolist() == [4]
    assert gains[4] == approx(all_gains.max(), rel=1e-12)


@pytest.mark.parametrize("seed", range(24))
def test_weights_of_any_spread_give_the_tree_of_the_full_search(seed, shortcuts):
    data, _ = random_table(seed, regression=seed % 2, rows=(60, 120), kinds="crrt")
    spread = np.random.default_rng(seed).uniform(-seed / 2, 0, len(data))
    data = replace(data, given_weights=10**spread) if seed % 3 else weighed(data, seed)
    assert_alike(grow(data, CART), grow(data, CART, narrow=lambda ranking: ranking))


@pytest.mark.parametrize("seed", range(12))
def test_xgboost_grows_the_trees_of_the_full_search(seed, monkeypatch):
    data, _ = random_table(seed, regression=True, rows=(60, 120), kinds="crrt")
    if seed % 2:
        two_classes = dataset({}, (data.y > np.median(data.y)).tolist())
        data = replace(data, target=two_classes.target, y=two_classes.y)
    plan = replace(PLANS["xgboost"], rounds=4, rate=1, reg_lambda=[0, 1, 9][seed % 3], min_cover=seed // 6)
    plain = grow_ensemble(data, plan)
    monkeypatch.setattr(sweep, "COST_OF_A_COLUMN", 0)
    for tree, other in zip(grow_ensemble(data, plan).trees, plain.trees, strict=True):
        assert_alike(tree, other)


@pytest.mark.parametrize("scale", [1e-280, 1e-150, 1e150])
def test_the_scale_of_the_weights_changes_no_tree(scale, shortcuts):
    data, _ = random_table(2, rows=(60, 60), gaps=[0], kinds="r")
    weights = np.random.default_rng(0).uniform(1, 2, len(data))
    plain, scaled = (replace(data, given_weights=each, never_counts=True) for each in (weights, scale * weights))
    assert_alike(grow(scaled, CART), grow(plain, CART))


def test_many_numbers_are_rounded_as_python_rounds_one():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=20_000) * 10.0 ** rng.integers(-12, 20, 20_000)
    digits = (14 - np.floor(np.log10(np.abs(numbers)))).astype(np.intp)
    assert rounded(numbers, digits).tolist() == list(map(round, numbers.tolist(), digits.tolist()))
