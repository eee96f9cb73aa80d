"""Arithmetic on many short lists at once, laid end to end in one array.

This is what lets the grower treat all nodes of one depth together. Nothing here knows about trees.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Floats, Ints

Array = NDArray[Any]


@dataclass(frozen=True)
class Groups:
    """Consecutive, non-empty stretches of an array's last axis."""

    starts: Ints
    length: int

    @classmethod
    def of_equal(cls, labels: Array) -> Self:
        """The stretches in which the label stays the same."""
        opens = np.ones(len(labels), bool)
        np.not_equal(labels[1:], labels[:-1], out=opens[1:])
        return cls(opens.nonzero()[0], len(labels))

    @classmethod
    def of_sizes(cls, sizes: Ints) -> Self:
        return cls(sizes.cumsum() - sizes, int(sizes.sum()))

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def ends(self) -> Ints:
        return np.append(self.starts, self.length)[1:]

    @cached_property
    def sizes(self) -> Ints:
        return self.ends - self.starts

    @cached_property
    def index(self) -> Ints:
        """The group of each item."""
        return self.spread(np.arange(len(self)))

    def spread(self, per_group: Array) -> Array:
        """Each group's value, once for each of its items."""
        return per_group.repeat(self.sizes, axis=-1)

    def total(self, items: Array) -> Floats:
        return np.add.reduceat(items, self.starts, axis=-1, dtype=float)

    def running_total(self, items: Floats) -> Floats:
        """The sum of each item and those before it in its group."""
        running = items.cumsum(axis=-1)
        running -= self.spread(running[..., self.starts] - items[..., self.starts])
        return running

    def first_best(self, scores: Floats, tolerance: float | Floats) -> Ints:
        """Each group's best item, or -1 if all score NaN. A later item must win by more than the tolerance."""
        tolerances = np.broadcast_to(tolerance, len(self))
        top = np.fmax.reduceat(scores, self.starts)
        contenders = (scores >= self.spread(top - 20 * tolerances)).nonzero()[0]
        group = self.starts.searchsorted(contenders, side="right") - 1
        best = np.full(len(self), -1)
        while len(contenders):
            first = Groups.of_equal(group).starts
            best[group[first]] = contenders[first]
            better = scores[contenders] > scores[best[group]] + tolerances[group]
            contenders, group = contenders[better], group[better]
        return best


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """range(start, start + size) for each pair, end to end."""
    shifts: Ints = (starts - sizes.cumsum() + sizes).repeat(sizes)
    shifts += np.arange(len(shifts))
    return shifts
