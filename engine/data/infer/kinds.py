"""Whether a column holds numbers or categories, and the notes on what was unclear about it."""

from dataclasses import replace

import numpy as np

from ...messages import Message, Refusal
from ..choices import Choices, Note, Task
from ..text import loosely, matches, some_names
from .field import Field
from .names import CODE, IDENTIFIER, words_of

FEW = 10
"""Up to this many different whole numbers may well be codes."""
_VERY_FEW = 5
_LISTED = 8


def is_numeric(field: Field) -> bool:
    if field.name in field.choices.categorical:
        return False
    if field.name in field.choices.numeric:
        return True
    if field.name in field.table.categorical or _has_padded_codes(field):
        return False
    if not field.words.any():
        return True
    numbers = int((field.known & ~field.words).sum())
    words = int((~matches(field.text.filter(field.words), "[-–—./]+")).sum())
    # Among few numbers, a word that recurs is one more category, as in 0, 1, 2, 3+.
    distinct = len(field.distinct_numbers)
    return numbers > 1 and (
        (words <= 1 and 2 * numbers > field.known.sum()) or (distinct > FEW and 5 * words <= numbers)
    )


def holds_codes(field: Field) -> bool:
    """Whether a column of numbers has only a few whole ones that recur, and nobody has said what they are."""
    choices = field.choices
    if field.name in (*choices.numeric, *field.table.declared.quantities, *(each.column for each in choices.bins)):
        return False
    values, known = field.distinct_numbers, field.n_known
    if not 2 <= len(values) <= FEW or (values != np.round(values)).any():
        return False
    count_up = bool(values[0] in (0, 1) and values[-1] - values[0] <= len(values))
    recur = 2 * len(values) <= known or (count_up and len(values) <= 3 and len(values) < known)
    return recur and (len(values) <= _VERY_FEW or count_up) and not field.unit and not field.words.any()


def is_spelled_alike(field: Field) -> bool:
    """Whether equal numbers are written alike. As categories, 1 and 1.0 would get a branch each."""
    return field.given_numbers is not None or field.distinct_count == len(field.distinct_numbers)


def code_notes(fields: list[Field], as_categories: bool, choices: Choices) -> list[Note]:
    """One note on all the attributes that hold codes. Two values divide the rows alike however they are read."""
    names = tuple(field.name for field in fields if as_categories or len(field.distinct_numbers) > 2)
    if not names:
        return []
    listed = {"count": len(names), "columns": some_names(names, _LISTED)}
    if as_categories:
        fix = replace(choices, numeric=choices.numeric + names)
        return [Note(Message("data.codes_as_categories", **listed), Message("data.fix_numeric"), fix)]
    fix = replace(choices, categorical=choices.categorical + names)
    return [Note(Message("data.codes_as_numbers", **listed), Message("data.fix_categorical"), fix)]


def find_task(target: Field) -> tuple[Task, list[Note]]:
    choices = target.choices
    if choices.task == "regression" and 2 * target.words.sum() > target.known.sum():
        raise Refusal("data.target_not_numeric", **target.first_cell(target.words))
    if choices.task:
        return choices.task, []
    if not is_numeric(target):
        return "classification", []
    values = target.distinct_numbers
    whole = bool((values == np.round(values)).all())
    blanks = {"column": target.name, "count": len(values)}
    if len(values) <= 2 or (whole and len(values) <= FEW and 2 * len(values) <= target.n_known):
        fix = replace(choices, task="regression")
        return "classification", [Note(Message("data.numeric_classes", **blanks), Message("data.fix_regression"), fix)]
    if whole and len(values) <= 3 * FEW:
        fix = replace(choices, task="classification")
        return "regression", [Note(Message("data.numeric_target", **blanks), Message("data.fix_classification"), fix)]
    return "regression", []


def number_notes(field: Field) -> list[Note]:
    """On a column read as numbers."""
    name, choices = field.name, field.choices
    notes, fix = [], (Message("data.fix_categorical"), choices.read_as(name, "categorical"))
    if field.words.any():
        notes.append(Note(Message("data.words", count=int(field.words.sum()), **field.first_cell(field.words)), *fix))
    elif field.counts_days:
        notes.append(Note(Message("data.dates_as_numbers", column=name)))
    elif name not in choices.numeric and (place := _padded_code(field)) is not None:
        notes.append(Note(Message("data.padded", **field.cell(place)), *fix))
    if field.unit:
        notes.append(Note(Message("data.unit", column=name, unit=field.unit), *fix))
    return notes + reading_notes(field)


def reading_notes(field: Field) -> list[Note]:
    """On numbers that might have been read otherwise, in the training table or in further rows."""
    name, choices, numbers = field.name, field.choices, field.numbers
    notes = []
    if numbers.rejected is not None:
        place, rejected = numbers.rejected
        readings = {"number": f"{numbers.values[place]:.15g}", "other": f"{rejected:.15g}"}
        notes.append(Note(Message("data.read_like_training", **readings, **field.cell(place))))
    if (infinite := np.isinf(numbers.values)).any():
        notes.append(Note(Message("data.infinite", count=int(infinite.sum()), **field.first_cell(infinite))))
    if (row := numbers.doubtful_row) is not None:
        other = "decimal_point" if numbers.decimal_comma else "decimal_comma"
        message = Message("data.read_as", number=f"{numbers.values[row]:.15g}", **field.cell(row))
        fix = Note(message, Message(f"data.fix_{other}"), choices.moving(name, into=other))
        notes.append(fix if field.style is None else Note(message))
    if (row := numbers.percent_row) is not None:
        notes.append(Note(Message("data.read_as", number=f"{numbers.values[row]:.15g}", **field.cell(row))))
    return notes


def category_notes(field: Field) -> list[Note]:
    """On an attribute read as categories without the learner's say."""
    name, choices = field.name, field.choices
    if name in choices.categorical + field.table.categorical:
        return []
    if (place := _padded_code(field)) is not None:
        message = Message("data.codes", **field.cell(place))
    elif field.words.any() and 2 * field.words.sum() <= field.known.sum():
        message = Message("data.mixed", **field.first_cell(field.words))
    elif field.holds_dates:
        message = Message("data.dates_as_categories", **field.first_cell(field.known))
        if not matches(field.text, r"\d{4}\D.*").any():
            return [Note(message)]
    else:
        return []
    return [Note(message, Message("data.fix_numeric"), choices.read_as(name, "numeric"))]


def spelling_notes(field: Field, is_target: bool = False) -> list[Note]:
    """On values that differ only as Sunny and sunny do."""
    name, choices = field.name, field.choices
    if field.merges:
        fix = choices.moving(name, out_of="merged")
        fix = replace(fix, task="classification") if is_target else fix.read_as(name, "categorical")
        return [Note(Message("data.merged", column=name), Message("data.fix_keep_apart"), fix)]
    levels, codes = field.categories
    seen: dict[str, str] = {}
    for index, level in enumerate(levels):
        first = seen.setdefault(loosely(level), level)
        if first != level:
            message = Message("data.spellings", other=first, **field.first_cell(codes == index))
            return [Note(message, Message("data.fix_merge"), choices.moving(name, into="merged"))]
    return []


def mark_notes(fields: list[Field], choices: Choices) -> list[Note]:
    marked = [field for field in fields if field.marked.any()]
    if not marked:
        return []
    marks = dict.fromkeys(mark for field in marked for mark in field.written.filter(field.marked).unique().to_pylist())
    message = Message(
        "data.marks",
        count=sum(int(field.marked.sum()) for field in marked),
        marks=tuple(marks),
        column=marked[0].name,
        row=marked[0].row_number(int(np.argmax(marked[0].marked))),
    )
    return [Note(message, Message("data.fix_keep_marks"), replace(choices, keep_marks=True))]


def _has_padded_codes(field: Field) -> bool:
    """Codes like 007 are few, or are called codes. Amounts that an old program padded with zeros are neither."""
    if _padded_code(field) is None:
        return False
    if CODE.fullmatch(words_of(field.name)) or IDENTIFIER.fullmatch(field.name):
        return True
    distinct = field.distinct_count
    return distinct < _VERY_FEW or (distinct <= FEW and 2 * distinct <= field.known.sum())


def _padded_code(field: Field) -> int | None:
    """Where a column of digits has a cell like 007."""
    if field.given_numbers is not None or not matches(field.text[:1000], r"0\d+").any() or field.words.any():
        return None
    return int(np.argmax(matches(field.text, r"0\d+")))
