from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine.render import numbers


@pytest.mark.parametrize(
    "value, text",
    [(0.3125, "0.313"), (1.0, "1.000"), (0.0, "0"), (0.0004, "0.0004"), (2.5e-18, "2.5e-18"), (1e300, "1e+300")],
)
def test_results_round_half_up_and_never_vanish(value, text):
    assert numbers.fixed(value, 3) == text


def test_rivals_get_the_digits_that_tell_them_apart():
    assert (numbers.apart(0.15181, 0.15184, 3), numbers.apart(0.15181, 0.15181, 3)) == ("0.15181", "0.152")


def test_short_thresholds_are_exact():
    assert numbers.threshold(0.3815, 0.36, 0.403) == "0.3815"
    assert numbers.threshold(2.449999988079071, 1.9, 3.0) == "2.45"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.floats(-1e300, 1e300), st.floats(-1e300, 1e300))
def test_a_printed_threshold_separates_its_neighbours(below, above):
    middle = below / 2 + above / 2
    assume(below < middle < above)
    assert below < float(numbers.threshold(middle, below, above)) < above


def test_large_and_tiny_results_keep_what_tells_them_apart():
    assert numbers.fixed(1_700_000_006.25, 3) == "1700000006.250"
    assert numbers.fixed(123_456_789_012.26, 3) == "123456789012.3"
    assert numbers.significant(19.5e-9 / 4, 3) == "4.88e-09"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(-99_999, 99_999), st.integers(1, 999), st.integers(0, 6), st.sampled_from([float, np.float32]))
def test_a_threshold_between_typed_numbers_is_their_midpoint_as_by_hand(low, gap, decimals, precision):
    typed = [Decimal(number).scaleb(-decimals) for number in (low, low + gap)]
    below, above = (float(precision(float(number))) for number in typed)
    middle = float(sum(typed) / 2) if precision is float else below / 2 + above / 2
    assert numbers.threshold(middle, below, above) == f"{(sum(typed) / 2).normalize():f}"


@settings(derandomize=True, max_examples=300)
@given(st.decimals(-(10**7), 10**7, places=5).filter(lambda number: abs(number) >= 1), st.integers(1, 4))
def test_any_short_decimal_is_rounded_half_up(number, decimals):
    by_hand = number.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    assert numbers.fixed(float(number), decimals) == str(by_hand)
