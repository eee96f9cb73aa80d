"""Practice on ensembles marks the books' numbers right, and names the usual slips."""

from math import exp, log, log2, log10

import pytest
from boosting_cases import DOSAGE, FILM, grown, study_of
from test_rounds import random_deck

from engine.explain.ensembles.rounds import account_of
from engine.explain.ensembles.run import Run
from engine.learn.ensembles.plan import PLANS
from engine.lesson.ensembles import account
from engine.practice.ensembles import ensemble_questions
from engine.render.screen import ScreenWriter
from engine.render.style import Style

SAY, LATER_SAY, ODDS = log(7 / 3) / 2, log(11 / 3) / 2, log(2)
ROUNDS = {
    "adaboost": lambda: account(study_of("lihang_adaboost")),
    "bagging": lambda: account(study_of("buys_computer", "bagging")),
    "film": lambda: account_of(Run(grown(FILM, "gradient", max_leaves=3, rate=0.8), {})),
    "dosage": lambda: account_of(Run(grown(DOSAGE, "xgboost", start=0.5, max_depth=2), {})),
}
# For each round's questions in order: the right answer, and each slip's, all worked out by hand.
ANSWERS = {
    "adaboost": [
        (0.3, {"right_rows_counted": 0.7}),
        (SAY, {"half_lost": 2 * SAY, "odds_upside_down": -SAY, "say_in_bits": log2(7 / 3) / 2}),
        (1 / 6, {"not_normalised": 0.1 * exp(SAY), "factor_swapped": 1 / 14}),
        (1 / 14, {"not_normalised": 0.1 * exp(-SAY), "factor_swapped": 1 / 6}),
        (3 / 14, {"weights_ignored": 0.3}),
        (LATER_SAY, {"common_for_natural": log10(11 / 3) / 2}),
        (1 / 6, {"not_normalised": exp(LATER_SAY) / 14}),
        (LATER_SAY - SAY, {"says_ignored": 0, "signs_ignored": LATER_SAY + SAY}),
    ],
    "bagging": [((13 / 14) ** 14, {"one_draw": 13 / 14, "drawn_instead": 1 - (13 / 14) ** 14})],
    "film": [
        (ODDS, {"probability_for_odds": 2 / 3, "logarithm_lost": 2, "common_for_natural": log10(2)}),
        (1 / 3, {"residual_backwards": -1 / 3, "score_for_probability": 1 - ODDS}),
        (1.5, {"output_not_divided": 1, "mean_for_output": 1 / 3}),
        (
            ODDS + 1.2,
            {"rate_left_out": ODDS + 1.5, "rate_on_the_sum": 0.8 * (ODDS + 1.5), "added_to_probability": 2 / 3 + 1.2},
        ),
    ],
    "dosage": [
        (-10.5, {"residual_backwards": 10.5}),
        (55.125, {"not_squared": -5.25, "lambda_left_out": 110.25}),
        (62.4875, {"node_not_subtracted": 65.6875, "similarities_weighted": 55.125 / 4 + 10.5625 * 3 / 4 - 3.2}),
        (-5.25, {}),
        (0.5 - 0.3 * 5.25, {"rate_left_out": -4.75}),
    ],
}


@pytest.mark.parametrize("name", ROUNDS)
def test_the_right_answers_and_the_slips(name):
    questions = ensemble_questions(ROUNDS[name]())
    assert len(questions) >= len(ANSWERS[name])
    for question, (right, slips) in zip(questions, ANSWERS[name], strict=False):
        assert question.answer.mark(f"{right:.4f}").outcome == "right", question.ask
        marks = {slip: question.answer.mark(f"{value:.4f}") for slip, value in slips.items()}
        assert {slip: (mark.outcome, mark.slip) for slip, mark in marks.items()} == {
            slip: ("wrong", slip) for slip in slips
        }


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("seed", range(10))
def test_any_table_has_questions_whose_own_solution_is_right(seed, kind):
    write, questions = ScreenWriter(Style(["en", "zh"][seed % 2])), ensemble_questions(random_deck(seed, kind).account)
    assert questions
    for question in questions:
        assert write.inline(question.ask) and all(map(write.blocks, (*question.hints, question.solution)))
        write.blocks((*question.facts, *question.rows))
        assert question.answer.mark(write.digits(question.solution[-1].result)).outcome == "right"
