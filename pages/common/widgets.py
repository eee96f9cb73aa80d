"""Widgets that show a value of the lesson and report a change, so that the lesson is the only state."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.data.choices import HOLDOUT_SHARE
from engine.explain.blocks import Block, Share
from engine.render.html import HtmlWriter

from . import state
from .components import mount


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, change: Callable[[Any], object], **how: Any
) -> Any:
    """Show `value` in a widget, and call `change` with whatever the learner makes of it."""
    key = f"{key}-{state.lesson().style.language}"  # the browser holds on to an option's label, not its value
    st.session_state[key] = value
    return widget(label, key=key, on_change=state.guarded(lambda: change(st.session_state[key])), **how)


def named(area: str, write: Callable[[str], str] = state.plain) -> Callable[[Any], str]:
    """A `format_func` for options that are keys of one wording file. Pass `state.say` for radios and segments."""
    return lambda option: write(f"{area}.{str(option).replace('-', '_')}")


def show_blocks(blocks: Iterable[Block], key: str) -> None:
    """Explanation blocks in the flow of the page."""
    write = HtmlWriter(state.lesson().style)
    mount("blocks", key=key, data=write.blocks(blocks) + write.footnote())


def offer_validation_rows() -> None:
    def hold_out() -> None:
        lesson = state.lesson()
        state.load(lesson.revised(choices=replace(lesson.choices, validation_share=HOLDOUT_SHARE)))

    st.button(
        state.say("app.need_validation", share=Share(HOLDOUT_SHARE)), on_click=state.guarded(hold_out), type="primary"
    )
