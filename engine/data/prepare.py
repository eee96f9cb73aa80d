"""From a table and the learner's choices to the rows that a tree learns from and is judged on."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..messages import Message, Refusal
from .bins import bin_indices, binned_column
from .choices import Choices, Note, Role
from .counts import class_target, counted_rows, with_counts
from .dataset import Column, Dataset, Floats, Ints
from .infer import kinds
from .infer.counts import find_counts
from .infer.field import Field
from .infer.numbers import has_decimal_commas
from .infer.roles import choose_attributes
from .infer.summary_rows import data_rows
from .infer.target import Guess, find_target
from .limits import MAX_CLASSES
from .matching import Layout, NewRows, aligned, checked_target, labelled_rows, match_dataset, match_rows
from .sampling import hold_out
from .table import Table
from .text import some_names

__all__ = ["ColumnSummary", "NewRows", "Note", "Prepared", "encode_rows", "prepare"]

_LISTED = 12

CountKind = Literal["counts", "weights", "class_counts"]


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    role: Role
    """A binned column is still numeric here."""
    missing: int
    distinct: int


@dataclass(frozen=True, eq=False)
class Prepared:
    train: Dataset
    validation: Dataset | None
    test: Dataset | None
    columns: tuple[ColumnSummary, ...]
    notes: tuple[Note, ...]
    layout: Layout
    settled: Choices
    """The choices with every guess written out. They give these same rows, however the guessing may change."""
    other_targets: tuple[str, ...] = ()
    """If the target was a real guess, the other likely ones, best first."""

    def having(self, role: Role) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.role == role)

    @property
    def roles(self) -> Message:
        """In one line, the decisions that shape the tree."""
        target, others = self.train.target, self.other_targets
        rivals = Message("data.roles_rivals", columns=others) if others else ""
        categories, numbers, ignored = (
            some_names(self.having(role), _LISTED) or Message("data.roles_none")
            for role in ("categorical", "numeric", "ignored")
        )
        classes = Message("data.roles_classes", count=len(target.levels))
        kind = Message("data.roles_number") if target.is_numeric else classes
        listed = {"categories": categories, "numbers": numbers, "ignored": ignored}
        counts: Message | str = ""
        if names := some_names(self.layout.counts, _LISTED):
            counts = Message(f"data.roles_{self.count_kind}", columns=names)
        return Message("data.roles", target=target.name, kind=kind, rivals=rivals, counts=counts, **listed)

    @property
    def count_kind(self) -> CountKind:
        return _count_kind(self.train, self.layout.counts)

    def with_counts(self, columns: tuple[str, ...]) -> Choices:
        """The choices under which exactly these columns hold counts. One that no longer does becomes an attribute."""
        choices, settled = self.layout.choices, self.settled
        if choices.attributes is not None:
            freed = (name for name in (*self.layout.counts, settled.target) if name)
            kept = tuple(name for name in (*choices.attributes, *freed) if name not in columns)
            choices = replace(choices, attributes=kept if settled.target and settled.target not in columns else None)
        return replace(choices, target=settled.target).counting(columns)

    def with_role(self, name: str, role: Role) -> Choices:
        """The choices that give one column another role."""
        choices, counts = self.layout.choices, self.layout.counts
        if role == "count":
            return self.with_counts(tuple(dict.fromkeys((*self.settled.class_counts, name))))
        if name in counts or (role == "target" and len(counts) > 1):
            rest = tuple(other for other in counts if other != name)
            choices = self.with_counts(rest if len(rest) > 1 and role != "target" else ())
        elif counts:
            choices = choices.counting(counts)  # so that the change cannot undo the guess
        if role == "target":
            old = () if self.settled.target is None else (self.settled.target,)
            attributes = None if choices.attributes is None else (*choices.attributes, *old)
            return replace(choices, target=name, task=None, attributes=attributes)
        others = tuple(column.name for column in self.train.attributes if column.name != name)
        if role == "ignored":
            return replace(choices, attributes=others)
        return replace(choices.read_as(name, role), attributes=(*others, name))


def prepare(
    table: Table,
    choices: Choices,
    validation: Table | None = None,
    test: Table | None = None,
    codes_are_categories: bool = False,
) -> Prepared:
    """Encode a table. A validation or test table takes the place of the share that `choices` would hold out.

    With `codes_are_categories`, a column of a few recurring whole numbers is read as categories, failing a choice.
    """
    _check_names(table, choices)
    rows, row_notes = data_rows(table, choices)
    counted, count_notes = find_counts(table, choices, rows)
    count_names = counted.count_columns
    commas = any(table.numbers(name) is None and has_decimal_commas(table.text(name, 200)) for name in table.names)
    weights: Floats | None
    if counted.class_counts:
        target = class_target(count_names, table.names)
        guess, targets = Guess(target.name), []
        rows, weights, label_notes = counted_rows([Field(table, name, rows, choices, commas) for name in count_names])
        y = np.zeros(len(rows))
    else:
        guess = find_target(table, replace(choices, weight=counted.weight) if count_names else choices)
        whole_target = Field(table, guess.target, rows, choices, commas, as_written=choices.task is not None)
        whole_target, weights, skipped = _counted_target(whole_target, count_names)
        target, y, rows, label_notes = _read_target(whole_target)
        if weights is not None:
            weights = weights[np.isin(whole_target.rows, rows)]
        targets, label_notes = [whole_target], label_notes + skipped

    copies = _copies(weights)
    others = (name for name in table.names if name not in (target.name, *count_names))
    fields = [Field(table, name, rows, choices, commas, copies=copies) for name in others]
    numeric = {field.name for field in fields if kinds.is_numeric(field) or not field.known.any()}
    chosen, role_notes = choose_attributes(fields, numeric, choices)
    coded = [field for field in chosen if field.name in numeric and kinds.holds_codes(field)]
    if codes_are_categories:
        coded = list(filter(kinds.is_spelled_alike, coded))
        numeric -= {field.name for field in coded}
    notes = [*map(Note, table.notes), *guess.notes, *row_notes, *label_notes, *count_notes, *role_notes]
    notes += kinds.code_notes(coded, codes_are_categories, choices) + _mark_notes([*chosen, *targets], choices)

    attributes, values = [], np.empty((len(chosen), len(rows)))
    for index, field in enumerate(chosen):
        levels, values[index] = ((), field.finite) if field.name in numeric else field.categories
        column = Column(field.name, levels)
        attributes.append(column if levels else replace(column, dates=field.counts_days, ranks=field.ranks))
        notes += kinds.category_notes(field) + kinds.spelling_notes(field) if levels else kinds.number_notes(field)
    data = with_counts(Dataset(tuple(attributes), values, target, checked_target(target, y), rows + 1), weights)

    shares = (choices.test_share if test is None else 0, choices.validation_share if validation is None else 0)
    unbinned, *held = hold_out(data, *shares, choices.seed) if any(shares) else (data, None, None)
    bins = _bins(unbinned, choices)
    train, held = _binned(unbinned, bins), [part and _binned(part, bins) for part in held]

    numbers = [field for field in chosen if field.name in numeric] + (targets if target.is_numeric else [])
    comma_columns = tuple(field.name for field in numbers if field.numbers.decimal_comma)
    worded = (field for field in (*chosen, *targets) if field not in numbers)
    merged = tuple(dict.fromkeys([*choices.merged, *(field.name for field in worded if field.merges)]))
    styles = {field.name: field.own_style for field in numbers}
    layout = Layout(table.names, train.attributes, target, choices, styles, merged, count_names)
    for place, other in enumerate((validation, test)):
        if other is not None:
            held[place], more = match_dataset(other, layout)
            notes += more

    summaries = {field.name: _summary(field, field.name in numeric, field in chosen) for field in fields}
    for field in targets:
        distinct = len(target.levels) or len(field.distinct_numbers)
        summaries[field.name] = ColumnSummary(field.name, "target", len(field) - len(rows), distinct)
    for name in count_names:
        summaries[name] = replace(_summary(Field(table, name, rows, choices, commas), True, True), role="count")
    skips_rows = any(data_rows(each, choices)[1] for each in (table, validation, test) if each is not None)
    settled = replace(
        counted,
        target=target.name if targets else None,
        task="regression" if target.is_numeric else "classification",
        attributes=tuple(field.name for field in chosen),
        categorical=tuple(field.name for field in chosen if field.name not in numeric),
        numeric=tuple(field.name for field in numbers if field.name != target.name or target.name in choices.numeric),
        keep_summary_rows=not skips_rows,
        merged=merged,
        decimal_comma=comma_columns,
        decimal_point=tuple(field.name for field in numbers if field.name not in comma_columns),
    )
    columns = tuple(summaries[name] for name in table.names)
    prepared = Prepared(train, held[0], held[1], columns, tuple(notes), layout, settled, guess.others)
    return _telling_of_counts(prepared, data) if count_names and not choices.count_columns else prepared


def encode_rows(table: Table, prepared: Prepared) -> NewRows:
    """Rows to classify, one for each of the table's: matched by column name and read as the training table was."""
    return match_rows(aligned(table, prepared.layout), prepared.layout, np.arange(len(table)))


def _check_names(table: Table, choices: Choices) -> None:
    if len(table.names) < 2:
        raise Refusal("data.one_column", column=table.names[0][:60])
    if not len(table):
        raise Refusal("data.no_rows")
    binned = (binning.column for binning in choices.bins)
    counts = choices.count_columns
    for name in (choices.target, *(choices.attributes or ()), *choices.categorical, *choices.numeric, *binned, *counts):
        if name is not None and name not in table.names:
            raise Refusal("data.no_such_column", column=name, columns=table.names[:30])
    if choices.class_counts and (choices.target or choices.weight or choices.task == "regression"):
        raise Refusal("data.class_counts_alone")
    if choices.target in counts:
        raise Refusal("data.count_is_target", column=choices.target)


def _counted_target(target: Field, count_names: tuple[str, ...]) -> tuple[Field, Floats | None, list[Note]]:
    """The target on the rows that occur, and their counts. A row without a target needs no count."""
    if not count_names:
        return target, None, []
    labelled, unlabelled = labelled_rows(target, target.known)
    rows, counts, uncounted = counted_rows([replace(target, name=name, rows=labelled) for name in count_names])
    return replace(target, rows=rows, copies=_copies(counts)), counts, unlabelled + uncounted


def _copies(counts: Floats | None) -> Floats | None:
    return counts.sum(axis=1) if counts is not None and (counts == counts.round()).all() else None


def _count_kind(data: Dataset, columns: tuple[str, ...]) -> CountKind:
    if len(columns) > 1:
        return "class_counts"
    return "counts" if data.has_counts else "weights"


def _telling_of_counts(prepared: Prepared, whole: Dataset) -> Prepared:
    """With a note on counts that were guessed. If they stand where a target does, they may yet be one."""
    columns, others = prepared.layout.counts, prepared.other_targets
    message = Message(f"data.guessed_{_count_kind(whole, columns)}", columns=columns, count=whole.n_rows)
    note = Note(message, Message("data.fix_numeric"), prepared.with_counts(()))
    if others and columns == prepared.layout.names[-1:]:
        others = (*others, *columns)
    return replace(prepared, notes=(note, *prepared.notes), other_targets=others)


def _read_target(field: Field) -> tuple[Column, Floats, Ints, list[Note]]:
    """The target, its values, and the rows that have one."""
    labelled_rows(field, field.known)
    task, notes = kinds.find_task(field)
    if task == "regression":
        levels: tuple[str, ...] = ()
        y = field.finite
        as_classes = replace(field.choices, task="classification")
        for note in kinds.number_notes(field):
            notes.append(replace(note, fix=as_classes) if note.message.key == "data.words" else note)
    else:
        if field.distinct_count > MAX_CLASSES and (not field.merges or len(field.categories[0]) > MAX_CLASSES):
            raise Refusal("data.too_many_classes", column=field.name, count=field.distinct_count, limit=MAX_CLASSES)
        levels, y = field.categories
        notes += kinds.spelling_notes(field, is_target=True)
    rows, skipped = labelled_rows(field, ~np.isnan(y))
    return Column(field.name, levels), y[~np.isnan(y)], rows, notes + skipped


def _mark_notes(fields: list[Field], choices: Choices) -> list[Note]:
    if choices.keep_marks:
        return [Note(Message("data.marks_kept"), Message("data.fix_marks_missing"), replace(choices, keep_marks=False))]
    return kinds.mark_notes(fields, choices)


def _bins(train: Dataset, choices: Choices) -> dict[int, Column]:
    """Only the training rows place the edges. Binning waits while its column is not a numeric attribute."""
    binnings = {binning.column: binning for binning in choices.bins}
    return {
        index: binned_column(binnings[column.name], train.values[index], train.weights)
        for index, column in enumerate(train.attributes)
        if column.is_numeric and column.name in binnings
    }


def _binned(data: Dataset, bins: dict[int, Column]) -> Dataset:
    if not bins:
        return data
    attributes, values = list(data.attributes), data.values.copy()
    for index, column in bins.items():
        attributes[index], values[index] = column, bin_indices(column, values[index])
    return replace(data, attributes=tuple(attributes), values=values)


def _summary(field: Field, numeric: bool, used: bool) -> ColumnSummary:
    if numeric:
        missing, distinct = int(np.isnan(field.finite).sum()), len(field.distinct_numbers)
    else:
        missing, distinct = int((~field.known).sum()), len(field.categories[0]) if used else field.distinct_count
    role: Role = "numeric" if numeric else "categorical"
    return ColumnSummary(field.name, role if used else "ignored", missing, distinct)
