"""A quiz for Canvas's Classic Quizzes, in QTI 1.2: one group, from which each student draws one table's question.

Groups are drawn independently, so all that is asked about a table has to be one question. Canvas takes every number
and every spelling that a question lists to be right, so slips can only be described in the feedback.
"""

import io
import zipfile
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import count
from typing import Literal
from xml.etree.ElementTree import Element, tostring

from ...explain.blocks import Grid, Line, Say
from ...messages import Message
from ...practice.marking import ChoiceAnswer, Mark
from ...render.style import Style
from .assignment import Assignment, Scored
from .keys import RIGHT, NumberKey, printed, written
from .markup import PlainWriter, PlatformWriter, add, xml_text

Kind = Literal["numerical_question", "multiple_dropdowns_question", "fill_in_multiple_blanks_question"]
ADVICE: dict[Kind, str] = {
    "numerical_question": "homework.type_numbers",
    "multiple_dropdowns_question": "homework.choose_from_lists",
    "fill_in_multiple_blanks_question": "homework.type_in_blanks",
}
FIRST_OPTION = 101
"""Canvas finds an option's feedback only if its identifier is a number."""


def canvas_bank(title: Message, assignments: Sequence[Assignment], style: Style) -> bytes:
    name, points = PlainWriter(style).title(title), str(assignments[0].points)
    items = [_item(assignment, style) for assignment in assignments]
    # Canvas takes an identifier that it has seen before for the same quiz, or the same question.
    ident = "chalktree_" + blake2b(b"".join(map(tostring, items)), digest_size=12).hexdigest()
    for number, item in enumerate(items, 1):
        item.set("ident", f"{ident}_{number}")

    quiz = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    whole = add(add(quiz, "assessment", ident=ident, title=name), "section", ident="root_section")
    group = add(whole, "section", ident=f"{ident}_tables", title=name)
    selection = add(group, "selection_ordering/selection")
    add(selection, "selection_number", "1")
    add(selection, "selection_extension/points_per_item", points)
    group.extend(items)

    about = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    settings = {"title": name, "quiz_type": "assignment", "points_possible": points, "shuffle_answers": "false"}
    for setting, value in (settings | {"allowed_attempts": "1", "available": "false"}).items():
        add(about, setting, value)

    quiz_path, about_path = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {"imsmanifest.xml": _manifest(ident, quiz_path, about_path), quiz_path: quiz, about_path: about}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, root in files.items():
            archive.writestr(path, xml_text(root))
    return content.getvalue()


def remarks_on_points(assignments: Sequence[Assignment]) -> tuple[Message, ...]:
    """What the instructor should know before importing the quiz."""
    if all(map(_keeps_points, assignments)):
        return ()
    return (Message("homework.equal_blanks", points=assignments[0].points),)


def _keeps_points(assignment: Assignment) -> bool:
    """Canvas shares a question's points equally among its blanks."""
    return len({part.points for part in assignment.parts}) == 1


def _manifest(ident: str, quiz_path: str, about_path: str) -> Element:
    space = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{ident}_manifest", xmlns=space)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources, kind = add(manifest, "resources"), "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    quiz = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(quiz, "file", href=quiz_path)
    add(quiz, "dependency", identifierref=f"{ident}_meta")
    add(add(resources, "resource", identifier=f"{ident}_meta", type=kind, href=about_path), "file", href=about_path)
    return manifest


def _kind(parts: list[Scored]) -> Kind:
    if all(isinstance(part.box.key, ChoiceAnswer) for part in parts):
        return "multiple_dropdowns_question"
    return "numerical_question" if len(parts) == 1 else "fill_in_multiple_blanks_question"


def _item(assignment: Assignment, style: Style) -> Element:
    plain, html, kind = PlainWriter(style), PlatformWriter(style), _kind(assignment.parts)
    item = Element("item", title=plain.title(assignment.exercise.name))
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in ("question_type", kind), ("points_possible", str(assignment.points)):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)

    def box(part: Scored) -> str:
        blank = "" if kind == "numerical_question" else f"[{_blank(part)}]"
        if kind == "fill_in_multiple_blanks_question" and isinstance(part.box.key, ChoiceAnswer):
            options = enumerate(part.box.key.options, 1)
            listed = (html("homework.option", number=number, name=name) for number, (name, _) in options)
            return f"{blank}<br/>{'<br/>'.join(listed)}"
        return blank

    presentation, rules = add(item, "presentation"), add(item, "resprocessing")
    text = html.question(assignment, box, Message(ADVICE[kind]), _keeps_points(assignment))
    add(presentation, "material/mattext", f"<div>{text}</div>", texttype="text/html")
    add(rules, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")

    feedback = {"general_fb": html.solution(assignment)}
    _show_always(rules, "general_fb")
    if kind == "numerical_question":
        _add_number(presentation, rules, assignment.parts[0])
    else:
        remarks = _add_blanks(presentation, rules, assignment.parts, plain, kind == "multiple_dropdowns_question")
        feedback |= {ident: f"<p>{html.feedback(mark)}</p>" for ident, mark in remarks.items()}
    if slips := _slips(assignment):
        feedback["general_incorrect_fb"] = html.parts([slips])
        _show_always(rules, "general_incorrect_fb")
    for ident, said in feedback.items():
        add(add(item, "itemfeedback", ident=ident), "flow_mat/material/mattext", said, texttype="text/html")
    return item


def _blank(part: Scored) -> str:
    return f"q{part.label}"


def _condition(rules: Element, goes_on: bool = True) -> tuple[Element, Element]:
    """A rule, and the place for its test."""
    rule = add(rules, "respcondition", None, **{"continue": "Yes" if goes_on else "No"})
    return rule, add(rule, "conditionvar")


def _show_always(rules: Element, feedback: str) -> None:
    rule, test = _condition(rules)
    add(test, "other")
    add(rule, "displayfeedback", feedbacktype="Response", linkrefid=feedback)


def _add_number(presentation: Element, rules: Element, part: Scored) -> None:
    assert isinstance(part.box.key, NumberKey)
    response = add(presentation, "response_str", ident="response1", rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    for band in (each for each in part.box.key.bands if each.mark.outcome == "right"):
        rule, test = _condition(rules, goes_on=False)
        add(test, "vargte", written(band.low), respident="response1")
        add(test, "varlte", written(band.high), respident="response1")
        add(rule, "setvar", "100", action="Set", varname="SCORE")


def _add_blanks(
    presentation: Element, rules: Element, parts: list[Scored], write: PlainWriter, as_lists: bool
) -> dict[str, Mark]:
    """Returns the marks that have something to say, by the identifiers of their feedback."""
    idents, remarks = map(str, count(FIRST_OPTION)), {}
    for part in parts:
        name = f"response_{_blank(part)}"
        response = add(presentation, "response_lid", ident=name)
        add(response, "material/mattext", _blank(part))
        choices = add(response, "render_choice")
        for place, ((text, mark), ident) in enumerate(zip(_options(part, write, as_lists), idents, strict=False)):
            add(add(choices, "response_label", ident=ident), "material/mattext", text, texttype="text/plain")
            if mark.why:
                rule, test = _condition(rules)
                add(test, "varequal", ident, respident=name)
                add(rule, "displayfeedback", feedbacktype="Response", linkrefid=f"{ident}_fb")
                remarks[f"{ident}_fb"] = mark
            if mark.outcome == "right" and (as_lists or not place):
                rule, test = _condition(rules)
                add(test, "varequal", ident, respident=name)
                add(rule, "setvar", f"{100 / len(parts):.2f}", action="Add", varname="SCORE")
    return remarks


def _options(part: Scored, write: PlainWriter, as_lists: bool) -> Iterator[tuple[str, Mark]]:
    """A list's options, or else all that is right in a blank: a number's spellings, or an option's number."""
    key = part.box.key
    if isinstance(key, NumberKey):
        for spelling in dict.fromkeys(each for number in key.roundings for each in _spellings(written(number))):
            yield spelling, RIGHT
    elif as_lists:
        yield from ((write.inline(name), mark) for name, mark in key.options)
    else:
        yield from ((str(n), RIGHT) for n, (_, mark) in enumerate(key.options, 1) if mark.outcome == "right")


def _spellings(digits: str) -> Iterator[str]:
    """0.940 is also 0.94, .940 and .94; and 75 is also 75.0, 75.00 and 75.000."""
    whole, _, decimals = digits.partition(".")
    shortest = decimals.rstrip("0")
    for own in decimals, *(shortest.ljust(length, "0") for length in range(len(shortest), 4)):
        yield f"{whole}.{own}" if own else whole
        if own and whole == "0":
            yield f".{own}"


def _slips(assignment: Assignment) -> Grid | None:
    lines = (
        Line((part.label, printed(band.value), said.message))
        for part in assignment.parts
        if isinstance(part.box.key, NumberKey)
        for band in part.box.key.bands
        if band.mark.slip and isinstance(said := band.mark.why[0], Say)
    )
    header = Message("homework.question"), Message("homework.if_you_wrote"), Message("homework.likely_slip")
    return Grid(header, found) if (found := tuple(lines)) else None
