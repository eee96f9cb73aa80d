"""Growing needs only each node's winner. A quick estimate of the gains spares most numbers the full search.

It decides nothing: whatever could win, or tie, is still searched and scored like any other candidate.
"""

from functools import partial

import numpy as np

from ...data.dataset import Bools, Floats
from ..fast.columns import SortedColumn
from ..fast.frontier import Frontier
from ..fast.sweep import Sweep, pays
from ..recipe import Recipe
from .candidates import too_small

NEAR, SAME = 1000, 0.01
"""In tolerances: a gain so near the best stays in the running, and one so near differs only by rounding."""


def shortlisted(frontier: Frontier, columns: dict[int, SortedColumn], gains: Floats, recipe: Recipe) -> Frontier:
    """The frontier without these attributes at the nodes where they lose. `gains` has those of all the others."""
    habits = recipe.habits
    by_plain_gain = recipe.choice == "decrease" and not (habits.widens_sides or habits.penalises_cuts)
    if not (by_plain_gain and recipe.criterion.by_squares and pays(frontier, len(columns))):
        return frontier
    least = recipe.min_branch_rows * frontier.data.lightest
    sweep = Sweep(frontier, habits.reg_lambda or 0, partial(too_small, least=least, recipe=recipe) if least else None)
    if not sweep.is_precise:
        return frontier
    estimates = gains.T.copy()
    estimates[list(columns)] = sweep.best_gains(columns.values(), habits.least_distance)
    return frontier.keeping(columns, _could_win(estimates, recipe.tolerance)[list(columns)])


def _could_win(gains: Floats, tolerance: float) -> Bools:
    """Among the attributes (down) of each node (across)."""
    best = np.fmax.reduce(gains)
    near, same = gains >= best - NEAR * tolerance * np.maximum(best, 1), gains >= best - SAME * tolerance
    # In a small node many attributes tie outright, and then the leftmost wins.
    is_plain_tie = (near == same).all(axis=0)
    is_later = same.cumsum(axis=0, dtype=np.int32) > 1
    # Where nothing gains, the estimate does not tell which attributes have a cut at all.
    could_win: Bools = (near & ~(is_plain_tie & is_later)) | (best <= NEAR * tolerance)
    return could_win
