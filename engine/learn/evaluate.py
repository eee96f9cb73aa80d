"""How well a tree does on some rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from ..data.dataset import Dataset, Floats, Ints
from .classify import predict, verdicts
from .criteria import gain, squared_error, weighted
from .measures import Outcomes, macro
from .roc import Roc
from .tree import Tree


def losses(tree: Tree, answers: Floats, y: NDArray[Any]) -> Floats:
    """For each row, 1 if it is misclassified, or its squared error."""
    said = verdicts(tree, answers)
    loss: Floats = squared_error(y, said) if tree.data.is_regression else (said != y).astype(float)
    return loss


@dataclass(frozen=True)
class Evaluation:
    """What was predicted for some rows, beside what always answering the majority or the mean would have."""

    data: Dataset
    predicted: NDArray[Any]
    loss: Floats
    baseline_loss: Floats
    answers: Floats | None = None
    """Each row's class probabilities, if one tree gave them all."""
    positive: int | None = None
    """The class that `precision`, `recall`, `f1`, `roc` and `auc` are about. None averages over the classes."""

    @property
    def wrong(self) -> Ints:
        return self.loss.nonzero()[0]

    @property
    def mean_loss(self) -> float:
        return self._mean(self.loss)

    @property
    def accuracy(self) -> float:
        return 1 - self.mean_loss

    @property
    def baseline_accuracy(self) -> float:
        return 1 - self._mean(self.baseline_loss)

    @property
    def rmse(self) -> float:
        return float(np.sqrt(self.mean_loss))

    @property
    def baseline_rmse(self) -> float:
        return float(np.sqrt(self._mean(self.baseline_loss)))

    @property
    def r_squared(self) -> float:
        """NaN if all the targets are equal."""
        spread = self._mean(squared_error(self.data.y, self._mean(self.data.y)))
        return 1 - self.mean_loss / spread if spread else np.nan

    @property
    def confusion(self) -> NDArray[Any]:
        """The weight of the rows by true class (down) and predicted class (across): integers, if none is given."""
        n_classes = len(self.data.classes)
        cells = self.data.y * n_classes + self.predicted
        return np.bincount(cells, self.data.given_weights, n_classes**2).reshape(n_classes, -1)

    @cached_property
    def by_class(self) -> list[Outcomes]:
        """With each class in turn as the positive one."""
        confusion = self.confusion
        return [Outcomes.of(confusion, index) for index in range(len(confusion))]

    def macro(self, measure: str) -> float:
        return macro(getattr(outcomes, measure) for outcomes in self.by_class)

    @property
    def precision(self) -> float:
        return self._measure("precision")

    @property
    def recall(self) -> float:
        return self._measure("recall")

    @property
    def f1(self) -> float:
        return self._measure("f1")

    def roc_of(self, positive: int) -> Roc:
        """One class against the rest. A class that training never saw scores 0."""
        assert self.answers is not None
        scores = self.answers[:, positive] if positive < self.answers.shape[1] else np.zeros(len(self.data))
        return Roc.of(scores, self.data.y == positive, self.data.weights)

    @property
    def roc(self) -> Roc | None:
        return None if self.positive is None else self.roc_of(self.positive)

    @property
    def auc(self) -> float:
        classes = range(len(self.data.classes)) if self.positive is None else [self.positive]
        return macro(self.roc_of(index).area for index in classes)

    def _measure(self, name: str) -> float:
        if self.data.is_regression:
            return np.nan
        return self.macro(name) if self.positive is None else float(getattr(self.by_class[self.positive], name))

    def _mean(self, per_row: Floats) -> float:
        return float(np.average(per_row, weights=self.data.given_weights))


def evaluate(tree: Tree, data: Dataset, answers: Floats | None = None) -> Evaluation:
    """Try the tree on rows that are encoded as its training rows are. Other `answers` may take the place of its own."""
    answers = predict(tree, data.values) if answers is None else answers
    always = np.tile(tree.answers[0], (len(data), 1))
    loss, baseline_loss = losses(tree, answers, data.y), losses(tree, always, data.y)
    return Evaluation(data, verdicts(tree, answers), loss, baseline_loss, answers)


def importance(tree: Tree) -> Floats:
    """Each attribute's share of all the impurity that the tree's tests remove."""
    weight, inner = tree.summary.weight, tree.inner
    removed = weighted(weight, weight[0] or 1, gain(tree.impurity, tree.impurity_after))[inner].clip(min=0)
    totals = np.bincount(tree.splits.records["attribute"][tree.split_of[inner]], removed, len(tree.data.attributes))
    shares: Floats = totals / (totals.sum() or 1)
    return shares
