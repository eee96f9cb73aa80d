"""The pruning method and its settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import streamlit as st

from engine.explain.terms import fine
from engine.learn.prune.pruning import PRUNERS, Pruner, Pruning
from engine.learn.recipe import Cost, Method
from pages.common import state, toolbar
from pages.common.shell import go_to
from pages.common.state import plain, say
from pages.common.widgets import bound, named, option_field

SLIDER_STOPS = 200
SWITCHES = "cut_on_tie", "continuity"
NUMBERS = {"min_gain": {"step": 0.05}, "confidence": {"max_value": 0.5, "step": 0.05}, "penalty": {"step": 0.5}}


def method_picker() -> None:
    study = state.study()
    methods = [each for each in PRUNERS if not (PRUNERS[each].needs_classes and study.prepared.train.is_regression)]
    methods = sorted(
        dict.fromkeys([*methods, study.shown_pruner.method]), key=lambda each: not PRUNERS[each].uses_validation
    )
    names = {each: plain(Pruner(each).words("listed")) for each in methods}
    how = {"options": names, "bare": True, "width": 345}

    def choose(method: Method) -> None:
        state.update(pruner=state.study().default_pruner(method))

    bound(st.selectbox, say("prune.method"), "method", study.shown_pruner.method, choose, filter_mode=None, **how)


def method_settings() -> None:
    for name in state.study().shown_pruner.procedure.settings:
        if name in SWITCHES:
            _setting(st.toggle, name)
        elif name in NUMBERS:
            st.markdown(say(f"options.{name}"), help=say(f"options.{name}_help"), width="content")
            _setting(st.number_input, name, min_value=0.0, **NUMBERS[name], bare=True, width=130, format="%g")


def use_result() -> None:
    """A pruning that only stood in for the usual one becomes the lesson's own."""
    study = state.study()
    pruner = study.shown_pruner if study.shown_pruning.in_place_of else study.lesson.pruner
    state.update(pruner=pruner)
    state.update(use_pruned=True)
    state.update_view("tree", tab="diagram")
    go_to("tree")


def offer_to_lift_depth_limit() -> None:
    study = state.study()
    depth = study.lesson.recipe.max_depth
    if depth is not None and study.tree.depth == depth:
        label, why = say("prune.lift_limit"), say("prune.lift_limit_help", depth=depth)
        lift = state.queued(state.update_recipe, max_depth=None)
        st.button(label, on_click=lift, help=why, icon=":material/lock_open:", type="tertiary")


def alpha_slider() -> None:
    study = state.study()
    pruner = study.shown_pruner
    if not pruner.procedure.in_rounds:
        return
    links = Pruning(study.tree, pruner).links
    if not len(links.alphas):
        return
    rounds = study.shown_pruning.pruning.rounds

    def stop_after(count: int) -> None:
        alpha = links.alpha_of(count) if count else 0.0
        state.update(pruner=replace(pruner, alpha=alpha), steps=state.lesson().steps | {"prune": count})

    def choose_by(rule: str) -> None:
        if rule == "by_hand":
            stop_after(rounds)
            return
        state.update(pruner=replace(pruner, alpha=None, one_standard_error=rule == "by_one_se"))
        state.set_step("prune", len(links.alphas) + 1)  # the last step has the curve

    # A link of strength 0 falls at any α, so then there is no stop before the first round.
    first = int(links.alphas[0] == 0)
    stops = len(links.alphas) + 1 - np.geomspace(1, len(links.alphas) + 1 - first, SLIDER_STOPS).round().astype(int)
    stops = np.union1d(np.arange(first, len(links.alphas) + 1) if len(links.alphas) < SLIDER_STOPS else stops, [rounds])
    labels = {
        count: plain("prune.alpha_stop", alpha=fine(max(links.alpha_of(count), 0)), count=leaves)
        for count, leaves in zip(stops.tolist(), links.leaves(stops).tolist(), strict=True)
    }
    rule = "by_hand" if pruner.alpha is not None else "by_one_se" if pruner.one_standard_error else "by_minimum"
    with toolbar.row("alpha"):
        if not study.prepared.train.is_regression:
            toolbar.recipe_field(st.segmented_control, "cost", options=named("prune", get_args(Cost), "by_"), bare=True)
        if not study.tree.is_given:  # cross-validation grows trees
            rules = named("prune", ("by_hand", "by_minimum", "by_one_se"))
            bound(st.segmented_control, say("prune.choose_alpha"), "rule", rule, choose_by, options=rules, bare=True)
        if len(labels) > 1 and not study.lesson.asking:  # its labels are the answers
            key = f"alpha-{hash(tuple(labels.items())):x}"
            bound(st.select_slider, say("options.alpha"), key, rounds, stop_after, options=labels, bare=True)


def _setting(widget: Callable[..., Any], name: str, **how: Any) -> None:
    own = state.study().shown_pruner
    option_field(widget, name, getattr(own, name), lambda new: state.update(pruner=replace(own, **{name: new})), **how)
