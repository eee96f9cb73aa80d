"""Gradient boosting: each tree is grown on what the others still get wrong.

XGBoost is the same loop. Its trees choose their tests by similarity, λ shrinks their outputs, and γ prunes them.
"""

from dataclasses import replace
from heapq import heappop, heappush

import numpy as np

from ...data.dataset import Column, Dataset, Floats
from ...messages import Refusal
from ..classify import leaves_of
from ..grow import OnProgress, SortedOnce, grow
from ..prune.pruning import Pruner, Pruning
from ..recipe import Habits, Recipe
from ..stopping import Stop
from ..tree import Tree
from .boosting import Boosted, Round, require_two_classes
from .formulas import boosted, cover, leaf_output, log_odds, probability, residual
from .plan import Plan

RESIDUAL = Column("r")
LEAST_COVER = 1e-16
"""A row's, as in XGBoost. It keeps a leaf of rows that are all certain from dividing by 0."""


def grow_gradient(data: Dataset, plan: Plan, positive: int, progress: OnProgress | None = None) -> Boosted:
    """For a numeric target with the squared error, and for two classes with the log loss."""
    if data.is_regression:
        plan.recipe.suited_to(data)
    else:
        require_two_classes(data, plan)
    truth, recipe = truths(data, positive), _recipe(plan, data)
    start, columns, rounds = _start(data, truth, plan), SortedOnce.of(data, recipe), list[Round]()
    scores = np.full(len(data), start)
    for number in range(1, plan.rounds + 1):
        residuals, covers = residuals_and_covers(data, truth, scores)
        rows = replace(data, target=RESIDUAL, y=residuals, worked_out=True)
        tree = grow(replace(rows, covers=covers) if recipe.criterion.adds_up else rows, recipe, sorted_once=columns)
        if plan.max_leaves and "max_leaves" in plan.settings:
            tree = with_most_leaves(tree, plan.max_leaves)

        leaves = leaves_of(tree, tree.seen.values)
        covered = tree.sum_over_leaves(np.bincount(leaves, data.weights * covers, len(tree.stop)).astype(float))
        pulls = tree.summary.weight * tree.summary.mean
        with np.errstate(invalid="ignore", divide="ignore"):  # the nodes that were cut off hold no rows
            outputs = np.where(covered > 0, leaf_output(pulls, covered, recipe.habits.reg_lambda), 0)
        is_mean = data.is_regression and not recipe.criterion.adds_up
        tree, pruning = replace(tree, in_ensemble=True, outputs=None if is_mean else outputs), None
        if plan.gamma and "gamma" in plan.settings:
            pruning = Pruning(tree, Pruner("min-gain", min_gain=plan.gamma))
            tree, leaves = pruning.tree, leaves_of(pruning.tree, tree.seen.values)

        rounds.append(Round(tree, outputs, plan.rate, covered, pruning))
        scores = boosted(scores, plan.rate, outputs[leaves])
        if progress:
            progress(number / plan.rounds)
    return Boosted(plan, data, tuple(rounds), positive, start)


def truths(data: Dataset, positive: int) -> Floats:
    """The numeric target, or 1 for the positive class and 0 for the other."""
    return data.y if data.is_regression else (data.y == positive).astype(float)


def residuals_and_covers(data: Dataset, truth: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """Residuals lose their last digits, so that no tree is grown on the noise of rounding."""
    predicted = scores if data.is_regression else probability(scores)
    sizes = np.maximum(np.abs(truth), np.abs(predicted))
    ticks = 10 ** (14 - np.log10(sizes.clip(min=max(1e-15 * sizes.max(), 1e-200))) // 1)
    covers = np.ones(len(truth)) if data.is_regression else cover(predicted).clip(min=LEAST_COVER)
    return (residual(truth, predicted) * ticks).round() / ticks + 0.0, covers


def with_most_leaves(tree: Tree, most: int) -> Tree:
    """The tree that comes of always making the split that removes most, until there are so many leaves."""
    removed, waiting = tree.gain * tree.summary.weight, [(0.0, 0)] if tree.depth else []
    for _ in range(min(most - 1, len(tree.inner))):
        for child in tree[heappop(waiting)[1]].children:
            if not child.is_leaf:
                heappush(waiting, (-float(f"{removed[child.index]:.9g}"), child.index))  # so that a tie is one
    return tree.cut([node for _, node in waiting], Stop.ENOUGH_LEAVES)


def _recipe(plan: Plan, data: Dataset) -> Recipe:
    if "reg_lambda" in plan.settings:
        habits = Habits(strictly_below=True, reg_lambda=plan.reg_lambda)
        return replace(plan.recipe, min_branch_rows=plan.min_cover / data.lightest, habits=habits)
    depths = filter(None, (plan.max_depth, plan.max_leaves))  # no tree is as deep as it has leaves
    return replace(plan.recipe, max_depth=min(depths, default=None))


def _start(data: Dataset, truth: Floats, plan: Plan) -> float:
    mean = float(np.average(truth, weights=data.weights)) if plan.start is None else plan.start
    if data.is_regression:
        return mean
    if not 0 < mean < 1:
        raise Refusal("ensemble.start_is_a_probability")
    return float(log_odds(mean, 1 - mean))
