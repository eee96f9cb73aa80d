"""The choice among the attributes: by gain, by gain ratio, or by gain ratio among the gains above average."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from ..data.dataset import Bools, Floats, Ints
from . import j48
from .criteria import gain_ratio
from .fast.frontier import Frontier
from .fast.groups import first_best_across
from .fast.packed import Splits, SplitTable
from .recipe import Recipe
from .search.cuts import place_thresholds
from .stopping import stop_after_search


@dataclass(frozen=True)
class Ranking:
    """Each attribute's best test (across) at each node (down). Scores are in units of `Frontier.unit`."""

    frontier: Frontier
    recipe: Recipe
    splits: SplitTable
    gain: Floats
    """NaN where the attribute cannot split the node."""
    split_information: Floats
    penalty: Floats
    """What has been taken off each gain, and would be off any other cut's. 0 where the attribute cannot split."""

    @property
    def unit(self) -> Floats:
        return self.frontier.unit(self.recipe.measure)

    @cached_property
    def averaged(self) -> Bools:
        """The candidates whose gains make up the average."""
        usable = ~np.isnan(self.gain)
        return usable & ~j48.many_valued(self.frontier.data) if self.recipe.habits.averages_few_valued else usable

    @cached_property
    def average_gain(self) -> Floats:
        with np.errstate(invalid="ignore"):
            average: Floats = np.where(self.averaged, self.gain, 0).sum(axis=1) / self.averaged.sum(axis=1)
        return average

    @cached_property
    def score(self) -> Floats:
        """The number that decides, or NaN for a candidate that is out of the running."""
        if self.recipe.choice == "decrease":
            return self.gain
        ratio: Floats = gain_ratio(self.gain, self.split_information)
        if self.recipe.choice == "gain_ratio":
            return ratio
        slack = max(self.recipe.average_slack, self.recipe.tolerance)
        return np.where(self.gain >= self.average_gain[:, None] - slack, ratio, np.nan)

    @cached_property
    def tied(self) -> Bools:
        """The candidates that score as well as any."""
        tied: Bools = self.score >= np.fmax.reduce(self.score, axis=1, keepdims=True) - self.recipe.tolerance
        return tied

    def among(self, drawn: Bools) -> "Ranking":
        """With only these candidates in the running."""
        return replace(self, gain=np.where(drawn, self.gain, np.nan))

    def winners(self) -> Ints:
        """Each node's best attribute, the leftmost if tied. Where none can split, 0, whose score is NaN."""
        return first_best_across(self.score, self.recipe.tolerance)

    def tests(self, node: Ints, attribute: Ints) -> Splits:
        """These attributes' best tests at these nodes, with their thresholds."""
        splits = self.splits.at(node, attribute)
        return place_thresholds(splits, self.frontier.data, self.recipe.thresholds, self.recipe.habits)


class Decisions(NamedTuple):
    """For each node, its test, how good that is in units of `Frontier.unit`, and whether it is made."""

    splits: Splits
    gain: Floats
    score: Floats
    stop: Ints
    forced: Bools


def choose(ranking: Ranking) -> Decisions:
    """Take the winner at each node, and ask the stopping rules about it."""
    nodes, winners = np.arange(len(ranking.frontier)), ranking.winners()
    splits, gain, score = ranking.tests(nodes, winners), ranking.gain[nodes, winners], ranking.score[nodes, winners]
    stop = stop_after_search(ranking.frontier, splits, gain, score, ranking.recipe)
    return Decisions(splits, gain, score, stop, forced=np.zeros(len(nodes), bool))
