"""Formulas as OMML, which Office's equation editor reads, measured and broken into lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from lxml import etree

from ...explain.blocks import Equation, Inline
from ...explain.terms import Symbol
from ..style import Style
from ..writer import Writer
from .measure import SCRIPT, shortened, text_width
from .runs import Run, xml_text

Element: TypeAlias = etree._Element
MATHS = "http://schemas.openxmlformats.org/officeDocument/2006/math"
M = f"{{{MATHS}}}"
RELATIONS, OPERATORS = ("=", "≈"), ("+", "−", "×")
THIN = "\u2009"
INDENT = 1.5
"""Of an equation's later lines, in ems."""
LONGEST_NAME = 24
"""In ems. A name in a formula cannot wrap, so a longer one is cut short."""


class Size(NamedTuple):
    """In ems, from the line on which a fraction's bar lies."""

    width: float
    above: float
    below: float


@dataclass(frozen=True)
class Formula:
    """One line of an equation."""

    parts: tuple[Element, ...]
    ends: bool = False
    """Whether its last part is the result."""

    @property
    def size(self) -> Size:
        return _row(self.parts)

    def element(self) -> Element:
        maths = etree.Element(f"{M}oMath", nsmap={"m": MATHS})
        maths.extend(map(deepcopy, self.parts))
        return maths

    def text(self) -> str:
        """For a program that shows no equations."""
        return "".join(map(_linear, self.parts)).strip()


class OmmlWriter(Writer):
    stacks_fractions = True

    def __init__(self, style: Style, least_scale: float = 1) -> None:
        super().__init__(style)
        self.least_scale = least_scale
        """How far the caller can shrink a line, which looks better than a fraction written along it."""

    def lines(self, item: Equation | Symbol, room: float, named: bool = True) -> list[Formula]:
        """Broken before an = if that is enough. `room` is in ems, and only a `named` equation has its symbol."""
        if isinstance(item, Symbol):
            return [Formula(_parsed(self.symbol(item)))]
        symbol, working, sign, result = self.sides(item)
        sides = [symbol, *(self.operator("=") + side for side in working), self.operator(sign) + result]
        if not named:
            first, *rest = *working, result
            sides = [first, *sides[len(sides) - len(rest) :]]
        lines: list[list[Element]] = [[]]
        for side in map(_parsed, sides):
            for piece in _pieces(side, room - INDENT, self.least_scale):
                if lines[-1] and _row([*lines[-1], *piece]).width > (room - INDENT if len(lines) > 1 else room):
                    # LibreOffice cannot start a formula with an operator.
                    lines.append([*_parsed(_words(f"{_text(piece[0])} ")), *piece[1:]])
                else:
                    lines[-1] += piece
        return [Formula(tuple(line), line is lines[-1]) for line in lines]

    def words_in_maths(self, item: Inline) -> str:
        """LibreOffice reads a brace only outside such text, and takes a straight quotation mark for its end."""
        words = Writer(self.style).inline(item).replace('"', "″")
        if text_width(words, 1) > LONGEST_NAME:
            words = shortened((Run(words),), 1, LONGEST_NAME)[0].text + "…"
        pieces = filter(None, re.split("([{}])", words))
        return "".join(
            _run(piece) if piece in "{}" else _words(re.sub(r"\\$", rf"\\{THIN}", piece)) for piece in pieces
        )

    def number(self, digits: str) -> str:
        digits, _, exponent = digits.partition("e")
        if exponent:
            return self.number(digits) + _run("×") + self.power(_run("10"), self.number(str(int(exponent))))
        if digits.startswith("-"):
            return self.minus() + self.number(digits[1:])
        return _run(digits) if re.fullmatch(r"[\d.]+", digits) else _words(digits)

    def operator(self, sign: str) -> str:
        return _run(sign)

    def minus(self) -> str:
        return _words("−")

    def times(self, side_by_side: bool) -> str:
        return _words(THIN) if side_by_side else _run("×")

    def fraction(self, above: str, below: str) -> str:
        return f"<m:f><m:fPr/><m:num>{above}</m:num><m:den>{below}</m:den></m:f>"

    def power(self, base: str, exponent: str) -> str:
        exponent = exponent.replace(">/<", f">{_words('/')}<")
        return f"<m:sSup><m:sSupPr/><m:e>{base}</m:e><m:sup>{exponent}</m:sup></m:sSup>"

    def subscript(self, text: str) -> str:
        """`_parsed` gives it what comes before it for a base."""
        return f"<m:sSub><m:sSubPr/><m:e/><m:sub>{text}</m:sub></m:sSub>"

    def brackets(self, inner: str, tall: bool) -> str:
        inner = inner.replace(">, <", f">{_words(', ')}<")
        return f"<m:d><m:dPr/><m:e>{inner}</m:e></m:d>" if tall else _words("(") + inner + _words(")")

    def log2(self, argument: str) -> str:
        return _words("log") + self.subscript(_run("2")) + _words(THIN) + argument

    def function(self, name: str, argument: str) -> str:
        return _words(name + THIN) + argument

    def root(self, inner: str) -> str:
        return f'<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{inner}</m:e></m:rad>'

    def ellipsis(self) -> str:
        return _words("…")


def _run(text: str) -> str:
    return f"<m:r><m:t>{text}</m:t></m:r>"


def _words(text: str) -> str:
    return f'<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{xml_text(text)}</m:t></m:r>'


def _parsed(markup: str) -> tuple[Element, ...]:
    maths = etree.fromstring(f'<m:oMath xmlns:m="{MATHS}">{markup}</m:oMath>')
    for script in list(maths.iter(f"{M}sSub")):
        if (base := script.getprevious()) is not None:
            script[1].append(base)
    return tuple(maths)


def _text(part: Element) -> str:
    return part.findtext(f"{M}t") or ""


def _is_operator(part: Element) -> bool:
    return len(part) == 1 and _text(part) in RELATIONS + OPERATORS


def _pieces(side: Sequence[Element], room: float, least_scale: float) -> Iterator[Sequence[Element]]:
    """The side whole or else its terms. Only a term that is too long by itself is broken inside."""
    for term in [side] if _row(side).width <= room else _terms(side):
        yield from [term] if _row(term).width <= room else _terms(_opened(term, room / least_scale), anywhere=True)


def _opened(parts: Iterable[Element], room: float) -> list[Element]:
    """With fractions and tall brackets that are too long for a line written along it, where they can be broken."""
    along: list[Element] = []
    for part in parts:
        if part.tag in (f"{M}f", f"{M}d") and _size(part).width > room - 1.25:
            along += *_parsed(_words("(")), *_opened(part[1], room), *_parsed(_words(")"))
            if part.tag == f"{M}f":
                below = list(part[2]) if len(part[2]) == 1 else [*_parsed(_words("(")), *part[2], *_parsed(_words(")"))]
                along += *_parsed(_words("/")), *below
        else:
            along.append(part)
    return along


def _terms(side: Sequence[Element], anywhere: bool = False) -> list[Sequence[Element]]:
    """Each with the sign before it."""
    starts, depth = [0], 0
    for place, part in enumerate(side):
        depth += {"(": 1, ")": -1}.get(_text(part), 0)
        if place and _is_operator(part) and (anywhere or not (depth or _text(part) == "×")):
            starts.append(place)
    return [side[start:end] for start, end in zip(starts, [*starts[1:], len(side)], strict=True)]


def _row(parts: Iterable[Element]) -> Size:
    widths, above, below = zip(Size(0, 0.6, 0.6), *map(_size, parts), strict=True)
    return Size(sum(widths), max(above), max(below))


def _size(part: Element) -> Size:
    if part.tag == f"{M}r":
        return Size(1.25 if _is_operator(part) else 0.94 * text_width(_text(part).replace(THIN, " "), 1), 0.6, 0.6)
    first, last = _row(part[1]), _row(part[-1])
    match etree.QName(part).localname:
        case "f":
            return Size(max(first.width, last.width) + 0.3, first.above + first.below, last.above + last.below)
        case "sSub":
            return Size(first.width + SCRIPT * last.width, first.above, max(first.below, 0.8))
        case "sSup":
            return Size(first.width + SCRIPT * last.width, first.above + 0.15, first.below)
    return Size(last.width + 0.95, last.above + 0.1, last.below + 0.05)


def _linear(part: Element) -> str:
    if part.tag == f"{M}r":
        return f" {_text(part)} " if _is_operator(part) else _text(part)
    first, last = ("".join(map(_linear, part[place])) for place in (1, -1))
    match etree.QName(part).localname:
        case "f":
            return "/".join(f"({side})" if " " in side else side for side in (first, last))
        case "sSub":
            return first + ("₂" if last == "2" else Writer().subscript(last))
        case "sSup":
            return Writer().power(first, last)
        case "rad":
            return f"√({last})"
    return f"({last})"
