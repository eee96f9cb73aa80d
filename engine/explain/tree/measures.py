"""Precision, recall and F1, worked out from the confusion matrix."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from propcache.api import cached_property

from ...learn.criteria import total
from ...learn.evaluate import Evaluation
from ...learn.measures import Outcomes, f1_of_counts, harmonic_mean, share_of_hits
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Block, Deck, Diagram, Equation, Grid, Inline, Label, Line, Say, Slide
from ..folding import visible
from ..names import label, labels
from ..terms import Symbol, Term, count, result
from .judging import confusion_grid

MEASURES = "precision", "recall", "f1"
WRITTEN_SCORES = 8
"""A longer mean is not written out."""


def counted(outcomes: Outcomes) -> list[Term]:
    """TP, FP, FN and TN. As plain counts, two would be printed as their sum."""
    return [Term(weight, "tally", symbol=Symbol(name)) for name, weight in outcomes._asdict().items()]


def lines_of(outcomes: Outcomes) -> dict[str, Equation]:
    """The working of each measure that is defined."""
    hits, false_positives, false_negatives, _ = counted(outcomes)
    terms = {"precision": share_of_hits(hits, false_positives), "recall": share_of_hits(hits, false_negatives)}
    terms["f1"] = f1_of_counts(hits, false_positives, false_negatives)
    if hits.value:
        terms["f1"] = harmonic_mean(*(result(terms[name].value, Symbol(name)) for name in ("precision", "recall")))
    return {name: Equation(Symbol(name), term, True) for name, term in terms.items() if not math.isnan(term.value)}


def shown(score: float) -> Inline:
    return Message("scores.undefined") if math.isnan(score) else float(score)


def outcomes_grid(outcomes: Outcomes, positive: Label) -> Grid:
    hits, false_positives, false_negatives, true_negatives = (
        Message("scores.cell", name=term.symbol, count=count(term.value)) for term in counted(outcomes)
    )
    others = Message("scores.others", label=positive)
    lines = Line((positive, hits, false_negatives)), Line((others, false_positives, true_negatives))
    return Grid((Message("judge.true_by_predicted"), positive, others), lines)


def by_class_grid(evaluation: Evaluation) -> Grid:
    classes = zip(labels(evaluation.data), evaluation.by_class, strict=True)
    lines = [Line((name, *(shown(getattr(own, measure)) for measure in MEASURES))) for name, own in classes]
    lines.append(Line((Message("scores.macro"), *(shown(evaluation.macro(measure)) for measure in MEASURES)), "cut"))
    titles = (Message(f"scores.title_{measure}") for measure in MEASURES)
    return Grid((evaluation.data.target.name, *titles), tuple(lines), role="result")


@dataclass(frozen=True, eq=False)
class ClassSteps(Deck):
    """What the decks on a tree's scores share: some rows, and the class that counts as positive."""

    tree: Tree
    evaluation: Evaluation
    positive: int
    rows: Message
    """What the rows are called."""

    @property
    def label(self) -> Label:
        return label(self.evaluation.data, self.positive)


class Measures(ClassSteps):
    """The steps: the four counts, each measure and, for more than two classes, their means."""

    def __len__(self) -> int:
        return 1 + len(MEASURES) + (len(self.evaluation.data.classes) > 2)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.evaluation.by_class[self.positive]

    def __getitem__(self, step: int) -> Slide:
        counts = outcomes_grid(self.outcomes, self.label)
        name, aside = ("outcomes", *MEASURES, "macro")[step], confusion_grid(self.evaluation)
        blocks: tuple[Block, ...]
        if name == "outcomes":
            blocks = Say(Message("scores.rule_outcomes", label=self.label), "rule"), replace(counts, role="result")
        elif name == "macro":
            blocks = tuple(self._means())
        else:
            blocks, aside = tuple(self._measure(name)), counts
        drawn = visible(self.tree)
        saying = [node for node in drawn if self.tree[node].is_leaf and self.tree[node].label == self.positive]
        diagram = Diagram(self.tree, drawn, marks={"path": saying}, whole=True)
        return Slide(Message(f"scores.title_{name}"), blocks, (diagram,), (aside,), self.rows)

    def _measure(self, name: str) -> Iterator[Block]:
        yield Say(Message(f"scores.rule_{name}", label=self.label), "rule")
        line = lines_of(self.outcomes).get(name)
        if line is None:
            yield Say(Message(f"scores.no_{name}", label=self.label), "result")
            return
        if name == "f1" and not self.outcomes.true_positives:
            yield Say(Message("scores.f1_of_counts"))
        yield line

    def _means(self) -> Iterator[Block]:
        yield from (Say(Message("scores.rule_macro"), "rule"), by_class_grid(self.evaluation))
        scores = {name: [getattr(own, name) for own in self.evaluation.by_class] for name in MEASURES}
        for name, own in scores.items():
            defined = [result(score) for score in own if not math.isnan(score)]
            added = total(defined) if len(defined) <= WRITTEN_SCORES else result(total(defined).value)
            yield Equation(Symbol(f"macro_{name}"), added / count(len(defined)))
        if any(math.isnan(score) for own in scores.values() for score in own):
            yield Say(Message("scores.macro_without"), "aside")
        if means := [result(mean) for name in MEASURES[:2] if (mean := self.evaluation.macro(name))]:
            yield Say(Message("scores.other_macro_f1", value=harmonic_mean(*means).value), "aside")
