"""A finished round of practice on one page, to hand in."""

from ..explain.blocks import Grid, Line, Say
from ..explain.document import LONG_BLANK, Document, Part
from ..lesson.sitting import Sitting
from ..messages import Message, Refusal
from ..practice.progress import Effort, quoted_response, score, slips_made
from ..practice.question import Question
from .exports import title_of
from .picks import algorithm_name

LONGEST_NAME, LONGEST_RESPONSE = 80, 14
LISTED_SLIPS = 5
HEADER = (
    *("rows.number", "practice.skill", "practice.report_response"),
    *("practice.report_hints", "practice.report_wrong", "practice.report_outcome"),
)


def practice_report(sitting: Sitting, name: str = "") -> Document:
    """Without a name, it has a line to write one on."""
    progress, questions = sitting.progress, sitting.questions
    if not progress.is_finished:
        raise Refusal("practice.report_unfinished", number=progress.place + 1, count=len(progress.efforts))
    parts: list[Part] = [Say(Message("export.student", blank=name.strip()[:LONGEST_NAME] or LONG_BLANK))]
    if not sitting.study.lesson.given:
        parts.append(Say(_setting(sitting)))
    parts.append(score(progress))
    if len(progress.efforts) < len(questions):  # finished early, or only the hard ones were redone
        parts.append(Say(Message("practice.report_part", count=len(progress.efforts), whole=len(questions))))
    lines = (_line(effort, questions[effort.number]) for effort in progress.efforts)
    parts.append(Grid(tuple(map(Message, HEADER)), tuple(lines)))
    if slips := slips_made(progress)[:LISTED_SLIPS]:
        listed = tuple(Message("practice.report_slip", slip=slip, times=times) for slip, times in slips)
        parts.append(Say(Message("practice.report_slips", slips=listed)))
    about = sitting.study if sitting.view.same_columns else sitting.problem
    return Document(Message("practice.report_title", name=title_of(about.lesson)), tuple(parts))


def _setting(sitting: Sitting) -> Message:
    """What it takes to set the same round again."""
    lesson = sitting.problem.lesson
    name = lesson.ensemble.words("name") if sitting.is_on_the_ensemble else algorithm_name(lesson.preset, sitting.tree)
    facts = {"algorithm": name, "rows": sitting.problem.prepared.train.n_rows}
    if sitting.view.problem is None:
        return Message("practice.report_table", **facts)
    return Message("practice.report_problem", number=sitting.view.problem, **facts)


def _line(effort: Effort, question: Question) -> Line:
    """Short enough not to wrap, so that the longest round fits on a page."""
    outcome = Message("practice.report_solved" if effort.solved else "practice.report_unsolved")
    about = effort.number + 1, Message(f"practice.skill_{question.skill}")
    work = quoted_response(effort, question, LONGEST_RESPONSE), effort.hints, effort.wrong
    return Line((*about, *work, outcome))
