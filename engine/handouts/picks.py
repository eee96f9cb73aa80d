"""The decisions in a tree that no rule leads to, and so have to be handed to the reader."""

from collections.abc import Iterator
from dataclasses import replace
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


class Picked(NamedTuple):
    """A node at which the learner's pick took effect."""

    node: Node
    kind: Literal["leaf", "test", "tied_attribute", "tied_test"]
    """A leaf or a test made by hand; a tie won by another attribute's best test, or by another test altogether."""

    @property
    def is_by_hand(self) -> bool:
        return self.kind in ("leaf", "test")


def picked_nodes(tree: Tree) -> list[Picked]:
    """Depth-first, without the picks that have lapsed or that settle a tie as the rule would."""
    picks = sorted(tree.recipe.picks, key=lambda pick: pick.path)
    return [picked for pick in picks if (picked := _effect(tree, pick))]


def algorithm_name(preset: Preset, tree: Tree) -> Message:
    """The preset's name, qualified if the tree is not what that algorithm grows by itself."""
    recipe, name = tree.recipe, Message(f"options.{preset}")
    if recipe.by_hand:
        return Message("export.built_by_hand")
    if any(picked.is_by_hand for picked in picked_nodes(tree)):
        return Message("export.partly_by_hand", algorithm=name)
    usual = PRESETS[preset].for_a_number() if tree.data.is_regression else PRESETS[preset]
    growing = replace(recipe, picks=(), pruning=usual.pruning, cost=usual.cost)
    return name if growing == usual else Message("export.changed", algorithm=name)


def given_decisions(tree: Tree) -> Iterator[Part]:
    picked = picked_nodes(tree)
    if tree.recipe.by_hand:
        yield Say(Message("export.all_by_hand" if picked else "export.none_by_hand"))
    elif picked:
        yield Say(Message("export.some_given"))
    if picked:
        lines = (Line((_place(each.node), _decision(each))) for each in picked)
        yield Grid((Message("export.node"), Message("export.decision")), tuple(lines))
    if any(each.kind == "test" for each in picked):
        yield Say(Message("export.score_the_given"), "aside")


def _effect(tree: Tree, pick: Pick) -> Picked | None:
    if (node := tree.find(pick.path)) is None:
        return None
    if node.stop == Stop.BY_HAND or node.index in tree.labels:
        return Picked(node, "leaf")
    data, made = tree.data, node.split
    if made.kind == Kind.NONE or node.stop == Stop.UNDECIDED or data.attributes[made.attribute].name != pick.attribute:
        return None
    # Pre-pruning and J48's collapsing come afterwards, and can undo even a test that was made by hand.
    if not pick.only_if_tied or tree.recipe.by_hand:
        return Picked(node, "test") if node.stop in (Stop.NO, Stop.VALIDATION, Stop.COLLAPSED) else None
    ranking = Contest(node).ranking
    attributes = np.array([ranking.winners()[0], made.attribute])
    tests = ranking.tests(np.zeros_like(attributes), attributes)
    taken, usual, attributes_best = (as_pick(split, data, pick.path) for split in (made, tests[0], tests[1]))
    if taken == usual:
        return None
    return Picked(node, "tied_attribute" if taken == attributes_best else "tied_test")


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
    name = node.tree.data.attributes[node.split.attribute].name
    test = name if picked.kind == "tied_attribute" else _in_full(node.tree, node.split)
    return Message("export.given_test" if picked.is_by_hand else "export.given_tie", test=test)


def _in_full(tree: Tree, split: Split) -> Inline:
    """A test by its first branch, however many values that has."""
    column = tree.data.attributes[split.attribute]
    if split.kind == Kind.MULTIWAY:
        return column.name
    if split.kind == Kind.SUBSET:
        values = tuple(column.levels[category] for category in split.categories(0))
        return Message("test.among", attribute=column.name, values=values)
    return condition(tree.data, split, 0)
