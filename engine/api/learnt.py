"""Predicting and judging rows as a caller gives them, with a warning for whatever could not be used."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..data.dataset import Dataset, Floats
from ..data.given.preparing import layout_for
from ..data.matching import match_dataset
from ..data.prepare import encode_rows
from ..data.table import Table
from ..data.text import spell
from ..learn.evaluate import Evaluation
from ..learn.measures import positive_class
from ..lesson.study import Study
from ..messages import Message
from ..render.style import Style
from ..render.writer import Writer
from .arguments import (
    TableLike,
    further,
    in_words,
    reading,
)

_WARNINGS = frozenset(
    f"data.{key}"
    for key in (
        *("words", "infinite", "skipped_rows", "short_lines", "unsure_encoding", "joined_names", "read_like_training"),
        *("not_read_as_counts", "no_count_column"),
        "sideways",
        *("absent_columns", "strange_columns", "unseen", "not_numbers", "not_dates", "unseen_class"),
    )
) | {"given.untold", "given.two_classes"}
"""The notes that say that something could not be used, or may well have been misread."""


class DataWarning(UserWarning):
    """Part of the input could not be used, or had to be guessed at."""


@dataclass(frozen=True)
class Learnt(ABC):
    """What a tree and an ensemble have in common: the rows that they were grown on, and answers for others."""

    study: Study
    own_classes: "pd.Series[Any] | None" = field(default=None, compare=False, kw_only=True)
    """The caller's own value for each class, by its name."""

    @property
    def roles(self) -> str:
        """Which column is predicted, which are categories or numbers, and which are set aside."""
        return self._write.message(self.study.prepared.roles)

    @property
    def notes(self) -> list[str]:
        """What was decided while reading the table, such as columns set aside."""
        return [self._write.message(note.message) for note in self.study.prepared.notes]

    def predict(self, rows: TableLike, **how: Any) -> pd.DataFrame:
        """`prediction` and `p(<class>)` for each row. Columns are matched by name, or by position if they have none.

        `how` is a file's `sheet`, `header` and `encoding`.
        """
        with in_words(self._style):
            table, index = self._further(rows, keep_blank_rows=True, **reading(how))
            encoded = encode_rows(table, self.study.prepared)
            predicted = self._predictions(encoded.values)
        notes = [*table.notes, *(note.message for note in encoded.notes)]
        # Leaving a key out of a dictionary is the way to say that its value is unknown.
        if not isinstance(rows, Mapping) or any(note.key != "data.absent_columns" for note in notes):
            self._warn(notes)
        if self.own_classes is not None:
            predicted["prediction"] = self.own_classes.loc[predicted["prediction"]].set_axis(predicted.index)
        return predicted if index is None else predicted.set_axis(index)

    def evaluate(self, rows: TableLike, positive: Any = None, **how: Any) -> Evaluation:
        """`accuracy`, `baseline_accuracy` and `confusion`, or `rmse` and `r_squared`, on rows that have the target.

        `precision`, `recall`, `f1`, `roc` and `auc` are about the `positive` class. For more than two classes without
        one, they are macro averages. A score that would divide by 0 is NaN.
        """
        with in_words(self._style):
            table, layout = self._further(rows, **reading(how))[0], self.study.prepared.layout
            data, notes = match_dataset(table, layout_for(table, layout) if self.study.lesson.given else layout)
            evaluation, train = self._evaluation(data), self.study.prepared.train
            if positive is not None or len(train.classes) == 2:
                index = positive_class(train, self._class_name(positive))
                evaluation = replace(evaluation, positive=index)
        self._warn(note.message for note in notes)
        return evaluation

    @abstractmethod
    def _predictions(self, values: Floats) -> pd.DataFrame: ...

    @abstractmethod
    def _evaluation(self, data: Dataset) -> Evaluation: ...

    @property
    def _style(self) -> Style:
        return self.study.lesson.style

    @property
    def _write(self) -> Writer:
        return Writer(self._style)

    def _further(self, rows: TableLike, **how: Any) -> "tuple[Table, pd.Index[Any] | None]":
        return further(rows, self.study, **how)

    def _class_name(self, value: Any) -> str | None:
        """As the table spells it, which for 1 may be 1.0 or True."""
        own = () if self.own_classes is None else self.own_classes.items()
        return None if value is None else next((str(name) for name, each in own if each == value), spell(value))

    def _warn(self, notes: Iterable[Message], stacklevel: int = 3) -> None:
        for note in notes:
            if note.args.get("note", note).key in _WARNINGS:
                warnings.warn(self._write.message(note), DataWarning, stacklevel=stacklevel)
