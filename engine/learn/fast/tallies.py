"""The targets of some rows, ready to be tallied in many groups at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...data.dataset import Floats, Ints
from .groups import Array, Groups


@dataclass(frozen=True)
class Labels:
    """A class for each of some rows."""

    label: Array
    weight: Floats | None
    """None if every row weighs 1."""
    n_classes: int

    def take(self, which: Ints) -> "Labels":
        return Labels(self.label.take(which), None if self.weight is None else self.weight.take(which), self.n_classes)

    @property
    def sizes(self) -> Floats | None:
        return self.weight

    def tally(self, group: Ints, n_groups: int) -> Array:
        """The weight of each class (down) in each group (across): whole numbers, if no weights are given."""
        return self._count(self.label * np.intp(n_groups) + group, n_groups)

    def counter(self, first: Ints, n_groups: int) -> Callable[[Array], Array]:
        """The same for many groupings, each given as what it adds to every row's `first` group."""
        cell = self.label * np.intp(n_groups) + first
        return lambda code: self._count(cell + code, n_groups)

    def _count(self, cell: Ints, n_groups: int) -> Array:
        tally = np.zeros((self.n_classes, n_groups), np.int32 if self.weight is None else float)
        np.add.at(tally.ravel(), cell, np.int32(1) if self.weight is None else self.weight)
        return tally

    def tally_stretches(self, stretches: Groups) -> Array:
        """The same for groups of neighbouring rows."""
        if self.weight is None and len(stretches) == stretches.length:
            return np.array(self.label == np.arange(self.n_classes, dtype=self.label.dtype)[:, None], np.int32)
        if self.weight is not None or self.n_classes != 2:
            return self.tally(stretches.index, len(stretches))
        # Labels of 0 and 1 add up to the size of the second class.
        second = self.label.cumsum(dtype=np.int32).take(stretches.ends - 1)
        second[1:] -= second[:-1].copy()
        return np.stack([stretches.sizes - second, second], dtype=np.int32)


@dataclass(frozen=True)
class Deviations:
    """For each of some rows, how far its target lies from its node's mean."""

    deviation: Floats
    weight: Floats | None
    cover: Floats | None = None
    """XGBoost measures from 0, and takes each row's size to be its weight times this."""

    @property
    def sizes(self) -> Floats | None:
        """None if every row's is 1."""
        if self.cover is None:
            return self.weight
        return self.cover if self.weight is None else self.weight * self.cover

    def take(self, which: Ints) -> "Deviations":
        weight, cover = (None if each is None else each.take(which) for each in (self.weight, self.cover))
        return Deviations(self.deviation.take(which), weight, cover)

    def tally(self, group: Ints, n_groups: int) -> Floats:
        """Weight, sum and sum of squares (down) of each group (across)."""
        return _count(self._tally_of_each_row(), group, n_groups)

    def counter(self, first: Ints, n_groups: int) -> Callable[[Array], Floats]:
        """The same for many groupings, each given as what it adds to every row's `first` group."""
        parts = self._tally_of_each_row()
        return lambda code: _count(parts, first + code, n_groups)

    def tally_stretches(self, stretches: Groups) -> Floats:
        """The same for groups of neighbouring rows."""
        if len(stretches) == stretches.length:
            return self._tally_of_each_row()
        return self.tally(stretches.index, len(stretches))

    def _tally_of_each_row(self) -> Floats:
        weight, linear, squares = tally = np.empty((3, len(self.deviation)))
        weight[:] = 1 if self.weight is None else self.weight
        np.multiply(weight, self.deviation, out=linear)
        np.multiply(linear, self.deviation, out=squares)
        if self.cover is not None:
            weight *= self.cover
        return tally


def _count(parts: Floats, group: Ints, n_groups: int) -> Floats:
    return np.array([np.bincount(group, part, n_groups) for part in parts], float)
