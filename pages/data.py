"""Data: open a table, say how to read it, and edit it while watching the root's gains."""

import streamlit as st

from pages.common import data_bins, data_columns, data_grid, data_holdout, data_opening, data_overview
from pages.common.data_gallery import gallery_button
from pages.common.data_root import show_root
from pages.common.data_upload import add_styles
from pages.common.state import say
from pages.common.toolbar import row

TABS = {
    "tab_rows": data_grid.show,
    "tab_columns": data_columns.show,
    "tab_bins": data_bins.show,
    "tab_holdout": data_holdout.show,
}

add_styles()

with row("ways-in"):
    gallery_button()
    data_opening.paste_button()
    data_opening.upload()
with st.container(key="questions"):
    data_opening.questions()

data_overview.show()

table, root = st.columns([50, 50], gap="medium")
tabs = table.tabs([say(f"datapage.{name}") for name in TABS], key="data-tab", on_change="rerun")
for tab, show in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab:
            show()
with root:
    show_root(beside_grid=bool(tabs[0].open))
