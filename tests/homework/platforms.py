"""Reads and marks question banks by Moodle's and Canvas's rules, with none of the code that writes them.

Each reader gives a list of questions with the same few members: `page`, `boxes`, `points`, `solution` and `mark`.
"""

import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from html.parser import HTMLParser
from xml.etree import ElementTree

HARMLESS = {"div", "p", "span", "small", "strong", "sub", "br", "h3", "h4", "ul", "li"}
HARMLESS |= {"table", "caption", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    """What a browser shows of some HTML. Every tag must be a harmless one, and be closed."""

    def __init__(self, source):
        super().__init__()
        self.text, self.tables, self.open = "", [], []
        self.feed(source)
        self.close()
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        assert tag in HARMLESS and {name for name, _ in attributes} <= {"style", "colspan"}, tag
        self.open.append(tag)
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("th", "td"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.text += "" if tag in ("span", "small", "strong", "sub") else "\n"

    def handle_data(self, data):
        seen = data.replace("\u2060", "")
        self.text += seen
        if {"th", "td"} & set(self.open):
            self.tables[-1][-1][-1] += seen


@dataclass
class Marked:
    points: float
    feedback: list[str]
    """For each box."""


# Moodle

PART = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def shown_in_a_part(source):
    """Moodle decodes the entities and then its own escapes, and the browser reads what is left as HTML."""
    return Page(html.unescape(source).replace("\\}", "}").replace("\\#", "#")).text


class ClozePart:
    def __init__(self, weight, kind, alternatives):
        assert kind in ("NUMERICAL", "MULTICHOICE")
        self.weight, self.is_number, self.answers = int(weight), kind == "NUMERICAL", []
        for alternative in re.split(r"(?<!\\)~", alternatives):
            found = re.fullmatch(r"(=|%-?\d+%)?(.+?)(?:(?<!\\)#(.*))?", alternative, re.DOTALL)
            share = 1 if found[1] == "=" else int((found[1] or "0").strip("%")) / 100
            assert not self.is_number or re.fullmatch(rf"\*|{NUMBER}(:{NUMBER})?", found[2]), found[2]
            answer = found[2] if self.is_number else shown_in_a_part(found[2])
            self.answers.append((answer, share, shown_in_a_part(found[3] or "")))
        texts = [answer for answer, _, _ in self.answers]
        self.options = None if self.is_number else texts
        self.key = next(answer for answer, share, _ in self.answers if share == 1).split(
            ":" if self.is_number else "\0"
        )[0]
        assert self.weight > 0 and "*" not in texts[:-1] if self.is_number else len(set(texts)) == len(texts) > 1

    def matches(self, answer, response):
        if not self.is_number:
            assert response in self.options
            return answer == response
        if answer == "*":
            return True
        value, _, tolerance = answer.partition(":")
        slack = float(tolerance or 0) + 1e-14 * max(1, abs(float(value)))
        return bool(re.fullmatch(NUMBER, response)) and abs(float(response) - float(value)) <= slack

    def mark(self, response):
        first = (each for each in self.answers if self.matches(each[0], response))
        _, share, feedback = next(first, (None, 0, ""))
        return self.weight * share, feedback


class Cloze:
    def __init__(self, element):
        source = element.findtext("questiontext[@format='html']/text")
        self.name = element.findtext("name/text")
        self.boxes = [ClozePart(*found) for found in PART.findall(source)]
        self.page = Page(PART.sub("□", source))
        self.solution = Page(element.findtext("generalfeedback/text"))
        self.points = sum(box.weight for box in self.boxes)

    def mark(self, responses):
        marks = [box.mark(response) for box, response in zip(self.boxes, responses, strict=True)]
        return Marked(sum(points for points, _ in marks), [feedback for _, feedback in marks])


def moodle(content):
    quiz = ElementTree.fromstring(content)
    category, *questions = quiz
    assert (quiz.tag, category.get("type")) == ("quiz", "category")
    assert re.fullmatch(r"\$course\$/top/([^/]|//)+", category.findtext("category/text"))
    assert {question.get("type") for question in questions} == {"cloze"}
    return list(map(Cloze, questions))


# Canvas


def xml_in(archive, path):
    root = ElementTree.fromstring(archive.read(path))
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    return root


@dataclass
class Blank:
    right: list[str] = field(default_factory=list)
    ranges: list[tuple[float, float]] = field(default_factory=list)
    options: list[str] | None = None
    typed_as: dict[str, str] = field(default_factory=dict)
    """What a student types for each option that the question lists."""
    feedback: dict[str, str] = field(default_factory=dict)

    def is_right(self, response):
        if self.ranges:
            return any(low <= float(response) <= high for low, high in self.ranges)
        assert self.options is None or response in self.options
        typed = self.typed_as.get(response, response)
        return typed.strip().lower() in (each.strip().lower() for each in self.right)


class Item:
    def __init__(self, element, points):
        fields = {each.findtext("fieldlabel"): each.findtext("fieldentry") for each in element.iter("qtimetadatafield")}
        source = element.findtext("presentation/material/mattext[@texttype='text/html']")
        self.kind, self.points, self.page = fields["question_type"], points, Page(source)
        self.said = {each.get("ident"): Page(each.findtext(".//mattext")) for each in element.iter("itemfeedback")}
        assert {each.get("linkrefid") for each in element.iter("displayfeedback")} == set(self.said)
        self.solution, self.if_wrong = self.said["general_fb"], self.said.get("general_incorrect_fb")
        if self.kind == "numerical_question":  # every range is right, whatever it scores
            tests = [each for each in element.iter("conditionvar") if each.find("vargte") is not None]
            self.boxes = [Blank(ranges=[(float(t.findtext("vargte")), float(t.findtext("varlte"))) for t in tests])]
            return
        responses = {each.get("ident").removeprefix("response_"): each for each in element.iter("response_lid")}
        assert re.findall(r"\[(\w+)\]", source) == list(responses)
        idents = [each.get("ident") for each in element.iter("response_label")]
        assert len(set(idents)) == len(idents) and all(map(str.isdigit, idents))
        scored = {rule.findtext(".//varequal") for rule in element.iter("respcondition") if rule.findtext("setvar")}
        self.boxes = [self.blank(name, response, scored, source) for name, response in responses.items()]

    def blank(self, name, response, scored, source):
        texts = {each.get("ident"): each.findtext(".//mattext") for each in response.iter("response_label")}
        if self.kind == "multiple_dropdowns_question":
            feedback = {text: self.said[f"{at}_fb"].text for at, text in texts.items() if f"{at}_fb" in self.said}
            return Blank([texts[at] for at in texts if at in scored], options=list(texts.values()), feedback=feedback)
        assert self.kind == "fill_in_multiple_blanks_question"  # every listed answer is right
        listed = Page(re.search(rf"\[{name}\](.*?)</p>", source)[1]).text
        typed_as = {option: number for number, option in re.findall(r"^\((\d+)\) (.*)$", listed, re.MULTILINE)}
        return Blank(list(texts.values()), options=list(typed_as) or None, typed_as=typed_as)

    def mark(self, responses):
        """All blanks count the same."""
        pairs = list(zip(self.boxes, responses, strict=True))
        share = sum(box.is_right(response) for box, response in pairs) / len(pairs)
        return Marked(self.points * share, [box.feedback.get(response, "") for box, response in pairs])


def canvas(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    manifest = xml_in(archive, "imsmanifest.xml")
    assert {"imsmanifest.xml", *(each.get("href") for each in manifest.iter("file"))} == set(archive.namelist())
    resource = manifest.find(".//resource[@type='imsqti_xmlv1p2']")
    ident, needed = resource.get("identifier"), resource.find("dependency").get("identifierref")
    assert manifest.find(f".//resource[@identifier='{needed}']").get("href") == f"{ident}/assessment_meta.xml"
    quiz, about = xml_in(archive, f"{ident}/{ident}.xml"), xml_in(archive, f"{ident}/assessment_meta.xml")
    assert quiz.find("assessment").get("ident") == about.get("identifier") == ident
    (group,) = quiz.findall("assessment/section/*")  # a second group would draw another table
    assert group.findtext("selection_ordering/selection/selection_number") == "1"
    points = float(group.findtext("selection_ordering/selection/selection_extension/points_per_item"))
    items = group.findall("item")
    assert points == float(about.findtext("points_possible")) and len({each.get("ident") for each in items}) == len(
        items
    )
    return [Item(each, points) for each in items]


READERS = {"moodle": moodle, "canvas": canvas}
