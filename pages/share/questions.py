"""Picking the homework's questions and their points."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.handouts.exercise import PRINTED_ATTRIBUTES
from engine.handouts.homework import keeps_columns
from engine.handouts.quiz.assignment import on_offer, points_of, topic_name
from engine.lesson.views import MOST_POINTS, Asked, Topic
from pages.common import state
from pages.common.state import plain, say
from pages.common.widgets import bound

Option = tuple[Topic, str | None]
"""A question, whatever its points."""


def show_question_picker() -> None:
    study, recipe = state.study(), state.lesson().recipe.suited_to(state.study().prepared.train)
    data, is_fresh = study.prepared.train, study.lesson.views.share.fresh
    names_attributes = keeps_columns(study) if is_fresh else len(data.attributes) <= PRINTED_ATTRIBUTES
    picked = _picked()
    # One that no longer suits the table stays in the list, so that it can be taken out.
    options = list(dict.fromkeys([*map(_option, on_offer(data, names_attributes)), *picked]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.multiselect,
            say("share.questions"),
            "share-questions",
            list(picked),
            _pick,
            options=options,
            format_func=lambda option: plain(topic_name(Asked(*option), recipe)),
            placeholder=plain("share.every_step"),
            help=say("share.questions_help"),
            select_all=False,
        )
        with st.popover(say("share.points"), disabled=not picked, key="share-points"), st.container(width=300):
            for (topic, attribute), asked in picked.items():
                label, key = say(topic_name(asked, recipe)), f"share-points-{topic}-{attribute or ''}"
                limits = {"min_value": 1, "max_value": MOST_POINTS, "step": 1}
                bound(st.number_input, label, key, points_of(asked), partial(_set_points, _option(asked)), **limits)
            st.caption(say("share.points_help"))


def _option(asked: Asked) -> Option:
    return asked.topic, asked.attribute


def _picked() -> dict[Option, Asked]:
    return {_option(asked): asked for asked in state.lesson().views.share.asked}


def _pick(options: list[Option]) -> None:
    before = _picked()
    state.update_view("share", asked=tuple(before.get(option, Asked(*option)) for option in options))


def _set_points(option: Option, points: int) -> None:
    asked = (replace(each, points=points) if own == option else each for own, each in _picked().items())
    state.update_view("share", asked=tuple(asked))
