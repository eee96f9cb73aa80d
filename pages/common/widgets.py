"""Widgets that show a value of the lesson and report a change, so that the lesson is the only state."""

from collections.abc import Callable, Iterable, Mapping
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


def remembered(
    widget: Callable[..., Any], label: str, key: str, options: list[Any] | None, default: Any, **how: Any
) -> Any:
    """A widget for something that is no part of the lesson, such as a page's view. It outlasts a change of page."""
    value = st.session_state.get(key, default)
    if options is not None:
        value, how = value if value in options else default, {"options": options, **how}
    bound(widget, label, key, value, lambda new: st.session_state.__setitem__(key, new), **how)
    return value


def view_picker(page: str, views: list[str]) -> str:
    how = {"format_func": named(page, state.say), "required": True, "label_visibility": "collapsed"}
    return str(remembered(st.segmented_control, state.say(f"{page}.view"), f"view-{page}", views, views[0], **how))


def show_blocks(blocks: Iterable[Block], key: str, actions: Mapping[str, Callable[..., object]] | None = None) -> None:
    """Explanation blocks in the flow of the page. `actions` handles their action links, by name."""
    write = HtmlWriter(state.lesson().style)

    def acted() -> None:
        if (action := st.session_state[key].get("action")) and actions:
            actions[action[0]](*action[1:])

    mount("blocks", key=key, data=write.blocks(blocks) + write.footnote(), on_action_change=state.guarded(acted))


def offer_validation_rows() -> None:
    def hold_out() -> None:
        lesson = state.lesson()
        state.load(lesson.revised(choices=replace(lesson.choices, validation_share=HOLDOUT_SHARE)))

    st.button(
        state.say("app.need_validation", share=Share(HOLDOUT_SHARE)), on_click=state.guarded(hold_out), type="primary"
    )
