"""The decisions in a tree that no rule leads to, and so have to be handed to the reader."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from ..explain.blocks import Grid, Inline, Line, Say
from ..explain.document import Part
from ..explain.names import condition, prediction
from ..learn.picks import as_pick
from ..learn.recipe import PRESETS, Pick, Preset
from ..learn.search.contest import Contest
from ..learn.splits import Kind, Split
from ..learn.stopping import Stop
from ..learn.tree import Node, Tree
from ..messages import Message

LISTED_TIES = 60
"""Telling a tie from the rule's own choice takes a search, and a fitted tree can have a thousand."""


class Picked(NamedTuple):
    """A node at which the learner's pick took effect."""

    node: Node
    kind: Literal["leaf", "test", "tied_attribute", "tied_test"]
    """A leaf or a test made by hand; a tie won by another attribute's best test, or by another test altogether."""


def made_by_hand(tree: Tree) -> Iterator[Picked]:
    for node, pick in _in_force(tree):
        if _is_a_chosen_leaf(node):
            yield Picked(node, "leaf")
        # Pre-pruning and J48's collapsing come afterwards, and can undo even a test that was made by hand.
        elif not _is_for_a_tie(pick, tree) and node.stop in (Stop.NO, Stop.VALIDATION, Stop.COLLAPSED):
            yield Picked(node, "test")


def ties_taken(tree: Tree) -> Iterator[Picked]:
    """From the root down, without those that are settled as the rule would settle them."""
    for node, pick in _in_force(tree):
        if _is_a_chosen_leaf(node) or not _is_for_a_tie(pick, tree):
            continue
        ranking = Contest(node).ranking
        attributes = np.array([ranking.winners()[0], node.split.attribute])
        tests = ranking.tests(np.zeros_like(attributes), attributes)
        taken, usual, its_best = (as_pick(split, tree.data, pick.path) for split in (node.split, tests[0], tests[1]))
        if taken != usual:
            yield Picked(node, "tied_attribute" if taken == its_best else "tied_test")


def algorithm_name(preset: Preset, tree: Tree) -> Message:
    """The preset's name, qualified if the tree is not what that algorithm grows by itself."""
    recipe, name = tree.recipe, Message(f"options.{preset}")
    if recipe.by_hand:
        return Message("export.built_by_hand")
    if any(made_by_hand(tree)):
        return Message("export.partly_by_hand", algorithm=name)
    usual = PRESETS[preset].for_a_number() if tree.data.is_regression else PRESETS[preset]
    growing = replace(recipe, picks=(), pruning=usual.pruning, cost=usual.cost)
    return name if growing == usual else Message("export.changed", algorithm=name)


def given_decisions(tree: Tree) -> Iterator[Part]:
    ties = list(islice(ties_taken(tree), LISTED_TIES + 1))
    picked = sorted([*made_by_hand(tree), *ties[:LISTED_TIES]], key=lambda each: each.node.path)
    if tree.recipe.by_hand:
        yield Say(Message("export.all_by_hand" if picked else "export.none_by_hand"))
    elif picked:
        yield Say(Message("export.some_given"))
    if picked:
        lines = (Line((_place(each.node), _decision(each))) for each in picked)
        yield Grid((Message("export.node"), Message("export.decision")), tuple(lines))
    if len(ties) > LISTED_TIES:
        yield Say(Message("export.top_ties", count=LISTED_TIES), "aside")
    if any(each.kind == "test" for each in picked):
        yield Say(Message("export.score_the_given"), "aside")


def _in_force(tree: Tree) -> Iterator[tuple[Node, Pick]]:
    """Level by level, without the picks that have lapsed."""
    for pick in sorted(tree.recipe.picks, key=lambda pick: (len(pick.path), pick.path)):
        if (node := tree.find(pick.path)) is None:
            continue
        has_a_test = node.split.kind != Kind.NONE and node.stop != Stop.UNDECIDED
        if _is_a_chosen_leaf(node) or (has_a_test and node.column.name == pick.attribute):
            yield node, pick


def _is_a_chosen_leaf(node: Node) -> bool:
    return node.stop == Stop.BY_HAND or node.index in node.tree.labels


def _is_for_a_tie(pick: Pick, tree: Tree) -> bool:
    return pick.only_if_tied and not tree.recipe.by_hand


def _place(node: Node) -> Inline:
    """By the branches' numbers, which give no test away, unless all the tests are given anyway."""
    trail: Inline = Message("test.root")
    for above, below in zip(node.lineage, node.lineage[1:], strict=False):
        step: Inline = Message("export.branch", number=below.branch + 1)
        if node.tree.recipe.by_hand:
            step = condition(node.tree.data, above.split, below.branch)
        trail = Message("test.then", before=trail, after=step)
    return trail


def _decision(picked: Picked) -> Message:
    node = picked.node
    if node.index in node.tree.labels:
        return Message("given.make_labelled_leaf", answer=prediction(node))
    if picked.kind == "leaf":
        return Message("export.given_leaf")
    test = node.column.name if picked.kind == "tied_attribute" else _in_full(node.tree, node.split)
    return Message("export.given_test" if picked.kind == "test" else "export.given_tie", test=test)


def _in_full(tree: Tree, split: Split) -> Inline:
    """A test by its first branch, however many values that has."""
    column = tree.data.attributes[split.attribute]
    if split.kind == Kind.MULTIWAY:
        return column.name
    if split.kind == Kind.SUBSET:
        values = tuple(column.levels[category] for category in split.categories(0))
        return Message("test.among", attribute=column.name, values=values)
    return condition(tree.data, split, 0)
