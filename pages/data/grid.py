"""The table's cells, a page at a time, open to editing."""

import secrets
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from engine.data.edits import has_header, with_blank_row, with_cells, with_header, without_header, without_row
from engine.data.table import Table
from engine.lesson.editing import with_column_removed, with_edited_cells, with_new_column, with_renamed_columns
from engine.lesson.labels import labelled, original_value
from engine.lesson.packing import digest
from pages.common import state
from pages.common.state import plain, say
from pages.common.toolbar import row
from pages.common.widgets import bound

from .changes import keep, page_of, transpose

ROWS_A_PAGE = 20
COLUMNS_A_PAGE = 30


def show() -> None:
    table = state.lesson().table
    with row("grid-tools"):
        st.button(say("datapage.add_row"), icon=":material/add:", on_click=state.queued(_add_row), size="medium")
        _columns_menu(table)
        if state.lesson().example is None:
            bound(st.toggle, say("datapage.header"), "header", has_header(table), _set_header)
        rows = page_of(len(table), ROWS_A_PAGE, "rows_page")
    with row("grid-reach"):
        if len(table) > 50 * ROWS_A_PAGE:
            limits = {"min_value": 1, "max_value": len(table), "width": 150, "bare": True}
            label = "datapage.go_to_row"
            bound(st.number_input, say(label), "go-to-row", None, _turn_to, placeholder=plain(label), **limits)
        if len(table.names) > COLUMNS_A_PAGE:
            st.markdown(say("datapage.tab_columns"), width="content")
        columns = page_of(len(table.names), COLUMNS_A_PAGE, "grid_page")
    _editor(table, rows, columns, f"{_editor_name(table)}-{rows.start}-{columns.start}")


def _columns_menu(table: Table) -> None:
    with st.popover(say("datapage.reshape"), icon=":material/view_column:", key="reshape"):
        st.button(
            say("datapage.add_column"), icon=":material/add:", on_click=state.queued(_add_column), width="stretch"
        )
        label, how = "datapage.remove_column", {"options": table.names, "bare": True}
        bound(st.selectbox, say(label), "remove-column", None, _remove_column, placeholder=plain(label), **how)
        turn = state.queued(transpose)
        st.button(say("datapage.transpose"), icon=":material/pivot_table_chart:", on_click=turn, width="stretch")
        st.caption(say("datapage.reshape_note"))


def _add_column() -> None:
    keep(with_new_column(state.study()))
    state.update_view("data", grid_page=(len(state.lesson().table.names) - 2) // COLUMNS_A_PAGE + 1)


def _remove_column(name: str | None) -> None:
    if name in state.lesson().table.names:
        keep(with_column_removed(state.study(), name))


def _editor(table: Table, rows: range, columns: range, key: str) -> None:
    """Columns go by their place, since Streamlit gives some names a meaning of its own."""
    shown = labelled(table, state.lesson())
    cells = shown.cells.iloc[rows.start : rows.stop, columns.start : columns.stop]
    cells = cells.set_axis([str(place) for place in columns], axis=1).set_axis([each + 1 for each in rows])

    def edited() -> None:
        typed = st.session_state[f"cells-{key}"]["edited_rows"].items()
        changes = {
            (rows[int(at)], table.names[int(place)]): text or "" for at, new in typed for place, text in new.items()
        }
        originals = {at: original_value(state.lesson(), at[1], text) for at, text in changes.items()}
        name = st.session_state.pop("editor", (None, None))[1]  # if the edit is refused, the editor must forget it
        _edit(lambda now: with_cells(now, originals))
        # It must also forget a spelling other than the one that the cell is now shown in.
        if all(state.style().glossary.cell(at[1], originals[at]) == text for at, text in changes.items()):
            st.session_state.editor = _contents(state.lesson().table), name or secrets.token_hex(4)

    def dropped() -> None:
        if (click := st.session_state.get(f"drop-{key}")) and state.lesson().table is table:
            _edit(lambda now: without_row(now, rows[click.row]))

    looks: dict[str, Any] = {
        place: st.column_config.TextColumn(shown.names[int(place)], width=180 if _is_wide(cells[place]) else None)
        for place in cells.columns
    }
    looks["_index"] = st.column_config.NumberColumn("#", format="%d", disabled=True)
    cells.insert(0, "drop", ":material/delete:")
    looks["drop"] = st.column_config.ButtonColumn(
        "", width=36, type="tertiary", pinned=True, on_click=state.queued(dropped), key=f"drop-{key}"
    )
    st.data_editor(
        cells,
        key=f"cells-{key}",
        on_change=state.queued(edited),
        column_config=looks,
        hide_index=False,
        height="content",
        row_height=27,
        placeholder="",
    )


def _is_wide(cells: "pd.Series[str]") -> bool:
    return max(map(len, cells)) > 24


def _editor_name(table: Table) -> str:
    """Streamlit's editor lays its past edits over whatever it is given, so any other change needs a new editor."""
    if st.session_state.get("editor", (None,))[0] != _contents(table):
        st.session_state.editor = _contents(table), secrets.token_hex(4)
    return str(st.session_state.editor[1])


def _contents(table: Table) -> object:
    return digest(table), state.style().glossary


def _edit(change: Callable[[Table], Table]) -> None:
    table = state.lesson().table
    if (edited := change(table)) is not table:
        keep(with_edited_cells(state.study(), edited))


def _add_row() -> None:
    _edit(with_blank_row)
    _turn_to(len(state.lesson().table))


def _turn_to(number: int | None) -> None:
    if number:
        state.update_view("data", rows_page=(number - 1) // ROWS_A_PAGE + 1)


def _set_header(on: bool) -> None:
    lesson = state.lesson()
    keep(with_renamed_columns(lesson, (with_header if on else without_header)(lesson.table)))
