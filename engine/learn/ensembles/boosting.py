"""What AdaBoost and gradient boosting share: a score that is a start, plus each tree's output times its say."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...data.dataset import Dataset, Floats
from ...messages import Refusal
from ..classify import leaves_of
from ..filling import as_seen
from ..prune.pruning import Pruning
from ..tree import Tree
from .formulas import boosted, probability
from .plan import Plan


class Round(NamedTuple):
    tree: Tree
    outputs: Floats
    """What each of its nodes would add to a row's score as a leaf."""
    say: float
    """What that is multiplied by: AdaBoost's α, or the learning rate."""
    covers: Floats | None = None
    """In gradient boosting, each node's rows' covers, added up."""
    pruning: Pruning | None = None
    """How γ made the tree out of the one that was grown."""

    @property
    def grown(self) -> Tree:
        return self.pruning.full if self.pruning else self.tree


@dataclass(frozen=True, eq=False)
class Boosted:
    plan: Plan
    data: Dataset
    rounds: tuple[Round, ...]
    positive: int
    """The class that a score above 0 stands for."""
    start: float = 0.0
    log_odds_a_point: float = 1.0
    """AdaBoost's score is half the log-odds."""

    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(each.tree for each in self.rounds)

    def outputs(self, values: Floats) -> Iterator[Floats]:
        """What each round's tree says about each row."""
        seen = as_seen(values, self.data, self.plan.recipe)
        return (each.outputs[leaves_of(each.tree, seen)] for each in self.rounds)

    def scores(self, values: Floats) -> Iterator[Floats]:
        """Each row's, after each round."""
        score = np.full(values.shape[1], self.start)
        for each, output in zip(self.rounds, self.outputs(values), strict=True):
            score = boosted(score, each.say, output)
            yield score

    def answers(self, values: Floats) -> Iterator[Floats]:
        """After each round, for each row (down): the classes' probabilities, or the number."""
        return map(self.answers_to, self.scores(values))

    def answers_to(self, scores: Floats) -> Floats:
        if self.data.is_regression:
            return scores[:, None]
        chance = probability(self.log_odds_a_point * scores)
        return np.stack([1 - chance, chance] if self.positive else [chance, 1 - chance], axis=1)


def require_two_classes(data: Dataset, plan: Plan) -> None:
    if data.is_regression:
        raise Refusal("ensemble.needs_classes", name=plan.words("name"), target=data.target.name)
    if (count := len(data.classes) if np.ptp(data.y) else 1) != 2:
        key = "ensemble.many_classes" if count > 2 else "ensemble.one_class"
        raise Refusal(key, name=plan.words("name"), target=data.target.name, count=count)
