"""Lines and formulas as LaTeX."""

import re

from ..explain.blocks import Equation, Inline
from .writer import Writer

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **{character: "\\" + character for character in "{}$&#_%"},
    **dict.fromkeys("\n\r\t", " "),
}
# Text fonts lack these.
_SIGNS = {
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∈": r"\in", "∉": r"\notin", "→": r"\to", "−": "-"},
    **{"α": r"\alpha", "χ": r"\chi", "Δ": r"\Delta", "ȳ": r"\bar y", "ŷ": r"\hat y", "²": "{}^2", "₂": "{}_2"},
    **{"ε": r"\varepsilon", "λ": r"\lambda", "γ": r"\gamma", "Σ": r"\Sigma"},
    **{"×": r"\times", "√": r"\surd", "✓": r"\surd", "✗": r"\times", "…": r"\dots"},
}
_ESCAPES = str.maketrans(_SPECIAL | {sign: f"${command}$" for sign, command in _SIGNS.items()})


class LatexWriter(Writer):
    stacks_fractions = True

    def text(self, text: str) -> str:
        return text.translate(_ESCAPES)

    def chain(self, equation: Equation) -> str:
        """An equation without delimiters, to paste into a slide."""
        return self.equation(equation)[2:-2]

    def maths(self, formula: str) -> str:
        return rf"\({formula}\)"

    def words_in_maths(self, item: Inline) -> str:
        return rf"\text{{{self.inline(item)}}}"

    def number(self, digits: str) -> str:
        plain = digits.replace(",", "{,}").replace("–", r"\text{--}")
        return re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", plain)

    def operator(self, sign: str) -> str:
        return f" {_SIGNS.get(sign, sign)} "

    def minus(self) -> str:
        return "-"

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac{{{above}}}{{{below}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def subscript(self, text: str) -> str:
        return f"_{{{text}}}"

    def brackets(self, inner: str, tall: bool) -> str:
        return rf"\bigl({inner}\bigr)" if tall else f"({inner})"

    def log2(self, argument: str) -> str:
        return rf"\log_2 {argument}"

    def function(self, name: str, argument: str) -> str:
        return rf"\{name} {argument}"

    def root(self, inner: str) -> str:
        return rf"\sqrt{{{inner}}}"

    def ellipsis(self) -> str:
        return r"\cdots"
