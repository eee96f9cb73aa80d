"""A round of questions on an ensemble's first rounds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..explain.blocks import Block, Say
from ..explain.ensembles.account import Account
from ..explain.ensembles.adaboost import Reweighting
from ..explain.ensembles.bagging import Resampling
from ..explain.ensembles.gradient import Descent
from ..explain.ensembles.run import diagram_of
from ..explain.names import whereabouts
from ..explain.row_tables import WHOLE_TABLE
from ..explain.terms import Term, count, fine, given, result
from ..explain.working import AsSent
from ..learn.criteria import exp, log, similarity, total
from ..learn.ensembles.formulas import probability
from ..messages import Message
from .calculation import Lines, rebuilt
from .marking import NumberAnswer
from .question import Question, Skill, results_of, unfinished
from .slips import Rewrites, instead, slips_of

ROUNDS_ASKED = 2


def ensemble_questions(account: Account) -> list[Question]:
    numbers = range(1, min(account.run.n_rounds, ROUNDS_ASKED) + 1)
    match account:
        case Reweighting():
            return [question for number in numbers for question in _reweighting(account, number)]
        case Descent():
            return [*_start(account), *(question for number in numbers for question in _descent(account, number))]
    assert isinstance(account, Resampling)
    return list(_resampling(account))


def _asking(skill: Skill, ask: Message, lines: Lines, slips: Rewrites, known: Lines = (), *facts: Block) -> Question:
    """For the last of `lines`. The results in `known` are told."""
    return Question(
        skill=skill,
        ask=ask,
        answer=NumberAnswer(lines, slips_of(lines, slips)),
        facts=(*facts, *results_of(known)),
        formula=tuple(
            Say(Message(f"symbols.{name}")) for name in dict.fromkeys(line.symbol.quantity for line in lines)
        ),
        substitution=(unfinished(lines[0]),),
        solution=lines,
    )


def _in_round(question: Question, account: Account, number: int, *rows: Block, **more: object) -> Question:
    where = Message("ensemble.round_of", number=number, count=account.run.n_rounds)
    return replace(question, where=where, rows=rows, **more)  # type: ignore[arg-type]


def _resampling(account: Resampling) -> Iterator[Question]:
    run, line = account.run, account.chance_line()
    size = count(len(run.data))

    def chance_slips() -> Rewrites:
        yield "one_draw", instead(line, 1 - given(1) / size)
        yield "drawn_instead", instead(line, 1 - line.term)

    yield _asking("resample", Message("ensemble.ask_left_out", count=len(run.data)), (line,), chance_slips())
    number = min(run.n_rounds, 3)
    if not (error := account.out_of_bag_line(number)):
        return
    loss, judged = error.term.operands[0].operands if run.data.is_regression else error.term.operands

    def error_slips() -> Rewrites:
        on_all = rebuilt(error.term, lambda part: count(run.data.total_weight) if part is judged else part)
        yield "unjudged_counted", instead(error, on_all)
        if run.data.is_regression:
            yield "root_not_taken", instead(error, loss / judged)

    told: list[Block] = []
    if len(run.data) > WHOLE_TABLE or run.data.is_regression:
        key = "ensemble.told_squares" if run.data.is_regression else "ensemble.told_mistakes"
        told.append(Say(Message(key, loss=loss, judged=judged, count=len(run.data))))
    ask = Message("ensemble.ask_out_of_bag", symbol=error.symbol, count=number)
    question = _asking("resample", ask, (error,), error_slips(), (), *told)
    yield _in_round(question, account, number, account.out_of_bag_table(number, with_verdicts=False))


def _reweighting(account: Reweighting, number: int) -> Iterator[Question]:
    run, wrong, error = account.run, account.wrong(number), account.error_line(number)
    table, diagram = account.verdicts_table(number), diagram_of(account.tree(number), number)

    def asking(ask: Message, lines: Lines, slips: Rewrites, known: Lines = (), *facts: Block) -> Question:
        return _in_round(_asking("adaboost", ask, lines, slips, known, *facts), account, number, table, diagram=diagram)

    def error_slips() -> Rewrites:
        yield "weights_ignored", instead(error, count(wrong.sum()) / count(len(wrong)))
        yield "right_rows_counted", instead(error, 1 - error.result)

    if len(run.data) <= WHOLE_TABLE:
        yield asking(Message("ensemble.ask_error", symbol=error.symbol), (error,), error_slips())
    elif number == 1:  # the weights are equal, so that a count is enough
        told = Message(
            "ensemble.told_wrong", wrong=count(run.data.weights[wrong].sum()), count=count(run.data.total_weight)
        )
        share = replace(error, term=told.args["wrong"] / told.args["count"])
        yield asking(Message("ensemble.ask_error", symbol=error.symbol), (share,), error_slips(), (), Say(told))
    if account.is_last(number):
        return
    say, odds = account.say_line(number), (1 - error.result) / error.result

    def say_slips() -> Rewrites:
        yield "half_lost", instead(say, log(odds, "e"))
        yield "odds_upside_down", instead(say, 0.5 * log(error.result / (1 - error.result), "e"))
        yield "say_in_bits", instead(say, 0.5 * log(odds, "2"))
        yield "common_for_natural", instead(say, 0.5 * log(odds, "10"))

    yield asking(Message("ensemble.ask_say", symbol=say.symbol), (say,), say_slips(), (error,))
    for is_wrong in (True, False) if number == 1 else (True,):
        lines = account.total_line(number), account.weight_line(number, is_wrong)
        row = account.first_row(number, is_wrong)
        old = lines[-1].term.operands[0].operands[0]
        ask = Message("ensemble.ask_weight", symbol=lines[-1].symbol, row=run.row_name(row))
        told = Message(
            "ensemble.told_is_wrong" if is_wrong else "ensemble.told_is_right", row=run.row_name(row), weight=old
        )
        yield asking(ask, lines, _weight_slips(lines, old, say.result, is_wrong), (error, say), Say(told))
    if number > 1:
        yield _in_round(_vote_question(account, number), account, number)


def _weight_slips(lines: Lines, old: Term, say: Term, is_wrong: bool) -> Rewrites:
    normaliser, weight = lines
    yield "not_normalised", instead(weight, weight.term.operands[0])
    yield "factor_swapped", instead(weight, old * exp(-say if is_wrong else say) / normaliser.result)


def _vote_question(account: Reweighting, number: int) -> Question:
    votes = account.scores.outputs[:number]
    row = int((votes != votes[0]).any(axis=0).argmax())
    says = [account.say_line(each) for each in range(1, number + 1)]
    term = total(say.result * given(vote) for say, vote in zip(says, votes[:, row], strict=True))
    line = replace(account.scores.line(number, row), term=term)

    def slips() -> Rewrites:
        yield "says_ignored", instead(line, total(map(given, votes[:, row])))
        yield "signs_ignored", instead(line, total(say.result for say in says))

    said = (account.scores.classes["positive" if vote > 0 else "negative"] for vote in votes[:, row])
    told = Say(Message("ensemble.told_votes", row=account.run.row_name(row), votes=tuple(said)))
    rule = Say(Message("ensemble.weighted_vote", **account.scores.classes))
    ask = Message("ensemble.ask_score", symbol=line.symbol, row=account.run.row_name(row))
    return _asking("adaboost", ask, (line,), slips(), tuple(says), rule, told)


def _start(account: Descent) -> Iterator[Question]:
    data, line = account.run.data, account.start_line()
    if account.ensemble.plan.start is not None or (data.is_regression and len(data) > WHOLE_TABLE):
        return

    def slips() -> Rewrites:
        if data.is_regression:
            yield "median_for_mean", instead(line, fine(float(np.median(data.y))))
            return
        positives, negatives = line.term.operands[0].operands
        yield "probability_for_odds", instead(line, positives / (positives + negatives))
        yield "logarithm_lost", instead(line, positives / negatives)
        yield "common_for_natural", instead(line, log(positives / negatives, "10"))

    told: list[Block] = []
    if not data.is_regression:
        positives, negatives = line.term.operands[0].operands
        told.append(Say(Message("ensemble.told_classes", first=positives, second=negatives, **account.scores.classes)))
    question = _asking("gradient", Message("ensemble.ask_start", symbol=line.symbol), (line,), slips(), (), *told)
    yield replace(question, rows=(account.run.table({}),))


def _descent(account: Descent, number: int) -> Iterator[Question]:
    run, own, row = account.run, account.round(number), min(number, len(account.run.data)) - 1
    name, before = run.row_name(row), account.scores.term(number - 1, row)
    told = Say(Message("practice.substituted", symbol=before.symbol, working=before))
    classes = [] if run.data.is_regression else [Say(Message("ensemble.told_positive", **account.scores.classes))]

    lines = account.residual_lines(number, row)
    ask = Message("ensemble.ask_residual", symbol=lines[-1].symbol, row=name)
    question = _asking("gradient", ask, lines, _residual_slips(lines, before), (), told, *classes)
    yield _in_round(question, account, number, run.table({}))

    table, setting = account.residuals_table(number), []
    if account.reg_lambda is not None:
        setting = [Say(Message("ensemble.told_lambda", reg_lambda=given(account.reg_lambda)))]
        if number == 1 and (working := account.root_working(number)):
            yield from (_in_round(question, account, number, table) for question in _similarity(working, setting))

    leaf = account.leaf_of(number, row)
    output, (residuals, cover) = account.output_line(number, leaf), account.sums(number, leaf)
    sums = Message("ensemble.told_sums", count=count(leaf.weight), residuals=residuals, cover=cover)
    if run.data.is_regression:
        sums = Message("ensemble.told_sum", count=count(leaf.weight), residuals=residuals)

    def output_slips() -> Rewrites:
        yield "output_not_divided", instead(output, residuals)
        if account.reg_lambda:
            yield "lambda_left_out", instead(output, residuals / cover)
        if not run.data.is_regression:
            yield "mean_for_output", instead(output, residuals / count(leaf.weight))

    ask = Message("ensemble.ask_output", where=whereabouts(leaf))
    question = _asking("gradient", ask, (output,), output_slips(), (), Say(sums), *setting)
    yield _in_round(question, account, number, table, diagram_after=diagram_of(own.tree, number))

    line, rate = account.scores.line(number, row), given(own.say)

    def score_slips() -> Rewrites:
        yield "rate_left_out", instead(line, before + output.result)
        yield "rate_on_the_sum", instead(line, rate * (before + output.result))
        if not run.data.is_regression:
            yield "added_to_probability", instead(line, result(probability(before.value)) + rate * output.result)

    facts = Message("ensemble.told_output", row=name, output=output.result, rate=rate)
    ask = Message("ensemble.ask_score", symbol=line.symbol, row=name)
    question = _asking("gradient", ask, (line,), score_slips(), (), told, Say(facts))
    yield _in_round(question, account, number, diagram=diagram_of(own.tree, number))


def _residual_slips(lines: Lines, score: Term) -> Rewrites:
    truth, predicted = lines[-1].term.operands
    yield "residual_backwards", instead(lines[-1], predicted - truth)
    if len(lines) > 1:
        yield "score_for_probability", instead(lines[-1], truth - score)


def _similarity(working: AsSent, setting: list[Say]) -> Iterator[Question]:
    """The first branch's similarity, and then the split's gain."""
    first, second = branches = tuple(map(working.branch_impurity, working.taken))
    residuals, cover, reg_lambda = working.residuals(0), working.cover(0), given(working.criterion.reg_lambda or 0)

    def similarity_slips() -> Rewrites:
        yield "squared_one_by_one", instead(first, fine(working.table.tally[2, 0]) / (cover + reg_lambda))
        yield "not_squared", instead(first, residuals / (cover + reg_lambda))
        yield "lambda_left_out", instead(first, similarity(residuals, cover, 0))

    told = Say(Message("ensemble.told_branch", test=working.branch_condition(0), residuals=residuals, cover=cover))
    ask = Message("ensemble.ask_similarity", symbol=first.symbol)
    yield _asking("similarity", ask, (first,), similarity_slips(), (), told, *setting)

    before, after, gain = working.before(), working.after(), working.gain()
    shares = (working.size(branch) / count(working.node.weight) for branch in working.taken)

    def gain_slips() -> Rewrites:
        yield "node_not_subtracted", instead(gain, after.result)
        weighted = total(share * line.result for share, line in zip(shares, branches, strict=True))
        yield "similarities_weighted", instead(after, weighted)

    ask = Message("ensemble.ask_gain", test=working.branch_condition(0))
    yield _asking("similarity", ask, (after, gain), gain_slips(), (before, first, second))
