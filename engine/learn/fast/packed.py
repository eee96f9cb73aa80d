"""Many tests in a few arrays, so that a million rows can take them at once."""

from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from ...data.dataset import Bools, Dataset, Floats, Ints
from ..rows import UNKNOWN
from ..splits import Kind, Split
from .groups import ranges

# The fields of `Split` that are plain numbers, in the same order.
RECORD = np.dtype(
    [
        *[("kind", "i1"), ("attribute", np.intp), ("threshold", float), ("strict", bool)],
        *[("below", float), ("above", float), ("low_branch", "i2"), ("high_branch", "i2"), ("single_precision", bool)],
    ],
    align=True,
)
BLANK = np.zeros(1, RECORD)
BLANK[["threshold", "below", "above", "high_branch"]] = np.nan, np.nan, np.nan, 1
STRIDE = 1 << 32


@dataclass(frozen=True, eq=False)
class Splits:
    """Tests numbered from 0. Indexing gives one as a `Split`."""

    records: NDArray[Any]
    keys: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """test × STRIDE + category, sorted, for every listed category."""
    sides: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def blank(cls, count: int, **fields: Any) -> Self:
        records = BLANK.repeat(count)
        for name, value in fields.items():
            records[name] = value
        return cls(records)

    @classmethod
    def of(cls, split: Split) -> "Splits":
        single = cls.blank(1, **{name: getattr(split, name) for name in RECORD.names or ()})
        category, side = np.array(sorted(split.sides), np.intp).reshape(-1, 2).T
        return single.listing(np.zeros(len(side), np.intp), category, side)

    @classmethod
    def of_divisions(cls, attribute: int, categories: Ints, first: Bools) -> "Splits":
        """A subset test for each line of `first`, which marks the categories of the first branch."""
        test, place = np.indices(first.shape).reshape(2, -1)
        splits = cls.blank(len(first), kind=Kind.SUBSET, attribute=attribute)
        return splits.listing(test, categories[place], (~first).ravel().astype(np.intp))

    @classmethod
    def gather(cls, count: int, parts: list[tuple[Ints, Self]]) -> "Splits":
        """`count` tests, of which each part fills the places that it names."""
        tests, which = cls.joined([cls(BLANK), *(part for _, part in parts)]), np.zeros(count, np.intp)
        if parts:
            which[np.concatenate([places for places, _ in parts])] = np.arange(1, len(tests))
        return tests.take(which)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """The tests of one part after those of another."""
        firsts = accumulate(map(len, parts), initial=0)
        keys = np.concatenate([part.keys + first * STRIDE for part, first in zip(parts, firsts, strict=False)])
        # As plain bytes, since NumPy would copy records field by field.
        records = np.concatenate([part.records.view(np.uint8) for part in parts]).view(RECORD)
        return cls(records, keys, np.concatenate([part.sides for part in parts]))

    def listing(self, test: Ints, category: Ints, side: Ints) -> "Splits":
        """These tests with their listed categories, which come sorted by test and category."""
        return Splits(self.records, test * STRIDE + category, side)

    def take(self, tests: Ints) -> "Splits":
        if not len(self.keys):
            return Splits(self.records.take(tests))
        starts = self._listed_from.take(tests)
        sizes = self._listed_from.take(tests + 1) - starts
        listed, renumbering = ranges(starts, sizes), (np.arange(len(tests)) - tests) * STRIDE
        return Splits(self.records.take(tests), self.keys[listed] + renumbering.repeat(sizes), self.sides[listed])

    @cached_property
    def _listed_from(self) -> Ints:
        """Where each test's keys begin, and last where they all end."""
        return np.bincount(self.keys // STRIDE + 1, minlength=len(self) + 1).cumsum()

    def replacing(self, new: dict[int, Split]) -> "Splits":
        """These tests with others in some places."""
        kept = np.setdiff1d(np.arange(len(self)), np.array(list(new), np.intp))
        parts = [(np.array([place]), Splits.of(split)) for place, split in new.items()]
        return Splits.gather(len(self), [(kept, self.take(kept)), *parts])

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, test: int) -> Split:
        kind, *numbers = self.records[test].tolist()
        listed = slice(*self.keys.searchsorted([test * STRIDE, (test + 1) * STRIDE]))
        sides = tuple(zip((self.keys[listed] % STRIDE).tolist(), self.sides[listed].tolist(), strict=True))
        return Split(Kind(kind), *numbers, sides)  # type: ignore[call-arg]

    def n_branches(self, data: Dataset) -> Ints:
        n_levels = np.array([len(attribute.levels) for attribute in data.attributes] or [0])
        kind = self.records["kind"]
        counts = np.where(kind == Kind.MULTIWAY, n_levels[self.records["attribute"]], 2)
        return np.where(kind == Kind.NONE, 0, counts)

    def branch(self, test: Ints, values: Floats, row: Ints, slack: float = 0.0) -> Ints:
        """The branch that each row takes at its test, or UNKNOWN."""
        kinds, attributes, thresholds, strict, ends = self._unpacked
        kind, threshold = kinds.take(test), thresholds.take(test)
        value = values.take(attributes.take(test) * values.shape[1] + row)
        high = value > threshold + slack if slack else value > threshold
        high |= (value >= threshold) & strict.take(test)
        branch: Ints = ends.take(2 * test + high)
        unknown = np.isnan(value) | (kind == int(Kind.NONE))
        branch[unknown.nonzero()[0]] = UNKNOWN

        named = ((kind > int(Kind.THRESHOLD)) & ~unknown).nonzero()[0]
        branch[named] = value[named]
        listed = named.compress(kind[named] != int(Kind.MULTIWAY))
        if len(listed):
            key = test[listed] * STRIDE + branch[listed]
            place = self.keys.searchsorted(key).clip(max=len(self.keys) - 1)
            otherwise = np.where(kind[listed] == Kind.ONE_VALUE, 1, UNKNOWN)
            branch[listed] = np.where(self.keys[place] == key, self.sides[place], otherwise)
        return branch

    @cached_property
    def _unpacked(self) -> tuple[NDArray[Any], Ints, Floats, Bools, Ints]:
        """The fields that `branch` reads, each in an array of its own, which is faster to pick from."""
        own = self.records
        ends = np.stack([own["low_branch"], own["high_branch"]], axis=1, dtype=np.intp)
        return own["kind"].copy(), own["attribute"].copy(), own["threshold"].copy(), own["strict"].copy(), ends.ravel()


@dataclass(frozen=True)
class SplitTable:
    """A test for each attribute (across) at each node (down)."""

    tests: Splits
    cells: Ints
    """Which of the tests each is. Moving these numbers about is much quicker than moving the tests."""

    @classmethod
    def of(cls, n_nodes: int, width: int, found: list[tuple[Ints, Splits]]) -> Self:
        """From tests and their nodes. The other cells hold `Kind.NONE`."""
        tests = Splits.joined([Splits(BLANK), *(splits for _, splits in found)])
        cells = np.zeros((n_nodes, width), np.intp)
        if found:
            cells[np.concatenate([node for node, _ in found]), tests.records["attribute"][1:]] = np.arange(
                1, len(tests)
            )
        return cls(tests, cells)

    def only(self, wanted: Bools) -> Self:
        return replace(self, cells=self.cells * wanted)

    def at(self, node: Ints, attribute: Ints) -> Splits:
        return self.tests.take(self.cells[node, attribute])
