"""Cutting a number in two: which cut is best, and what threshold stands for it."""

import numpy as np

from ...data.dataset import Dataset, Floats, Ints
from .. import j48
from ..fast.decimals import rounded
from ..fast.found import Found
from ..fast.frontier import Bins
from ..fast.packed import Splits
from ..recipe import Habits, Recipe, Thresholds
from ..splits import Kind
from .candidates import remaining_impurity


def best_cuts(bins: Bins, recipe: Recipe) -> Found:
    """The cut that leaves the least impurity, whatever then chooses among the attributes."""
    after, known = cut_scores(bins, recipe)
    best = bins.groups.first_best(-after, recipe.tolerance * bins.whole / known)
    usable = (best >= 0).nonzero()[0]
    best = best[usable]
    splits = Splits.blank(len(best), kind=Kind.THRESHOLD, attribute=bins.attribute[usable], **bins.around(best))
    found = Found.two_way(bins.node[usable], splits, *bins.running.either_side_of(best, usable))
    if not recipe.habits.penalises_cuts:
        return found
    n_cuts = bins.groups.total(~np.isnan(after))
    return found._replace(penalty=j48.cut_penalty(n_cuts[usable], bins.whole[usable] / bins.one_row, recipe.log_base))


def cut_scores(bins: Bins, recipe: Recipe) -> tuple[Floats, Floats]:
    """The impurity left by a cut after each bin (NaN if none is allowed there), and each candidate's known weight."""
    known, after = recipe.measure.size(bins.running.whole()), np.empty(bins.groups.length)
    least, by_candidate = recipe.min_branch_rows * bins.one_row, None
    if recipe.habits.widens_sides:
        by_candidate = bins.groups.spread(j48.least_side(known, len(bins.tally), recipe.min_branch_rows, bins.one_row))
    for part in bins.portions():
        left, right = bins.running.either_side(part)
        after[part] = remaining_impurity(left, right, least if by_candidate is None else by_candidate[part], recipe)
    return after, known


def place_thresholds(splits: Splits, data: Dataset, style: Thresholds, habits: Habits) -> Splits:
    """Give every cut its threshold. All styles divide the node's own rows alike."""
    records = splits.records.copy()
    cut = (records["kind"] == Kind.THRESHOLD).nonzero()[0]
    below, above = records["below"][cut], records["above"][cut]
    strict = is_strict(style, habits)
    threshold = above if style == "observed_above" else midpoints(below, above, strict)
    if style == "midpoint" and habits.single_precision:  # a new value can lie exactly halfway
        threshold = below / 2 + above / 2
    if style == "observed_below":
        for attribute in np.unique(records["attribute"][cut]).tolist():
            own = records["attribute"][cut] == attribute
            threshold[own] = _lowered(threshold[own], *data.distinct(attribute), habits.slack)
    records["threshold"][cut], records["strict"][cut] = threshold, strict
    records["single_precision"][cut] = habits.single_precision
    return Splits(records, splits.keys, splits.sides)


def is_strict(style: Thresholds, habits: Habits) -> bool:
    """Whether tests read x < t, not x ≤ t."""
    return style == "observed_above" or (style == "midpoint" and habits.strictly_below)


def midpoints(below: Floats, above: Floats, strict: bool) -> Floats:
    """Halfway in decimals, so that the test between 0.36 and 0.403 is at 0.3815 and not a hair beside it."""
    middle = below / 2 + above / 2
    scale = np.maximum(np.abs(below), np.abs(above)).clip(1e-300)
    digits = (14 - np.floor(np.log10(scale))).astype(np.intp)
    decimal = rounded(middle, digits) + 0.0
    middle = np.where((below < decimal) & (decimal < above), decimal, middle)
    # Two neighbouring floats have no number between them.
    return np.where((below < middle) & (middle < above), middle, above if strict else below)


def _lowered(middle: Floats, distinct: Floats, first_row: Ints, slack: float) -> Floats:
    """The largest value of the whole table that is not above each midpoint."""
    places = distinct.searchsorted(middle + slack, side="right") - 1
    if not slack:
        return distinct[places]
    return np.array([j48.first_near(distinct, first_row, place, slack) for place in places])
