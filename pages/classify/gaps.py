"""The invitation to blank a value, and the three treatments that the row then has."""

from typing import get_args

import numpy as np
import streamlit as st

from engine.explain.tree.classification import Classification
from engine.learn.recipe import Missing
from engine.lesson.study import Study
from pages.common import state
from pages.common.state import say
from pages.common.widgets import bound, named, viewed

QUICK_ROWS = 5000
"""Up to so many rows, the trees for the other two treatments of a gap are grown without being asked."""


def invitation_or_treatments(study: Study) -> None:
    if _meets_a_gap(study) and study.lesson.given:  # the other treatments need the rows that grew the tree
        return
    if _meets_a_gap(study):
        names = named("classify", get_args(Missing))
        bound(st.segmented_control, say("classify.treatment"), "treatment", _treatment(study), _treat, options=names)
        if len(study.prepared.train) > QUICK_ROWS:
            viewed(st.toggle, say("classify.compare"), "classify", "three_ways")
    elif (name := study.value_to_blank()) is not None:
        label = say("classify.invite", attribute=name)
        st.button(label, key="invitation", on_click=state.queued(_blank, name), icon=":material/help:")


def show_gap_notes(study: Study) -> None:
    if not _meets_a_gap(study):
        if np.isnan(study.classification().values).any():
            st.caption(say("classify.gap_not_met"))
    elif _treatment(study) != study.lesson.recipe.missing and study.prepared.train.has_gaps:
        st.caption(say("classify.regrown"))


def shown_steps(study: Study) -> Classification:
    if not _meets_a_gap(study):
        return study.classification()
    side_by_side = len(study.prepared.train) <= QUICK_ROWS or study.lesson.views.classify.three_ways
    return study.treating_gaps(_treatment(study)).classification(side_by_side)


def _meets_a_gap(study: Study) -> bool:
    return study.classification().first_gap is not None


def _treatment(study: Study) -> Missing:
    return study.lesson.views.classify.missing or study.lesson.recipe.missing


def _blank(name: str) -> None:
    state.update(row=state.study().with_opening_row().row | {name: ""})
    _turn_to_the_gap()


def _treat(missing: Missing) -> None:
    state.update_view("classify", missing=None if missing == state.lesson().recipe.missing else missing)
    _turn_to_the_gap()


def _turn_to_the_gap() -> None:
    """That step has the treatment's working. Its own tree may never ask for the value, and then the answer is shown."""
    steps = shown_steps(state.study().with_opening_row())
    state.set_step("classify", len(steps) - 1 if steps.first_gap is None else steps.first_gap)
