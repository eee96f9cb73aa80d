"""How good a sorted column's best cut is at every node, found without a tally for each cut.

Gini and variance both measure how points spread, so a cut gains what it adds to the `similarity`. That needs only each
side's size and the square of its sum, and both can be kept up row by row, however many classes there are.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from ...data.dataset import Bools, Floats, Ints
from ..criteria import similarity
from .columns import SortedColumn, rises
from .frontier import Frontier
from .groups import Groups, RunningTotals, ranges, tick_of
from .tallies import Deviations, Labels

COST_OF_A_COLUMN = 6000
"""To set up its sweep takes as long as searching this many cells. Starting at all costs five times as much."""
FEW_CLASSES = 4
"""Up to here, a running sum for each class is quicker than sorting the rows by class."""
UNEVEN = 1e4
"""Beside rows that are this much heavier, a row's part in the sums could be lost to rounding."""
LEAST_TICK = 1e-200
"""With weights much smaller than this, the scores would overflow."""

SizeLimit: TypeAlias = Callable[[Floats, Floats], Bools]
"""From the sizes of their two sides to the cuts that are not allowed."""
Squares: TypeAlias = Callable[[Ints], tuple[Floats, Floats]]
"""From rows in some order to the squared sum of each one's node up to and including it, and that of the rest."""


def pays(frontier: Frontier, n_columns: int) -> bool:
    """Whether a sweep spares the full search more than it costs. That has a cell for each row and class but one."""
    cells_a_row = len(frontier.summary.tally) - 1
    if frontier.target.weight is not None:  # then a sweep too goes class by class
        cells_a_row = min(cells_a_row, FEW_CLASSES)
    # The winner is searched anyway.
    return (n_columns - 1) * len(frontier.rows.row) * cells_a_row >= COST_OF_A_COLUMN * (n_columns + 5)


class Cuts(NamedTuple):
    """What follows from which rows a column has, whatever their order. There is a cut after each row."""

    nodes: Ints
    """Those that have any of the rows."""
    groups: Groups
    squares: Squares
    left: Floats
    """The similarity that a squared sum of 1 gives the left side, or 0 if the cut is not allowed."""
    right: Floats
    uncut: Floats
    """The same for each whole node."""


class Sweep:
    """Estimates for one frontier. They differ from the full search's gains only by rounding."""

    def __init__(self, frontier: Frontier, reg_lambda: float, too_small: SizeLimit | None) -> None:
        self.frontier, self.reg_lambda, self.too_small = frontier, reg_lambda, too_small
        target, self.sizes = frontier.target, frontier.target.sizes
        if isinstance(target, Labels) and target.weight is None and target.n_classes > FEW_CLASSES:
            self.tick, self.squares_of = 1.0, partial(_squared_counts, target)
        else:
            self.tick = float(tick_of(frontier.summary.weight.max()))
            ticks = frontier.rows.weight / self.tick
            self.squares_of = partial(_squared_sums, [(axis * ticks).astype(np.int64) for axis in _axes(target)])

    @property
    def is_precise(self) -> bool:
        lightest = 1 if self.sizes is None else self.sizes.min() + self.reg_lambda
        return bool(UNEVEN * lightest > self.frontier.rows.weight.max()) and self.tick > LEAST_TICK

    def best_gains(self, columns: Collection[SortedColumn], apart: float) -> Floats:
        """For each column (down) and node (across). Where no cut is allowed, it is 0 or less."""
        gains, shared = np.zeros((len(columns), len(self.frontier))), None
        for own, column in zip(gains, columns, strict=True):
            if not len(column.place):
                continue
            if len(column.place) == len(self.frontier.rows.row) and self.sizes is None:
                shared = cuts = shared or self._cuts(column)  # such columns differ only in their order
            else:
                cuts = self._cuts(column)
            left, right = cuts.squares(column.place)
            uncut = left.take(cuts.groups.ends - 1) * cuts.uncut
            scores = np.multiply(left, cuts.left, out=left)  # in place, to stay within the cache
            scores += np.multiply(right, cuts.right, out=right)
            scores[(~rises(column.value, apart)[1:]).nonzero()[0]] = 0
            # Floats from 0 up are in the same order as their bits, which NumPy compares more quickly.
            own[cuts.nodes] = np.maximum.reduceat(scores.view(np.int64), cuts.groups.starts).view(float) - uncut
        return gains * (self.tick / self.frontier.summary.weight * self.tick)

    def _cuts(self, column: SortedColumn) -> Cuts:
        nodes, groups = Groups.filled(column.starts, len(column.place))
        if self.sizes is None:
            count = np.arange(1.0, groups.length + 1)
            sides = count - groups.spread(groups.starts.astype(float)), groups.spread(groups.ends.astype(float)) - count
        else:
            whole = self.frontier.summary.weight[nodes]
            sides = RunningTotals(groups, self.sizes.take(column.place), whole).either_side()
        last = groups.ends - 1
        left, right, uncut = (similarity(1, size, self.reg_lambda) for size in (*sides, sides[0].take(last)))
        barred = np.append(last, self.too_small(*sides).nonzero()[0]) if self.too_small else last
        left[barred] = right[barred] = 0
        return Cuts(nodes, groups, self.squares_of(column.place, groups), left, right, uncut)


def _axes(target: Labels | Deviations) -> Iterator[Floats]:
    """Each row as a point. Classes are corners √2 apart, and Helmert's contrasts fit k of them on k − 1 axes."""
    if isinstance(target, Deviations):
        yield target.deviation
        return
    classes = np.arange(target.n_classes)
    for last in classes[1:]:
        yield (((classes < last) - last * (classes == last)) / np.sqrt(last * (last + 1))).take(target.label)


def _squared_sums(points: list[Ints], _rows: Ints, groups: Groups) -> Squares:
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
