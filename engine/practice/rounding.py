"""Which numbers a calculation can come to when it is done by hand, with rounding along the way.

Someone who rounds does it by habit: every share, say, and every line's result. Following each habit gives the few
numbers that honest work leads to. Letting every step err either way gives a span, which only says what is close.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product, starmap
from typing import NamedTuple

from propcache.api import cached_property

from ..explain.terms import LOGARITHMS, OPERATIONS, Term
from ..render import numbers
from ..render.style import Style
from ..render.writer import Writer
from .calculation import Lines
from .expression import Typed, read_answer

Span = tuple[float, float]
CAREFUL, COARSE = 3, 2
"""Decimals kept along the way. Keeping two everywhere can turn a gain ratio of 0.156 into 0.152."""


class Rounding(NamedTuple):
    """The decimals that someone keeps of each kind of step. None keeps them all."""

    results: int | None
    quotients: int | None = None
    logarithms: int | None = None
    products: int | None = None
    halves: int = 1
    """Whether halves go up (1) or down (−1), as some do under rounding to even."""

    def by_kind(self) -> dict[str, int | None]:
        """For each kind of term that is rounded at all."""
        kept = {"result": self.results, "fine": self.results, "over": self.quotients}
        kept |= {"times": self.products, "power": self.products}
        return kept | dict.fromkeys(LOGARITHMS.values(), self.logarithms)


_KEPT = None, CAREFUL, CAREFUL + 1
CAREFUL_ROUNDINGS = [
    *starmap(Rounding, product(_KEPT, _KEPT, _KEPT, _KEPT)),
    *(Rounding(CAREFUL, kept, kept, CAREFUL, halves=-1) for kept in _KEPT),
]


@dataclass(frozen=True)
class ByHand:
    lines: Lines

    @property
    def exact(self) -> float:
        return self.lines[-1].value

    def shown(self, decimals: int) -> Typed:
        """The result as a page with so many decimals prints it."""
        return read_answer(Writer(Style(decimals=decimals)).digits(self.lines[-1].result))

    def results_from_the_page(self, decimals: int) -> list[float]:
        """What comes of going on from results with so many decimals: those of the last line, or of every line."""
        digits = Writer(Style(decimals=decimals)).digits
        as_printed = self.lines[-1].term.redone(lambda number: float(digits(number).replace("–", "nan")))
        return [as_printed, self._worked(Rounding(decimals))]

    @cached_property
    def careful_results(self) -> list[float]:
        return list(map(self._worked, CAREFUL_ROUNDINGS))

    @cached_property
    def careful_span(self) -> Span:
        return _span(self.lines, CAREFUL)

    @cached_property
    def coarse_span(self) -> Span:
        return _span(self.lines, COARSE)

    def by_way_of(self, unit: float) -> float:
        """A calculator without log₂ leads through another logarithm: 0.652 / 0.693."""
        return _rounded(self.exact * unit, CAREFUL) / _rounded(unit, CAREFUL)

    def is_cut_off_to(self, typed: Typed) -> bool:
        """Whether the answer is the first three decimals or more of the exact result."""
        if not typed.is_plain or not is_precise(typed) or is_coarse(typed):
            return False
        return 0 <= abs(self.exact) - abs(typed.value) < last_place(typed) and self.exact * typed.value >= 0

    def is_off_by_one(self, typed: Typed) -> bool:
        """Whether the answer is at most one away in the third decimal, as the slides' 0.246 is from 0.247."""
        return is_among(typed, [self.exact], 1.5 * last_place(self.shown(CAREFUL)))

    def leads_to(self, typed: Typed, decimals: int) -> bool:
        """Whether careful work, or going on from the page's numbers, comes to the answer's digits, however few."""
        results = [self.exact, *self.results_from_the_page(decimals)]
        if self.comes_near(typed):
            results += self.careful_results
        return is_among(typed, results, last_place(typed) / 2 if typed.is_plain else 0) or self.is_cut_off_to(typed)

    def may_give(self, typed: Typed) -> bool:
        """Whether any mixture of careful roundings could lead to this answer."""
        if typed.is_plain and is_coarse(typed):
            return is_among(typed, [self.exact], leeway(typed))
        return self.is_cut_off_to(typed) or _within(typed.value, self.careful_span, leeway(typed))

    def comes_near(self, typed: Typed) -> bool:
        """Whether coarse rounding, along the way or at the end, could lead to this answer."""
        rounded = typed.is_plain and ((typed.decimals or 0) > 0 or abs(typed.value) > 1)
        return _within(typed.value, self.coarse_span, last_place(typed) / 2 if rounded else 0)

    def _worked(self, rounding: Rounding) -> float:
        results: dict[Term, float] = {}
        decimals = rounding.by_kind()

        def value(term: Term, fine: bool) -> float:
            if term.operands:
                unrounded = OPERATIONS[term.kind](*[value(operand, fine) for operand in term.operands])
            else:
                unrounded = results.get(term, term.value) if term.symbol else term.value
            kept = decimals.get(term.kind)
            if kept is None or not math.isfinite(unrounded):
                return unrounded
            if fine:
                return float(numbers.significant(unrounded, kept))
            return _rounded(unrounded, kept, rounding.halves)

        for line in self.lines:
            results[line.result] = value(line.term, line.fine)
        return results[self.lines[-1].result]


def is_among(typed: Typed, values: Iterable[float], slack: float) -> bool:
    return any(_within(typed.value, (value, value), slack) for value in values)


def leeway(typed: Typed) -> float:
    """How far an answer can be from the number that it stands for. Arithmetic and one decimal get none."""
    return last_place(typed) / 2 if typed.is_plain and is_precise(typed) else 0


def is_precise(typed: Typed) -> bool:
    """Whether it has two decimals or three digits."""
    return (typed.decimals or 0) >= COARSE or abs(typed.value) >= 100 * last_place(typed)


def is_coarse(typed: Typed) -> bool:
    """Whether it shows that only two decimals of a small number were kept."""
    return typed.decimals == COARSE and abs(typed.value) < 10


def last_place(typed: Typed) -> float:
    return math.pow(10, -max(typed.decimals or 0, -300))


def _within(value: float, span: Span, slack: float) -> bool:
    slack += 1e-9 * max(map(abs, span)) + 1e-15
    return span[0] - slack <= value <= span[1] + slack


@lru_cache(4096)  # every habit rounds the same few shares
def _rounded(value: float, decimals: int, halves: int = 1) -> float:
    """Halves go up (1) or down (−1). As on the page, what would vanish or sprawl keeps significant digits instead."""
    if not 0.5 * 10**-decimals <= abs(value) < 1e9:
        return float(f"{value:.{decimals}g}")
    return round(value + halves * 1e-12 * abs(value), decimals)


def _span(lines: Lines, decimals: int) -> Span:
    """The least and the greatest result, if any step may be rounded to so many decimals or more."""
    results: dict[Term, Span] = {}

    def span(term: Term) -> Span:
        if term.kind == "given":
            return term.value, term.value
        spans = [span(operand) for operand in term.operands]
        if not spans:
            ends = list(results.get(term, [term.value]))
        elif term.kind in ("sum", "max"):
            ends = [OPERATIONS[term.kind](*side) for side in zip(*spans, strict=True)]
        else:
            ends = [OPERATIONS[term.kind](*corner) for corner in product(*spans)]
        ends = [term.value, *filter(math.isfinite, ends)]
        low, high = min(ends), max(ends)
        kept = range(decimals, decimals + 3)
        return min(low, *(_rounded(low, n, halves=-1) for n in kept)), max(high, *(_rounded(high, n) for n in kept))

    for line in lines:
        results[line.result] = span(line.term)
    return results[lines[-1].result]
