"""The learner's rows, as the steps show them."""

from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset, Ints
from ..learn.rows import UNKNOWN, Rows
from ..learn.splits import Split
from ..learn.tree import Node, Tree
from ..messages import Message
from .blocks import Grid, Inline, Line
from .names import cell, datum, labels, target_value
from .terms import Term, Which, count, fine

WHOLE_TABLE = 24
"""A table of up to so many rows is shown whole, with the rows of other nodes greyed at its end."""
LISTED_ROWS = 20
LISTED_COLUMNS = 12


def rows_grid(data: Dataset, rows: Rows, attribute: int | None = None, branch: Ints | None = None) -> Grid:
    """The rows at a node, with the column under test marked. Given each one's `branch`, they are grouped by it."""
    if data.only_counts:
        return replace(counts_grid(data, rows), repeats_table=True)
    columns = list(range(min(len(data.attributes), LISTED_COLUMNS)))
    if attribute is not None and attribute not in columns:
        columns[-1] = attribute
    weighted, is_whole = weight_heading(data, rows), len(data) <= WHOLE_TABLE

    def line(place: int, starts_group: bool) -> Line:
        row = rows.row[place]
        cells = row_cells(data, row, columns) + (_weight_cell(data, rows, place) if weighted else ())
        return Line(cells, "cut" if starts_group else "", _which(data, row, None if branch is None else branch[place]))

    groups = _groups(np.zeros_like(rows.row) if branch is None else branch, WHOLE_TABLE if is_whole else LISTED_ROWS)
    lines = [line(place, at > 0 and place == group[0]) for at, group in enumerate(groups) for place in group]
    lines += left_out(len(rows.row) - len(lines))
    if is_whole:
        elsewhere = np.setdiff1d(np.arange(len(data)), rows.row).tolist()
        lines += (Line(row_cells(data, row, columns) + (("",) if weighted else ()), "faint") for row in elsewhere)
    marked = None if attribute is None else 1 + columns.index(attribute)
    return Grid(row_header(data, columns, weighted), tuple(lines), marked, repeats_table=True)


def _weight_cell(data: Dataset, rows: Rows, place: int) -> tuple[Inline, ...]:
    row, weight = rows.row[place], rows.weight[place]
    return (own_weight(data, row) if weight == data.weights[row] else ()) or (count(weight),)


def counts_grid(data: Dataset, rows: Rows) -> Grid:
    """All that is known of rows that only stand in for counts."""
    counts = np.bincount(data.y[rows.row], rows.weight, len(data.classes))
    cells = (count(weight, Which(label=at)) for at, weight in enumerate(counts))
    return Grid((data.target.name, *labels(data)), (Line((Message("rows.rows"), *cells)),))


def _groups(branch: Ints, most: int) -> list[list[int]]:
    """The places of each branch's rows, with those that have no branch last. Of too many, the first few of each."""
    present = sorted(np.unique(branch).tolist(), key=lambda each: each == UNKNOWN)[:most]
    each_at_most = most if len(branch) <= most else most // len(present)
    return [np.flatnonzero(branch == each)[:each_at_most].tolist() for each in present]


def _which(data: Dataset, row: int, branch: int | None) -> Which:
    return Which(None if branch is None else int(branch), None if data.is_regression else int(data.y[row]))


def as_listed(tree: Tree, attribute: int) -> Dataset:
    """The rows as the algorithm saw them, unless filling in or rounding would make a day or a rank that is none."""
    column = tree.data.attributes[attribute]
    return tree.data if column.dates or column.ranks else tree.seen


def sorted_grid(tree: Tree, rows: Rows, split: Split, with_cut: bool = True) -> Grid:
    """The rows in order of a numeric attribute: around its cut, or from the lowest and with no sign of the cut."""
    data, values = as_listed(tree, split.attribute), tree.seen.values[split.attribute, rows.row]
    order = values.argsort(kind="stable")
    first_high = int(values[order].searchsorted(split.above)) if with_cut else None
    window = around(first_high or 0, len(order))
    weighted = weight_heading(data, rows)

    def line(place: int) -> Line:
        cells = row_cells(data, rows.row[order[place]], [split.attribute])
        if weighted:
            cells += _weight_cell(data, rows, order[place])
        if np.isnan(values[order[place]]):
            return Line(cells, "faint", _which(data, rows.row[order[place]], UNKNOWN))
        branch = None if first_high is None else int(place >= first_high)
        return Line(cells, "cut" if place == first_high else "", _which(data, rows.row[order[place]], branch))

    lines = *left_out(window.start), *map(line, window), *left_out(len(order) - window.stop)
    return Grid(row_header(data, [split.attribute], weighted), lines, 1)


def rows_in(node: Node, rows: Rows) -> Term:
    """How many rows a node holds. Weights that are not counts do not enter into that."""
    data = node.tree.data
    return count((rows.weight / data.weights[rows.row]).sum() if data.has_proportions else node.weight)


def weight_heading(data: Dataset, rows: Rows | None = None) -> tuple[Message, ...]:
    """Of the column that says how much there is of each row, if one is needed. Parts of rows have no count."""
    if rows is not None and (rows.weight != data.weights[rows.row]).any():
        return (Message("rows.weight"),)
    return () if data.given_weights is None else (Message("rows.count" if data.has_counts else "rows.weight"),)


def own_weight(data: Dataset, row: int) -> tuple[Inline, ...]:
    """The cell, if any, under `weight_heading(data)`. It is as the table gives it, since the working starts from it."""
    return () if data.given_weights is None else (datum(data, data.weights[row]),)


def row_header(data: Dataset, columns: list[int], weighted: tuple[Message, ...] = ()) -> tuple[Inline, ...]:
    names: tuple[Inline, ...] = (
        Message("rows.number"),
        *(data.attributes[column].name for column in columns),
        *([Message("quantity.cover")] if _has_covers(data) else []),
        data.target.name,
    )
    return (*names, *weighted)


def row_cells(data: Dataset, row: int, columns: list[int]) -> tuple[Inline, ...]:
    cells = (cell(data.attributes[column], float(data.values[column, row])) for column in columns)
    cover = [fine(data.covers[row])] if data.covers is not None and _has_covers(data) else []
    return int(data.row_numbers[row]), *cells, *cover, target_value(data, float(data.y[row]))


def _has_covers(data: Dataset) -> bool:
    """Those of a numeric target are all 1, and not worth a column."""
    return data.covers is not None and bool(data.covers[0] != 1)


def around(place: int, length: int) -> range:
    """All places of a short list; of a long one, a few on either side of `place`."""
    size = length if length <= LISTED_ROWS else LISTED_ROWS // 2
    start = min(max(place - size // 2, 0), length - size)
    return range(start, start + size)


def left_out(number: int) -> tuple[Line, ...]:
    return (Line((Message("rows.more", count=number),), "gap"),) if number > 0 else ()


def without_last_column(grid: Grid) -> Grid:
    return replace(grid, spare_columns=(len(grid.header) - 1,)).without_spare_columns()
