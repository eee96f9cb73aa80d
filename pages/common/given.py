"""Typing counts or a tree in a table's place, and the steps for counts."""

from typing import Literal, get_args

import streamlit as st

from engine.data.examples import tree_example
from engine.data.given.tables import given_table
from engine.data.table import Given
from engine.explain.names import option_name
from engine.learn.criteria import LogBase
from engine.messages import Refusal

from . import state, toolbar
from .board import show_board
from .opening import open_table
from .shell import go_to
from .state import plain, say

Kind = Literal["counts", "tree"]
SAMPLE_COUNTS = "21,5 / 8,30\n18,33 / 11,2"


def show_counts() -> None:
    """Until counts are sent, the box holds a sample and the lesson stays as it is."""
    if not state.lesson().has_only_counts:
        editor("counts", height=120, edits=False)
        st.markdown(say("given.counts_help"))
        return
    typing, onward = st.columns([61, 39], vertical_alignment="bottom")
    with typing:
        editor("counts", height=68, edits=True)
    with onward, st.container(gap=None):
        with toolbar.row("counts-choices"):
            toolbar.table_picker()
            bases = {base: plain(option_name("log_base", base)) for base in get_args(LogBase)}
            toolbar.recipe_field(st.selectbox, "log_base", options=bases, bare=True, filter_mode=None, width=190)
        with toolbar.row("counts-onward"):
            for page in "practice", "share":
                st.button(say(f"given.go_{page}"), type="tertiary", on_click=state.queued(go_to, page))
    show_board(state.study().counted, "counts")


def editor(kind: Kind, height: int, edits: bool) -> None:
    """The lesson's own text if it `edits`, else a sample. Text that is refused stays in the box, with the reason."""
    own = state.lesson().given
    text = own.text if own and edits else SAMPLE_COUNTS if kind == "counts" else tree_example()
    key = f"given-{kind}-{edits}-{hash(text):x}"
    with st.form(key, border=False), st.container(horizontal=kind == "counts", vertical_alignment="bottom"):
        helps = say(f"given.{kind}_help") if edits else None
        typed = st.text_area(say(f"given.{kind}_label"), text, height=height, key=f"{key}-text", help=helps)
        is_sent = st.form_submit_button(say(f"given.{kind}_read"), type="primary")
    if not is_sent:
        return
    try:
        _take(Given(kind, typed), edits)
    except Refusal as refusal:
        st.error(say(refusal.message))
    else:
        st.rerun()


def _take(given: Given, edits: bool) -> None:
    lesson = state.lesson()
    if not edits:
        open_table(given_table(given, plain(f"given.{given.kind}_name")))
    elif given != lesson.given:
        state.update(table=given_table(given, lesson.table.name))
