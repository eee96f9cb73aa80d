"""One column's cells, seen both as words and as numbers."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from propcache.api import cached_property

from ..choices import Choices
from ..dataset import Bools, Floats, Ints
from ..table import Table
from ..text import Text, blank, factorize, is_among, is_filled, loosely, matches
from .numbers import (
    DATE,
    MISSING_MARKS,
    Numbers,
    NumberStyle,
    looks_like_number,
    read_dates,
    read_numbers,
    read_ranks,
    shared_unit,
    without_unit,
)

_MOST_SPELLINGS = 1000


@dataclass(frozen=True, eq=False)
class Field:
    """Each view is worked out when first asked for, so that numbers from a notebook never become text."""

    table: Table
    name: str
    rows: Ints
    """The table's rows that count, in order."""
    choices: Choices
    table_uses_commas: bool = False
    style: NumberStyle | None = None
    """For further rows, that of the training column."""
    as_written: bool = False
    """Whether spellings stay apart unless the choices merge them."""
    copies: Floats | None = None
    """How many rows each of `rows` stands for, if the table has counts."""

    def __len__(self) -> int:
        return len(self.rows)

    def row_number(self, place: int) -> int:
        return int(self.rows[place]) + 1

    def cell(self, place: int) -> dict[str, str | int]:
        """The blanks of a message about one cell."""
        return {"column": self.name, "row": self.row_number(place), "value": str(self.written[place].as_py())}

    def first_cell(self, among: Bools) -> dict[str, str | int]:
        return self.cell(int(np.argmax(among)))

    @cached_property
    def written(self) -> Text:
        text = self.table.text(self.name)
        return text if len(text) == len(self) else text.take(self.rows)

    @cached_property
    def given_numbers(self) -> Floats | None:
        numbers = self.table.numbers(self.name)
        return numbers if numbers is None or len(numbers) == len(self) else numbers[self.rows]

    @cached_property
    def marked(self) -> Bools:
        """The cells that say "missing" in words."""
        if self.choices.keep_marks or self.given_numbers is not None:
            return np.zeros(len(self), np.bool_)
        return is_among(self.written, MISSING_MARKS)

    @cached_property
    def text(self) -> Text:
        return blank(self.written, self.marked)

    @cached_property
    def known(self) -> Bools:
        return is_filled(self.text) if self.given_numbers is None else ~np.isnan(self.given_numbers)

    @cached_property
    def n_known(self) -> int:
        """How many rows have a value, with every copy counted."""
        return int(self.known.sum() if self.copies is None else self.copies[self.known].sum())

    @cached_property
    def numbers(self) -> Numbers:
        if self.given_numbers is not None and not (self.style and self.style.ranks):
            return Numbers(self.given_numbers)
        if self.style is not None:
            return self.style.read(self.text)
        if self.ranks:
            return Numbers(read_ranks(self.text, self.ranks))
        if self.counts_days:
            return Numbers(read_dates(self.text))
        said = self.name in self.choices.decimal_comma + self.choices.decimal_point
        comma = self.name in self.choices.decimal_comma if said else None
        return read_numbers(without_unit(self.text, self.unit), comma, table_uses_commas=self.table_uses_commas)

    @cached_property
    def unit(self) -> str:
        """A few values like 1st or 2等 are names of categories, unless the learner says otherwise."""
        if self.style is not None or self.given_numbers is not None or self.ranks:
            return ""
        unit = shared_unit(self.text.take(np.flatnonzero(self.known)[:50]).to_pylist())
        return unit if unit and (self.name in self.choices.numeric or self.distinct_count > 5) else ""

    @property
    def ranks(self) -> tuple[str, ...]:
        """The order of its categories, if they have one and are to be cut along it."""
        return self.table.declared.orders.get(self.name, ()) if self.name in self.choices.numeric else ()

    @property
    def counts_days(self) -> bool:
        return self.name in self.choices.numeric and not self.ranks and self.holds_dates

    @cached_property
    def own_style(self) -> NumberStyle:
        sizes = np.abs(self.distinct_numbers[self.distinct_numbers != 0])
        percent: bool | None = self.numbers.percent_row is not None
        if percent and not matches(self.text, ".*[%％]")[~np.isnan(self.finite)].all():
            percent = None
        span = (float(sizes.min()), float(sizes.max())) if len(sizes) else None
        return NumberStyle(self.numbers.decimal_comma, self.unit, percent, self.counts_days, self.ranks, span)

    @cached_property
    def finite(self) -> Floats:
        """The numbers, with NaN for anything else."""
        values = self.numbers.values
        infinite = np.isinf(values)
        return np.where(infinite, np.nan, values) if infinite.any() else values

    @cached_property
    def distinct_numbers(self) -> Floats:
        return np.unique(self.finite[~np.isnan(self.finite)])

    @cached_property
    def words(self) -> Bools:
        """The cells that hold something other than a number."""
        return self.known & np.isnan(self.numbers.values)

    @cached_property
    def distinct_count(self) -> int:
        """How many different spellings there are."""
        return len(self.text.unique()) - (not self.known.all())

    @cached_property
    def holds_dates(self) -> bool:
        if self.given_numbers is not None or not self.known.any():
            return False
        return bool(matches(self.text.take(np.flatnonzero(self.known)[:200]), DATE).mean() >= 0.9)

    @cached_property
    def merges(self) -> bool:
        """Whether Sunny and sunny are one value. A column that someone has declared categorical is taken as written."""
        if self.name in self.choices.merged:
            return True
        if self.as_written or self.name in self.choices.categorical + self.table.categorical:
            return False
        words, codes = self._spellings
        return len(words) <= _MOST_SPELLINGS and _has_slips(words.to_pylist(), np.bincount(codes).tolist())

    @cached_property
    def _spellings(self) -> tuple[Text, Ints]:
        words, codes = factorize(self.text)
        return words, codes.astype(np.min_scalar_type(len(words)))  # since they are kept

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], Floats]:
        """The values in order of first appearance, and each cell's index among them (NaN if missing)."""
        words, codes = self._spellings
        levels: list[str] = []
        index_of: dict[str, float] = {"": np.nan}
        indices = []
        for word in words.to_pylist():
            if not word.isascii() and looks_like_number(word):
                word = unicodedata.normalize("NFKC", word)
            key = loosely(word) if self.merges else word
            if key not in index_of:
                index_of[key] = len(levels)
                levels.append(word)
            indices.append(index_of[key])
        return tuple(levels), np.array(indices, np.float64)[codes]


def _has_slips(words: list[str], counts: list[int]) -> bool:
    """Whether a word has a usual spelling and a rarer one. In short codes and in AaBb, case has meaning."""
    groups: dict[str, dict[str, int]] = {}
    for word, count in zip(words, counts, strict=True):
        groups.setdefault(loosely(word), {})[word] = count
    varied = {key: group for key, group in groups.items() if len(group) > 1}
    if any(re.search("[a-z][A-Z]", word) for group in varied.values() for word in group):
        return False
    return any((len(key) > 2 or not key.isascii()) and len(set(group.values())) > 1 for key, group in varied.items())
