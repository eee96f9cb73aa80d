import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.messages import Refusal
from engine.practice.expression import read_answer

ENTROPY = -9 / 14 * math.log2(9 / 14) - 5 / 14 * math.log2(5 / 14)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-9/14*log2(9/14)-5/14*log2(5/14)", ENTROPY),
        ("−9/14 log₂ 9/14 − 5/14 log₂ 5/14", ENTROPY),
        ("－（９／１４）×ｌｏｇ２（９／１４）－（５÷１４）x LOG_2(5/14)", ENTROPY),
        ("-(9/14*ln(9/14)+5/14*ln(5/14))/ln(2)", ENTROPY),
        ("-9/14*log(9/14,2) - 5/14*math.log(5/14, 2)", ENTROPY),
        ("-[9/14·lg(9/14)+5/14·log10(5/14)]/lg 2", ENTROPY),
        ("-4/4*log2(4/4) - 0/4*log2(0/4)", 0),
        ("5/14 (1 − (2/5)² − (3/5)**2)", 5 / 14 * 0.48),
        ("1 - max(9,5)/14", 5 / 14),
        ("-2^2 + 2^-1 + 2^3^2", 508.5),
        ("8/4/2 - 1 - 1", -1),
        ("√4 + sqrt(9)", 5),
        ("exp(0) + ln(exp(2))", 3),
        ("ln(0.1e^(-2) × 10)", -2),
        ("1/(1+e^-0)", 0.5),
        ("1,577", 1.577),
        ("0,940 - 0,694", 0.246),
        ("log(0,5)", -1),
        ("1,234.5", 1234.5),
        ("0。94", 0.94),
        ("64,3 ％", 0.643),
        (".5e-2", 0.005),
        ("Gain(age) = 0.940 − 0.694 ≈ 0.247", 0.247),
        ("=1/4=", 0.25),
    ],
)
def test_answers_as_people_type_them(text, value):
    assert read_answer(text).value == pytest.approx(value)


def test_a_comma_in_a_large_answer_marks_thousands():
    assert read_answer("1,577", in_thousands=True).value == 1577
    assert read_answer("1577,25", in_thousands=True).value == 1577.25


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "empty"),
        ("9**9**9**9", "no_value"),
        ("1e999", "no_value"),
        ("9" * 900, "no_value"),
        ("1/0", "no_value"),
        ("log2(-1)", "no_value"),
        ("log2(0)", "no_value"),
        ("(-8)^0.5", "no_value"),
        ("1+" * 100_000, "too_long"),
        ("(" * 400 + "1" + ")" * 400, "too_deep"),
        ("-" * 900 + "1", "too_deep"),
        ("2^" * 400 + "2", "too_deep"),
        ("__import__('math').pi", "unexpected"),
        ("().__class__", "unexpected"),
        ("1 2", "unexpected"),
        ("(1+2", "unfinished"),
        ("log2", "unfinished"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_small_arithmetic_is_refused(text, why):
    with pytest.raises(Refusal) as refused:
        read_answer(text)
    assert refused.value.message.key == f"practice.{why}"


PIECES = st.sampled_from([*"0129.,;()+-*/^%e =²", "log", "log2", "ln", "max", "sqrt", "e-999"])


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(PIECES, max_size=10).map("".join) | st.text(max_size=10))
def test_any_text_is_a_finite_number_or_a_refusal(text):
    try:
        assert math.isfinite(read_answer(text).value)
    except Refusal as refusal:
        assert refusal.message.key.startswith("practice.")
