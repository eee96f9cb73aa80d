"""How good a lesson's tree is: on which rows, with which class positive, and at each depth."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from ..data.dataset import Dataset
from ..explain.tree.judging import evaluation_of, held_out
from ..explain.tree.measures import ClassSteps, Measures
from ..explain.tree.roc import RocSteps
from ..learn.depths import DepthErrors, depth_errors
from ..learn.evaluate import Evaluation
from ..learn.measures import positive_class
from ..learn.prune.cost_complexity import FOLDS
from ..learn.tree import Tree
from ..messages import Message
from .study import Study

Steps = TypeVar("Steps", bound=ClassSteps)
PARTS = "train", "validation", "test"
QUICK_ROWS = 2000
"""Up to so many rows, cross-validation starts without being asked."""


@dataclass(frozen=True)
class Scoring:
    study: Study
    tree: Tree
    validation_used: bool
    """Whether validation rows have shaped the tree."""

    @property
    def sets(self) -> dict[str, tuple[Message, Dataset]]:
        """Each set of rows that the lesson has, with what it is called."""
        self.study.require_counts()
        rows = self.study.prepared
        named = held_out(rows.train, rows.validation, rows.test, self.validation_used)
        parts = [part for part in PARTS if getattr(rows, part) is not None]
        return dict(zip(parts[-len(named) :], named.items(), strict=True))  # a given tree may have no training rows

    @property
    def part(self) -> str:
        """The set that is looked at closely: the learner's choice, or the fairest."""
        chosen = self.study.lesson.views.tree.judged_on
        return chosen if chosen and chosen in self.sets else list(self.sets)[-1]

    @property
    def rows(self) -> Message:
        """What that set is called."""
        return self.sets[self.part][0]

    @property
    def held_out(self) -> dict[Message, Dataset]:
        return dict(named for part, named in self.sets.items() if part != "train")

    @property
    def evaluation(self) -> Evaluation:
        return evaluation_of(self.tree, self.sets[self.part][1])

    @property
    def positive(self) -> int:
        """A choice lapses with the target that it was made for."""
        data, name = self.tree.data, self.study.lesson.views.tree.positive
        return positive_class(data, name if name in data.classes else None)

    @property
    def measures(self) -> Measures:
        return self._steps(Measures)

    @property
    def roc(self) -> RocSteps:
        return self._steps(RocSteps)

    def _steps(self, kind: type[Steps]) -> Steps:
        work = partial(kind, self.tree, self.evaluation, self.positive, self.rows)
        return self.tree.remembered((kind.__name__, *self.sets[self.part], self.positive), work)


def errors_by_depth(study: Study, folds: int = FOLDS) -> DepthErrors:
    """Of the lesson's recipe without its depth limit, and without pruning."""
    study.require_rows()
    rows, lesson = study.prepared, study.lesson
    tree = study.replacing(recipe=replace(lesson.recipe, max_depth=None, pre_prune=False)).tree
    work = partial(depth_errors, tree, rows.validation, rows.test, folds, lesson.choices.seed)
    return study.remember(("depths", tree, folds), work)


def with_scores_asked(study: Study, positive: str | None) -> Study:
    """For a command or a call, which refuse a class that the table lacks."""
    lesson, train = study.lesson.with_view("share", with_scores=True), study.prepared.train
    if positive is not None:
        index = positive_class(train, positive)
        lesson = lesson.with_view("tree", positive=train.classes[index])
    return study.replacing(views=lesson.views)
