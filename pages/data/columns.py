"""Each column's role, with what it holds and lacks."""

from functools import partial
from typing import get_args

import streamlit as st

from engine.data.choices import Role
from engine.data.edits import with_column_name
from engine.data.prepare import ColumnSummary
from engine.lesson.editing import with_renamed_columns
from engine.lesson.labels import original_column_name
from pages.common import state
from pages.common.state import plain, say
from pages.common.toolbar import row
from pages.common.widgets import bound, named, viewed

from .changes import keep, page_of, read_with
from .roles import give_role

COLUMNS_A_PAGE = 12
SAMPLE_VALUES = 4


def show() -> None:
    columns = state.study().prepared.columns
    if len(columns) > COLUMNS_A_PAGE:
        with row("column-search"):
            label, hint = say("datapage.find_column"), plain("datapage.find_column")
            wanted = viewed(st.text_input, label, "data", "search", placeholder=hint, bare=True, width=240)
            columns = tuple(column for column in columns if wanted.casefold() in column.name.casefold())
            columns = tuple(columns[place] for place in page_of(len(columns), COLUMNS_A_PAGE, "columns_page"))
    with st.container(key="columns", gap=None):
        for column in columns:
            _column(column)
    st.caption(say("datapage.roles_help" if columns else "datapage.no_such_column"))
    _counts()


def _counts() -> None:
    """Several at once, since a column for one class means nothing without the others."""
    prepared = state.study().prepared
    bound(
        st.multiselect,
        say("datapage.count_columns"),
        "count-columns",
        list(prepared.layout.counts),
        lambda names: read_with(state.study().prepared.with_counts(tuple(names))),
        options=state.lesson().table.names,
        placeholder=plain("datapage.no_counts"),
    )


def _rename(place: int, name: str) -> None:
    lesson = state.lesson()
    keep(with_renamed_columns(lesson, with_column_name(lesson.table, place, original_column_name(lesson, place, name))))


def _column(column: ColumnSummary) -> None:
    table, glossary = state.lesson().table, state.style().glossary
    place = table.names.index(column.name)
    cells = dict.fromkeys(table.text(column.name, 100).to_pylist())
    values = [glossary.cell(column.name, cell) for cell in cells if cell]
    with row(f"column-{place}"):
        with st.container(gap=None):
            label, rename = say("datapage.name_of", place=place + 1), partial(_rename, place)
            bound(st.text_input, label, f"name-{place}", glossary.word(column.name), rename, bare=True)
            some = tuple(value[:80] for value in values[:SAMPLE_VALUES]) + ("…",) * (len(values) > SAMPLE_VALUES)
            st.caption(say("datapage.counts", distinct=column.distinct, missing=column.missing, values=some))
        label, change = say("datapage.role_of", column=column.name), partial(give_role, column.name)
        how = {"options": named("datapage", get_args(Role), "role_"), "disabled": column.role == "target"}
        bound(st.segmented_control, label, f"role-{place}", column.role, change, bare=True, **how)
