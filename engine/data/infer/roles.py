"""Which columns would only mislead a tree."""

import re
from dataclasses import replace

import numpy as np

from ...messages import Message, Refusal
from ..choices import Choices, Note
from ..table import stand_in_name
from .field import Field
from .names import IDENTIFIER, MEASURE, are_record_numbers, words_of

MANY = 20
"""A text column with more values than this, mostly different, names its rows instead of describing them."""
_ENOUGH_IN_FRONT = 5
_ENOUGH_ELSEWHERE = 8
"""In so many rows, it is no accident that every value differs. Labels usually stand in front."""
_ROW_NOUNS = "day", "patient", "customer", "student", "person", "record", "item", "subject", "applicant"


def choose_attributes(fields: list[Field], numeric: set[str], choices: Choices) -> tuple[list[Field], list[Note]]:
    """The columns to learn from, and a note on each that was set aside."""
    if choices.attributes is not None:
        chosen = [field for field in fields if field.name in choices.attributes]
        if not chosen:
            raise Refusal("data.no_attributes")
        return chosen, []

    usable = [field for field in fields if field.known.any()]
    if not usable:
        raise Refusal("data.no_attributes")
    reasons: dict[str, Message] = {}
    for place, field in enumerate(fields):
        if reason := _reason_to_set_aside(field, field.name in numeric, in_front=len(reasons) == place):
            reasons[field.name] = reason
    if len(reasons) == len(fields):
        best = max(reversed(usable), key=lambda field: field.name in numeric and not IDENTIFIER.fullmatch(field.name))
        del reasons[best.name]
    chosen = [field for field in fields if field.name not in reasons]
    names = tuple(field.name for field in chosen)

    notes = []
    for field in fields:
        if not field.known.any():
            notes.append(Note(reasons[field.name]))
        elif field.name in reasons:
            fix = replace(choices, attributes=(*names, field.name))
            notes.append(Note(reasons[field.name], Message("data.fix_put_back"), fix))
        elif len(chosen) > 1 and field.name in numeric and _counts_rows(field):
            fix = replace(choices, attributes=tuple(name for name in names if name != field.name))
            notes.append(Note(Message("data.maybe_row_numbers", column=field.name), Message("data.fix_set_aside"), fix))
    return chosen, notes


def _reason_to_set_aside(field: Field, numeric: bool, in_front: bool) -> Message | None:
    """`in_front` says that no attribute comes before it."""
    name, known = field.name, int(field.known.sum())
    if not known:
        return Message("data.empty_column", column=name)
    if name in field.choices.categorical + field.choices.numeric:
        return None
    if name in field.table.declared.ignored:
        return Message("data.declared_ignored", column=name)
    if known < 3:
        return None
    is_first = name == field.table.names[0]
    named_so = IDENTIFIER.fullmatch(name) is not None
    if numeric:
        is_measure = MEASURE.fullmatch(words_of(name)) is not None
        stands_as_index = is_first and (known > MANY or (known >= _ENOUGH_IN_FRONT and not is_measure))
        if _counts_rows(field) and (named_so or name == stand_in_name(0) or stands_as_index):
            return Message("data.row_numbers", column=name)
        # An index that pandas wrote has no name, and need not be in order.
        unnamed_index = name == stand_in_name(0) and stand_in_name(1) not in field.table.names
        values = field.distinct_numbers
        if is_first and are_record_numbers(name, field.table.names, field.table.text(name, 300).to_pylist()):
            return Message("data.identifier", column=name)
        # A sample of a book's rows keeps their numbers.
        named_so |= is_first and words_of(name) in _ROW_NOUNS and bool((np.diff(field.finite) > 0).all())
        all_differ = len(values) == known or (len(values) > MANY and 2 * len(values) > known)
        if (named_so or unnamed_index) and all_differ and (values == np.round(values)).all():
            return Message("data.identifier", column=name)
        return None
    distinct = field.distinct_count
    if not named_so and not (is_first and distinct == known and _labels_rows(field)):
        known = field.n_known  # a value that is listed once with a count does recur
    if field.holds_dates and 2 * distinct > known:
        return Message("data.dates", **field.first_cell(field.known))
    if distinct > MANY and 2 * distinct > known:
        return Message("data.many_values", column=name, count=distinct, known=known)
    if name in field.table.declared.orders or (name in field.table.categorical and not named_so and distinct < known):
        return None
    if distinct == known and (named_so or known >= (_ENOUGH_IN_FRONT if in_front else _ENOUGH_ELSEWHERE)):
        return Message("data.identifier", column=name)
    # Two people may share a name.
    if (named_so or in_front) and known >= _ENOUGH_ELSEWHERE and distinct >= 0.85 * known:
        return Message("data.identifier", column=name)
    if distinct == known and is_first and _labels_rows(field):
        return Message("data.identifier", column=name)
    return None


def _counts_rows(field: Field) -> bool:
    """Whether the column goes 1, 2, 3… or 0, 1, 2… down the table."""
    offset = field.finite[0] - field.rows[0]
    return len(field) > 2 and offset in (0, 1) and bool((field.finite == field.rows + offset).all())


def _labels_rows(field: Field) -> bool:
    """Whether the column goes D1, D2, D3… down the table."""
    numbers = [re.fullmatch(r"(\D*)(\d+)", cell) for cell in field.text.to_pylist()]
    patterns = {
        (found[1], int(found[2]) - row) if found else None
        for found, row in zip(numbers, field.rows.tolist(), strict=True)
    }
    return len(field) > 3 and len(patterns) == 1 and None not in patterns
