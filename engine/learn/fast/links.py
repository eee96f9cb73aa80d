"""Weakest-link pruning for every α at once, without making each of the nested trees."""

from collections.abc import Iterator
from heapq import heappop, heappush

import numpy as np

from ...data.dataset import Floats, Ints
from ..classify import descend
from ..criteria import link_strength
from ..recipe import TOLERANCE
from ..rows import Rows
from ..tree import Tree
from .routing import add_answers

Collapse = tuple[float, float, int]
"""-α, the cost that the subtree saved, and its extra leaves."""


def collapse_points(tree: Tree, costs: Floats) -> Floats:
    """The α from which each node is no longer split, given each node's cost as a leaf; -inf for a leaf."""
    cost, first, count = (array.tolist() for array in (costs, *tree.children))
    alpha = np.full(len(cost), -np.inf)
    # Each subtree's collapses, the last one on top.
    collapses: dict[int, list[Collapse]] = {}
    for node in tree.inner[::-1].tolist():
        heap: list[Collapse] = []
        below, leaves = 0.0, count[node]
        for child in range(first[node], first[node] + leaves):
            below += cost[child]
            if other := collapses.pop(child, None):
                heap, other = (heap, other) if len(heap) > len(other) else (other, heap)
                for item in other:
                    heappush(heap, item)
        if below >= cost[node] * (1 - TOLERANCE):
            below = cost[node]
        # A link that is stronger than this node's falls only with it, and so adds to its strength.
        while heap and -heap[0][0] > link_strength(cost[node], below, leaves):
            _, saved, extra = heappop(heap)
            below, leaves = below - saved, leaves + extra
        alpha[node] = strength = link_strength(cost[node], below, leaves)
        heappush(heap, (-strength, cost[node] - below, leaves - 1))
        collapses[node] = heap
    for level in tree.levels[1:]:
        alpha[level] = np.minimum(alpha[level], alpha[tree.parent[level]])
    return alpha


def leaves_at(alphas: Floats, tree: Tree, collapse_at: Floats) -> Ints:
    """The number of leaves of the tree pruned at each α."""
    inner = tree.inner[collapse_at[tree.inner].argsort()]
    remaining: Ints = tree.n_leaves - np.append(0, (tree.children.count[inner] - 1).cumsum())
    return remaining[collapse_at[inner].searchsorted(alphas, side="right")]


def answers_at(alphas: Floats, tree: Tree, collapse_at: Floats, values: Floats) -> Iterator[tuple[Ints, Floats]]:
    """At each of these rising α, the rows for which pruning changes the prediction (at first, all), and their new ones.

    The rows are sent down only once.
    """
    visits = Rows.join(list(descend(tree, values)))
    leaf_from = alphas.searchsorted(collapse_at[visits.node] / (1 + TOLERANCE))
    gone_from = alphas.searchsorted(collapse_at[tree.parent[visits.node]] / (1 + TOLERANCE))
    gone_from[visits.node == 0] = len(alphas)
    ever = (leaf_from < gone_from).nonzero()[0]
    visits, leaf_from, gone_from = visits.take(ever), leaf_from[ever], gone_from[ever]
    for place in range(len(alphas)):
        moved = np.full(values.shape[1], place == 0)
        moved[visits.row[leaf_from == place]] = True
        ends = visits.take(moved.take(visits.row) & (leaf_from <= place) & (place < gone_from))
        rows = moved.nonzero()[0]
        answers = np.zeros((len(rows), tree.answers.shape[1]))
        add_answers(answers, tree.answers, ends._replace(row=rows.searchsorted(ends.row)))
        yield rows, answers
