"""The three kinds of answer, and what each makes of a learner's response."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from propcache.api import cached_property

from ..explain.blocks import Block, Inline, Say
from ..explain.terms import Symbol, given
from ..learn.search.contest import Options
from ..learn.splits import Split
from ..messages import Message, Refusal
from ..render import numbers
from .calculation import Lines
from .expression import Typed, read_answer
from .rounding import CAREFUL, COARSE, ByHand, is_among, is_coarse, last_place, leeway
from .slips import OTHER_BASES, OTHER_UNITS, Slip

Outcome = Literal["right", "wrong", "again"]


@dataclass(frozen=True)
class Mark:
    outcome: Outcome
    """`again` costs nothing: the response could not be read, is too rough to judge, or is in another unit."""
    why: tuple[Block, ...] = ()
    slip: str | None = None


def saying(outcome: Outcome, key: str, **facts: Inline) -> Mark:
    return Mark(outcome, (Say(Message(key, **facts)),))


def named(slip: str, *more: Block, **facts: Inline) -> Mark:
    outcome: Outcome = "again" if slip in OTHER_UNITS or slip in OTHER_BASES else "wrong"
    return Mark(outcome, (Say(Message(f"practice.slip_{slip}", **facts)), *more), slip)


@dataclass(frozen=True)
class NumberAnswer:
    """The solution is right. So is what careful rounding makes of it, unless a slip gives that number too."""

    lines: Lines
    slips: list[Slip]

    @cached_property
    def _right(self) -> ByHand:
        return ByHand(self.lines)

    @cached_property
    def _wrong(self) -> list[tuple[Slip, ByHand]]:
        """The slips that change the result."""
        return [(slip, ByHand(slip.lines)) for slip in self.slips if not math.isclose(slip.value, self._right.exact)]

    def mark(self, response: str, decimals: int = CAREFUL) -> Mark:
        """`decimals` is how many the page shows, in the solution and in the results that a learner goes on from."""
        try:
            typed = read_answer(response, in_thousands=abs(self._right.exact) >= 1000)
        except Refusal as refusal:
            return Mark("again", (Say(refusal.message),))
        if self._is_the_solution(typed, decimals):
            return Mark("right")
        if certain := self._slips_beyond_doubt(typed):
            return _diagnosis(certain)
        return self._as_rounded(typed, decimals) or self._as_mistaken(typed)

    def _is_the_solution(self, typed: Typed, decimals: int) -> bool:
        """Whether it is the exact result, the one on the page, or one with more right digits than that."""
        exact, shown = self._right.exact, self._right.shown(decimals)
        if is_among(typed, [exact, shown.value], 0):
            return True
        return shown.value != 0 and last_place(typed) <= last_place(shown) and is_among(typed, [exact], leeway(typed))

    def _slips_beyond_doubt(self, typed: Typed) -> list[Slip]:
        """Those that the answer follows to so many digits that rounding cannot be the cause."""
        unrounded = typed.decimals is None or typed.decimals > CAREFUL + 1
        if not unrounded or is_among(typed, [self._right.exact], leeway(typed)):
            return []
        return [slip for slip, _ in self._wrong if is_among(typed, [slip.value], leeway(typed))]

    def _as_rounded(self, typed: Typed, decimals: int) -> Mark | None:
        """None unless some habit of rounding leads from the right calculation to this answer."""
        right = self._right
        if decimals >= COARSE and not right.comes_near(typed):
            return None
        for reading in self._readings(typed):
            if self._passes(reading, decimals):
                doubt = self._in_doubt(typed, decimals) or self._in_doubt(reading, decimals)
                return doubt or self._right_but_for_rounding(typed, decimals)
        may_be_coarse = typed.is_plain or (typed.decimals or CAREFUL) <= COARSE
        rougher = [*right.careful_results, *right.results_from_the_page(COARSE)] if may_be_coarse else []
        if is_among(typed, rougher, leeway(typed)):
            return self._in_doubt(typed, decimals) or saying("again", "practice.keep_digits")
        return None

    def _readings(self, typed: Typed) -> Iterator[Typed]:
        """The answer as it stands and then, if it is arithmetic or has digits to spare, as one would write it down."""
        yield typed
        if not typed.is_plain and is_coarse(typed):
            yield read_answer(numbers.fixed(typed.value, COARSE))
        elif self._right.may_give(typed) and (not typed.is_plain or (typed.decimals or 0) > CAREFUL):
            rounded = numbers.significant if self.lines[-1].fine else numbers.fixed
            yield read_answer(rounded(typed.value, CAREFUL))

    def _passes(self, typed: Typed, decimals: int) -> bool:
        """Whether the rounding that leads to the answer is the page's own, or is careful and costs little."""
        right = self._right
        if typed.is_plain and is_coarse(typed) and decimals > COARSE:
            return is_among(typed, [right.exact], leeway(typed))
        results = [right.exact, *right.results_from_the_page(decimals)]
        if not typed.is_plain or right.is_off_by_one(typed):
            results += right.careful_results
            results += (right.by_way_of(OTHER_UNITS[slip.name]) for slip in self.slips if slip.name in OTHER_UNITS)
        return is_among(typed, results, leeway(typed)) or right.is_cut_off_to(typed)

    def _in_doubt(self, typed: Typed, decimals: int) -> Mark | None:
        """A request for more digits, if a slip leads to an answer that rounding would also explain."""
        if self._is_the_solution(typed, decimals):
            return None
        slips = [slip for slip, by_hand in self._wrong if by_hand.leads_to(typed, decimals)]
        names = tuple(dict.fromkeys(Message(f"practice.name_{slip.name}") for slip in slips))
        return saying("again", "practice.rounding_or_slip", slips=names) if names else None

    def _right_but_for_rounding(self, typed: Typed, decimals: int) -> Mark:
        """With a word on why the solution beside it reads otherwise, if it does."""
        shown = self._right.shown(decimals)
        if is_among(typed, [shown.value], last_place(shown) / 2) or is_among(typed, [self._right.exact], leeway(typed)):
            return Mark("right")
        return Mark("right", (Say(Message("practice.rounded", result=self.lines[-1].result), "aside"),))

    def _as_mistaken(self, typed: Typed) -> Mark:
        slips, near = self._slips_giving(typed), self._right.comes_near(typed)
        is_rough = near and typed.decimals is not None and typed.decimals <= COARSE
        if is_rough and (not slips or (typed.is_plain and typed.decimals == COARSE)):
            return saying("again", "practice.more_decimals")
        if slips:
            return _diagnosis(slips)
        if self._right.may_give(typed):
            return saying("again", "practice.keep_digits")
        return saying("wrong", "practice.near" if near else "practice.unexplained")

    def _slips_giving(self, typed: Typed) -> list[Slip]:
        """Rounding widens every slip, so those that give the number without any come first."""
        possible = [slip for slip, by_hand in self._wrong if by_hand.may_give(typed)]
        slack = 0.5 * 10.0 ** -max(typed.decimals or 0, CAREFUL) + 1e-9
        direct = [slip for slip in possible if abs(slip.value - typed.value) <= slack]
        return direct if direct or self._right.may_give(typed) else possible


def _diagnosis(slips: list[Slip]) -> Mark:
    """The slip with the line where it went wrong, unless several give the number."""
    if len({slip.name for slip in slips}) > 1:
        return saying("wrong", "practice.unexplained")
    return named(slips[0].name, Say(Message("practice.wrong_line"), "aside"), slips[0].wrong_line)


@dataclass(frozen=True)
class ThresholdAnswer:
    """Any number that parts the rows as a best cut does is right."""

    options: Options
    best: Split
    symbol: Symbol
    scores: tuple[float, ...]

    def mark(self, response: str, decimals: int = CAREFUL) -> Mark:
        try:
            value = read_answer(response, in_thousands=abs(self.best.threshold) >= 1000).value
        except Refusal as refusal:
            return Mark("again", (Say(refusal.message),))
        # A program in single precision holds 0.7 as 0.69999999 or 0.70000001, and the learner means the table's 0.7.
        ends = np.append(self.options.splits.records["below"], self.options.splits.records["above"])
        nearest = ends[np.abs(ends - value).argmin()]
        at = nearest if abs(nearest - value) <= 1e-7 * abs(value) else value
        below, above = ends.reshape(2, -1)
        between = (below < at) & (at <= above) if self.best.strict else (below <= at) & (at < above)
        if not between.any():
            return saying("wrong", "practice.cut_outside", cut=given(value))
        place = int(between.argmax())
        if below[place] == self.best.below:
            return Mark("right")
        if self.options.best[place]:
            return saying("right", "practice.tie")
        if np.isnan(self.scores[place]):
            return saying("wrong", "practice.cut_too_small", cut=given(value))
        return saying("wrong", "practice.cut_worse", cut=given(value), symbol=self.symbol, score=self.scores[place])


@dataclass(frozen=True)
class ChoiceAnswer:
    options: tuple[tuple[Inline, Mark], ...]

    def mark(self, response: str, decimals: int = CAREFUL) -> Mark:
        """The response is an option's place, from 0."""
        return self.options[int(response)][1]
