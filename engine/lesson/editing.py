"""A lesson whose table has been edited, with all that was chosen about it carried over."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from ..data.choices import Choices
from ..data.edits import transposed, with_blank_column, with_names, without_column
from ..data.table import Table
from ..learn.recipe import Pick
from .lesson import TABLES, Lesson
from .study import Study

_ROLES = "target", "attributes", "weight", "class_counts"


def with_edited_cells(study: Study, table: Table) -> Lesson:
    """The roles stay as they were: dropping day D3 must not make the days an attribute.

    Counts that a bad cell kept from being read are left to the guess, so that mending the cell brings them in.
    """
    lesson, before = study.lesson.revised(table=table), study.prepared.settled
    after = Study(lesson).settled_under(lesson.choices)
    roles: dict[str, Any] = {name: getattr(before, name) for name in (*_ROLES, "task")}
    mends_counts = any(note.message.key == "data.not_read_as_counts" for note in study.prepared.notes)
    if after is not None and (mends_counts or all(getattr(after, name) == role for name, role in roles.items())):
        return lesson
    return replace(lesson, choices=replace(lesson.choices, **roles))


def with_renamed_columns(lesson: Lesson, table: Table) -> Lesson:
    """`table` has the same columns in the same order, under other names."""
    names = dict(zip(lesson.table.names, table.names, strict=True))

    def renamed(pick: Pick) -> Pick:
        return replace(pick, attribute=pick.attribute and names.get(pick.attribute, pick.attribute))

    others = {name: with_names(other, names) for name, other in lesson.tables.items() if name != "table"}
    return lesson.revised(
        table=table,
        **others,
        choices=_renamed_choices(lesson.choices, names),
        recipe=replace(lesson.recipe, picks=tuple(map(renamed, lesson.recipe.picks))),
        moves=tuple(move and renamed(move) for move in lesson.moves),
        row=lesson.row and {names.get(name, name): cell for name, cell in lesson.row.items()},
    )


def with_new_column(study: Study) -> Lesson:
    """It is an attribute from the start: left to a guess, an empty column would be set aside."""
    lesson, settled = study.lesson, study.prepared.settled
    table, name = with_blank_column(lesson.table, len(lesson.table.names) - (lesson.table.names[-1] == settled.target))
    choices = replace(_with_roles_fixed(study), attributes=(*(settled.attributes or ()), name))
    return lesson.revised(table=table, choices=choices)


def with_column_removed(study: Study, name: str) -> Lesson:
    """The other columns keep their roles, unless it was the target."""
    lesson, settled = study.lesson, study.prepared.settled
    choices = _with_roles_fixed(study)
    if name == settled.target or (name in settled.class_counts and len(settled.class_counts) == 2):
        choices = replace(choices, task=None, attributes=None, class_counts=())
    picks = (*lesson.recipe.picks, *filter(None, lesson.moves))
    if any(pick.attribute == name for pick in picks):
        lesson = replace(lesson, recipe=replace(lesson.recipe, picks=(), by_hand=False), moves=())
    return lesson.revised(table=without_column(lesson.table, name), choices=_without(choices, name))


def with_transposed_table(lesson: Lesson) -> Lesson:
    """Every column is new, so nothing that was said about columns or rows stays."""
    return lesson.revised(
        **dict.fromkeys(TABLES) | {"table": transposed(lesson.table)},
        choices=Choices(),
        recipe=replace(lesson.recipe, picks=(), by_hand=False, pre_prune=False),
        moves=(),
        row=None,
    )


def _with_roles_fixed(study: Study) -> Choices:
    return replace(study.lesson.choices, **{name: getattr(study.prepared.settled, name) for name in _ROLES})


def _without(choices: Choices, column: str) -> Choices:
    changes: dict[str, Any] = {"bins": tuple(each for each in choices.bins if each.column != column)}
    for each in fields(Choices):
        value = getattr(choices, each.name)
        if isinstance(value, tuple) and column in value:
            changes[each.name] = tuple(name for name in value if name != column)
        elif value == column and each.name != "task":
            changes[each.name] = each.default
    return replace(choices, **changes)


def _renamed_choices(choices: Choices, names: Mapping[str, str]) -> Choices:
    lists: dict[str, Any] = {
        each.name: tuple(names.get(name, name) for name in columns)
        for each in fields(Choices)
        if each.name != "bins" and isinstance(columns := getattr(choices, each.name), tuple)
    }
    bins = tuple(replace(each, column=names.get(each.column, each.column)) for each in choices.bins)
    weight = names[choices.weight] if isinstance(choices.weight, str) else choices.weight
    return replace(choices, target=choices.target and names[choices.target], weight=weight, bins=bins, **lists)
