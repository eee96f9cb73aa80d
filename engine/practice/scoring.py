"""The questions that are answered with a number: a node's impurity, a test's scores, and the best threshold."""

import numpy as np

from ..explain.blocks import Grid, Inline, Line, Say
from ..explain.grow.candidate import (
    again_remark,
    count_table,
    filled_remark,
    least_branch,
    penalty_remark,
    threshold_remark,
    unknown_remark,
    working_of,
)
from ..explain.grow.leaf import impurity_remarks, tally_blocks
from ..explain.names import cut, labels, test_name
from ..explain.row_tables import LISTED_ROWS, rows_grid, sorted_grid, without_last_column
from ..explain.sorting import node_picture, trial_picture
from ..explain.terms import Symbol, Term, count, fine
from ..explain.working import Working, node_impurity
from ..learn.criteria import LOG_NAMES, Criterion
from ..learn.search.contest import Contest, Options
from ..messages import Message
from .calculation import Goal, Lines, lines_for
from .marking import NumberAnswer, ThresholdAnswer
from .question import Blocks, Question, results_of, unfinished
from .slips import node_slips, score_slips

LISTED_CUTS = 4


def impurity_question(contest: Contest) -> Question:
    node, line = contest.node, node_impurity(contest.node)
    criterion, counts = node.tree.recipe.criterion, tally_blocks(contest)
    working = [*counts, line] if node.tree.data.is_regression else [line]
    return Question(
        skill="impurity",
        ask=Message("practice.ask_impurity", measure=criterion.words("name_lower"), symbol=line.symbol),
        answer=NumberAnswer((line,), node_slips(node)),
        formula=(Say(criterion.words("formula", symbol=line.symbol)),),
        counts=tuple(counts),
        substitution=(unfinished(line),),
        solution=(*working, *impurity_remarks(node), *_beliefs((line,), criterion)),
        rows=(rows_grid(node.tree.data, contest.rows),),
        picture_after=node_picture(node, contest.rows),
    )


def score_question(contest: Contest, attribute: int, goal: Goal, known: Lines) -> Question:
    """`known` holds the lines that earlier questions have settled."""
    tree, working = contest.node.tree, working_of(contest, attribute)
    lines = lines_for(working, goal)
    *steps, last = lines
    settled = [line for line in steps if line in known and line.result in _operands(last.term)]
    left = [line for line in steps if line not in known]
    facts = {"quantity": _quantity(working, goal), "test": test_name(tree.data, working.split), "symbol": last.symbol}
    rules = filled_remark(working)
    if goal in ("gain", "gain_ratio"):
        rules += penalty_remark(working)
    if goal in ("split_information", "gain_ratio"):
        rules += unknown_remark(working)
    needs_counts = bool(left) or goal == "split_information"
    return Question(
        skill=goal,
        ask=Message("practice.ask_score", **facts),
        answer=NumberAnswer(lines, score_slips(working, goal)),
        facts=(*results_of(settled), *rules),
        formula=_formula(working, goal),
        counts=(without_last_column(count_table(working, with_formulas=False)),) if needs_counts else (),
        substitution=(*results_of(left), unfinished(last)),
        solution=(*left, last, *_beliefs(tuple(left), working.criterion), *again_remark(working.node, working.split)),
        rows=(rows_grid(tree.data, contest.rows, attribute, working.branch),),
        picture=trial_picture(working, scored=False),
        # The areas show the gain, which is the next question after this one.
        picture_after=None if goal == "after" else trial_picture(working),
    )


def threshold_question(contest: Contest, attribute: int, options: Options, random: np.random.Generator) -> Question:
    tree, working = contest.node.tree, working_of(contest, attribute)
    criterion, column = tree.recipe.criterion, tree.data.attributes[attribute]
    symbol = working.symbol(criterion.after)
    chosen = options.place_of(working.split)
    others = [place for place in np.flatnonzero(~np.isnan(options.after)).tolist() if place != chosen]
    # Rivals within a hundredth of the best come last, since rounded work could not tell them from it.
    rivals = sorted(
        random.permutation(others).tolist(), key=lambda at: options.after[at] < 1.01 * options.after[chosen]
    )
    listed = sorted([chosen, *rivals[: LISTED_CUTS - 1]])
    splits = contest.placed(options, listed)
    tests = [Working(contest.node, contest.rows, splits[at]) for at in range(len(listed))]
    header = Message("grow.threshold"), symbol
    substituted = (Line((cut(test.split, column), test.after().term)) for test in tests)
    scored = (
        Line((cut(test.split, column), test.after()), "best" if options.best[place] else "")
        for place, test in zip(listed, tests, strict=True)
    )
    few = len(contest.rows.row) <= LISTED_ROWS  # a longer list would be shown around the answer
    rows = sorted_grid(tree, contest.rows, working.split) if few else rows_grid(tree.data, contest.rows, attribute)
    least = least_branch(contest, attribute)
    limit = [Say(Message("practice.limit_side", least=count(least)), "aside")] if least else []
    unmarked = tuple(Line(line.cells) if line.mark == "cut" else line for line in rows.lines)
    return Question(
        skill="threshold",
        ask=Message("practice.ask_threshold", attribute=column.name),
        answer=ThresholdAnswer(options, working.split, symbol, tuple(options.after.tolist())),
        facts=(*filled_remark(working), *limit),
        formula=(Say(Message("practice.formula_threshold", measure=criterion.words("name_lower"))),),
        counts=(_sides_grid(tests, len(listed) < len(others) + 1),),
        substitution=(Grid(header, tuple(substituted)),),
        picture_after=trial_picture(working, scored=False),
        solution=(Grid(header, tuple(scored)), *threshold_remark(working), *again_remark(working.node, working.split)),
        rows=(Grid(rows.header, unmarked, rows.marked_column),),
    )


def _quantity(working: Working, goal: Goal) -> Message:
    criterion = working.criterion
    if goal == "after":
        return Message("practice.weighted", measure=criterion.words("name_lower"))
    if goal == "gain":
        return criterion.words("gain_lower")
    return Message("practice.split_information" if goal == "split_information" else "quantity.gain_ratio_lower")


def _operands(term: Term) -> list[Term]:
    return [leaf for operand in term.operands for leaf in _operands(operand)] or [term]


def _formula(working: Working, goal: Goal) -> Blocks:
    criterion = working.criterion
    symbols = {
        "before": working.before().symbol,
        "after": working.symbol(criterion.after),
        "gain": working.symbol(criterion.gain),
        "log": LOG_NAMES[working.base],
        "iv": working.symbol("split_information"),
        "measure": criterion.words("name_lower"),
    }
    gaps = bool(working.unknown_weight)
    gain = "known_gain" if gaps else "gain"
    names = {"after": ["after"], "gain": [gain, "after"], "gain_ratio": [goal, gain, "split_information"]}
    formulas = [Say(Message(f"practice.formula_{name}", **symbols)) for name in names.get(goal, [goal])]
    if goal == "after":
        branch = Symbol(criterion.name, Message("practice.branch"))
        formulas.append(Say(criterion.words("formula", symbol=branch)))
        if gaps:
            formulas.append(Say(Message("practice.known_rows_only"), "aside"))
    return tuple(formulas)


def _beliefs(lines: Lines, criterion: Criterion) -> Blocks:
    """What an absent class and an even node show about entropy."""
    entropies = [line for line in lines if criterion.in_bits and line.symbol.quantity == criterion.name]
    shares = [[part.operands[0].value for part in line.term.operands if part.operands[1:]] for line in entropies]
    notes = {
        "practice.zero_log": any(0 in each for each in shares),
        "practice.even_is_one": criterion.base == "2" and any(each == [-0.5, -0.5] for each in shares),
    }
    return tuple(Say(Message(key), "aside") for key, comes_up in notes.items() if comes_up)


def _sides_grid(tests: list[Working], shortlisted: bool) -> Grid:
    data = tests[0].node.tree.data

    def side(test: Working, branch: int) -> Inline:
        if data.is_regression:
            weight, errors = test.table.weight[branch], test.table.errors[branch]
            return Message("practice.rows_and_squares", count=count(weight), squares=fine(errors))
        counts = zip(labels(data), test.table.tally[:, branch], strict=True)
        return tuple(Message("grow.class_count", label=label, count=count(own)) for label, own in counts if own)

    lines = tuple(Line((cut(test.split, test.column), side(test, 0), side(test, 1))) for test in tests)
    header = Message("grow.threshold"), Message("practice.low_side"), Message("practice.high_side")
    return Grid(header, lines, caption=Message("practice.shortlist") if shortlisted else None)
