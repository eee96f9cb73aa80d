"""Data: open a table, say how to read it, and edit it while watching the root's gains."""

from pathlib import Path

import streamlit as st

from pages.common import state
from pages.common.state import say
from pages.common.toolbar import row
from pages.common.upload import name_the_box
from pages.common.widgets import fresh_key
from pages.data import bins, columns, given, grid, holdout, overview, ways_in
from pages.data.root import show_root

TABS = {"rows": grid.show, "columns": columns.show, "bins": bins.show, "holdout": holdout.show}


def show_tabs() -> None:
    names, chosen = {say(f"datapage.tab_{name}"): name for name in TABS}, state.lesson().views.data.tab
    key = fresh_key("data-tab", lambda label: names.get(label) == chosen)
    turn = state.queued(lambda: state.update_view("data", tab=names[st.session_state[key]]))
    tabs = st.tabs(list(names), default=say(f"datapage.tab_{chosen}"), key=key, on_change=turn)
    with tabs[list(TABS).index(chosen)]:
        TABS[chosen]()


st.html(Path(__file__).with_name("page.css"))
name_the_box()

with row("ways-in"):
    ways_in.show()
with st.container(key="questions"):
    ways_in.questions()

if state.lesson().given:
    given.show()
else:
    overview.show()

    table, root = st.columns([50, 50], gap="medium")
    with table, st.container(key="data-tabs"):
        show_tabs()
    with root:
        show_root(beside_grid=state.lesson().views.data.tab == "rows")
