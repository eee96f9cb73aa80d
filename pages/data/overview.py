"""The current table at a glance: its name and size, its target, and what was decided in reading it."""

from dataclasses import replace
from functools import partial
from typing import get_args

import streamlit as st

from engine.data.choices import Note, Task
from engine.lesson.labels import labelled
from engine.messages import Message
from engine.render.language import about
from pages.common import state
from pages.common.downloads import file_stem, spreadsheet_button
from pages.common.shell import go_to
from pages.common.state import say
from pages.common.toolbar import row
from pages.common.widgets import bound, named

from . import roles
from .changes import choose, page_of, read_with, transpose

NOTES_A_PAGE = 8


def show() -> None:
    with row("overview"):
        _heading()
        _target_and_task()
        _download()
        how = {"icon": ":material/arrow_forward:", "icon_position": "right", "type": "primary"}
        st.button(say("datapage.grow"), on_click=state.queued(go_to, "grow"), **how)  # type: ignore[arg-type]
    with st.container(key="glance", gap="xsmall"):
        roles.ask_for_target()
        roles.show()
    with st.container(key="notes", gap="xsmall"):
        notes = _notes()
        cards = st.container(key="note-cards")
        for place in page_of(len(notes), NOTES_A_PAGE, "notes_page"):
            with cards.container(key=f"note-{place}", horizontal=True, vertical_alignment="center", wrap=False):
                _note(notes[place], place)


def _heading() -> None:
    lesson, columns = state.lesson(), state.study().prepared.columns
    title = about(lesson.example, lesson.style.language).title if lesson.example else lesson.table.name
    missing = sum(column.missing for column in columns)
    with st.container(key="table-name", gap=None):
        st.text(title)
        st.caption(say("datapage.size", rows=len(lesson.table), columns=len(columns), missing=missing))


def _target_and_task() -> None:
    prepared = state.study().prepared
    task = "regression" if prepared.train.is_regression else "classification"
    st.markdown(say("datapage.target_label"), width="content")
    names, target = state.lesson().table.names, prepared.train.target.name
    names = names if target in names else (target, *names)  # class counts imply a target that is no column
    change = partial(roles.give_role, role="target")
    bound(st.selectbox, say("datapage.target"), "target", target, change, options=names, bare=True, width=200)
    how = {"options": named("datapage", get_args(Task)), "disabled": bool(prepared.settled.class_counts)}
    bound(st.segmented_control, say("datapage.task"), "task", task, lambda new: choose(task=new), bare=True, **how)


def _download() -> None:
    lesson, train, word = state.lesson(), state.study().prepared.train, state.style().glossary.word
    numeric = {word(column.name) for column in (*train.attributes, train.target) if column.is_numeric}
    numeric |= set(map(word, state.study().prepared.layout.counts))
    spreadsheet_button(
        say("datapage.download"),
        file_stem(),
        lesson.table,
        lambda: labelled(lesson.table, lesson).cells,
        numeric,
        icon=":material/download:",
    )


def _notes() -> list[Note]:
    """The reader's notes, and reminders of the learner's own choices, about which it is silent."""
    prepared, choices = state.study().prepared, state.lesson().choices
    notes = list(prepared.notes)
    for column in prepared.train.attributes:
        if column.edges:
            others = tuple(binning for binning in choices.bins if binning.column != column.name)
            message = Message("datapage.binned", column=column.name, count=len(column.levels))
            notes.append(Note(message, Message("datapage.unbin"), replace(choices, bins=others)))
    return notes


def _note(note: Note, place: int) -> None:
    st.text(state.plain(note.message), width="stretch")
    if note.message.key == "data.joined_names":
        st.button(
            say("datapage.edit_names"), key=f"fix-{place}", on_click=state.queued(roles.edit_columns), size="small"
        )
    elif note.message.key == "data.sideways":
        st.button(say("datapage.as_written"), key=f"fix-{place}", on_click=state.queued(transpose), size="small")
    elif note.fix and note.fix_label:
        st.button(say(note.fix_label), key=f"fix-{place}", on_click=state.queued(read_with, note.fix), size="small")
