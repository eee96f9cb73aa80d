"""The bookkeeping of pessimistic pruning: which nodes can be judged together, and what raising a subtree would cost."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...data.dataset import Floats, Ints
from ...messages import Refusal
from ..classify import primary_branch, resend
from ..rows import Rows, summarise
from ..splits import Kind
from ..tree import Tree
from .groups import Array, Groups
from .routing import Children

DEEPEST_RAISING = 200
"""With gaps, every node sends all its rows down again, so the work grows with the square of the depth."""


class Workbench:
    """A private copy of the tree that changes as pruning goes on, and the nodes that still await their turn."""

    def __init__(self, tree: Tree, predicted_errors: Callable[[Floats, Floats], Floats]) -> None:
        children = Children(tree.children.first.copy(), tree.children.count.copy())
        self.tree = replace(tree, children=children, split_of=tree.split_of.copy())
        self.predicted_errors = predicted_errors
        self.counts, self.weight = tree.summary.tally.copy(), tree.summary.weight.copy()
        self.as_leaf = predicted_errors(self.weight, tree.summary.errors)
        self.charge = self.as_leaf.copy()
        self.waiting = np.zeros(len(self.weight), bool)
        self.waiting[tree.inner] = True
        self.rows: dict[int, Rows] = {}
        self.may_raise = tree.recipe.habits.raises_subtrees
        self.places_every_row = not tree.seen.has_gaps and not (tree.splits.records["kind"] == Kind.SUBSET).any()
        if self.may_raise:
            if tree.depth > DEEPEST_RAISING and not self.places_every_row:
                raise Refusal("learn.too_deep_to_raise", depth=DEEPEST_RAISING)
            self._remember(self._resend(Rows.of(tree.data)))

    def ready(self) -> Ints:
        """The waiting nodes with nothing waiting below them. Their subtrees are apart, so they go together."""
        nodes = self.waiting.nonzero()[0]
        return nodes.compress(self.children_total(self.waiting, nodes) == 0)

    def children_total(self, per_node: Array, nodes: Ints) -> Floats:
        return Groups.of_sizes(self.tree.children.count[nodes]).total(per_node[self.tree.children.of(nodes)])

    def largest_branches(self, nodes: Ints) -> tuple[Ints, Floats]:
        """Each node's largest child (the last, if tied), and what that subtree is charged for all the node's rows."""
        if not self.may_raise:
            return np.full(len(nodes), -1), np.full(len(nodes), np.nan)
        backwards, families = self.tree.children.of(nodes)[::-1], Groups.of_sizes(self.tree.children.count[nodes][::-1])
        largest = backwards[families.first_best(self.weight[backwards], self.tree.recipe.tolerance)][::-1]
        charge = self._charge_for_newcomers if self.places_every_row else self._charge_afresh
        return largest, charge(nodes, largest)

    def _charge_afresh(self, nodes: Ints, largest: Ints) -> Floats:
        """Other rows give the tests other shares, which move the rows with gaps: everything is counted again."""
        _, owner, counts = self._leaves_reached(nodes, self._rows_of(nodes, placed_at=largest))
        return np.bincount(owner, self._charge(counts), len(nodes)).astype(float)

    def _charge_for_newcomers(self, nodes: Ints, largest: Ints) -> Floats:
        """The largest branch's own rows stay where they are, so only its siblings' rows need sending down."""
        rows, moved = self._rows_of(nodes, placed_at=nodes), self._rows_of(nodes, placed_at=largest)
        child = self.tree.children.first[rows.node] + primary_branch(self.tree, self.tree.seen.values, rows)
        leaves, owner, counts = self._leaves_reached(nodes, moved.take(child != moved.node))
        rise = self._charge(counts + self.counts[:, leaves]) - self.as_leaf[leaves]
        charges: Floats = self.charge[largest] + np.bincount(owner, rise, len(nodes))
        return charges

    def _leaves_reached(self, nodes: Ints, rows: Rows) -> tuple[Ints, Ints, Floats]:
        """The leaves that rows come to from children of `nodes`: under which of the nodes, and with what counts."""
        children, owner = self.tree.children, np.zeros(len(self.weight), np.intp)
        owner[children.of(nodes)] = np.arange(len(nodes)).repeat(children.count[nodes])
        visits = self._resend(rows)
        for level in visits:
            reached = np.bincount(level.node).nonzero()[0]
            owner[children.of(reached)] = owner[reached].repeat(children.count[reached])
        ends = Rows.join([rows.take(slice(0)), *(level.take(children.count[level.node] == 0) for level in visits)])
        summary = summarise(self.tree.data, ends, len(self.weight))
        leaves = summary.weight.nonzero()[0]
        return leaves, owner[leaves], summary.tally[:, leaves]

    def _charge(self, counts: Floats) -> Floats:
        size = counts.sum(axis=0)
        return self.predicted_errors(size, size - counts.max(axis=0))

    def settle(self, nodes: Ints, charge: Floats, collapsed: Ints) -> None:
        self.waiting[nodes], self.charge[nodes] = False, charge
        self.tree.children.count[collapsed] = 0

    def lift(self, nodes: Ints, largest: Ints) -> None:
        """Put each child's subtree in its parent's place. With more rows in it, it has to be pruned again."""
        if not len(nodes):
            return
        for array in *self.tree.children, self.tree.split_of:
            array[nodes] = array[largest]
        visits = self._resend(self._rows_of(nodes, placed_at=nodes))
        self._remember(visits)
        summary = summarise(self.tree.data, Rows.join(visits), len(self.weight))
        while len(nodes):
            self.counts[:, nodes], self.weight[nodes] = summary.tally[:, nodes], summary.weight[nodes]
            self.as_leaf[nodes] = self._charge(self.counts[:, nodes])
            self.charge[nodes], self.waiting[nodes] = self.as_leaf[nodes], self.tree.children.count[nodes] > 0
            nodes = self.tree.children.of(nodes)

    def _resend(self, rows: Rows) -> list[Rows]:
        return resend(self.tree, rows, np.zeros(len(self.weight)))

    def _remember(self, visits: list[Rows]) -> None:
        for rows in visits:
            rows = rows.take(self.tree.children.count[rows.node] > 0)
            rows = rows.take(rows.node.argsort(kind="stable"))
            groups = Groups.of_equal(rows.node)
            bounds = map(slice, groups.starts.tolist(), groups.ends.tolist())
            self.rows.update(zip(rows.node[groups.starts].tolist(), map(rows.take, bounds), strict=True))

    def _rows_of(self, nodes: Ints, placed_at: Ints) -> Rows:
        parts = [self.rows[node] for node in nodes.tolist()]
        return Rows.join(parts)._replace(node=placed_at.repeat([len(part.row) for part in parts]))
