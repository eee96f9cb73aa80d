"""Chalktree. Run with `streamlit run app.py`."""

from functools import partial
from pathlib import Path

import streamlit as st

from pages.common import shell
from pages.common.warming import warm_up
from pages.server.routes import MIDDLEWARE, ROUTES
from pages.server.upkeep import upkeep

PAGES = Path(__file__).parent / "pages"
SECTIONS = {
    "": ("learn", "data", "grow", "tree", "prune", "classify", "ensembles", "share"),
    "study": ("practice", "counts", "build", "compare"),
}


def main() -> None:
    shell.show(PAGES, SECTIONS, landing="grow")


app = st.App(main, middleware=MIDDLEWARE, routes=ROUTES, lifespan=partial(upkeep, warm_up))
