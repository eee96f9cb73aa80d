"""The kind of ensemble, its settings, and the row to classify."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine.explain.names import option_name
from engine.learn.criteria import CRITERIA
from engine.learn.ensembles.forest import usual_subset
from engine.learn.ensembles.plan import MOST_ROUNDS
from engine.lesson.ensembles import for_the_ensemble, rounds
from engine.lesson.views import MOST_SEED
from pages.common import state
from pages.common.row_fields import FIELDS, row_field
from pages.common.state import plain, say
from pages.common.widgets import bound

WHOLE = {"step": 1, "max_value": MOST_SEED}
DECIMAL = {"min_value": 0.0, "step": 1.0, "format": "%g"}
INPUTS: dict[str, dict[str, Any]] = {
    "rounds": WHOLE | {"min_value": 1, "max_value": MOST_ROUNDS},
    "max_depth": WHOLE | {"min_value": 1},
    "max_leaves": WHOLE | {"min_value": 2},
    "subset": WHOLE | {"min_value": 1},
    "seed": WHOLE | {"min_value": 0},
    "rate": DECIMAL | {"max_value": 1.0, "step": 0.1},
    "start": DECIMAL | {"min_value": None, "step": 0.1},
    "reg_lambda": DECIMAL,
    "gamma": DECIMAL,
    "min_cover": DECIMAL,
}


def settings_menu() -> None:
    menu = st.popover(say("ensemble.settings"), key="settings", on_change="rerun", icon=":material/tune:")
    if not menu.open:
        return
    plan, train = state.lesson().ensemble, for_the_ensemble(state.study()).prepared.train
    blanks = dict.fromkeys(("max_depth", "max_leaves"), plain("ensemble.no_limit"))
    blanks |= {
        "start": plain("ensemble.from_the_rows"),
        "subset": plain("ensemble.usual_subset", count=usual_subset(train)),
    }
    with menu, st.container(width=520):
        columns = st.columns(2, gap="medium")
        for place, name in enumerate(plan.settings):
            with columns[place % 2]:
                if name in INPUTS:
                    _number(name, blanks.get(name))
                else:
                    _impurity_picker(train.is_regression)
        usual = state.lesson().usual_plan(plan.kind)
        st.button(say("ensemble.reset"), on_click=state.queued(state.update, ensemble=usual), disabled=plan == usual)


def row_menu() -> None:
    """Opening it, or changing the row, goes to the last step, where the row is classified."""

    def show_the_row() -> None:
        state.set_step("ensembles", len(rounds(state.study())) - 1)

    def toggled() -> None:
        if st.session_state.get("row"):
            show_the_row()

    menu = st.popover(say("ensemble.row_form"), key="row", on_change=state.queued(toggled))
    if menu.open:
        study = for_the_ensemble(state.study()).with_opening_row()
        with menu, st.container(horizontal=True, width=520):
            for column in study.prepared.train.attributes[: 4 * FIELDS]:
                row_field(column, study.row, then=show_the_row)
            for note in study.encoded_row.notes:
                st.caption(say(note.message))


def _change(name: str, value: Any) -> None:
    state.update(ensemble=replace(state.lesson().ensemble, **{name: value}))


def _number(name: str, when_blank: str | None) -> None:
    """`when_blank` says what an empty box means, if it may be empty."""
    value, how = getattr(state.lesson().ensemble, name), INPUTS[name]

    def number_input(label: str, value: float | None, key: str, **how: Any) -> None:
        """Streamlit lets a box be emptied only if its first value is None, so the value goes in by its key."""
        st.session_state.setdefault(key, value)
        st.number_input(label, value=None, key=key, placeholder=when_blank, **how)

    value = None if value is None else min(type(how["step"])(value), how.get("max_value", value))
    widget: Any = number_input if when_blank else st.number_input
    label, change = say(f"ensemble.setting.{name}"), partial(_change, name)
    bound(widget, label, name, value, change, help=say(f"ensemble.help.{name}"), **how)


def _impurity_picker(regression: bool) -> None:
    own = state.lesson().ensemble.recipe
    shown = (own.for_a_number() if regression else own).impurity
    options = dict.fromkeys([*(name for name, row in CRITERIA.items() if not (row.for_numbers or regression)), shown])
    names = {name: plain(option_name("impurity", name)) for name in options}
    how = {"options": names, "help": say("ensemble.help.impurity"), "filter_mode": None}
    bound(st.selectbox, say("ensemble.setting.impurity"), "own-impurity", shown, partial(_change, "impurity"), **how)
