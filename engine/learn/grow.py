"""The one loop that grows every tree.

It is the recursion of `textbook.py` turned on its side: where that finishes one branch before it starts the next, this
takes all open nodes of one depth together, so that NumPy does the counting. The tree is the same.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self

from ..data.dataset import Dataset, Floats
from ..messages import Refusal
from . import j48
from .budget import Budget
from .choose import Ranking, choose
from .divide import divide
from .fast.columns import Column, columns_of
from .fast.frontier import Frontier
from .fast.record import Record
from .filling import as_seen
from .picks import with_picked_labels, with_picks
from .prune.reduced_error import pre_pruning
from .recipe import Recipe
from .rows import Rows
from .search.ranking import rank
from .stopping import Stop, stop_at_once
from .tree import Tree

OnProgress = Callable[[float], object]
"""Told, now and then, what share of the work is done."""


class SortedOnce(NamedTuple):
    """A table's values as the algorithm sees them, and in order. Boosting grows many trees from one such start."""

    values: Floats
    columns: tuple[Column, ...]

    @classmethod
    def of(cls, data: Dataset, recipe: Recipe) -> Self:
        values = as_seen(data.values, data, recipe)
        return cls(values, tuple(columns_of(replace(data, values=values), Rows.of(data).row)))


def grow(
    data: Dataset,
    recipe: Recipe,
    validation: Dataset | None = None,
    progress: OnProgress | None = None,
    narrow: Callable[[Ranking], Ranking] | None = None,
    sorted_once: SortedOnce | None = None,
) -> Tree:
    """Split the rows by their best test, and their parts by theirs, until every part has a reason to stop.

    A random forest uses `narrow` to take some attributes out of the running at each node.
    """
    recipe = recipe.suited_to(data)
    if recipe.pre_prune and validation is None:
        raise Refusal("learn.needs_validation")
    values, columns = sorted_once or (as_seen(data.values, data, recipe), None)
    seen = replace(data, values=values)
    budget, needs_surrogates = Budget.of(data, recipe), recipe.missing == "surrogates" and data.has_gaps

    frontier = Frontier.single(seen, Rows.of(data), columns=columns)
    record = Record(frontier.summary, stop_at_once(frontier.summary, 0, data, recipe), recipe)
    while record.has_open_nodes:
        # Score every attribute at every open node, and take the best, unless a stopping rule turns it down.
        ranking = narrow(rank(frontier, recipe)) if narrow else rank(frontier, recipe, winners_only=not record.picks)
        decisions = with_picks(choose(ranking), ranking, record.picks)
        # Give each of those tests its branches, and each branch its rows.
        made = decisions.stop == Stop.NO
        division, surrogates = divide(frontier, decisions.splits, made, recipe, budget, needs_surrogates)
        # A child that is empty, pure, too small or too deep is a leaf. The others are the next round's open nodes.
        stop = stop_at_once(division.summary, record.depth + 1, data, recipe)
        children = record.add_depth(frontier, decisions, surrogates, division, stop)
        frontier = frontier.descend(division, children, is_open=stop == Stop.NO)
        if progress:
            progress(max(1 - frontier.summary.weight.sum() / data.total_weight, 0.0))

    tree = with_picked_labels(record.tree(data, seen))
    if recipe.habits.collapses and not recipe.by_hand:
        tree = collapsed(tree)
    return _pre_pruned(tree, validation) if recipe.pre_prune and validation is not None else tree


def collapsed(tree: Tree) -> Tree:
    """The tree without every subtree that makes no fewer training errors than a leaf would."""
    as_leaf = tree.summary.errors
    as_subtree = tree.sum_over_leaves(as_leaf)
    idle = tree.inner[as_subtree[tree.inner] >= as_leaf[tree.inner] - j48.COLLAPSE_SLACK * tree.data.lightest].tolist()
    evidence = {node: (as_subtree[node], as_leaf[node]) for node in idle}
    return replace(tree.cut(idle, Stop.COLLAPSED), evidence=evidence)


def _pre_pruned(tree: Tree, validation: Dataset) -> Tree:
    """The tree without the splits that the validation rows turn down.

    A node's best test does not depend on the others, so turning splits down afterwards gives the same tree.
    """
    steps = pre_pruning(tree, validation)
    evidence = {**tree.evidence, **{step.node: (step.kept, step.cut) for step in steps}}
    turned_down = [step.node for step in steps if step.action == "collapse"]
    return replace(tree.cut(turned_down, Stop.VALIDATION), evidence=evidence)
