"""Orange's headers, which give each column's type and role: in two more rows, or as in `cD#class`."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from ...messages import Message
from ..table import Declared, column_names
from ..text import text_of
from .grid import CellGrid

_TYPE = re.compile(r"[dcst]|discrete|continuous|string|text|time|categorical|numeric")
_QUANTITIES = "", "c", "continuous", "numeric", "t", "time"
_TYPE_WORD = re.compile(
    r"(?i)numeric(al)?|real|continuous|float\d*|double|int(eger|\d*)|nominal|categor(y|ical)|discrete|ordinal|binary"
    r"|bool(ean)?|str(ing)?|object|class|target|label"
)
"""What other programs and courses write in a row of types."""
_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( +|$))*")
_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def with_orange_header(grid: CellGrid) -> CellGrid:
    """The grid with such a header read. Any other grid is left as it is."""
    if grid.named or len(grid.columns) < 2 or len(grid.columns[0]) < 4:
        return grid
    names, types, flags = zip(*(map(str.strip, column[:3].to_pylist()) for column in grid.columns), strict=True)
    if _are_types_and_flags(grid, types, flags):
        return _declaring(grid, names, [kind[:1] if kind in _QUANTITIES else "d" for kind in types], flags, 3)
    if all(map(_TYPE_WORD.fullmatch, types)) and not _recurring(grid, types, 2):
        kinds = list(map(_type_letter, types))
        roles = ["class" if kind.lower() in ("class", "target", "label") else "" for kind in types]
        return _declaring(replace(grid, notes=(*grid.notes, Message("data.type_row"))), names, kinds, roles, 2)
    prefixes = [_PREFIX.fullmatch(name) for name in names]
    if 2 * sum(bool(found and found[2]) for found in prefixes) > len(names):
        parts = (found.groups() if found else ("", "", name) for found, name in zip(prefixes, names, strict=True))
        flags, types, names = zip(*parts, strict=True)
        return _declaring(grid, names, [kind.lower() for kind in types], flags, 1)
    return grid


def _type_letter(word: str) -> str:
    if word.lower().startswith(("num", "real", "cont", "float", "double")):
        return "c"
    return "d" if word.lower().startswith(("nom", "cat", "disc")) else ""


def _are_types_and_flags(grid: CellGrid, types: Sequence[str], flags: Sequence[str]) -> bool:
    """A type may also be a list of values. Rows of single letters, such as d, c, m, can look like both."""
    if not all(_TYPE.fullmatch(kind) or " " in kind or not kind for kind in types) or not any(types):
        return False
    if not all(map(_FLAGS.fullmatch, flags)) or (all(flags) and "class" not in flags):
        return False
    if "class" not in flags and not any(map(_TYPE.fullmatch, types)):
        return False
    return "class" in flags or 2 * _recurring(grid, types, 3) < len(types)


def _recurring(grid: CellGrid, cells: Sequence[str], below: int) -> int:
    """How many of a row's cells are found again in their columns."""
    columns = ([cell.strip() for cell in column[below:100].to_pylist()] for column in grid.columns)
    return sum(cell in column for cell, column in zip(cells, columns, strict=True))


def _declaring(
    grid: CellGrid, written: Sequence[str], types: Sequence[str], flags: Sequence[str], rows: int
) -> CellGrid:
    names = column_names(written)[0]

    def flagged(*words: str) -> tuple[str, ...]:
        return tuple(name for name, own in zip(names, flags, strict=True) if set(own.split()) & set(words))

    def typed(*letters: str) -> tuple[str, ...]:
        return tuple(name for name, kind in zip(names, types, strict=True) if kind in letters)

    target, *other_targets = flagged("class", "c") or (None,)
    ignored = flagged("meta", "m", "ignore", "i", "weight", "w") + tuple(map(str, other_targets))
    columns = [
        pa.concat_arrays([text_of([name]), column[rows:]]) for name, column in zip(written, grid.columns, strict=True)
    ]
    # The two rows stop short when their last cells are empty, which is no fault.
    notes = tuple(
        note
        for note in grid.notes
        if note.key != "data.short_lines" or note.args["line"] > rows or note.args["count"] >= rows
    )
    declared = Declared(target, ignored, typed("c", "n"))
    return replace(grid, columns=columns, notes=notes, named=True, categorical=typed("d", "s"), declared=declared)
