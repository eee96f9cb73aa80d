"""Trees laid out by the Graphviz that pygraphviz brings along."""

import atexit
import io
import os
import re
import tempfile
import threading
from contextlib import redirect_stderr
from functools import cache
from html import escape
from pathlib import Path
from types import ModuleType
from typing import Literal

from cachetools import LRUCache

from ..explain.blocks import Diagram
from ..explain.folding import visible
from ..learn.tree import Tree
from .dot import DEFAULTS, drawn_nodes
from .style import Style

Format = Literal["svg", "png", "pdf"]
FONTS = Path(__file__).parent / "fonts"
PICTURED_NODES = 1000
"""A downloaded picture folds what is beyond this."""
LAYOUTS_KEPT = 16

_one_at_a_time = threading.RLock()  # Graphviz keeps global state


def whole(tree: Tree, most: int | None = PICTURED_NODES) -> Diagram:
    return Diagram(tree, tuple(tree.nodes.tolist()) if most is None else visible(tree, most=most))


def picture(diagram: Diagram, style: Style, form: Format, marked: bool = True) -> bytes:
    # A bitmap is shrunk to fit 60 inches, since Cairo cannot make one much larger.
    sizing = {"dpi": "144", "size": "60,60"} if form == "png" else {}
    with _one_at_a_time:
        # Built in memory: pygraphviz would pass DOT text through a file, and users' labels stay off the disk.
        graph = _pygraphviz().AGraph(name="tree", directed=True)
        for name, defaults in DEFAULTS.items():
            getattr(graph, name).update(defaults)
        graph.graph_attr.update(sizing, splines="line", ranksep="0.16" if len(diagram.shown) <= 24 else "0.3")
        for node in drawn_nodes(diagram, style, marked):
            graph.add_node(node.name, **node.look)
            if node.parent:
                # Graphviz sets a label beside its edge, where the next edge crosses it. A bare node stands on the edge.
                sign, own = f"to_{node.name}", {"id": node.edge["id"]}
                graph.add_node(sign, **node.edge, shape="plain", style="solid", fontsize="16")
                graph.add_edge(node.parent, sign, **own, arrowhead="none", tailport="s", headport="n")
                graph.add_edge(sign, node.name, **own, weight="20")
        with redirect_stderr(io.StringIO()):  # its warning that a thousand nodes may take long
            drawn: bytes = graph.draw(format=form, prog="dot")
        graph.close()
    return drawn


def inline_svg(diagram: Diagram, style: Style, marked: bool = False) -> str:
    """An SVG element to put in a page, with each node's number in `data-node`."""
    if marked:
        return _for_a_page(picture(diagram, style, "svg"))
    key = diagram.shown, style.language, style.decimals
    with _one_at_a_time:
        layouts: LRUCache[object, str] = diagram.tree.remembered("layouts", lambda: LRUCache(LAYOUTS_KEPT))
        if key not in layouts:
            layouts[key] = _for_a_page(picture(diagram, style, "svg", marked=False))
        return layouts[key]


def _for_a_page(svg: bytes) -> str:
    text = svg.decode()
    text = re.sub(r'<!--.*?-->|<title>.*?</title>|\n| font-family="[^"]*"', "", text[text.index("<svg") :])
    text = re.sub(r'<polygon fill="white" stroke="none"[^>]*>', "", text, count=1)
    text = re.sub(r'<g id="(node|edge)(\d+)" class="[^"]*"', r'<g data-node="\2" class="\1"', text)
    return text.replace('<g id="graph0"', "<g", 1)


@cache
def _pygraphviz() -> ModuleType:
    """Add the bundled Chinese font to the machine's, which fontconfig allows only through a file named beforehand."""
    system = os.environ.get("FONTCONFIG_FILE", "/etc/fonts/fonts.conf")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".conf", delete=False) as settings:
        settings.write(
            f'<fontconfig><include ignore_missing="yes">{escape(system)}</include><dir>{escape(str(FONTS))}</dir>'
            '<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>'
        )
    atexit.register(Path(settings.name).unlink, missing_ok=True)
    os.environ["FONTCONFIG_FILE"] = settings.name
    import pygraphviz

    # On first use, its older fontconfig grumbles about the machine's newer sample files.
    with Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(2), "wb") as errors:
        os.dup2(nowhere.fileno(), 2)
        try:
            pygraphviz.AGraph({"font": {}}).draw(format="svg", prog="dot")
        finally:
            os.dup2(errors.fileno(), 2)
    module: ModuleType = pygraphviz
    return module
