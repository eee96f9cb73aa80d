"""Reading further rows the way the training table was read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..messages import Message, Refusal
from .bins import bin_indices
from .choices import Choices, Note
from .counts import counted_rows, with_counts
from .dataset import Bools, Column, Dataset, Floats, Ints
from .infer.field import Field
from .infer.kinds import mark_notes, reading_notes
from .infer.numbers import MISSING_MARKS, NumberStyle, looks_like_number, read_numbers
from .infer.summary_rows import data_rows
from .limits import MAX_TARGET
from .table import Table, stand_in_name
from .text import counterparts, factorize, is_among, is_filled, loose_name, loosely, some_names, text_of

_SHOWN = 5
_SAMPLE = 50

Placing = dict[int, str]
"""The training table's name for each column that has one, by its place."""


@dataclass(frozen=True, eq=False)
class NewRows:
    values: Floats
    """As `Dataset.values`. Whatever the training table never had is NaN."""
    notes: tuple[Note, ...]
    unseen: Bools
    """The cells that held a value, but are treated as unknown."""


@dataclass(frozen=True)
class Layout:
    """What it takes to read another table like the training table."""

    names: tuple[str, ...]
    attributes: tuple[Column, ...]
    target: Column
    choices: Choices
    styles: dict[str, NumberStyle]
    """For the columns that were read as numbers."""
    merged: tuple[str, ...]
    """The columns in which Sunny and sunny were one value, by choice or by a guess."""
    counts: tuple[str, ...] = ()
    """The column of the rows' counts, or one for each class."""


def match_dataset(table: Table, layout: Layout) -> tuple[Dataset, list[Note]]:
    """Validation or test rows. A class that training never saw is added to their own classes, so it counts as wrong."""
    table, target = aligned(table, layout), layout.target
    by_class = len(layout.counts) > 1 and target.name not in table.names
    for name in layout.counts if by_class else (target.name,):
        if name not in table.names:
            raise Refusal("data.no_target_column", table=table.name, column=name)
    rows, notes = data_rows(table, layout.choices)
    if not by_class:
        field = _field(table, target.name, rows, layout)
        rows, more = labelled_rows(field, ~np.isnan(field.finite) if target.is_numeric else field.known)
        notes += more
    counts = None
    if by_class or (len(layout.counts) == 1 and layout.counts[0] in table.names):
        try:
            rows, counts, more = counted_rows([Field(table, name, rows, layout.choices) for name in layout.counts])
        except Refusal as refusal:
            raise Refusal("data.in_table", table=table.name, note=refusal.message) from refusal
        notes += more
    elif len(layout.counts) == 1:
        notes.append(Note(Message("data.no_count_column", column=layout.counts[0])))
    y = np.zeros(len(rows))
    if not by_class:
        target, y, more = _classes_or_numbers(_field(table, target.name, rows, layout), target)
        notes += more
    matched = match_rows(table, layout, rows)
    data = with_counts(Dataset(layout.attributes, matched.values, target, checked_target(target, y), rows + 1), counts)
    notes = [*map(Note, table.notes), *notes, *matched.notes]
    return data, [
        replace(note, message=Message("data.in_table", table=table.name, note=note.message)) for note in notes
    ]


def _classes_or_numbers(field: Field, target: Column) -> tuple[Column, Floats, list[Note]]:
    y, notes = _encode(field, target)
    if not target.is_numeric and (new := field.known & np.isnan(y)).any():
        notes.append(_note_on("data.unseen_class", field, new))
        words, codes = factorize(field.text.filter(new))
        y[new] = len(target.levels) + codes
        target = replace(target, levels=(*target.levels, *words.to_pylist()))
    return target, y, notes


def labelled_rows(target: Field, usable: Bools) -> tuple[Ints, list[Note]]:
    """The table's rows that have a target, and a note on the others."""
    if not usable.any():
        raise Refusal("data.empty_target", column=target.name)
    if usable.all():
        return target.rows, []
    count, row = int((~usable).sum()), target.row_number(int(np.argmin(usable)))
    return target.rows[usable], [Note(Message("data.skipped_rows", count=count, row=row, column=target.name))]


def checked_target(target: Column, y: Floats) -> Floats | Ints:
    if not target.is_numeric:
        return y.astype(np.intp)
    if np.abs(y).max() > MAX_TARGET:
        raise Refusal("data.huge_target", column=target.name, limit=f"{MAX_TARGET:g}")
    return y


def aligned(table: Table, layout: Layout) -> Table:
    """The table under the training table's names: despite their case, or by position if it has no header."""
    names, attributes, target = layout.names, layout.attributes, layout.target
    wanted = [*(column.name for column in attributes), target.name]
    if table.names != tuple(map(stand_in_name, range(len(table.names)))):
        free = {loose_name(name): name for name in (*wanted, *layout.counts) if name not in table.names}
        renamed = [name if name in names else free.pop(loose_name(name), name) for name in table.names]
        return table if tuple(renamed) == table.names else replace(table, frame=table.frame.set_axis(renamed, axis=1))
    if list(table.names) == wanted[:-1]:
        return table
    orders = names, [name for name in names if name != target.name], wanted, wanted[:-1]
    placing = _best_placing(table, orders, {column.name: column for column in (*attributes, target)})
    if placing is None:
        return table
    return replace(table, frame=table.frame.iloc[:, list(placing)].set_axis(list(placing.values()), axis=1))


def _best_placing(table: Table, orders: Sequence[Sequence[str]], columns: dict[str, Column]) -> Placing | None:
    """Of the ways to lay these orders over the columns, the first under which the most cells make sense."""
    width = len(table.names)
    filled = [place for place, name in enumerate(table.names) if is_filled(table.text(name)).any()] or [0]
    sample = table.sample(_SAMPLE)
    cells = [
        [cell for cell in sample.text(name).to_pylist() if cell not in {"", *MISSING_MARKS}] for name in table.names
    ]
    levels = {name: set(map(loosely, column.levels)) for name, column in columns.items() if column.levels}

    def fits(cell: str, name: str) -> bool:
        takes_numbers = columns[name].is_numeric or bool(columns[name].edges)
        return loosely(cell) in levels.get(name, ()) or (takes_numbers and looks_like_number(cell))

    def misfits(placing: Placing) -> int:
        return sum(not fits(cell, name) for place, name in placing.items() if name in columns for cell in cells[place])

    def is_anchored(placing: Placing) -> bool:
        return any(name in levels and cells[place] for place, name in placing.items()) and not misfits(placing)

    def shifted(order: Sequence[str], shift: int) -> Placing:
        return {place: order[place - shift] for place in range(width) if 0 <= place - shift < len(order)}

    placings = [shifted(order, 0) for order in orders if len(order) == width]
    placings += [shifted(order, 0) for order in orders if filled[-1] < len(order) < width]
    placings += [dict(zip(filled, order, strict=True)) for order in orders if len(order) == len(filled)]
    best = min(placings, key=misfits, default=None)
    if best is not None and misfits(best) < 2:
        return best
    # A workbook does not keep empty columns at its edges. Only known categories can show where such rows belong.
    for order in orders:
        shifts = sorted(range(filled[-1] + 1 - len(order), filled[0] + 1), key=abs)[:_SAMPLE]
        placings += filter(is_anchored, (shifted(order, shift) for shift in shifts))
    return min(placings, key=misfits, default=None)


def match_rows(table: Table, layout: Layout, rows: Ints) -> NewRows:
    """The attributes of these rows of a table that is `aligned` already."""
    absent = tuple(column.name for column in layout.attributes if column.name not in table.names)
    if len(absent) == len(layout.attributes):
        raise Refusal("data.no_matching_columns", table=table.name, columns=absent[: 2 * _SHOWN])
    notes = [Note(Message("data.absent_columns", count=len(absent), columns=absent))] if absent else []
    if absent and (strange := [name for name in table.names if name not in layout.names]):
        notes.append(Note(Message("data.strange_columns", count=len(strange), columns=some_names(strange, _SHOWN))))
    values = np.full((len(layout.attributes), len(rows)), np.nan)
    unseen = np.zeros(values.shape, np.bool_)
    fields = []
    for index, column in enumerate(layout.attributes):
        if column.name in absent:
            continue
        fields.append(field := _field(table, column.name, rows, layout))
        values[index], more = _encode(field, column)
        notes += more
        unseen[index] = field.known & np.isnan(values[index])
        if unseen[index].any():
            needs_number = (column.is_numeric or column.edges) and not column.ranks
            key = "data.not_dates" if column.dates else "data.not_numbers" if needs_number else "data.unseen"
            notes.append(_note_on(key, field, unseen[index]))
    # A change to the choices would alter the tree, which is no way to mend further rows.
    notes += (Note(note.message) for note in mark_notes(fields, layout.choices))
    return NewRows(values, tuple(notes), unseen)


def _field(table: Table, name: str, rows: Ints, layout: Layout) -> Field:
    choices, style = replace(layout.choices, merged=layout.merged), layout.styles.get(name, NumberStyle())
    return Field(table, name, rows, choices, style=style, as_written=True)


def _encode(field: Field, column: Column) -> tuple[Floats, list[Note]]:
    if column.is_numeric:
        return field.finite, reading_notes(field)
    if column.edges and (field.given_numbers is not None or not is_among(field.text, column.levels).any()):
        return bin_indices(column, field.finite), reading_notes(field)
    words, codes = field.categories
    cells = np.nan_to_num(codes, nan=-1).astype(np.intp)
    indices = list(map(counterparts(column.levels), words))
    values: Floats = np.array([*indices, np.nan])[cells]
    notes = []
    pairs = ((at, column.levels[int(index)]) for at, index in enumerate(indices) if not np.isnan(index))
    respelled = next(((at, level) for at, level in pairs if level != words[at]), None)
    if respelled and column.name not in field.choices.merged:
        at, level = respelled
        row = field.row_number(int(np.argmax(cells == at)))
        notes.append(Note(Message("data.matched", column=field.name, value=words[at], level=level, row=row)))
    if (strange := field.known & np.isnan(values)).any():
        numbers = field.finite[strange]
        values[strange] = bin_indices(column, numbers) if column.edges else _equal_levels(column, numbers)
    if column.takes_others:
        values[field.known & np.isnan(values)] = len(column.levels) - 1
    return values, notes


def _equal_levels(column: Column, numbers: Floats) -> list[float]:
    """Spreadsheets turn 2.0 into 2 and 007 into 7, so a number is the one category that has its value."""
    index_of: dict[float, float] = {}
    for index, number in enumerate(read_numbers(text_of(column.levels)).values.tolist()):
        index_of[number] = np.nan if number in index_of else index
    return [index_of.get(number, np.nan) for number in numbers.tolist()]


def _note_on(key: str, field: Field, cells: Bools) -> Note:
    words = field.text.filter(cells).unique()
    shown = some_names(words[: _SHOWN + 1].to_pylist(), _SHOWN)
    row = field.row_number(int(np.argmax(cells)))
    return Note(Message(key, column=field.name, values=shown, count=len(words), row=row))
