"""Practice: work the tree out, and learn which slip a wrong answer comes from."""

from typing import Any

import streamlit as st

from engine.explain.blocks import Beside, Say
from engine.lesson.views import PROBLEMS
from engine.messages import Message
from engine.practice.problems import is_small
from engine.practice.progress import Progress, summary
from engine.practice.question import Question
from pages.common import state
from pages.common.state import queued, say
from pages.common.toolbar import algorithm_picker, bar, kind_picker, table_picker
from pages.common.widgets import show_blocks, viewed
from pages.practice import sitting
from pages.practice.answering import focus, show_controls, verdict
from pages.practice.handing_in import show_report_buttons


def show_problem_pickers() -> None:
    st.markdown(say("practice.problem"), width="content")
    how: dict[str, Any] = {"min_value": 1, "max_value": PROBLEMS, "bare": True, "width": 90}
    viewed(st.number_input, say("practice.problem_number"), "practice", "problem", **how)
    if is_small(state.study().prepared.train):
        viewed(st.toggle, say("practice.same_columns"), "practice", "same_columns")
    leave = queued(state.update_view, "practice", problem=None, same_columns=False)
    st.button(say("practice.back"), type="tertiary", on_click=leave)


def show_question(question: Question, progress: Progress) -> None:
    effort, skill = progress.effort, Message(f"practice.skill_{question.skill}")
    position = Message("practice.position", number=progress.place + 1, count=len(progress.efforts), skill=skill)
    if question.where:
        position = Message("practice.position_at", position=position, where=question.where)
    work, scene = st.columns([11, 9], gap="medium")
    with work, st.container(key="practice-work"):
        with st.container(key="practice-ask"):
            show_blocks([Say(position, "aside"), Say(question.ask), *question.facts], "practice-question")
        with st.container():
            show_controls(question, progress)
        outcome, why = verdict(question, effort)
        with st.container(key=f"practice-verdict-{outcome}"):
            show_blocks(why, "practice-why")
        hints = [block for stage in question.hints[: effort.hints] for block in stage]
        with st.container(key="practice-solution" if effort.is_over else "practice-hints"):
            show_blocks(question.solution if effort.is_over else hints, "practice-help")
    with scene, st.container(key="practice-scene"):
        diagram = (effort.is_over and question.diagram_after) or question.diagram
        picture = (effort.is_over and question.picture_after) or question.picture
        if picture and diagram and len(diagram.shown) == 1:
            diagram = None  # a lone root says less than its rows do
        drawings = Beside(tuple(filter(None, [diagram, picture])))
        show_blocks([drawings, *question.rows], "practice-rows")


def show_summary(questions: list[Question], progress: Progress) -> None:
    show_blocks(summary(progress, questions), "practice-summary")
    with st.container(horizontal=True, key="practice-after"):
        if (hard := progress.the_hard_ones()).efforts:
            st.button(say("practice.redo"), type="primary", on_click=queued(sitting.keep, hard))
        st.button(say("practice.restart"), on_click=queued(sitting.keep, Progress.through(len(questions))))
    # A button here would take the Enter that was meant for the last question.
    focus(".st-key-practice-after")


with bar():
    current = sitting.current()
    problem = current.view.problem
    if problem is None:
        table_picker()
    if current.is_on_the_ensemble:
        kind_picker(st.selectbox, width=190, filter_mode=None)
    else:
        algorithm_picker()
    if not state.lesson().given:
        st.button(say("practice.new_problem"), on_click=queued(sitting.new_problem), icon=":material/casino:")
    if problem:
        show_problem_pickers()
    if not state.lesson().given:
        viewed(st.toggle, say("app.ensembles"), "practice", "ensemble", help=say("ensemble.practice_help"))
    if current.can_judge:
        viewed(st.toggle, say("tree.scores"), "practice", "judging", help=say("practice.judging_help"))
    questions, progress = current.questions, current.progress
    if progress.place and not progress.is_finished:
        st.button(say("practice.finish"), type="tertiary", on_click=queued(sitting.keep, progress.finished_early()))

if progress.is_finished:
    results, report = st.columns([13, 7], gap="medium")
    with results:
        show_summary(questions, progress)
    with report:
        show_report_buttons(current)
else:
    show_question(questions[progress.effort.number], progress)
