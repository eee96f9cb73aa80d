"""Rows that describe the table instead of belonging to it: units below the header, totals at the foot."""

import re
from dataclasses import replace

import numpy as np

from ...messages import Message
from ..choices import Choices, Note
from ..dataset import Ints
from ..table import Table
from ..text import is_among
from .numbers import MISSING_MARKS, looks_like_number

_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|average|mean|合计|总计|小计|总和|合計|總計|平均值?)[:：]?")
_FOOT = 3


def data_rows(table: Table, choices: Choices) -> tuple[Ints, list[Note]]:
    rows = np.arange(len(table))
    names = [name for name in table.names if table.numbers(name) is None]
    if choices.keep_summary_rows or len(table) < 4 or not names:
        return rows, []
    found = {0: Message("data.units_row")} if _starts_with_units(table, names) else {}
    for row in range(len(table) - 1, len(table) - 1 - _FOOT, -1):
        if label := _total_label(table, names, row):
            found[row] = Message("data.totals_row", row=row + 1, value=label)
    fix = replace(choices, keep_summary_rows=True)
    notes = [Note(message, Message("data.fix_keep_row"), fix) for message in found.values()]
    return np.delete(rows, list(found)), notes


def _starts_with_units(table: Table, names: list[str]) -> bool:
    """Whether the first row has words above the numbers, and nothing in common with the other rows."""
    above_numbers = False
    for name in names:
        top, *below = table.text(name, 200).to_pylist()
        if not top:
            continue
        if top in below or looks_like_number(top):
            return False
        known = [cell for cell in below if cell and cell not in MISSING_MARKS]
        above_numbers |= top not in MISSING_MARKS and len(known) > 2 and all(map(looks_like_number, known))
    return above_numbers


def _total_label(table: Table, names: list[str], row: int) -> str | None:
    """A word like Total, if it is the only word in its row and is found nowhere else in its column."""
    words = [(name, cell) for name in names if (cell := table.frame[name].iloc[row]) and not looks_like_number(cell)]
    words = [(name, cell) for name, cell in words if cell.strip("-–—")]
    if len(words) != 1:
        return None
    name, label = words[0]
    if name == table.names[-1] or not _TOTAL.fullmatch(label):  # in the last column it may be a class
        return None
    return label if is_among(table.text(name), [label]).sum() == 1 else None
