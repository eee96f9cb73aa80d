"""From a recorded computation to a formula: where brackets, signs and fractions go."""

from dataclasses import replace

from ..explain.terms import LOGARITHMS, Symbol, Term

# How tightly each kind of term holds together. A part gets brackets where its place asks for more than it has.
SUM, PRODUCT, FUNCTION, ATOM = range(4)
BINDING = {"sum": SUM, "minus": SUM, "negative": SUM, "times": PRODUCT, "over": PRODUCT}
BINDING |= dict.fromkeys(LOGARITHMS.values(), FUNCTION)


class Typesetter:
    """Lays formulas out, with the marks of plain text."""

    stacks_fractions = False

    def formula(self, term: Term, in_symbols: bool = False) -> str:
        def part(operand: Term, needs: int = SUM) -> str:
            written = self.formula(operand, in_symbols)
            needs_brackets = _binding(operand) < needs and not (in_symbols and operand.symbol)
            return self.brackets(written, _has_fraction(operand)) if needs_brackets else written

        first, *rest = term.operands or (term,)
        match term.kind:
            case "sum":
                signed = (("−", plain) if (plain := _unsigned(each)) else ("+", each) for each in rest)
                return part(first) + "".join(self.operator(sign) + part(each, PRODUCT) for sign, each in signed)
            case "minus":
                taken = rest[0].operands if rest[0].kind == "sum" else rest
                return part(first) + "".join(self.operator("−") + part(each, PRODUCT) for each in taken)
            case "times":
                if plain := _unsigned(term):
                    return self.minus() + part(plain)
                is_bracketed = bool(rest[0].operands) and _binding(rest[0]) == SUM
                side_by_side = is_bracketed or rest[0].kind in (*LOGARITHMS.values(), "sqrt")
                return part(first, PRODUCT) + self.times(side_by_side) + part(rest[0], PRODUCT)
            case "over" if self.stacks_fractions:
                return self.fraction(part(first), part(rest[0]))
            case "over":
                return self.fraction(part(first, PRODUCT), part(rest[0], FUNCTION))
            case "power":
                small = self.formula(rest[0]) if not rest[0].operands else "/".join(map(part, rest[0].operands))
                return self.power(part(first, ATOM), small)
            case "exp":
                return self.power(self.words_in_maths("e"), part(first))
            case "negative":
                return self.minus() + part(first, PRODUCT)
            case "log2" | "ln" | "lg":
                # On one line, slides write log₂ 9/14 for an entropy. With other logarithms that would be misread.
                needs = PRODUCT if self.stacks_fractions or term.kind == "log2" else FUNCTION
                argument = part(first, needs) if first.operands else self.brackets(part(first), tall=False)
                return self.log2(argument) if term.kind == "log2" else self.function(term.kind, argument)
            case "sqrt":
                return self.root(part(first))
            case "max":
                listed = ", ".join(map(part, term.operands))
                return self.words_in_maths("max") + self.brackets(listed, tall=False)
            case "omitted":
                return self.ellipsis()
        return self.symbol(term.symbol) if in_symbols and term.symbol else self.leaf(term)

    def leaf(self, term: Term) -> str:
        return self.number(self.digits(term))

    def symbol(self, symbol: Symbol) -> str:
        raise NotImplementedError

    def digits(self, leaf: Term) -> str:
        raise NotImplementedError

    def words_in_maths(self, item: str) -> str:
        raise NotImplementedError

    def number(self, digits: str) -> str:
        return digits.replace("-", "−")

    def operator(self, sign: str) -> str:
        return f" {sign} "

    def minus(self) -> str:
        return "−"

    def times(self, side_by_side: bool) -> str:
        return " " if side_by_side else self.operator("×")

    def fraction(self, above: str, below: str) -> str:
        return f"{above}/{below}" if above.isdigit() and below.isdigit() else f"{above} / {below}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}²" if exponent == "2" else f"{base}^({exponent})"

    def subscript(self, text: str) -> str:
        return f"_{text}" if len(text) == 1 or text.isalnum() else f"[{text}]"

    def brackets(self, inner: str, tall: bool) -> str:
        return f"({inner})"

    def log2(self, argument: str) -> str:
        return f"log₂ {argument}"

    def function(self, name: str, argument: str) -> str:
        return f"{name} {argument}"

    def root(self, inner: str) -> str:
        return f"√({inner})"

    def ellipsis(self) -> str:
        return "…"


def _binding(term: Term) -> int:
    if not term.operands:
        return SUM if term.value < 0 and term.kind != "omitted" else ATOM
    return SUM if _unsigned(term) else BINDING.get(term.kind, ATOM)


def _unsigned(term: Term) -> Term | None:
    """The term without its leading minus sign, if it has one."""
    if term.kind == "negative":
        return term.operands[0]
    if term.kind == "times" and (first := _unsigned(term.operands[0])):
        return replace(term, operands=(first, term.operands[1]))
    return None


def _has_fraction(term: Term) -> bool:
    return term.kind == "over" or any(map(_has_fraction, term.operands))
