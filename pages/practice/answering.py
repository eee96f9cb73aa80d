"""The controls under a question, and the verdict on what was answered."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from engine.explain.blocks import Block, Say
from engine.messages import Message
from engine.practice.marking import ChoiceAnswer
from engine.practice.progress import Effort, Progress, quoted_response
from engine.practice.question import Question
from pages.common import state
from pages.common.state import plain, queued, say
from pages.server.internals import runtime_number

from . import sitting

HERE = Path(__file__).parent
QUOTED = 80


def show_controls(question: Question, progress: Progress) -> None:
    effort = progress.effort
    # Keys carry the question, so that a second press of Enter cannot land on the next one.
    key = f"practice-{sitting.current().key}-{progress.place}-{effort.number}"
    if effort.is_over:
        label = "practice.to_summary" if progress.place + 1 == len(progress.efforts) else "practice.next"
        st.button(say(label), key=f"{key}-next", type="primary", on_click=queued(sitting.keep, progress.onward()))
        focus(f".st-key-{key}-next button")
    elif isinstance(question.answer, ChoiceAnswer):
        with st.container(horizontal=True, key=f"{key}-options"):
            for place, (name, _) in enumerate(question.answer.options):
                how: dict[str, Any] = {"on_click": queued(_respond, question, str(place)), "shortcut": str(place + 1)}
                st.button(say("practice.option", name=name), key=f"{key}-option-{place}", **how)
        with st.container(horizontal=True):
            _help_buttons(st.button, question, effort, key)
        focus(f".st-key-{key}-options")
    else:
        box = f"{key}-answer"
        with st.form(key, border=False):
            look: dict[str, Any] = {"label_visibility": "collapsed", "autocomplete": "off"}
            st.text_input(
                say("practice.answer"),
                effort.response or "",
                key=box,
                placeholder=plain("practice.placeholder"),
                **look,
            )
            with st.container(horizontal=True):
                st.form_submit_button(say("practice.check"), type="primary", on_click=queued(_submit, question, box))
                _help_buttons(st.form_submit_button, question, effort, key)
        focus(f".st-key-{box} input", effort)


def verdict(question: Question, effort: Effort) -> tuple[str, list[Block]]:
    """How the latest response stands, and why."""
    if effort.given_up:
        return "shown", [Say(Message("practice.shown"), "verdict")]
    if effort.response is None:
        return "none", []
    mark = question.answer.mark(effort.response, state.lesson().style.decimals)
    quoted = quoted_response(effort, question, QUOTED)
    headline = [Say(Message(f"practice.{mark.outcome}", response=quoted), "verdict")] if effort.response else []
    return mark.outcome, [*headline, *mark.why]


def focus(selector: str, *occasion: object) -> None:
    """Put the keyboard there, whenever the place or the occasion is new. This also brings the page's styles."""
    _component(runtime_number())(key="practice-focus", data=[selector, repr(occasion)])


def _help_buttons(button: Callable[..., Any], question: Question, effort: Effort, key: str) -> None:
    count = len(question.hints)
    label = say("practice.hint", number=min(effort.hints + 1, count), count=count)
    button(label, key=f"{key}-hint", on_click=queued(_hint, question), disabled=effort.hints >= count)
    button(say("practice.show"), key=f"{key}-show", type="tertiary", on_click=queued(_note, given_up=True))


def _submit(question: Question, box: str) -> None:
    response = st.session_state[box].strip()
    if response in ("?", "？"):
        st.session_state[box] = sitting.current().progress.effort.response or ""
        _hint(question)
    else:
        _respond(question, response)


def _respond(question: Question, response: str) -> None:
    progress = sitting.current().progress
    mark = question.answer.mark(response, state.lesson().style.decimals)
    sitting.keep(progress.with_effort(progress.effort.answered(response, mark)))


def _hint(question: Question) -> None:
    _note(hints=min(sitting.current().progress.effort.hints + 1, len(question.hints)))


def _note(**changes: Any) -> None:
    progress = sitting.current().progress
    sitting.keep(progress.with_effort(replace(progress.effort, **changes)))


@cache
def _component(_runtime: int) -> Any:
    js, css = ((HERE / f"page.{kind}").read_text(encoding="utf-8") for kind in ("js", "css"))
    return st.components.v2.component("chalktree_practice", js=js, css=css, isolate_styles=False)
