"""The Tree page's views other than the diagram and the scores, and its downloads."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import get_args

import streamlit as st

from engine.explain.tree.regions import MOST_SPLITS, after_splits, drawable, regions
from engine.learn.tree import Tree
from engine.lesson.study import Study
from engine.lesson.views import TextForm
from engine.render import tree_text
from engine.render.dot import dot_source
from engine.render.pictures import PICTURED_NODES, Format, picture, whole
from engine.render.region_chart import region_figure
from engine.render.writer import Writer
from pages.common import state, toolbar
from pages.common.downloads import download_button, file_stem
from pages.common.state import say
from pages.common.widgets import bound, named, viewed

SHOWN_LINES = 500
SHOWN_CHARACTERS = 100_000
TEXT_FORMS: dict[TextForm, Callable[[Tree, Writer], Iterable[str]]] = {
    "indented": tree_text.indented,
    "rules": tree_text.if_then,
    "classes": tree_text.or_of_ands,
    "dictionary": lambda tree, write: [tree_text.nested_dictionary(tree, write.style.glossary)],
}


def download_menu(tree: Tree) -> None:
    menu = st.popover(say("tree.download"), key="download", on_change="rerun", icon=":material/download:")
    if not menu.open:
        return
    style, stem = state.style(), file_stem()
    with menu, st.container(horizontal=True):
        for form in get_args(Format):
            download_button(form.upper(), f"{stem}.{form}", partial(picture, whole(tree), style, form))
        download_button("DOT", f"{stem}.dot", lambda: dot_source(whole(tree, None), style))
    if tree.n_nodes > PICTURED_NODES:
        menu.caption(say("tree.pictures_fold", count=PICTURED_NODES))


def show_text(tree: Tree) -> None:
    forms = [form for form in TEXT_FORMS if form != "classes" or not tree.data.is_regression]
    how = {"options": named("tree", forms), "required": True, "bare": True}
    lines = TEXT_FORMS[viewed(st.pills, say("tree.form"), "tree", "form", forms[0], **how)]
    write = Writer(state.style())
    first = list(islice(lines(tree, write), SHOWN_LINES + 1))
    text = "\n".join(first[:SHOWN_LINES])
    if len(first) > SHOWN_LINES or len(text) > SHOWN_CHARACTERS:
        download_button(say("tree.download_all"), "tree.txt", lambda: "\n".join(lines(tree, write)))
    st.container(key="tree-lines").code(text[:SHOWN_CHARACTERS], language=None, wrap_lines=True)


def show_regions(study: Study) -> None:
    study.require_rows()
    growth = study.tour.growth
    data, needed = growth.tree.data, 1 if growth.tree.data.is_regression else 2
    numeric = drawable(growth.tree)
    if len(numeric) < needed:
        st.info(say("tree.needs_numbers", count=needed))
        st.button(say("tree.try_iris"), on_click=state.queued(_regions_of_iris))
        return
    most = min(len(growth.tree.inner), MOST_SPLITS)
    axes: list[int] = []
    with toolbar.row("axes"):
        for axis in "xy"[:needed]:
            names = {data.attributes[at].name: at for at in numeric if at not in axes}
            how = {"usual": next(iter(names)), "options": list(names), "width": 220}
            axes.append(names[viewed(st.selectbox, say(f"tree.{axis}_axis"), "tree", f"{axis}_axis", **how)])
        count = _splits_slider(most)
    if most < len(growth.tree.inner):
        st.caption(say("tree.first_splits", count=most, whole=len(growth.tree.inner)))
    picture_of = regions(after_splits(growth, count), tuple(axes))
    st.plotly_chart(region_figure(picture_of, study.style), height=440, config={"displayModeBar": False})
    if picture_of.is_slice:
        only = replace(study.lesson.choices, attributes=tuple(data.attributes[at].name for at in axes))
        with toolbar.row("slice"):
            st.markdown(say("tree.slice"), width="content")
            st.button(say("tree.only_these"), on_click=state.queued(state.update, choices=only))


def _splits_slider(most: int) -> int:
    """At its end it stands for all the splits, of whatever tree."""
    chosen = state.lesson().views.tree.splits
    count = most if chosen is None else min(chosen, most)

    def change(new: int) -> None:
        state.update_view("tree", splits=None if new == most else new)

    if most:
        bound(st.slider, say("tree.splits_made"), "tree-splits", count, change, min_value=0, max_value=most)
    return count


def _regions_of_iris() -> None:
    state.open_example("iris")
    state.update_view("tree", tab="regions")
