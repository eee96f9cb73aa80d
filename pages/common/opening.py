"""Opening a file in one of a lesson's places for a table, and reading it again from another sheet or encoding."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import streamlit as st

from engine.data.choices import Choices
from engine.data.read import ENCODINGS, read_table, sheet_names
from engine.data.table import Source, Table
from engine.lesson.editing import with_renamed_columns
from engine.lesson.keeping import key_of
from engine.lesson.labels import read_further_rows
from engine.lesson.lesson import Lesson
from engine.lesson.saving import is_lesson, read_lesson
from engine.messages import Message, Refusal

from . import state
from .state import plain, say
from .toolbar import row
from .widgets import bound

Slot = Literal["table", "validation", "test", "new_rows"]
ANOTHER_TARGET_MAY_DO = "data.too_many_classes", "data.empty_target", "data.huge_target", "data.no_attributes"


@dataclass(frozen=True)
class Unopened:
    """A file that was refused, and may yet open from another sheet or with another target."""

    slot: Slot
    name: str
    source: Source | None
    table: Table | None = None
    why: Message | None = None


def unopened(slot: Slot) -> Unopened | None:
    file: Unopened | None = st.session_state.get("unopened")
    return file if file and file.slot == slot else None


def give_up() -> None:
    st.session_state.pop("unopened", None)


def open_file(slot: Slot, content: bytes, name: str, sheet: str | None = None) -> None:
    if slot == "table" and is_lesson(content):
        open_saved_lesson(content, name)
        return
    with _opening(name):
        sheets = sheet_names(content)
        try:
            table = _read(slot, content, name, sheet=sheet)
            if slot == "table":
                open_table(table)
            else:
                state.update(**{slot: table})
        except Refusal:
            if len(sheets) > 1:
                st.session_state.unopened = Unopened(slot, name, Source(content, sheets, sheet))
            raise


def open_saved_lesson(content: bytes, name: str) -> None:
    with _opening(name):
        saved, decided = read_lesson(content)
        state.seat().open(replace(saved, style=replace(saved.style, language=state.lesson().style.language)), decided)
        state.update(learning=state.lesson().learning.joined(saved.learning))


def open_table(table: Table, target: str | None = None) -> None:
    """It joins the list, or is found there. If the trouble is its target, it waits for the learner to name another."""
    fresh = Lesson(table=table, choices=Choices(target))
    give_up()
    try:
        state.seat().turn_to(key_of(fresh), fresh)
    except Refusal as refusal:
        if refusal.message.key not in ANOTHER_TARGET_MAY_DO:
            raise
        st.session_state.unopened = Unopened("table", table.name, table.source, table, refusal.message)


def source_picker(slot: Slot) -> None:
    """The file's sheets or, if it is not in Unicode, the encodings."""
    file = unopened(slot) or getattr(state.lesson(), slot)
    if file is None or file.source is None:
        return
    source, name = file.source, file.name
    if source.sheets:
        kind, shown, options = "sheet", source.sheet, source.sheets
        change = partial(open_file, slot, source.content, name)
    else:
        kind, shown, options = "encoding", source.encoding, tuple(dict.fromkeys([*ENCODINGS, source.encoding]))
        change = partial(_decode_again, slot, source.content, name)
    label = say(f"datapage.{kind}_of", name=name)
    with row(f"source-{slot}"):
        st.markdown(label, width="content")
        how = {"options": options, "placeholder": plain("datapage.pick_sheet"), "bare": True}
        bound(st.selectbox, label, f"{kind}-{slot}", shown if shown in options else None, change, width=240, **how)


def _read(slot: Slot, content: bytes, name: str, **how: Any) -> Table:
    if slot == "table":
        return read_table(content, name, **how)
    return read_further_rows(content, name, state.lesson(), keep_blank_rows=slot == "new_rows", **how)


def _decode_again(slot: Slot, content: bytes, name: str, encoding: str) -> None:
    """This mends the table, and so takes its place in the list."""
    lesson, is_open = state.lesson(), unopened(slot) is None
    with _opening(name):
        table = _read(slot, content, name, encoding=encoding)
        if slot != "table":
            state.update(**{slot: table})
        elif is_open and len(table.names) == len(lesson.table.names):
            state.keep(with_renamed_columns(lesson, table))
        else:
            open_table(table)


def reading() -> AbstractContextManager[None]:
    return state.seat().memory.reading(state.seat())


@contextmanager
def _opening(name: str) -> Iterator[None]:
    give_up()
    try:
        with st.spinner(say("datapage.reading", name=name)), reading():
            yield
    except Refusal as refusal:
        raise Refusal("datapage.not_opened", name=name, cause=refusal.message) from refusal
