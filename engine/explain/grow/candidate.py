"""The step that tries one attribute."""

from dataclasses import replace

import numpy as np

from ...learn import j48
from ...learn.criteria import LOG_NAMES
from ...learn.search.contest import Contest, Options
from ...learn.search.subsets import is_exhaustive
from ...learn.splits import Kind, Split
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Beside, Block, Grid, Inline, Line, Say
from ..dragging import cuts_around
from ..names import cell, cut, labels, test_name
from ..row_tables import left_out, rows_grid, sorted_grid, without_last_column
from ..sorting import strip_of
from ..terms import count
from ..working import FEW_CLASSES, WRITTEN_BRANCHES, Working
from .alternatives import listed_score, options_grid, score_curve

SHORT_TABLE = 6
"""With up to so many cells in the count table, a short formula for all the branches fits on one line."""
WRITTEN_CLASSES = 5
"""With more, a branch's impurity is given without its working."""
DRAGGED_CUTS = 60
"""Each costs a figure for every number in the step."""


def working_of(contest: Contest, attribute: int) -> Working:
    split, n_cuts = contest.candidates[attribute].split, 0
    if split.kind == Kind.THRESHOLD and contest.node.tree.recipe.habits.penalises_cuts:
        options = contest.options(attribute)
        n_cuts = int((~np.isnan(options.after)).sum()) if options else 0
    return Working(contest.node, contest.rows, split, n_cuts)


def working_for(contest: Contest, split: Split) -> Working:
    """For any test, whichever the search put forward."""
    return replace(working_of(contest, split.attribute), split=split)


def draggable(contest: Contest, working: Working, most: int = DRAGGED_CUTS) -> Working:
    """With other cuts to drag to, if the test is on a number that has any."""
    options = contest.options(working.split.attribute) if working.split.kind == Kind.THRESHOLD else None
    if options is None:
        return working
    return replace(working, cuts=cuts_around(contest, options, options.place_of(working.split), most))


def why_unusable(contest: Contest, attribute: int) -> Message:
    tree = contest.node.tree
    if contest.candidates[attribute].split.kind != Kind.NONE:
        return Message("grow.unusable_penalty")
    values = contest.known_values(attribute)
    if not len(values):
        return Message("grow.unusable_unknown")
    if len(values) == 1:
        return Message("grow.unusable_constant", value=cell(tree.data.attributes[attribute], values[0]))
    numeric = tree.data.attributes[attribute].is_numeric
    if numeric and contest.options(attribute) is None:
        return Message("grow.unusable_close")
    key = "ensemble.unusable_cover" if tree.recipe.criterion.adds_up else "grow.unusable_small"
    return Message(key, least=count(least_branch(contest, attribute)))


def least_branch(contest: Contest, attribute: int) -> float:
    """The weight that a branch must have. For a cut in a large node, J48 asks for more than the limit."""
    data, recipe, rows = contest.node.tree.seen, contest.node.tree.recipe, contest.rows
    if not (recipe.habits.widens_sides and data.attributes[attribute].is_numeric):
        return recipe.min_branch_rows * data.lightest
    known = rows.weight[~np.isnan(data.values[attribute, rows.row])].sum(keepdims=True)
    return float(j48.least_side(known, len(data.classes), recipe.min_branch_rows, data.lightest)[0])


def candidate_blocks(contest: Contest, working: Working, other_forms: bool) -> tuple[list[Block], list[Block]]:
    """The arithmetic, and what goes beside it."""
    tree, split, attribute = contest.node.tree, working.split, working.split.attribute
    ruling: list[Block] = []
    if np.isnan(contest.candidates[attribute].gain):
        name, why = tree.data.attributes[attribute].name, why_unusable(contest, attribute)
        ruling.append(Say(Message("grow.cannot_split", attribute=name, why=why), "result"))
    if split.kind == Kind.NONE:
        return ruling, [rows_grid(tree.data, contest.rows, attribute)]

    options = contest.options(attribute)
    aside: list[Block] = []
    blocks: list[Block] = [_opening(contest, working, options), *_known_only(working), *filled_remark(working)]
    blocks += _best_test(contest, working, options)
    curve: list[Block] = []
    if options is not None and split.kind == Kind.THRESHOLD:
        aside = [Beside((sorted_grid(tree, contest.rows, split), options_grid(contest, working, options)))]
        if working.cuts:
            blocks.append(strip_of(working, listed_score(working).result))
        else:
            curve = [score_curve(contest, working, options)]
    elif options is not None:
        blocks.append(options_grid(contest, working, options))
    blocks += *arithmetic(working, other_forms), *ruling, *curve
    return blocks + _remarks(working, options), aside or [rows_grid(tree.data, contest.rows, attribute, working.branch)]


def has_rivals(contest: Contest, split: Split) -> bool:
    """Whether the test had to be found among its attribute's cuts or groupings."""
    return split.kind == Kind.THRESHOLD or (split.kind != Kind.NONE and _is_grouped(contest, split))


def rows_before_search(contest: Contest, attribute: int) -> tuple[Block, ...]:
    """The rows with no sign of the attribute's best cut or grouping."""
    tree, split = contest.node.tree, contest.candidates[attribute].split
    if split.kind == Kind.THRESHOLD:
        return (sorted_grid(tree, contest.rows, split, with_cut=False),)
    return (rows_grid(tree.data, contest.rows, attribute),)


def arithmetic(working: Working, other_forms: bool = False) -> list[Block]:
    """The count table and the formulas that score a test."""
    recipe, criterion = working.node.tree.recipe, working.criterion
    one_line = "one_line" in criterion.forms and len(working.taken) * len(working.table.tally) <= SHORT_TABLE
    blocks: list[Block] = [table := count_table(working, with_formulas=not one_line)]
    if not one_line and FEW_CLASSES < len(_listed_classes(working)) <= WRITTEN_CLASSES:
        blocks = [without_last_column(table), *map(working.branch_impurity, working.taken[:WRITTEN_BRANCHES])]
    if working.unknown_weight:
        blocks.append(working.before())
    if criterion.listed_by == "squared_error":
        blocks.append(working.squared_error())
    blocks.append(working.after(in_full=one_line))
    if other_forms and criterion.in_bits:
        blocks += working.joint_minus_marginal()
    blocks.append(working.gain())
    if recipe.choice != "decrease":
        blocks += working.split_information(), working.gain_ratio()
    return blocks


def _listed_classes(working: Working) -> list[int]:
    n_classes = len(working.node.tree.data.classes)
    return [index for index in range(n_classes) if working.node.counts[index] > 0 or n_classes <= FEW_CLASSES]


def count_table(working: Working, with_formulas: bool = True) -> Grid:
    data, table, classes = working.node.tree.data, working.table, _listed_classes(working)
    narrow = len(classes) <= FEW_CLASSES  # beside many count columns, the formulas have no room

    def line(branch: int) -> Line:
        counts = [working.class_count(branch, index) for index in classes]
        if working.criterion.adds_up:
            counts = [working.residuals(branch), working.cover(branch)]
        elif data.is_regression:
            counts = [working.size(branch), working.mean(branch), working.errors(branch)]
        if not table.weight[branch]:
            return Line((working.branch_name(branch), *counts, Message("grow.no_rows")), "faint")
        equation = working.branch_impurity(branch)
        return Line((working.branch_name(branch), *counts, equation if with_formulas and narrow else equation.result))

    branches = range(len(table.weight)) if len(table.weight) <= WRITTEN_BRANCHES else working.taken
    header: list[Inline] = [labels(data)[index] for index in classes]
    if working.criterion.adds_up:
        header = [Message("quantity.residuals"), Message("quantity.cover")]
    elif data.is_regression:
        header = [Message("rows.rows"), Message("quantity.mean"), Message("quantity.squared_error")]
    lines = (*map(line, branches[:WRITTEN_BRANCHES]), *left_out(len(branches) - WRITTEN_BRANCHES))
    return Grid((working.column.name, *header, working.criterion.words("name")), lines)


def _opening(contest: Contest, working: Working, options: Options | None) -> Say:
    data, split, name = contest.node.tree.data, working.split, working.column.name
    if contest.is_overruled(split.attribute):
        return Say(Message("grow.try_by_hand", attribute=name, test=test_name(data, split)), "evidence")
    if split.kind == Kind.THRESHOLD and options:
        return Say(Message("grow.try_number", attribute=name), "rule")
    if _is_grouped(contest, split):
        return Say(Message("grow.try_groups", attribute=name), "rule")
    key = "ensemble.try_values" if working.criterion.adds_up else "grow.try_values"
    return Say(Message(key, attribute=name, measure=working.criterion.words("name_lower")), "rule", general=True)


def _best_test(contest: Contest, working: Working, options: Options | None) -> list[Block]:
    """The cut or grouping that the search found, where it had any to look for."""
    split = working.split
    if contest.is_overruled(split.attribute):
        return []
    if split.kind == Kind.THRESHOLD and options:
        allowed = int((~np.isnan(options.after)).sum())
        key = "grow.best_cut" if allowed == len(options.after) else "grow.best_allowed_cut"
        key = "ensemble.best_cut" if working.criterion.adds_up else key
        shown = cut(split, working.column)
        return [Say(Message(key, count=allowed, cut=shown, measure=working.criterion.words("name_lower")), "result")]
    if _is_grouped(contest, split):
        return [Say(Message("grow.best_groups", test=test_name(contest.node.tree.data, split)), "result")]
    return []


def _is_grouped(contest: Contest, split: Split) -> bool:
    return split.kind != Kind.MULTIWAY and len(contest.known_values(split.attribute)) != 2


def _known_only(working: Working) -> list[Block]:
    if not working.unknown_weight:
        return []
    return [Say(Message("grow.known_only", known=count(working.known.weight[0]), whole=count(working.node.weight)))]


def filled_remark(working: Working) -> list[Block]:
    """The value that stands in for the missing ones, if any were filled in."""
    tree, attribute = working.node.tree, working.split.attribute
    filled = working.rows.row[np.isnan(tree.data.values[attribute, working.rows.row])]
    if working.unknown_weight or not len(filled):
        return []
    column, value = working.column, float(tree.seen.values[attribute, filled[0]])
    key, shown = ("grow.filled_mean", value) if column.is_numeric else ("grow.filled_mode", cell(column, value))
    return [Say(Message(key, count=len(filled), value=shown), "evidence")]


def threshold_remark(working: Working) -> list[Block]:
    """Which number stands for a cut, unless it is the midpoint."""
    thresholds = working.node.tree.recipe.thresholds
    return _aside(working.split.kind == Kind.THRESHOLD and thresholds != "midpoint", f"grow.threshold_{thresholds}")


def again_remark(node: Node, split: Split) -> list[Block]:
    """That a number can be tested twice, if this test does so."""
    return _aside(node.cuts_again(split), "grow.number_again")


def penalty_remark(working: Working) -> list[Block]:
    return _aside(working.n_cuts > 0, "grow.penalty", count=working.n_cuts, log=LOG_NAMES[working.base])


def unknown_remark(working: Working) -> list[Block]:
    """How the split information counts rows without a value, if it decides and there are any."""
    return _aside(working.unknown_weight > 0 and working.node.tree.recipe.choice != "decrease", "grow.unknown_outcome")


def _remarks(working: Working, options: Options | None) -> list[Block]:
    split, recipe, n_classes = working.split, working.node.tree.recipe, len(working.node.tree.data.classes)
    is_classic = recipe.criterion.in_bits and recipe.choice == "decrease" and recipe.categories == "multiway"
    remarks = _aside(is_classic and split.kind == Kind.THRESHOLD, "grow.id3_number")
    remarks += *threshold_remark(working), *again_remark(working.node, split), *penalty_remark(working)
    remarks += _aside(working.n_cuts > 0, "grow.listed_before_penalty")
    if split.kind == Kind.SUBSET and options is None and len(split.sides) > 2:
        is_exact = is_exhaustive(len(split.sides), n_classes, recipe.criterion.lines_up)
        remarks += _aside(True, "grow.many_values" if is_exact else "grow.not_exhaustive", count=len(split.sides))
    writes_absent_classes = recipe.criterion.in_bits and n_classes <= FEW_CLASSES
    has_absent_class = not working.table.tally[:, working.taken].all()
    zero_log = _aside(writes_absent_classes and has_absent_class, "grow.zero_log", log=LOG_NAMES[working.base])
    return remarks + unknown_remark(working) + zero_log


def _aside(applies: bool, key: str, **blanks: Inline) -> list[Block]:
    return [Say(Message(key, **blanks), "aside")] if applies else []
