"""A question, with all that the page shows before and after it is answered."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

from ..explain.blocks import Block, Diagram, Equation, Inline, Say, Sorting
from ..messages import Message
from .marking import ChoiceAnswer, NumberAnswer, ThresholdAnswer

Skill = Literal[
    "impurity",
    "after",
    "gain",
    "split_information",
    "gain_ratio",
    "threshold",
    "winner",
    "stop",
    "prune",
    "missing",
    "tree_error",
    "precision_recall",
    "f1",
    "roc",
    "resample",
    "adaboost",
    "gradient",
    "similarity",
]
Blocks = tuple[Block, ...]


@dataclass(frozen=True, kw_only=True)
class Question:
    skill: Skill
    ask: Message
    answer: NumberAnswer | ThresholdAnswer | ChoiceAnswer
    where: "Inline | None" = None
    facts: Blocks = ()
    """What the learner is told, or has already worked out."""
    formula: Blocks
    counts: Blocks = ()
    substitution: Blocks = ()
    solution: Blocks
    rows: Blocks = ()
    diagram: Diagram | None = None
    diagram_after: Diagram | None = None
    """The tree once the question is answered, if that changes it."""
    picture: Sorting | None = None
    picture_after: Sorting | None = None

    @property
    def lines(self) -> tuple[Equation, ...]:
        """What answering it settles, for later questions to go on from."""
        return self.answer.lines if isinstance(self.answer, NumberAnswer) else ()

    @property
    def hints(self) -> list[Blocks]:
        return [stage for stage in (self.formula, self.counts, self.substitution) if stage]

    def with_counts_told(self) -> Self:
        """For rows that are too many to count."""
        return replace(self, facts=self.facts + self.counts, counts=())


def unfinished(line: Equation) -> Say:
    """A line with its numbers put in, and its result left out."""
    return Say(Message("practice.substituted", symbol=line.symbol, working=line.term))


def results_of(lines: Iterable[Equation]) -> Blocks:
    """Results alone, on one line."""
    results = tuple(Message("practice.substituted", symbol=line.symbol, working=line.result) for line in lines)
    return (Say(Message("practice.so_far", results=results)),) if results else ()
