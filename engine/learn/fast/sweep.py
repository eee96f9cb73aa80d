"""How good a sorted column's best cut is at every node, found without a tally for each cut.

Gini and variance both measure how points spread, so a cut gains what it adds to the `similarity`. That needs only each
side's size and the square of its sum, and both can be kept up row by row, however many classes there are.
"""

from collections.abc import Callable, Collection
from typing import TypeAlias

import numpy as np

from ...data.dataset import Bools, Floats, Ints
from ..criteria import similarity
from .columns import SortedColumn, rises
from .frontier import Frontier
from .groups import Groups, RunningTotals, ranges, tick_of
from .tallies import Deviations, Labels

FEW_CLASSES = 4
"""Up to here, a running sum for each class is quicker than sorting the rows by class."""
UNEVEN = 1e4
"""Beside rows that are this much heavier, a row's part in the sums could be lost to rounding."""

Squares: TypeAlias = Callable[[Ints], tuple[Floats, Floats]]
"""From rows in some order to the squared sum of each one's node up to and including it, and that of the rest."""


class Sweep:
    """`too_small` tells from the sizes of their two sides which cuts are not allowed."""

    def __init__(
        self, frontier: Frontier, reg_lambda: float, too_small: Callable[[Floats, Floats], Bools] | None
    ) -> None:
        self.frontier, self.reg_lambda, self.too_small = frontier, reg_lambda, too_small
        target = frontier.target
        by_class = isinstance(target, Labels) and target.weight is None and target.n_classes > FEW_CLASSES
        self.tick = 1.0 if by_class else tick_of(frontier.summary.weight.max())
        self.points = None if by_class else [(axis / self.tick).astype(np.int64) for axis in _points(target)]
        self.sizes = target.sizes

    @property
    def is_precise(self) -> bool:
        return self.sizes is None or UNEVEN * (self.sizes.min() + self.reg_lambda) > self.frontier.rows.weight.max()

    def best_gains(self, columns: Collection[SortedColumn], apart: float) -> Floats:
        """For each column (down) and node (across). Where no cut is allowed, it is 0 or less."""
        gains, shared = np.zeros((len(columns), len(self.frontier))), None
        for own, column in zip(gains, columns, strict=True):
            if len(column.place) == len(self.frontier.rows.row) and self.sizes is None:
                shared = prepared = shared or self._prepared(column)  # such columns differ only in their order
            elif len(column.place):
                prepared = self._prepared(column)
            else:
                continue
            nodes, groups, squares, (left_worth, right_worth), uncut_worth = prepared
            left, right = squares(column.place)
            uncut = left.take(groups.ends - 1) * uncut_worth
            scores = np.multiply(left, left_worth, out=left)  # in place, to stay within the cache
            scores += np.multiply(right, right_worth, out=right)
            scores[(~rises(column.value, apart)[1:]).nonzero()[0]] = 0
            # Floats from 0 up are in the same order as their bits, which NumPy compares more quickly.
            own[nodes] = np.maximum.reduceat(scores.view(np.int64), groups.starts).view(float) - uncut
        return gains * (self.tick / self.frontier.summary.weight * self.tick)

    def _prepared(self, column: SortedColumn) -> tuple[Ints, Groups, Squares, list[Floats], Floats]:
        """The nodes that have rows in the column, and what a squared sum of 1 is worth beside each cut and uncut."""
        nodes, groups = Groups.filled(column.starts, len(column.place))
        if self.sizes is None:
            count = np.arange(1.0, groups.length + 1)
            sides = count - groups.spread(groups.starts.astype(float)), groups.spread(groups.ends.astype(float)) - count
        else:
            sides = RunningTotals(
                groups, self.sizes.take(column.place), self.frontier.summary.weight[nodes]
            ).either_side()
        last = groups.ends - 1
        *worths, uncut = (similarity(1, size, self.reg_lambda) for size in (*sides, sides[0].take(last)))
        barred = np.append(last, self.too_small(*sides).nonzero()[0]) if self.too_small else last
        for worth in worths:
            worth[barred] = 0
        target = self.frontier.target
        if self.points is None and isinstance(target, Labels):
            return nodes, groups, _squared_counts(target, column.place, groups), worths, uncut
        return nodes, groups, _squared_sums(self.points or [], groups), worths, uncut


def _points(target: Labels | Deviations) -> list[Floats]:
    """Each row as a weighted point, axis by axis. Classes are corners √2 apart, and k of them need k − 1 axes."""
    if isinstance(target, Deviations):
        axes = [target.deviation]
    else:
        corners = np.linalg.cholesky(np.eye(target.n_classes - 1) + 1)
        axes = [np.append(0, axis).take(target.label) for axis in corners.T]
    return axes if target.weight is None else [axis * target.weight for axis in axes]


def _squared_sums(points: list[Ints], groups: Groups) -> Squares:
    def along(axis: Ints, place: Ints) -> tuple[Floats, Floats]:
        running = RunningTotals(groups, axis.take(place))
        left, right = running.up_to().astype(float), groups.spread(running.whole())
        right -= left
        return np.square(left, out=left), np.square(right, out=right)

    def squares(place: Ints) -> tuple[Floats, Floats]:
        left, right = along(points[0], place)
        for more_left, more_right in (along(axis, place) for axis in points[1:]):
            left += more_left
            right += more_right
        return left, right

    return squares


def _squared_counts(target: Labels, rows: Ints, groups: Groups) -> Squares:
    """A row that joins k others of its class adds 2k + 1 to the squared counts: (k + 1)² − k²."""
    bits = groups.length.bit_length()
    kind = np.min_scalar_type(target.n_classes << bits | 1 << 31)
    high, low = target.label.astype(kind) << bits, np.arange(groups.length, dtype=kind)

    def by_class(place: Ints) -> Ints:
        """A stable `argsort`, but quicker: each label is sorted with its position in its low bits."""
        keys = high.take(place) | low
        keys.sort()
        order: Ints = (keys & (1 << bits) - 1).astype(np.intp)
        return order

    order = by_class(rows)
    alike = Groups.of_equal(target.label.take(rows.take(order)) * np.intp(len(groups)) + groups.index.take(order))
    from_left = 2 * ranges(np.zeros_like(alike.sizes), alike.sizes) + 1
    from_right = 2 * alike.spread(alike.sizes) - from_left

    def squares(place: Ints) -> tuple[Floats, Floats]:
        own, (left, right) = order if place is rows else by_class(place), np.empty((2, groups.length), np.int64)
        left[own], right[own] = from_left, from_right
        return RunningTotals(groups, left).up_to().astype(float), RunningTotals(groups, right).beyond().astype(float)

    return squares
