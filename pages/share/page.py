"""Share: handouts and worksheets, the offline walkthrough, lesson files and links."""

import streamlit as st

from pages.common import state, toolbar
from pages.common.widgets import bound
from pages.share.files import show_lesson_files, show_link, show_walkthrough
from pages.share.paper import show_paper


def turn_to_the_ensemble(on: bool) -> None:
    """What is shared follows the page that was seen last."""
    state.update(page="ensembles" if on else "grow")


with toolbar.bar():
    toolbar.table_picker()
    if is_on := state.lesson().is_on_the_ensemble:
        toolbar.kind_picker(st.segmented_control)
    else:
        toolbar.tree_pickers()
    if not state.lesson().given:
        label, why = state.say("app.ensembles"), state.say("ensemble.share_help")
        bound(st.toggle, label, "share-ensemble", is_on, turn_to_the_ensemble, help=why)
    toolbar.about_menu()
paper, preview, files = st.columns([26, 48, 26])
with files:
    show_lesson_files()  # first, so that a lesson can be opened whatever is wrong with the present one
    show_walkthrough()
    show_link()
show_paper(paper, preview)
