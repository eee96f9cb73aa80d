"""Numbers that remember how they were computed.

Handing these to a formula of `learn/criteria.py` yields its value together with the working, ready to be printed.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np

from ..data.dataset import Floats
from ..learn import criteria


@dataclass(frozen=True)
class Symbol:
    """A quantity, such as the gain of `attribute` on `rows`. Each notation spells it its own way."""

    quantity: str
    rows: Any = None
    attribute: Any = None
    """Like `rows`, anything that can stand in a sentence. `rows` is None at the root."""


class Which(NamedTuple):
    """Some of a node's rows: those of one branch, of one class, of both, or all of them."""

    branch: int | None = None
    label: int | None = None

    def joined(self, other: "Which") -> "Which":
        """What these rows and the others have in common."""
        return Which(*(own if own == theirs else None for own, theirs in zip(self, other, strict=True)))


Leaf = Literal["count", "tally", "given", "result", "fine", "omitted"]
"""A weight of rows; one that stays apart in a sum; a number printed as it is; a rounded result; one too small for fixed
decimals; terms left out."""
Operation = Literal["sum", "minus", "times", "over", "power", "negative", "log2", "ln", "lg", "exp", "sqrt", "max"]
LOGARITHMS: dict[criteria.LogBase, Operation] = {"2": "log2", "e": "ln", "10": "lg"}


def _minus(left: float, right: float) -> float:
    """Equal numbers reached by different roads differ by rounding alone."""
    return 0.0 if math.isclose(left, right, rel_tol=1e-12) else left - right


OPERATIONS: dict[str, Callable[..., float]] = {
    "sum": lambda *parts: sum(parts),
    "minus": _minus,
    "times": operator.mul,
    "over": lambda above, below: above / below if below else math.nan,
    "power": operator.pow,
    "negative": operator.neg,
    "log2": lambda share: math.log2(share) if share > 0 else 0.0,
    "ln": lambda share: math.log(share) if share > 0 else 0.0,
    "lg": lambda share: math.log10(share) if share > 0 else 0.0,
    "exp": lambda power: math.exp(min(power, 700)),
    "sqrt": lambda number: math.sqrt(max(number, 0)),
    "max": lambda *numbers: max(numbers),
}


@dataclass(frozen=True, slots=True)
class Term:
    value: float
    kind: Leaf | Operation
    operands: tuple["Term", ...] = ()
    symbol: Symbol | None = None
    """What a result is the value of."""
    rows: Which | None = field(default=None, compare=False)
    """What a count counts."""
    series: Floats | None = field(default=None, compare=False)
    """Its value at each cut that the learner can drag to."""

    def __add__(self, other: "Term | float") -> "Term":
        if isinstance(other, Term) and self.kind == other.kind == "count":
            both = _apply("sum", self, other)  # nobody writes 9/(9 + 5)
            rows = self.rows and other.rows and self.rows.joined(other.rows)
            return Term(both.value, "count", rows=rows, series=both.series)
        return _apply("sum", *(self.operands if self.kind == "sum" else [self]), other)

    def __radd__(self, other: float) -> "Term":
        return _apply("sum", other, self)

    def __sub__(self, other: "Term | float") -> "Term":
        return self if other == 0 else _apply("minus", self, other)  # a plain 0 is a part that the case lacks

    def __rsub__(self, other: float) -> "Term":
        return _apply("minus", other, self)

    def __mul__(self, other: "Term | float") -> "Term":
        return _apply("times", self, other)

    def __rmul__(self, other: float) -> "Term":
        return _apply("times", other, self)

    def __truediv__(self, other: "Term | float") -> "Term":
        return _apply("over", self, other)

    def __rtruediv__(self, other: float) -> "Term | float":
        return 0 if other == 0 else _apply("over", other, self)

    def __pow__(self, other: "Term | float") -> "Term":
        return _apply("power", self, other)

    def __neg__(self) -> "Term":
        return _apply("negative", self)

    def redone(self, read: Callable[["Term"], float]) -> float:
        """The value that someone gets who takes each number in the working to be `read(number)`."""
        if not self.operands:
            return read(self)
        return OPERATIONS[self.kind](*(operand.redone(read) for operand in self.operands))


def count(weight: float, rows: Which | None = None) -> Term:
    return Term(float(weight), "count", rows=rows)


def given(number: float) -> Term:
    return Term(float(number), "given")


def result(value: float, symbol: Symbol | None = None) -> Term:
    return Term(float(value), "result", symbol=symbol)


def fine(value: float, symbol: Symbol | None = None) -> Term:
    """A result that fixed decimals could round away: an α, a p-value, or anything in the target's units."""
    return Term(float(value), "fine", symbol=symbol)


def omitted(value: float) -> Term:
    return Term(float(value), "omitted")


def _apply(operation: Operation, *operands: Term | float) -> Term:
    terms = [operand if isinstance(operand, Term) else given(operand) for operand in operands]
    work, series = OPERATIONS[operation], None
    if [term for term in terms if term.series is not None]:
        at_each_cut = [repeat(term.value) if term.series is None else term.series.tolist() for term in terms]
        series = np.array(list(map(work, *at_each_cut)), float)
    return Term(work(*[term.value for term in terms]), operation, tuple(terms), None, None, series)


criteria.log.register(Term, lambda share, base: _apply(LOGARITHMS[base], share))
criteria.exp.register(Term, lambda power: _apply("exp", power))
criteria.without_noise.register(Term, lambda spread, _: spread)
criteria.sqrt.register(Term, lambda number: _apply("sqrt", number))
criteria.largest.register(Term, lambda *numbers: _apply("max", *numbers))
