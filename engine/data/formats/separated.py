"""Text whose cells are separated by commas, tabs, semicolons, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from statistics import mode
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...messages import Refusal
from ..infer.numbers import MISSING_MARKS
from ..limits import MAX_MEGABYTES, MAX_ROWS, check_estimate
from ..text import Text
from .grid import CellGrid, grid_from_rows
from .header import HEAD_ROWS, Expected
from .lines import Lines, check_widths, mend_opening

_MIXED_COMMAS = ",，"
_WIDE_SPACES = "\t  "
"""Columns lined up with two or more spaces, whose values may hold single ones."""
_SEPARATORS = ("\t", ";", ",", "，", _MIXED_COMMAS, "；", "|")
"""Of two that fit equally well the earlier wins: the commas of a semicolon file are decimal commas."""
_SAMPLE = 200_000
_PIECE = 1_000_000
"""A large text is worked on so many characters at a time, since one long call would hold up other learners."""
_NO_SEPARATOR = "\x1f"
_UNDERLINE = re.compile(r"(?m)^ *[-=]{3,}(?:[ \t]+[-=]{2,})* *$")
_ABRIDGED = re.compile(r"(?m)^\.{2,3} +\.{2,3} |\A.*  \.\.\.  .*\n(?s:.*)^\[\d+ rows x \d+ columns\]")
_WRAPPED = r"""\s*(?:b?'(.*)'|‘(.*)’|“(.*)”)\s*"""

# The module's own limit is 131,072 characters a cell, and can only be lifted for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), MAX_MEGABYTES * 2**20))


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def reader(self, lines: Iterator[str]) -> Any:
        return csv.reader(
            lines, delimiter=self.separator[0], quotechar=self.quote, escapechar=self.escape, skipinitialspace=True
        )


def read_separated(text: str, expected: Expected | None = None) -> CellGrid:
    text = _UNDERLINE.sub("", text[:_SAMPLE]) + text[_SAMPLE:] if _UNDERLINE.search(text, 0, _SAMPLE) else text
    sample = text[:_SAMPLE]
    if _ABRIDGED.search(sample):
        raise Refusal("data.abridged")
    first_lines = [line for line in sample.split("\n")[:HEAD_ROWS] if line.strip()]
    if declared := re.match(r'"?sep=([^"\n])"?\n', text, re.IGNORECASE):
        dialect, text = _Dialect(declared[1]), "\n" + text[declared.end() :]
    elif expected and expected.is_one_column(first_lines):
        dialect = _Dialect(_NO_SEPARATOR)
    elif expected and expected.is_tabbed(first_lines):
        dialect = _Dialect("\t")
    else:
        # Excel saves lines that it could not split with semicolons at their ends.
        if all(re.fullmatch("[^;,]*+,[^;]*+;+", line) for line in first_lines):
            text = "".join(re.sub("(?m);+$", "", piece) for piece in _pieces(text))
        dialect = _find_dialect(text[:_SAMPLE])
    width = _check_room(text, dialect)

    text = _standardise(text.removesuffix("\n"), dialect.separator)
    grid = _split_regular(text, dialect, width) if len(text) > _SAMPLE else None
    if grid is None:
        lines = _split(text, dialect)
        notes = mend_opening(lines, dialect.separator[0]) + check_widths(lines)
        grid = grid_from_rows((row for _, row in lines), notes)
    bare = takewhile(lambda line: not set(line) & set(dialect.separator), first_lines)
    return replace(grid, columns=list(map(_unwrapped, grid.columns)), bare_lines=len(list(bare)))


def _pieces(text: str) -> Iterator[str]:
    """The text in runs of whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _standardise(text: str, separator: str) -> str:
    """The text with a single character between cells."""
    if separator not in (" ", _WIDE_SPACES):
        return text.replace("，", ",") if separator == _MIXED_COMMAS else text

    def standard(piece: str) -> str:
        if separator == " ":
            piece = piece.replace("\t", " ").replace("\xa0", " ").replace("\u3000", " ")
        piece = "\n".join(line.strip(" ") for line in piece.split("\n"))
        return piece if separator == " " else re.sub("[ \t\u3000]{2,}", "\t", piece)

    return "".join(map(standard, _pieces(text)))


def _widths(sample: str, dialect: _Dialect) -> list[int]:
    rows = islice(dialect.reader(io.StringIO(_standardise(sample, dialect.separator))), HEAD_ROWS)
    return [len(row) for row in rows if "".join(row).strip()]


def _find_dialect(sample: str) -> _Dialect:
    """Single quotation marks count only if every cell that opens with one is closed, which '90s is not."""
    opened = len(re.findall(r"(?m)(?:^|[,;\t ])'", sample))
    closed = len(re.findall(r"(?m)(?:^|[,;\t ])'(?:[^'\\\n]|\\.|'')*+(?:'(?=[,;\t ]|$)|\Z)", sample))
    quote = "'" if opened == closed > 1 and '"' not in sample else '"'
    escape = "\\" if quote == "'" and "\\'" in sample else None
    return _Dialect(_find_separator(sample, quote), quote, escape)


def _find_separator(sample: str, quote: str) -> str:
    """The separator that cuts the most lines into the same number of cells."""

    def fit(separator: str) -> tuple[bool, float]:
        widths = _widths(sample, _Dialect(separator, quote))
        cut = Counter(width for width in widths if width > 1)
        return 2 * cut.total() > len(widths), max(cut.values(), default=0) / max(len(widths), 1)

    # A mark that occurs only between quotation marks is part of a value.
    unquoted = re.sub(rf"(?<![^\s,;，；|]){quote}(?:[^{quote}]|{quote * 2})*+(?:{quote}|\Z)", "", sample)
    best = max([mark for mark in _SEPARATORS if mark[0] in unquoted] or ["\t"], key=fit)
    (cuts_most, share), (spaces_cut_most, space_share) = fit(best), fit(" ")
    if not cuts_most and fit(_WIDE_SPACES) > max((spaces_cut_most, space_share), (True, 0)):
        return _WIDE_SPACES
    # Spaces also occur inside values, so they need more than a better fit.
    commas_are_decimal = best == "," and not re.search(r"\D,|,\D", sample)
    tabs_are_spaces = best == "\t" and space_share == 1
    if spaces_cut_most and space_share > share and (not cuts_most or tabs_are_spaces or commas_are_decimal):
        return " "
    return best if share else ","


def _check_room(text: str, dialect: _Dialect) -> int:
    """Estimate the table's shape from its first lines, and return its usual width."""
    sample = text[:_SAMPLE]
    width = mode(_widths(sample, dialect) or [1])
    rows, sampled = sum(piece.count("\n") for piece in _pieces(text)) + 1, sample.count("\n") + 1
    if dialect.quote in sample or "\n\n" in sample:  # then not every line is a row
        rows = min(rows * sum(map(bool, dialect.reader(io.StringIO(sample)))) // sampled, MAX_ROWS)
    check_estimate(rows, width)
    return width


def _split(text: str, dialect: _Dialect) -> Lines:
    """The cells of each line that is not empty, with its number."""
    pieces = (io.StringIO(re.sub(r"(?m)^ +$", "", piece)) for piece in _pieces(text + "\n"))
    # A quotation mark left open would swallow the rest of the file unseen; it swallows this last line too.
    reader = dialect.reader(chain(chain.from_iterable(pieces), ["end"]))
    lines, start, widest = [], 1, 0
    for row in reader:
        if row:
            lines.append((start, row))
        start = reader.line_num + 1
        if len(row) > widest or len(lines) > MAX_ROWS:
            widest = max(widest, len(row))
            check_estimate(len(lines), widest)
    start, last = lines.pop()
    if last != ["end"]:
        raise Refusal("data.open_quote", line=start)
    # One wide line among many short ones makes them all wide.
    check_estimate(len(lines), widest)
    return lines


def _split_regular(text: str, dialect: _Dialect, width: int) -> CellGrid | None:
    """A large file at Arrow's speed, provided that below its title every line has the same number of cells."""
    from pyarrow import csv as arrow

    separator, quote = dialect.separator[0], dialect.quote
    is_quoted = quote in text
    if (is_quoted and f"{separator} {quote}" in text) or (separator == " " and "  " in text):
        return None
    if not separator.isascii():
        if is_quoted or "\t" in text:
            return None
        return _split_regular(text.replace(separator, "\t"), replace(dialect, separator="\t"), width)
    title = re.match(rf"(?:[^\n{quote}{re.escape(separator)}]*\n){{0,{HEAD_ROWS}}}", text)
    assert title  # It may be empty.
    padded = title[0].replace("\n", separator * (width - 1) + "\n")
    pieces = chain([padded], _pieces(text[title.end() :]), [f"\n{separator * (width - 1)}end\n"])
    names = [str(place) for place in range(width)]
    try:
        table = arrow.read_csv(
            pa.BufferReader(b"".join(piece.encode() for piece in pieces)),
            arrow.ReadOptions(column_names=names),
            arrow.ParseOptions(
                delimiter=separator, quote_char=quote, escape_char=dialect.escape or False, newlines_in_values=is_quoted
            ),
            arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    check_estimate(len(table), width)
    if table[-1][-1].as_py() != "end":
        return None
    return CellGrid([column.combine_chunks()[:-1] for column in table.columns])


def _unwrapped(column: Text) -> Text:
    """Without the marks around every value of a column: a word processor's “low”, or Python's b'low'."""
    below_name = [cell for cell in column[1:HEAD_ROWS].to_pylist() if cell and cell not in MISSING_MARKS]
    if below_name and all(re.fullmatch(_WRAPPED, cell) for cell in below_name):
        return pc.replace_substring_regex(column, f"^{_WRAPPED}$", r"\1\2\3")
    return column
