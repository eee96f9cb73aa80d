"""Build it yourself: the learner decides each node, beside the tree that the algorithm grows."""

import streamlit as st

from engine.explain.blocks import Block, Say
from engine.explain.by_hand import diagram, waiting
from engine.explain.judging import comparison_grid
from engine.explain.leaf import leaf_blocks, summary_blocks
from engine.learn.stopping import Stop
from engine.learn.tree import Node, Tree
from engine.messages import Message
from pages.common import build_moves, state, toolbar
from pages.common.build_desk import choices_blocks, choosing_at, node_picker, test_picker
from pages.common.state import guarded, say
from pages.common.study_widgets import show_address, show_trees
from pages.common.widgets import bound, show_blocks


def show_moves(own: Tree) -> None:
    moves = build_moves.moves()
    st.button(say("build.undo"), on_click=guarded(build_moves.undo), disabled=not moves)
    st.button(say("build.start_over"), on_click=guarded(build_moves.start_over), disabled=not moves)
    st.button(say("build.finish"), on_click=guarded(build_moves.make), args=(None,), disabled=not waiting(own))
    in_use, words = build_moves.is_in_use(), {"help": say("build.use_help")}
    bound(
        st.toggle, say("build.use"), "build-use", in_use, build_moves.use, disabled=not (any(moves) or in_use), **words
    )


def decide(node: Node) -> list[Block]:
    """Show the controls for one node, and return what is to be said about it."""
    choosing = choosing_at(node)
    if not choosing.attributes:
        return leaf_blocks(choosing.contest, list(range(len(node.tree.data.attributes))), 0)
    split, make = test_picker(choosing), guarded(build_moves.make)
    with toolbar.row("build-decide"):
        st.button(say("build.split"), type="primary", on_click=make, args=(choosing.pick(split),), disabled=not split)
        st.button(say("build.stop"), on_click=make, args=(choosing.pick(None),), disabled=node.stop == Stop.BY_HAND)
    if split:
        return choosing.trial_blocks(split)
    prompt = "build.prompt" if node.stop == Stop.UNDECIDED else "build.prompt_again"
    return [Say(Message(prompt), "verdict"), *summary_blocks(choosing.contest)]


study = state.study()
rows, own, grown = study.prepared, study.grown(build_moves.own_recipe()), study.grown(build_moves.algorithm())
names = Message("build.yours"), Message(f"options.{study.lesson.preset}")
node = build_moves.selected(own)
drawn = diagram(
    own,
    node,
    Message("build.your_tree", count=len(waiting(own))) if waiting(own) else Message("build.your_finished_tree"),
)

with toolbar.row():
    toolbar.table_picker()
    toolbar.algorithm_picker()
    toolbar.depth_picker()
    show_moves(own)
show_trees([drawn, diagram(grown, None, names[1])], "build-trees", 290, lambda at: build_moves.select(own[at].path))

controls, working, standing = st.container(key="desk").columns([28, 44, 28], gap="medium")
with controls:
    node_picker(own, drawn.shown, node)
    blocks = decide(node) if node else [Say(Message("build.done"), "verdict"), Say(Message("judge.training_flatters"))]
with working:
    show_blocks(blocks, "build-working")
with standing:
    trees = dict(zip(names, (own, grown), strict=True))
    scores = comparison_grid(trees, rows.validation, rows.test, validation_used=grown.recipe.pre_prune)
    show_blocks([scores, *choices_blocks(own)], "build-standing")
show_address()
