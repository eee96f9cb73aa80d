"""The Share page's lesson files, link and files for a class, and the download button that all its parts use."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from engine.handouts.exports import solution
from engine.lesson.ensembles import account
from engine.messages import Message, Refusal
from pages.common import shell, state
from pages.common.downloads import download_button, file_stem, save_button
from pages.common.link import link_to
from pages.common.opening import open_saved_lesson
from pages.common.state import say
from pages.common.upload import name_the_box, upload_box


def card(title: str) -> Any:
    box = st.container(border=True, gap="xsmall")
    box.markdown(f"**{say(title)}**")
    return box


def download(label: str, ending: str, make: Callable[[], str | bytes], primary: bool = False, **how: Any) -> None:
    kind = "primary" if primary else "secondary"
    download_button(label, f"{file_stem()}-{ending}", make, type=kind, width="stretch", **how)


def show_lesson_files() -> None:
    def open_upload(content: bytes, name: str) -> None:
        open_saved_lesson(content, name)
        shell.go_to(state.lesson().page)

    name_the_box(button="share.open")
    with card("share.lesson"):
        st.caption(say("share.lesson_help"))
        save_button(width="stretch")
        upload_box(say("share.open"), "lesson", open_upload)


def show_link() -> None:
    lesson = state.lesson()
    with card("share.link"):
        if not (link := link_to(lesson)):
            st.caption(say("share.no_link"))
            return
        place = Message("share.page", page=Message(f"app.{lesson.page}"))
        if lesson.board in lesson.steps:
            place = Message("share.at_step", page=place, step=lesson.steps[lesson.board] + 1)
        st.caption(say("share.link_help", place=place))
        st.code(link, language=None, wrap_lines=True)


def show_walkthrough() -> None:
    lesson = state.lesson()
    with card("share.walkthrough"):
        try:
            # What would be refused is said in place of the button.
            if lesson.is_on_the_ensemble:
                account(state.study())
            elif not lesson.has_only_counts:
                _ = state.study().pruning_steps if lesson.pruner else state.study().tree
        except Refusal as refusal:
            st.caption(say(refusal.message))
            return
        about = "given.walkthrough_help" if lesson.given else "share.walkthrough_help"
        st.caption(say("ensemble.walkthrough_help" if lesson.is_on_the_ensemble else about))
        download(say("share.get_walkthrough"), "walkthrough.html", partial(solution, state.study(), "walkthrough"))
    _show_slides_and_notebook()


def _show_slides_and_notebook() -> None:
    study = state.study()
    has_lab = not (study.lesson.given or study.lesson.is_on_the_ensemble)  # the notebook grows one tree from rows
    with (
        card("slides.card_with_lab" if has_lab else "slides.card"),
        st.container(horizontal=True, gap="xsmall"),
    ):
        download(say("slides.pptx"), "slides.pptx", partial(solution, study, "pptx"), help=say("slides.pptx_help"))
        if has_lab:
            download(say("slides.ipynb"), "lab.ipynb", partial(solution, study, "ipynb"), help=say("slides.ipynb_help"))
