"""Columns that say how many rows a line of the table stands for, or how much it weighs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..messages import Message, Refusal
from .choices import Note
from .dataset import Column, Dataset, Floats, Ints
from .infer.field import Field
from .limits import MAX_CLASSES, MAX_COUNT
from .table import column_names
from .text import matches


def _read_counts(fields: Sequence[Field]) -> Floats:
    """Each row's (down) count in each of the columns (across). An empty cell or a dash is 0."""
    columns = []
    for field in fields:
        counts = field.numbers.values
        words = field.words & ~matches(field.text, "[-–—]+") if field.words.any() else field.words
        extreme = (counts > MAX_COUNT) | ((counts > 0) & (counts < 1 / MAX_COUNT))
        faults = {"data.count_word": words, "data.count_negative": counts < 0, "data.count_size": extreme}
        for key, is_bad in faults.items():
            if is_bad.any():
                raise Refusal(key, **field.first_cell(is_bad), limit=f"{MAX_COUNT:g}")
        columns.append(np.nan_to_num(counts))
    return np.stack(columns, axis=1)


def counted_rows(fields: Sequence[Field]) -> tuple[Ints, Floats, list[Note]]:
    """The table's rows that stand for any at all, their counts, and a note on those that were given none."""
    counts, first = _read_counts(fields), fields[0]
    occurs = counts.any(axis=1)
    if not occurs.any():
        names = tuple(field.name for field in fields)
        raise Refusal("data.counts_zero", columns=names, first=first.row_number(0), last=first.row_number(-1))
    notes = []
    if (blank := np.isnan([field.finite for field in fields]).all(axis=0)).any():
        where = {"count": int(blank.sum()), "row": first.row_number(int(np.argmax(blank)))}
        notes.append(Note(Message("data.skipped_rows", column=first.name, **where)))
    return first.rows[occurs], counts[occurs], notes


def class_target(classes: tuple[str, ...], names: Sequence[str]) -> Column:
    """The target that a column of counts for each class implies, under a name that none of `names` has."""
    if not 2 <= len(classes) <= MAX_CLASSES or len(set(classes)) < len(classes):
        raise Refusal("data.class_counts_range", limit=MAX_CLASSES)
    is_chinese = any("一" <= letter <= "鿿" for letter in "".join(names))
    return Column(column_names([*names, "类别" if is_chinese else "class"])[0][-1], classes)


def with_counts(data: Dataset, counts: Floats | None) -> Dataset:
    """One column weighs the rows. Several make of each row one for every class that occurs in it."""
    if counts is None:
        return data
    if counts.shape[1] == 1:
        return replace(data, given_weights=counts[:, 0].copy())
    rows, classes = counts.nonzero()
    return replace(data.take(rows, counts[rows, classes]), y=classes)
