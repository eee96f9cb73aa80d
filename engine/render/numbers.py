"""Rounding, which happens here and nowhere else."""

import math
from decimal import ROUND_HALF_UP, Decimal

SHORT_THRESHOLD = 7
"""A threshold of up to so many digits is printed exactly."""


def fixed(value: float, decimals: int) -> str:
    """Rounded half up, as by hand. What would vanish or sprawl gets significant digits instead."""
    if not math.isfinite(value):
        return "–"
    if value == 0:
        return "0"
    if not 0.5 * 10**-decimals <= abs(value) < 1e9:
        return f"{value:.{max(decimals, 2)}g}"
    return f"{Decimal(f'{value:.13g}').quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP):f}"


def significant(value: float, digits: int) -> str:
    if not 1e-5 <= abs(value) < 0.1:
        return fixed(value, digits) if abs(value) >= 0.1 else f"{value:.{digits}g}"
    return fixed(value, digits - 1 - math.floor(math.log10(abs(value))))


def weight(value: float, decimals: int) -> str:
    """A number of rows: whole if it is whole."""
    text = fixed(value if abs(value) > 1e-12 else 0, max(decimals, 2))
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def exact(value: float) -> str:
    return f"{value:.15g}"


def apart(value: float, rival: float, decimals: int) -> str:
    if not math.isclose(value, rival, rel_tol=1e-9):
        decimals = next((more for more in range(decimals, 12) if fixed(value, more) != fixed(rival, more)), decimals)
    return fixed(value, decimals)


def threshold(value: float, below: float, above: float) -> str:
    """Few digits, but enough that the values on either side stay on their sides."""
    for digits in SHORT_THRESHOLD, *range(4, 17):
        short = float(f"{value:.{digits}g}")
        if short == value or (
            digits != SHORT_THRESHOLD and below < short < above and abs(short - value) <= (above - below) / 4
        ):
            return repr(short).removesuffix(".0")
    return repr(float(value))
