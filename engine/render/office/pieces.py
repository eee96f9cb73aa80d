"""Blocks as the pieces of a slide, each measured, so that they can be stacked without touching."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from ...explain.blocks import Beside, Block, Curve, Diagram, Equation, Grid, Inline, Plot, Say, Sorting, Strip
from ...messages import Message
from ..style import Style
from ..writer import Writer
from .charts import chart_shapes
from .dot_shapes import sorting_shapes, strip_shapes
from .drawing import Area, Box, Shape
from .equations import INDENT, Formula, OmmlWriter
from .measure import LEADING, Extent, shortened, wrapped
from .runs import INK, LIT, SOFT, RunWriter, styled
from .tables import PADDING, Table, table_of
from .tree_shapes import tree_shapes

ROW_PADDING, GAP = 0.4, 0.55
"""In ems."""
SQUEEZE, LEAST_SCALE = 0.88, 0.72
"""An equation's type shrinks so far if that keeps it on one line, and so far if that keeps a fraction whole."""
SMALL_PRINT, SMALLEST_TABLE, PICTURE_TYPE, CELL_LINES = 0.8, 9, 12, 3


@dataclass(frozen=True)
class PlacedTable:
    area: Area
    table: Table
    size: float
    widths: Sequence[float]
    heights: Sequence[float]


@dataclass(frozen=True)
class PlacedFormula:
    area: Area
    formula: Formula
    size: float


@dataclass(frozen=True)
class Figure:
    """Shapes that move as one. They are placed from its own top left corner."""

    area: Area
    shapes: Sequence[Shape]
    description: str


Item: TypeAlias = Box | PlacedTable | PlacedFormula | Figure


class Piece(NamedTuple):
    """What has to be on one slide. It starts at the origin."""

    items: tuple[Item, ...]

    @property
    def width(self) -> float:
        return max(item.area.right for item in self.items)

    @property
    def height(self) -> float:
        return max(item.area.bottom for item in self.items)

    def at(self, left: float, top: float) -> tuple[Item, ...]:
        return tuple(replace(item, area=item.area.moved(left, top)) for item in self.items)


def stacked(pieces: Iterable[Piece], gap: float) -> Piece:
    items, top = list[Item](), 0.0
    for piece in pieces:
        items += piece.at(0, top)
        top += piece.height + gap
    return Piece(tuple(items))


class Compositor:
    """Sets blocks in one size of type. No piece is larger than `room`."""

    def __init__(self, style: Style, size: float, room: Extent) -> None:
        self.size, self.room = size, room
        self.words, self.maths, self.plain = RunWriter(style), OmmlWriter(style, LEAST_SCALE), Writer(style)

    def pieces(self, block: Block) -> list[Piece]:
        match block:
            case Say():
                return self.sentence(block)
            case Equation():
                return self.equation(block, self.room.width)
            case Grid():
                return self.grid(block.without_spare_columns())
            case Beside():
                return self.beside(block.blocks)
        return [Piece((self.figure(block, Area(0, 0, *self._extent(block))),))]

    def sentence(self, say: Say) -> list[Piece]:
        is_verdict, is_aside = say.role == "verdict", say.role == "aside"
        size = max(self.size * SMALL_PRINT, 12) if is_aside else self.size
        margin = 0.6 * self.size if is_verdict else 0
        room, lines = self.room.width - 2 * margin, int((self.room.height - margin) / size / LEADING)
        runs = shortened(styled(self.words.runs(say.message), is_verdict), size, room, lines)
        area = Area(0, 0, self.room.width, wrapped(runs, size, room).height + margin)
        fill, ink = LIT if is_verdict else None, SOFT if is_aside else INK
        box = Box(area, fill, paragraphs=((runs, size),), align="l", margin=margin, colour=ink)
        return [Piece((box,))] if runs else []

    def equation(self, equation: Equation, room: float, named: bool = True) -> list[Piece]:
        """Each line has a box of its own shape, since LibreOffice stretches a formula to fill its box."""
        lines, formulas = [], self.maths.lines(equation, room / self.size / SQUEEZE, named)
        if len(formulas) > 1:
            formulas = self.maths.lines(equation, room / self.size, named)
        for number, formula in enumerate(formulas):
            indent, (width, above, below) = INDENT * self.size if number else 0, formula.size
            size = min(self.size, (room - indent) / width)
            lines.append(Piece((PlacedFormula(Area(indent, 0, width * size, (above + below) * size), formula, size),)))
        whole = stacked(lines, 2)
        return [whole] if whole.height <= self.room.height else lines

    def grid(self, grid: Grid) -> list[Piece]:
        """LibreOffice drops an equation that is in a cell, so those stand beside their rows or else below the table."""
        caption = self.sentence(Say(grid.caption, "aside")) if grid.caption else []
        equations = [line.cells[-1] for line in grid.lines if isinstance(line.cells[-1], Equation)]
        if equations and len(grid.header) > 1 and (beside := self._with_equations(grid)):
            return [*caption, beside]
        lines = tuple(replace(line, cells=tuple(map(_result_of, line.cells))) for line in grid.lines)
        first, *rest = self._tables(table_of(replace(grid, lines=lines), self.words))
        below = (piece for equation in equations for piece in self.equation(equation, self.room.width))
        return [stacked([*caption, first], 2), *rest, *below]

    def beside(self, blocks: Sequence[Block]) -> list[Piece]:
        gap = self.size
        if pictures := [block for block in blocks if isinstance(block, Sorting)]:
            width = min((self.room.width + gap) / len(pictures) - gap, 14 * self.size)
            areas = (Area(place * (width + gap), 0, width, 7.5 * self.size) for place in range(len(pictures)))
            return [Piece(tuple(map(self.figure, pictures, areas)))]
        shelves: list[Piece] = []
        for piece in (piece for block in blocks for piece in self.pieces(block)):
            if shelves and shelves[-1].width + gap + piece.width <= self.room.width:
                shelves[-1] = Piece(shelves[-1].items + piece.at(shelves[-1].width + gap, 0))
            else:
                shelves.append(piece)
        return shelves

    def figure(self, block: Curve | Plot | Diagram | Sorting | Strip, area: Area) -> Figure:
        inside = Area(0, 0, area.width, area.height)
        name: Inline
        match block:
            case Diagram():
                shapes, name = tree_shapes(block, inside, self.words), block.caption or Message("board.tree")
            case Sorting():
                size = 10 if block.role == "aside" else 14
                shapes = sorting_shapes(block, inside, size, self.words)
                name = Message("slides.sorting", names=(block.node.label, *(tray.label for tray in block.branches)))
            case Strip():
                shapes = strip_shapes(block, inside, PICTURE_TYPE, self.words)
                name = Message("slides.strip", attribute=block.attribute)
            case _:
                shapes, name = chart_shapes(block, inside, PICTURE_TYPE, self.words), (block.y_title, block.x_title)
        return Figure(area, shapes, self.plain.inline(name))

    def _extent(self, block: Block) -> Extent:
        if isinstance(block, Plot):
            return Extent(240, 240) if block.square else Extent(min(self.room.width, 440), 250)
        return Extent(min(self.room.width, 440), 145 if isinstance(block, Curve | Strip) else 250)

    def _tables(self, table: Table) -> Iterator[Piece]:
        """One that is too long goes in parts, each under the header."""
        size = self.size - 1
        while size > SMALLEST_TABLE and not table.fits(size, self.room.width, CELL_LINES):
            size -= 1
        widths = table.widths(size, self.room.width)
        table = table.shortened(size, widths, CELL_LINES)
        header, *heights = (height + ROW_PADDING * size for height in table.heights(size, widths))
        parts: list[list[int]] = [[]]
        for place, height in enumerate(heights):
            if parts[-1] and header + sum(heights[parts[-1][0] : place]) + height > self.room.height - 2 * self.size:
                parts.append([])
            parts[-1].append(place)
        for part in parts:
            rows = [(table.rows[0], header)] if table.has_header else []
            rows += ((table.rows[at + 1], heights[at]) for at in part)
            own = [height for _, height in rows]
            shown = Table(tuple(row for row, _ in rows), table.has_header)
            yield Piece((PlacedTable(Area(0, 0, sum(widths), sum(own)), shown, size, widths, own),))

    def _with_equations(self, grid: Grid) -> Piece | None:
        size, last = self.size - 1, len(grid.header) - 1
        counts = tuple(replace(line, cells=line.cells[:last]) for line in grid.lines)
        table = table_of(Grid(grid.header[:last], counts), self.words)
        widths = table.widths(size, self.room.width)
        left = sum(widths) + 2 * PADDING * size
        if left > 0.55 * self.room.width:
            return None
        heights = [height + ROW_PADDING * size for height in table.heights(size, widths)]
        room = Area(left, 0, self.room.width - left, heights[0])
        heading = shortened(styled(self.words.runs(grid.header[last]), bold=True), size, room.width)
        items: list[Item] = [Box(room, paragraphs=((heading, size),), align="l")]
        beside = Compositor(self.words.style, self.size, Extent(room.width, self.room.height))
        for place, line in enumerate(grid.lines, 1):
            for cell in line.cells[last:]:
                # The row and the heading already say what the symbol would.
                if isinstance(cell, Equation):
                    own = stacked(beside.equation(cell, room.width, named=False), 2)
                else:
                    own = stacked(beside.sentence(Say(cell, "aside")), 2)
                if own.items:
                    heights[place] = max(heights[place], own.height + 3)
                    items += own.at(left, sum(heights[:place]) + (heights[place] - own.height) / 2)
        placed = PlacedTable(Area(0, 0, sum(widths), sum(heights)), table, size, widths, heights)
        return Piece((placed, *items)) if sum(heights) <= self.room.height else None


def _result_of(cell: Inline) -> Inline:
    return cell.result if isinstance(cell, Equation) else cell
