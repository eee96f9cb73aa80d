"""One attribute's values at the open nodes, in a form that needs no sorting after the root.

A column with many values is sorted once. Dealing its rows out to the children in that order leaves them sorted too.
A column with few values needs no order at all: it is quicker to count its rows into a cell for each node and value.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ...data.dataset import Bools, Dataset, Floats, Ints
from .groups import Array, Groups, ranges

FEW_VALUES, FEW_CELLS = 16, 160
"""A node has a cell for every value and class, filled or not, so there may be only so many of either."""
MANY_ROWS = 1000
"""In a shorter column of numbers, looking for repeated values costs more than it saves."""


class SortedColumn(NamedTuple):
    """The known values, by node and then by size, and the place of each in `Frontier.rows`."""

    value: Array
    place: Ints
    starts: Ints
    """Where each node's values begin."""

    def only_at(self, wanted: Bools) -> "SortedColumn":
        """As if it had nothing but gaps at the other nodes."""
        sizes = Groups(self.starts, len(self.place)).sizes * wanted
        kept = ranges(self.starts, sizes)
        return SortedColumn(self.value.take(kept), self.place.take(kept), sizes.cumsum() - sizes)


class CodedColumn(NamedTuple):
    """For each of `Frontier.rows`, which of the rising `values` it has, counted from 1. A gap has 0."""

    code: Array
    values: Floats


Column: TypeAlias = SortedColumn | CodedColumn


def columns_of(data: Dataset, rows: Ints) -> list[Column]:
    """Every attribute at a single node, which has these rows."""
    few = min(FEW_VALUES, FEW_CELLS // max(len(data.classes), 1))
    # Weights that are not counts add up differently in another order, and surrogates are ranked by their exact sums.
    few_numbers = few if len(rows) >= MANY_ROWS and not data.has_proportions else 0
    return [
        _column(values.take(rows), len(attribute.levels), few if attribute.levels else few_numbers)
        for values, attribute in zip(data.values, data.attributes, strict=True)
    ]


def _column(values: Floats, n_levels: int, few: int) -> Column:
    if 0 < n_levels <= few:
        return CodedColumn(np.fmax(values + 1, 0).astype(np.uint8), np.arange(n_levels, dtype=float))
    known = (~np.isnan(values)).nonzero()[0]
    value = values.take(known).astype(np.min_scalar_type(n_levels) if n_levels else float, copy=False)
    is_promising = few and not n_levels and len(np.unique(value[: 10 * few])) <= few
    if is_promising and len(distinct := np.unique(value)) <= few:
        return CodedColumn((values >= distinct[:, None]).sum(axis=0, dtype=np.uint8), distinct)
    order = value.argsort(kind="stable" if n_levels else None)  # stable is a counting sort for small integers
    return SortedColumn(value.take(order), known.take(order), np.zeros(1, np.intp))


def dealt_out(columns: list[Column], source: Ints, pile: Array, n_old: int, starts: Ints) -> list[Column]:
    """The columns for the next depth, whose rows come from the places `source` and lie in piles, one for each branch.

    Its nodes begin at `starts`. To halve the memory, this empties the list that it is given.
    """
    deal, dealt = None, list[Column]()
    while columns:
        if isinstance(column := columns.pop(), CodedColumn):
            dealt.append(CodedColumn(column.code.take(source), column.values))
        else:
            deal = deal or (_deal_pile_by_pile if pile.max(initial=0) < 8 else _deal_by_sorting)(source, pile, n_old)
            value, place = deal(column)
            # The places are sorted as far as nodes go, which is all that this binary search needs.
            dealt.append(
                SortedColumn(value, place, starts if len(place) == len(source) else place.searchsorted(starts))
            )
    return dealt[::-1]


Deal = Callable[[SortedColumn], tuple[Array, Ints]]


def _deal_pile_by_pile(source: Ints, pile: Array, n_old: int) -> Deal:
    """The next depth's rows come from the places `source`. Each pile picks its own out of a column, in order."""
    piles = Groups.of_equal(pile)
    in_piles, new_place = np.zeros(n_old, np.uint8), np.empty((len(piles), n_old), np.intp)
    for number, places in enumerate(map(np.arange, piles.starts, piles.ends)):
        in_piles[source[places]] |= 1 << number
        new_place[number, source[places]] = places

    def deal(column: SortedColumn) -> tuple[Array, Ints]:
        bits = in_piles.take(column.place)
        picked = [(bits & (1 << number) != 0).nonzero()[0] for number in range(len(piles))]
        size = sum(map(len, picked))
        value, place = np.empty(size, column.value.dtype), np.empty(size, np.intp)
        end = 0
        for own, renumbered in zip(picked, new_place, strict=True):
            start, end = end, end + len(own)
            # No index is out of range; in its default mode, `take` would write through a buffer.
            column.value.take(own, out=value[start:end], mode="clip")
            renumbered.take(column.place.take(own), out=place[start:end], mode="clip")
        return value, place

    return deal


def _deal_by_sorting(source: Ints, pile: Array, n_old: int) -> Deal:
    """The same for many piles: list each value once for each copy of its row, and sort the list stably by pile."""
    new_place, copies = source.argsort(kind="stable"), np.bincount(source, minlength=n_old)
    first_copy = copies.cumsum() - copies

    def deal(column: SortedColumn) -> tuple[Array, Ints]:
        count = copies.take(column.place)
        place = new_place.take(ranges(first_copy.take(column.place), count))
        order = pile.take(place).argsort(kind="stable")
        return column.value.repeat(count).take(order), place.take(order)

    return deal


def rises(values: Array, apart: float) -> Bools:
    """Which values exceed the one before by more than `apart`. The first does."""
    rising = np.ones(len(values), bool)
    np.greater(values[1:], values[:-1] + apart if apart else values[:-1], out=rising[1:])
    return rising
