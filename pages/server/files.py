"""What every browser loads: the page, Streamlit's scripts and fonts, and Chalktree's own script.

Streamlit reads its files anew for each visitor and sends them uncompressed, and finds out which scripts a page needs
one after another. Here each is compressed once, and the page asks for them together.
"""

import asyncio
import gzip
import json
import mimetypes
from dataclasses import dataclass
from functools import cache
from hashlib import blake2s
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from engine.render.frames import board_script, board_styles

from . import internals

COMMON = Path(__file__).parents[1] / "common"
SCRIPTS = "browser-store.js", "keeper.js", "study.js", "shell.js", "path.js", "host.js"
STYLES = "page.css", "study.css", "path.css"
FIRST_ELEMENTS = "BidiComponent", "Html", "Button", "ButtonGroup", "Selectbox"
"""Those of the landing page that Streamlit loads on demand."""
TYPES = mimetypes.MimeTypes()
"""Python's own list. That of Windows may call a script plain text."""
FOR_GOOD = "public, immutable, max-age=31536000"
"""A file's name changes with its content."""
LOAD_NEXT = """<link rel="modulepreload" crossorigin href="./files/%s" id="main-script">
<script>
  // These come while the main script is starting, and do not slow its download.
  document.getElementById("main-script").onload = () => {
    for (const href of %s) {
      const kind = href.endsWith(".js") ? { rel: "modulepreload" } : { rel: "preload", as: "font" };
      document.head.append(Object.assign(document.createElement("link"), { href, crossOrigin: "", ...kind }));
    }
  };
</script>
"""


@dataclass(frozen=True)
class File:
    content: bytes
    kind: str | None
    packed: bytes | None

    @classmethod
    def of(cls, content: bytes, name: str) -> "File":
        """In gzip, since browsers take nothing better over plain HTTP. A font is compressed already."""
        if name.endswith(".woff2"):
            return cls(content, "font/woff2", None)
        return cls(content, TYPES.guess_type(name)[0], gzip.compress(content, mtime=0))

    def response(self, request: Request, keep: str) -> Response:
        headers = {"cache-control": keep, "vary": "accept-encoding"}
        if self.packed and "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self.packed, 200, headers | {"content-encoding": "gzip"}, self.kind)
        return Response(self.content, 200, headers, self.kind)


_ready: dict[str, File] = {}


def base_path() -> str:
    """Where the app is served, between slashes."""
    return f"/{str(st.get_option('server.baseUrlPath')).strip('/')}/".replace("//", "/")


async def serve_page(request: Request) -> Response:
    return _page().response(request, "no-cache")


async def serve_file(request: Request) -> Response:
    name = request.path_params["name"]
    file = _ready.get(name) or await asyncio.to_thread(_file, name)
    return file.response(request, FOR_GOOD) if file else Response(status_code=404)


def prepare() -> None:
    for name in internals.main_script(), *_next_files():
        _file(name)


@cache
def library_name() -> str:
    return f"chalktree.{blake2s(_library(), digest_size=6).hexdigest()}.js"


@cache
def _library() -> bytes:
    """The styles go last in the document, to prevail over Streamlit's."""
    script, styles = ("".join((COMMON / name).read_text("utf-8") for name in names) for names in (SCRIPTS, STYLES))
    style = json.dumps({"textContent": board_styles() + styles})
    start = f'document.body.append(Object.assign(document.createElement("style"), {style}));'
    return f"const BASE_PATH = {json.dumps(base_path())};\n{start}\n{board_script()}{script}".encode()


def _file(name: str) -> File | None:
    if name not in _ready:
        if name == library_name():
            _ready[name] = File.of(_library(), name)
        elif path := internals.static_files().get(name):
            _ready[name] = File.of(path.read_bytes(), name)
    return _ready.get(name)


@cache
def _next_files() -> list[str]:
    return [library_name(), *internals.scripts_of(FIRST_ELEMENTS), internals.text_font()]


@cache
def _page() -> File:
    hints = LOAD_NEXT % (internals.main_script(), json.dumps([f"./files/{name}" for name in _next_files()]))
    return File.of(internals.page_with(hints, folder="files", title="Chalktree").encode(), "index.html")
