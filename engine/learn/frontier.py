"""The open nodes of one depth, with their rows kept sorted by every attribute.

The index tricks that make growing fast are all here. Each column is sorted once, at the root; dealing its rows out to
the children in that order leaves every child sorted too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..data.dataset import Bools, Dataset, Floats, Ints
from .groups import Array, Groups, ranges
from .rows import Children, Deviations, Labels, Rows, Summary, summarise

BATCH = 60_000
"""Attributes are searched together up to this many cells: enough to keep NumPy busy, few enough to stay in cache."""


@dataclass(frozen=True)
class Bins:
    """Rows bunched by value. Each group of bins is one candidate: one attribute at one node."""

    attribute: Ints
    node: Ints
    groups: Groups
    tally: Floats
    sorted_values: Floats
    first: Ints
    """Where in `sorted_values` each bin begins."""

    @property
    def categories(self) -> Ints:
        return self.sorted_values[self.first].astype(np.intp)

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
    order: list[Ints]
    """For each attribute, the places in `rows` at which it is known, sorted by node and then by value."""

    @classmethod
    def single(cls, data: Dataset, rows: Rows, node: int = 0) -> Self:
        rows = rows._replace(node=np.zeros_like(rows.node))
        columns = (column[rows.row] for column in data.values)
        order = [column.argsort()[: np.count_nonzero(~np.isnan(column))] for column in columns]
        return cls(data, np.array([node]), summarise(data, rows, 1), rows, order)

    def __len__(self) -> int:
        return len(self.nodes)

    def descend(
        self, arrived: Rows, source: Ints, children: Children, is_open: Bools, nodes: Ints, summary: Summary
    ) -> Self:
        """The next depth. `arrived` and `source` are from `send_down`; the last three have one item a child."""
        branch = ranges(np.zeros_like(children.count), children.count)
        closed = int(branch.max(initial=0)) + 1
        pile = np.where(is_open, branch, closed).astype(np.min_scalar_type(closed))[arrived.node]
        # Pile after pile, the rows of each child stay together, since they were together in its parent.
        places = _deal(pile, closed)
        renumbered = np.empty(len(pile), np.intp)
        renumbered[places] = np.arange(len(places))
        copies = np.bincount(source, minlength=len(self.rows.row))
        first_copy, one_each = copies.cumsum() - copies, (copies == 1).all()

        def follow(order: Ints) -> Ints:
            if not one_each:
                order = ranges(first_copy[order], copies[order])
            return renumbered.take(order.take(_deal(pile.take(order), closed)))

        rows = arrived.take(places)
        by_child = Groups.of_equal(rows.node)
        kept = rows.node[by_child.starts]
        rows, order = rows._replace(node=by_child.index), [follow(order) for order in self.order]
        return replace(self, nodes=nodes[kept], summary=summary.take(kept), rows=rows, order=order)

    @cached_property
    def unit(self) -> Floats:
        """What a score of 1 is worth at each node. Numeric targets are standardised, to make ties relative."""
        if not self.data.is_regression:
            return np.ones(len(self))
        return np.where(self.summary.errors > 0, self.summary.errors / self.summary.weight, 1.0)

    @cached_property
    def target(self) -> Labels | Deviations:
        y, node = self.data.y[self.rows.row], self.rows.node
        weight = None if (self.rows.weight == 1).all() else self.rows.weight
        if self.data.is_regression:
            return Deviations((y - self.summary.mean[node]) / np.sqrt(self.unit)[node], weight)
        n_classes = len(self.data.classes)
        return Labels(y.astype(np.min_scalar_type(n_classes)), weight, n_classes)

    def bins(
        self, attributes: list[int], target: Labels | Deviations, gap: float = 0.0, join_runs: bool = False
    ) -> Iterator[Bins]:
        """One bin per distinct value, for a few attributes at a time.

        With `join_runs`, neighbouring values that are all of one class share a bin: no best cut lies between them.
        """
        node_starts = self.rows.node.searchsorted(np.arange(len(self)))
        attributes = [attribute for attribute in attributes if len(self.order[attribute])]
        step = max(1, BATCH // len(self.rows.row))
        for batch in (attributes[at : at + step] for at in range(0, len(attributes), step)):
            order = _joined([self.order[a] for a in batch])
            values = _joined([self.data.values[a].take(self.rows.row).take(self.order[a]) for a in batch])
            offsets = np.cumsum([0] + [len(self.order[a]) for a in batch])
            # An attribute's order is sorted as far as nodes go, which is all that this binary search needs.
            starts = _joined([self.order[a].searchsorted(node_starts) + offsets[i] for i, a in enumerate(batch)])
            filled = (np.append(starts[1:], len(order)) > starts).nonzero()[0]
            starts = starts[filled]

            opens = np.empty(len(order), bool)
            np.greater(values[1:], values[:-1] + gap if gap else values[:-1], out=opens[1:])
            opens[starts] = True
            if join_runs and isinstance(target, Labels) and 4 * np.count_nonzero(opens) > len(opens):
                opens &= _class_changes(target.label.take(order), opens, starts)
            first = opens.nonzero()[0]
            opens[0] = False
            tally = target.tally(order, opens.cumsum(), len(first))
            groups = Groups(first.searchsorted(starts), len(first))
            yield Bins(np.array(batch)[filled // len(self)], filled % len(self), groups, tally, values, first)


def _deal(pile: Array, closed: int) -> Ints:
    """The places of the items, pile after pile and each pile in its old order, leaving out the closed pile."""
    if closed <= 4:
        return np.concatenate([(pile == number).nonzero()[0] for number in range(closed)])
    return pile.argsort(kind="stable")[: np.count_nonzero(pile != closed)]


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _class_changes(label: Array, opens: Bools, starts: Ints) -> Bools:
    """Where a cut can be best: where the class changes, or beside a value that rows of several classes share."""
    changes = np.ones(len(label), bool)
    np.not_equal(label[1:], label[:-1], out=changes[1:])
    first = opens.nonzero()[0]
    # A candidate's lowest cut stays too, so that it has one to offer when all gain nothing.
    kept = first.searchsorted(np.concatenate([(changes & ~opens).nonzero()[0], starts]), side="right")
    changes[first[kept - 1]] = changes[first.take(kept, mode="clip")] = True
    return changes
