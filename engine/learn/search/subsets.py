"""Dividing an attribute's categories between two branches."""

from functools import cache, partial

import numpy as np

from ...data.dataset import Bools
from ..fast.found import Found, best_division, best_run, shares_of_largest_classes
from ..fast.frontier import Bins
from ..recipe import Recipe
from ..splits import Kind
from .candidates import remaining_impurity

EXHAUSTIVE_UP_TO = 12
"""With three or more classes, every division of this many categories is tried: 2,047 of them."""
CLASSES_TO_SORT_BY = 4
"""More categories are lined up by their share of each of this many classes, which can miss the best division."""


def one_against_the_rest(bins: Bins, recipe: Recipe) -> Found:
    """Each candidate's best test of whether the attribute has one particular value."""
    rest = bins.groups.spread(bins.groups.total(bins.tally)) - bins.tally
    after = remaining_impurity(bins.tally, rest, recipe.min_branch_rows * bins.one_row, recipe)
    best = bins.groups.first_best(-after, recipe.tolerance)
    chosen = np.zeros(bins.groups.length, bool)
    chosen[best[best >= 0]] = True
    return Found.marked(bins, chosen, Kind.ONE_VALUE)


def best_subsets(bins: Bins, recipe: Recipe) -> Found:
    """Each candidate's best division of its categories into two groups.

    For two classes or a numeric target, Breiman showed that it is enough to line them up and cut the line.
    That does not hold for the standard deviation.
    """
    groups, tally, tolerance = bins.groups, bins.tally, recipe.tolerance
    remaining = partial(remaining_impurity, least=recipe.min_branch_rows * bins.one_row, recipe=recipe)
    if recipe.criterion.for_numbers and recipe.criterion.lines_up:
        chosen = best_run(bins, [tally[1] / tally[0]], remaining, tolerance)
    elif len(tally) <= 2:
        chosen = best_run(bins, [tally[0] / tally.sum(axis=0)], remaining, tolerance)
    else:
        chosen, too_many = np.zeros(groups.length, bool), groups.sizes > EXHAUSTIVE_UP_TO
        if too_many.any():
            by_mean = recipe.criterion.for_numbers
            keys = [tally[1] / tally[0]] if by_mean else shares_of_largest_classes(bins, CLASSES_TO_SORT_BY)
            chosen = best_run(bins, keys, remaining, tolerance) & groups.spread(too_many)
        for count in np.unique(groups.sizes[(groups.sizes > 1) & ~too_many]).tolist():
            chosen |= best_division(bins, divisions(count), remaining, tolerance)
    # The first branch is the one with the first category.
    return Found.marked(bins, chosen == groups.spread(chosen[groups.starts]), Kind.SUBSET)


def is_exhaustive(n_categories: int, n_classes: int, lines_up: bool) -> bool:
    return (n_classes <= 2 and lines_up) or n_categories <= EXHAUSTIVE_UP_TO


@cache
def divisions(count: int) -> Bools:
    """Every way to put `count` categories in two groups, in rpart's order, where each moves one category across."""
    gray_codes = (step ^ (step >> 1) for step in range(1, 2 ** (count - 1)))
    return np.array([[(code >> place) & 1 for place in range(count)] for code in gray_codes], bool)
