"""Several algorithms on one table: their trees' sizes, and a fair score for each."""

from collections.abc import Mapping
from dataclasses import replace

from ...data.dataset import Dataset
from ...learn.experiments import Assessment
from ...learn.recipe import PRESETS, Preset, Recipe
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Block, Line, Say
from ..names import some_of
from ..tree.judging import comparison_grid, headline

GROWTH_SETTINGS = (
    *("impurity", "choice", "categories", "thresholds", "missing"),
    *("min_node_rows", "min_branch_rows", "min_decrease", "min_variation"),
    *("significance", "pre_prune", "split_on_zero_gain"),
)
"""The fields of a recipe that shape a tree, and that a comparison puts back to the algorithm's own."""


def compared_recipe(preset: Preset, on_grow: Recipe) -> Recipe:
    """The algorithm as its name promises, with the depth limit and the sides taken in ties that it has on Grow."""
    ties = tuple(pick for pick in on_grow.picks if pick.only_if_tied)
    return replace(PRESETS[preset], max_depth=on_grow.max_depth, picks=ties)


def unlike_grow(name: Message, compared: Tree, on_grow: Recipe, rows_on_grow: Dataset) -> list[Block]:
    """Every reason why Grow can show another tree under the same name. Empty if it shows the one compared."""
    own, grown, reasons = compared.recipe, on_grow, list[Message]()
    if compared.data.is_regression:  # Gini stands for variance there
        grown = on_grow.for_a_number()
    if changed := [each for each in GROWTH_SETTINGS if getattr(own, each) != getattr(grown, each)]:
        settings = tuple(Message("compare.quoted", name=Message(f"options.{each}")) for each in changed)
        reasons.append(Message("compare.other_settings", name=name, settings=settings))
    if grown.is_hand_built:
        reasons.append(Message("compare.other_by_hand", name=name))
    numeric = {column.name: column.is_numeric for column in compared.data.attributes}
    if columns := [each.name for each in rows_on_grow.attributes if numeric.get(each.name) != each.is_numeric]:
        reasons.append(Message("compare.other_kinds", name=name, columns=some_of(tuple(columns))))
    return [Say(reason, "aside") for reason in reasons]


def standings(entries: Mapping[Message, Assessment], validation: Dataset | None, test: Dataset | None) -> list[Block]:
    """The last line is the fairest score, and is marked."""
    grid = comparison_grid({name: entry.tree for name, entry in entries.items()}, validation, test)
    lines, first = list(grid.lines), next(iter(entries.values()))
    if first.result:
        rows = Message("compare.held_out", count=first.result.data.n_rows)
        if first.folds:
            rows = Message("judge.folds", count=first.folds)
        measure = "compare.rmse_by" if first.tree.data.is_regression else "compare.accuracy_by"
        scores = (headline(entry.result) for entry in entries.values() if entry.result)
        lines.append(Line((Message(measure, rows=rows), *scores)))
    if first.result or test is not None:
        lines[-1] = Line(lines[-1].cells, "best")
    blocks: list[Block] = [replace(grid, lines=tuple(lines))]
    if first.result:
        blocks.append(Say(Message("compare.regrown"), "aside"))
    return blocks
