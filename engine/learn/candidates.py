"""A test is scored from its branch × class table, and from nothing else."""

from typing import NamedTuple

import numpy as np

from ..data.dataset import Floats, Ints
from . import j48
from .criteria import discounted, gain, information, weighted
from .frontier import Bins
from .groups import Groups
from .recipe import Recipe
from .splits import Kind, Splits


class Found(NamedTuple):
    """One test for each candidate that has any, with the tally of every branch that holds rows."""

    node: Ints
    splits: Splits
    branches: Groups
    tally: Floats
    n_cuts: Ints | None = None
    """For numbers under J48's rules: how many cuts each test was chosen from."""


def score(found: Found, whole: Floats, recipe: Recipe) -> tuple[Floats, Floats]:
    """Each test's gain and split information, at nodes that weigh `whole`."""
    impurity, size = recipe.measure
    branches, known = found.branches, found.branches.total(found.tally)
    after = branches.total(weighted(size(found.tally), branches.spread(size(known)), impurity(found.tally)))
    gains = discounted(gain(impurity(known), after), size(known), whole).clip(min=0)
    if found.n_cuts is not None:
        gains -= j48.cut_penalty(found.n_cuts, whole)
        gains[gains < recipe.tolerance] = np.nan
    if recipe.choice == "decrease":
        return gains, np.ones(len(gains))
    # The rows that lack the attribute count as one more outcome.
    unknown = information((whole - size(known)).clip(min=0) / whole)
    return gains, branches.total(information(size(found.tally) / branches.spread(whole))) + unknown


def remaining_impurity(left: Floats, right: Floats, least: float | Floats, recipe: Recipe) -> Floats:
    """The weighted impurity of two-way splits; NaN where a side is empty or holds fewer than `least` rows."""
    impurity, size = recipe.measure
    n_left, n_right = size(left), size(right)
    whole = n_left + n_right
    after: Floats = weighted(n_left, whole, impurity(left)) + weighted(n_right, whole, impurity(right))
    if np.any(least):
        after[np.minimum(n_left, n_right) < least - recipe.tolerance] = np.nan
    return after


def either_side(groups: Groups, tally: Floats) -> tuple[Floats, Floats]:
    """The tallies up to and after each bin."""
    left = groups.running_total(tally)
    right = groups.spread(left[:, groups.ends - 1])
    right -= left
    return left, right


def two_branches(groups: Groups, tally: Floats, usable: Ints, last_left: Ints) -> tuple[Groups, Floats]:
    """The tallies of the chosen splits, added up afresh: running totals drift, and these numbers decide."""
    bounds = np.stack([groups.starts[usable], last_left + 1, groups.ends[usable]], axis=1).ravel()
    sums = np.add.reduceat(tally, bounds[bounds < groups.length], axis=1)
    pairs = np.stack([np.arange(0, len(bounds), 3), np.arange(1, len(bounds), 3)], axis=1).ravel()
    return Groups(np.arange(0, len(pairs), 2), len(pairs)), sums[:, pairs]


def branch_per_value(bins: Bins, recipe: Recipe) -> Found:
    large = recipe.measure.size(bins.tally) >= recipe.min_branch_rows - recipe.tolerance
    usable = bins.groups.total(large) >= 2
    splits = Splits.blank(int(usable.sum()), kind=Kind.MULTIWAY, attribute=bins.attribute[usable])
    branches = Groups.of_sizes(bins.groups.sizes[usable])
    return Found(bins.node[usable], splits, branches, bins.tally[:, bins.groups.spread(usable)])
