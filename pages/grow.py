"""Grow: every step of the tree's growth, with its arithmetic."""

import streamlit as st

from engine.explain.grow.story import OPENING
from engine.lesson.ensembles import account, growth_of_round
from pages.common import state
from pages.common.actions import ACTIONS
from pages.common.board import show_board
from pages.common.given import show_counts
from pages.common.shell import go_to
from pages.common.state import queued, say
from pages.common.toolbar import bar, row, show_toolbar, table_picker


def leave_round() -> None:
    state.update_view("grow", round=None)
    go_to("ensembles")


def show_round(number: int) -> None:
    with row():
        st.button(say("ensemble.back"), on_click=queued(leave_round), icon=":material/arrow_back:")
        number = min(number, account(state.study()).run.n_rounds)
        st.markdown(say("ensemble.in_grow", name=state.lesson().ensemble.words("name"), number=number), width="content")
        st.button(say("ensemble.single_tree"), on_click=queued(state.update_view, "grow", round=None), type="tertiary")
    show_board(growth_of_round(state.study(), number), "round")


if number := state.lesson().views.grow.round:
    show_round(number)
elif state.lesson().has_only_counts:
    show_counts()
elif state.lesson().given:
    with bar():
        table_picker()
        st.caption(say("given.not_grown"))
    show_board(state.study().tour, "tree", layout="tree", actions=ACTIONS)
else:
    show_toolbar()
    show_board(state.study().story, "grow", actions=ACTIONS, first_step=OPENING, lowest=OPENING)
