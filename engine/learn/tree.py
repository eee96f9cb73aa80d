"""A grown tree: a few arrays with one item a node, and `Node` to read them one node at a time."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from propcache.api import cached_property

from ..data.dataset import Bools, Column, Dataset, Floats, Ints
from .criteria import weighted
from .fast.packed import Splits
from .fast.routing import Children
from .recipe import Recipe
from .rows import Summary
from .search.surrogates import Surrogates
from .splits import Kind, Split
from .stopping import Stop

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root. Pruning makes a new tree in which the nodes that remain keep their numbers."""

    data: Dataset
    """The training rows as they were given."""
    seen: Dataset
    """The same rows as the algorithm saw them (see `filling.py`)."""
    recipe: Recipe
    summary: Summary
    children: Children
    share: Floats
    """Each node's part of the rows that its parent's test could place."""
    stop: Ints
    splits: Splits
    """Each searched node's best test, whether or not it was made."""
    split_of: Ints
    """Whose test a node makes: its own, unless a subtree was raised into its place."""
    gain: Floats
    score: Floats
    forced: Bools
    """The nodes whose test the learner insisted on, so that no stopping rule was asked about it."""
    surrogates: Callable[[], Surrogates]
    """Called only when a value is missing, since for a table without gaps the first call has to find them."""
    evidence: Mapping[int, tuple[float, float]] = field(default_factory=dict)
    """Where pre-pruning or collapsing looked at a node: the result with its split, and without."""
    rescaled: bool = False
    """Whether it was made by `in_rows`."""
    labels: Mapping[int, int] = field(default_factory=dict)
    """The classes that some nodes were told to answer, whatever their rows say."""
    is_given: bool = False
    """Whether it was written down, so that no search lies behind its tests."""
    answerable: int | None = None
    """How many of the classes can be answers, if the last only holds errors of which the class was not told."""
    in_ensemble: bool = False
    drawn: Bools | None = None
    """In a random forest, the attributes (across) that each node could choose among."""
    outputs: Floats | None = None
    """What boosting has each node answer, where that is not its mean."""
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __getitem__(self, index: int) -> "Node":
        return Node(self, int(index))

    def __iter__(self) -> Iterator["Node"]:
        """The nodes depth-first, as one draws them on a blackboard."""
        return self.root.descendants()

    @property
    def root(self) -> "Node":
        return self[0]

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes of each depth, left to right."""
        levels = [np.array([0])]
        while len(below := self.children.of(levels[-1])):
            levels.append(below)
        return levels

    @cached_property
    def nodes(self) -> Ints:
        """All nodes, level by level."""
        return np.concatenate(self.levels)

    @cached_property
    def inner(self) -> Ints:
        return self.inner_among(self.nodes)

    def inner_among(self, nodes: Ints) -> Ints:
        return nodes[self.children.count[nodes] > 0]

    @cached_property
    def parent(self) -> Ints:
        parent = np.full(len(self.stop), -1)
        parent[self.nodes[1:]] = self.inner.repeat(self.children.count[self.inner])
        return parent

    @cached_property
    def place(self) -> Ints:
        """Where each node stands in `nodes`."""
        place = np.full(len(self.stop), -1)
        place[self.nodes] = np.arange(len(self.nodes))
        return place

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_leaves(self) -> int:
        return len(self.nodes) - len(self.inner)

    @property
    def depth(self) -> int:
        return len(self.levels) - 1

    @cached_property
    def answers(self) -> Floats:
        """What each node (down) would say as a leaf: class shares, or a mean. An empty one repeats its parent."""
        if self.outputs is not None:
            return self.outputs[:, None]
        weight = self.summary.weight
        source = np.where(weight > 0, np.arange(len(weight)), self.parent)
        while (hollow := (weight[source] == 0) & (source >= 0)).any():
            source[hollow] = self.parent[source[hollow]]
        source = source.clip(min=0)
        if self.data.is_regression:
            return self.summary.mean[source, None]
        answers = np.ascontiguousarray((self.summary.tally[:, source] / np.where(weight > 0, weight, 1)[source]).T)
        for node, label in self.labels.items():
            if self[node].defies_its_rows:
                answers[node] = np.arange(answers.shape[1]) == label
            elif likeliest(answers[node, : self.answerable], self.recipe.tolerance) != label:
                answers[node, label] += 3 * self.recipe.tolerance  # it settles a tie, and keeps its shares
        return answers

    @cached_property
    def impurity(self) -> Floats:
        """Where scores add up it is a node's total, which for XGBoost is minus its similarity."""
        (impurity, size), tally = self.recipe.measure, self.summary.tally
        with np.errstate(invalid="ignore"):
            own = impurity(tally) * size(tally) if self.recipe.criterion.adds_up else impurity(tally)
        return np.where(self.summary.weight > 0, own, 0.0)

    @cached_property
    def impurity_after(self) -> Floats:
        """For each inner node, its children's impurities, weighted by size unless they add up."""
        weight, below = self.summary.weight, self.nodes[1:]
        parts = weighted(weight[below], np.where(weight > 0, weight, 1)[self.parent[below]], self.impurity[below])
        parts = self.impurity[below] if self.recipe.criterion.adds_up else parts
        return np.bincount(self.parent[below], parts, len(weight)).astype(float)

    def remembered(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """The result of `work`, done once for each key. A tree made from this one starts with nothing remembered."""
        memory: dict[Hashable, Result] = self._memory
        if key not in memory:
            memory[key] = work()
        return memory[key]

    @cached_property
    def leaves_below(self) -> Floats:
        """How many leaves each node's subtree has."""
        return self.sum_over_leaves(np.ones(len(self.stop)))

    def sum_over_leaves(self, per_node: Floats) -> Floats:
        """For each node, the total of the leaves under it."""
        totals = np.where(self.children.count == 0, per_node, 0.0)
        for level in self.levels[:0:-1]:
            np.add.at(totals, self.parent[level], totals[level])
        return totals

    def cut(self, nodes: Ints | list[int], why: Stop = Stop.PRUNED) -> "Tree":
        """This tree with leaves in place of those nodes."""
        count, stop = self.children.count.copy(), self.stop.copy()
        count[nodes], stop[nodes] = 0, why
        return replace(self, children=Children(self.children.first, count), stop=stop)

    @cached_property
    def in_rows(self) -> "Tree":
        """This tree with weights that are not counts divided by the least of them, for a method that counts errors."""
        if self.data.lightest == 1:
            return self
        one_row, (tally, weight, mean, errors) = self.data.lightest, self.summary
        data, seen = (
            replace(each, given_weights=(each.weights / one_row).round(12), never_counts=True)
            for each in (self.data, self.seen)
        )
        evidence = {
            node: (kept / one_row, cut / one_row) if self.stop[node] == Stop.COLLAPSED else (kept, cut)
            for node, (kept, cut) in self.evidence.items()
        }
        tally, weight, errors = ((each / one_row).round(12) for each in (tally, weight, errors))
        return replace(
            self, data=data, seen=seen, summary=Summary(tally, weight, mean, errors), evidence=evidence, rescaled=True
        )

    def labelled(self, labels: Mapping[int, int]) -> "Tree":
        """This tree with those nodes answering those classes, and making the errors that follow."""
        if not labels:
            return self
        nodes, errors = list(labels), self.summary.errors.copy()
        errors[nodes] = self.summary.weight[nodes] - self.summary.tally[list(labels.values()), nodes]
        return replace(self, labels=labels, summary=self.summary._replace(errors=errors))

    def find(self, path: tuple[int, ...]) -> "Node | None":
        """None if the tree does not reach that far."""
        node = self.root
        for branch in path:
            if not 0 <= branch < len(node.children):
                return None
            node = node.children[branch]
        return node

    def at(self, path: tuple[int, ...]) -> "Node":
        return reduce(lambda node, branch: node.children[branch], path, self.root)


def leading(shares: Floats, tolerance: float) -> Bools:
    """In each line, the classes that are as large as any."""
    largest: Bools = shares >= shares.max(axis=-1, keepdims=True) - tolerance
    return largest


def likeliest(shares: Floats, tolerance: float) -> Ints:
    """The largest class of each line. Of tied classes, the one that comes first in the table."""
    winners: Ints = leading(shares, tolerance).argmax(axis=-1)
    return winners


@dataclass(frozen=True)
class Node:
    tree: Tree
    index: int

    @property
    def is_leaf(self) -> bool:
        return not self.tree.children.count[self.index]

    @property
    def children(self) -> list["Node"]:
        first, count = (int(array[self.index]) for array in self.tree.children)
        return [Node(self.tree, child) for child in range(first, first + count)]

    @property
    def parent(self) -> "Node | None":
        return self.tree[self.tree.parent[self.index]] if self.index else None

    @property
    def branch(self) -> int:
        """Which of its parent's branches leads here."""
        return self.index - int(self.tree.children.first[self.tree.parent[self.index]])

    @property
    def lineage(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]

    @property
    def path(self) -> tuple[int, ...]:
        return tuple(node.branch for node in self.lineage[1:])

    @property
    def split(self) -> Split:
        """The test made here or, at a leaf, the best one that was turned down."""
        return self.tree.splits[int(self.tree.split_of[self.index])]

    @property
    def column(self) -> Column:
        """What its `split` asks about."""
        return self.tree.data.attributes[self.split.attribute]

    @property
    def was_raised(self) -> bool:
        """Whether it is in a subtree that pruning has moved up, so that its test was chosen on other rows."""
        return any(self.tree.split_of[above.index] != above.index for above in self.lineage)

    @property
    def is_forced(self) -> bool:
        return bool(self.tree.forced[self.tree.split_of[self.index]])

    @property
    def stop(self) -> Stop:
        return Stop(int(self.tree.stop[self.index]))

    @property
    def weight(self) -> float:
        return float(self.tree.summary.weight[self.index])

    @property
    def counts(self) -> Floats:
        return self.tree.summary.tally[:, self.index]

    @property
    def errors(self) -> float:
        return float(self.tree.summary.errors[self.index])

    @property
    def mean(self) -> float:
        return self.output if self.tree.outputs is None else float(self.tree.summary.mean[self.index])

    @property
    def output(self) -> float:
        """The number that a leaf here would answer."""
        return float(self.tree.answers[self.index, 0])

    @property
    def label(self) -> int:
        """The class that a leaf here would answer."""
        return int(likeliest(self.tree.answers[self.index, : self.tree.answerable], self.tree.recipe.tolerance))

    @property
    def defies_its_rows(self) -> bool:
        """Whether it was told to answer a class that is not among its largest. It then answers it outright."""
        label = self.tree.labels.get(self.index)
        if label is None:
            return False
        return not self.weight or bool(self.counts[label] < self.counts[: self.tree.answerable].max())

    @property
    def prediction(self) -> str | float:
        return self.output if self.tree.data.is_regression else self.tree.data.classes[self.label]

    def cuts_again(self, split: Split) -> bool:
        """Whether that is a cut of a number that has been tested above."""
        tested = (above.split.attribute for above in self.lineage[:-1])
        return split.kind == Kind.THRESHOLD and split.attribute in tested

    def descendants(self) -> Iterator["Node"]:
        """This node and all below it, depth-first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)
