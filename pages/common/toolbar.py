"""The row above a board: the table, the algorithm, the depth limit, and every other convention behind Options."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from engine.cli.options import RECIPE_CHOICES
from engine.data.examples import examples
from engine.explain.names import option_name
from engine.learn.criteria import CRITERIA
from engine.learn.ensembles.plan import PLANS, Kind
from engine.learn.recipe import PRESETS, Preset
from engine.lesson.changes import changed_options, changes, option_change
from engine.lesson.keeping import key_of
from engine.messages import Message
from engine.render.language import about

from . import state
from .errata import errata_link
from .my_tables import own_titles
from .state import plain, say
from .widgets import bound, named, option_field

BLACKBOARD: tuple[Preset, ...] = "id3", "c45", "cart"
PROGRAMS: tuple[Preset, ...] = "j48", "rpart", "sklearn"
FOR_NUMBERS = "cart", "rpart", "sklearn"
DEPTHS = *range(1, 11), 15, 20, 30


def row(key: str = "toolbar") -> Any:
    return st.container(key=key, horizontal=True, vertical_alignment="center", gap="small")


@contextmanager
def bar() -> Iterator[None]:
    """A page's top row. It ends with whatever has been changed, which may explain a refusal further down."""
    with row():
        try:
            yield
        finally:
            changes_menu()


def show_toolbar() -> None:
    with bar():
        table_picker()
        tree_pickers()
        about_menu()


def tree_pickers() -> None:
    algorithm_picker()
    depth_picker()
    if not state.lesson().given:
        _slides_gini_switch()
        _options_menu()


def table_picker() -> None:
    lesson = state.lesson()
    titles = {key: plain("options.own_table", name=title) for key, title in own_titles().items()}
    titles |= {name: about(name, lesson.style.language).title for name in examples()}
    how = {"options": titles, "bare": True, "width": 270}
    # The browser knows an option by its label, and a label's number may pass to another table.
    key = f"table-{hash(tuple(titles)):x}"
    bound(st.selectbox, say("options.table"), key, key_of(lesson), state.seat().turn_to, filter_mode=None, **how)


def changes_menu() -> None:
    if not (found := changes(state.study())):
        return
    label = say("changes.changed", what=tuple(change.summary for change in found))
    menu = st.popover(label, key="changes", on_change="rerun", type="tertiary")
    if not menu.open:
        return
    algorithm = Message(f"options.{state.lesson().preset}")
    with menu, st.container(width=460, gap="xsmall"):
        for change in found:
            lines = "\n".join(f"- {say(detail)}" for detail in change.details)
            st.markdown(f"**{say(f'changes.{change.subject}_title', algorithm=algorithm)}**\n{lines}")
            st.button(say(f"changes.reset_{change.subject}"), on_click=state.queued(_reset, change.subject))


def _reset(subject: str) -> None:
    for change in changes(state.study()):
        if change.subject == subject:
            state.keep(change.undone)


def algorithm_picker() -> None:
    if state.lesson().given:  # nothing is grown
        return
    preset = state.lesson().preset
    names = named("options", _suitable((*BLACKBOARD, preset), preset))
    bound(st.segmented_control, say("options.algorithm"), "algorithm", preset, _use_preset, options=names, bare=True)
    if state.lesson().recipe.is_hand_built:
        st.button(
            say("options.hand_built"),
            on_click=state.queued(state.update_recipe, by_hand=False, picks=()),
            type="tertiary",
            icon=":material/undo:",
        )


def kind_picker(widget: Callable[..., Any], **how: Any) -> None:
    """Of ensemble."""

    def choose(kind: Kind) -> None:
        state.update(ensemble=state.lesson().usual_plan(kind))

    how |= {"options": {kind: plain(plan.words("name")) for kind, plan in PLANS.items()}}
    key, kind = f"kind-{widget.__name__}", state.lesson().ensemble.kind
    bound(widget, say("ensemble.kind"), key, kind, choose, bare=True, **how)


def pruned_switch() -> None:
    which, names = "pruned" if state.lesson().use_pruned else "full", named("prune", ("full", "pruned"))

    def choose(new: str) -> None:
        state.update(use_pruned=new == "pruned")

    bound(st.segmented_control, say("options.which_tree"), "which_tree", which, choose, options=names, bare=True)


def depth_picker() -> None:
    if state.lesson().given:
        return
    depth = state.lesson().recipe.max_depth
    names = {-1: plain("options.no_depth")}
    names |= {each: plain("options.depth_of", depth=each) for each in sorted({*DEPTHS, 1 if depth is None else depth})}
    how = {"options": names, "bare": True, "width": 165}

    def limit(new: int) -> None:
        state.update_recipe(max_depth=None if new < 0 else new)

    bound(st.selectbox, say("options.depth"), "depth", -1 if depth is None else depth, limit, filter_mode=None, **how)


def recipe_field(widget: Callable[..., Any], name: str, **how: Any) -> None:
    value = getattr(state.lesson().recipe, name)
    value = float(value) if widget is st.number_input and value is not None else value
    option_field(widget, name, value, lambda new: state.update_recipe(**{name: new}), **how)


def _use_preset(preset: Preset) -> None:
    old = state.lesson()
    state.keep(old.with_preset(preset))
    name, remarks = Message(f"options.{preset}"), state.seat().remarks
    if old.recipe.is_hand_built:
        remarks.append(Message("changes.own_tree_dropped", algorithm=name))
    if set(changed_options(old)) - {"max_depth"}:
        remarks.append(Message("changes.options_dropped", algorithm=name))


def _suitable(presets: tuple[Preset, ...], current: Preset) -> list[Preset]:
    regression = state.study().prepared.train.is_regression
    return [preset for preset in presets if preset in (*FOR_NUMBERS, "id3", current) or not regression]


def _slides_gini_switch() -> None:
    lesson = state.lesson()
    if lesson.preset == "cart" and any(column.levels for column in state.study().prepared.train.attributes):

        def switch(on: bool) -> None:
            state.update_recipe(categories="multiway" if on else lesson.with_preset("cart").recipe.categories)

        option_field(st.toggle, "slides_gini", lesson.recipe.categories == "multiway", switch)


def _options_menu() -> None:
    menu = st.popover(say("options.options"), key="options", on_change="rerun", icon=":material/tune:")
    if not menu.open:
        return
    lesson = state.lesson()
    regression = state.study().prepared.train.is_regression
    with menu, st.container(width=680):
        splitting, stopping = st.columns(2, gap="medium")
        with splitting:
            _program_picker()
            _impurity_picker(regression)
            names_of_fields = ["choice", "categories", "thresholds", "missing"]
            if not regression or lesson.recipe.choice != "decrease":
                names_of_fields.append("log_base")
            for name in names_of_fields:
                names = {each: plain(option_name(name, each)) for each in get_args(RECIPE_CHOICES[name])}
                recipe_field(st.selectbox, name, options=names, filter_mode=None)
        with stopping:
            for name in "min_node_rows", "min_branch_rows":
                recipe_field(st.number_input, name, min_value=0.0, step=1.0, format="%g")
            recipe_field(st.number_input, "min_decrease", min_value=0.0, step=0.01, format="%g")
            if regression:
                recipe_field(st.number_input, "min_variation", min_value=0.0, step=0.05, format="%g")
            else:
                _significance()
            recipe_field(st.toggle, "pre_prune")
            recipe_field(st.toggle, "split_on_zero_gain")
            st.button(
                say("options.reset"), on_click=state.queued(_reset, "options"), disabled=not option_change(lesson)
            )


def _impurity_picker(regression: bool) -> None:
    lesson = state.lesson()
    own, options = PRESETS[lesson.preset], [name for name, row in CRITERIA.items() if row.for_numbers == regression]
    shown = (lesson.recipe.for_a_number() if regression else lesson.recipe).impurity
    names = {each: plain(option_name("impurity", each)) for each in dict.fromkeys([*options, shown])}

    def choose(new: str) -> None:
        # The algorithm's own criterion stands for its counterpart, and goes on working if the target changes.
        stands_for = replace(lesson.recipe, impurity=own.impurity).for_a_number().impurity
        state.update_recipe(impurity=own.impurity if regression and new == stands_for else new)

    option_field(st.selectbox, "impurity", shown, choose, options=names, filter_mode=None)


def _significance() -> None:
    level = state.lesson().recipe.significance
    names = {0.0: plain("options.off")} | {each: f"{each:g}" for each in sorted({0.001, 0.01, 0.05, 0.1, level or 0.1})}

    def choose(new: float) -> None:
        state.update_recipe(significance=new or None)

    option_field(st.selectbox, "significance", level or 0.0, choose, options=names, filter_mode=None)


def _program_picker() -> None:
    preset = state.lesson().preset
    plain_one: Preset = preset if preset in BLACKBOARD else "c45" if PRESETS[preset].criterion.in_bits else "cart"
    names = {plain_one: plain("options.blackboard")}
    names |= {each: plain(f"options.{each}") for each in _suitable(PROGRAMS, preset)}
    option_field(st.selectbox, "program", preset, _use_preset, options=names, filter_mode=None)


def about_menu() -> None:
    lesson = state.lesson()
    if lesson.example is None:
        return
    words = about(lesson.example, lesson.style.language)
    with st.popover(say("options.about"), type="tertiary", icon=":material/info:"), st.container(width=460):
        st.text(f"{words.teaches}\n\n{words.credit}")
        errata_link([words])
