"""Lines with more or fewer cells than the rest."""

import re
from collections.abc import Iterable
from statistics import mode

from ...messages import Message, Refusal
from ..infer.numbers import looks_like_number
from .header import HEAD_ROWS, is_header, stands_over_numbers

Lines = list[tuple[int, list[str]]]
"""Each line's number and cells."""

_COMMENT = re.compile(r"(#+|%+|//+) *\S* ")
_CAPTION = re.compile(r"(?i)(table|tab\.|figure|exercise|表) ?\d|.*[:：.。]$")


def check_widths(numbered: Iterable[tuple[int, list[str]]]) -> tuple[Message, ...]:
    """Refuse a line with cells to spare, since some are then in the wrong column, and note lines that stop short."""
    lines = [(line, row) for line, row in numbered if len(row) > 1]
    if not lines:
        return ()
    usual = mode(len(row) for _, row in lines)
    first = next(place for place, (_, row) in enumerate(lines) if len(row) >= usual)
    width = len(lines[first][1])
    short = []
    for line, row in lines[first:]:
        if len(row) > width and "".join(row[width:]).strip():
            raise Refusal("data.long_line", line=line, count=len(row), expected=width)
        if len(row) < width and any(row) and (len(row) < usual or any(lines[first][1][len(row) :])):
            short.append(line)
    return (Message("data.short_lines", count=len(short), line=short[0]),) if short else ()


def mend_opening(lines: Lines, separator: str) -> tuple[Message, ...]:
    """Put right, in place, the lines at the top that have another number of cells than the rows below them."""
    rows = [row for _, row in lines[:HEAD_ROWS]]
    if len(rows) < 3:
        return ()
    usual = mode(map(len, reversed(rows)))
    start = next(place for place, row in enumerate(rows) if len(row) == usual)
    opening, body = rows[:start], rows[start:]
    if not opening:
        return ()
    notes: tuple[Message, ...] = ()
    regular = [row for row in body if len(row) == usual]
    last = separator.join(opening[-1])
    numbers = [number for number, _ in lines[start - 1 : start + 2]]
    stands_apart = len(numbers) == 3 and numbers[1] - numbers[0] > numbers[2] - numbers[1]
    is_prose = _COMMENT.match(last) or _CAPTION.match(last) or (stands_apart and _has_names(regular))
    if opening[-1][0] == "#" and len(opening[-1]) == usual + 1 and not _has_names(regular):
        del opening.pop()[0]  # NumPy and gnuplot write the names as a comment
    elif not is_prose and _lacks_name_for_labels(opening[-1], body, separator):
        opening.pop().insert(0, "")
    elif separator == " " and not is_prose and usual < len(opening[-1]) <= 2 * usual and not _has_names(regular):
        opening[-1][:] = _joined_names(opening[-1], usual)
        notes = (Message("data.joined_names", names=tuple(opening.pop())),)
    # Spaces cannot mark an empty cell, so there any other opening line is a sentence.
    are_sentences = separator == " " and len({len(row) for _, row in lines[-3:]}) == 1
    for row in opening:
        if are_sentences or _COMMENT.match(separator.join(row)):
            row[:] = [separator.join(row)]
    return notes


def _has_names(rows: list[list[str]]) -> bool:
    """Whether the first row is plainly a header: each of its cells is a word that no other row has there."""
    columns = zip(*rows, strict=True)
    differs = all(top not in rest and not looks_like_number(top) for top, *rest in columns)
    return differs and is_header(rows[0], rows[1:])


def _lacks_name_for_labels(header: list[str], rows: list[list[str]], separator: str) -> bool:
    """R and pandas print no name above the rows' own labels. Another header may just lack its last name."""
    if len(header) < 2 or any(len(row) != len(header) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    has_own_header = len(rows) > 2 and _has_names(rows) and (len(rows) > 4 or stands_over_numbers(rows))
    if len(set(labels)) < len(labels) or has_own_header:
        return False
    if all(label.isascii() and label.isdigit() and len(label) < 10 for label in labels):
        return separator in " \t" or labels == sorted(labels, key=int)
    return not any(map(looks_like_number, labels))


def _joined_names(words: list[str], count: int) -> list[str]:
    """So many names out of more words. `(cm)`, and a small letter after a capital, continue a name."""

    def continues(place: int) -> tuple[bool, bool, int]:
        word, before = words[place], words[place - 1]
        # In doubt the last words go together, since the target's name is most often a phrase.
        return not word[:1].isalpha(), word[:1].islower() and before[:1].isupper(), place

    joined = sorted(range(1, len(words)), key=continues)[count - 1 :]
    names: list[str] = []
    for place, word in enumerate(words):
        names.append(f"{names.pop()} {word}" if place in joined else word)
    return names
