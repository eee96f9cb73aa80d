"""Bagging and random forests: many trees, each grown on a resample of the rows, and their vote."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from ...data.dataset import Bools, Dataset, Floats, Ints
from ...data.sampling import one_by_one
from ..choose import Ranking
from ..classify import predict, verdicts
from ..evaluate import losses
from ..grow import OnProgress, grow
from ..tree import Tree
from .plan import Plan


@dataclass(frozen=True, eq=False)
class Forest:
    plan: Plan
    data: Dataset
    """With counts written out as copies, since each copy is drawn by itself."""
    trees: tuple[Tree, ...]
    draws: Ints
    """For each tree (down), how often its resample drew each row. Those that it missed are its test."""
    was_counted: bool = False

    def ballot(self, tree: Tree, values: Floats) -> Floats:
        """For each row (down), one vote for a class, or a number."""
        answers = predict(tree, values)
        return answers if self.data.is_regression else np.eye(answers.shape[1])[verdicts(tree, answers)]

    def answers(self, values: Floats) -> Iterator[Floats]:
        """After each round, for each row (down): the classes' shares of the votes, or the trees' mean."""
        votes = np.zeros(1)
        for voters, tree in enumerate(self.trees, 1):
            votes = votes + self.ballot(tree, values)
            yield votes / voters

    def out_of_bag(self) -> Iterator[tuple[float, float]]:
        """After each round, the summed loss of the rows that some tree has missed, and their weight.

        A row is judged only by the trees that never saw it.
        """
        data = self.data
        votes, voters = np.zeros((len(data), len(data.classes) or 1)), np.zeros(len(data))
        for tree, missed in zip(self.trees, self.draws == 0, strict=True):
            votes[missed] += self.ballot(tree, data.values[:, missed])
            voters += missed
            judged = voters > 0
            loss = losses(tree, votes[judged] / voters[judged, None], data.y[judged])
            yield float(loss @ data.weights[judged]), float(data.weights[judged].sum())


def grow_forest(data: Dataset, plan: Plan, progress: OnProgress | None = None) -> Forest:
    """Every row is as likely to be drawn as any other. A weight that is not a count stays with its row."""
    random, was_counted = np.random.default_rng(plan.seed), data.has_counts
    if was_counted:
        data = replace(one_by_one(data, data.n_rows), row_numbers=np.arange(1, data.n_rows + 1))
    # Drawn first, so that one seed gives bagging and a forest the same resamples.
    resamples = np.sort(random.integers(len(data), size=(plan.rounds, len(data))))
    subset = (plan.subset or usual_subset(data)) if "subset" in plan.settings else None
    trees = []
    for rows in resamples:
        trees.append(_grown(data.take(rows), plan, subset, random))
        if progress:
            progress(len(trees) / plan.rounds)
    draws = np.array([np.bincount(rows, minlength=len(data)) for rows in resamples])
    return Forest(plan, data, tuple(trees), draws, was_counted)


def usual_subset(data: Dataset) -> int:
    """The square root of the number of attributes for classes, and a third of it for a numeric target."""
    return max(1, len(data.attributes) // 3 if data.is_regression else isqrt(len(data.attributes)))


def _grown(resample: Dataset, plan: Plan, subset: int | None, random: np.random.Generator) -> Tree:
    """It grows on even where the attributes that were drawn gain nothing, since others may help further down."""
    recipe = replace(plan.recipe, split_on_zero_gain=True)
    if subset is None:
        return replace(grow(resample, recipe), in_ensemble=True)
    drawn_at: list[tuple[Ints, Bools]] = []

    def narrowed(ranking: Ranking) -> Ranking:
        """An attribute that cannot split a node does not use up a draw."""
        lots = np.where(np.isnan(ranking.gain), np.inf, random.random(ranking.gain.shape))
        drawn_at.append((ranking.frontier.nodes, lots.argsort().argsort() < subset))
        return ranking.among(drawn_at[-1][1])

    tree = grow(resample, recipe, narrow=narrowed)
    drawn = np.ones((len(tree.stop), len(resample.attributes)), bool)
    for nodes, own in drawn_at:
        drawn[nodes] = own
    return replace(tree, in_ensemble=True, drawn=drawn)
