"""A question bank in Moodle XML: a category, with one Cloze question for each table."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from xml.etree.ElementTree import Element

from ...messages import Message
from ...practice.marking import ChoiceAnswer, Mark
from ...render.style import Style
from .assignment import Assignment, Scored
from .keys import NumberKey, written
from .markup import PlainWriter, PlatformWriter, add, inert, xml_text

_CLOZE_SYNTAX = re.compile(r"""[{}#~/"'\\<>&=%]""")


def moodle_bank(title: Message, assignments: Sequence[Assignment], style: Style) -> str:
    plain, html, quiz = PlainWriter(style), PlatformWriter(style), Element("quiz")
    category = plain.title(title).replace("/", "//")  # a single slash would start a subcategory
    add(add(quiz, "question", type="category"), "category/text", f"$course$/top/{category}")
    for assignment in assignments:
        text = html.question(assignment, partial(_box, plain), Message("homework.type_numbers"), with_points=True)
        question = add(quiz, "question", type="cloze")
        add(question, "name/text", plain.title(assignment.exercise.name))
        add(add(question, "questiontext", format="html"), "text", text)
        add(add(question, "generalfeedback", format="html"), "text", html.solution(assignment))
    return xml_text(quiz)


def _box(write: PlainWriter, part: Scored) -> str:
    key = part.box.key
    if isinstance(key, ChoiceAnswer):
        kind, answers = "MULTICHOICE", [(_escaped(write.inline(name)), mark) for name, mark in key.options]
    else:
        kind, answers = "NUMERICAL", list(_ranges(key))

    def alternative(answer: str, mark: Mark) -> str:
        feedback = _escaped(write.feedback(mark))
        return ("=" if mark.outcome == "right" else "%0%") + answer + (f"#{feedback}" if feedback else "")

    return f"{{{part.points}:{kind}:{'~'.join(alternative(*each) for each in answers)}}}"


def _ranges(key: NumberKey) -> Iterator[tuple[str, Mark]]:
    """Each as a middle ± a reach. Moodle takes the first that matches, and shows the first as the answer."""
    for band in key.bands:
        middle, reach = (band.low + band.high) / 2, (band.high - band.low) / 2
        if middle == band.value:
            middle = band.value  # with its own digits
        elif band is key.bands[0]:
            yield f"{written(band.value)}:0", band.mark
        yield f"{written(middle)}:{written(reach.normalize())}", band.mark
    yield "*", Mark("wrong")


def _escaped(text: str) -> str:
    """Moodle decodes a box's entities once, and then `\\#`. That leaves `&#CODE;`, which the browser shows as text."""
    return _CLOZE_SYNTAX.sub(lambda sign: f"&amp;\\#{ord(sign[0])};", inert(text))
