"""The page's own pieces of JavaScript. The large part is a file that the browser fetches once and keeps."""

from functools import cache
from typing import Any

import streamlit as st

from pages.server.files import library_name
from pages.server.internals import runtime_number

LIBRARY = """export default () => {
  import(new URL("files/%s", document.baseURI));
}"""
WHEN_LOADED = """export default (component) => {
  const run = () => window.chalktree.%s(component);
  if (window.chalktree) run();
  else window.addEventListener("chalktree", run, { once: true });
}"""


def mount(name: str, **how: Any) -> Any:
    """`library` brings the styles and `host.js`; any other name is one of that file's functions."""
    return _registered(name, runtime_number())(**how)


@cache
def _registered(name: str, _runtime: int) -> Any:
    js = LIBRARY % library_name() if name == "library" else WHEN_LOADED % name
    return st.components.v2.component(f"chalktree_{name}", js=js, isolate_styles=False)
