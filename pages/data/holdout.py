"""Rows that the tree does not learn from: a share of the table, or a second file."""

from functools import partial

import streamlit as st

from engine.data.choices import HOLDOUT_SHARE
from engine.explain.blocks import Grid, Line
from engine.explain.names import labels
from engine.messages import Message
from pages.common import state
from pages.common.opening import Slot, open_file, source_picker
from pages.common.state import say
from pages.common.toolbar import row
from pages.common.upload import upload_box
from pages.common.widgets import bound, show_blocks

from .changes import choose, keep

SLOTS: tuple[Slot, ...] = "test", "validation"
CLASSES_SHOWN = 6


def show_slots(offers_shares: bool) -> None:
    """A box for each kind of rows, with its file or the ways to come by some."""
    for slot, column in zip(SLOTS, st.columns(2, border=True), strict=True):
        with column, st.container(key=f"holdout-{slot}", gap="xsmall"):
            st.markdown(f"**{say(f'datapage.{slot}')}**")
            if offers_shares:
                st.caption(say(f"datapage.{slot}_help"))
            if getattr(state.lesson(), slot) is not None:
                _file(slot)
            else:
                if offers_shares:
                    _share(slot)
                upload_box(say("datapage.upload_for", rows=Message(f"datapage.{slot}")), slot, partial(open_file, slot))
            source_picker(slot)


def show() -> None:
    show_slots(offers_shares=True)
    choices = state.lesson().choices
    with st.container(horizontal=True, gap="medium"):
        with st.container():
            show_blocks([_parts()], "parts")
        if choices.test_share or choices.validation_share:
            how = {"step": 1, "width": 150, "help": say("datapage.seed_help")}
            bound(st.number_input, say("datapage.seed"), "seed", choices.seed, lambda seed: choose(seed=seed), **how)


def _share(slot: Slot) -> None:
    share = getattr(state.lesson().choices, f"{slot}_share")

    def hold_out(new: float) -> None:
        choose(**{f"{slot}_share": new})

    label = say(f"datapage.hold_out_{slot}")
    bound(st.toggle, label, f"hold-{slot}", share > 0, lambda on: hold_out(HOLDOUT_SHARE if on else 0))
    if share:
        limits = {"min_value": 1, "max_value": 99, "format": "%d%%", "bare": True}
        percent = max(1, min(round(100 * share), 99))
        bound(st.slider, label, f"share-{slot}", percent, lambda new: hold_out(new / 100), **limits)
    st.caption(say("datapage.or_file"))


def _file(slot: Slot) -> None:
    def remove() -> None:
        keep(state.lesson().revised(**{slot: None}))

    with row(f"file-{slot}"):
        st.text(getattr(state.lesson(), slot).name)
        st.button(say("datapage.remove"), key=f"remove-{slot}", on_click=state.queued(remove), size="medium")


def _parts() -> Grid:
    """The classes are counted too, to show that each part has its share of them."""
    prepared = state.study().prepared
    classes = labels(prepared.train) if len(prepared.train.classes) <= CLASSES_SHOWN else ()
    lines = []
    for name in "train", *SLOTS:
        if (part := getattr(prepared, name)) is not None:
            counts = (int(part.copies[part.y == label.index].sum()) for label in classes)
            lines.append(Line((Message(f"datapage.{name}"), part.n_rows, *counts)))
    return Grid(("", Message("rows.rows"), *classes), tuple(lines))
