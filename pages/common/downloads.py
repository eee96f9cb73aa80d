"""Files to download. A click only places an order, which the browser collects whatever the page does meanwhile."""

import re
from collections.abc import Callable, Collection
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from engine.data.edits import for_spreadsheet
from engine.data.table import Table
from engine.handouts.homework import homework_zip
from engine.lesson.saving import is_large, save_lesson
from engine.messages import Refusal
from engine.render.spreadsheet import fits_a_workbook, guarded_csv, workbook
from engine.render.writer import Writer
from pages.server.apart import made_apart

from . import state

LONG_JOBS = {homework_zip}
"""What may take a minute. Each takes a study first, and no argument by name."""


def download_button(label: str, name: str, make: Callable[[], str | bytes], **how: Any) -> None:
    """`make` runs in another thread, which cannot see `state`. It may refuse."""
    st.button(label, on_click=state.queued(_order, name, make), **how)


def file_stem() -> str:
    lesson = state.lesson()
    return re.sub(r"[^\w-]+", "_", lesson.example or PurePath(lesson.table.name).stem)[:60]


def spreadsheet_button(
    label: str, stem: str, table: Table, cells: Callable[[], pd.DataFrame], numeric: Collection[str] = (), **how: Any
) -> None:
    """`cells` are the table's, and perhaps a few columns more. They come as CSV if a workbook cannot hold them."""
    if fits_a_workbook(table):
        download_button(label, f"{stem}.xlsx", lambda: workbook(for_spreadsheet(cells(), numeric)), **how)
    else:
        download_button(label, f"{stem}.csv", lambda: guarded_csv(cells()), help=state.say("datapage.as_csv"), **how)


def save_button(**how: Any) -> None:
    def save() -> None:
        """The lesson as it is by now, with any change that came just before the click."""
        study, ending = state.study(), ".json.gz" if is_large(state.lesson()) else ".json"
        _order(f"{file_stem()}-lesson{ending}", lambda: save_lesson(study))

    st.button(state.say("share.save"), on_click=state.queued(save), **how)


def _order(name: str, make: Callable[[], str | bytes]) -> None:
    seat, write = state.seat(), Writer(state.style())
    if isinstance(make, partial) and make.func in LONG_JOBS and seat.has_small_tables:
        make = partial(made_apart, make.func, *make.args)

    def made() -> bytes:
        try:
            content = make()
        except Refusal as refusal:
            refusal.args = (write.message(refusal.message),)
            raise
        return content.encode() if isinstance(content, str) else content

    seat.tell("download", order=seat.counter.order(made), name=name)
