"""Reading a typed answer: a number, or arithmetic as people write it on paper. All of it is floats, so all is quick."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from ..messages import Refusal

LONGEST = 1000
DEEPEST = 40
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log2": math.log2,
    "log10": math.log10,
    "log": math.log2,  # as in every book on decision trees
    "lg": math.log10,
    "ln": math.log,
    "sqrt": math.sqrt,
    "exp": math.exp,
}
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?"
TOKEN = re.compile(rf"{'|'.join(FUNCTIONS)}|max|{NUMBER}|[a-wyz]+|\S")
SIGNS = str.maketrans("−–—×·⋅∙∗÷⁄∕。、[]{}【】≈", "---*****///.,()()()=")
SPELLINGS = {"**": "^", "√": "sqrt", "log_": "log", "math.": "", "np.": ""}
UNDEFINED = re.compile("undefined|nan|无定义|未定义|没有定义|不存在|无意义")


class Typed(NamedTuple):
    value: float
    decimals: int | None
    """Those of a plain number; in arithmetic, those of the shortest decimal fraction, if there is one."""
    is_plain: bool


def read_answer(text: str, in_thousands: bool = False) -> Typed:
    """`in_thousands` says whether 1,577 is 1577 and not 1.577."""
    if len(text) > LONGEST:
        raise Refusal("practice.too_long", limit=LONGEST)
    tidy = _tidied(text, in_thousands)
    if not tidy:
        raise Refusal("practice.empty")
    if UNDEFINED.search(tidy):
        raise Refusal("practice.zero_log")
    tokens = ["*" if token == "x" else token for token in TOKEN.findall(tidy)]
    try:
        value = _Reader(tokens).whole()
    except Refusal:
        raise
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise Refusal("practice.no_value")
    if plain := re.fullmatch(rf"[-+]? *({NUMBER}) *(%?)", tidy):
        return Typed(value, _decimals(plain[1]) + (2 if plain[2] else 0), is_plain=True)
    return Typed(value, min((_decimals(token) for token in tokens if "." in token), default=None), is_plain=False)


def _tidied(text: str, in_thousands: bool) -> str:
    text = unicodedata.normalize("NFKC", text.replace("²", "^2")).lower().translate(SIGNS)
    text = text.strip("= \t\n").rpartition("=")[2].strip()  # E = 0.94 − 0.69 = 0.25
    for written, meant in SPELLINGS.items():
        text = text.replace(written, meant)
    # In max(9,5) and log(9/14,2) the comma parts two numbers, unless it follows a lone 0.
    text = re.sub(r"(?:max|log) *\([^()]*\)", lambda call: re.sub(r"(?<!\D0),", ";", call[0]), text)
    if in_thousands or "." in text:
        text = re.sub(r"(?<=\d)(?<!^0)(?<!\D0),(?=\d{3}(?!\d))", "", text)
    return re.sub(r"(?<=\d),(?=\d)", ".", text).replace(",", ";")


def _decimals(number: str) -> int:
    return -int(Decimal(number).as_tuple().exponent)


class _Reader:
    """Recursive descent, from the loosest binding to the tightest."""

    def __init__(self, tokens: list[str]) -> None:
        self.waiting = ["", *reversed(tokens)]
        self.depth = 0

    def takes(self, *tokens: str) -> str:
        return self.waiting.pop() if self.waiting[-1] in tokens else ""

    def stuck(self) -> Refusal:
        token = self.waiting[-1]
        return Refusal("practice.unexpected", text=token[:20]) if token else Refusal("practice.unfinished")

    def whole(self) -> float:
        value = self.sum()
        if self.waiting[-1]:
            raise self.stuck()
        return value

    def sum(self) -> float:
        value = self.product()
        while self.waiting[-1] in ("+", "-"):
            value += self.product()
        return value

    def product(self) -> float:
        value = self.factor()
        while (sign := self.takes("*", "/")) or self.waiting[-1] in ("(", "max", "e", *FUNCTIONS):
            other = self.factor()
            # 0 log 0 counts as 0.
            value = value / other if sign == "/" else value * other if value and other else 0.0
        return value

    def factor(self) -> float:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Refusal("practice.too_deep")
        if sign := self.takes("+", "-"):
            value = self.factor() * (-1 if sign == "-" else 1)
        else:
            value = self.atom() / (100 if self.takes("%") else 1)
            if self.takes("^"):
                value = math.pow(value, self.factor())
        self.depth -= 1
        return value

    def atom(self) -> float:
        if self.takes("e"):
            return math.e
        if self.takes("max"):
            return max(self.bracketed(most=LONGEST))
        if name := self.takes(*FUNCTIONS):
            argument, *base = self.bracketed(most=1 + (name == "log")) if self.waiting[-1] == "(" else [self.fraction()]
            if argument == 0 and name not in ("sqrt", "exp"):
                return -math.inf
            return math.log(argument, base[0]) if base else FUNCTIONS[name](argument)
        return self.bracketed(most=1)[0] if self.waiting[-1] == "(" else self.number()

    def bracketed(self, most: int) -> list[float]:
        if not self.takes("("):
            raise self.stuck()
        values = [self.sum()]
        while len(values) < most and self.takes(";"):
            values.append(self.sum())
        if not self.takes(")"):
            raise self.stuck()
        return values

    def fraction(self) -> float:
        """On a slide, log₂ 9/14 is the logarithm of the whole fraction."""
        above = self.number()
        if self.waiting[-1] == "/" and re.fullmatch(NUMBER, self.waiting[-2]):
            self.takes("/")
            return above / self.number()
        return above

    def number(self) -> float:
        if not re.fullmatch(NUMBER, self.waiting[-1]):
            raise self.stuck()
        return float(self.waiting.pop())
