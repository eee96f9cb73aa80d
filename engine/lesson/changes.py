"""How a lesson departs from its algorithm's and its example's own settings, and the way back."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from ..data.choices import Choices
from ..data.text import some_names
from ..explain.names import option_name
from ..learn.recipe import Recipe
from ..messages import Message
from .lesson import Lesson
from .study import Study

_HOLDING_OUT = "test_share", "validation_share", "seed"
_NOT_OPTIONS = "picks", "by_hand", "habits", "pruning"
_LISTED = 6


@dataclass(frozen=True)
class Change:
    subject: Literal["options", "rows", "columns"]
    summary: Message
    """A word or two."""
    details: tuple[Message, ...]
    undone: Lesson


def changes(study: Study) -> list[Change]:
    lesson = study.lesson
    if lesson.given:
        return []
    book = Lesson.of_example(lesson.example) if lesson.example else None
    # A table of one's own has no target but the one that its owner chose.
    usual = book.choices if book else Choices(lesson.choices.target, lesson.choices.task)
    return list(filter(None, [option_change(lesson), _row_change(study, usual), _column_change(study, usual)]))


def usual_recipe(lesson: Lesson) -> Recipe:
    if lesson.example is None:
        return Lesson(table=lesson.table).with_preset(lesson.preset).recipe
    return Lesson.of_example(lesson.example, lesson.preset).recipe


def changed_options(lesson: Lesson) -> list[str]:
    usual, names = usual_recipe(lesson), (each.name for each in fields(Recipe) if each.name not in _NOT_OPTIONS)
    return [name for name in names if getattr(lesson.recipe, name) != getattr(usual, name)]


def option_change(lesson: Lesson) -> Change | None:
    """A tree built by hand is no option, and stays."""
    recipe, usual = lesson.recipe, usual_recipe(lesson)
    if recipe.is_hand_built:
        usual = replace(usual, picks=recipe.picks, by_hand=recipe.by_hand)
    names = changed_options(lesson)
    details = [
        Message("changes.setting", name=Message(f"options.{name}"), now=_value(recipe, name), usual=_value(usual, name))
        for name in names
    ]
    if recipe.picks != usual.picks:
        details.append(Message("changes.ties"))
    if not details:
        return None
    summary = _value(recipe, "impurity") if "impurity" in names else Message("changes.options")
    return Change("options", summary, tuple(details), lesson.revised(recipe=usual))


def _value(recipe: Recipe, name: str) -> Message:
    value = getattr(recipe, name)
    if value is None:
        return Message("changes.none")
    if isinstance(value, bool):
        return Message("changes.on" if value else "changes.off")
    return option_name(name, value) if isinstance(value, str) else Message("changes.number", text=f"{value:g}")


def _row_change(study: Study, usual: Choices) -> Change | None:
    lesson, rows = study.lesson, study.prepared
    held = {
        part: data.n_rows
        for part, data in (("validation", rows.validation), ("test", rows.test))
        if data is not None and getattr(lesson, part) is None
    }
    if not held:
        return None
    summary = Message("changes.rows", count=rows.train.n_rows, whole=rows.train.n_rows + sum(held.values()))
    details = tuple(Message(f"changes.held_for_{part}", count=count) for part, count in held.items())
    choices = replace(lesson.choices, **{name: getattr(usual, name) for name in _HOLDING_OUT})
    recipe = replace(lesson.recipe, pre_prune=lesson.recipe.pre_prune and lesson.validation is not None)
    return Change("rows", summary, details, lesson.revised(choices=choices, recipe=recipe))


def _column_change(study: Study, usual: Choices) -> Change | None:
    lesson, rows = study.lesson, study.prepared
    usual = replace(usual, **{name: getattr(lesson.choices, name) for name in _HOLDING_OUT})
    if lesson.choices == usual:
        return None
    before = study.settled_under(usual)
    if before is None or before == rows.settled:
        return None
    now, details = rows.settled, []
    if now.target and (now.target, now.task) != (before.target, before.task):
        details.append(Message(f"changes.predicts_{now.task}", column=now.target))
    used, usually = now.attributes or (), before.attributes or ()
    listed = {
        "set_aside": [name for name in usually if name not in (*used, now.target, *now.count_columns)],
        "put_back": [name for name in used if name not in usually],
        "as_categories": [name for name in now.categorical if name in before.numeric],
        "as_numbers": [name for name in now.numeric if name in before.categorical],
        "as_counts": [name for name in now.count_columns if name not in before.count_columns],
        "not_as_counts": [name for name in before.count_columns if name not in now.count_columns],
        "binned": [binning.column for binning in now.bins if binning not in before.bins],
    }
    details += [Message(f"changes.{key}", columns=some_names(names, _LISTED)) for key, names in listed.items() if names]
    details = details or [Message("changes.reading")]
    return Change("columns", Message("changes.columns"), tuple(details), lesson.revised(choices=usual))
