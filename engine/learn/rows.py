"""Rows on their way down a tree, and what they add up to."""

from typing import NamedTuple, Self

import numpy as np

from ..data.dataset import Bools, Dataset, Floats, Ints
from .criteria import squared_error
from .fast.tallies import Labels

UNKNOWN = -1
"""The branch of a row that a test cannot place."""


class Rows(NamedTuple):
    """Which row is at which node, and how much of it. A row with a missing value can be in several nodes."""

    row: Ints
    node: Ints
    weight: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """A dataset's rows at the root, with their weights."""
        return cls(np.arange(len(data)), np.zeros(len(data), np.intp), data.weights)

    @classmethod
    def at_root(cls, count: int) -> Self:
        """So many rows to classify. Each starts whole, so its weight below is the part of it that gets there."""
        return cls(np.arange(count), np.zeros(count, np.intp), np.ones(count))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Ints | Bools | slice) -> "Rows":
        if not isinstance(which, slice) and which.dtype == bool:
            which = which.nonzero()[0]  # several times as fast as masking three arrays
        return Rows(self.row[which], self.node[which], self.weight[which])


class Summary(NamedTuple):
    """What the rows at each of some nodes add up to."""

    tally: Floats
    """Class weights, or (weight, 0, squared error): a numeric target is measured from the node's own mean.

    Rows with covers have (cover, sum of residuals, sum of squares).
    """
    weight: Floats
    mean: Floats
    errors: Floats
    """What a leaf here would get wrong: the weight outside the largest class, or the squared error."""

    def take(self, nodes: Ints | Bools) -> "Summary":
        return Summary(*(field[..., nodes] for field in self))


def summarise(data: Dataset, rows: Rows, n_nodes: int) -> Summary:
    """What the rows add up to at each of the nodes 0 to `n_nodes` − 1."""
    y = data.y[rows.row]
    if not data.is_regression:
        counts = Labels(y, rows.weight, len(data.classes)).tally(rows.node, n_nodes)
        weight = counts.sum(axis=0)
        return Summary(counts, weight, np.zeros(n_nodes), weight - counts.max(axis=0))
    weight = np.bincount(rows.node, rows.weight, n_nodes).astype(float)
    # Measuring from one of the node's own targets makes equal targets give exactly their value and no error.
    origin = np.zeros(n_nodes)
    origin[rows.node] = y
    shift = np.bincount(rows.node, rows.weight * (y - origin[rows.node]), n_nodes)
    mean = origin + shift / np.where(weight > 0, weight, 1)
    errors = np.bincount(rows.node, rows.weight * squared_error(y, mean[rows.node]), n_nodes).astype(float)
    errors[errors < 1e-290] = 0  # too near the end of the floats to divide by
    if data.worked_out:  # residuals that cancel leave the noise of rounding
        mean[weight * mean**2 < 1e-20 * errors] = 0
    tally = [weight, np.zeros(n_nodes), errors]
    if data.covers is not None:
        cover = np.bincount(rows.node, rows.weight * data.covers[rows.row], n_nodes)
        tally = [cover, weight * mean, errors + weight * mean**2]
    return Summary(np.stack(tally), weight, mean, errors)
