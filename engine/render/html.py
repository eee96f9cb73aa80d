"""Blocks as HTML, styled by `assets/blocks.css`. Formulas are plain spans, so they wrap and need no fonts."""

import json
import re
from collections.abc import Iterable
from functools import cache
from html import escape
from itertools import compress

from ..explain.blocks import (
    Beside,
    Block,
    Curve,
    Diagram,
    Equation,
    Grid,
    Inline,
    Label,
    Line,
    Link,
    Plot,
    Say,
    Sorting,
    Strip,
)
from ..explain.terms import Term
from ..messages import Message
from .curves import curve_svg
from .latex import LatexWriter
from .pictures import inline_svg
from .plots import plot_svg
from .style import class_colour
from .writer import Writer

SHAPES = 5
LONG_TEXT = 24
"""A cell or a symbol of more characters is allowed to wrap, so that the numbers beside it stay in view."""
LOOKS = {"verdict": "ct-verdict", "aside": "ct-note"}
"""The roles that set a sentence off. Every block also has its role in `data-role`, for `assets/asking.js`."""


class HtmlWriter(Writer):
    stacks_fractions = True

    def text(self, text: str) -> str:
        return escape(text)

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(map(self.block, blocks))

    def footnote(self) -> str:
        """Why ≈ was written, if it has been since the last footnote."""
        needed, self.rounded = self.rounded, False
        return self.block(Say(Message("test.why_approximate"), "aside")) if needed else ""

    def block(self, block: Block) -> str:
        match block:
            case Say():
                look = LOOKS.get(block.role, "ct-plain")
                return f'<p class="{look}" data-role="{block.role}">{self.inline(block.message)}</p>'
            case Equation():
                return f'<div class="ct-line">{self.equation(block)}</div>'
            case Grid():
                return self.grid(block)
            case Beside():
                return f'<div class="ct-beside">{self.blocks(block.blocks)}</div>'
            case Curve():
                return f'<div class="ct-curve" data-role="{block.role}">{curve_svg(block, self.style)}</div>'
            case Plot():
                look = "ct-plot ct-square" if block.square else "ct-plot"
                return f'<div class="{look}" data-role="{block.role}">{plot_svg(block, self.style)}</div>'
            case Diagram():
                caption = f"<figcaption>{self.inline(block.caption)}</figcaption>" if block.caption else ""
                return f'<figure class="ct-tree">{inline_svg(block, self.style, marked=True)}{caption}</figure>'
            case Sorting() | Strip():
                return ""

    def grid(self, grid: Grid) -> str:
        def row(line: Line, tag: str) -> str:
            cells = []
            for place, cell in enumerate(line.cells):
                spare = len(grid.header) - len(line.cells) if place == len(line.cells) - 1 else 0
                content = self._cell(cell)
                look = _classes(place == grid.marked_column, _is_long(content), place in grid.spare_columns)
                if spare or isinstance(cell, Equation):
                    look = f' class="ct-wide" colspan="{spare + 1}"'
                cells.append(f"<{tag}{look}>{content}</{tag}>")
            return f"<tr{self.line_attributes(line)}>{''.join(cells)}</tr>"

        caption = f"<caption>{self.inline(grid.caption)}</caption>" if grid.caption else ""
        head, body = row(Line(grid.header), "th"), "".join(row(line, "td") for line in grid.lines)
        ranked = " ct-ranked" if any(line.mark == "best" for line in grid.lines) else ""
        table = f"<table>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>"
        return f'<div class="ct-grid{ranked}" data-role="{grid.role}">{table}{self.below_grid(grid)}</div>'

    def line_attributes(self, line: Line) -> str:
        return f' class="ct-{line.mark}"' if line.mark else ""

    def below_grid(self, grid: Grid) -> str:
        return ""

    def _cell(self, cell: Inline) -> str:
        """A number that is the value of a symbol is a result, though its working is left out."""
        if isinstance(cell, Term) and cell.symbol:
            return f'<span data-role="result">{self.inline(cell)}</span>'
        return self.inline(cell)

    def equation(self, equation: Equation) -> str:
        symbol, working, sign, result = self.sides(equation)
        latex = escape(LatexWriter(self.style).chain(equation))
        steps = "".join(f"=&nbsp;{side} " for side in working)
        look = "ct-equation ct-long" if _is_long(symbol) else "ct-equation"
        return (
            f'<span class="{look}" data-role="{equation.role}" data-latex="{latex}">'
            f'<span class="ct-symbol">{symbol}</span> '
            f'<span class="ct-working">{steps}<span class="ct-sign">{sign}</span>&nbsp;'
            f'<b class="ct-result">{result}</b></span></span>'
        )

    def label(self, label: Label) -> str:
        look = f'data-shape="{label.index % SHAPES}" style="--colour:{class_colour(label.index)}"'
        return f'<span class="ct-class" {look}>{self.text(label.name)}</span>'

    def link(self, link: Link) -> str:
        target = f'data-action="{escape(json.dumps(link.action))}"' if link.action else f'data-step="{link.step}"'
        return f'<button type="button" class="ct-link" {target}>{self.inline(link.text)}</button>'

    def operator(self, sign: str) -> str:
        return "&nbsp;×&nbsp;" if sign == "×" else f" {sign}&nbsp;"

    def times(self, side_by_side: bool) -> str:
        return "&#8239;" if side_by_side else self.operator("×")

    def fraction(self, above: str, below: str) -> str:
        # The word joiners keep a line from breaking beside a fraction; the slash is for copying and screen readers.
        return f'&#8288;<span class="ct-fraction"><span>{above}</span><i>/</i><span>{below}</span></span>&#8288;'

    def power(self, base: str, exponent: str) -> str:
        return f'<span class="ct-power">{base}<sup>{exponent}</sup></span>'

    def subscript(self, text: str) -> str:
        return f"<sub>{text}</sub>"

    def brackets(self, inner: str, tall: bool) -> str:
        if not tall:
            return f"({inner})"
        return f'<span class="ct-group"><span class="ct-tall">(</span>{inner}<span class="ct-tall">)</span></span>'

    def log2(self, argument: str) -> str:
        return f"log<sub>2</sub>&#8239;{argument}"

    def function(self, name: str, argument: str) -> str:
        return f"{name}&#8239;{argument}"

    def root(self, inner: str) -> str:
        return f'<span class="ct-root"><span class="ct-tall">√</span><span>{inner}</span></span>'


@cache
def _classes(is_marked: bool, is_long: bool, is_spare: bool) -> str:
    joined = " ".join(compress(("ct-marked", "ct-long", "ct-spare"), (is_marked, is_long, is_spare)))
    return f' class="{joined}"' if joined else ""


def _is_long(html: str) -> bool:
    return len(html) > LONG_TEXT and len(re.sub("<[^>]*>", "", html)) > LONG_TEXT
