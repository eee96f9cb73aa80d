"""Blocks for a screen: terms tell their meaning, counts point at their rows, and numbers follow a dragged cut.

`assets/pointing.js` and `assets/dots.js` bring the markup to life.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

from ..explain.blocks import Beside, Block, Grid, Inline, Line, Link, Movable, Sorting, Strip
from ..explain.terms import Symbol, Term
from .dots import row_name, sorting_html, strip_html
from .html import HtmlWriter
from .meanings import symbol_meaning, terms_in
from .style import Style


class ScreenWriter(HtmlWriter):
    """For one screen, on which a term is explained where it first appears."""

    def __init__(self, style: Style = Style()) -> None:  # noqa: B008 (frozen, so safe to share)
        super().__init__(style)
        self.slots: list[list[str]] = []
        """Whatever follows a dragged cut, as it reads at each."""
        self._slot_of: dict[object, int] = {}
        self._met: set[object] = set()
        self._is_nested = False

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Within something that can be pressed, nothing else can."""
        before, self._is_nested = self._is_nested, True
        yield
        self._is_nested = before

    def slot(self, key: object, readings: Iterable[str]) -> int:
        if key not in self._slot_of:
            self._slot_of[key] = len(self.slots)
            self.slots.append(list(readings))
        return self._slot_of[key]

    def block(self, block: Block) -> str:
        if isinstance(block, Sorting):
            return sorting_html(block, self)
        if isinstance(block, Beside) and all(
            isinstance(each, Sorting) and each.role == "aside" for each in block.blocks
        ):
            return f'<div class="ct-beside ct-pictures">{self.blocks(block.blocks)}</div>'
        return strip_html(block, self) if isinstance(block, Strip) else super().block(block)

    def inline(self, item: Inline) -> str:
        if isinstance(item, Movable):
            slot = self.slot(id(item), map(self.inline, item.series))
            return f'<span data-slot="{slot}">{self.inline(item.shown)}</span>'
        return super().inline(item)

    def leaf(self, term: Term) -> str:
        written = super().leaf(term)
        if term.series is None:
            return written
        readings = (self.number(self.rounded_as(term.kind, value)) for value in term.series.tolist())
        return f'<span data-slot="{self.slot((term.kind, term.series.tobytes()), readings)}">{written}</span>'

    def formula(self, term: Term, in_symbols: bool = False) -> str:
        part, whole = term.operands if term.kind == "over" else (term, term)
        if part.rows is None or self._is_nested:
            return super().formula(term, in_symbols)
        with self.nested():
            written = super().formula(term, in_symbols)
        among = "" if whole is part else f' data-among="{row_name(whole.rows or part.rows)}"'
        stop = ' tabindex="0"' if self._is_first(part.rows) else ""
        return f'<span data-rows="{row_name(part.rows)}"{among}{stop}>{written}</span>'

    def prose(self, words: str) -> str:
        if self._is_nested:
            return self.text(words)
        return "".join(
            _explained(self.text(piece), self.text(meaning))
            if meaning and self._is_first(meaning)
            else self.text(piece)
            for piece, meaning in terms_in(words, self.style.language)
        )

    def symbol(self, symbol: Symbol) -> str:
        is_new = not self._is_nested and self._is_first(symbol.quantity)
        with self.nested():
            written = super().symbol(symbol)
        meaning = symbol_meaning(symbol) if is_new else None
        return _explained(written, HtmlWriter(self.style).blocks(meaning)) if meaning else written

    def link(self, link: Link) -> str:
        with self.nested():
            return super().link(link)

    def line_attributes(self, line: Line) -> str:
        return super().line_attributes(line) + (f' data-row="{row_name(line.rows)}"' if line.rows else "")

    def below_grid(self, grid: Grid) -> str:
        if not grid.spare_columns:
            return ""
        with self.nested():
            words = f"<span>{self('picture.other_criteria')}</span><span>{self('picture.fewer_criteria')}</span>"
        return f'<button type="button" class="ct-link ct-more" data-command="scores">{words}</button>'

    def _is_first(self, thing: object) -> bool:
        is_first = thing not in self._met
        self._met.add(thing)
        return is_first


def _explained(term: str, meaning: str) -> str:
    return f'<span class="ct-term" role="button" tabindex="0" data-meaning="{escape(meaning)}">{term}</span>'
