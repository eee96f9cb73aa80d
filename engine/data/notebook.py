"""What a notebook holds, as data frames: arrays, lists, records, a Series, a dictionary of columns or of one row."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..messages import Refusal
from .dataset import Column
from .formats.header import HEAD_ROWS, is_header
from .table import Table, stand_in_name, table_from_frame
from .text import counterparts, factorize, loosely, spell

_COLUMN_LISTS = "attributes", "categorical", "numeric", "merged", "decimal_comma", "decimal_point", "class_counts"


def as_frame(rows: Any) -> pd.DataFrame:
    """Columns without names are labelled 0, 1, 2…, as pandas does."""
    if isinstance(rows, tuple) and len(rows) == 2 and getattr(getattr(rows[0], "dtype", None), "names", None):
        rows = rows[0]  # SciPy's ARFF reader returns the rows and a description of them
    if hasattr(rows, "to_pandas"):
        rows = rows.to_pandas()
    if isinstance(rows, pd.DataFrame):
        return rows
    if not isinstance(rows, Iterable):
        raise Refusal("api.not_rows", kind=type(rows).__name__)
    try:
        if isinstance(rows, Mapping):
            is_one_row = not any(map(pd.api.types.is_list_like, rows.values()))
            return pd.DataFrame([dict(rows)] if is_one_row else dict(rows))
        return pd.DataFrame(rows) if isinstance(rows, np.ndarray | pd.Series) else _from_list(list(rows))
    except (ValueError, TypeError, AttributeError) as error:
        raise Refusal("api.bad_rows", cause=str(error)[:200]) from error


def _from_list(rows: list[Any]) -> pd.DataFrame:
    if not all(isinstance(row, list | tuple | np.ndarray) and not hasattr(row, "_fields") for row in rows):
        if len({pd.api.types.is_list_like(row) for row in rows}) > 1:
            raise TypeError("rows are mixed with single values")
        return pd.DataFrame(rows)
    if uneven := next((place for place, row in enumerate(rows) if len(row) != len(rows[0])), None):
        raise TypeError(f"row {uneven + 1} has {len(rows[uneven])} values, and row 1 has {len(rows[0])}")
    return pd.DataFrame(rows)


def training_frame(rows: Any, header: bool | None) -> pd.DataFrame:
    """A list of rows may start with the names, as `csv.reader` gives it."""
    frame = as_frame(rows)
    if isinstance(rows, pd.DataFrame) or not _is_unlabelled(frame) or len(frame) < 2:
        return frame
    if header is None and all(isinstance(cell, str) for cell in frame.iloc[0]):
        first, *rest = ([spell(cell) for cell in row] for row in frame.iloc[:HEAD_ROWS].to_numpy().tolist())
        # Whoever has names usually has a frame, so in doubt this is a row.
        header = is_header(first, rest) and not any(
            top == cell for row in rest for top, cell in zip(first, row, strict=True)
        )
    return _below_names(frame) if header else frame


def with_target(frame: pd.DataFrame, values: Any) -> tuple[pd.DataFrame, Any]:
    """The frame with the target's values beside it, row by row, and their column's label."""
    given = as_frame(values)
    if given.shape != (len(frame), 1):
        raise Refusal("api.bad_target", count=len(frame))
    label = "target" if _is_unlabelled(given) else given.columns[0]
    column = given.iloc[:, 0].set_axis(frame.index).rename(label)
    return pd.concat([frame.drop(columns=[label], errors="ignore"), column], axis=1), label


def with_column_names(settings: Mapping[str, Any], names: Sequence[str], frame: pd.DataFrame | None) -> dict[str, Any]:
    """Settings in which each column goes by the table's name for it, and not by its label or its position."""
    labels = list(names if frame is None else frame.columns)

    def name_of(label: Any) -> str:
        if pd.api.types.is_hashable(label) and label in labels:
            return names[labels.index(label)]
        is_position = isinstance(label, int | np.integer) and spell(label) not in names
        return names[label] if is_position and -len(names) <= label < len(names) else spell(label)

    named = dict(settings)
    if named.get("target") is not None:
        named["target"] = name_of(named["target"])
    if not isinstance(named.get("weight"), bool | None) and not pd.api.types.is_list_like(named["weight"]):
        named["weight"] = name_of(named["weight"])
    for key in _COLUMN_LISTS:
        if (given := named.get(key)) is not None:
            named[key] = tuple(map(name_of, given if pd.api.types.is_list_like(given) else [given]))
    return named


def own_classes(frame: pd.DataFrame, table: Table, target: Column) -> "pd.Series[Any] | None":
    """The frame's own value for each class, by the class's name. None for a numeric target, or for class counts."""
    if target.is_numeric or target.name not in table.names:
        return None
    words, codes = factorize(table.text(target.name))
    place_of = counterparts(words.to_pylist())
    first_rows = np.unique(codes, return_index=True)[1]
    places = np.array(list(map(place_of, target.levels)))
    if np.isnan(places).any():
        return None
    column = frame.iloc[first_rows[places.astype(np.intp)], table.names.index(target.name)]
    return column.set_axis(list(target.levels))


def further_frame(rows: Any, names: Sequence[str], attributes: Sequence[str]) -> pd.DataFrame:
    """Rows for a tree grown on a table with these `names`. A flat list is one row, unless there is one attribute."""
    known = set(map(loosely, names))
    if isinstance(rows, pd.Series):
        if rows.name is not None and loosely(spell(rows.name)) in known and isinstance(rows.name, str):
            return rows.to_frame()
        is_labelled = any(isinstance(label, str) and loosely(label) in known for label in rows.index)
        if is_labelled or len(attributes) > 1:
            return rows.to_frame().T.infer_objects()
        return rows.to_frame(attributes[0])
    frame = as_frame(rows)
    if isinstance(rows, pd.DataFrame) or not _is_unlabelled(frame):
        return frame
    if len(frame.columns) == 1 and len(attributes) > 1:
        return frame.T.infer_objects()
    if len(frame) < 2 or all(map(str.isdigit, names)):
        return frame
    starts_with_names = all(isinstance(cell, str) and loosely(cell) in known for cell in frame.iloc[0])
    return _below_names(frame) if starts_with_names else frame


def further_table(frame: pd.DataFrame, names: Sequence[str], attributes: Sequence[str]) -> Table:
    """Columns that are merely numbered are matched by position, as those of a file without a header are."""
    labels = set(map(spell, frame.columns))
    if _is_unlabelled(frame) and not (labels >= set(attributes) and len(labels) != len(names) - 1):
        frame = frame.set_axis(list(map(stand_in_name, range(len(frame.columns)))), axis=1)
    return table_from_frame(frame)


def _below_names(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[1:].set_axis(frame.iloc[0].tolist(), axis=1).reset_index(drop=True).infer_objects()


def _is_unlabelled(frame: pd.DataFrame) -> bool:
    return frame.columns.equals(pd.RangeIndex(len(frame.columns)))
