"""Sending rows down a finished tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Floats, Ints
from .fast.routing import add_answers, at_leaves, known_shares, send_down
from .filling import as_seen
from .rows import UNKNOWN, Rows, summarise
from .search.surrogates import ask_surrogates
from .tree import Node, Tree, likeliest


def predict(tree: Tree, values: Floats) -> Floats:
    """For each row (down), the answers of the leaves that it reaches, weighted by how much of it arrives."""
    seen = as_seen(values, tree.data, tree.recipe)
    answers = np.zeros((values.shape[1], tree.answers.shape[1]))
    for ends in at_leaves(Rows.at_root(len(answers)), tree.children, partial(step_down, tree, seen)):
        add_answers(answers, tree.answers, ends)
    return answers


def leaves_of(tree: Tree, seen: Floats) -> Ints:
    """The leaf that each row reaches, in a tree that divides no row. The values are as the algorithm sees them."""
    leaves = np.empty(seen.shape[1], np.intp)
    for ends in at_leaves(Rows.at_root(len(leaves)), tree.children, partial(step_down, tree, seen)):
        leaves[ends.row] = ends.node
    return leaves


def verdicts(tree: Tree, answers: Floats) -> NDArray[Any]:
    """Each row's class index, or its number."""
    return answers[:, 0] if tree.data.is_regression else likeliest(answers[:, : tree.answerable], tree.recipe.tolerance)


def descend(tree: Tree, values: Floats) -> Iterator[Rows]:
    """Where the rows are at each depth, from the root to their leaves."""
    seen, rows = as_seen(values, tree.data, tree.recipe), Rows.at_root(values.shape[1])
    while len(rows.row):
        yield rows
        rows = step_down(tree, seen, rows.take(tree.children.count[rows.node] > 0))


def step_down(tree: Tree, seen: Floats, rows: Rows) -> Rows:
    """Move rows from inner nodes to their children."""
    return move(tree, seen, rows, primary_branch(tree, seen, rows), tree.share)


def primary_branch(tree: Tree, seen: Floats, rows: Rows) -> Ints:
    """The branch that each row takes at its node's own test, or UNKNOWN."""
    return tree.splits.branch(tree.split_of[rows.node], seen, rows.row, tree.recipe.habits.slack)


def move(tree: Tree, seen: Floats, rows: Rows, branch: Ints, share: Floats) -> Rows:
    """Send each row down its branch, or deal with its gap as the recipe says."""
    if tree.recipe.missing == "surrogates" and (branch == UNKNOWN).any():
        branch = ask_surrogates(tree.surrogates(), tree.split_of[rows.node], seen, rows.row, branch)
    return send_down(rows, branch, tree.children, share, divide=tree.recipe.missing == "fractional")[0]


def rows_at(node: Node) -> Rows:
    """The training rows that reach a node, in table order."""
    tree = node.tree
    rows = Rows.of(tree.data)
    for below in node.lineage[1:]:
        rows = step_down(tree, tree.seen.values, rows)
        rows = rows.take(rows.node == below.index)
    return rows


def resend(tree: Tree, rows: Rows, share: Floats) -> list[Rows]:
    """Send training rows down from where they are, working out each test's `share` afresh. One item a depth."""
    visits = []
    while len(rows.row):
        visits.append(rows)
        rows = rows.take(tree.children.count[rows.node] > 0)
        branch = primary_branch(tree, tree.seen.values, rows)
        parents = np.bincount(rows.node).nonzero()[0]
        share[tree.children.of(parents)] = known_shares(rows, branch, tree.children, parents)
        rows = move(tree, tree.seen.values, rows, branch, share)
    return visits


def recounted(tree: Tree) -> Tree:
    """The tree with the counts and shares that its training rows give when they are sent down it."""
    share = tree.share.copy()
    visits = Rows.join(resend(tree, Rows.of(tree.data), share))
    return replace(tree, summary=summarise(tree.data, visits, len(share)), share=share).labelled(tree.labels)
