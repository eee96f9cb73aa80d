"""A deck of steps on the page."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import Any, Literal
from weakref import WeakKeyDictionary

import msgspec
import streamlit as st

from engine.explain.blocks import Deck
from engine.lesson.views import Manner
from engine.render.frames import Frame, board_words, frame
from pages.server.feed import Feed, Position
from pages.server.internals import changes_in_a_partial_run

from . import state
from .components import mount
from .link import link_to, qr_code, reaches_others

Action = Callable[..., object]
Event = dict[str, Any]
FIRST_FRAMES = 0, 1, 2, 3, -1

_serial = count(time.time_ns())  # a browser may outlive the server, and must not take a new deck for an old one
_serials: WeakKeyDictionary[Deck, int] = WeakKeyDictionary()


@st.fragment
def show_board(
    deck: Deck,
    page: str,
    layout: Literal["steps", "tree", "pair"] = "steps",
    actions: Mapping[str, Action] | None = None,
    first_step: int = 0,
    lowest: int = 0,
) -> None:
    """The board remembers its step under `page`. `actions` handles the action links in the slides, by name."""
    _catch_up(page)
    study, name = state.study(), f"{_serials.setdefault(deck, next(_serial))} {state.style()}"
    step = min(max(study.lesson.steps.get(page, first_step), lowest), len(deck) - 1)

    seat = state.seat()

    def frame_of(number: int) -> Frame:
        """A class goes through its steps together. A lone learner's are seen once, and the browser keeps them."""
        work = partial(frame, deck, number, study.style)
        return study.remember((name, number), lambda _: work()) if seat.has_company else work()

    def moved(position: Event) -> None:
        steps = state.lesson().steps | {page: int(position["step"])}
        state.update(steps=steps, manner=msgspec.convert(position["manner"], Manner))

    def acted(event: Event) -> None:
        if actions:
            state.set_step(page, int(event["step"]))
            actions[event["action"][0]](*event["action"][1:])

    mount_board(page, name, range(lowest, len(deck)), step, frame_of, moved, acted, layout=layout)


def _catch_up(page: str) -> None:
    """A step that the feed does not take runs the board alone. Anything else takes the whole page."""
    if (changed := changes_in_a_partial_run()) is not None:
        manner = state.lesson().manner
        state.carry_out_actions()
        if state.lesson().manner != manner or not all(widget.endswith(f"-board-{page}") for widget in changed):
            st.rerun()


def mount_board(
    page: str,
    name: str,
    steps: range,
    step: int,
    frame_of: Callable[[int], Frame],
    on_move: Callable[[Event], object],
    on_action: Callable[[Event], object],
    component: str = "board",
    **more: Any,
) -> None:
    """The exchange with `host.js`. `name` is new whenever the frames are, and `more` goes to the browser as it is."""
    lesson, key, fed_key = state.lesson(), f"board-{page}", f"fed-{page}"
    if key not in st.session_state:  # the board is new, and has no frames
        st.session_state.pop(fed_key, None)

    def latest() -> Event:
        """The browser tells its position through Streamlit or through the feed, and the two may cross."""
        told = st.session_state.get(key, {}).get("position"), st.session_state.get(fed_key)
        return max(filter(None, told), key=lambda each: each["moves"], default={})

    def moved() -> None:
        if (position := latest()).get("deck") == name and position["moved"]:
            on_move(position)

    def fed(position: Position) -> None:
        st.session_state[fed_key] = msgspec.to_builtins(position) | {"moved": True, "wanted": []}
        moved()

    def acted() -> None:
        if (event := st.session_state.get(key, {}).get("action") or {}).get("deck") == name:
            on_action(event)

    position = latest()
    feed, is_own = Feed(name, steps, frame_of, position.get("moves", 0), fed), position.get("deck") == name
    if is_own and position["step"] == step:
        frames = feed.frames(position["wanted"], position["scenes"])
    else:
        frames = feed.frames([step + offset for offset in FIRST_FRAMES], ())
    linked = lesson.example is not None and reaches_others(st.context.url or "")
    data = {
        "deck": name,
        "first": steps.start,
        "length": steps.stop,
        "step": step,
        "moves": feed.moves,
        **frames,
        "words": board_words(lesson.style),
        "language": lesson.style.language,
        "page": page,
        "linked": linked,
        "code": qr_code(link_to(lesson)) if linked and is_own and position.get("presenting") else None,
        "manner": msgspec.to_builtins(lesson.manner),
    }
    state.seat().counter.feed = feed
    # A step goes before any click that arrives with it, since it was taken in the lesson as it stood.
    first = partial(state.seat().actions.appendleft, moved)
    mount(component, key=key, data=data | more, on_position_change=first, on_action_change=state.queued(acted))
