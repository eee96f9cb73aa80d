"""Rows on their way down a tree, and what they add up to."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Bools, Dataset, Floats, Ints
from .criteria import squared_error
from .groups import Groups, ranges

UNKNOWN = -1
"""The branch of a row that a test cannot place."""


class Rows(NamedTuple):
    """Which row is at which node, and how much of it. A row with a missing value can be in several nodes."""

    row: Ints
    node: Ints
    weight: Floats

    @classmethod
    def at_root(cls, count: int) -> Self:
        return cls(np.arange(count), np.zeros(count, np.intp), np.ones(count))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Ints | Bools | slice) -> "Rows":
        return Rows(self.row[which], self.node[which], self.weight[which])

    def by_node(self) -> dict[int, "Rows"]:
        """Each node's own rows, in the order they have here."""
        rows = self.take(self.node.argsort(kind="stable"))
        groups = Groups.of_equal(rows.node)
        bounds = map(slice, groups.starts.tolist(), groups.ends.tolist())
        return dict(zip(rows.node[groups.starts].tolist(), map(rows.take, bounds), strict=True))


class Children(NamedTuple):
    """The children of node i are numbered from `first[i]`, and there are `count[i]` of them."""

    first: Ints
    count: Ints  # type: ignore[assignment]  # hides tuple.count

    def of(self, nodes: Ints) -> Ints:
        return ranges(self.first[nodes], self.count[nodes])


def known_shares(rows: Rows, branch: Ints, children: Children, parents: Ints) -> Floats:
    """For each child of `parents`, its share of the rows that its parent's test can place (equal, if none)."""
    known = branch != UNKNOWN
    own, count = children.of(parents), children.count[parents]
    child = children.first[rows.node[known]] + branch[known]
    size = np.bincount(child, rows.weight[known], minlength=own.max(initial=0) + 1)[own]
    family = np.arange(len(parents)).repeat(count)
    whole = np.bincount(family, size)[family]
    return np.divide(size, whole, out=1 / count[family], where=whole > 0)


def send_down(rows: Rows, branch: Ints, children: Children, share: Floats, divide: bool) -> tuple[Rows, Ints]:
    """Move rows to the children, and say where each came from.

    A row without a branch is divided among the children by their `share`, or else goes whole to the largest.
    """
    first, unknown = children.first[rows.node], branch == UNKNOWN
    if not unknown.any():
        return Rows(rows.row, first + branch, rows.weight), np.arange(len(branch))
    copies = np.where(unknown, children.count[rows.node], 1)
    source = np.arange(len(branch)).repeat(copies)
    child = ranges(first + np.maximum(branch, 0), copies)
    part = np.where(unknown[source], share[child], 1.0)
    if divide:
        kept = part.nonzero()[0]
    else:
        kept = Groups.of_equal(source).first_best(part, 0.0)
        part = np.ones(len(part))
    source = source[kept]
    return Rows(rows.row[source], child[kept], rows.weight[source] * part[kept]), source


@dataclass(frozen=True)
class Labels:
    """A class for each of some rows."""

    label: NDArray[Any]
    weight: Floats | None
    """None if every row is whole."""
    n_classes: int

    def tally(self, which: Ints | slice, group: Ints, n_groups: int) -> Floats:
        """The weight of each class (down) in each group (across)."""
        cell = self.label[which] * np.intp(n_groups) + group
        weight = None if self.weight is None else self.weight[which]
        return np.bincount(cell, weight, self.n_classes * n_groups).reshape(-1, n_groups).astype(float, copy=False)


@dataclass(frozen=True)
class Deviations:
    """For each of some rows, how far its target lies from its node's mean."""

    deviation: Floats
    weight: Floats | None

    def tally(self, which: Ints | slice, group: Ints, n_groups: int) -> Floats:
        """Weight, sum and sum of squares (down) of each group (across)."""
        deviation = self.deviation[which]
        weight = np.ones(len(group)) if self.weight is None else self.weight[which]
        parts = weight, weight * deviation, weight * deviation**2
        return np.stack([np.bincount(group, part, n_groups) for part in parts])


class Summary(NamedTuple):
    """What the rows at each of some nodes add up to."""

    tally: Floats
    """Class weights, or (weight, 0, squared error): a numeric target is measured from the node's own mean."""
    weight: Floats
    mean: Floats
    errors: Floats
    """What a leaf here would get wrong: the weight outside the largest class, or the squared error."""

    def take(self, nodes: Ints | Bools) -> "Summary":
        return Summary(*(field[..., nodes] for field in self))


def summarise(data: Dataset, rows: Rows, n_nodes: int) -> Summary:
    y = data.y[rows.row]
    if not data.is_regression:
        counts = Labels(y, rows.weight, len(data.classes)).tally(slice(None), rows.node, n_nodes)
        weight = counts.sum(axis=0)
        return Summary(counts, weight, np.zeros(n_nodes), weight - counts.max(axis=0))
    weight = np.bincount(rows.node, rows.weight, n_nodes).astype(float)
    # Measuring from one of the node's own targets makes equal targets give exactly their value and no error.
    origin = np.zeros(n_nodes)
    origin[rows.node] = y
    shift = np.bincount(rows.node, rows.weight * (y - origin[rows.node]), n_nodes)
    mean = origin + shift / np.where(weight > 0, weight, 1)
    errors = np.bincount(rows.node, rows.weight * squared_error(y, mean[rows.node]), n_nodes).astype(float)
    return Summary(np.stack([weight, np.zeros(n_nodes), errors]), weight, mean, errors)
