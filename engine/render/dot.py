"""A `Diagram` in Graphviz's terms."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple

import graphviz
import numpy as np

from ..explain.blocks import Diagram
from ..explain.names import branch_label, label, prediction, size_of
from ..explain.terms import count, fine
from ..learn.tree import Node
from .style import ACCENT, Style, class_colour, tint
from .writer import Writer

FONT = "Noto Sans CJK SC"
Attributes = dict[str, str]
DEFAULTS: dict[str, Attributes] = {
    "graph_attr": {"nodesep": "0.11", "ranksep": "0.16", "pad": "0.12", "ordering": "out"},
    "node_attr": {"shape": "box", "style": "rounded,filled", "fontname": FONT, "margin": "0.08,0.04", "height": "0.3"},
    "edge_attr": {"fontname": FONT, "fontsize": "16", "color": "#667085", "arrowsize": "0.6"},
}
BAR_WIDTH = 44
LINE_LENGTH, NOTE_LENGTH, COUNTS_LENGTH = 20, 30, 18
NAMED_CLASSES = 3
INK, FAINT = "#1D2433", "#A6ADBB"


class Drawn(NamedTuple):
    """A node, with the edge that leads to it."""

    name: str
    look: Attributes
    parent: str | None
    edge: Attributes


def dot_source(diagram: Diagram, style: Style) -> str:
    graph = graphviz.Digraph("tree", **DEFAULTS)
    for node in drawn_nodes(diagram, style):
        graph.node(node.name, **node.look)
        if node.parent:
            graph.edge(node.parent, node.name, **node.edge)
    return str(graph.source)


def drawn_nodes(diagram: Diagram, style: Style, marked: bool = True) -> Iterator[Drawn]:
    """The viewer applies the marks itself, so that one layout serves many steps, and asks for none here."""
    tree, write = diagram.tree, Writer(style)
    marks = {mark: set(nodes) for mark, nodes in diagram.marks.items() if marked}
    shown = set(diagram.shown) - marks.get("hidden", set())
    for index in sorted(shown):
        node, own = tree[index], {mark for mark, nodes in marks.items() if index in nodes}
        decided, ink = "pending" not in own, FAINT if "faint" in own else INK
        folded = decided and any(child.index not in shown for child in node.children)
        fill = tint("#999999" if tree.data.is_regression else class_colour(node.label))
        look = {
            "id": f"node{index}",
            "color": ink,
            "fontcolor": ink,
            "label": _node_label(node, write, decided, folded),
        }
        look["fillcolor"] = fill if node.is_leaf and decided and "faint" not in own else "white"
        if marked and (index == diagram.focus or "path" in own):
            look |= {"color": ACCENT, "penwidth": "2.5"}
        if folded:
            look["class"] = "folded"
        if folded or "cut" in own or (tree.root.weight and not node.weight):
            look["style"] = "rounded,filled,dashed"

        if not node.parent or node.parent.index not in shown:
            yield Drawn(f"n{index}", look, None, {})
            continue
        words = write.inline(branch_label(tree.data, node.parent.split, node.branch))
        if marked and index in diagram.weights:
            words += f" ({write.inline(diagram.weights[index])})"
        edge = {"id": f"edge{index}", "label": f"<{_text(words)}>", "fontcolor": ink}
        yield Drawn(f"n{index}", look, f"n{node.parent.index}", edge)


def node_words(node: Node, write: Writer, folded: bool) -> tuple[str, list[str]]:
    """What a node says: its attribute or its answer, and the small print below that."""
    tree = node.tree
    title = write.inline(prediction(node) if node.is_leaf else node.column.name)
    if tree.data.is_regression:
        with_mean = write("tree.rows_and_mean", count=count(node.weight), mean=fine(node.mean))
        notes = [write.inline(size_of(node)) if node.is_leaf else with_mean]
        if tree.recipe.criterion.adds_up:
            notes = [write.inline(size_of(node)), write("ensemble.similarity", value=fine(-tree.impurity[node.index]))]
    else:
        notes = [_counts(node, write) if node.weight else _no_counts(node, write)]
    if folded:
        notes.append(write("tree.folded", count=int(tree.leaves_below[node.index])))
    return title, notes


def rows_in(node: Node, write: Writer) -> list[str]:
    """The lines of a node that tell only of its rows, and so nothing of what is worked out or decided there."""
    if node.tree.data.is_regression:
        return [write.inline(size_of(node))]
    counts = _narrowed(_counts(node, write)) if node.weight else [_no_counts(node, write)]
    return [line for part in counts for line in _lines(part, NOTE_LENGTH)]


def _node_label(node: Node, write: Writer, decided: bool, folded: bool) -> str:
    title, notes = node_words(node, write, folded)
    rows = [f'<font point-size="18">{_text(title if decided else "?")}</font>']
    if node.weight and not node.tree.data.is_regression:
        rows.append(_bar(node))
    if not node.tree.data.is_regression:
        notes[:1] = _narrowed(notes[0])
    rows += [f'<font point-size="13">{_text(note, NOTE_LENGTH)}</font>' for note in notes]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{cells}</table>>'


def _counts(node: Node, write: Writer) -> str:
    present = node.counts.nonzero()[0]
    named = np.sort(present[np.argsort(-node.counts[present], kind="stable")[:NAMED_CLASSES]])
    data = node.tree.data
    short = Writer(replace(write.style, decimals=write.style.decimals if data.worked_out else 1))
    parts = [f"{write.inline(label(data, index))}: {short.inline(count(node.counts[index]))}" for index in named]
    return ", ".join([*parts, "…"] if len(present) > len(named) else parts)


def _no_counts(node: Node, write: Writer) -> str:
    """A tree that was given with labels alone says nothing about rows."""
    return write("grow.no_rows") if node.tree.root.weight else ""


def _narrowed(counts: str) -> list[str]:
    """A line for each class if one for all is long, since a tree runs out of width long before height."""
    return [counts] if len(counts) <= COUNTS_LENGTH else counts.split(", ")


def _bar(node: Node) -> str:
    widths = np.diff((np.append(0, node.counts.cumsum()) / node.weight * BAR_WIDTH).round()).astype(int)
    cells = "".join(
        f'<td fixedsize="true" width="{width}" height="6" bgcolor="{class_colour(index)}"></td>'
        for index, width in enumerate(widths)
        if width
    )
    size = f'fixedsize="true" width="{BAR_WIDTH}" height="6"'
    return f'<table border="0" cellspacing="0" cellpadding="0" {size}><tr>{cells}</tr></table>'


def _text(words: str, line_length: int = LINE_LENGTH) -> str:
    """Graphviz reads backslashes even in HTML labels."""
    lines = _lines(words, line_length)
    return "<br/>".join(escape(line).replace("\\", "\\\\").replace("]", "&#93;") for line in lines) or "&#160;"


def _lines(words: str, line_length: int) -> list[str]:
    """The words wrapped, and without the control characters at which Graphviz's parser stops."""
    printable = re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", words)
    if len(printable) <= line_length:  # wrapping is slow, and few labels need it
        return [printable.rstrip()]
    return textwrap.wrap(printable, line_length, max_lines=6, placeholder="…", break_on_hyphens=False)
