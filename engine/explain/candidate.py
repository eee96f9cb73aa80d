"""The step that tries one attribute."""

import numpy as np

from ..data.dataset import Floats
from ..learn.contest import Contest, Options
from ..learn.recipe import Recipe
from ..learn.splits import Kind, Split
from ..learn.subsets import is_exhaustive
from ..messages import Message
from .blocks import Beside, Block, Curve, Grid, Inline, Line, Link, Say
from .names import branch_label, cell, cut, labels, test_name
from .row_tables import around, left_out, rows_grid, sorted_grid
from .terms import Symbol, count, result
from .working import WRITTEN_BRANCHES, Working

CURVE_POINTS = 150
SHORT_GINI = 6
"""With up to so many cells in the count table, the Gini index fits on one line."""


def working_of(contest: Contest, attribute: int) -> Working:
    split, n_cuts = contest.candidates[attribute].split, 0
    if split.kind == Kind.THRESHOLD and contest.node.tree.recipe.habits.release_8:
        options = contest.options(attribute)
        n_cuts = int((~np.isnan(options.after)).sum()) if options else 0
    return Working(contest.node, contest.rows, split, n_cuts)


def why_unusable(contest: Contest, attribute: int) -> Message:
    tree = contest.node.tree
    if contest.candidates[attribute].split.kind != Kind.NONE:
        return Message("grow.unusable_penalty")
    values = contest.known_values(attribute)
    if not len(values):
        return Message("grow.unusable_unknown")
    if len(values) == 1:
        return Message("grow.unusable_constant", value=cell(tree.data.attributes[attribute], values[0]))
    if not tree.recipe.min_branch_rows:
        return Message("grow.unusable_close")
    return Message("grow.unusable_small", least=count(tree.recipe.min_branch_rows))


def candidate_blocks(contest: Contest, attribute: int, other_forms: bool) -> tuple[list[Block], list[Block]]:
    """The arithmetic, and what goes beside it."""
    tree, split = contest.node.tree, contest.candidates[attribute].split
    name = tree.data.attributes[attribute].name
    aside: list[Block] = [rows_grid(tree.data, contest.rows, attribute)]
    if split.kind == Kind.NONE:
        return [Say(Message("grow.cannot_split", attribute=name, why=why_unusable(contest, attribute)))], aside

    working, options = working_of(contest, attribute), contest.options(attribute)
    blocks: list[Block] = [Say(_opening(contest, working, options)), *_gaps(contest, working)]
    blocks += arithmetic(working, other_forms)
    if options is not None:
        chosen = _place_of(split, options)
        listing = _options_grid(contest, working, options, chosen)
        if split.kind == Kind.THRESHOLD:
            blocks.append(_curve(contest, working, options, chosen))
            aside = [Beside((sorted_grid(tree.seen, contest.rows, split), listing))]
        else:
            blocks.insert(1, listing)
    return blocks + [Say(note, "note") for note in _notes(contest, working, options)], aside


def arithmetic(working: Working, other_forms: bool = False) -> list[Block]:
    """The count table and the formulas that score a test."""
    recipe = working.node.tree.recipe
    impurity = recipe.impurity
    one_line = impurity == "gini" and len(working.taken) * len(working.table.tally) <= SHORT_GINI
    blocks: list[Block] = [count_table(working, with_formulas=not one_line)]
    if working.unknown_weight:
        blocks.append(working.before(impurity))
    if impurity == "variance":
        blocks.append(working.squared_error())
    blocks.append(working.after(impurity, in_full=one_line))
    if other_forms and impurity == "entropy":
        blocks += working.joint_minus_marginal()
    blocks.append(working.gain(impurity))
    if recipe.choice != "decrease":
        blocks += working.split_information(), working.gain_ratio(impurity)
    return blocks


def count_table(working: Working, with_formulas: bool = True) -> Grid:
    data, impurity, table = working.node.tree.data, working.node.tree.recipe.impurity, working.table
    classes = [index for index in range(len(data.classes)) if working.node.counts[index] > 0 or len(data.classes) <= 3]
    narrow = len(classes) <= 5  # beside many count columns, the formulas have no room

    def line(branch: int) -> Line:
        counts: list[Inline] = [count(table.tally[index, branch]) for index in classes]
        if data.is_regression:
            counts = [count(table.weight[branch]), result(table.mean[branch]), result(table.errors[branch])]
        if not table.weight[branch]:
            return Line((working.branch_name(branch), *counts, Message("grow.no_rows")), "faint")
        equation = working.branch_impurity(branch, impurity)
        return Line((working.branch_name(branch), *counts, equation if with_formulas and narrow else equation.result))

    branches = range(len(table.weight)) if len(table.weight) <= WRITTEN_BRANCHES else working.taken
    header: list[Inline] = [labels(data)[index] for index in classes]
    if data.is_regression:
        header = [Message("rows.rows"), Message("quantity.mean"), Message("quantity.squared_error")]
    lines = (*map(line, branches[:WRITTEN_BRANCHES]), *left_out(len(branches) - WRITTEN_BRANCHES))
    return Grid((data.attributes[working.split.attribute].name, *header, Message(f"quantity.{impurity}")), lines)


def _opening(contest: Contest, working: Working, options: Options | None) -> Message:
    data, split = contest.node.tree.data, working.split
    name = data.attributes[split.attribute].name
    measure = Message(f"quantity.{contest.node.tree.recipe.impurity}_lower")
    if split.kind == Kind.THRESHOLD and options:
        return Message("grow.try_number", attribute=name, count=len(options.after), cut=cut(split), measure=measure)
    if split.kind == Kind.MULTIWAY or len(contest.known_values(split.attribute)) == 2:
        return Message("grow.try_values", attribute=name, measure=measure)
    return Message("grow.try_groups", attribute=name, test=test_name(data, split), measure=measure)


def _gaps(contest: Contest, working: Working) -> list[Block]:
    tree, attribute = contest.node.tree, working.split.attribute
    if working.unknown_weight:
        weights = {"known": count(working.known.weight[0]), "whole": count(contest.node.weight)}
        return [Say(Message("grow.known_only", **weights))]
    filled = contest.rows.row[np.isnan(tree.data.values[attribute, contest.rows.row])]
    if not len(filled):
        return []
    column = tree.data.attributes[attribute]
    value = float(tree.seen.values[attribute, filled[0]])
    key, shown = ("grow.filled_mean", value) if column.is_numeric else ("grow.filled_mode", cell(column, value))
    return [Say(Message(key, count=len(filled), value=shown))]


def _place_of(split: Split, options: Options) -> int:
    if split.kind == Kind.THRESHOLD:
        return int(options.splits.records["below"].searchsorted(split.below))
    best = options.best.nonzero()[0].tolist()
    every = [*best, *range(len(options.after))]
    return next((int(place) for place in every if options.splits[place].sides == split.sides), every[0])


def _listed_score(recipe: Recipe, working: Working, options: Options) -> tuple[Symbol, Floats]:
    """Books list cuts by their gain under entropy, by their squared error in regression, and else by what remains."""
    if recipe.impurity == "entropy":
        return working.symbol("entropy_gain"), options.gain
    if recipe.impurity == "variance":
        return working.symbol("squared_error_after"), options.after * working.known.weight[0]
    return working.symbol(f"{recipe.impurity}_after"), options.after


def _options_grid(contest: Contest, working: Working, options: Options, chosen: int) -> Grid:
    tree, numeric = contest.node.tree, working.split.kind == Kind.THRESHOLD
    symbol, scores = _listed_score(tree.recipe, working, options)
    window = around(chosen, len(scores))
    splits = contest.placed(options, list(window))
    may_switch = contest.candidates[working.split.attribute].tied and not contest.node.is_leaf

    def line(place: int, split: Split) -> Line:
        test: Inline = cut(split)
        if not numeric:
            first, second = (branch_label(tree.data, split, branch) for branch in (0, 1))
            test = Message("test.against", first=first, second=second)
        if np.isnan(scores[place]):
            return Line((test, Message("grow.too_small")), "faint")
        score: Inline = float(scores[place])
        if options.best[place] and place != chosen:
            take = Link(Message("grow.take"), action=("pick", contest.node.index, split.attribute, place))
            score = Message("grow.tied_option", score=score, take=take if may_switch else "")
        return Line((test, score), "best" if place == chosen else "")

    lines = (line(place, splits[at]) for at, place in enumerate(window))
    header = Message("grow.threshold" if numeric else "grow.division"), symbol
    return Grid(header, (*left_out(window.start), *lines, *left_out(len(scores) - window.stop)))


def _curve(contest: Contest, working: Working, options: Options, chosen: int) -> Curve:
    symbol, scores = _listed_score(contest.node.tree.recipe, working, options)
    allowed = (~np.isnan(scores)).nonzero()[0]
    some = np.linspace(0, len(allowed) - 1, min(len(allowed), CURVE_POINTS)).round().astype(np.intp)
    places = np.union1d(allowed[some], [chosen]).tolist()
    x = contest.placed(options, places).records["threshold"].tolist()
    name = contest.node.tree.data.attributes[working.split.attribute].name
    mark = places.index(chosen), cut(working.split)
    return Curve(name, symbol, tuple(x), tuple(np.nan_to_num(scores[places]).tolist()), (mark,))


def _notes(contest: Contest, working: Working, options: Options | None) -> list[Message]:
    tree, split = contest.node.tree, working.split
    recipe, notes = tree.recipe, []
    if split.kind == Kind.THRESHOLD:
        if recipe.impurity == "entropy" and recipe.choice == "decrease" and recipe.categories == "multiway":
            notes.append(Message("grow.id3_number"))
        if recipe.thresholds != "midpoint":
            notes.append(Message(f"grow.threshold_{recipe.thresholds}"))
        if any(above.split.attribute == split.attribute for above in contest.node.lineage[:-1]):
            notes.append(Message("grow.number_again"))
    if working.n_cuts:
        notes.append(Message("grow.penalty", count=working.n_cuts))
    if split.kind == Kind.SUBSET and options is None and len(split.sides) > 2:
        exact = is_exhaustive(len(split.sides), len(tree.data.classes))
        notes.append(Message("grow.many_values" if exact else "grow.not_exhaustive", count=len(split.sides)))
    if working.unknown_weight and recipe.choice != "decrease":
        notes.append(Message("grow.unknown_outcome"))
    if recipe.impurity == "entropy" and not working.table.tally[:, working.taken].all():
        notes.append(Message("grow.zero_log"))
    return notes
