"""The command line's options, and the lesson that they describe."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from ..data.choices import HOLDOUT_SHARE, Binning, Task
from ..data.read import ENCODINGS
from ..data.table import Source, Table
from ..explain.names import some_of, whereabouts
from ..learn import recipe as kinds
from ..learn.criteria import LogBase
from ..learn.ensembles.plan import PLANS
from ..learn.prune.pruning import PRUNERS, Pruner
from ..learn.recipe import Pick
from ..learn.search.contest import Contest
from ..learn.splits import Kind
from ..lesson.ensembles import with_ensemble
from ..lesson.lesson import Lesson
from ..lesson.opening import has_sheets, open_counts, open_table, overruled, preset_named, read_rows, study_with
from ..lesson.scoring import with_scores_asked
from ..lesson.study import Study
from ..messages import Refusal
from ..render.language import area
from ..render.style import MOST_DECIMALS, Language, Notation

RECIPE_CHOICES = {
    "impurity": kinds.Impurity,
    "choice": kinds.ChoiceRule,
    "categories": kinds.Categories,
    "thresholds": kinds.Thresholds,
    "missing": kinds.Missing,
    "cost": kinds.Cost,
    "log_base": LogBase,
}
PLAN_OPTIONS: dict[str, tuple[str, type]] = {
    "rounds": ("--rounds", int),
    "subset": ("--subset", int),
    "rate": ("--rate", float),
    "start": ("--start", float),
    "max_leaves": ("--max-leaves", int),
    "reg_lambda": ("--lambda", float),
    "gamma": ("--gamma", float),
    "min_cover": ("--min-cover", float),
}


def add_options(parser: ArgumentParser) -> None:
    """An option that is not given is absent from the result, so that the example's or the lesson's own value holds."""

    def group(title: str) -> Any:
        return parser.add_argument_group(title, argument_default=SUPPRESS).add_argument

    def explained(name: str) -> str:
        return area("options", "en")[f"{name}_help"]

    add = group("the table")
    add("--target", metavar="COL", help="the column to predict")
    add("--task", choices=get_args(Task))
    add("--attributes", nargs="+", metavar="COL", help="use exactly these columns")
    add("--categorical", nargs="+", metavar="COL", help="read these columns as categories")
    add("--numeric", nargs="+", metavar="COL", help="read these as numbers; any word in them is missing")
    add("--weight", metavar="COL", help="the column of the rows' counts or weights")
    add("--no-weight", dest="weight", action="store_false", help="read no column as counts, whatever it is called")
    add("--class-counts", nargs="+", metavar="COL", help="a column of counts for each class, in place of a target")
    add("--merge-case", dest="merged", nargs="+", metavar="COL", help="Sunny and sunny are one value in these")
    add("--decimal-comma", nargs="+", metavar="COL", help="1,200 is 1.2 in these")
    add("--decimal-point", nargs="+", metavar="COL", help="1,200 is 1200 in these")
    add("--keep-marks", action="store_true", help="read ?, NA and the like as values")
    add("--keep-summary-rows", action="store_true", help="learn from rows that look like totals or units")
    add(
        "--bin", dest="bins", action="append", type=binning, metavar="COL=HOW", help="width:N, frequency:N or edges:A,B"
    )
    add("--sheet", help="the workbook's sheet")
    add("--encoding", metavar="NAME", help=f"the text's encoding, if the guess is wrong: {', '.join(ENCODINGS)}…")
    add("--rows-encoding", metavar="NAME", help="that of validation, test and new rows, if it is another")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names, if the guess is wrong")
    add("--transpose", action=BooleanOptionalAction, help="whether rows and columns are swapped, if the guess is wrong")
    add("--validation", metavar="FILE", help="rows for pruning")
    add("--validation-sheet", metavar="SHEET", help="their sheet, in that file or else in TABLE")
    add("--validation-share", type=float, nargs="?", const=HOLDOUT_SHARE, metavar="X", help="or hold them out")
    add("--test", metavar="FILE", help="rows for judging")
    add("--test-sheet", metavar="SHEET", help="their sheet, in that file or else in TABLE")
    add("--test-share", type=float, nargs="?", const=HOLDOUT_SHARE, metavar="X", help="or hold them out")
    add("--seed", type=natural, metavar="N", help="for held-out rows, folds and worksheets")

    add = group("growing")
    add(
        "--preset",
        type=preset_named,
        choices=list(kinds.PRESETS),
        help="default: the example's own, else c45 (cart for a number)",
    )
    for name, kind in RECIPE_CHOICES.items():
        add(f"--{name.replace('_', '-')}", choices=get_args(kind), help=explained(name))
    add("--max-depth", type=depth, metavar="N", help="a number, or none")
    for name in "min_node_rows", "min_branch_rows", "min_decrease", "min_variation", "significance":
        add(f"--{name.replace('_', '-')}", type=float, metavar="X", help=explained(name))
    for name in "pre_prune", "split_on_zero_gain":
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=explained(name))
    add("--tie", dest="ties", action="append", type=tie, metavar="[PATH=]COL", help="take COL at a tie; PATH as 0.2")

    add = group("pruning")
    add("--prune", dest="method", choices=get_args(kinds.Method), help="without it, no pruning")
    for name in "min_gain", "confidence", "penalty", "alpha":
        add(f"--{name.replace('_', '-')}", type=float, metavar="X", help=explained(name))
    for name in "cut_on_tie", "one_standard_error":
        add(f"--{name.replace('_', '-')}", action="store_true", help=explained(name))
    add("--continuity", action=BooleanOptionalAction, help=explained("continuity"))

    add = group("an ensemble, in place of one tree; it also takes --max-depth, --impurity and --seed")
    add("--ensemble", choices=list(PLANS))
    for name, (flag, kind) in PLAN_OPTIONS.items():
        add(
            flag, dest=name, type=kind, metavar="N" if kind is int else "X", help=area("ensemble", "en")[f"help.{name}"]
        )

    add = group("output")
    add("--lang", dest="language", choices=get_args(Language))
    add("--notation", choices=get_args(Notation))
    add("--decimals", type=int, choices=range(1, MOST_DECIMALS + 1), metavar="N")
    add("--other-forms", action="store_true", help=explained("other_forms"))
    add("--positive", metavar="CLASS", help="the class that precision, recall and the ROC curve are about")
    add("--scores", action="store_true", help="a solution or a worksheet also scores the tree; --positive implies it")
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


def study_of(arguments: Namespace) -> Study:
    given = dict(vars(arguments))
    how = {name: given[name] for name in ("sheet", "header", "encoding", "transpose") if name in given}
    lesson = open_counts(arguments.splits) if "splits" in given else open_table(arguments.table, **how)
    lesson = replace(lesson, other_forms=given.get("other_forms", lesson.other_forms))
    tables = {
        kind: further_rows(given.get(kind, arguments.table), kind, arguments, lesson.table)
        for kind in ("validation", "test")
        if kind in given or f"{kind}_sheet" in given
    }
    study = study_with(lesson, given, tables)
    if "ensemble" in given:
        study = with_ensemble(study, given["ensemble"], given)
        return with_scores_asked(study, given["positive"]) if "positive" in given else study
    for name, (flag, _) in PLAN_OPTIONS.items():
        if name in given:
            raise Refusal("ensemble.needs_kind", option=flag[2:])
    for pick in sorted(given.get("ties", ()), key=lambda pick: len(pick.path)):
        study = _taking(pick, study)
    if "positive" in given or "scores" in given:
        study = with_scores_asked(study, given.get("positive"))
    return study.replacing(pruner=_pruner(study.lesson, given))


def further_rows(path: str, kind: str, arguments: Namespace, training: Table) -> Table:
    """Validation, test or new rows. `--sheet` and `--encoding` are theirs if the training table had no use for them."""
    given, source = vars(arguments), training.source or Source(b"")
    sheet = given.get(f"{kind}_sheet", None if has_sheets(arguments.table) else given.get("sheet"))
    encoding = given.get("rows_encoding", None if source.encoding else given.get("encoding"))
    if f"{kind}_sheet" in given and not has_sheets(path):
        raise Refusal("cli.no_sheets", name=path, sheet=sheet)
    return read_rows(path, sheet=sheet, encoding=encoding, keep_blank_rows=kind == "new", like=training)


def _taking(pick: Pick, study: Study) -> Study:
    """A pick that is not one side of a tie would lapse without a word, so it is refused."""
    data = study.prepared.train
    attribute = data.index_of(pick.attribute or "")
    node = study.tree.find(pick.path)
    if node is None or node.split.kind == Kind.NONE:
        raise Refusal("cli.no_tie_there", column=pick.attribute)
    tied = Contest(node).ranking.tied[0]
    if not tied[attribute]:
        best = tuple(data.attributes[at].name for at in tied.nonzero()[0])
        raise Refusal("cli.not_tied", column=pick.attribute, where=whereabouts(node), best=some_of(best))
    return study.replacing(recipe=study.lesson.recipe.with_pick(pick))


def _pruner(lesson: Lesson, given: dict[str, Any]) -> Pruner | None:
    pruner = lesson.pruner or (Pruner(given["method"], seed=lesson.choices.seed) if "method" in given else None)
    if pruner and "one_standard_error" in given:
        pruner = replace(pruner, alpha=None)  # the rule is one of cross-validation, which a saved α would overrule
    pruner = pruner and overruled(pruner, given)
    for method, procedure in PRUNERS.items():
        for name in procedure.settings:
            if name in given and (pruner is None or name not in pruner.procedure.settings):
                raise Refusal("cli.needs_method", option=name.replace("_", "-"), method=method)
    return pruner
