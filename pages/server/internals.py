"""Every use of what Streamlit and Starlette do not promise. Check each before upgrading them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import file_util, runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def keep_uploads_off_the_disk() -> None:
    """Starlette would spool any upload over 1 MB to a temporary file. At 0 it never does."""
    MultiPartParser.spool_max_size = 0


def forget_upload(file_id: str) -> None:
    """Streamlit would hold every upload until its tab is closed."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def forget_closed_tabs() -> None:
    """Streamlit holds the last closed tab until another closes, and its widgets hold its tables."""
    manager: Any = runtime.get_instance()._session_mgr
    with manager._storage_lock:
        closed = [tab.session for _, tab in manager._session_storage._cache.expire()]
    for session in closed:
        session._session_state = type(session.session_state)()


def changes_in_a_partial_run() -> list[str] | None:
    """The widgets that have changed, if only a fragment is running.

    The browser sends a click elsewhere along with a fragment's own news if they come together, and the page never runs.
    """
    context: Any = get_script_run_ctx()
    if not context.fragment_ids_this_run:
        return None
    widgets = context.session_state._state
    return [widget for widget in widgets._new_widget_state.states if widgets._widget_changed(widget)]


def runtime_number() -> int:
    """Components are registered with a runtime, and each of Streamlit's `AppTest`s has its own."""
    return id(runtime.get_instance())


@cache
def static_files() -> dict[str, Path]:
    """The files of Streamlit's front end, by their folder and name."""
    root = Path(file_util.get_static_dir()) / "static"
    return {path.relative_to(root).as_posix(): path for path in root.glob("*/*")}


def main_script() -> str:
    return str(re.findall(r'<script type="module" crossorigin src="\./static/([^"]+)"', _page())[0])


def text_font() -> str:
    return str(re.findall(r'href="\./static/([^"]+\.woff2)"', _page())[0])


def scripts_of(elements: Iterable[str]) -> list[str]:
    """The scripts that draw these kinds of element, with all that they import, but for what the page has anyway."""
    files = static_files()
    found = [next(name for name in files if name.startswith(f"js/{element}.")) for element in elements]
    for name in found:  # which grows meanwhile
        for imported in re.findall(r'(?:from|import)"\./([^"]+\.js)"', files[name].read_text("utf-8")):
            if imported not in _page() and f"js/{imported}" not in found:
                found.append(f"js/{imported}")
    return found


def page_with(hints: str, folder: str, title: str) -> str:
    """Streamlit's page, loading from `folder`. The hints replace one for the font, which slows the main script."""
    page = re.sub(r'<link\s+rel="preload"[^>]*>', lambda _: hints, _page(), count=1)
    return page.replace('"./static/', f'"./{folder}/').replace("<title>Streamlit<", f"<title>{title}<")


@cache
def _page() -> str:
    return (Path(file_util.get_static_dir()) / "index.html").read_text("utf-8")
