"""Whole rounds and fresh problems."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from examiner import Examiner, check_that_it_can_be_shown
from pencil import Pencil, branches_of, example_study, fresh_tree, round_of

from engine.data.examples import examples
from engine.data.prepare import prepare
from engine.data.table import table_from_frame
from engine.learn.prune.pruning import Pruner
from engine.learn.recipe import PRESETS
from engine.learn.search.contest import Contest
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.practice.marking import Mark
from engine.practice.problems import choices_for, fresh_table
from engine.practice.progress import Progress, summary
from engine.practice.scoring import impurity_question, score_question, threshold_question
from engine.render.writer import Writer

SHAPES = [(preset, None) for preset in PRESETS] + [(preset, "golf_missing") for preset in PRESETS if preset != "rpart"]
SHAPES += [("cart", "lihang_exercise_5_2")]
SEEDS = 3
ORACLES_ROWS, ORACLES_VALUES = 150, 8
"""The oracle is too slow for more."""


def right_answers(impurity, work):
    """What learners type who round only the answer, who also round each line, and who round every step."""
    exact = [f"{work(Pencil(impurity)):.{decimals}f}" for decimals in (12, 4, 3, 2)]
    careful = [f"{work(Pencil(impurity, results, steps)):.3f}" for results, steps in ((3, 15), (3, 3), (3, 4), (4, 4))]
    return exact, careful, f"{work(Pencil(impurity, results=2)):.2f}"


@pytest.mark.parametrize(("preset", "like"), SHAPES)
def test_no_right_answer_is_marked_wrong(preset, like):
    rounded = []
    for seed in range(SEEDS):
        tree = fresh_tree(seed, preset, like and example_study(like).prepared.train)
        for contest in (Contest(tree[index]) for index in tree.inner):
            pairs = list(zip(tree.data.y[contest.rows.row], contest.rows.weight, strict=True))
            asked = [(impurity_question(contest), lambda pencil, pairs=pairs: pencil.node(pairs))]
            for attribute in contest.contenders:
                counted = branches_of(tree.seen, contest.rows, contest.candidates[attribute].split)
                goals = ["after", "split_information"]
                # J48 takes a penalty off a number's gain, which the pencil does not know.
                if preset != "j48" or tree.data.attributes[attribute].levels:
                    goals += ["gain", "gain_ratio"][: 1 + (tree.recipe.choice != "decrease")]
                asked += [
                    (
                        score_question(contest, attribute, goal, ()),
                        lambda pencil, c=counted, g=goal: pencil.scores(*c)[g],
                    )
                    for goal in goals
                ]
            for question, work in asked:
                exact, careful, rough = right_answers(tree.recipe.impurity, work)
                outcomes = [question.answer.mark(text).outcome for text in (*exact, *careful, rough)]
                assert outcomes[:2] == ["right"] * 2 and "wrong" not in outcomes, (seed, exact, careful, rough)
                assert question.answer.mark(f"{float(exact[0]) * 1.05 + 0.05:.3f}").outcome != "right"
                rounded += outcomes[2:-1]
    assert len(rounded) > 100
    assert rounded.count("right") > 0.85 * len(rounded)


def check_round(study):
    """Each question can be shown in both languages, and takes the oracle's answer and no other."""
    asked = round_of(study)
    assert asked
    for question in asked:
        check_that_it_can_be_shown(question)
    data = study.tree.data
    if len(data) <= ORACLES_ROWS and all(len(column.levels) <= ORACLES_VALUES for column in data.attributes):
        examiner = Examiner(study)
        for question in asked:
            examiner.check(question)


@pytest.mark.parametrize("name", examples())
def test_every_example_has_a_round_under_every_preset(name):
    for preset in None, *PRESETS:
        check_round(example_study(name, preset))


@pytest.mark.parametrize(
    "changes",
    [
        {"impurity": "misclassification"},
        {"impurity": "gini", "choice": "gain_ratio"},
        {"max_depth": 0},
        {"max_depth": 1},
        {"significance": 0.3},
        {"min_decrease": 0.25},
        {"pre_prune": True},
        {"split_on_zero_gain": True},
    ],
    ids=str,
)
@pytest.mark.parametrize("method", ["reduced-error", "min-gain", "cost-complexity"])
def test_rounds_follow_every_convention(changes, method):
    lesson = Lesson.of_example("watermelon_2_0_split")
    check_round(Study(lesson.revised(recipe=replace(lesson.recipe, **changes), pruner=Pruner(method))))


@pytest.mark.parametrize(
    "columns",
    [
        {"a": list("xxyy"), "y": list("pppp")},
        {"a": list("xxxx"), "y": list("ppqq")},
        {"a": list("xxyy"), "b": list("uvuv"), "y": list("pqqp")},
        {"a": list("abcdefghijklmnopqrst") * 3, "b": [1.5, np.nan, 2.5] * 20, "y": list("0123456789") * 6},
        {"a": [0.5, 1.5, np.nan, 3.5, 2.5] * 4, "b": list("uvwu") * 5, "y": np.arange(20) ** 2 * 1000.5},
        {"a": [0.5, 1.5, 4.5, 3.5, 2.5] * 4, "y": np.arange(20) ** 2 * 1e-6},
    ],
    ids=["pure", "constant", "xor", "many values", "huge target", "tiny target"],
)
@pytest.mark.parametrize("preset", ["id3", "c45", "cart"])
def test_awkward_tables_have_rounds_and_look_alikes(columns, preset):
    study = Study(Lesson(table=table_from_frame(pd.DataFrame(columns))).with_preset(preset)).fitted()
    check_round(study)
    assert len(fresh_table(1, study.prepared.train, study.lesson.recipe)) > 1


def test_a_round_asks_every_kind_and_hides_what_is_undecided():
    asked = round_of(example_study("golf_missing"))
    assert {question.skill for question in asked} == {
        *("impurity", "after", "gain", "split_information", "gain_ratio"),
        *("threshold", "winner", "stop", "prune", "missing"),
    }
    for question in asked[:-2]:
        diagram = question.diagram
        assert diagram.focus in diagram.marks["pending"]
        assert not {child.index for child in diagram.tree[diagram.focus].children} & set(diagram.shown)


def test_any_number_between_the_right_neighbours_is_the_threshold():
    # Zhou, section 4.4.1: density is cut at 0.381, between 0.360 and 0.403.
    tree = example_study("watermelon_3_0").tree
    contest, density = Contest(tree.root), tree.data.index_of("密度")
    question = threshold_question(contest, density, contest.options(density), np.random.default_rng(0))
    typed = "0.381", "(0.360+0.403)/2", "0.36", "0.403", "0.351", "7"
    assert [question.answer.mark(text).outcome for text in typed] == ["right"] * 3 + ["wrong"] * 3
    assert "cut" not in [line.mark for line in question.rows[0].lines]


def test_a_row_without_an_age_goes_down_every_branch():
    # Whoever it is, the middle-aged 4 of 14 buy, and each of the other branches says all or nothing.
    question = next(each for each in round_of(example_study("buys_computer")) if each.skill == "missing")
    right = [text for text in ("9/14", "10/14") if question.answer.mark(text).outcome == "right"]
    assert len(right) == 1
    assert question.answer.mark("2/3").slip == "leaves_averaged"


def test_the_row_shows_the_values_that_its_surrogates_ask_for():
    question = next(each for each in round_of(example_study("titanic", "cart")) if each.skill == "missing")
    row, surrogates = question.facts[:2]
    assert {line.cells[0].args["attribute"] for line in surrogates.lines[:-1]} <= set(row.header)


def test_keeping_a_subtree_for_its_training_accuracy():
    # Quinlan's example: the leaf's 2.5 predicted errors beat the subtree's 3.3.
    prune, keep = (mark for _, mark in round_of(example_study("c45_pruning_subtree"))[-1].answer.options)
    assert (prune.outcome, keep.slip) == ("right", "training_accuracy")


@pytest.mark.parametrize("name", ["buys_computer", "golf_missing", "watermelon_3_0", "lihang_exercise_5_2"])
def test_a_look_alike_has_the_same_shape(name):
    study = example_study(name)
    like, tables = study.prepared.train, set()
    for seed in range(4):
        table = fresh_table(seed, like, study.lesson.recipe)
        fresh = Study(study.lesson.revised(table=table, choices=choices_for(table)))
        data = fresh.prepared.train
        for own, model in zip((*data.attributes, data.target), (*like.attributes, like.target), strict=True):
            assert (own.name, set(own.levels)) == (model.name, set(model.levels))
        assert (len(data), np.isnan(data.values).sum()) == (len(like), np.isnan(like.values).sum())
        assert abs(fresh.tree.n_leaves - study.tree.n_leaves) <= 2
        tables.add(table.cells.to_csv())
    assert len(tables) == 4


@pytest.mark.parametrize("preset", ["id3", "cart"])
def test_a_fresh_root_has_one_clear_winner(preset):
    for seed in range(20):
        tree = fresh_tree(seed, preset)
        contest, pencil = Contest(tree.root), Pencil(tree.recipe.impurity)
        gains = [
            pencil.scores(*branches_of(tree.data, contest.rows, each.split))["gain"] for each in contest.candidates
        ]
        assert gains.pop(tree.root.split.attribute) - max(gains) >= 0.02


@pytest.mark.parametrize("preset", ["id3", "cart"])
def test_a_seed_gives_one_problem_in_both_languages(preset):
    titles = set()
    for seed in range(12):
        tables = [fresh_table(seed, None, PRESETS[preset], language) for language in ("en", "zh")]
        english, chinese = (prepare(table, choices_for(table)).train for table in tables)
        assert np.array_equal(english.values, chinese.values) and np.array_equal(english.y, chinese.y)
        assert english.target.name.isascii() and not chinese.target.name.isascii()
        titles.add(tables[0].name)
    assert titles == {"Cycling to work", "House plants", "Lunch at the canteen", "Film night"}


def test_the_summary_tells_which_skills_need_work():
    asked = round_of(example_study("buys_computer"))
    progress = Progress.through(len(asked))
    right, slip = Mark("right"), Mark("wrong", slip="averaged")
    for marks in [Mark("again"), right], [slip, right], [slip]:
        for response, mark in enumerate(marks):
            progress = progress.with_effort(progress.effort.answered(str(response), mark))
        progress = progress.onward()
    progress = progress.finished_early()
    _, skills, slips = summary(progress, asked)
    assert [Writer().inline(line.cells) for line in (*skills.lines, *slips.lines)] == [
        "A node's impurity, 1, 0, 0, ✓ secure",
        "Weighted impurity, 0, 1, 0, needs work",
        "Gain, 0, 0, 1, needs work",
        "Branches averaged without weights, 2",
    ]
    assert [effort.number for effort in progress.the_hard_ones().efforts] == [1, 2]
