"""Numbers as people write them: 30,5 and 1,200 and 15% and １２."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..dataset import Bools, Floats
from ..text import Text, blank, counterparts, factorize, is_filled, matches

MISSING_MARKS = frozenset(
    {"?", "？", "NA", "N/A", "n/a", "N/a", "<NA>", "NaN", "nan", "NAN", "null", "Null", "NULL"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}
)

_CURRENCY = "[$¥€£]"
_DRESS = rf"^{_CURRENCY} ?| ?{_CURRENCY}$"
_YEAR_FIRST = r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?"
DATE = rf"(?:{_YEAR_FIRST}|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d)(?:[ T]\d\d?:\d\d.*)?"


def _number(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+| ?%)?|[+-]?(?i:inf|infinity)"


_WITH_POINT, _WITH_COMMA = _number(".", ","), _number(",", ".")


@dataclass(frozen=True)
class Numbers:
    values: Floats
    """NaN where a cell is empty or is not a number."""
    decimal_comma: bool = False
    doubtful_row: int | None = None
    """A cell like 1,200, if nothing in the column tells which kind of separator it holds."""
    percent_row: int | None = None
    rejected: tuple[int, float] | None = None
    """In further rows: a cell that had two readings, and the one that was not taken."""


@dataclass(frozen=True)
class NumberStyle:
    """How a training column writes its numbers."""

    decimal_comma: bool = False
    unit: str = ""
    percent: bool | None = None
    """Whether its cells end in %. None if only some do."""
    dates: bool = False
    ranks: tuple[str, ...] = ()
    sizes: tuple[float, float] | None = None
    """The least and the greatest size of its numbers, apart from 0."""

    def read(self, text: Text) -> Numbers:
        """Where a cell can be read in two ways, the training column's own numbers tell which is meant."""
        if self.ranks:
            return Numbers(read_ranks(text, self.ranks))
        text = without_unit(text, self.unit)
        numbers = read_numbers(text, table_uses_commas=self.decimal_comma)
        if self.dates:
            days = read_dates(text)
            return Numbers(np.where(np.isnan(days), numbers.values, days))
        if numbers.decimal_comma:
            # Whoever writes 0,5 in a spreadsheet may still type 1.125, and not mean thousands.
            cells = matches(text, r"[+-]?[1-9]\d{0,2}\.\d{3}")
            numbers = self._nearer(numbers, cells, numbers.values / 1000)
        if self.percent is False and numbers.percent_row is not None:
            numbers = self._nearer(numbers, matches(text, ".*[%％]"), np.round(numbers.values * 100, 12))
        elif self.percent:
            numbers = self._nearer(numbers, is_filled(text) & ~matches(text, ".*[%％]"), numbers.values / 100)
        return numbers

    def _nearer(self, numbers: Numbers, cells: Bools, other: Floats) -> Numbers:
        """These cells in their other reading, if that is more like the training column."""
        cells = cells & np.isfinite(numbers.values) & (numbers.values != 0)
        if not cells.any() or self.sizes is None:
            return numbers
        row, values = int(np.argmax(cells)), numbers.values
        other = np.where(cells, other, values)
        other[cells] = [float(f"{number:.15g}") for number in other[cells].tolist()]
        if _remoteness(other[cells], *self.sizes) < _remoteness(values[cells], *self.sizes):
            values, other = other, values
        return replace(numbers, values=values, doubtful_row=None, percent_row=None, rejected=(row, float(other[row])))


def looks_like_number(cell: str) -> bool:
    bare = re.sub(_DRESS, "", unicodedata.normalize("NFKC", cell).replace("−", "-"))
    return re.fullmatch(f"{_WITH_POINT}|{_WITH_COMMA}", bare, re.ASCII) is not None


def has_decimal_commas(text: Text) -> bool:
    """Whether some cell is a number only if its comma is a decimal comma."""
    return bool(matches(text, r"[+-]?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,})) ?%?").any())


def read_numbers(text: Text, decimal_comma: bool | None = None, *, table_uses_commas: bool = False) -> Numbers:
    """Read a column. Unless `decimal_comma` is given, its own cells decide that, and failing them the table's."""
    if not (decimal_comma or table_uses_commas) and (plain := _read_plain(text)) is not None:
        return Numbers(plain)
    words, codes = factorize(text)
    words = pc.replace_substring(pc.utf8_normalize(words, "NFKC"), "−", "-")
    words = pc.replace_substring_regex(words, _DRESS, "")
    with_point, with_comma = _read_style(words, _WITH_POINT, ","), _read_style(words, _WITH_COMMA, ".")
    fits_point, fits_comma = ~np.isnan(with_point), ~np.isnan(with_comma)
    two_readings = fits_point & fits_comma & (with_point != with_comma)

    def first_row(among: Bools) -> int | None:
        return int(np.argmax(among[codes])) if among.any() else None

    doubtful_row = None
    if decimal_comma is None:
        decimal_comma = bool(fits_comma.sum() > fits_point.sum())
        if fits_comma.sum() == fits_point.sum():
            decimal_comma, doubtful_row = table_uses_commas, first_row(two_readings)
    values = np.where(fits_comma & (decimal_comma | ~fits_point), with_comma, with_point)
    return Numbers(values[codes], decimal_comma, doubtful_row, first_row(matches(words, ".*%") & ~np.isnan(values)))


def shared_unit(cells: list[str]) -> str:
    """The unit that follows every one of these numbers, as in 30℃ or 125 kg; empty if there is none."""
    found = [re.fullmatch(r"(.*\d) ?([^\d\s%+.]{1,5})", cell) for cell in cells]
    units = {parts[2] if parts and looks_like_number(parts[1]) else "" for parts in found}
    return units.pop() if len(units) == 1 else ""


def without_unit(text: Text, unit: str) -> Text:
    if not unit:
        return text
    bare = pc.utf8_rtrim(pc.utf8_slice_codeunits(text, 0, -len(unit)), " ")
    return pc.if_else(pc.ends_with(text, unit), bare, text)


def read_dates(text: Text) -> Floats:
    """Dates that begin with the year, as numbers in the same order: 2024-03-09 is 20240309."""
    words, codes = factorize(text)
    found = (re.match(_YEAR_FIRST, word) for word in words.to_pylist())
    days = [int(date[1]) * 10_000 + int(date[2]) * 100 + int(date[3]) if date else np.nan for date in found]
    return np.array(days, np.float64)[codes]


def read_ranks(text: Text, order: tuple[str, ...]) -> Floats:
    """Each cell's place among ordered categories."""
    words, codes = factorize(text)
    rank_of = counterparts(order)
    return np.array([rank_of(word) for word in words.to_pylist()], np.float64)[codes]


def _read_plain(text: Text) -> Floats | None:
    try:
        # Arrow is slow to fail on a whole column of words, so a few cells go first.
        _cast(text[:50])
        return _cast(text)
    except pa.ArrowInvalid:
        return None


def _read_style(words: Text, pattern: str, thousands: str) -> Floats:
    words = blank(words, ~matches(words, pattern))
    words = pc.replace_substring_regex(words, f"[{thousands} '’]", "")
    return _cast(pc.replace_substring(pc.replace_substring(words, ",", "."), "%", "e-2"))


def _cast(text: Text) -> Floats:
    filled = is_filled(text)
    values = np.full(len(text), np.nan)
    values[filled] = (text if filled.all() else text.filter(filled)).cast(pa.float64()).to_numpy()
    return values


def _remoteness(values: Floats, least: float, greatest: float) -> float:
    """By how many orders of magnitude the values lie outside a range, in all."""
    sizes = np.abs(values[values != 0])
    return float(np.abs(np.log10(sizes) - np.log10(sizes.clip(least, greatest))).sum())
