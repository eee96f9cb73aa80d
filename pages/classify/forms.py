"""The Classify page's ways in: a form for one row, and a file of many."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.data.examples import examples
from engine.data.prepare import encode_rows
from engine.data.table import Table
from engine.learn.evaluate import importance
from engine.lesson.labels import labelled
from engine.lesson.study import Study, predictions, with_predictions
from pages.classify.gaps import invitation_or_treatments, show_gap_notes
from pages.common import state, toolbar
from pages.common.downloads import spreadsheet_button
from pages.common.opening import open_file, source_picker
from pages.common.row_fields import FIELDS, row_field
from pages.common.state import say
from pages.common.upload import name_the_box, upload_box
from pages.common.widgets import viewed

PREVIEW_ROWS = 1000


def row_form(study: Study) -> None:
    """Of very many attributes, those that matter most to the tree, and any other by name."""
    columns = study.prepared.train.attributes
    listed = sorted(np.argsort(-importance(study.tree), kind="stable")[:FIELDS].tolist())
    with toolbar.row("fields"):
        for index in listed:
            row_field(columns[index], study.row)
        if others := {column.name: column for index, column in enumerate(columns) if index not in listed}:
            with st.popover(say("classify.other_columns")):
                how = {"usual": next(iter(others)), "options": list(others)}
                name = viewed(st.selectbox, say("grow.attribute"), "classify", "other_column", **how)
                row_field(others[name], study.row)
        invitation_or_treatments(study)
    with st.container(key="row-notes"):
        show_gap_notes(study)
        for note in study.encoded_row.notes:
            st.caption(say(note.message))


def show_batch() -> None:
    study = state.study()
    table = _new_rows()
    if table is None:
        names = tuple(column.name for column in study.tree.data.attributes[:12])
        st.markdown(say("classify.upload_hint", columns=names))
        return
    rows = study.remember(("new rows", table, study.prepared), lambda _: encode_rows(table, study.prepared))
    tree, glossary = study.chosen_tree, study.style.glossary
    with st.spinner(say("app.working")):
        predicted = study.remember(
            ("predictions", table, tree, glossary), lambda _: predictions(tree, rows.values, glossary)
        )

    def shown(count: int) -> pd.DataFrame:
        first = replace(table, frame=table.frame.head(count))
        return with_predictions(labelled(first, study.lesson), predicted.head(count))

    for note in (*table.notes, *(note.message for note in rows.notes)):
        st.info(say(note))
    with toolbar.row("predictions"):
        st.markdown(say("classify.predicted", count=len(table), name=table.name), width="content")
        spreadsheet_button(say("classify.download"), "predictions", table, partial(shown, len(table)), type="primary")
        if study.lesson.new_rows is not None:
            st.button(say("datapage.remove"), on_click=state.queued(state.update, new_rows=None), type="tertiary")
    preview = shown(PREVIEW_ROWS)
    st.dataframe(preview, hide_index=True, column_order=[*predicted, *preview.columns[: len(table.names)]], height=400)


def _new_rows() -> Table | None:
    """The learner's, or else the example's own."""
    lesson = state.lesson()
    name_the_box(hint="datapage.rows_hint")
    upload_box(say("classify.upload"), "new-rows", partial(open_file, "new_rows"))
    source_picker("new_rows")
    if lesson.new_rows is not None:
        return lesson.new_rows
    return examples()[lesson.example].unlabelled if lesson.example else None
