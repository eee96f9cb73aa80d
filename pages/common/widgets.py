"""Widgets that show a value of the lesson and report a change, so that the lesson is the only state."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.data.choices import HOLDOUT_SHARE
from engine.explain.blocks import Block, Share
from engine.render.screen import ScreenWriter

from . import state
from .components import mount

_STARTS_FROM = {"selectbox": "index", "radio": "index"} | dict.fromkeys(
    ("pills", "segmented_control", "multiselect", "pagination"), "default"
)
"""What each kind of widget calls its first value. The others call it `value`."""


def bound(
    widget: Callable[..., Any], label: str | int, key: str, value: Any, change: Callable[[Any], object], **how: Any
) -> None:
    """Show `value` in a widget, and call `change` with whatever the learner makes of it.

    `options` may map each to its name. With `bare=True` the label is only for screen readers.
    """
    if isinstance(options := how.get("options"), Mapping):
        how |= {"options": list(options), "format_func": options.get}
    if widget.__name__ == "segmented_control":  # a second press would otherwise leave nothing chosen
        how["required"] = True
    if how.pop("bare", False):
        how["label_visibility"] = "collapsed"
    glossary = state.style().glossary
    has_labels = any(option in glossary.words for option in how.get("options", ()))
    if has_labels:
        how.setdefault("format_func", glossary.word)
    own = fresh_key(key, lambda shown: shown == value, has_labels)
    start = _STARTS_FROM.get(widget.__name__, "value")
    how[start] = list(how["options"]).index(value) if start == "index" and value is not None else value
    if name_of := how.get("format_func"):  # called now, while it can see the learner's language
        names = {option: name_of(option) for option in how["options"]}
        how["format_func"] = lambda option: names.get(option, option)

    def changed() -> None:
        """Streamlit also reports unchanged and vanished widgets, when a board's news crosses with a change of page."""
        nonlocal value
        if (new := st.session_state.get(own, value)) != value:
            change(new)
            value = new

    widget(label, key=own, on_change=state.queued(changed), **how)


def fresh_key(key: str, is_right: Callable[[Any], bool], has_labels: bool = False) -> str:
    """A widget's key, which is new whenever the widget shows something other than the lesson's value.

    Writing to a widget instead would race with the learner's next click, and one would overwrite the other.
    """
    keys: dict[str, str] = st.session_state.setdefault("widget_keys", {})
    name = f"{key}-{state.lesson().style.language}"  # the browser holds on to an option's label, not its value
    name += "-labelled" if has_labels else ""
    if name not in keys or (keys[name] in st.session_state and not is_right(st.session_state[keys[name]])):
        keys[name] = f"{name}-{secrets.token_hex(4)}"
    return keys[name]


def viewed(widget: Callable[..., Any], label: str | int, page: str, name: str, usual: Any = None, **how: Any) -> Any:
    """A widget for a field of a page's view, and its value. `usual` stands in for None, and for a lapsed option."""
    value = getattr(getattr(state.lesson().views, page), name)
    if value is None or ("options" in how and value not in how["options"]):
        value = usual
    bound(widget, label, f"{page}-{name}", value, lambda new: state.update_view(page, **{name: new}), **how)
    return value


def option_field(widget: Callable[..., Any], name: str, value: Any, change: Callable[[Any], None], **how: Any) -> None:
    """With the label and the help that `options.toml` has for it."""
    bound(widget, state.say(f"options.{name}"), name, value, change, help=state.say(f"options.{name}_help"), **how)


def view_picker(page: str, tabs: Sequence[str]) -> str:
    how = {"options": named(page, tabs), "bare": True}
    return str(viewed(st.segmented_control, state.say(f"{page}.view"), page, "tab", tabs[0], **how))


def named(area: str, options: Iterable[str], prefix: str = "") -> dict[str, str]:
    """Options with their names from one wording file, for radios, pills and segments."""
    return {option: state.say(f"{area}.{prefix}{option}") for option in options}


def show_blocks(blocks: Iterable[Block], key: str, actions: Mapping[str, Callable[..., object]] | None = None) -> None:
    """Explanation blocks in the flow of the page. `actions` handles their action links, by name."""
    write = ScreenWriter(state.style())

    def acted() -> None:
        action, manner = st.session_state[key].get("action"), state.lesson().manner
        if action == ["scores"]:
            state.update(manner=replace(manner, all_scores=not manner.all_scores))
        elif action and actions:
            actions[action[0]](*action[1:])

    html = write.blocks(blocks) + write.footnote()
    if state.lesson().manner.all_scores and "ct-spare" in html:
        html = f'<div class="ct-all-scores">{html}</div>'
    mount("blocks", key=key, data=html, on_action_change=state.queued(acted))


def offer_validation_rows() -> None:
    def hold_out() -> None:
        state.update(choices=replace(state.lesson().choices, validation_share=HOLDOUT_SHARE))

    st.button(
        state.say("app.need_validation", share=Share(HOLDOUT_SHARE)), on_click=state.queued(hold_out), type="primary"
    )
