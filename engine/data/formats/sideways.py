"""Whether a table is printed sideways, with a line for each attribute and a column for each row."""

import re
from collections.abc import Sequence
from itertools import combinations

from ..infer.names import are_numbered_labels, words_of
from ..infer.numbers import MISSING_MARKS, looks_like_number
from ..infer.target import is_named_as_target
from .header import Expected, TextRows

MOST_LINES = 30
"""A table is printed sideways to save lines, so one with more is taken as it stands."""
_FEWEST_ROWS = 4
_Y = re.compile(r"y( ?i)?")


def is_sideways(lines: TextRows, expected: Expected | None = None) -> bool:
    """In doubt it is not: a wide table of marks or measurements, with a name before each row, looks much the same."""
    names = [line[0] for line in lines]
    if len(lines) < 2 or len(set(names)) < len(names):
        return False
    if expected:
        known = expected.count_names(names)
        return known > max(1, expected.count_names(lines[0])) and not expected.count_values(names)
    if len(lines[0]) - 1 < max(_FEWEST_ROWS, len(lines)) or _names_a_target(lines[0][-1]):
        return False
    if not all(names[1:]) or any(map(looks_like_number, names)):
        return False
    top, *below = values = [[cell for cell in line[1:] if cell and cell not in MISSING_MARKS] for line in lines]
    if not all(values):
        return False
    if _could_be_names(top):
        return _names_a_target(names[-1]) and _holds_categories(below[-1])
    if _names_a_target(names[-1]):
        return True
    each_of_one_kind = all(len(set(map(looks_like_number, line))) == 1 for line in values)
    return each_of_one_kind and _differ_in_kind(top, below)


def _differ_in_kind(top: Sequence[str], below: TextRows) -> bool:
    """Whether the lines are unlike each other, as attributes are and rows are not."""
    categories = [set(line) for line in (top, *below) if _holds_categories(line)]
    has_numbers = any(looks_like_number(line[0]) for line in below) or (len(below) == 1 and looks_like_number(top[0]))
    if has_numbers and _holds_categories(below[-1]):
        return True
    return any(one.isdisjoint(other) for one, other in combinations(categories, 2))


def _could_be_names(cells: Sequence[str]) -> bool:
    are_words = 2 * sum(map(looks_like_number, cells)) <= len(cells)
    return are_words and len(set(cells)) == len(cells) and not are_numbered_labels(cells)


def _holds_categories(cells: Sequence[str]) -> bool:
    return not looks_like_number(cells[0]) and 1 < len(set(cells)) <= 0.6 * len(cells)


def _names_a_target(name: str) -> bool:
    return bool(_Y.fullmatch(words_of(name))) or is_named_as_target(name)
