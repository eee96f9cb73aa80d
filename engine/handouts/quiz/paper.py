"""Picked questions as a worksheet and its key."""

from collections.abc import Iterator
from dataclasses import replace

from ...explain.blocks import Grid, Line, Say
from ...explain.document import BLANK, LONG_BLANK, Document, Heading, Part, Room
from ...messages import Message
from ...practice.marking import ChoiceAnswer
from ..exercise import givens
from ..solution import worked_solution
from .assignment import Assignment, Numbered, Scored
from .keys import NumberKey, printed


def question_sheet(assignment: Assignment) -> Document:
    parts: list[Part] = [Say(Message("homework.student", name=LONG_BLANK, score=BLANK, points=assignment.points))]
    parts += assignment.opening()
    for question in assignment.questions:
        parts += heading_of(question), *question.task.lead
        blanks, room = [_with_blank(question, part) for part in question.parts], Room(question.task.room)
        parts += (Say(Message("homework.draw_it")), room, *blanks) if question.task.tree else (*blanks, room)
    parts += assignment.rules()
    return Document(Message("export.worksheet", name=assignment.exercise.name), tuple(parts))


def marking_key(assignment: Assignment) -> Document:
    """The answers on their own, each question worked, and then the table or, if the tree is asked for, every step."""
    header = "rows.number", "homework.points", "homework.asks_for", "homework.answer", "homework.also_right"
    lines = (Line((part.label, part.points, part.box.name, part.answer, _leeway(part))) for part in assignment.parts)
    total = Line((Message("homework.total"), assignment.points, "", "", ""))
    parts: list[Part] = [Grid(tuple(map(Message, header)), (*lines, total))]
    for question in assignment.questions:
        parts += heading_of(question), *worked(question)
        parts += (grid for part in question.parts for grid in slips_grid(part))
    exercise, goes_deep = replace(assignment.exercise, scores=None), assignment.asks_for("tree", "pruning", "row")
    parts += worked_solution(exercise).parts if goes_deep else givens(exercise)
    return Document(Message("export.answer_key", name=assignment.exercise.name), tuple(parts))


def heading_of(question: Numbered, with_points: bool = True) -> Heading:
    heading = Message("homework.numbered", number=question.number)
    return Heading(3, _worth(heading, question.points) if with_points else heading)


def ask_of(question: Numbered, part: Scored, with_points: bool = True) -> Message:
    if len(question.parts) == 1:
        return part.box.ask
    ask = Message("homework.lettered", letter=part.label[-1], ask=part.box.ask)
    return _worth(ask, part.points) if with_points else ask


def worked(question: Numbered) -> Iterator[Part]:
    for part in question.parts:
        yield Say(Message("homework.answered", ask=ask_of(question, part, False), answer=part.answer), "verdict")
        yield from part.box.solution
    if question.task.tree:
        yield question.task.tree


def slips_grid(part: Scored) -> Iterator[Grid]:
    """The wrong numbers that tell which slip was made, if there are any."""
    bands = part.box.key.bands if isinstance(part.box.key, NumberKey) else ()
    slips = (band for band in bands if band.mark.slip)
    if lines := tuple(Line((printed(band.value), Message(f"practice.name_{band.mark.slip}"))) for band in slips):
        yield Grid((Message("homework.wrong_answer"), Message("homework.likely_slip")), lines, role="aside")


def _with_blank(question: Numbered, part: Scored) -> Say:
    blank = LONG_BLANK if isinstance(part.box.key, ChoiceAnswer) else BLANK
    return Say(Message("homework.with_blank", ask=ask_of(question, part), blank=blank))


def _worth(text: Message, points: int) -> Message:
    return Message("homework.worth", text=text, points=points)


def _leeway(part: Scored) -> Message | str:
    return (isinstance(part.box.key, NumberKey) and part.box.key.leeway) or ""
