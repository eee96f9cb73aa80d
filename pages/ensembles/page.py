"""Ensembles: bagging, forests and boosting on the lesson's table, round by round."""

from dataclasses import replace

import streamlit as st

from engine.data.choices import HOLDOUT_SHARE
from engine.lesson.ensembles import rounds
from pages.common import state, toolbar
from pages.common.actions import ACTIONS
from pages.common.board import Action, show_board
from pages.common.shell import go_to
from pages.ensembles import controls


def open_in_grow(number: int) -> None:
    state.update_view("grow", round=number)
    state.set_step("round", 0)
    go_to("grow")


def hold_out() -> None:
    state.update(choices=replace(state.lesson().choices, test_share=HOLDOUT_SHARE))
    state.set_step("ensembles", rounds(state.study()).outcome_step)


def practise() -> None:
    state.update_view("practice", ensemble=True, problem=None)
    go_to("practice")


with toolbar.bar():
    toolbar.table_picker()
    state.study().require_rows()
    toolbar.kind_picker(st.segmented_control)
    controls.settings_menu()
    controls.row_menu()
    toolbar.about_menu()

actions: dict[str, Action] = {**ACTIONS, "round": open_in_grow, "hold_out": hold_out, "practise": practise}
show_board(rounds(state.study()), "ensembles", actions=actions)
