"""Trees laid out by the Graphviz that pygraphviz brings along."""

import re
import threading
from typing import Literal

from cachetools import LRUCache

from ..explain.blocks import Diagram
from ..explain.folding import visible
from ..learn.tree import Tree
from .dot import DEFAULTS, drawn_nodes
from .layout import Graph, draw, draw_in_another_process
from .style import Style

Format = Literal["svg", "png", "pdf"]
QUICK_NODES = {"svg": 250, "png": 20}
"""So many are drawn in well under a tenth of a second."""
PICTURED_NODES = 1000
"""A downloaded picture folds what is beyond this."""
LAYOUTS_KEPT = 16
SIGN = {"shape": "none", "style": "solid", "fontsize": "16", "margin": "0.05,0", "width": "0", "height": "0"}

_layouts_lock = threading.Lock()


def whole(tree: Tree, most: int | None = PICTURED_NODES) -> Diagram:
    return Diagram(tree, tuple(tree.nodes.tolist()) if most is None else visible(tree, most=most))


def picture(diagram: Diagram, style: Style, form: Format, marked: bool = True) -> bytes:
    # A bitmap is shrunk to fit 60 inches, since Cairo cannot make one much larger.
    sizing = {"dpi": "144", "size": "60,60"} if form == "png" else {}
    spacing = {"splines": "line", "ranksep": "0.16" if len(diagram.shown) <= 24 else "0.3"}
    graph = Graph(defaults=DEFAULTS | {"graph_attr": DEFAULTS["graph_attr"] | sizing | spacing}, nodes=[], edges=[])
    for node in drawn_nodes(diagram, style, marked):
        graph["nodes"].append((node.name, node.look))
        if node.parent:
            # Graphviz sets a label beside its edge, where the next edge crosses it. A bare node stands on the edge.
            sign, own = f"to_{node.name}", {"id": node.edge["id"]}
            graph["nodes"].append((sign, node.edge | SIGN))
            graph["edges"].append((node.parent, sign, own | {"arrowhead": "none", "tailport": "s", "headport": "n"}))
            graph["edges"].append((sign, node.name, own | {"weight": "20"}))
    is_quick = len(diagram.shown) <= QUICK_NODES.get(form, 0)
    return draw(graph, form) if is_quick else draw_in_another_process(graph, form)


def inline_svg(diagram: Diagram, style: Style, marked: bool = False) -> str:
    """An SVG element to put in a page, with each node's number in `data-node`."""
    if marked:
        return _for_a_page(picture(diagram, style, "svg"))
    key = diagram.shown, style.language, style.decimals, style.glossary
    with _layouts_lock:
        layouts: LRUCache[object, str] = diagram.tree.remembered("layouts", lambda: LRUCache(LAYOUTS_KEPT))
        svg = layouts.get(key)
    if svg is None:
        svg = _for_a_page(picture(diagram, style, "svg", marked=False))
        with _layouts_lock:
            layouts[key] = svg
    return svg


def _for_a_page(svg: bytes) -> str:
    text = svg.decode()
    text = re.sub(r'<!--.*?-->|<title>.*?</title>|\n| font-family="[^"]*"', "", text[text.index("<svg") :])
    text = re.sub(r'<polygon fill="white" stroke="none"[^>]*>', "", text, count=1)
    text = re.sub(r'<g id="(node|edge)(\d+)" class="\w*([^"]*)"', r'<g data-node="\2" class="\1\3"', text)
    return text.replace('<g id="graph0"', "<g", 1)
