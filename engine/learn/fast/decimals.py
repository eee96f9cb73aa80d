"""Rounding many numbers to decimal places, exactly as Python's `round` does one."""

import numpy as np

from ...data.dataset import Floats, Ints

POWERS = np.array([float(10**power) for power in range(23)])
"""The powers of ten that a float holds exactly."""


def rounded(numbers: Floats, digits: Ints) -> Floats:
    """For at most 15 significant digits. Scaling is safe unless it lands on a half, or the power is not exact."""
    power = POWERS.take(digits, mode="clip")
    scaled = numbers * power
    whole = scaled.round()
    result: Floats = whole / power
    for place in ((np.abs(scaled - whole) == 0.5) | (digits < 0) | (digits >= len(POWERS))).nonzero()[0].tolist():
        result[place] = round(float(numbers[place]), int(digits[place]))
    return result
