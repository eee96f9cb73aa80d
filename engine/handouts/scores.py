"""How good the tree is, on paper: worked out, and with blanks."""

from collections.abc import Iterator

from ..explain.blocks import Say
from ..explain.document import BLANK, Heading, OpenEquation, Part, Room
from ..explain.terms import Symbol
from ..explain.tree.depths import depths_blocks, depths_grid
from ..explain.tree.judging import scores_grid
from ..explain.tree.measures import MEASURES, outcomes_grid
from ..explain.tree.roc import LISTED_STEPS, RocSteps
from ..learn.depths import DepthErrors
from ..lesson.scoring import QUICK_ROWS, Scoring, errors_by_depth
from ..lesson.study import Study
from ..messages import Message
from .exercise import blank_form


def worked_scores(scores: Scoring) -> Iterator[Part]:
    regression = scores.tree.data.is_regression
    yield scores_grid({scores.rows: scores.evaluation})
    if not regression:
        for step in range(len(scores.measures)):
            slide = scores.measures[step]
            yield from (Heading(3, slide.title), *(slide.aside if step == 0 else ()), *slide.blocks)
        yield from _worked_roc(scores.roc)
    if not scores.tree.is_given:
        yield Heading(3, Message("tree.by_depth"))
        yield from depths_blocks(_depths(scores.study), regression)


def blank_scores(scores: Scoring) -> Iterator[Part]:
    """Forms have as many lines whatever the tree, so that they tell nothing of it."""
    regression = scores.tree.data.is_regression
    yield blank_form(scores_grid({scores.rows: scores.evaluation}).header, [scores.rows])
    if not regression:
        measures, roc = scores.measures, scores.roc
        outcomes = outcomes_grid(measures.outcomes, measures.label)
        yield Heading(3, Message("scores.title_outcomes"))
        yield Say(Message("scores.rule_outcomes", label=measures.label), "rule")
        yield blank_form(outcomes.header, (line.cells[0] for line in outcomes.lines))
        macros = [f"macro_{name}" for name in MEASURES if len(scores.evaluation.data.classes) > 2]
        yield from (OpenEquation(Symbol(name)) for name in (*MEASURES, *macros))
        yield from (_meaning(name) for name in MEASURES)
        yield Say(Message("scores.say_undefined"), "aside")
        if macros:
            yield Say(Message("scores.rule_macro"), "aside")
        yield Heading(3, Message("scores.title_roc"))
        yield from (Say(Message("scores.rule_roc", label=roc.label), "rule"), Say(Message("scores.rule_area"), "rule"))
        yield blank_form(roc.table(with_points=True).header, [BLANK] * LISTED_STEPS)
        yield from (Room(LISTED_STEPS), OpenEquation(Symbol("auc")))
        yield from map(_meaning, ("false_positive_rate", "true_positive_rate"))
    if scores.held_out and not scores.tree.is_given:  # nobody cross-validates by hand
        yield from (Heading(3, Message("tree.by_depth")), Say(Message("scores.rule_depths"), "rule"))
        yield blank_form(depths_grid(_depths(scores.study), regression).header, [BLANK] * LISTED_STEPS)


def _depths(study: Study) -> DepthErrors:
    return errors_by_depth(study) if len(study.prepared.train) <= QUICK_ROWS else errors_by_depth(study, folds=0)


def _meaning(quantity: str) -> Say:
    return Say(Message("scores.meaning", symbol=Symbol(quantity), meaning=Message(f"symbols.{quantity}")), "aside")


def _worked_roc(roc: RocSteps) -> Iterator[Part]:
    yield from (Heading(3, Message("scores.title_roc")), *roc[0].blocks)
    if len(roc) == 1:
        return
    steps = range(1, len(roc) - 1)
    for slide in map(roc.__getitem__, steps[:LISTED_STEPS]):
        yield from (Heading(4, slide.title), *slide.blocks)
    if later := len(steps[LISTED_STEPS:]):
        yield Say(Message("scores.steps_left_out", count=later))
    last = roc[len(roc) - 1]
    yield from (Heading(4, last.title), *last.aside, *last.blocks)
