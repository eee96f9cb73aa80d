"""On random tables, what Compare and Learn say is checked against the trees and against counting done here."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import log2

import numpy as np
import pytest
from plurals import ONE_OF_MANY
from pytest import approx
from random_cases import dataset, random_table

from engine.data.dataset import Column
from engine.explain.blocks import Equation, Grid
from engine.explain.ensembles.roots import about_roots
from engine.explain.path.overfitting import noise_scene
from engine.explain.study.comparison import compared_recipe, standings, unlike_grow
from engine.explain.study.disagreement import agreement, disagreements, side_blocks
from engine.learn.classify import rows_at
from engine.learn.ensembles.forest import grow_forest
from engine.learn.ensembles.plan import Plan
from engine.learn.experiments import TRAINING_ROWS, Overfitting, assess, noisy_disc
from engine.learn.grow import grow
from engine.learn.recipe import PRESETS, Pick
from engine.learn.splits import Kind
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.messages import Message
from engine.render.style import Style
from engine.render.writer import Writer

ID3, CART = Message("options.id3"), Message("options.cart")


def text(blocks):
    """The blocks in English, once both languages have been seen to write them, with every plural in order."""
    items = []
    for block in blocks:
        if isinstance(block, Grid):
            items += [block.header, *(line.cells for line in block.lines)]
        else:
            items.append(block if isinstance(block, Equation) else block.message)
    english, chinese = ("\n".join(map(Writer(Style(language)).inline, items)) for language in ("en", "zh"))
    assert not ONE_OF_MANY.search(english) and not re.search("nan|–", english + chinese)
    return english


def messages(item):
    """A message and all those inside it."""
    if isinstance(item, Message):
        yield item
        for part in item.args.values():
            yield from messages(part)
    elif isinstance(item, tuple):
        for part in item:
            yield from messages(part)


def rows_of(example):
    return Study(Lesson.of_example(example)).prepared.train


def entropy(labels):
    return -sum(count / len(labels) * log2(count / len(labels)) for count in Counter(labels).values())


def gain(groups, y):
    return entropy(y) - sum(np.mean(groups == value) * entropy(y[groups == value]) for value in set(groups))


def divisions(node):
    """Each attribute's branch-per-value, one-against-the-rest or cut, as a branch for each row that has a value."""
    rows = rows_at(node).row
    for column, values in zip(node.tree.data.attributes, node.tree.seen.values[:, rows], strict=True):
        known = ~np.isnan(values)
        for value in np.unique(values[known]):
            yield values[known] <= value if column.is_numeric else values[known] == value, node.tree.data.y[rows][known]


def parts(node):
    return {frozenset(rows_at(child).row.tolist()) for child in node.children if child.weight}


def check_reason(message, sides):
    args = message.args
    side = sides.get(args.get("name"))
    match message.key:
        case "compare.stops":
            assert side.node.is_leaf and not sides[args["rival"]].node.is_leaf
            whole_rows = (rows_at(side.node).weight == 1).all() and side.node.tree.data.classes
            if whole_rows and "stop.reason_no_gain" in [each.key for each in messages(args["why"])]:
                assert all(gain(*division) < 1e-6 for division in divisions(side.node))
        case "compare.prefers":
            assert args["score"].value > args["rival_score"].value
            assert args["score"].value == approx(side.node.tree.score[side.node.index])
        case "compare.below_average":
            assert args["gain"].value < args["average"].value
        case "compare.tied" | "compare.tied_picked":
            leftmost = side.attribute == side.contest.ranking.tied[0].argmax()
            assert leftmost == (message.key == "compare.tied")
        case "compare.same_attribute":
            first, second = (sides[args[each].args["name"]] for each in ("first", "second"))
            assert first.attribute == second.attribute
            told = (without_name(args[each]) for each in ("first", "second"))
            assert len(set(told)) == 2
        case "compare.asks":
            assert re.search("[=≤<∈]", Writer().inline(args["test"]))
        case "compare.branch_per_value":
            assert side.node.split.kind == Kind.MULTIWAY
        case "compare.setting_missing" | "compare.rows_differ":
            assert next(iter(sides.values())).node.tree.data.has_gaps


def without_name(message):
    return Writer().inline(Message(message.key, **message.args | {"name": "it"}))


@pytest.mark.parametrize("seed", range(60))
def test_compare(seed):
    data, _ = random_table(seed, regression=seed % 6 == 5)
    presets = ["cart", "rpart", "sklearn"] if data.is_regression else PRESETS
    last = Pick((), data.attributes[-1].name)
    recipes = {each: compared_recipe(each, replace(PRESETS[each], picks=(last,))) for each in presets}
    grown = {Message(f"options.{each}"): grow(data, recipe) for each, recipe in recipes.items()}
    entries = {name: assess(tree, seed % 5 == 0, True, seed) for name, tree in grown.items()}
    text(standings(entries, None, data))
    for pair in combinations(entries, 2):
        trees = {name: entries[name].tree for name in pair}
        found, alike = disagreements(trees)
        for each in found:
            text([*each.reasons(), *(block for side in each.sides for block in side_blocks(side))])
            for message in messages(tuple(block.message for block in each.reasons())):
                check_reason(message, {side.name: side for side in each.sides})
        if alike:
            one, other = trees.values()
            said = text([agreement(trees)])
            assert ("single leaf" in said) == (one.n_nodes == 1)
            if not data.has_gaps:
                assert {frozenset(parts(node)) for node in one} == {frozenset(parts(node)) for node in other}


def test_a_size_limit_is_not_passed_off_as_no_gain():
    data = rows_of("watermelon_2_0_split")
    (found,), _ = disagreements({Message(f"options.{each}"): grow(data, PRESETS[each]) for each in ("c45", "j48")})
    said = text(found.reasons())
    assert "敲声, 1.000" in text(side_blocks(found.sides[0]))
    assert "敲声 cannot split this node" in said and "at least 2" in said and "No test gains anything" not in said


def test_compare_takes_the_side_of_a_tie_that_grow_takes():
    lesson = Lesson.of_example("watermelon_2_0_split")
    data = Study(lesson).prepared.train
    tree = grow(data, compared_recipe("id3", lesson.recipe))
    assert data.attributes[tree.root.split.attribute].name == "脐部"  # Zhou, Figure 4.5
    assert unlike_grow(ID3, tree, lesson.recipe, data) == []
    (found,), _ = disagreements({ID3: tree, Message("options.c45"): grow(data, PRESETS["id3"])})
    assert "脐部 and 色泽 tie on information gain at 0.275, and the lesson has picked this side" in text(
        found.reasons()
    )


def test_every_other_difference_from_grow_is_named():
    data, own = rows_of("golf"), PRESETS["id3"]

    def said(on_grow, rows=data):
        return text(unlike_grow(ID3, grow(data, compared_recipe("id3", on_grow)), on_grow, rows))

    assert said(replace(own, max_depth=1, pruning="pessimistic")) == ""
    assert "“Impurity”, “Fewest rows to split”" in said(replace(own, impurity="gini", min_node_rows=5))
    assert "by hand" in said(replace(own, picks=(Pick((), "windy", only_if_tied=False),)))
    as_codes = tuple(Column(each.name, ("1", "2")) if each.name == "humidity" else each for each in data.attributes)
    assert "reads humidity another way" in said(own, replace(data, attributes=as_codes))
    numbers = rows_of("lihang_regression")
    assert unlike_grow(CART, grow(numbers, PRESETS["cart"]), PRESETS["cart"], numbers) == []


def test_trees_that_write_one_cut_in_two_ways_are_not_called_the_same():
    data = rows_of("golf")
    trees = {Message(f"options.{each}"): grow(data, PRESETS[each]) for each in ("id3", "c45", "j48")}
    assert "write some cuts differently" in text([agreement(trees)])  # 77.5 and 75
    trees.popitem()
    assert "make the same tests" in text([agreement(trees)])


def test_gain_against_gain_ratio_is_put_down_to_the_ratio():
    data = rows_of("watermelon_3_0")
    (found,), _ = disagreements({Message(f"options.{each}"): grow(data, PRESETS[each]) for each in ("id3", "c45")})
    assert "Gain ratio divides the gain by IV" in text(found.reasons())


@pytest.mark.parametrize("noise", [0, 0.002, 0.02, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_overfitting(noise, seed):
    errors = Overfitting.at(noise, seed)
    scene, data = noise_scene(errors), noisy_disc(3300, noise, seed)
    said = Writer()(f"path.more_noise.{scene.reply}", **scene.facts)
    inside = ((data.values - 0.5) ** 2).sum(axis=0) < 0.5 / np.pi
    assert f"With {(inside != data.y)[:TRAINING_ROWS].sum()} wrong marks" in said and errors.training[-1] == 0
    assert ("wrong on only" in said) == (errors.held_out[-1] - min(errors.held_out) >= 0.01)


def drawn_root(tree):
    """The attribute and the edges that a picture of the tree has at its top."""
    if not tree.depth:
        return None, None
    split = tree.root.split
    groups = frozenset(frozenset(split.categories(branch)) for branch in (0, 1))
    return split.attribute, split.threshold if split.kind == Kind.THRESHOLD else groups


@pytest.mark.parametrize("seed", range(40))
def test_forests(seed):
    data, _ = random_table(seed, regression=seed % 4 == 3, rows=(2, 25), kinds="ccd")
    for shown in (grow_forest(data, Plan(kind, rounds=3, seed=seed)) for kind in ("bagging", "forest")):
        if any(tree.depth for tree in shown.trees):
            said, roots = Writer().inline(about_roots(shown)), set(map(drawn_root, shown.trees))
            assert ("the same test at the root" in said) == (len(roots) == 1)
            assert ("disagree even at the root" in said) == (len({attribute for attribute, _ in roots}) > 1)


@pytest.mark.parametrize("example", ["lihang_regression", "c45_pruning_subtree"])
def test_one_attribute_makes_no_false_agreement(example):
    assert "the same test" not in Writer().inline(about_roots(grow_forest(rows_of(example), Plan(rounds=30))))


def test_roots_that_do_agree_are_said_to():
    data = dataset({"x": [1] * 20 + [2] * 20, "z": [1, 2] * 20}, [0] * 20 + [1] * 20)
    forest = grow_forest(data, Plan(rounds=30))
    assert "All 30 trees make the same test at the root, x ≤ 1.5" in Writer().inline(about_roots(forest))
