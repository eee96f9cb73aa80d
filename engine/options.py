"""The command line's options, and the lesson that they describe."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

from .data.choices import HOLDOUT_SHARE, Binning, Choices, Task
from .data.examples import examples
from .data.limits import check_size
from .data.read import read_table
from .data.table import Table
from .learn import recipe as kinds
from .learn.prune import Pruner
from .learn.recipe import Pick, Recipe
from .lesson import Lesson
from .messages import Refusal
from .render.language import area
from .render.style import MOST_DECIMALS, Language, Notation, Style
from .saving import is_lesson, open_lesson
from .study import Study

RECIPE_CHOICES = {
    "impurity": kinds.Impurity,
    "choice": kinds.Choice,
    "categories": kinds.Categories,
    "thresholds": kinds.Thresholds,
    "missing": kinds.Missing,
    "cost": kinds.Cost,
}


def add_options(parser: ArgumentParser) -> None:
    """An option that is not given is absent from the result, so that the example's or the lesson's own value holds."""

    def group(title: str) -> Any:
        return parser.add_argument_group(title, argument_default=SUPPRESS).add_argument

    def explained(name: str) -> str:
        return area("options")[f"{name}_help"]["en"]

    add = group("the table")
    add("--target", metavar="COL", help="the column to predict")
    add("--task", choices=get_args(Task))
    add("--attributes", nargs="+", metavar="COL", help="use exactly these columns")
    add("--categorical", nargs="+", metavar="COL", help="read these columns as categories")
    add("--numeric", nargs="+", metavar="COL", help="read these as numbers; any word in them is missing")
    add("--merge-case", dest="merged", nargs="+", metavar="COL", help="Sunny and sunny are one value in these")
    add("--decimal-comma", nargs="+", metavar="COL", help="1,200 is 1.2 in these")
    add("--decimal-point", nargs="+", metavar="COL", help="1,200 is 1200 in these")
    add("--keep-marks", action="store_true", help="read ?, NA and the like as values")
    add("--keep-summary-rows", action="store_true", help="learn from rows that look like totals or units")
    add(
        "--bin", dest="bins", action="append", type=binning, metavar="COL=HOW", help="width:N, frequency:N or edges:A,B"
    )
    add("--sheet", help="the workbook's sheet")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names, if the guess is wrong")
    add("--validation", metavar="FILE", help="rows for pruning")
    add("--validation-share", type=float, nargs="?", const=HOLDOUT_SHARE, metavar="X", help="or hold them out")
    add("--test", metavar="FILE", help="rows for judging")
    add("--test-share", type=float, nargs="?", const=HOLDOUT_SHARE, metavar="X", help="or hold them out")
    add("--seed", type=natural, metavar="N", help="for held-out rows, folds and worksheets")

    add = group("growing")
    add("--preset", choices=list(kinds.PRESETS), help="default: the example's own, else c45 (cart for a number)")
    for name, kind in RECIPE_CHOICES.items():
        add(f"--{name}", choices=get_args(kind), help=explained(name))
    add("--max-depth", type=depth, metavar="N", help="a number, or none")
    for name in "min_node_rows", "min_branch_rows", "min_decrease", "significance":
        add(f"--{name.replace('_', '-')}", type=float, metavar="X", help=explained(name))
    for name in "pre_prune", "split_on_zero_gain":
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=explained(name))
    add("--tie", dest="picks", action="append", type=tie, metavar="[PATH=]COL", help="take COL at a tie; PATH as 0.2")

    add = group("pruning")
    add("--prune", dest="method", choices=get_args(kinds.Method), help="without it, no pruning")
    for name in "min_gain", "confidence", "alpha":
        add(f"--{name.replace('_', '-')}", type=float, metavar="X", help=explained(name))
    for name in "cut_on_tie", "one_standard_error":
        add(f"--{name.replace('_', '-')}", action="store_true", help=explained(name))

    add = group("output")
    add("--lang", dest="language", choices=get_args(Language))
    add("--notation", choices=get_args(Notation))
    add("--decimals", type=int, choices=range(1, MOST_DECIMALS + 1), metavar="N")
    add("--other-forms", action="store_true", help=explained("other_forms"))
    add("-o", "--output", type=Path, metavar="FILE")


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def depth(text: str) -> int | None:
    return None if text == "none" else natural(text)


def binning(text: str) -> Binning:
    column, _, how = text.rpartition("=")
    method, _, numbers = how.partition(":")
    if method == "edges":
        return Binning(column, "edges", edges=tuple(map(float, numbers.split(","))))
    if method not in ("width", "frequency"):
        raise ValueError(text)
    return Binning(column, "width" if method == "width" else "frequency", int(numbers))


def tie(text: str) -> Pick:
    path, _, attribute = text.partition("=")
    if attribute and path.replace(".", "").isdigit():
        return Pick(tuple(map(int, path.split("."))), attribute)
    return Pick((), text)


def read_file(name: str) -> bytes:
    try:
        check_size(Path(name).stat().st_size)
        return Path(name).read_bytes()
    except OSError as error:
        raise Refusal("cli.unreadable", name=name, cause=error.strerror or "") from error


def read_rows(name: str, **how: Any) -> Table:
    return read_table(read_file(name), Path(name).name, **how)


def study_of(arguments: Namespace) -> Study:
    given: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in vars(arguments).items()
    }

    def own(kind: Any) -> dict[str, Any]:
        return {each.name: given[each.name] for each in fields(kind) if each.name in given}

    lesson = open_table(arguments.table, {name: given[name] for name in ("sheet", "header") if name in given})
    pruner = lesson.pruner
    lesson = lesson.revised(
        choices=replace(lesson.choices, **own(Choices)),
        style=replace(lesson.style, **own(Style)),
        other_forms=given.get("other_forms", lesson.other_forms),
    )
    tables: dict[str, Any] = {name: read_rows(given[name]) for name in ("validation", "test") if name in given}
    study = Study(lesson := replace(lesson, **tables))
    if "preset" not in given:
        lesson = study.fitted().lesson
    elif given["preset"] != lesson.preset:
        lesson, pruner = lesson.with_preset(given["preset"]), None

    recipe = replace(lesson.recipe, **{name: value for name, value in own(Recipe).items() if name != "picks"})
    for pick in sorted(given.get("picks", ()), key=lambda pick: len(pick.path)):
        if pick.attribute not in lesson.table.names:
            raise Refusal("data.no_such_column", column=pick.attribute, columns=lesson.table.names[:30])
        recipe = recipe.with_pick(pick)
    settings = own(Pruner)
    if "method" in settings or pruner:
        pruner = replace(pruner, **settings) if pruner else Pruner(**settings)
    for name, method in _BELONGS_TO.items():
        if name in settings and (pruner is None or pruner.method != method):
            raise Refusal("cli.needs_method", option=name.replace("_", "-"), method=method)
    return replace(study, lesson=replace(lesson, recipe=recipe, pruner=pruner))


_BELONGS_TO = {
    "min_gain": "min-gain",
    "confidence": "pessimistic",
    "alpha": "cost-complexity",
    "one_standard_error": "cost-complexity",
    "cut_on_tie": "reduced-error",
}


def open_table(name: str, how: dict[str, Any]) -> Lesson:
    if not Path(name).is_file() and name in examples():
        return Lesson.of_example(name)
    if not Path(name).exists():
        raise Refusal("cli.no_such_table", name=name, names=tuple(examples()))
    content = read_file(name)
    return open_lesson(content) if is_lesson(content) else Lesson(table=read_table(content, Path(name).name, **how))
