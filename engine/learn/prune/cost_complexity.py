"""CART's pruning: charge α for every leaf, and keep the subtree whose cost plus charges is least."""

from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Dataset, Floats, Ints
from ...data.sampling import Part, folds
from ...messages import Refusal
from ..criteria import variance
from ..evaluate import losses
from ..fast.links import answers_at, collapse_points, leaves_at
from ..grow import OnProgress, grow
from ..recipe import TOLERANCE
from ..tree import Tree
from .steps import Step

FOLDS = 10
MOST_ALPHAS = 100


def node_costs(tree: Tree) -> Floats:
    """R(t) per unit of training weight: what each node would cost as a leaf."""
    cost = tree.summary.errors if tree.recipe.cost == "errors" else tree.summary.weight * tree.impurity
    return cost / tree.data.total_weight


@dataclass(frozen=True, eq=False)
class WeakestLinks:
    """The nested trees that weakest-link pruning passes through. Round 0 is the full tree."""

    tree: Tree

    @cached_property
    def collapse_at(self) -> Floats:
        """The α from which each node is no longer split; -inf for a leaf."""
        return collapse_points(self.tree, node_costs(self.tree))

    @cached_property
    def alphas(self) -> Floats:
        """The α of round 1, round 2 and so on. Links of equal strength fall in one round."""
        rising = np.unique(self.collapse_at[self.tree.inner])
        return rising[np.append(rising[1:], np.inf) > rising * (1 + TOLERANCE)]

    def round_at(self, alpha: float) -> int:
        """How many rounds a charge of α brings about: a link is cut when g ≤ α."""
        if not alpha >= 0:
            raise Refusal("learn.negative", setting="alpha")
        return int(self.alphas.searchsorted(alpha * (1 + TOLERANCE), side="right"))

    def alpha_of(self, rounds: int) -> float:
        return float(self.alphas[rounds - 1]) if rounds else -np.inf

    def cut_by(self, rounds: int) -> Ints:
        """The topmost nodes that are collapsed after so many rounds."""
        inner, gone = self.tree.inner, self.collapse_at <= self.alpha_of(rounds)
        return inner.compress(gone[inner] & ((inner == 0) | ~gone[self.tree.parent[inner]]))

    def after(self, rounds: int) -> Tree:
        return self.tree.cut(self.cut_by(rounds))

    def steps(self, rounds: int) -> list[Step]:
        """What the last of these rounds cuts, with the cost of each subtree and of the leaf that replaces it."""
        before, cost = self.after(rounds - 1), node_costs(self.tree)
        below = before.sum_over_leaves(cost)
        nodes = self.cut_by(rounds)
        return [Step(node, "collapse", below[node], cost[node]) for node in nodes.tolist() if not before[node].is_leaf]

    def leaves(self, rounds: Ints) -> Ints:
        """How many leaves are left after each of these numbers of rounds."""
        return leaves_at(np.append(-np.inf, self.alphas)[rounds], self.tree, self.collapse_at)


@dataclass(frozen=True)
class CrossValidation:
    """The loss per held-out row of some of the nested trees, from the largest to the root alone."""

    rounds: Ints
    loss: Floats
    standard_error: Floats

    @property
    def minimum(self) -> int:
        """The place of the smallest tree with the least loss."""
        return int((self.loss <= self.loss.min() * (1 + TOLERANCE)).nonzero()[0][-1])

    @property
    def within_one_error(self) -> int:
        """The place of the smallest tree that is within one standard error of the best."""
        limit = self.loss[self.minimum] + self.standard_error[self.minimum]
        return int((self.loss <= limit * (1 + TOLERANCE)).nonzero()[0][-1])


def regrown(tree: Tree, rows: Part, validation: Dataset | None = None) -> Tree:
    """The tree that the same recipe grows on some of the training rows."""
    if tree.is_given:
        raise Refusal("given.no_cross_validation")
    recipe = replace(tree.recipe, pre_prune=tree.recipe.pre_prune and validation is not None)
    return grow(rows.of(tree.data), recipe, validation)


def cross_validate_alphas(
    links: WeakestLinks, count: int = FOLDS, seed: int = 0, progress: OnProgress | None = None
) -> CrossValidation:
    """Grow a tree without each fold, prune it as each round would, and try it on that fold."""
    tree, alphas = links.tree, links.alphas
    if tree.data.n_rows < 2:
        return CrossValidation(np.array([0]), np.zeros(1), np.zeros(1))
    rounds = np.arange(int(0 in alphas), len(alphas) + 1)  # no α is small enough to keep a link of strength 0
    if len(rounds) > MOST_ALPHAS:
        from_the_root = np.geomspace(1, len(rounds), MOST_ALPHAS).round().astype(np.intp)
        rounds = np.unique(rounds[-from_the_root])
    # Each tree is best for a range of α, and is tried at the geometric middle of that range.
    bounds = np.sqrt(np.concatenate([[0], alphas, [np.inf]]))
    trials = np.append(bounds[rounds[:-1]] * bounds[rounds[:-1] + 1], np.inf)

    count = min(count, tree.data.n_rows)
    sums = np.zeros((2, len(trials)))
    scale = tree.impurity[0] or 1.0  # keeps the squares of large losses finite
    for number, (rest, fold) in enumerate(folds(tree.data, count, seed)):
        other, held_out = regrown(tree, rest), fold.of(tree.data)
        loss, changes = (
            np.zeros(len(held_out)),
            answers_at(trials, other, WeakestLinks(other).collapse_at, held_out.values),
        )
        for trial, (rows, answers) in enumerate(changes):
            loss[rows] = losses(other, answers, held_out.y[rows]) / scale
            sums[:, trial] += (held_out.weights * loss).sum(), (held_out.weights * loss**2).sum()
        if progress:
            progress((number + 1) / count)
    whole = tree.data.total_weight
    error = np.sqrt(variance((whole, *sums)).clip(min=0) / (whole / tree.data.lightest))
    return CrossValidation(rounds, sums[0] / whole * scale, error * scale)
