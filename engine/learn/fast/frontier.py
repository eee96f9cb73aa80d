"""The open nodes of one depth, with their rows kept sorted by every attribute.

Each column is sorted once, at the root. Dealing its rows out to the children in that order leaves them sorted too.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Bools, Column, Dataset, Floats, Ints
from ..criteria import Measure
from ..rows import UNKNOWN, Rows, Summary, summarise
from .groups import Array, Groups, RunningTotals, batches, ranges
from .routing import Division
from .tallies import Deviations, Labels


class SortedColumn(NamedTuple):
    """The known values of one attribute, by node and then by size, and the place of each in `Frontier.rows`."""

    value: Array
    place: Ints

    @classmethod
    def of(cls, values: Floats, column: Column) -> Self:
        known = (~np.isnan(values)).nonzero()[0]
        value = values.take(known).astype(np.min_scalar_type(len(column.levels)) if column.levels else float)
        order = value.argsort(kind="stable" if column.levels else None)  # stable is a counting sort for small integers
        return cls(value.take(order), known.take(order))


@dataclass(frozen=True)
class Bins:
    """Rows bunched by value. Each group of bins is one candidate: one attribute at one node."""

    attribute: Ints
    node: Ints
    whole: Floats
    """The weight of each candidate's node, rows with gaps included."""
    groups: Groups
    tally: Array
    sorted_values: Array
    first: Ints
    """Where in `sorted_values` each bin begins."""
    one_row: float
    """The weight that a size limit counts as one row."""

    @property
    def categories(self) -> Ints:
        return self.sorted_values[self.first].astype(np.intp)

    @cached_property
    def running(self) -> RunningTotals:
        # No tally exceeds its node's weight: that holds for a standardised target's sums too.
        return RunningTotals(self.groups, self.tally, self.whole)

    def portions(self) -> Iterator[slice]:
        """The bins a few at a time, so that many classes fill neither the cache nor the memory."""
        return batches(self.groups.length, min(6, len(self.tally) / 2))

    def around(self, last_low: Ints) -> dict[str, Floats]:
        """The values on either side of the cuts that follow these bins."""
        place = self.first[last_low + 1]
        return {"below": self.sorted_values[place - 1], "above": self.sorted_values[place]}


@dataclass(frozen=True)
class Frontier:
    data: Dataset
    nodes: Ints
    """The nodes' numbers in the tree. Everything else here counts them from 0, in this order."""
    summary: Summary
    rows: Rows
    """Sorted by node."""
    columns: list[SortedColumn]

    @classmethod
    def single(cls, data: Dataset, rows: Rows, node: int = 0, columns: Iterable[SortedColumn] | None = None) -> Self:
        rows = rows._replace(node=np.zeros_like(rows.node))
        if columns is None:
            columns = map(SortedColumn.of, (values.take(rows.row) for values in data.values), data.attributes)
        return cls(data, np.array([node]), summarise(data, rows, 1), rows, list(columns))

    def __len__(self) -> int:
        return len(self.nodes)

    def descend(self, division: Division, nodes: Ints, is_open: Bools) -> Self:
        """The open ones among the children, which have these numbers in the tree.

        To halve the memory, the sorted columns move on to the new frontier, so this one cannot be searched again.
        """
        children, _, arrived, source, summary = division
        # Deal the rows into a pile for each branch. In a pile, a child's rows lie together, as they did in its parent.
        branch = ranges(np.zeros_like(children.count), children.count)
        n_piles = int(branch.max(initial=0)) + 1
        pile = np.where(is_open, branch, n_piles).astype(np.min_scalar_type(n_piles)).take(arrived.node)
        dealt = pile.argsort(kind="stable")[: np.count_nonzero(pile < n_piles)]
        dealer = _deal_pile_by_pile if n_piles <= 8 else _deal_by_sorting
        deal = dealer(source.take(dealt), pile.take(dealt), len(self.rows.row))

        rows = arrived.take(dealt)
        by_child = Groups.of_equal(rows.node)
        kept = rows.node[by_child.starts]
        rows = rows._replace(node=by_child.index)
        columns = [deal(self.columns.pop()) for _ in self.data.attributes][::-1]
        return replace(self, nodes=nodes[kept], summary=summary.take(kept), rows=rows, columns=columns)

    def unit(self, measure: Measure) -> Floats:
        """What a score of 1 is worth at each node. Numeric targets are standardised, to make ties relative."""
        if not self.data.is_regression:
            return np.ones(len(self))
        if self.data.covers is not None:  # the search scores a test for each row, and XGBoost for them all
            return self._variance * self.summary.weight
        own: Floats = measure.impurity((1, 0, self._variance))
        return own

    @cached_property
    def _variance(self) -> Floats:
        squares = self.summary.tally[2]
        return np.where(squares > 0, squares / self.summary.weight, 1.0)

    @cached_property
    def target(self) -> Labels | Deviations:
        y, node = self.data.y[self.rows.row], self.rows.node
        weight = None if (self.rows.weight == 1).all() else self.rows.weight
        if self.data.covers is not None:
            return Deviations(y / np.sqrt(self._variance)[node], weight, self.data.covers[self.rows.row])
        if self.data.is_regression:
            return Deviations((y - self.summary.mean[node]) / np.sqrt(self._variance)[node], weight)
        n_classes = len(self.data.classes)
        return Labels(y.astype(np.min_scalar_type(n_classes)), weight, n_classes)

    def branch_table(self, node: int, branch: Ints) -> Floats:
        """The tally of each of a node's branches (across) that holds rows, given every row's branch."""
        own = np.arange(*self.rows.node.searchsorted([node, node + 1]))
        own = own[branch[own] != UNKNOWN]
        table = self.target.take(own).tally(branch[own], branch[own].max(initial=0) + 1).astype(float)
        return table.compress(table.any(axis=0), axis=1)

    def bins(
        self, attributes: list[int], target: Labels | Deviations, apart: float = 0.0, join_runs: bool = False
    ) -> Iterator[Bins]:
        """One bin per distinct value, for a few attributes at a time. Values differ if they are more than `apart`.

        With `join_runs`, neighbouring values that are all of one class share a bin: no best cut lies between them.
        """
        node_starts = self.rows.node.searchsorted(np.arange(len(self)))

        def starts_in(column: SortedColumn) -> Ints:
            # The places are sorted as far as nodes go, which is all that this binary search needs.
            return node_starts if len(column.place) == len(self.rows.row) else column.place.searchsorted(node_starts)

        attributes = [attribute for attribute in attributes if len(self.columns[attribute].place)]
        for batch in (attributes[part] for part in batches(len(attributes), len(self.rows.row))):
            columns = [self.columns[attribute] for attribute in batch]
            values = _joined([column.value for column in columns])
            own = target.take(_joined([column.place for column in columns]))
            offsets = accumulate((len(column.place) for column in columns), initial=0)
            starts = _joined([starts_in(column) + offset for column, offset in zip(columns, offsets, strict=False)])
            filled = (np.append(starts[1:], len(values)) > starts).nonzero()[0]
            starts, (which, node) = starts[filled], np.divmod(filled, len(self))

            opens = np.empty(len(values), bool)
            np.greater(values[1:], values[:-1] + apart if apart else values[:-1], out=opens[1:])
            opens[starts] = True
            if join_runs and isinstance(own, Labels) and 4 * np.count_nonzero(opens) > len(opens):
                opens &= _class_changes(own.label, opens, starts)
            stretches = Groups(opens.nonzero()[0], len(opens))
            groups = Groups(starts if opens.all() else stretches.starts.searchsorted(starts), len(stretches))
            whole, tally = self.summary.weight[node], own.tally_stretches(stretches)
            yield Bins(np.array(batch)[which], node, whole, groups, tally, values, stretches.starts, self.data.lightest)


class BranchLabels(NamedTuple):
    """A frontier's rows with their branches for classes, weighed in units of the table's lightest row."""

    frontier: Frontier
    labels: Labels
    """Each row's branch plus one. Rows without a branch get 0, which is then left out of every tally."""

    @classmethod
    def of(cls, frontier: Frontier, branch: Ints) -> Self:
        data = frontier.data
        # Rounding keeps the weights' scale from settling a tie.
        weight = None if data.given_weights is None else (frontier.rows.weight / data.lightest).round(12)
        return cls(frontier, Labels((branch - UNKNOWN).astype(np.uint8), weight, int(branch.max(initial=1)) + 2))

    def majority(self) -> Array:
        """The weight of each node's largest branch."""
        largest: Array = self.labels.tally(self.frontier.rows.node, len(self.frontier))[1:].max(axis=0)
        return largest

    def bins(self, attributes: list[int]) -> Iterator[Bins]:
        for bins in self.frontier.bins(attributes, self.labels):
            yield replace(bins, tally=bins.tally[1:], whole=bins.whole / self.frontier.data.lightest)


Deal = Callable[[SortedColumn], SortedColumn]


def _deal_pile_by_pile(source: Ints, pile: Array, n_old: int) -> Deal:
    """The next depth's rows come from the places `source`. Each pile picks its own out of a column, in order."""
    piles = Groups.of_equal(pile)
    in_piles, new_place = np.zeros(n_old, np.uint8), np.empty((len(piles), n_old), np.int32)
    for number, places in enumerate(map(np.arange, piles.starts, piles.ends)):
        in_piles[source[places]] |= 1 << number
        new_place[number, source[places]] = places

    def deal(column: SortedColumn) -> SortedColumn:
        bits = in_piles.take(column.place)
        picked = [(bits & (1 << number) != 0).nonzero()[0] for number in range(len(piles))]
        size = sum(map(len, picked))
        dealt = SortedColumn(np.empty(size, column.value.dtype), np.empty(size, np.intp))
        end = 0
        for own, renumbered in zip(picked, new_place, strict=True):
            start, end = end, end + len(own)
            # No index is out of range; in its default mode, `take` would write through a buffer.
            column.value.take(own, out=dealt.value[start:end], mode="clip")
            dealt.place[start:end] = renumbered.take(column.place.take(own))
        return dealt

    return deal


def _deal_by_sorting(source: Ints, pile: Array, n_old: int) -> Deal:
    """The same for many piles: list each value once for each copy of its row, and sort the list stably by pile."""
    new_place, copies = source.argsort(kind="stable"), np.bincount(source, minlength=n_old)
    first_copy = copies.cumsum() - copies

    def deal(column: SortedColumn) -> SortedColumn:
        count = copies.take(column.place)
        place = new_place.take(ranges(first_copy.take(column.place), count))
        order = pile.take(place).argsort(kind="stable")
        return SortedColumn(column.value.repeat(count).take(order), place.take(order))

    return deal


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _class_changes(label: Array, opens: Bools, starts: Ints) -> Bools:
    """Where a cut can be best: where the class changes, or beside a value that rows of several classes share."""
    changes = np.ones(len(label), bool)
    np.not_equal(label[1:], label[:-1], out=changes[1:])
    # A candidate's lowest cut stays too, so that it has one to offer when all gain nothing.
    if opens.all():
        changes[starts] = changes[np.minimum(starts + 1, len(label) - 1)] = True
    else:
        first, mixed = opens.nonzero()[0], (changes & ~opens).nonzero()[0]
        kept = opens.cumsum(dtype=np.int32).take(np.concatenate([mixed, starts]))
        changes[first.take(kept - 1)] = changes[first.take(kept, mode="clip")] = True
    return changes
