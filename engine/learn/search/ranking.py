"""Find each attribute's best test at each open node."""

from collections.abc import Iterator

import numpy as np

from ...data.dataset import Floats
from ..choose import Ranking
from ..fast.columns import CodedColumn, SortedColumn
from ..fast.found import Found
from ..fast.frontier import Frontier
from ..fast.packed import SplitTable
from ..recipe import Recipe
from .candidates import branch_per_value, score
from .cuts import best_cuts
from .shortlist import shortlisted
from .subsets import best_subsets, one_against_the_rest

CATEGORY_SEARCH = {"multiway": branch_per_value, "one_vs_rest": one_against_the_rest, "subsets": best_subsets}


@np.errstate(invalid="ignore", divide="ignore")  # a side without rows scores NaN, which never wins
def rank(frontier: Frontier, recipe: Recipe, winners_only: bool = False) -> Ranking:
    """Every attribute's best test at every open node, scored. With `winners_only`, some losers may be left out."""
    shape = len(frontier), len(frontier.data.attributes)
    gains, split_information, penalty = np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape)
    parts = []
    for found in _search(frontier, recipe, gains if winners_only else None):
        cell = found.node, found.splits.records["attribute"]
        gains[cell], split_information[cell] = score(found, frontier.summary.weight[found.node], recipe)
        if found.penalty is not None:
            penalty[cell] = np.where(np.isnan(gains[cell]), 0, found.penalty)
        parts.append((found.node, found.splits))
    return Ranking(frontier, recipe, SplitTable.of(*shape, parts), gains, split_information, penalty)


def _search(frontier: Frontier, recipe: Recipe, to_beat: Floats | None) -> Iterator[Found]:
    """Numbers with many values cost most. They come last, when `to_beat` has been filled with the others' gains."""
    numbers, categories = frontier.data.indices(numeric=True), frontier.data.indices(numeric=False)
    target, apart = frontier.target, recipe.habits.least_distance
    for bins in frontier.bins(categories, target):
        yield CATEGORY_SEARCH[recipe.categories](bins, recipe)
    for bins in frontier.bins(list(frontier.among(numbers, CodedColumn)), target, apart):
        yield best_cuts(bins, recipe)

    many_valued = frontier.among(numbers, SortedColumn)
    if to_beat is not None:
        frontier = shortlisted(frontier, many_valued, to_beat, recipe)
    # A size limit can rule out the best cut, and then any cut can be the next best. A penalty counts them all.
    unlimited = not (recipe.min_branch_rows or recipe.habits.widens_sides or recipe.habits.penalises_cuts)
    for bins in frontier.bins(list(many_valued), target, apart, join_runs=unlimited):
        yield best_cuts(bins, recipe)
