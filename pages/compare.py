"""Compare: several algorithms on the same table, and the first node where they part."""

from collections.abc import Iterator
from typing import get_args

import streamlit as st

from engine.explain.blocks import Block, Diagram, Say
from engine.explain.folding import visible
from engine.explain.study.comparison import compared_recipe, standings, unlike_grow
from engine.explain.study.disagreement import Disagreement, agreement, disagreements, side_blocks
from engine.learn.experiments import Assessment, assess
from engine.learn.recipe import Preset, Recipe
from engine.messages import Message, Refusal
from pages.common import state, toolbar
from pages.common.state import say
from pages.common.study_widgets import height_for, show_trees
from pages.common.widgets import bound, named, show_blocks, viewed

ACROSS = 3


def choose_presets() -> list[Preset]:
    numbers = state.study().prepared.train.is_regression
    options = [preset for preset in get_args(Preset) if preset in toolbar.FOR_NUMBERS or not numbers]
    kept = state.lesson().views.compare.presets
    chosen = options[:ACROSS] if kept is None else [preset for preset in kept if preset in options]
    how = {"options": named("options", options), "selection_mode": "multi", "wrap": True, "bare": True}

    def choose(new: list[Preset]) -> None:
        state.update_view("compare", presets=tuple(new))

    bound(st.pills, say("compare.algorithms"), "compare-presets", chosen, choose, **how)
    return [preset for preset in options if preset in chosen]


def recipe_on_grow(preset: Preset) -> Recipe:
    lesson = state.lesson()
    return lesson.recipe if preset == lesson.preset else lesson.with_preset(preset).recipe


def differences_from_grow(presets: list[Preset], entries: dict[Message, Assessment]) -> Iterator[Block]:
    for preset in presets:
        if (name := Message(f"options.{preset}")) in entries:
            recipe = recipe_on_grow(preset)
            rows = state.study().replacing(recipe=recipe).prepared.train
            yield from unlike_grow(name, entries[name].tree, recipe, rows)


def entries_of(presets: list[Preset], prune: bool) -> dict[Message, Assessment]:
    """Each algorithm with its own settings, but Grow's depth limit and ties. One that refuses the table says why."""
    study, entries = state.study(), {}
    seed, tested = study.lesson.choices.seed, study.prepared.test is not None
    for preset in presets:
        name = Message(f"options.{preset}")
        recipe = compared_recipe(preset, recipe_on_grow(preset))
        try:
            tree, prunes = study.grown(recipe), prune and recipe.pruning is not None
            entries[name] = study.remember(
                ("compare", study.prepared, recipe, prunes),
                lambda progress: assess(tree, prunes, tested, seed, progress),  # noqa: B023 (called at once)
            )
        except Refusal as refusal:
            st.warning(say("compare.refused", name=name, why=refusal.message))
    return entries


def diagram(name: Message, entry: Assessment, found: list[Disagreement]) -> Diagram:
    nodes = [side.node.index for each in found[:1] for side in each.sides if side.name == name]
    return Diagram(entry.tree, visible(entry.tree, nodes), next(iter(nodes), None), caption=name)


def show_rankings(disagreement: Disagreement, number: int) -> None:
    for place, side in enumerate(disagreement.sides):
        if not place % ACROSS:
            columns = st.columns(ACROSS, gap="medium")
        with columns[place % ACROSS]:
            show_blocks(side_blocks(side), f"compare-side-{number}-{place}")


def show_comparison(presets: list[Preset], entries: dict[Message, Assessment]) -> None:
    study, trees = state.study(), {name: entry.tree for name, entry in entries.items()}
    found, alike = study.remember(("disagree", *trees.items()), lambda _: disagreements(trees))
    diagrams = [diagram(name, entry, found) for name, entry in entries.items()]
    show_trees(diagrams, "compare-trees", max(map(height_for, trees.values())))
    with st.container(key="desk"):
        scores, reasons = st.columns([1, 2] if len(entries) <= ACROSS else [1, 1], gap="medium")
        with scores:
            show_blocks(standings(entries, study.prepared.validation, study.prepared.test), "compare-scores")
        with reasons:
            first = [Say(found[0].headline()), *found[0].reasons()] if found else []
            agreed = [agreement({name: trees[name] for name in names}) for names in alike]
            show_blocks([*first, *agreed, *differences_from_grow(presets, entries)], "compare-reasons")
        for number, disagreement in enumerate(found):
            if number:
                st.divider()
                show_blocks([Say(disagreement.headline()), *disagreement.reasons()], f"compare-reasons-{number}")
            show_rankings(disagreement, number)


with toolbar.bar():
    toolbar.table_picker()
    state.study().require_rows()
    presets = choose_presets()
    toolbar.depth_picker()
    prune = viewed(st.toggle, say("compare.prune"), "compare", "prune", help=say("compare.prune_help"))
if len(presets) < 2:
    st.info(say("compare.choose_two"))
if entries := entries_of(presets, prune):
    show_comparison(presets, entries)
