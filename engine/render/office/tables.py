"""A `Grid` with its cells written out, and the widths and heights at which it fits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import starmap
from typing import NamedTuple

from ...explain.blocks import Equation, Grid, Inline, Line
from ...explain.document import BLANK, LONG_BLANK
from .measure import LEADING, longest_word, shortened, width_of, wrapped
from .runs import BEST, LIT, SOFT, Runs, RunWriter, styled

PADDING = 0.45
"""On either side of a cell's text, in ems."""
BLANK_WIDTH, WIDEST_WORD = 5, 11


class Cell(NamedTuple):
    runs: Runs
    span: int = 1
    fill: str | None = None
    is_left: bool = False
    is_blank: bool = False
    equation: Equation | None = None
    """What `runs` spell out."""


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    starts_group: bool = False


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    """The header first."""
    has_header: bool = True
    """Whether that says anything."""

    def widths(self, size: float, room: float) -> list[float]:
        """Where room is short the widest columns give way first, and words are broken last."""
        least, most = self.least(size), self.natural(size)
        if sum(least) >= room:
            return [width * room / sum(least) for width in least]
        for place in sorted(range(len(most)), key=lambda place: most[place] - least[place]):
            waiting = sum(low < high for low, high in zip(least, most, strict=True)) or 1
            least[place] = most[place] = min(most[place], least[place] + (room - sum(least)) / waiting)
        spanning = [width_of(row.cells[-1].runs, size) + 2 * PADDING * size for row in self.rows]
        lack = max(
            (need - sum(most[-row.cells[-1].span :]) for row, need in zip(self.rows, spanning, strict=True)), default=0
        )
        spare = max(min(lack, room - sum(most)), 0) / len(most)
        return [width + spare for width in most]

    def fits(self, size: float, room: float, lines: int) -> bool:
        """With no word broken, and no cell of more than so many lines."""
        return (
            sum(self.least(size)) <= room and max(self.heights(size, self.widths(size, room))) <= lines * size * LEADING
        )

    def natural(self, size: float) -> list[float]:
        def width(cell: Cell) -> float:
            return BLANK_WIDTH * size if cell.is_blank else width_of(cell.runs, size)

        return self._by_column(width, size)

    def least(self, size: float) -> list[float]:
        def width(cell: Cell) -> float:
            return 2 * size if cell.is_blank else min(longest_word(cell.runs, size), WIDEST_WORD * size)

        return self._by_column(width, size)

    def heights(self, size: float, widths: list[float]) -> list[float]:
        """Of each row's text."""
        return [
            max(
                wrapped(cell.runs, size, _room(cell, widths[place:], size)).height
                for place, cell in enumerate(row.cells)
            )
            for row in self.rows
        ]

    def shortened(self, size: float, widths: list[float], lines: int) -> "Table":
        """With no cell of more than so many lines."""

        def cut(place: int, cell: Cell) -> Cell:
            return cell._replace(runs=shortened(cell.runs, size, _room(cell, widths[place:], size), lines))

        return replace(
            self, rows=tuple(row._replace(cells=tuple(starmap(cut, enumerate(row.cells)))) for row in self.rows)
        )

    def _by_column(self, width: Callable[[Cell], float], size: float) -> list[float]:
        """The widest of each column's own cells, with their padding."""
        columns = (
            [row.cells[place] for row in self.rows if place < len(row.cells) and row.cells[place].span == 1]
            for place in range(len(self.rows[0].cells))
        )
        return [max(map(width, column)) + 2 * PADDING * size + 1 for column in columns]


def _room(cell: Cell, widths: list[float], size: float) -> float:
    return max(sum(widths[: cell.span]) - 2 * PADDING * size, size)


def table_of(grid: Grid, write: RunWriter) -> Table:
    def cell(line: Line, place: int, item: Inline, is_header: bool) -> Cell:
        span = 1 + (len(grid.header) - len(line.cells) if place == len(line.cells) - 1 else 0)
        is_blank, equation = item in (BLANK, LONG_BLANK), item if isinstance(item, Equation) else None
        runs = () if is_blank else write.runs(item)
        runs = styled(runs, is_header or line.mark == "best", SOFT if line.mark in ("faint", "gap") else None)
        fill = BEST if line.mark == "best" else LIT if place == grid.marked_column and span == 1 else None
        return Cell(runs, span, fill, not place or span > 1 or bool(equation), is_blank, equation)

    def row(line: Line, is_header: bool = False) -> Row:
        return Row(tuple(cell(line, *each, is_header) for each in enumerate(line.cells)), line.mark == "cut")

    return Table((row(Line(grid.header), is_header=True), *map(row, grid.lines)), any(grid.header))
