"""Everything that stands in a line, as plain text. The other formats change only how marks are made."""

import re

import numpy as np

from ..explain.blocks import Contrasted, Cut, Equation, Inline, Label, Link, Movable, Share
from ..explain.terms import Symbol, Term
from ..messages import Message
from . import numbers
from .formula import Typesetter
from .language import template
from .notation import COMMON, NOTATIONS, WITH_A_SET
from .style import Style

_SYMBOL_PARTS = re.compile(r"(\{.*?\}|_\[.*?\])")


class Writer(Typesetter):
    def __init__(self, style: Style = Style()) -> None:  # noqa: B008 (frozen, so safe to share)
        self.style = style
        self.rounded = False
        """Whether a ≈ has been written, which then wants its footnote."""

    def __call__(self, key: str, /, **args: object) -> str:
        return self.message(Message(key, **args))

    def text(self, text: str) -> str:
        """The one door through which words and users' text reach the output."""
        return text

    def prose(self, words: str) -> str:
        """A piece of the wording."""
        return self.text(words)

    def users_text(self, text: str) -> str:
        return self.verbatim(self.style.glossary.word(text))

    def verbatim(self, text: str) -> str:
        """For a format in which users' text needs more care than our own words."""
        return self.text(text)

    def inline(self, item: Inline) -> str:
        decimals = self.style.decimals
        match item:
            case str():
                return self.users_text(item)
            case Message():
                return self.message(item)
            case Term():
                return self.maths(self.formula(item))
            case Label():
                return self.label(Label(item.index, self.style.glossary.of_class(item.name)))
            case float():
                return self.figure(numbers.fixed(item, decimals))
            case int() | np.integer():
                return self.figure(f"{item:,}" if item >= 10_000 else str(item))
            case Share():
                return self.text(numbers.fixed(100 * item.value, max(decimals - 2, 1)) + "%")
            case Contrasted():
                rounded = numbers.significant if item.fine else numbers.fixed
                return self.figure(numbers.apart(item.value, item.rival, decimals, rounded))
            case Cut():
                return self.figure(numbers.threshold(item.value, item.below, item.above))
            case Movable():
                return self.inline(item.shown)
            case Symbol():
                return self.maths(self.symbol(item))
            case Link():
                return self.link(item)
            case Equation():
                return self.equation(item)
        return self("test.comma").join(map(self.inline, item))

    def message(self, message: Message) -> str:
        pieces = []
        for words, blank, forms in template(message.key, self.style.language):
            pieces.append(self.prose(words))
            if blank and forms:
                amount = message.args[blank]
                is_one = self.digits(amount) == "1" if isinstance(amount, Term) else amount == 1  # as it is printed
                pieces.append(self.text(forms.split("|")[not is_one]))
            elif blank:
                pieces.append(self.inline(message.args[blank]))
        return "".join(pieces)

    def label(self, label: Label) -> str:
        return self.users_text(label.name)

    def link(self, link: Link) -> str:
        return "" if link.action else self.inline(link.text)

    def figure(self, digits: str) -> str:
        """A number in a sentence."""
        return self.maths(self.number(digits))

    def maths(self, formula: str) -> str:
        return formula

    def words_in_maths(self, item: Inline) -> str:
        return self.inline(item)

    def symbol(self, symbol: Symbol) -> str:
        notation = NOTATIONS[self.style.notation]
        rows = self.words_in_maths(Message("test.root") if symbol.rows is None else symbol.rows)
        if symbol.quantity in notation and self.style.notation in WITH_A_SET:
            rows = self.words_in_maths("D") + ("" if symbol.rows is None else self.subscript(rows))
        spelling = notation.get(symbol.quantity) or COMMON.get(symbol.quantity)
        if spelling is None:
            name = self.words_in_maths(Message(f"quantity.{symbol.quantity}"))
            return name if symbol.rows is None else name + self.brackets(rows, tall=False)
        blanks = {"{D}": rows, "{a}": self.words_in_maths(symbol.attribute or "")}
        for blank in re.findall(r"\{(?![aD]\}).*?\}", spelling):
            if blank == "{after}":
                blanks[blank] = self.words_in_maths(Message("test.after"))
            else:
                blanks[blank] = "" if symbol.rows is None else self.words_in_maths(blank[1:-2]) + rows
        return self._spelled(spelling, blanks)

    def _spelled(self, spelling: str, blanks: dict[str, str]) -> str:
        return "".join(
            self.subscript(self._spelled(part[2:-1], blanks))
            if part.startswith("_[")
            else (blanks[part] if part in blanks else self.words_in_maths(part))
            for part in _SYMBOL_PARTS.split(spelling)
            if part
        )

    def digits(self, leaf: Term) -> str:
        return self.rounded_as(leaf.kind, leaf.value)

    def rounded_as(self, kind: str, value: float) -> str:
        if kind in ("count", "tally"):
            return numbers.weight(value, self.style.decimals)
        if kind == "fine":
            return numbers.significant(value, self.style.decimals)
        return numbers.fixed(value, self.style.decimals) if kind == "result" else numbers.exact(value)

    def sides(self, equation: Equation) -> tuple[str, list[str], str, str]:
        """The symbol, the working, the sign before the result (≈ if the rounded working misses it), and the result."""
        term, shown = equation.term, equation.result
        working = [self.formula(term, in_symbols=True)] if equation.in_symbols else []
        if term.operands:
            working.append(self.formula(term))
        by_hand = term.redone(lambda leaf: float(self.digits(leaf).replace("–", "nan")))
        exact = self.digits(Term(by_hand, shown.kind)) == self.digits(shown)
        self.rounded |= not exact
        if equation.symbol.quantity == "accuracy":
            return self.symbol(equation.symbol), working, "=", self.words_in_maths(Share(shown.value))
        return self.symbol(equation.symbol), working, "=" if exact else "≈", self.leaf(shown)

    def equation(self, equation: Equation) -> str:
        symbol, working, sign, result = self.sides(equation)
        return self.maths(self.operator("=").join([symbol, *working]) + self.operator(sign) + result)
