"""Below the trees of the Build page: choosing a node, an attribute, and a threshold or a grouping."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.explain.blocks import Block, Line, Say
from engine.explain.grow.growth import Growth
from engine.explain.names import whereabouts
from engine.explain.study.by_hand import LISTED_CHOICES, Choosing, choices_grid, own_choices
from engine.learn.recipe import Pick
from engine.learn.splits import Split
from engine.learn.stopping import Stop
from engine.learn.tree import Node, Tree
from engine.messages import Message
from engine.render.screen import ScreenWriter
from pages.common import state
from pages.common.state import literal, plain, say
from pages.common.study_widgets import dial
from pages.common.widgets import bound

from . import moves as build_moves

PILL_ROOM = 90
"""About how many letters fit in two lines of pills, of which each takes five for its border."""


def choosing_at(node: Node) -> Choosing:
    return Choosing(Growth(node.tree).contest(node.index))


def node_picker(tree: Tree, shown: tuple[int, ...], node: Node | None) -> None:
    """The keyboard's way to what a click in the tree does."""
    names = {
        at.index: plain("build.node_waiting" if at.stop == Stop.UNDECIDED else "build.node", where=whereabouts(at))
        for at in sorted((tree[index] for index in shown), key=lambda at: at.path)
    }
    key, shown_node = f"build-node-{_digest(*names.values())}", node.index if node else None
    how = {"options": names, "placeholder": plain("build.node_placeholder"), "bare": True, "filter_mode": None}
    bound(st.selectbox, say("build.node_label"), key, shown_node, lambda at: build_moves.select(tree[at].path), **how)


def test_picker(choosing: Choosing) -> Split | None:
    """The test that the learner is trying, once they have spelled one out."""
    columns = choosing.node.tree.data.attributes
    attributes = {columns[attribute].name: attribute for attribute in choosing.attributes}
    widget: Any = st.pills if _fit_as_pills(attributes) else st.selectbox
    how = {"format_func": literal, "wrap": True} if widget is st.pills else {"placeholder": plain("grow.attribute")}
    name = state.lesson().views.build.attribute
    attribute = attributes.get(name or "")

    def try_out(new: str | None) -> None:
        state.update_view("build", attribute=new, values=None, cut=None)

    shown, label = None if attribute is None else name, say("grow.attribute")
    bound(widget, label, "build-attribute", shown, try_out, options=list(attributes), bare=True, **how)
    if attribute is None:
        return None
    if columns[attribute].is_numeric:
        return _threshold_picker(choosing, attribute)
    if values := choosing.values(attribute):
        return choosing.grouping(attribute, _values_picker(choosing, values))
    return choosing.contest.best_test(attribute)


def label_picker(node: Node) -> None:
    """Makes the node a leaf of any class, the largest or not."""
    classes, word = node.tree.data.classes, state.style().glossary.of_class
    if len(classes) < 2:
        return

    def choose(label: str | None) -> None:
        build_moves.make(Pick(node.path, None, only_if_tied=False, label=label))

    shown = classes[node.label] if node.index in node.tree.labels else None
    how = {"options": classes, "format_func": lambda name: plain("given.make_labelled_leaf", answer=word(name))}
    look = {"placeholder": plain("given.pick_label"), "bare": True, "filter_mode": None}
    bound(st.selectbox, say("given.pick_label"), "build-label", shown, choose, **how, **look)


def choices_blocks(tree: Tree) -> list[Block]:
    """A choice's line depends only on the choices above it, so it is worked out once."""
    study, nodes = state.study(), own_choices(tree)
    if not nodes:
        return []

    def line(node: Node) -> Line:
        own = tuple(pick for pick in tree.recipe.picks if pick.path == node.path)
        return study.remember(("choice", study.prepared, _above(node), own), lambda _: choosing_at(node).record())

    latest = list(map(line, nodes[-LISTED_CHOICES:]))
    blocks: list[Block] = [choices_grid(tree.recipe, latest, len(nodes) - LISTED_CHOICES)]
    if len(nodes) < sum(not pick.only_if_tied for pick in tree.recipe.picks):
        blocks.append(Say(Message("build.lapsed"), "aside"))
    return blocks


def _above(node: Node) -> object:
    """All that decides which rows reach a node, and how they are scored."""
    recipe, path = node.tree.recipe, node.path
    picks = tuple(pick for pick in recipe.picks if pick.path != path and pick.path == path[: len(pick.path)])
    return replace(recipe, picks=picks)


def _fit_as_pills(names: Iterable[str]) -> bool:
    return sum(len(name) + 5 for name in names) <= PILL_ROOM


def _digest(*parts: object) -> str:
    return f"{hash(parts) % 2**64:x}"


def _threshold_picker(choosing: Choosing, attribute: int) -> Split:
    study, node = state.study(), choosing.node

    def work(_: object) -> tuple[list[Split], str]:
        splits, strip = choosing.cuts(attribute)
        return splits, ScreenWriter(study.style).block(strip)

    splits, strip = study.remember(("cuts", study.prepared, _above(node), node.path, attribute, study.style), work)
    return splits[dial("build", "cut", len(splits) - 1, _digest(strip), strip)]


def _values_picker(choosing: Choosing, values: list[str]) -> list[str]:
    few, single = _fit_as_pills(values), choosing.node.tree.recipe.categories == "one_vs_rest"
    kept = state.lesson().views.build.values
    chosen = values[:1] if kept is None else [value for value in kept if value in values]
    how: dict[str, Any] = {"options": values, "format_func": literal, "wrap": True} if few else {"options": values}

    def choose(new: Iterable[str]) -> None:
        state.update_view("build", values=tuple(new))

    widget: Any
    if single:
        widget, chosen = st.pills if few else st.selectbox, [*chosen, *values][:1]
        bound(widget, say("build.one_value"), "build-value", chosen[0], lambda new: choose([new]), required=True, **how)
    else:
        widget, how = (st.pills, how | {"selection_mode": "multi"}) if few else (st.multiselect, how)
        bound(widget, say("build.first_branch"), "build-values", chosen, choose, **how)
    return chosen
