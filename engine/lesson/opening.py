"""From a name and some settings to a study, alike for the command line and for notebooks."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import msgspec

from ..data.examples import TREE_EXAMPLE, examples, tree_example
from ..data.given.tables import given_in, given_table
from ..data.limits import check_size
from ..data.read import is_workbook, read_table
from ..data.table import Given, Table
from ..learn.recipe import PRESETS
from ..messages import Refusal
from .editing import with_transposed_table
from .lesson import Lesson
from .saving import is_lesson, open_lesson
from .study import Study


def open_table(name: str, **how: Any) -> Lesson:
    """`name` is a file, a saved lesson, a built-in example, or the very text of a tree or of some counts."""
    if name in examples() and not Path(name).is_file():
        return _turned(Lesson.of_example(name), how)
    if not os.path.exists(name):  # noqa: PTH110 (a Path raises an error on a name that is too long)
        if given := given_in(tree_example() if name == TREE_EXAMPLE else name):
            return Lesson(table=given_table(given, name if name == TREE_EXAMPLE else given.kind))
        raise Refusal("cli.no_such_table", name=name[:200], names=tuple(examples()))
    content = _read_file(name)
    if is_lesson(content):
        return _turned(open_lesson(content), how)
    return Lesson(table=read_table(content, Path(name).name, **how))


def _turned(lesson: Lesson, how: Mapping[str, Any]) -> Lesson:
    return with_transposed_table(lesson) if how.get("transpose") else lesson


def open_counts(splits: Iterable[str]) -> Lesson:
    return Lesson(table=given_table(Given("counts", "\n".join(splits)), "counts"))


def read_rows(name: str, **how: Any) -> Table:
    return read_table(_read_file(name), Path(name).name, **how)


def has_sheets(name: str) -> bool:
    """Whether this names a workbook. An example's name does not."""
    return os.path.isfile(name) and is_workbook(_read_file(name))  # noqa: PTH113 (as above)


def preset_named(name: str) -> str:
    """C4.5 is c45, and scikit-learn is sklearn."""
    return re.sub(r"[\W_]", "", name.lower()).replace("scikit", "sk")


def study_with(lesson: Lesson, given: Mapping[str, Any], tables: Mapping[str, Table]) -> Study:
    """`given` may hold a `preset` and fields of `Choices`, `Recipe` and `Style`; `tables`, `validation` and `test`."""
    # A table takes the place of a share, so the lesson's own table must make way for a share that is asked for.
    displaced = {name: None for name in ("validation", "test") if f"{name}_share" in given}
    rows: dict[str, Any] = {**displaced, **tables}
    choices = lesson.choices
    if "weight" in given or given.get("class_counts"):  # they take the place of the lesson's own counts
        choices = replace(choices, weight=None, class_counts=())
    if given.get("class_counts"):
        choices = replace(choices, target=None, task=None)
    lesson = replace(lesson, choices=overruled(choices, given), style=overruled(lesson.style, given), **rows)
    if lesson.is_on_the_ensemble:  # a command or a call says for itself whether it wants that
        lesson = lesson.revised(page="tree")
    study, pruner = Study(lesson), lesson.pruner
    if "preset" in given and given["preset"] not in PRESETS:
        raise Refusal("api.no_such_preset", name=given["preset"], names=tuple(PRESETS))
    if "preset" not in given:
        lesson = study.fitted().lesson
    elif given["preset"] != lesson.preset:
        lesson = lesson.with_preset(given["preset"])
    study = study.replacing(preset=lesson.preset, recipe=overruled(lesson.recipe, given), pruner=pruner)
    # The app shows a pruning without naming a pruner.
    return study.replacing(pruner=study.shown_pruner) if lesson.use_pruned or lesson.page == "prune" else study


def overruled(settings: Any, given: Mapping[str, Any]) -> Any:
    """A dataclass with those of its fields that are given. A wrong type or spelling is refused, not a wrong tree."""
    for name in (each.name for each in fields(settings) if each.name in given):
        try:
            plain = msgspec.to_builtins(vars(settings) | {name: given[name]}, enc_hook=lambda array: array.tolist())
            settings = msgspec.convert(plain, type(settings))
        except (msgspec.ValidationError, TypeError, AttributeError) as error:
            if isinstance(error.__cause__, Refusal):
                raise error.__cause__ from None
            cause = str(error).partition(" - at ")[0]
            raise Refusal("api.bad_setting", name=name, value=repr(given[name])[:60], cause=cause) from None
    return settings


def _read_file(name: str) -> bytes:
    try:
        check_size(Path(name).stat().st_size)
        return Path(name).read_bytes()
    except Refusal:
        raise
    except (OSError, ValueError) as error:  # the second, for a name that no file can have
        cause = getattr(error, "strerror", None) or str(error)
        raise Refusal("cli.unreadable", name=name[:200], cause=cause) from error
