"""Prune: the full and the pruned tree side by side, one decision at a time."""

from pages.common import prune_controls, state, toolbar
from pages.common.actions import ACTIONS
from pages.common.board import show_board

with toolbar.row():
    toolbar.table_picker()
    toolbar.algorithm_picker()
    prune_controls.method_picker()
    prune_controls.method_settings()
    prune_controls.offer_to_lift_depth_limit()
prune_controls.alpha_slider()

show_board(state.study().pruning_steps, "prune", layout="pair", actions=ACTIONS)
