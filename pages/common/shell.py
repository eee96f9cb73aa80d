"""What surrounds every page: navigation, Undo, the language and display settings, and refusals."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import streamlit as st

from engine.data.given.preparing import assumptions
from engine.messages import Refusal
from engine.render.language import area
from engine.render.style import MOST_DECIMALS, Language, Notation

from . import keeper, state
from .components import mount
from .my_tables import warn_if_not_kept
from .state import say
from .widgets import bound, named, offer_validation_rows, option_field

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#0f766e"/>'
    '<path d="M8 23l8-14 8 14" fill="none" stroke="#fff" stroke-width="2.5"/><circle cx="16" cy="9" r="4" fill="#fff"/>'
    '<circle cx="8" cy="23" r="4" fill="#e69f00"/><circle cx="24" cy="23" r="4" fill="#56b4e9"/></svg>'
)


def show(folder: Path, sections: dict[str, tuple[str, ...]], landing: str) -> None:
    st.set_page_config(page_title="Chalktree", page_icon=ICON, layout="wide")
    st.logo(ICON, size="large")
    language = state.lesson().style.language
    pages = {
        name: st.Page(_script(folder, name), title=state.plain(f"app.{name}"), url_path=name, default=name == landing)
        for names in sections.values()
        for name in names
    }
    menu = {title and state.plain(f"app.{title}"): [pages[name] for name in names] for title, names in sections.items()}
    page = st.navigation(menu, position="top")
    current = page.url_path or landing
    _name_open_page(current, sections)
    seat = state.seat()
    corner = st.container(key="corner", horizontal=True, vertical_alignment="center", width="content", gap="small")
    with (unseen := st.container(key="unseen")):
        mount("library", key="library")
        keeper.listen(seat, current)
    with (messages := st.container(key="messages")):
        state.carry_out_actions()
    # A lesson that is saved or linked to from Share opens on the page seen before it.
    if current != "share":
        state.update(page=current)
    if (destination := st.session_state.pop("destination", current)) != current and destination in pages:
        st.switch_page(pages[destination])
    with unseen:
        keeper.report(seat, current)
    if seat.waiting or not seat.is_taken:
        if seat.waiting:
            messages.info(say("keep.opening"))
        return
    if seat.lesson.style.language != language:  # the menu above is in the old one
        st.rerun()

    with corner:
        _undo_and_redo()
        _display_settings()
    with messages:
        while seat.refusals:
            st.error(say(seat.refusals.pop(0)))
        warn_if_not_kept()
        for assumption in assumptions(state.study().prepared):
            st.caption(say(assumption))
        while seat.remarks:
            st.toast(say(seat.remarks.pop(0)), duration="long")
    try:
        page.run()
    except Refusal as refused:
        st.warning(say(refused.message))
        if refused.message.key == "learn.needs_validation":
            offer_validation_rows()


def go_to(page: str) -> None:
    """From an action: open another page."""
    st.session_state.destination = page


def _script(folder: Path, page: str) -> Path:
    """A page with helpers of its own is a folder."""
    return folder / page / "page.py" if (folder / page).is_dir() else folder / f"{page}.py"


def _name_open_page(page: str, sections: dict[str, tuple[str, ...]]) -> None:
    """Streamlit does not say which page of a menu is open, nor, on a phone, which page at all."""
    title = state.plain(f"app.{page}")
    st.set_page_config(page_title=f"{title} · Chalktree")
    places = [names for section, names in sections.items() for _ in ([section] if section else names)]
    place = next(place for place, names in enumerate(places, 1) if page in names)
    name = json.dumps(title, ensure_ascii=False)
    marked = f"[data-testid=stTopNav] > :nth-child({place}) {{ --open-in-menu: ': ' {name}; --menu-shade: #97a6c326; }}"
    st.html(f"<style>:root {{ --open-page: {name}; }} {marked}</style>")


def _undo_and_redo() -> None:
    seat = state.seat()
    how: dict[str, Any] = {"type": "tertiary", "icon": ":material/undo:", "disabled": not seat.past}
    st.button(say("keep.undo"), key="undo", on_click=state.queued(seat.undo), **how)
    how = {"type": "tertiary", "icon": ":material/redo:", "disabled": not seat.future}
    st.button(say("keep.redo"), key="redo", on_click=state.queued(seat.redo), **how)


def _style_field(widget: Callable[..., Any], name: str, **how: Any) -> None:
    def change(value: Any) -> None:
        state.update(style=replace(state.lesson().style, **{name: value}))

    bound(widget, say(f"options.{name}"), name, getattr(state.lesson().style, name), change, **how)


def _display_settings() -> None:
    menu = st.popover(
        say("options.display"), type="tertiary", icon=":material/text_fields:", key="display", on_change="rerun"
    )
    if menu.open:
        with menu:
            _style_field(st.radio, "notation", options=named("options", get_args(Notation)))
            _style_field(st.slider, "decimals", min_value=1, max_value=MOST_DECIMALS)
            option_field(st.toggle, "other_forms", state.lesson().other_forms, lambda on: state.update(other_forms=on))
    names = {language: area("language", language)["name"] for language in get_args(Language)}
    _style_field(st.segmented_control, "language", options=names, bare=True)
