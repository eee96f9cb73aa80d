"""What `prepare` is for a table, for typed counts or a typed tree."""

from dataclasses import replace

import numpy as np

from ...messages import Message, Refusal
from ..choices import Choices, Note
from ..dataset import Dataset
from ..infer.counts import find_counts
from ..matching import Layout, match_dataset
from ..prepare import ColumnSummary, Prepared
from ..table import Table, stand_in_name
from ..text import loose_name, loosely
from .counts import read_splits
from .outline import read_outline
from .stand_ins import rows_for_splits, rows_for_tree

_SAMPLE = 200


def prepare_given(table: Table, choices: Choices, validation: Table | None, test: Table | None) -> Prepared:
    """A tree without counts takes them from the test rows, or else from the validation rows."""
    given, notes = table.declared.given, list[Note]()
    assert given
    if choices.test_share or choices.validation_share:
        raise Refusal("given.nothing_to_hold_out")
    further = {name: rows for name, rows in (("test", test), ("validation", validation)) if rows is not None}
    if given.kind == "counts":
        train, further = rows_for_splits(read_splits(given.text), table.names[-1]), {}
    else:
        outline = read_outline(given.text)
        train = rows_for_tree(outline, choices.target or table.names[-1])
        notes += map(Note, outline.notes)
    names = (*table.names[:-1], train.target.name)
    layout = Layout(names, train.attributes, train.target, choices, {}, ())
    held: dict[str, Dataset] = {}
    for name, rows in further.items():
        layout = layout_for(rows, layout)
        train = train if held else replace(train, target=layout.target)
        held[name], more = match_dataset(rows, layout)
        notes += more
        if not len(train):
            train, layout = held[name], replace(layout, target=held[name].target)
            notes.append(Note(Message("given.counted_from", table=rows.name)))
    attributes = (
        ColumnSummary(each.name, "categorical" if each.levels else "numeric", 0, len(each.levels))
        for each in train.attributes
    )
    columns = *attributes, ColumnSummary(train.target.name, "target", 0, len(train.classes))
    return Prepared(train, held.get("validation"), held.get("test"), columns, tuple(notes), layout, choices)


def assumptions(prepared: Prepared) -> tuple[Message, ...]:
    """The notes on the counts themselves, which belong wherever those are shown."""
    return tuple(note.message for note in prepared.notes if note.message.key.startswith("given."))


def layout_for(rows: Table, layout: Layout) -> Layout:
    """A tree names no target and no count column. The first is the untested one that holds its classes most often."""
    tested, known = {loose_name(column.name) for column in layout.attributes}, set(map(loosely, layout.target.levels))
    others = [
        name for at, name in enumerate(rows.names) if loose_name(name) not in tested and name != stand_in_name(at)
    ]

    def matches(name: str) -> int:
        return sum(loosely(cell) in known for cell in rows.text(name, _SAMPLE).to_pylist())

    name = layout.choices.target or max(reversed(others), key=matches, default=layout.target.name)
    roles = replace(layout.choices, target=name, attributes=tuple(column.name for column in layout.attributes))
    counts = find_counts(rows, roles, np.arange(len(rows)))[0].count_columns
    return replace(layout, names=(*layout.names[:-1], name), target=replace(layout.target, name=name), counts=counts)
