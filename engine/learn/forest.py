"""Many trees, each grown on a resample of the rows, and their vote."""

from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from ..data.dataset import Bools, Dataset, Floats
from .classify import predict, verdicts
from .evaluate import losses
from .grow import Progress, grow
from .recipe import CART
from .search import Ranking
from .tree import Tree

RECIPE = replace(CART, missing="fill", split_on_zero_gain=True, pruning=None)
"""A forest's trees grow in full, even where the attributes drawn for a node gain nothing."""


def usual_subset(data: Dataset) -> int:
    """The square root of the number of attributes for classes, and a third of it for a numeric target."""
    return max(1, len(data.attributes) // 3 if data.is_regression else isqrt(len(data.attributes)))


@dataclass(frozen=True, eq=False)
class Forest:
    data: Dataset
    trees: tuple[Tree, ...]
    left_out: Bools
    """For each tree (down), the rows that its resample missed. They are its test."""

    def out_of_bag(self) -> tuple[Floats, float]:
        """The mean loss of the vote of the first 1, 2, 3… trees, and that of a tree on its own.

        A row is judged only by trees that never saw it. While there is no such row, the loss is NaN.
        """
        data, curve, alone = self.data, [], []
        votes, voters = np.zeros((len(data), len(data.classes) or 1)), np.zeros(len(data))
        for tree, unseen in zip(self.trees, self.left_out, strict=True):
            rows = unseen.nonzero()[0]
            answers = predict(tree, data.values[:, rows])
            alone.append(losses(tree, answers, data.y[rows]))
            if data.is_regression:
                votes[rows] += answers
            else:
                votes[rows, verdicts(tree, answers)] += 1
            voters[rows] += 1
            judged = voters > 0
            curve.append(_mean(losses(tree, votes[judged] / voters[judged, None], data.y[judged])))
        return np.array(curve), _mean(np.concatenate(alone))


def grow_forest(
    data: Dataset, size: int, subset: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Forest:
    """Each node chooses among `subset` attributes drawn at random. Without that, this is bagging."""
    random = np.random.default_rng(abs(seed))
    # Drawn first, so that one seed gives the same resamples with a subset and without.
    resamples = np.sort(random.integers(len(data), size=(size, len(data))))

    def narrowed(ranking: Ranking) -> Ranking:
        """An attribute that cannot split a node does not use up one of its draws."""
        lots = random.random(ranking.gain.shape) + np.isnan(ranking.gain)
        drawn = lots.argsort().argsort() < (subset or len(data.attributes))
        return replace(ranking, gain=np.where(drawn, ranking.gain, np.nan))

    trees = []
    for rows in resamples:
        trees.append(grow(data.take(rows), RECIPE, narrow=narrowed))
        if progress:
            progress(len(trees) / size)
    left_out = np.array([np.bincount(rows, minlength=len(data)) == 0 for rows in resamples])
    return Forest(data, tuple(trees), left_out)


def _mean(loss: Floats) -> float:
    return float(loss.mean()) if len(loss) else np.nan
