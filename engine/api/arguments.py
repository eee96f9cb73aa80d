"""What a caller of the library passes, checked and read."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from os import PathLike, fsdecode
from typing import Any, TypeAlias

import pandas as pd

from ..data.notebook import further_frame, further_table, training_frame
from ..data.read import read_table
from ..data.table import Table, stand_in_name
from ..data.text import spell
from ..lesson.opening import overruled, read_rows
from ..lesson.study import Study
from ..messages import Refusal
from ..render.style import Style
from ..render.writer import Writer

TableLike: TypeAlias = Any
"""A data frame, a Series, an array, a list of rows or of records, a dictionary, a path or an open file."""


@dataclass(frozen=True)
class Reading:
    """The settings for a file."""

    sheet: str | None = None
    header: bool | None = None
    encoding: str | None = None
    transpose: bool | None = None


def as_typed(split: Any) -> str:
    if isinstance(split, str) or not pd.api.types.is_list_like(split):
        return str(split)
    branches = split.to_numpy() if isinstance(split, pd.DataFrame) else list(split)
    if not all(map(pd.api.types.is_list_like, branches)):
        branches = [branches]
    return " / ".join(",".join(map(str, counts)) for counts in branches)


def along_orders(study: Study) -> Study:
    """An algorithm that divides in two cuts ordered categories along their order. Others give each a branch."""
    lesson = study.lesson
    if lesson.recipe.categories == "multiway" or lesson.given:
        return study
    ordered = tuple(name for name in study.prepared.having("categorical") if name in lesson.table.declared.orders)
    return study.replacing(choices=replace(lesson.choices, numeric=lesson.choices.numeric + ordered))


def with_row_labels(rows: TableLike) -> pd.DataFrame:
    """For transposing. Named rows are to become named columns, and numbered columns are no row of values."""
    frame = training_frame(rows, None)
    if not pd.api.types.is_integer_dtype(frame.index):
        return frame.reset_index()
    is_numbered = frame.columns.equals(pd.RangeIndex(len(frame.columns)))
    return frame.rename(columns=stand_in_name) if is_numbered else frame


def reading(how: Mapping[str, Any]) -> dict[str, Any]:
    check_names(how, Reading)
    return dict(vars(overruled(Reading(), how)))


def is_file(rows: TableLike) -> bool:
    return isinstance(rows, str | PathLike | bytes) or hasattr(type(rows), "read")


def read_file(file: Any, **how: Any) -> Table:
    if isinstance(file, str | PathLike):
        return read_rows(fsdecode(file), **how)
    try:
        content = file if isinstance(file, bytes) else file.read()
    except (OSError, ValueError) as error:
        raise Refusal("cli.unreadable", name=str(getattr(file, "name", "table")), cause=str(error)[:200]) from error
    return read_table(content, "table", **how)


def further(rows: TableLike, study: Study, **how: Any) -> "tuple[Table, pd.Index[Any] | None]":
    """New, test or validation rows, and the caller's index for them."""
    training = study.lesson.table
    if is_file(rows):
        return read_file(rows, like=training, **how), None
    attributes = [column.name for column in study.prepared.train.attributes]
    frame = further_frame(rows, training.names, attributes)
    return further_table(frame, training.names, attributes), frame.index


def spelled(condition: Any) -> Any:
    """A condition with its categories as the table spells them."""
    if not isinstance(condition, Mapping):
        return None if condition is None else spell(condition)
    return {
        sign: list(map(spell, each)) if pd.api.types.is_list_like(each) else each for sign, each in condition.items()
    }


def check_names(settings: Iterable[str], *kinds: Any) -> None:
    """Each must be a field of one of these dataclasses."""
    known = [each.name for kind in kinds for each in fields(kind)]
    for name in settings:
        if name not in known:
            raise Refusal("api.no_such_setting", name=name, names=tuple(get_close_matches(name, known) or known))


def check_among(name: str, value: object, allowed: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise Refusal("api.not_among", name=name, value=repr(value)[:60], allowed=allowed)


def style_in(settings: Mapping[str, Any]) -> Style:
    with in_words(Style()):
        style: Style = overruled(Style(), settings)
    return style


@contextmanager
def in_words(style: Style) -> Iterator[None]:
    """A refusal's text is its message, in the language asked for."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (Writer(style).message(refusal.message),)
        raise
