"""The built-in examples, as cards."""

from itertools import groupby

import streamlit as st

from engine.data.examples import Example, examples
from engine.render.language import about
from engine.render.markdown import MarkdownWriter
from pages.common import state
from pages.common.errata import errata_link
from pages.common.state import say


def show_gallery() -> None:
    with st.container(key="gallery"):
        for name, members in groupby(examples().values(), lambda example: example.family or example.name):
            _card(name, list(members))


def _card(name: str, members: list[Example]) -> None:
    """One example, or a family of them under a title of its own."""
    language, text = state.lesson().style.language, MarkdownWriter().text
    words, is_family = about(name, language), len(members) > 1
    with st.container(key=f"{'family' if is_family else 'card'}-{name}", border=True, gap="xsmall"):
        if is_family:
            st.markdown(f"**{text(words.title)}**")
            st.text(words.teaches)
            for example in members:
                with st.container(key=f"version-{example.name}", gap=None):
                    _opener(example)
        else:
            _opener(members[0])
        presets = dict.fromkeys(say(f"options.{example.preset}") for example in members)
        st.caption(" · ".join([*presets, text(words.credit)]))
        errata_link([about(example.name, language) for example in members])


def _opener(example: Example) -> None:
    words = about(example.name, state.lesson().style.language)
    if st.button(MarkdownWriter().text(words.title), type="tertiary", size="small"):
        state.queued(state.open_example, example.name)()
        st.rerun()
    st.text(words.teaches)
