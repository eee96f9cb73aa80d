"""The boxes for the values of the row to classify."""

from collections.abc import Callable

import streamlit as st

from engine.data.dataset import Column
from engine.lesson.labels import original_value

from . import state
from .state import literal, plain
from .widgets import bound

FIELDS = 15
LISTED_VALUES = 1000


def row_field(column: Column, row: dict[str, str], then: Callable[[], object] = lambda: None) -> None:
    label, key, value = literal(column.name), f"field-{hash(column):x}", row[column.name]
    word, is_typed = state.style().glossary.word, column.is_numeric or bool(column.edges)
    letters = len(word(column.name))
    width = 100 if is_typed and letters <= 12 else 150 if letters <= 20 else 200

    def change(text: str | None) -> None:
        typed = original_value(state.lesson(), column.name, (text or "").strip())
        state.update(row=state.study().with_opening_row().row | {column.name: typed})
        then()

    if is_typed:
        bound(st.text_input, label, key, value, change, placeholder=plain("classify.blank"), width=width)
        return
    options = list(dict.fromkeys(["", *column.levels[:LISTED_VALUES], value]))
    unknown = plain("classify.blank")
    how = {"options": options, "format_func": lambda text: word(text) or unknown, "accept_new_options": True}
    bound(st.selectbox, label, key, value, change, width=width, **how)
