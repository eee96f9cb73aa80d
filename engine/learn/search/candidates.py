"""A test is scored from its branch × class table, and from nothing else."""

import numpy as np

from ...data.dataset import Bools, Floats
from ..criteria import discounted, gain, information, weighted
from ..fast.found import Found
from ..fast.frontier import Bins
from ..recipe import Recipe


def score(found: Found, whole: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    """Each test's gain and split information, at nodes that weigh `whole`."""
    impurity, size = recipe.measure
    branches, known = found.branches, found.branches.total(found.tally)
    after = branches.total(weighted(size(found.tally), branches.spread(size(known)), impurity(found.tally)))
    gains = gain_of(known, after, whole, recipe)
    if found.penalty is not None:
        gains -= found.penalty
        gains[gains < recipe.tolerance] = np.nan
    if recipe.choice == "decrease":
        return gains, np.ones(len(gains))
    # The rows that lack the attribute count as one more outcome.
    unknown = information((whole - size(known)).clip(min=0) / whole, recipe.log_base)
    return gains, branches.total(information(size(found.tally) / branches.spread(whole), recipe.log_base)) + unknown


def gain_of(known: Floats, after: Floats, whole: float | Floats, recipe: Recipe) -> Floats:
    """The gain of tests that place the rows tallied in `known`, out of `whole`, and leave the impurity `after`."""
    impurity, size = recipe.measure
    gains: Floats = discounted(gain(impurity(known), after), size(known), whole)
    return gains if recipe.criterion.adds_up else gains.clip(min=0)  # λ can make a split lose


def remaining_impurity(left: Floats, right: Floats, least: float | Floats, recipe: Recipe) -> Floats:
    """The weighted impurity of two-way splits; NaN where a side is empty or weighs less than `least`."""
    impurity, size = recipe.measure
    n_left, n_right = size(left), size(right)
    whole = n_left + n_right
    after: Floats = weighted(n_left, whole, impurity(left)) + weighted(n_right, whole, impurity(right))
    if np.count_nonzero(least):
        after[too_small(n_left, n_right, least, recipe)] = np.nan
    return after


def too_small(n_left: Floats, n_right: Floats, least: float | Floats, recipe: Recipe) -> Bools:
    """The two-way splits with a side that weighs less than `least`."""
    return np.minimum(n_left, n_right) < least * (1 - recipe.tolerance)


def branch_per_value(bins: Bins, recipe: Recipe) -> Found:
    """The one multiway test of each candidate that has two large enough branches."""
    large = recipe.measure.size(bins.tally) / bins.one_row >= recipe.min_branch_rows - recipe.tolerance
    return Found.per_bin(bins, usable=bins.groups.total(large) >= 2)
