"""An ensemble's steps show the numbers that it was grown with, on any table, and so do its trees' in Grow."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from boosting_cases import DOSAGE, FILM, HEART, grown, study_of
from pytest import approx
from random_cases import dataset, random_table, weighed
from scipy.special import log_expit

from engine.explain.blocks import Equation, Link, Say, with_role
from engine.explain.ensembles.rounds import Rounds, account_of
from engine.explain.ensembles.run import Run
from engine.explain.grow.candidate import working_of
from engine.explain.grow.growth import Growth
from engine.learn.ensembles.growing import final_answers, grown_trees
from engine.learn.ensembles.plan import PLANS
from engine.lesson.ensembles import growth_of_round, rounds
from engine.messages import Message, Refusal
from engine.render.frames import frame
from engine.render.style import Style
from engine.render.writer import Writer


def random_deck(seed, kind):
    """With gaps, categories, counts or weights as the seed has it, and a row with gaps."""
    for attempt in range(seed, seed + 2000, 100):
        data, new = random_table(attempt, regression=seed % 2 and kind != "adaboost", rows=(3, 30))
        if seed % 4 == 2:
            data = weighed(data, seed)
        if seed % 8 == 3:
            data = replace(data, given_weights=np.random.default_rng(seed).uniform(0.1, 2, len(data)))
        settings = {"gamma": [0, 0.05][seed % 3 == 0], "min_cover": [0, 0.3, 1][seed % 3], "reg_lambda": seed % 4}
        settings |= {"max_depth": [2, 1, 3][seed % 3], "max_leaves": [None, 3][seed % 5 == 0], "rounds": 3}
        with suppress(Refusal):  # more than two classes
            ensemble = grown(data, kind, **settings)
            return Rounds(account_of(Run(ensemble, {Message("ensemble.test"): new})), new.values[:, :1].copy())
    raise AssertionError("no table had two classes")


def equations(slide):
    return {block.symbol.quantity: block.value for block in slide.blocks if isinstance(block, Equation)}


def words(slide):
    said = (
        block.message
        for block in with_role(slide.blocks, "rule", "evidence", "result", "verdict", "aside")
        if isinstance(block, Say)
    )
    return " ".join(map(Writer().inline, said))


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("seed", range(8))
def test_every_step_can_be_shown(seed, kind):
    deck, style = random_deck(seed, kind), Style(["en", "zh"][seed // 4])
    growth = Growth(grown_trees(deck.run.ensemble)[-1], on_screen=True)
    for steps in deck, growth:
        for step in range(min(len(steps), 20)):
            shown = frame(steps, step, style).data
            assert shown["body"] and "nan" not in (shown["body"] + shown["aside"] + shown["plane"]).lower()
            # A pick would change the single tree, not this one.
            assert steps is deck or "data-action" not in shown["body"] + shown["aside"]


@pytest.mark.parametrize("seed", range(12))
def test_adaboosts_lines_give_the_next_rounds_weights(seed):
    account = random_deck(seed, "adaboost").account
    for number in range(1, account.run.n_rounds):
        assert account.say_line(number).value == approx(account.ensemble.rounds[number - 1].say)
        for is_wrong in True, False:
            used = account.tree(number + 1).data.weights[account.first_row(number, is_wrong)]
            assert account.weight_line(number, is_wrong).value == approx(used)
        assert account.weights(number + 1)[account.wrong(number)].sum() == approx(0.5)


@pytest.mark.parametrize("kind", ["gradient", "xgboost"])
@pytest.mark.parametrize("seed", range(12))
def test_gradient_boostings_lines_give_what_its_trees_were_grown_on(seed, kind):
    account = random_deck(seed, kind).account
    data = account.run.data
    assert account.start_line().value == approx(account.ensemble.start)
    for number, tree in enumerate(account.ensemble.trees, 1):
        assert account.residual_lines(number, 1)[-1].value == approx(tree.data.y[1], rel=1e-7, abs=1e-9)
        for leaf in (node for node in tree if node.is_leaf):
            assert account.output_line(number, leaf).value == approx(leaf.prediction, rel=1e-7, abs=1e-9)
    answers = final_answers(account.ensemble, data.values)
    if data.is_regression:
        loss = data.weights @ (answers[:, 0] - data.y) ** 2
    else:
        loss = np.average(-np.log(answers[np.arange(len(data)), data.y]), weights=data.weights)
    assert account.loss_line(3).value == approx(loss)


@pytest.mark.parametrize("seed", range(12))
def test_the_gain_that_grow_writes_out_is_the_one_that_xgboost_chose_by(seed):
    for tree in grown_trees(random_deck(seed, "xgboost").run.ensemble):
        contest = Growth(tree).contest(0)
        for attribute, candidate in enumerate(contest.candidates):
            if not np.isnan(candidate.gain):
                assert working_of(contest, attribute).gain().value == approx(candidate.gain, rel=1e-6, abs=1e-9)


def test_lambda_can_make_every_test_lose():
    (tree,) = grown(dataset({"x": [1, 2]}, [10, 11], regression=True), "xgboost", rounds=1, start=0).trees
    assert tree.root.is_leaf and tree.gain[0] == approx(100 / 2 + 121 / 2 - 441 / 3)
    assert "none gives its branches more similarity" in words(Growth(tree)[0])


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("seed", range(8))
def test_the_rows_working_ends_in_the_ensembles_answer(seed, kind):
    deck = random_deck(seed, kind)
    ensemble, worked = deck.run.ensemble, equations(deck[len(deck) - 1])
    if "score" in worked:
        assert worked["score"] == approx(list(ensemble.scores(deck.row))[-1][0], abs=1e-9)
    elif deck.run.data.is_regression:
        assert worked["ensemble_mean"] == approx(final_answers(ensemble, deck.row)[0, 0])
    else:
        assert 0 < worked["mean_probability"] <= 1


def test_a_vote_and_an_average_can_differ():
    deck = rounds(study_of("titanic", "forest", max_depth=2, rounds=5))
    said = {
        words(replace(deck, row=deck.run.data.values[:, [row]])[len(deck) - 1]).count("That would give")
        for row in range(60)
    }
    assert said == {0, 1}


def test_grow_tries_only_the_attributes_that_a_forest_drew():
    for tree in rounds(study_of("play_tennis", "forest", rounds=6)).run.ensemble.trees:
        growth = Growth(tree)
        assert len(growth.steps_of(0)) == 2 + 2
        assert all("by hand" not in words(growth[growth.step_of(node)]) for node in tree.inner)


def test_each_round_has_a_door_to_its_tree():
    for data, kind in (FILM, "bagging"), (FILM, "adaboost"), (FILM, "gradient"), (DOSAGE, "xgboost"):
        deck = Rounds(account_of(Run(grown(data, kind, rounds=2), {})), data.values[:, :1])
        said = [block.message for step in deck.steps_of(2) for block in deck[step].blocks if isinstance(block, Say)]
        assert [each.action for each in said if isinstance(each, Link)] == [("round", 2)]


@pytest.mark.parametrize("kind", PLANS)
def test_every_table_of_rows_lists_them_all(kind):
    deck = rounds(study_of("play_tennis", kind, rounds=1))
    assert {len(deck[step].aside[0].lines) for step in range(deck.outcome_step)} == {14}


@pytest.mark.parametrize("kind", ["gradient", "xgboost"])
@pytest.mark.parametrize("example", ["buys_computer", "lihang_regression", "titanic"])
def test_residuals_that_cancel_come_to_zero(example, kind):
    study = study_of(example, kind, rounds=1, start=None, max_depth=1)
    for deck in rounds(study), growth_of_round(study, 1):
        for shown in (frame(deck, step, Style()) for step in range(min(len(deck), 4))):
            assert not re.search(r"\de[-−]\d", str([shown.data["body"], shown.scenes]))


def test_the_log_loss_of_a_run_that_overshoots():
    ensemble = grown(HEART, "gradient", rounds=2, rate=1, start=0.01, max_depth=1)
    account, scores = account_of(Run(ensemble, {})), list(ensemble.scores(HEART.values))[-1]
    assert account.loss_line(2).value == approx(-log_expit(np.where(HEART.y == 0, scores, -scores)).mean())
    assert "overshoot" in Writer().inline(account.remarks()[0].message)


def test_a_split_below_gamma_is_listed_where_one_below_it_holds_it():
    ensemble = grown(DOSAGE, "xgboost", rounds=1, start=0.5, max_depth=2, reg_lambda=0, gamma=130)
    deck = Rounds(account_of(Run(ensemble, {})), DOSAGE.values[:, :1])
    pruning, outputs = ([Writer().inline(line.cells) for line in deck[step].blocks[1].lines] for step in (3, 4))
    assert pruning == [
        "dosage ≥ 15, dosage < 30, 140.167, stays",
        "root, dosage < 15, 120.333, stays, since one below stays",
    ]
    assert outputs[1].startswith("15 ≤ dosage < 30, 14.000, 2")


def test_the_copies_of_a_counted_row_have_numbers_of_their_own():
    assert rounds(study_of("employees", "bagging", rounds=1)).run.data.row_numbers.tolist() == list(range(1, 166))


def test_plain_text_brackets_what_a_logarithm_is_of():
    assert "0.5 ln ((1 − 0.300) / 0.300)" in Writer().inline(rounds(study_of("lihang_adaboost")).account.say_line(1))
