"""Rounding, which happens here and nowhere else."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

import numpy as np

TRUSTED_DIGITS = 13
"""The digits after these are the noise of binary arithmetic."""
SHORT_THRESHOLD = 10
"""A threshold of up to so many digits is printed exactly."""
SINGLE_DIGITS = 7
"""The digits that single precision keeps. A longer threshold is rounded to no fewer."""


def fixed(value: float, decimals: int) -> str:
    """Rounded half up, as by hand. What would vanish or sprawl gets significant digits instead."""
    if not math.isfinite(value):
        return "–"
    if value == 0:
        return "0"
    if not 0.5 * 10**-decimals <= abs(value) < 10**TRUSTED_DIGITS:
        return _scientific(value, max(decimals, 2) if abs(value) < 1 else decimals + 4)
    if abs(scaled := value * 10**decimals) < 1e9 and abs(scaled % 1 - 0.5) > 1e-3:
        return f"{value:.{decimals}f}"  # far from a half, where Python's much quicker rounding is the same
    number = _denoised(value)
    places = min(decimals, TRUSTED_DIGITS - 1 - number.adjusted())
    return f"{number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):f}"


def significant(value: float, digits: int) -> str:
    """For quantities in the target's units, which may be small without being negligible."""
    if not 0 < abs(value) < 0.1:
        return fixed(value, digits)
    if abs(value) < 1e-5:
        return _scientific(value, digits)
    return fixed(value, digits - 1 - math.floor(math.log10(abs(value))))


def weight(value: float, decimals: int) -> str:
    """A number of rows: whole if it is whole."""
    if value.is_integer() and 0 < value < 10**TRUSTED_DIGITS:  # by far the commonest case, and much quicker
        return str(int(value))
    text = fixed(value if abs(value) > 1e-12 else 0, max(decimals, 2))
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def exact(value: float) -> str:
    return _written_out(f"{value:.15g}")


def apart(value: float, rival: float, decimals: int, rounded: Callable[[float, int], str] = fixed) -> str:
    if not math.isclose(value, rival, rel_tol=1e-9):
        enough = (more for more in range(decimals, 12) if rounded(value, more) != rounded(rival, more))
        decimals = next(enough, decimals)
    return rounded(value, decimals)


@lru_cache(4096)  # a dragged cut is named many times over
def threshold(value: float, below: float, above: float) -> str:
    """As a reader must take it to send rows the way the tree does: exactly, unless its digits are noise or sprawl."""
    candidates = [float(f"{value:.{digits}g}") for digits in range(SINGLE_DIGITS, 17)]
    if float(f"{value:.{SHORT_THRESHOLD}g}") == value:
        candidates = []
    if (typed := _before_single_precision(below, above)) and not all(map(float.is_integer, (below, above))):
        if value in (below, above):
            return exact(typed[value == above])
        if math.isclose(value, below / 2 + above / 2, rel_tol=1e-12):
            candidates.insert(0, float(f"{typed[0] / 2 + typed[1] / 2:.{SHORT_THRESHOLD}g}"))
    near = (short for short in candidates if below < short < above and abs(short - value) <= (above - below) / 4)
    return _written_out(repr(next(near, float(value))).removesuffix(".0"))


def _before_single_precision(*numbers: float) -> list[float]:
    """The short decimals from which these numbers came, if they were all rounded to single precision."""
    if all(abs(number) < 1e38 and float(np.float32(number)) == number for number in numbers):
        return [float(str(np.float32(number))) for number in numbers]
    return []


def _written_out(digits: str) -> str:
    """0.00003, as in the learner's table. An exponent stays only where the zeros could not be counted."""
    number = Decimal(digits)
    return f"{number:f}" if number.is_finite() and -9 <= number.adjusted() < 16 else digits


def _denoised(value: float) -> Decimal:
    return Decimal(f"{value:.{TRUSTED_DIGITS}g}")


def _scientific(value: float, digits: int) -> str:
    return f"{float(Context(digits, ROUND_HALF_UP).create_decimal(_denoised(value))):.{digits}g}"
