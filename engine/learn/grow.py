"""The one loop that grows every tree.

It is the book's recursion turned on its side: where the book finishes one branch before it starts the next, this takes
all open nodes of one depth together, so that NumPy does the counting. The tree is the same.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..messages import Refusal
from . import j48
from .budget import Budget
from .decide import decide
from .filling import as_seen
from .frontier import Frontier
from .recipe import Recipe
from .record import Record
from .reduced_error import pre_pruning
from .rows import UNKNOWN, Children, Rows, known_shares, send_down, summarise
from .search import rank
from .stopping import Stop, stop_at_once
from .surrogates import ask_surrogates, find_surrogates
from .tree import Tree

Progress = Callable[[float], object]
"""Told, now and then, what share of the work is done."""


def grow(data: Dataset, recipe: Recipe, validation: Dataset | None = None, progress: Progress | None = None) -> Tree:
    """Split the rows by their best test, and their parts by theirs, until every part has a reason to stop."""
    recipe = recipe.suited_to(data)
    seen = replace(data, values=as_seen(data.values, data, recipe))
    frontier = Frontier.single(seen, Rows.at_root(len(data)))
    record = Record(frontier.summary, stop_at_once(frontier.summary, 0, data, recipe), recipe)
    budget = Budget.of(data, recipe)

    while record.has_open_nodes:
        decisions = decide(rank(frontier, recipe), record.picks)
        n_children = np.where(decisions.stop == Stop.NO, decisions.splits.n_branches(data), 0)
        children = Children(n_children.cumsum() - n_children, n_children)
        record.decided(frontier.nodes, decisions, children)
        if not n_children.any():
            break

        rows = frontier.rows
        branch = decisions.splits.branch(rows.node, seen.values, rows.row, recipe.habits.slack)
        budget.spend(frontier, decisions.splits, n_children, branch, record.depth)
        branch[n_children[rows.node] == 0] = UNKNOWN  # with no child to go to, a leaf's rows stay behind
        share = known_shares(rows, branch, children, n_children.nonzero()[0])
        if recipe.missing == "surrogates" and data.has_gaps:
            surrogates = find_surrogates(frontier, decisions.splits, branch, recipe)
            branch = ask_surrogates(surrogates, rows.node, seen.values, rows.row, branch)
            record.surrogates.append((frontier.nodes, surrogates))
        arrived, source = send_down(rows, branch, children, share, divide=recipe.missing == "fractional")

        summary = summarise(data, arrived, len(share))
        stop = stop_at_once(summary, record.depth + 1, data, recipe)
        nodes = record.add_level(summary, share, stop)
        frontier = frontier.descend(arrived, source, children, stop == Stop.NO, nodes, summary)
        if progress:
            progress(1 - frontier.summary.weight.sum() / len(data))

    tree = record.tree(data, seen)
    if recipe.habits.release_8 and not recipe.by_hand:
        tree = _collapsed(tree)
    return _pre_pruned(tree, validation) if recipe.pre_prune else tree


def _collapsed(tree: Tree) -> Tree:
    """J48 drops every subtree that makes no fewer training errors than a leaf would."""
    as_leaf = tree.summary.errors
    as_subtree = tree.sum_over_leaves(as_leaf)
    idle = tree.inner[as_subtree[tree.inner] >= as_leaf[tree.inner] - j48.COLLAPSE_SLACK].tolist()
    evidence = {node: (as_subtree[node], as_leaf[node]) for node in idle}
    return replace(tree.cut(idle, Stop.COLLAPSED), evidence=evidence)


def _pre_pruned(tree: Tree, validation: Dataset | None) -> Tree:
    """A node's best test does not depend on the others, so turning splits down afterwards gives the same tree."""
    if validation is None:
        raise Refusal("learn.needs_validation")
    steps = pre_pruning(tree, validation)
    evidence = {**tree.evidence, **{step.node: (step.kept, step.cut) for step in steps}}
    return replace(
        tree.cut([step.node for step in steps if step.action == "collapse"], Stop.VALIDATION), evidence=evidence
    )
