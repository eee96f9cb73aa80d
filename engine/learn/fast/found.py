"""The tests found for many candidates at once, and the searches through groups of categories that find some."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from ...data.dataset import Bools, Floats, Ints
from ..splits import Kind
from .frontier import Bins
from .groups import Groups, RunningTotals, batches
from .packed import Splits

Remaining = Callable[[Floats, Floats], Floats]
"""From the tallies of two-way splits' sides to the impurity that each split leaves."""


class Found(NamedTuple):
    """One test for each candidate that has any, with the tally of every branch that holds rows."""

    node: Ints
    splits: Splits
    branches: Groups
    tally: Floats
    penalty: Floats | None = None
    """What is taken off each test's gain."""

    @classmethod
    def single(cls, node: int, splits: Splits, table: Floats) -> Self:
        return cls(np.array([node]), splits, Groups.of_sizes(np.array([table.shape[1]])), table)

    @classmethod
    def two_way(cls, node: Ints, splits: Splits, first: Floats, second: Floats) -> Self:
        """From the tallies of the tests' first and second branches."""
        tally = np.empty((len(first), 2 * len(node)))
        tally[:, ::2], tally[:, 1::2] = first, second
        return cls(node, splits, Groups(np.arange(0, tally.shape[1], 2), tally.shape[1], width=2), tally)

    @classmethod
    def per_bin(cls, bins: Bins, usable: Bools) -> Self:
        """The tests that give every bin a branch, for the usable candidates."""
        splits = Splits.blank(int(usable.sum()), kind=Kind.MULTIWAY, attribute=bins.attribute[usable])
        tally = bins.tally.compress(bins.groups.spread(usable), axis=1).astype(float)
        return cls(bins.node[usable], splits, Groups.of_sizes(bins.groups.sizes[usable]), tally)

    @classmethod
    def marked(cls, bins: Bins, first: Bools, kind: Kind) -> Self:
        """The tests that send the categories marked `first` down the first branch."""
        groups = bins.groups
        n_first = groups.total(first).astype(np.intp)
        is_usable = (n_first > 0) & (n_first < groups.sizes)
        usable = is_usable.nonzero()[0]
        listed = groups.spread(is_usable) & (first | (kind == Kind.SUBSET))
        splits = Splits.blank(len(usable), kind=kind, attribute=bins.attribute[usable]).listing(
            groups.spread(is_usable.cumsum() - 1)[listed], bins.categories[listed], (~first[listed]).astype(np.intp)
        )
        sides = (groups.total(side * bins.tally).take(usable, axis=1) for side in (first, ~first))
        return cls.two_way(bins.node[usable], splits, *sides)


def best_division(bins: Bins, options: Bools, remaining: Remaining, tolerance: float) -> Bools:
    """Marks one group of the best of `options`, in each candidate with as many categories as they divide."""
    count, chosen = options.shape[1], np.zeros(bins.groups.length, bool)
    members = bins.groups.starts[bins.groups.sizes == count, None] + np.arange(count)
    for part in batches(len(members), len(bins.tally) * 2**count / 8):
        # Candidates run along the last axis, where NumPy is quickest: class × category × candidate.
        tally = bins.tally.take(members[part].T, axis=1).astype(float)
        after = remaining(options.astype(float) @ tally, (~options).astype(float) @ tally)
        best = after <= np.fmin.reduce(after) + tolerance
        chosen[members[part]] = options.take(best.argmax(axis=0), axis=0) & best.any(axis=0)[:, None]
    return chosen


def best_run(bins: Bins, keys: list[Floats], remaining: Remaining, tolerance: float) -> Bools:
    """Lines each candidate's categories up by each key in turn, and marks those before the best cut of any line."""
    groups = bins.groups
    chosen, least = np.zeros(groups.length, bool), np.full(len(groups), np.inf)
    for key in keys:
        line = np.lexsort((key.round(12), groups.index))
        after = remaining(*RunningTotals(groups, bins.tally.take(line, axis=1), bins.whole).either_side())
        best = groups.first_best(-after, tolerance)
        better = (best >= 0) & (after[best] < least - tolerance)
        least[better] = after[best[better]]
        chosen[line] = np.where(groups.spread(better), np.arange(groups.length) <= groups.spread(best), chosen[line])
    return chosen


def shares_of_largest_classes(bins: Bins, count: int) -> list[Floats]:
    """Each bin's share of its candidate's largest class, of its second largest, and so on."""
    largest = (-bins.groups.total(bins.tally)).argsort(axis=0, kind="stable")[:count]
    return list(np.take_along_axis(bins.tally, bins.groups.spread(largest), axis=0) / bins.tally.sum(axis=0))
