"""The Share page's worked solution, worksheets and question banks, with their preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, get_args

import streamlit as st

from engine.explain.document import Document
from engine.handouts.exports import solution_document
from engine.handouts.homework import (
    assignment,
    assignments,
    homework,
    homework_document,
    homework_zip,
    on_paper,
    question_bank,
)
from engine.handouts.quiz.canvas import remarks_on_points
from engine.handouts.quiz.paper import marking_key, question_sheet
from engine.lesson.keeping import key_of
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.lesson.views import MOST_SEED, MOST_VARIANTS, Bank, Paper, Views
from engine.messages import Refusal
from engine.render.html_document import html_fragment
from pages.common import state
from pages.common.components import mount
from pages.common.state import say
from pages.common.widgets import named, view_picker, viewed

from .files import card, download
from .questions import show_question_picker

PREVIEW_HEIGHT, PICKER_HEIGHT = 620, 84
BANK_FILES: dict[Bank, str] = {"moodle": "moodle.xml", "canvas": "canvas.zip", "csv": "answers.csv"}


def show_paper(controls: Any, preview: Any) -> None:
    has_questions = not (state.lesson().given or state.lesson().is_on_the_ensemble)
    with controls, card("share.paper"):
        view = view_picker("share", ["solution", "worksheet", "quiz"] if has_questions else ["solution", "worksheet"])
        if has_questions:  # it speaks of a table and of growing
            st.caption(say(f"share.{view}_help"))
        elif state.lesson().is_on_the_ensemble:
            st.caption(say("ensemble.share_single"))
        if picks := view != "solution" and has_questions:
            with preview:
                show_question_picker()
        name, forms = ("bank", list(get_args(Bank))) if view == "quiz" else ("form", ["html", "docx", "md", "tex"])
        form = viewed(st.segmented_control, say("share.form"), "share", name, options=named("share", forms))
        shows: dict[str, Callable[[Study, Any], str]] = {"solution": _solution, "worksheet": _worksheets, "quiz": _bank}
        try:
            page = shows[view](state.seat().study(_with_chosen_parts(picks)), form)
        except Refusal as refusal:
            preview.warning(say(refusal.message))
            return
        st.caption(say(f"share.{form}_help"))
    with preview, st.container(height=PREVIEW_HEIGHT - picks * PICKER_HEIGHT, key="preview"):
        # In Safari the keys scroll only what holds something that can take the focus.
        mount("blocks", key="paper", data=f'<div tabindex="0">{page}</div>')


def _with_chosen_parts(picks: bool) -> Lesson:
    """Pruning and a row start out included if the learner has set them up on their own pages.

    `picks` says whether questions can be picked, which then take the place of these choices.
    """
    lesson = state.lesson()
    if lesson.has_only_counts or lesson.is_on_the_ensemble or (picks and lesson.views.share.asked):
        return lesson
    prunes = viewed(st.checkbox, say("share.with_pruning"), "share", "with_pruning", lesson.pruner is not None)
    classifies = viewed(st.checkbox, say("share.with_row"), "share", "with_row", lesson.row is not None)
    if lesson.views.share.tab != "quiz" or not picks:
        viewed(st.checkbox, say("share.with_scores"), "share", "with_scores")
    study = state.study()
    return replace(lesson, pruner=study.pruner if prunes else None, row=study.row if classifies else None)


def _solution(study: Study, form: Paper) -> str:
    def make() -> str | bytes:
        return on_paper(solution_document(study), form, study.style)

    page = _previewed(study.lesson, None, lambda: solution_document(study))
    download(say("share.get_solution"), f"solution.{form}", make, primary=True)
    return page


def _worksheets(study: Study, form: Paper) -> str:
    seed, variants, answers = _tables_and_preview()

    def document() -> Document:
        sheet = homework_document(study, seed)  # it can be refused where its key is not
        return homework_document(study, seed, answers=True) if answers else sheet

    page, number = _previewed(study.lesson, ("sheet", seed, answers), document), "" if seed is None else f"-{seed}"
    if seed is None or variants == 1:
        make = partial(homework, study, form, seed)
        download(say("share.get_sheet"), f"worksheet{number}.{form}", make, primary=True)
        download(say("share.get_key"), f"answers{number}.{form}", partial(make, True))
    else:
        pack = partial(homework_zip, study, form, seed, variants)
        download(say("share.get_sheets", count=variants), "worksheets.zip", pack, primary=True)
        download(say("share.get_sheets_and_keys", count=variants), "worksheets-and-answers.zip", partial(pack, True))
    return page


def _bank(study: Study, form: Bank) -> str:
    def make() -> str | bytes:
        return question_bank(study, form, assignments(study, seed, variants))

    seed, variants, answers = _tables_and_preview()
    first = cache(lambda: assignment(study, seed))
    write = marking_key if answers else question_sheet
    page = _previewed(study.lesson, ("bank", seed, answers), lambda: write(first()))
    download(say("share.get_answers" if form == "csv" else "share.get_bank"), BANK_FILES[form], make, primary=True)
    for remark in remarks_on_points([first()]) if form == "canvas" else ():
        st.warning(say(remark))
    return page


def _tables_and_preview() -> tuple[int | None, int, bool]:
    """The first seed, or None for the lesson's own table; how many variants; and whether the key is previewed."""
    seed, variants, offers_tables = None, 1, not state.lesson().given
    if offers_tables and viewed(st.toggle, say("share.fresh"), "share", "fresh", help=say("share.fresh_help")):
        left, right = st.columns(2)
        seed = _whole_number(left, "seed", 0, MOST_SEED)
        variants = _whole_number(right, "variants", 1, MOST_VARIANTS)
    return seed, variants, viewed(st.toggle, say("share.preview_key"), "share", "preview_key")


def _whole_number(place: Any, name: str, least: int, most: int) -> int:
    limits = {"min_value": least, "max_value": most, "step": 1}
    return int(viewed(place.number_input, say(f"share.{name}"), "share", name, **limits))


def _previewed(lesson: Lesson, which: object, document: Callable[[], Document]) -> str:
    """Only the last one is kept: each is large, and seeds are endless."""
    share = lesson.views.share
    scores = (share.with_scores or lesson.is_on_the_ensemble) and lesson.views.tree
    key = key_of(lesson), replace(lesson.settings, views=Views()), scores, share.asked, which
    if st.session_state.get("previewed", (None,))[0] != key:
        st.session_state.previewed = key, html_fragment(document(), state.style())
    return str(st.session_state.previewed[1])
