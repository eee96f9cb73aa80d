"""Which numbers earn a question's points, as ranges that a learning platform or a marker can apply.

Practice can ask again when an answer is in doubt. Homework cannot, so the doubt is settled here, beforehand.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from ...explain.blocks import Say
from ...explain.terms import Term
from ...messages import Message
from ...practice.marking import Mark, NumberAnswer, ThresholdAnswer, named, saying
from ...practice.rounding import CAREFUL, ByHand
from ...practice.slips import Slip
from ...render import numbers

RIGHT = Mark("right")
LEAST_SHARE = 0.0005
"""A large number needs about four right digits, and not all of those before its third decimal."""
ROUNDS_ALIKE = Decimal("0.49")
"""How far beyond its last digit a range reaches, so that it takes in the numbers that round to that digit."""
SLIP_MARGIN = 2
LISTED_ROUNDINGS = 9
LISTED_CUTS = 30


@dataclass(frozen=True)
class Band:
    """The numbers from `low` to `high`, both included, and what is said of them."""

    value: Decimal
    low: Decimal
    high: Decimal
    mark: Mark = RIGHT


@dataclass(frozen=True)
class NumberKey:
    bands: tuple[Band, ...]
    """The first that holds a response marks it. The very first is the answer's."""
    roundings: tuple[Decimal, ...]
    """The right answers that students are likely to write, for a platform that can only compare text."""
    leeway: Message | None = None
    """What else is right, in words."""

    @property
    def answer(self) -> Decimal:
        return self.bands[0].value


def written(number: Decimal) -> str:
    return f"{number:f}"


def printed(number: Decimal) -> Message:
    """With its own digits, whatever the style's decimals are."""
    return Message("homework.number", digits=written(number).replace("-", "−"))


@dataclass(frozen=True)
class _Scale:
    """Numbers as whole steps of the last digit that is asked for."""

    exponent: int

    def steps(self, value: float) -> int:
        """Rounded half up, as by hand."""
        return int(math.copysign(math.floor(abs(value) / 10.0**self.exponent + 0.5 + 1e-9), value))

    def number(self, steps: int | Decimal) -> Decimal:
        return Decimal(steps).scaleb(self.exponent)

    def band(self, value: int, low: int, high: int, mark: Mark = RIGHT) -> Band:
        return Band(self.number(value), self.number(low - ROUNDS_ALIKE), self.number(high + ROUNDS_ALIKE), mark)

    def readings(self, values: Iterable[float]) -> set[int]:
        return {self.steps(value) for value in values if math.isfinite(value)}


def number_key(answer: NumberAnswer) -> NumberKey:
    """Careful rounding is right, as far as the nearest slip. Going on from results with three decimals always is."""
    right, scale = ByHand(answer.lines), _scale_of(answer.lines[-1].result)
    key, careful = scale.steps(right.exact), scale.readings(right.careful_results)
    sure = scale.readings([right.exact, *right.results_from_the_page(CAREFUL)])
    slips = [(scale.steps(slip.value), slip) for slip in answer.slips]
    slips = [(value, slip) for value, slip in slips if not min(sure) <= value <= max(sure)]
    margin = max(1, round(abs(key) * LEAST_SHARE))
    low = max([min(key - margin, *careful, *sure), *(value + 1 for value, _ in slips if value < key)])
    high = min([max(key + margin, *careful, *sure), *(value - 1 for value, _ in slips if value > key)])

    bands = [scale.band(key, low, high), *_slip_bands(slips, (low, high), scale)]
    rough = scale.readings(right.coarse_span)
    if min(rough) < low or max(rough) > high:
        bands.append(scale.band(key, min(rough), max(rough), saying("wrong", "practice.near")))

    likely = range(low, high + 1) if high - low < LISTED_ROUNDINGS else sorted(careful | sure)
    other_scales = (_Scale(scale.exponent + shift) for shift in range(-1, numbers.TRUSTED_DIGITS))
    roundings = *map(scale.number, (key, *likely)), *(each.number(each.steps(right.exact)) for each in other_scales)
    accepted = tuple(dict.fromkeys(each for each in roundings if bands[0].low <= each <= bands[0].high))
    leeway = Message("homework.from_to", low=printed(scale.number(low)), high=printed(scale.number(high)))
    return NumberKey(tuple(bands), accepted, leeway if low < high else None)


def _scale_of(result: Term) -> _Scale:
    """Three decimals or, for a small quantity in the target's units, three significant digits."""
    magnitude = math.floor(math.log10(abs(result.value))) if result.value else 0
    exponent = min(-CAREFUL, magnitude + 1 - CAREFUL) if result.kind == "fine" else -CAREFUL
    return _Scale(max(exponent, magnitude + 1 - numbers.TRUSTED_DIGITS))


def _slip_bands(slips: list[tuple[int, Slip]], right: tuple[int, int], scale: _Scale) -> Iterator[Band]:
    """Each reaches at most half way to any other answer. Slips that rounding could confuse are not named."""
    for value, slip in dict(slips).items():
        rivals = [abs(other - value) for other, rival in slips if rival.name != slip.name]
        if min(rivals, default=math.inf) > 1:
            room = min([*rivals, *(abs(end - value) for end in right)])
            margin = min(max(SLIP_MARGIN, round(abs(value) * LEAST_SHARE)), (room - 1) // 2)
            mark = Mark("wrong", named(slip.name, slip.wrong_line).why, slip.name)
            yield scale.band(value, value - margin, value + margin, mark)


def count_key(count: int, *miscounts: tuple[int, Message]) -> NumberKey:
    """A whole number, and the wrong ones that have an explanation."""
    marks = {wrong: Mark("wrong", (Say(why),)) for wrong, why in miscounts if wrong != count}
    bands = (Band(Decimal(n), Decimal(n), Decimal(n), mark) for n, mark in ({count: RIGHT} | marks).items())
    return NumberKey(tuple(bands), (Decimal(count),))


def threshold_key(answer: ThresholdAnswer) -> NumberKey:
    """As in Practice, any number that parts the rows as a best cut does is right."""
    best, records = answer.best, answer.options.splits.records
    chosen = answer.options.place_of(best)

    def as_typed(value: float) -> Decimal:
        return Decimal(f"{value:.{numbers.SINGLE_DIGITS if best.single_precision else 15}g}")

    def ends(place: int) -> tuple[Decimal, Decimal]:
        return as_typed(records["below"][place]), as_typed(records["above"][place])

    def band(place: int, value: Decimal | None = None) -> Band:
        below, above = ends(place)
        middle, hair = (below + above) / 2, (above - below) / 1000
        low, high = (below + hair, above) if best.strict else (below, above - hair)
        mark = RIGHT if place == chosen else answer.mark(written(middle))
        return Band(middle if value is None else value, low, high, mark)

    others = sorted(range(len(records)), key=lambda place: (not answer.options.best[place], abs(place - chosen)))
    own = band(chosen, Decimal(numbers.threshold(best.threshold, best.below, best.above)))
    bands = own, *map(band, [place for place in others if place != chosen][:LISTED_CUTS])
    below, above = ends(chosen)
    tied = (each for each in bands if each.mark.outcome == "right")
    likely = (number for each in tied for number in (each.value, each.high if best.strict else each.low))
    key = "homework.above_up_to" if best.strict else "homework.from_below"
    leeway = Message(key, low=printed(below), high=printed(above))
    middle = (below + above) / 2
    near = (each for value in (middle, own.value) for each in _either_side(value) if own.low <= each <= own.high)
    return NumberKey(bands, tuple(dict.fromkeys([*likely, middle, *near])), leeway)


def _either_side(value: Decimal) -> tuple[Decimal, Decimal]:
    """The nearest numbers with three decimals."""
    steps = value.scaleb(CAREFUL)
    return Decimal(math.floor(steps)).scaleb(-CAREFUL), Decimal(math.ceil(steps)).scaleb(-CAREFUL)
