"""The learner's lesson: reading it, changing it, and what follows from it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine.learn.grow import OnProgress
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.messages import Message, Refusal
from engine.render.language import language_for
from engine.render.markdown import MarkdownWriter
from engine.render.style import Style
from engine.render.writer import Writer

from .seat import FIRST_EXAMPLE, Seat

PATIENCE = 0.4
"""Seconds of work before a progress bar appears."""


def seat() -> Seat:
    if "seat" not in st.session_state:
        first = replace(Lesson.of_example(FIRST_EXAMPLE), style=Style(language_for(str(st.context.locale))))
        st.session_state.seat = _until_disconnected(Seat(first))
    found: Seat = st.session_state.seat
    return found


def lesson() -> Lesson:
    return seat().lesson


def study() -> Study:
    return seat().study()


def style() -> Style:
    """For whatever is written on a page. Unlike the lesson's own, it has the example's labels."""
    return study().style


def keep(new: Lesson) -> None:
    """Make this the lesson. If its table cannot be read so, this raises and the old lesson stays."""
    before = study()
    seat().keep(new)
    if before.lesson.page == "grow" and "grow" in before.lesson.steps and "grow" not in new.steps:
        with suppress(Refusal):  # the page will say why there is no tree
            set_step("grow", before.story.counterpart(before.lesson.steps["grow"], study().story))


def update(**changes: Any) -> None:
    keep(lesson().revised(**changes))


def update_recipe(**changes: Any) -> None:
    update(recipe=replace(lesson().recipe, **changes))


def update_view(page: str, **changes: Any) -> None:
    keep(lesson().with_view(page, **changes))


def set_step(page: str, step: int) -> None:
    update(steps=lesson().steps | {page: step})


def open_example(name: str) -> None:
    seat().turn_to(name)


def say(key: str | Message, /, **args: Any) -> str:
    """Words for wherever Streamlit reads Markdown: labels, buttons, help, radio options and messages."""
    return _LabelWriter(style()).message(key if isinstance(key, Message) else Message(key, **args))


def plain(key: str | Message, /, **args: Any) -> str:
    """Words for wherever it does not: a select box's options, placeholders and data frames."""
    return Writer(style()).message(key if isinstance(key, Message) else Message(key, **args))


def literal(text: str) -> str:
    """Users' text for wherever Streamlit reads Markdown."""
    return _LabelWriter(style()).users_text(text)


def queued(action: Callable[..., object], *args: Any, **named: Any) -> Callable[[], None]:
    """A widget's callback. It only notes the action, as Streamlit abandons a callback if the learner clicks again."""
    return partial(seat().actions.append, partial(action, *args, **named))


def carry_out_actions() -> None:
    """Do what the learner has asked for, in order, noting any refusal. An interrupted action is tried again."""
    own = seat()
    own.watch = partial(_with_progress_bar, threading.current_thread())
    feed, own.counter.feed = own.counter.feed, None
    if feed and feed.last_move:  # it was made in the lesson as it stood
        own.actions.appendleft(partial(feed.on_move, feed.last_move))
    while own.actions:
        action, before = own.actions.popleft(), own.lesson
        try:
            action()
        except Refusal as refusal:
            own.refusals.append(refusal.message)
        except Exception:
            raise
        except BaseException:  # how Streamlit ends a run that a newer one has overtaken
            if own.lesson is before:
                own.actions.appendleft(action)
            raise


@st.cache_resource(scope="session", on_release=Seat.leave, show_spinner=False)
def _until_disconnected(_seat: Seat) -> Seat:
    return _seat


class _LabelWriter(MarkdownWriter):
    def verbatim(self, text: str) -> str:
        """Streamlit rewrites `:material/` even inside a code span, so an invisible joiner breaks it up."""
        return super().verbatim(text.replace(":material/", ":\u2060material/"))


def _with_progress_bar(page_thread: threading.Thread, work: Callable[[OnProgress | None], Any]) -> Any:
    """A download is made in another thread, which has no page to draw on."""
    if threading.current_thread() is not page_thread:
        return work(None)
    with _ProgressBar() as progress:
        return work(progress)


class _ProgressBar:
    """Appears only if the work turns out to be long. Drawing it also lets Streamlit abandon work that is outdated."""

    def __init__(self) -> None:
        self.due = time.monotonic() + PATIENCE
        self.bar: Any = None

    def __enter__(self) -> OnProgress:
        return self.report

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self.bar is not None and (kind is None or issubclass(kind, Exception)):
            self.bar.empty()

    def report(self, done: float) -> None:
        if time.monotonic() > self.due:
            self.bar, self.due = self.bar or st.empty(), time.monotonic() + 0.2
            self.bar.progress(min(max(done, 0.0), 1.0), say("app.working"))
