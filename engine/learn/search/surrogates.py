"""CART's answer to a missing value: ask another attribute that tends to send rows the same way."""

import numpy as np

from ...data.dataset import Floats, Ints
from ..criteria import total
from ..fast.frontier import Bins, BranchLabels, Frontier
from ..fast.groups import largest_line
from ..fast.packed import Splits, SplitTable
from ..recipe import TOLERANCE, Recipe
from ..rows import UNKNOWN
from ..splits import Kind
from .cuts import place_thresholds

MAX_SURROGATES = 5
LEAST_SIDE = 2
"""A cut that sets a single row apart agrees by luck."""

Surrogates = tuple[Splits, ...]
"""Every node's best surrogate, then every node's second best, and so on."""


def find_surrogates(frontier: Frontier, primary: Splits, branch: Ints, recipe: Recipe) -> Surrogates:
    """The tests that agree with the primary on more rows than sending everything to the largest branch does."""
    data, n_nodes = frontier.data, len(frontier)
    went = BranchLabels.of(frontier, branch)
    agreeing, parts = np.zeros((n_nodes, len(data.attributes))), []
    for numeric, imitate in (True, _imitate_with_cut), (False, _imitate_with_categories):
        for bins in went.bins(data.indices(numeric)):
            splits, agreeing[bins.node, bins.attribute] = imitate(bins)
            parts.append((bins.node, splits))
    nodes, majority = np.arange(n_nodes), went.majority()
    agreeing[nodes, primary.records["attribute"]] = 0
    useful = SplitTable.of(n_nodes, len(data.attributes), parts).only(agreeing > majority[:, None] + TOLERANCE)

    ranked = (-agreeing).argsort(axis=1, kind="stable")[:, :MAX_SURROGATES]
    n_ranks = ranked.shape[1]
    splits = place_thresholds(useful.at(nodes.repeat(n_ranks), ranked.ravel()), data, "midpoint", recipe.habits)
    return tuple(splits.take(nodes * n_ranks + rank) for rank in range(n_ranks))


def ask_surrogates(surrogates: Surrogates, test: Ints, values: Floats, row: Ints, branch: Ints) -> Ints:
    """Give each row without a branch the answer of the first surrogate that can place it."""
    branch, lost = branch.copy(), (branch == UNKNOWN).nonzero()[0]
    for splits in surrogates:
        if len(lost):
            branch[lost] = splits.branch(test[lost], values, row[lost])
            lost = lost[branch[lost] == UNKNOWN]
    return branch


def _imitate_with_cut(bins: Bins) -> tuple[Splits, Floats]:
    """Each candidate's cut that agrees best with the primary test, and on how many rows."""
    low, high = bins.running.up_to(), bins.running.beyond()
    agreeing = (low.max(axis=0) + high.max(axis=0)) * (np.minimum(total(low), total(high)) >= LEAST_SIDE)
    best = bins.groups.first_most(agreeing, TOLERANCE)
    branches = {"low_branch": largest_line(low.take(best, 1)), "high_branch": largest_line(high.take(best, 1))}
    splits = Splits.blank(len(best), kind=Kind.THRESHOLD, attribute=bins.attribute, **branches, **bins.around(best))
    return splits, np.where(best >= 0, agreeing[best], 0)


def _imitate_with_categories(bins: Bins) -> tuple[Splits, Floats]:
    """The same for categories: each goes where most of its rows went."""
    groups, seen = bins.groups, np.flatnonzero(bins.tally.any(axis=0))
    totals, most = groups.total(bins.tally), bins.tally.max(axis=0)
    # A category whose rows divide evenly goes with the larger branch.
    side = largest_line((bins.tally == most) * groups.spread(totals))
    splits = Splits.blank(len(groups), kind=Kind.SUBSET, attribute=bins.attribute)
    return splits.listing(groups.index[seen], bins.categories[seen], side[seen]), groups.total(most)
