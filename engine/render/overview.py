"""All of a large tree at a glance: each branch as thick as its rows, in the colour of their largest class."""

from dataclasses import dataclass

import numpy as np

from ..data.dataset import Floats
from ..learn.tree import Tree, likeliest
from .style import ACCENT, class_colour

FROM_NODES = 32
"""A smaller tree is its own overview."""
WIDTH, HEIGHT = 240, 100
THICKEST, THINNEST = 14, 0.5
FALLEN = -1


@dataclass(frozen=True)
class Overview:
    svg: str
    places: Floats
    """Each node's, across and down, from 0 to 1."""


def overview(tree: Tree, kept: Tree | None = None) -> Overview:
    """The branches that `kept` lacks are grey."""
    places: Floats = tree.remembered("places", lambda: _places(tree))
    below = tree.nodes[1:]
    labels = likeliest(tree.answers[below, : tree.answerable], tree.recipe.tolerance)  # all 0 for a numeric target
    if kept is not None:
        labels[kept.place[below] < 0] = FALLEN
    shares = tree.summary.weight[below] / (tree.root.weight or 1)
    thickness = (shares * THICKEST / THINNEST).round().clip(min=1)
    ends = (np.hstack([places[tree.parent[below]], places[below]]) * [WIDTH, HEIGHT, WIDTH, HEIGHT]).round()
    strokes: dict[tuple[int, int], list[str]] = {}
    # Branches that would fall on the same pixels are drawn once.
    for width, label, *line in np.unique(np.column_stack([thickness, labels, ends]).astype(int), axis=0).tolist():
        strokes.setdefault((width, label), []).append("M{} {}L{} {}".format(*line))

    def colour(label: int) -> str:
        return "#99999955" if label == FALLEN else ACCENT if tree.data.is_regression else class_colour(label)

    paths = "".join(
        f'<path d="{"".join(lines)}" stroke="{colour(label)}" stroke-width="{width * THINNEST}"/>'
        for (width, label), lines in strokes.items()
    )
    return Overview(f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" preserveAspectRatio="none">{paths}</svg>', places)


def _places(tree: Tree) -> Floats:
    """A node stands above the middle of its leaves, which are evenly spaced."""
    leaves = tree.leaves_below
    left, depth = np.zeros((2, len(leaves)))
    for number, level in enumerate(tree.levels[1:], 1):
        earlier, parents = leaves[level].cumsum() - leaves[level], tree.parent[level]
        eldest = tree.place[tree.children.first[parents]] - tree.place[level[0]]
        left[level], depth[level] = left[parents] + earlier - earlier[eldest], number
    return np.column_stack([(left + leaves / 2) / leaves[0], depth / tree.depth])
