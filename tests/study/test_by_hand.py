"""Building by hand. Scores are Han and Kamber's for buys_computer, or are counted here from the rows."""

from collections import Counter
from dataclasses import replace
from math import log2

import numpy as np
import pytest

from engine.data.dataset import Column, Dataset
from engine.data.edits import with_blank_row
from engine.explain.study.by_hand import Choosing, moves_behind, own_choices, recipe_after, waiting
from engine.learn.grow import grow
from engine.learn.recipe import C45, CART, ID3, PRESETS, Pick
from engine.learn.search.contest import Contest
from engine.lesson.lesson import Lesson
from engine.lesson.saving import open_lesson, save_lesson
from engine.lesson.study import Study
from engine.render.writer import Writer


def rows(name):
    return Study(Lesson.of_example(name)).prepared.train


def built(data, recipe, *moves):
    return grow(data, recipe_after(moves, recipe))


def own(path, attribute, **more):
    return Pick(path, attribute, only_if_tied=False, **more)


def at_root(data, recipe):
    return Choosing(Contest(built(data, recipe).root))


def outline(tree):
    return [(node.path, node.prediction if node.is_leaf else repr(node.split)) for node in tree]


def entropy(labels):
    return -sum(count / len(labels) * log2(count / len(labels)) for count in Counter(labels.tolist()).values())


@pytest.mark.parametrize(("name", "gain"), [("income", "0.029"), ("student", "0.152"), ("credit_rating", "0.048")])
def test_a_choice_is_scored_against_the_best(name, gain):
    data = rows("buys_computer")
    choosing = at_root(data, ID3)
    said = Writer().message(choosing.verdict(choosing.contest.best_test(data.index_of(name))))
    assert said.startswith(f"Its information gain is {gain}:")
    assert said.endswith("of the best, 0.247 for age.")


def test_the_books_choices_make_the_books_tree():
    data, moves = rows("buys_computer"), [own((), "age"), own((0,), "student"), own((2,), "credit_rating")]
    assert [node.path for node in waiting(built(data, ID3, *moves[:1]))] == [(0,), (2,)]
    tree = built(data, ID3, *moves)
    assert not waiting(tree)
    assert [node.prediction for node in tree if node.is_leaf] == ["no", "yes", "yes", "yes", "no"]
    lines = [Choosing(Contest(node)).record() for node in own_choices(tree)]
    assert [Writer().inline(line.cells[1:]) for line in lines] == ["0.247, ✓", "0.971, ✓", "0.971, ✓"]


def test_stopping_scores_nothing_and_the_algorithm_respects_it():
    tree = built(rows("buys_computer"), ID3, own((), "age"), own((0,), None), None)
    assert [node.is_leaf for node in tree.root.children] == [True, True, False]
    assert Writer().inline(Choosing(Contest(tree.at((0,)))).record().cells[1:]) == "0, 0.971"


def test_undoing_a_change_of_mind_brings_back_what_was_below():
    data, moves = rows("buys_computer"), (own((), "age"), own((0,), "student"), own((), "income"))
    assert [node.path for node in own_choices(built(data, ID3, *moves))] == [()]
    assert [node.path for node in own_choices(built(data, ID3, *moves[:-1]))] == [(), (0,)]
    assert moves_behind(recipe_after((*moves, None), ID3)) == (moves[-1], None)


def test_every_point_of_the_curve_is_the_gain_of_its_cut():
    data = rows("watermelon_3_0")
    attribute, choosing = data.index_of("密度"), at_root(data, ID3)
    splits, strip = choosing.cuts(attribute)
    assert len(splits) == 16
    assert (splits[strip.best].threshold, strip.score.value) == pytest.approx((0.381, 0.262), abs=1e-3)  # Zhou
    for split, gain in zip(splits, strip.score.series, strict=True):
        low = data.values[attribute] <= split.threshold
        expected = entropy(data.y) - low.mean() * entropy(data.y[low]) - (~low).mean() * entropy(data.y[~low])
        assert (gain, choosing.score(split)) == pytest.approx((expected, expected))
        assert built(data, ID3, choosing.pick(split)).root.children[0].weight == low.sum()


def test_a_poor_cut_is_still_compared_with_that_attributes_best():
    data = rows("watermelon_3_0_alpha")
    tree = built(data, ID3, own((), "含糖率", threshold=0.3))
    assert Choosing(Contest(tree.root)).record().cells[2].value == pytest.approx(0.349, abs=1e-3)  # Zhou


def test_groupings_under_cart():
    data = rows("buys_computer")
    choosing, age = at_root(data, CART), data.index_of("age")
    values = choosing.values(age)
    assert values == ["youth", "middle_aged", "senior"]
    assert choosing.score(choosing.grouping(age, ["youth", "senior"])) == pytest.approx(0.459 - 0.357, abs=1e-3)
    assert choosing.is_best(choosing.grouping(age, ["middle_aged"]))
    assert not choosing.is_best(choosing.grouping(age, ["youth"]))
    assert choosing.grouping(age, []) is choosing.grouping(age, values) is None


def test_a_higher_ratio_that_c45_passes_over_is_explained():
    # `rare` parts one row from the rest: gain 0.138 and ratio 0.254, against 0.5 and 0.25 for `wide`.
    columns = Column("wide", tuple("abcd")), Column("rare", tuple("pq"))
    values = np.array([[0, 0, 1, 2, 1, 2, 3, 3], [1, 0, 0, 0, 0, 0, 0, 0]], float)
    data = Dataset(columns, values, Column("y", ("no", "yes")), np.repeat([0, 1], 4), np.arange(1, 9))
    choosing = at_root(data, C45)
    said = Writer().message(choosing.verdict(choosing.contest.best_test(1)))
    assert "0.254" in said
    assert "below average. It takes wide, with 0.250" in said


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("name", ["golf_missing", "penguins"])
def test_always_taking_the_best_makes_the_algorithms_tree(name, preset):
    data, recipe = rows(name), replace(PRESETS[preset], max_depth=2)
    grown, moves = grow(data, recipe), []
    while nodes := waiting(built(data, recipe, *moves)):
        choosing = Choosing(Contest(nodes[0]))
        assert choosing.is_best(choosing.best)
        moves.append(choosing.pick(None if grown.at(nodes[0].path).is_leaf else choosing.best))
    assert outline(built(data, recipe, *moves)) == outline(grown)


def test_moves_are_saved_and_outlast_an_edit_of_their_table():
    lesson = Lesson.of_example("buys_computer").revised(moves=(own((), "income"), None))
    assert open_lesson(save_lesson(Study(lesson))).moves == lesson.moves
    assert lesson.with_preset("c45").moves == lesson.moves
    assert lesson.revised(table=with_blank_row(lesson.table)).moves == lesson.moves


def test_a_cut_below_j48s_own_size_limit_is_called_too_small():
    # The limit is a tenth of 100 rows over 2 classes. The cut after 3 rows is pure, and the best allowed one is not.
    x = np.arange(100.0)
    data = Dataset((Column("x"),), x[None], Column("y", ("p", "q")), (x >= 3).astype(np.intp), np.arange(100) + 1)
    pick = own((), "x", threshold=2.5)
    tree = built(data, PRESETS["j48"], pick)
    assert "fewer rows than the algorithm allows" in Writer().message(
        Choosing(Contest(tree.root)).verdict(tree.root.split)
    )
