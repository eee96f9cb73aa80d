"""Rows as scikit-learn hands them over: X, y and perhaps weights, with the classes in sorted order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from propcache.api import cached_property

from ..data.choices import Choices
from ..data.dataset import Column, Dataset, Floats
from ..data.limits import MAX_CLASSES, check_shape
from ..data.matching import checked_target
from ..data.prepare import Prepared, encode_rows, prepare
from ..data.table import Table, column_names, table_from_frame
from ..data.text import series_of, spell, text_of
from ..messages import Refusal


@dataclass(frozen=True, eq=False)
class Training:
    """Every column is an attribute. Numbers stay numbers, and text is read as a table's is."""

    name: str
    frame: pd.DataFrame
    target: Column
    y: NDArray[Any]
    """The index of each row's class, or its number."""
    weights: Floats | None = None
    categorical: tuple[str, ...] = ()
    cuts_orders: bool = False
    """Whether ordered categories are cut along their order, like numbers."""

    def __post_init__(self) -> None:
        check_shape(len(self.frame), len(self.frame.columns) + 1)
        if len(self.target.levels) > MAX_CLASSES:
            count = len(self.target.levels)
            raise Refusal("data.too_many_classes", column=self.target.name, count=count, limit=MAX_CLASSES)

    @cached_property
    def table(self) -> Table:
        """Its classes are numbers, so that none can be taken for a gap or for a slip of the pen."""
        return table_from_frame(_plain(self.frame).assign(**{self.target.name: self.y}), self.name)

    @cached_property
    def choices(self) -> Choices:
        task: Any = "regression" if self.target.is_numeric else "classification"
        orders = self.table.declared.orders if self.cuts_orders else {}
        numeric = tuple(name for name in orders if name not in self.categorical)
        given: dict[str, Any] = {"attributes": tuple(self.frame), "categorical": self.categorical, "numeric": numeric}
        return Choices(self.target.name, task, **given, keep_summary_rows=True, weight=False)

    @cached_property
    def prepared(self) -> Prepared:
        read = prepare(self.table, self.choices)
        train = self._dataset(read.train.attributes, read.train.values)
        return replace(read, train=train, layout=replace(read.layout, target=self.target))

    @cached_property
    def is_all_numbers(self) -> bool:
        """Then there is nothing to read, and fitting and predicting do without a table."""
        return not self.categorical and holds_numbers(self.frame)

    @cached_property
    def data(self) -> Dataset:
        if self.is_all_numbers:
            return self._dataset(tuple(map(Column, self.frame.columns)), _lines(self.frame))
        return self.prepared.train

    def encoded(self, frame: pd.DataFrame) -> Floats:
        """New rows with the same columns, as `Dataset.values`."""
        if self.is_all_numbers and holds_numbers(frame):
            return _lines(frame)
        return encode_rows(table_from_frame(_plain(frame.set_axis(self.frame.columns, axis=1))), self.prepared).values

    def _dataset(self, attributes: tuple[Column, ...], values: Floats) -> Dataset:
        y = checked_target(self.target, self.y)
        data = Dataset(attributes, values, self.target, y, np.arange(1, len(y) + 1))
        if self.weights is None or (self.weights == 1).all():
            return data
        counted = self.weights.nonzero()[0]
        return data.take(counted, self.weights[counted])


def is_sparse(rows: Any) -> bool:
    return hasattr(type(rows), "toarray")


def dense(rows: Any) -> Any:
    """A sparse matrix as an array, and anything else as it is."""
    if not is_sparse(rows):
        return rows
    check_shape(*rows.shape)
    return rows.toarray()


def names_for(labels: Sequence[Any], count: int) -> list[str]:
    """Columns without names get scikit-learn's: x0, x1…"""
    return column_names(list(map(spell, labels)))[0] if len(labels) else [f"x{at}" for at in range(count)]


def target_column(y: Any, attributes: Sequence[str], classes: Sequence[Any] = ()) -> Column:
    """Under the name that y carries, if it has one and no attribute does."""
    name = y.columns[0] if isinstance(y, pd.DataFrame) else getattr(y, "name", None)
    own = column_names([*attributes, name if isinstance(name, str) and name else "y"])[0][-1]
    return Column(own, tuple(column_names([spell(each) or repr(each) for each in classes])[0]))


def checked_weights(weights: Floats) -> Floats:
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise Refusal("fitted.bad_weights")
    return weights


def holds_numbers(frame: pd.DataFrame) -> bool:
    return all(map(_is_number, frame.dtypes))


def _is_number(kind: Any) -> bool:
    return isinstance(kind, np.dtype) and kind.kind in "iuf"


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With types that a table takes a column at a time. It would spell any other out cell by cell."""

    def plain(column: "pd.Series[Any]") -> "pd.Series[Any]":
        column = column.infer_objects()
        if column.dtype == bool:
            return series_of(text_of(["False", "True"]).take(column.to_numpy(np.int8)))
        is_nullable = column.dtype.kind in "iuf" and not _is_number(column.dtype)
        return column.astype(np.float64) if is_nullable else column

    if all(kind == "str" or _is_number(kind) for kind in frame.dtypes):
        return frame
    return pd.DataFrame({name: plain(column).array for name, column in frame.items()})


def _lines(frame: pd.DataFrame) -> Floats:
    """An infinite number is a gap, as it is in a table."""
    values = np.ascontiguousarray(frame.to_numpy(np.float64).T)
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values
