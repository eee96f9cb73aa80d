"""The open nodes of one depth, and their rows bunched by the values of any attribute."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple, Self, TypeVar

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Bools, Dataset, Floats, Ints
from ..criteria import Measure
from ..rows import UNKNOWN, Rows, Summary, summarise
from .columns import CodedColumn, Column, SortedColumn, columns_of, dealt_out, rises
from .groups import Array, Groups, RunningTotals, batches, ranges, uneven_batches
from .routing import Division
from .tallies import Deviations, Labels

Kept = TypeVar("Kept", SortedColumn, CodedColumn)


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
    columns: list[Column]

    @classmethod
    def single(cls, data: Dataset, rows: Rows, node: int = 0, columns: Iterable[Column] | None = None) -> Self:
        rows = rows._replace(node=np.zeros_like(rows.node))
        if columns is None:
            columns = columns_of(data, rows.row)
        return cls(data, np.array([node]), summarise(data, rows, 1), rows, list(columns))

    def __len__(self) -> int:
        return len(self.nodes)

    def descend(self, division: Division, nodes: Ints, is_open: Bools) -> Self:
        """The open ones among the children, which have these numbers in the tree.

        To halve the memory, the columns move on to the new frontier, so this one cannot be searched again.
        """
        children, _, arrived, source, summary = division
        # Deal the rows into a pile for each branch. In a pile, a child's rows lie together, as they did in its parent.
        branch = ranges(np.zeros_like(children.count), children.count)
        n_piles = int(branch.max(initial=0)) + 1
        pile = np.where(is_open, branch, n_piles).astype(np.min_scalar_type(n_piles)).take(arrived.node)
        dealt = pile.argsort(kind="stable")[: np.count_nonzero(pile < n_piles)]

        rows = arrived.take(dealt)
        by_child = Groups.of_equal(rows.node)
        kept = rows.node[by_child.starts]
        rows = rows._replace(node=by_child.index)
        columns = dealt_out(self.columns, source.take(dealt), pile.take(dealt), len(self.rows.row), by_child.starts)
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
        yield from self._counted_bins(self.among(attributes, CodedColumn), target, apart)
        yield from self._sorted_bins(self.among(attributes, SortedColumn), target, apart, join_runs)

    def among(self, attributes: list[int], kind: type[Kept]) -> dict[int, Kept]:
        """The columns of those attributes that are kept in this form."""
        return {attribute: own for attribute in attributes if isinstance(own := self.columns[attribute], kind)}

    def keeping(self, columns: dict[int, SortedColumn], wanted: Bools) -> Self:
        """With each of these columns (down) left only at some nodes (across)."""
        kept = self.columns.copy()
        for (attribute, column), own in zip(columns.items(), wanted, strict=True):
            kept[attribute] = column.only_at(own)
        return replace(self, columns=kept)

    def _counted_bins(self, coded: dict[int, CodedColumn], target: Labels | Deviations, apart: float) -> Iterator[Bins]:
        if not coded:
            return
        width = 1 + max(len(column.values) for column in coded.values())
        count = target.counter(self.rows.node * width, len(self) * width)
        for part in batches(len(coded), len(self) * width):
            batch = list(coded)[part]
            tally, values = _joined([count(coded[each].code) for each in batch]), np.zeros((len(batch), width))
            for own, each in zip(values, batch, strict=True):
                own[1 : 1 + len(coded[each].values)] = coded[each].values
            is_filled = np.logical_or.reduce(tally)
            is_filled[::width] = False  # the gaps
            if not len(filled := is_filled.nonzero()[0]):
                continue
            tally, candidates = tally.take(filled, axis=1), Groups.of_equal(filled // width)
            values = values.repeat(len(self), axis=0).take(filled)
            stretches = Groups(np.arange(len(filled)), len(filled))
            if apart:
                stretches = Groups(_opens(values, candidates.starts, apart).nonzero()[0], len(filled))
                tally = stretches.total(tally).astype(tally.dtype)
            yield self._bins(batch, filled[candidates.starts] // width, candidates, stretches, tally, values)

    def _sorted_bins(
        self, ordered: dict[int, SortedColumn], target: Labels | Deviations, apart: float, join_runs: bool
    ) -> Iterator[Bins]:
        for batch in uneven_batches({attribute: len(column.place) for attribute, column in ordered.items()}):
            columns = [ordered[attribute] for attribute in batch]
            values = _joined([column.value for column in columns])
            own = target.take(_joined([column.place for column in columns]))
            offsets = accumulate((len(column.place) for column in columns), initial=0)
            starts = _joined([each.starts + offset for each, offset in zip(columns, offsets, strict=False)])
            filled, candidates = Groups.filled(starts, len(values))

            opens = _opens(values, candidates.starts, apart)
            if join_runs and isinstance(own, Labels) and 4 * np.count_nonzero(opens) > len(opens):
                opens &= _class_changes(own.label, opens, candidates.starts)
            stretches = Groups(opens.nonzero()[0], len(opens))
            yield self._bins(batch, filled, candidates, stretches, own.tally_stretches(stretches), values)

    def _bins(
        self, batch: list[int], filled: Ints, candidates: Groups, stretches: Groups, tally: Array, values: Array
    ) -> Bins:
        """Both groupings are of the `values`. `filled` numbers the candidates by attribute and then by node."""
        if len(stretches) < len(values):
            candidates = Groups(stretches.starts.searchsorted(candidates.starts), len(stretches))
        which = filled // len(self)
        attribute, node = np.array(batch)[which], filled - which * len(self)
        whole = self.summary.weight[node]
        return Bins(attribute, node, whole, candidates, tally, values, stretches.starts, self.data.lightest)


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


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


def _opens(values: Array, starts: Ints, apart: float) -> Bools:
    """Where a bin begins: at each new value, and with each candidate."""
    opens = rises(values, apart)
    opens[starts] = True
    return opens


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
