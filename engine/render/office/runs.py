"""Lines as runs of text, each with one look, which is how Office holds them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape, unescape
from typing import Literal

from ...explain.blocks import Inline, Label
from ..style import class_colour
from ..writer import Writer

FONT, CHINESE_FONT, MATHS_FONT = "Arial", "Microsoft YaHei", "Cambria Math"
INK, SOFT, RULE, WHITE = "#1D2433", "#5C616C", "#D9DADC", "#FFFFFF"
LIT, BEST, CUT = "#E0EDEC", "#CAE1DF", "#D55E00"
SIGNS = "●■▲◆▼"
"""The classes' shapes, as in `assets/blocks.css`."""

_NOT_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_TAG = re.compile("<(.*?)>")


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    colour: str | None = None
    script: Literal["", "sub", "sup"] = ""


Runs = tuple[Run, ...]


def printable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def xml_text(text: str) -> str:
    return escape(printable(text))


def styled(runs: Iterable[Run], bold: bool = False, colour: str | None = None) -> Runs:
    """A run that has a colour of its own keeps it."""
    return tuple(replace(run, bold=run.bold or bold, colour=run.colour or colour) for run in runs)


def runs_in(markup: str) -> Runs:
    """Of what a `RunWriter` has written."""
    runs, looks = list[Run](), [Run("")]
    for place, piece in enumerate(_TAG.split(markup)):
        if place % 2 == 0:
            runs += [replace(looks[-1], text=unescape(piece))] if piece else []
        elif piece == "/":
            looks.pop()
        elif piece.startswith("#"):
            looks.append(replace(looks[-1], colour=piece))
        else:
            looks.append(replace(looks[-1], script="sub" if piece == "sub" else "sup"))
    return tuple(runs)


def sign_of(label: int) -> str:
    return f"<{class_colour(label)}>{SIGNS[label % len(SIGNS)]}</>\xa0"


class RunWriter(Writer):
    """Formulas stay on the line, with real subscripts. Its tags cannot be forged, since all text is escaped."""

    def runs(self, item: Inline) -> Runs:
        return runs_in(self.inline(item))

    def text(self, text: str) -> str:
        return xml_text(text)

    def label(self, label: Label) -> str:
        return sign_of(label.index) + self.text(label.name)

    def subscript(self, text: str) -> str:
        return f"<sub>{text}</>"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}<sup>{exponent}</>"

    def log2(self, argument: str) -> str:
        return f"log<sub>2</>\xa0{argument}"
