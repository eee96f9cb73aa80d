"""The report on a finished round."""

from functools import partial

import streamlit as st

from engine.handouts.homework import on_paper
from engine.handouts.report import LONGEST_NAME, practice_report
from engine.lesson.sitting import Sitting
from engine.lesson.views import Paper
from pages.common.downloads import download_button, file_stem
from pages.common.state import say


def show_report_buttons(sitting: Sitting) -> None:
    # The name is kept out of the lesson, which goes into addresses and links. A file is made after the click, in
    # another thread, and finds here a name that was typed just before it.
    signature: dict[str, str] = st.session_state.setdefault("signature", {"name": ""})

    def make(form: Paper) -> str | bytes:
        return on_paper(practice_report(sitting, signature["name"]), form, sitting.study.style)

    def sign() -> None:
        signature["name"] = st.session_state.get("practice-name", signature["name"])

    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{say('practice.hand_in')}**")
        st.caption(say("practice.hand_in_help"))
        st.text_input(say("practice.your_name"), signature["name"], LONGEST_NAME, "practice-name", on_change=sign)
        with st.container(horizontal=True):
            download_button(say("practice.get_report"), f"{file_stem()}-report.html", partial(make, "html"))
            download_button(say("practice.get_word_report"), f"{file_stem()}-report.docx", partial(make, "docx"))
