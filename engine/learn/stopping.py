"""Why a node becomes a leaf."""

from enum import IntEnum
from math import erfc, exp, lgamma, log, sqrt

import numpy as np

from ..data.dataset import Bools, Dataset, Floats, Ints
from .criteria import chi_square_part, expected_count, standard_deviation, variation
from .fast.frontier import Frontier
from .fast.packed import Splits
from .recipe import Recipe
from .rows import Summary


class Stop(IntEnum):
    NO = 0
    EMPTY = 1
    PURE = 2
    LIGHT = 3
    """Less than one row, `Dataset.lightest`, is left. Splitting such crumbs would multiply the nodes without end."""
    DEPTH = 4
    FEW_ROWS = 5
    NO_TEST = 6
    NO_GAIN = 7
    SMALL_GAIN = 8
    NOT_SIGNIFICANT = 9
    VALIDATION = 10
    COLLAPSED = 11
    PRUNED = 12
    BY_HAND = 13
    UNDECIDED = 14
    LITTLE_VARIATION = 15
    ENOUGH_LEAVES = 16


def stop_at_once(nodes: Summary, depth: int, data: Dataset, recipe: Recipe) -> Ints:
    """For each node, the first reason to stop that needs no look at the attributes, or `Stop.NO`."""
    slack = recipe.tolerance * data.lightest
    return _first_that_holds(
        {
            Stop.EMPTY: nodes.weight == 0,
            Stop.PURE: nodes.errors <= (0 if recipe.criterion.for_numbers else slack),
            Stop.LIGHT: nodes.weight < data.lightest - slack,
            Stop.LITTLE_VARIATION: _varies_little(nodes, recipe),
            Stop.FEW_ROWS: nodes.weight < recipe.min_node_rows * data.lightest - slack,
            Stop.DEPTH: np.full(len(nodes.weight), depth == recipe.max_depth),
            Stop.NO_TEST: np.full(len(nodes.weight), not data.attributes),
        }
    )


def stop_after_search(frontier: Frontier, best: Splits, gain: Floats, score: Floats, recipe: Recipe) -> Ints:
    """For each node, the first reason to turn down even its best test, or `Stop.NO`."""
    slack = recipe.tolerance
    reasons = {
        Stop.NO_TEST: np.isnan(score),
        Stop.NO_GAIN: (score <= slack) & (not recipe.split_on_zero_gain),
        Stop.SMALL_GAIN: gain + slack < recipe.min_decrease / frontier.unit(recipe.measure),
    }
    if recipe.significance is not None:
        reasons[Stop.NOT_SIGNIFICANT] = _p_values(frontier, best, recipe) > recipe.significance
    return _first_that_holds(reasons)


def degrees_of_freedom(table: Floats) -> int:
    """Of a class × branch table, leaving out the empty classes and branches."""
    return max(int(table.any(axis=0).sum() - 1) * int(table.any(axis=1).sum() - 1), 0)


def p_value(statistic: float, freedom: int) -> float:
    """The chance of a chi-square statistic at least this large, by the finite series for whole degrees of freedom."""
    if statistic <= 0 or freedom == 0:
        return 1.0
    half, odd = statistic / 2, freedom % 2
    first = erfc(sqrt(half)) if odd else 0.0
    powers = (step + odd / 2 for step in range(freedom // 2))
    return min(first + sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers), 1)


@np.errstate(invalid="ignore", divide="ignore")  # around a mean of 0, any spread is large
def _varies_little(nodes: Summary, recipe: Recipe) -> Bools:
    if not (recipe.min_variation and recipe.criterion.for_numbers):
        return np.zeros(len(nodes.weight), bool)
    spread: Floats = variation(standard_deviation(nodes.tally), np.abs(nodes.mean))
    return spread < recipe.min_variation * (1 - recipe.tolerance)


def _p_values(frontier: Frontier, best: Splits, recipe: Recipe) -> Floats:
    branch = best.branch(frontier.rows.node, frontier.data.values, frontier.rows.row, recipe.habits.slack)
    chances = []
    for node in range(len(frontier)):
        table = frontier.branch_table(node, branch) / frontier.data.lightest
        expected = expected_count(table.sum(axis=0), table.sum(axis=1, keepdims=True), table.sum())
        statistic = chi_square_part(table[expected > 0], expected[expected > 0]).sum()
        chances.append(p_value(statistic, degrees_of_freedom(table)))
    return np.array(chances)


def _first_that_holds(reasons: dict[Stop, Bools]) -> Ints:
    stop = np.full(len(reasons[Stop.NO_TEST]), int(Stop.NO))
    for reason, holds in reversed(reasons.items()):
        stop[holds] = int(reason)
    return stop
