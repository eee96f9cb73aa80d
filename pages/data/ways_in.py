"""Uploading, pasting and typing, and the questions that they may raise: which sheet, and which target."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from engine.data.examples import examples
from engine.data.formats.grid import grid_from_rows, table_from_grid
from engine.data.read import read_table
from engine.data.table import Table
from engine.messages import Refusal
from pages.common import state
from pages.common.given import editor
from pages.common.my_tables import my_tables_menu
from pages.common.opening import give_up, open_file, open_table, reading, source_picker, unopened
from pages.common.shell import go_to
from pages.common.state import plain, say
from pages.common.toolbar import row
from pages.common.upload import upload_box
from pages.common.widgets import bound

from .gallery import show_gallery

BLANK_ROWS, BLANK_COLUMNS = 10, 8


def show() -> None:
    if st.button(say("datapage.gallery_button", count=len(examples())), icon=":material/menu_book:"):
        st.dialog(say("datapage.gallery"), width="large")(show_gallery)()
    my_tables_menu()
    if st.button(say("datapage.paste"), icon=":material/content_paste:"):
        st.dialog(say("datapage.paste"), width="medium")(_open_from)(_pasted_table)
    if st.button(say("datapage.blank"), icon=":material/grid_on:"):
        st.dialog(say("datapage.blank"), width="medium")(_open_from)(_typed_table)
    st.button(say("app.counts"), icon=":material/tag:", on_click=state.queued(go_to, "counts"))
    if st.button(say("given.type_a_tree"), icon=":material/account_tree:"):
        st.dialog(say("given.type_a_tree"), width="medium")(_new_tree)()
    upload_box(say("datapage.upload_button"), "table", partial(open_file, "table"))


def questions() -> None:
    source_picker("table")
    file = unopened("table")
    if file is None or file.table is None:
        return
    st.warning(say("datapage.needs_target", name=file.name, cause=file.why))
    with row("waiting-row"):
        how = {"options": file.table.names, "placeholder": plain("datapage.pick_target"), "width": 320}
        label, retry = say("datapage.pick_target"), partial(_retry, file.table)
        bound(st.selectbox, label, "other-target", None, retry, bare=True, **how)
        st.button(say("datapage.cancel"), on_click=state.queued(give_up))


def _retry(table: Table, target: str) -> None:
    with st.spinner(say("app.working")):
        open_table(table, target)


def _pasted_table() -> Table | None:
    with st.form("paste", border=False):
        text = st.text_area(say("datapage.paste_how"), placeholder=plain("datapage.paste_sample"), height=300)
        if not st.form_submit_button(say("datapage.paste_read"), type="primary"):
            return None
    with st.spinner(say("app.working")):
        return read_table(text, plain("datapage.pasted"))


def _typed_table() -> Table | None:
    """Shows an empty grid. None until it is sent, since an empty table has no tree."""
    cells = pd.DataFrame("", range(1 + BLANK_ROWS), [str(place + 1) for place in range(BLANK_COLUMNS)])
    with st.form("blank", border=False):
        st.markdown(say("datapage.blank_how"))
        typed = st.data_editor(cells, num_rows="add", hide_index=True, row_height=27, height="content", placeholder="")
        if not st.form_submit_button(say("datapage.blank_use"), type="primary"):
            return None
    return table_from_grid(grid_from_rows(typed.fillna("").to_numpy().tolist()), plain("datapage.typed"), header=True)


def _new_tree() -> None:
    editor("tree", height=220, edits=False)
    st.caption(say("given.tree_help"))


def _open_from(form: Callable[[], Table | None]) -> None:
    """A refusal is shown below the form, which keeps what was typed."""
    try:
        with reading():
            if (table := form()) is None:
                return
            with st.spinner(say("app.working")):
                open_table(table)
    except Refusal as refusal:
        st.error(say(refusal.message))
    else:
        st.rerun()
