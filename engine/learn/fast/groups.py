"""Arithmetic on many short lists at once, laid end to end in one array.

This is what lets the grower treat all nodes of one depth together. Nothing here knows about trees.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from ...data.dataset import Floats, Ints

Array = NDArray[Any]

BATCH = 60_000
"""Work is done this many cells at a time: enough to keep NumPy busy, few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class Groups:
    """Consecutive, non-empty stretches of an array's last axis."""

    starts: Ints
    length: int
    width: int = 0
    """The size of every group, if they are known to be alike."""

    @classmethod
    def of_equal(cls, labels: Array) -> Self:
        """The stretches in which the label stays the same."""
        opens = np.ones(len(labels), bool)
        np.not_equal(labels[1:], labels[:-1], out=opens[1:])
        return cls(opens.nonzero()[0], len(labels))

    @classmethod
    def of_sizes(cls, sizes: Ints) -> Self:
        return cls(sizes.cumsum() - sizes, int(sizes.sum()))

    @classmethod
    def filled(cls, starts: Ints, length: int) -> tuple[Ints, Self]:
        """Of stretches that may be empty, the numbers of those that are not, and their groups."""
        which = cls(starts, length).sizes.nonzero()[0]
        return which, cls(starts[which], length)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def ends(self) -> Ints:
        ends = np.empty_like(self.starts)
        ends[:-1], ends[-1:] = self.starts[1:], self.length
        return ends

    @cached_property
    def sizes(self) -> Ints:
        return self.ends - self.starts

    @property
    def are_large(self) -> bool:
        """NumPy's `repeat` is the quickest way to fill large groups, and the slowest to fill small ones."""
        return self.length > 30 * len(self.starts)

    @cached_property
    def index(self) -> Ints:
        """The group of each item."""
        if self.are_large:
            return self.spread(np.arange(len(self)))
        opens = np.zeros(self.length, np.intp)
        opens[self.starts[1:]] = 1
        return opens.cumsum(out=opens)

    def spread(self, per_group: Array) -> Array:
        """Each group's value, once for each of its items."""
        return per_group.repeat(self.sizes, axis=-1) if self.are_large else per_group.take(self.index, axis=-1)

    def within(self, part: slice) -> tuple["Groups", slice]:
        """The groups as a part of the array has them, and which groups those are."""
        start, stop, _ = part.indices(self.length)
        if stop - start == self.length:
            return self, slice(None)
        which = slice(self.starts.searchsorted(start, side="right") - 1, self.starts.searchsorted(stop))
        return Groups(np.maximum(self.starts[which] - start, 0), stop - start), which

    def total(self, items: Array) -> Floats:
        if self.width == 2:
            return np.add(items[..., ::2], items[..., 1::2], dtype=float)
        # Counts are added as they are: converting them on the way is slow.
        kind = float if items.dtype.kind == "f" else np.promote_types(items.dtype, np.int32)
        return np.asarray(np.add.reduceat(items, self.starts, axis=-1, dtype=kind), float)

    def first_best(self, scores: Floats, tolerance: float | Floats) -> Ints:
        """Each group's best item, or -1 if all score NaN. A later item must win by more than the tolerance."""
        tolerances = np.full(len(self), tolerance)
        if self.are_large:
            top = np.fmax.reduceat(scores, self.starts)
        else:  # `reduceat` is slow to start each group
            top = np.full(len(self), np.nan)
            np.fmax.at(top, self.index, scores)
        contenders = (scores >= self.spread(top - 20 * tolerances)).nonzero()[0]
        group = self.starts.searchsorted(contenders, side="right") - 1 if self.are_large else self.index[contenders]
        best = np.full(len(self), -1)
        while len(contenders):
            first = Groups.of_equal(group).starts
            best[group[first]] = contenders[first]
            better = scores[contenders] > scores[best[group]] + tolerances[group]
            contenders, group = contenders[better], group[better]
        return best

    def first_most(self, counts: Array, tolerance: float) -> Ints:
        """Each group's first largest count, or -1 if all are 0. Sums of weights may differ by `tolerance`."""
        if counts.dtype.kind == "f":
            return self.first_best(np.where(counts > 0, counts, np.nan), tolerance)
        # With its distance from the end in the low bits, the largest number tells its own place.
        keys = counts.astype(np.int64) << 32
        keys |= np.arange(self.length - 1, -1, -1)
        top = np.maximum.reduceat(keys, self.starts)
        return np.where(top >> 32, self.length - 1 - (top & 0xFFFFFFFF), -1)


class RunningTotals:
    """For any item, the sum of its group up to and including it, and the sum of the rest.

    The sums run through all groups in whole numbers, which is ten times as fast as in floats and never drifts: if they
    overflow, their differences are still right. Fractions are counted in ticks of 2⁻⁶¹ of their group's `bound`.
    """

    def __init__(self, groups: Groups, items: Array, bound: Floats | None = None) -> None:
        self.groups, self.tick = groups, None
        if items.dtype.kind == "f":
            assert bound is not None
            self.tick = tick_of(bound)
            items = (items / groups.spread(self.tick)).astype(np.int64)
        self.running = items.cumsum(axis=-1, dtype=items.dtype)
        self.at_end = self.running.take(groups.ends - 1, axis=-1)
        self.at_start = np.zeros(self.at_end.shape, items.dtype)
        self.at_start[..., 1:] = self.at_end[..., :-1]

    def whole(self) -> Floats:
        """Each group's sum."""
        sums: Floats = (self.at_end - self.at_start) * (1.0 if self.tick is None else self.tick)
        return sums

    def up_to(self) -> Array:
        """The first sum for every item. Whole numbers stay whole."""
        return self._unticked(self.running - self.groups.spread(self.at_start))

    def beyond(self) -> Array:
        """The same for the second."""
        return self._unticked(self.groups.spread(self.at_end) - self.running)

    def _unticked(self, sums: Array) -> Array:
        return sums if self.tick is None else sums * self.groups.spread(self.tick)

    def either_side(self, part: slice = slice(None)) -> tuple[Floats, Floats]:
        """The two sums for every item in a part of the array."""
        groups, which = self.groups.within(part)
        return self._sides(self.running[..., part], lambda per_group: groups.spread(per_group[..., which]))

    def either_side_of(self, items: Ints, group: Ints) -> tuple[Floats, Floats]:
        """The two sums for chosen items, which lie in these groups."""
        return self._sides(self.running.take(items, axis=-1), lambda per_group: per_group.take(group, axis=-1))

    def _sides(self, running: Array, own: Callable[[Array], Array]) -> tuple[Floats, Floats]:
        left, right = (running - own(self.at_start)).astype(float), (own(self.at_end) - running).astype(float)
        if self.tick is not None:
            tick = own(self.tick)
            left *= tick
            right *= tick
        return left, right


def tick_of(bound: Floats) -> Floats:
    """The unit in which sums up to `bound` fill a 64-bit integer."""
    tick: Floats = np.ldexp(1.0, np.frexp(bound)[1] - 61)
    return tick


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """range(start, start + size) for each pair, end to end."""
    shifts: Ints = (starts - sizes.cumsum() + sizes).repeat(sizes)
    shifts += np.arange(len(shifts))
    return shifts


def batches(count: int, cells_each: float) -> Iterator[slice]:
    """Slices that cover so many items, each with about `BATCH` cells and at least one item."""
    step = max(1, int(BATCH / cells_each))
    return (slice(start, start + step) for start in range(0, count, step))


def uneven_batches(cells: dict[int, int]) -> Iterator[list[int]]:
    """The same for numbered items that each have their own count of cells. Those with none are left out."""
    batch, size = list[int](), 0
    for item, count in cells.items():
        if batch and size + count > BATCH:
            yield batch
            batch, size = [], 0
        if count:
            batch.append(item)
            size += count
    if batch:
        yield batch


def largest_line(table: Array) -> Ints:
    """`argmax(axis=0)`, which NumPy is slow to find when the lines are few and long."""
    best, top = np.zeros(table.shape[1], np.intp), table[0]
    for number, line in enumerate(table[1:], 1):
        best = np.maximum(best, number * (line > top))
        top = np.maximum(top, line)
    return best


def first_best_across(scores: Floats, tolerance: float) -> Ints:
    """The best column of each line, as `Groups.first_best` finds it, or 0 if all score NaN."""
    lines = Groups.of_sizes(np.full(len(scores), scores.shape[1]))
    return (lines.first_best(scores.ravel(), tolerance) - lines.starts).clip(min=0)
