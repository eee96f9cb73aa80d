"""An assignment as the HTML that learning platforms keep: no style sheet, no script, and no picture to upload."""

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...explain.blocks import Beside, Diagram, Equation, Grid, Inline, Line, Say
from ...explain.document import Heading, Part
from ...explain.names import condition
from ...learn.tree import Node
from ...messages import Message
from ...practice.marking import Mark
from ...render.dot import node_words
from ...render.writer import Writer
from .assignment import Assignment, Scored
from .paper import ask_of, heading_of, worked

CELL = 'style="border:1px solid #999;padding:2px 8px"'
LONGEST_TITLE = 200
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_OPENS_MARKUP = re.compile(r"[{\[\\$@]")
"""What starts a Cloze box, a Canvas blank, a formula or a file's address."""


class PlainWriter(Writer):
    """For titles, options and whatever else is not read as HTML."""

    def text(self, text: str) -> str:
        return _NOT_IN_XML.sub(" ", text)

    def title(self, title: Inline) -> str:
        return self.inline(title)[:LONGEST_TITLE]

    def feedback(self, mark: Mark) -> str:
        said = (block.message if isinstance(block, Say) else block for block in mark.why)
        return " ".join(self.inline(each) for each in said if isinstance(each, Message | Equation))


def inert(text: str) -> str:
    """An invisible joiner breaks the platforms' own markup. Unlike an entity, it outlasts their editors."""
    return _OPENS_MARKUP.sub("\\g<0>\u2060", text)


class PlatformWriter(PlainWriter):
    def text(self, text: str) -> str:
        return escape(inert(super().text(text)))

    def subscript(self, text: str) -> str:
        return f"<sub>{text}</sub>"

    def question(self, assignment: Assignment, box: Callable[[Scored], str], advice: Message, with_points: bool) -> str:
        """`box` writes the platform's place for an answer, and `advice` says how to fill it in."""
        pieces = [self.parts([*assignment.opening(), Say(advice)])]
        for question in assignment.questions:
            pieces.append(self.parts([heading_of(question, with_points), *question.task.lead]))
            pieces += (
                f"<p>{self.inline(ask_of(question, part, with_points))} {box(part)}</p>" for part in question.parts
            )
        return "\n".join([*pieces, self.parts(assignment.rules())])

    def solution(self, assignment: Assignment) -> str:
        self.rounded = False
        html = self.parts(part for each in assignment.questions for part in (heading_of(each, False), *worked(each)))
        return html + self.parts([Say(Message("test.why_approximate"), "aside")] if self.rounded else [])

    def parts(self, parts: Iterable[Part]) -> str:
        return "\n".join(html for part in parts for html in self._part(part))

    def _part(self, part: Part) -> Iterator[str]:
        match part:
            case Heading():  # below the platform's own headings
                yield f"<h{part.level + 1}>{self.inline(part.text)}</h{part.level + 1}>"
            case Say():
                look = {"verdict": "strong", "aside": "small"}.get(part.role, "span")
                yield f"<p><{look}>{self.inline(part.message)}</{look}></p>"
            case Equation():
                yield f"<p>{self.equation(part)}</p>"
            case Grid():
                yield self._grid(part)
            case Beside():
                yield self.parts(part.blocks)
            case Diagram():
                yield f"<ul>{self._branch(part.tree[part.shown[0]], set(part.shown))}</ul>"

    def _grid(self, grid: Grid) -> str:
        def row(line: Line, tag: str) -> str:
            texts = [self.inline(cell) for cell in line.cells]
            texts = [f"<strong>{text}</strong>" if line.mark == "best" else text for text in texts]
            spans = [*[""] * (len(texts) - 1), f' colspan="{len(grid.header) - len(texts) + 1}"']
            cells = (f"<{tag} {CELL}{span}>{text}</{tag}>" for text, span in zip(texts, spans, strict=True))
            return f"<tr>{''.join(cells)}</tr>".replace(' colspan="1"', "")

        caption = f"<caption>{self.inline(grid.caption)}</caption>" if grid.caption else ""
        head, body = row(Line(grid.header), "th"), "".join(row(line, "td") for line in grid.lines)
        look = 'style="border-collapse:collapse;margin-bottom:1em"'
        return f"<table {look}>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>"

    def _branch(self, node: Node, shown: set[int]) -> str:
        """A tree as a nested list."""
        children = [child for child in node.children if child.index in shown]
        title, notes = node_words(node, self, folded=len(children) < len(node.children))
        edge = self.inline(condition(node.tree.data, node.parent.split, node.branch)) + " → " if node.parent else ""
        below = f"<ul>{''.join(self._branch(child, shown) for child in children)}</ul>" if children else ""
        return f"<li>{edge}<strong>{title}{'' if node.is_leaf else '?'}</strong> ({'; '.join(notes)}){below}</li>"


def add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """New elements, each inside the one before. The last gets the text and the attributes, and is returned."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def xml_text(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
