"""What the Data page shows in a table's place for typed counts and given trees."""

import streamlit as st

from engine.data.given.preparing import assumptions
from engine.explain.blocks import Diagram
from engine.explain.folding import visible
from pages.common import state
from pages.common.given import editor
from pages.common.shell import go_to
from pages.common.state import say
from pages.common.study_widgets import show_trees
from pages.common.toolbar import row

from .holdout import show_slots

TREE_HEIGHT = 300


def show() -> None:
    if state.lesson().has_only_counts:
        editor("counts", height=120, edits=True)
        st.button(say("given.go_counts"), on_click=state.queued(go_to, "counts"))
        return
    text, drawing = st.container(key="given-tree").columns(2, gap="medium")
    with text:
        editor("tree", height=TREE_HEIGHT - 30, edits=True)
    with drawing:
        tree = state.study().tree
        show_trees([Diagram(tree, visible(tree))], "given-drawing", TREE_HEIGHT)
        with row("given-onward"):
            for page in "tree", "prune", "classify":
                st.button(say(f"given.go_{page}"), on_click=state.queued(_onward, page))
    show_slots(offers_shares=False)
    for note in state.study().prepared.notes:
        if note.message not in assumptions(state.study().prepared):  # those head every page
            st.caption(say(note.message))


def _onward(page: str) -> None:
    if page == "tree":
        state.update_view("tree", tab="scores")
    go_to(page)
