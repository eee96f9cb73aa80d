"""Cutting a column of numbers into ranges."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from engine.data.bins import MAX_BINS, binned_column, read_edges
from engine.data.choices import Binning
from engine.data.text import spell
from engine.explain.blocks import Grid, Line
from engine.messages import Message
from pages.common import state
from pages.common.state import say
from pages.common.widgets import bound, named, show_blocks, viewed

from .changes import choose

METHODS = "off", "width", "frequency", "edges"


def show() -> None:
    names = [column.name for column in state.study().prepared.columns if column.role == "numeric"]
    st.markdown(say("datapage.bins_help" if names else "datapage.nothing_to_bin"))
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = viewed(st.selectbox, say("datapage.bin_column"), "data", "binned", names[0], options=names, width=220)
        binning = next((each for each in state.lesson().choices.bins if each.column == name), None)
        shown, change = binning.method if binning else "off", partial(_set_method, binning or Binning(name))
        methods = named("datapage", METHODS, "bin_")
        bound(st.segmented_control, say("datapage.bin_method"), "bin-method", shown, change, options=methods)
    if binning:
        _size(binning)
        show_blocks([_ranges(name)], "ranges")


def _set(name: str, binning: Binning | None) -> None:
    others = tuple(each for each in state.lesson().choices.bins if each.column != name)
    choose(bins=(*others, binning) if binning else others)


def _set_method(binning: Binning, method: str) -> None:
    """Given edges start as the edges now in use, or else as those of equal widths."""
    train = state.study().prepared.train
    place = train.index_of(binning.column)
    if method == "edges":
        edges = train.attributes[place].edges or binned_column(binning, train.values[place], train.weights).edges
        binning = replace(binning, edges=edges)
    _set(binning.column, None if method == "off" else replace(binning, method=method))  # type: ignore[arg-type]


def _size(binning: Binning) -> None:
    def set_edges(text: str) -> None:
        _set(binning.column, replace(binning, edges=read_edges(text)))

    def set_count(count: int) -> None:
        _set(binning.column, replace(binning, count=count))

    if binning.method == "edges":
        bound(st.text_input, say("datapage.edges"), "edges", ", ".join(map(spell, binning.edges)), set_edges)
    else:
        limits = {"min_value": 2, "max_value": MAX_BINS, "width": 220}
        bound(st.number_input, say("datapage.bin_count"), "bin-count", binning.count, set_count, **limits)


def _ranges(name: str) -> Grid:
    train = state.study().prepared.train
    place = train.index_of(name)
    levels, bins = train.attributes[place].levels, train.values[place]
    counts = np.bincount(bins[~np.isnan(bins)].astype(np.intp), minlength=len(levels)).tolist()
    return Grid((name, Message("datapage.train")), tuple(map(Line, zip(levels, counts, strict=True))))
