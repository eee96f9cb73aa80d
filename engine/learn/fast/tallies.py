"""The targets of some rows, ready to be tallied in many groups at once."""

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

    def tally(self, group: Ints, n_groups: int) -> Array:
        """The weight of each class (down) in each group (across): whole numbers, if no weights are given."""
        cell = self.label * np.intp(n_groups)
        cell += group
        tally = np.zeros((self.n_classes, n_groups), np.int32 if self.weight is None else float)
        np.add.at(tally.ravel(), cell, np.int32(1) if self.weight is None else self.weight)
        return tally

    def tally_stretches(self, stretches: Groups) -> Array:
        """The same for groups of neighbouring rows."""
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

    def take(self, which: Ints) -> "Deviations":
        weight, cover = (None if each is None else each.take(which) for each in (self.weight, self.cover))
        return Deviations(self.deviation.take(which), weight, cover)

    def tally(self, group: Ints, n_groups: int) -> Floats:
        """Weight, sum and sum of squares (down) of each group (across)."""
        return np.stack([np.bincount(group, part, n_groups) for part in self._tally_of_each_row()])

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
