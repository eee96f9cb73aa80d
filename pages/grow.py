"""Grow: every step of the tree's growth, with its arithmetic."""

from dataclasses import replace

from pages.common import state
from pages.common.board import show_board
from pages.common.toolbar import show_toolbar


def regrow_here(node: int, **changes: object) -> None:
    """Change the recipe, and stay at the same node."""
    path = state.study().tree[node].path
    state.update(recipe=replace(state.lesson().recipe, **changes))  # type: ignore[arg-type]
    regrown = state.study()
    state.set_step("grow", regrown.growth.step_of(regrown.tree.at(path).index) or 0)


def take_other_side(node: int, attribute: int, option: int | None = None) -> None:
    study = state.study()
    regrow_here(node, picks=study.lesson.recipe.with_pick(study.growth.pick(node, attribute, option)).picks)


def split_anyway() -> None:
    study = state.study()
    regrow_here(study.growth.node_at(study.lesson.steps["grow"]).index, split_on_zero_gain=True)


show_toolbar()
show_board(state.study().growth, "grow", actions={"pick": take_other_side, "split_anyway": split_anyway})
