"""Experiments that grow many trees: a fair score for an algorithm, and overfitting."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Column, Dataset
from ..data.sampling import hold_out
from .evaluate import Evaluation, evaluate
from .grow import OnProgress, grow
from .prune.cost_complexity import FOLDS, WeakestLinks
from .prune.pruning import Pruner, Pruning, cross_validate
from .recipe import CART
from .tree import Tree

MOST_ROWS = 1000
"""A larger table is not grown many times over: one hold-out scores it."""
HELD_OUT_SHARE = 0.25
TRAINING_ROWS, HELD_OUT_ROWS = 300, 3000
DISC_MIDDLE, DISC_RADIUS = 0.5, (0.5 / np.pi) ** 0.5


@dataclass(frozen=True)
class Assessment:
    """One algorithm's tree, and how the algorithm does on rows that it has neither grown nor pruned with."""

    tree: Tree
    result: Evaluation | None = None
    """None if the lesson has test rows, or no row to spare."""
    folds: int | None = None
    """None unless the result is cross-validated."""


def assess(full: Tree, prune: bool, has_test_rows: bool, seed: int, progress: OnProgress | None = None) -> Assessment:
    """Score the recipe of `full`, with its own pruning if `prune`, by cross-validation or on held-out rows."""
    data, method = full.data, full.recipe.pruning
    pruner = Pruner(method, seed=seed) if prune and method else None

    def finished(tree: Tree) -> Tree:
        return Pruning(tree, pruner).tree if pruner else tree

    if has_test_rows or data.n_rows < 2:
        return Assessment(finished(full))
    if data.n_rows <= MOST_ROWS:
        count = min(FOLDS, data.n_rows)
        return Assessment(finished(full), cross_validate(full, pruner, None, count, seed, progress), count)
    kept, _, held = hold_out(data, HELD_OUT_SHARE, 0, seed)
    assert held is not None
    result = evaluate(finished(grow(kept, full.recipe, progress=progress)), held)
    return Assessment(finished(full), result)


def noisy_disc(count: int, noise: float, seed: int) -> Dataset:
    """Points in a square, of one class inside a disc that covers half of it, with a share of the labels flipped.

    One seed gives the same points at any noise, and more noise only flips more of them.
    """
    x, y, luck = np.random.default_rng(seed).random((3, count))
    inside = np.hypot(x - DISC_MIDDLE, y - DISC_MIDDLE) < DISC_RADIUS
    label = (inside ^ (luck < noise)).astype(np.intp)
    target = Column("class", ("outside", "inside"))
    return Dataset((Column("x"), Column("y")), np.array([x, y]), target, label, np.arange(1, count + 1))


@dataclass(frozen=True, eq=False)
class Overfitting:
    """The errors of a full tree and of each smaller one that pruning passes through, from the root alone upwards."""

    flipped: int
    """How many training rows the noise has mislabelled."""
    trees: list[Tree]
    new_rows: Dataset
    training: list[float]
    held_out: list[float]

    @classmethod
    def at(cls, noise: float, seed: int = 0) -> "Overfitting":
        data = noisy_disc(TRAINING_ROWS + HELD_OUT_ROWS, noise, seed)
        train, test = map(data.take, np.split(np.arange(len(data)), [TRAINING_ROWS]))
        links = WeakestLinks(grow(train, replace(CART, cost="impurity")))
        trees = [links.after(rounds) for rounds in range(len(links.alphas), -1, -1)]
        training, held_out = ([float(evaluate(tree, rows).loss.mean()) for tree in trees] for rows in (train, test))
        flipped = int((train.y != noisy_disc(len(data), 0, seed).y[:TRAINING_ROWS]).sum())
        return cls(flipped, trees, test, training, held_out)

    @property
    def leaves(self) -> list[int]:
        return [tree.n_leaves for tree in self.trees]

    @property
    def best(self) -> int:
        """The place of the smallest tree with the least held-out error."""
        return int(np.argmin(self.held_out))
