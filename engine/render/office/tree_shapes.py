"""A `Diagram` as shapes. A slide cannot be zoomed, so it draws only as much of a tree as can be read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest

import numpy as np

from ...explain.blocks import Diagram
from ...explain.names import branch_label, size_of
from ...explain.terms import count
from ...learn.tree import Node
from ...messages import Message
from ..dot import FAINT, NAMED_CLASSES, node_words
from ..style import ACCENT, class_colour, tint
from .drawing import Area, Box, Path, Pen, Shape, label
from .measure import Extent, shortened, wrapped
from .runs import CUT, INK, SOFT, WHITE, Run, Runs, RunWriter, runs_in, sign_of, styled

LARGEST, SMALLEST, CAPTION = 18, 10, 13
"""Sizes of type, in points. Every other length here is in ems."""
SMALL_PRINT, WIDEST, SIDE_GAP, EDGE, PADDING = 0.85, 9, 0.45, 1.2, 0.4
MOST_NODES, BRIEF_UP_TO = 70, 30


@dataclass(frozen=True)
class _Card:
    """What a node says, and what the branch to it says."""

    lines: tuple[tuple[Runs, float], ...]
    extent: Extent
    branch: Runs
    branch_extent: Extent


@dataclass(frozen=True)
class _Layout:
    cards: dict[int, _Card]
    places: dict[int, tuple[float, float]]
    """The middle of each node's top."""
    extent: Extent

    def size_in(self, area: Area) -> float:
        return min(LARGEST, area.width / self.extent.width, area.height / self.extent.height)


def tree_shapes(diagram: Diagram, area: Area, write: RunWriter) -> list[Shape]:
    room = _below_caption(area) if diagram.caption else area
    layout = _readable(diagram, room, write)
    caption, left_out = diagram.caption, len(layout.cards) < diagram.tree.n_nodes
    if diagram.whole and left_out and not caption:
        layout = _readable(diagram, room := _below_caption(area), write)
        caption = Message("export.folded", count=len(layout.cards), whole=diagram.tree.n_nodes)
    shapes = list(_drawn(diagram, layout, room))
    if caption:
        shapes.append(label(write.runs(caption), CAPTION, (area.middle, area.top), area, colour=SOFT))
    return shapes


def n_drawn(diagram: Diagram, area: Area, write: RunWriter) -> int:
    return len(_readable(diagram, _below_caption(area) if diagram.caption else area, write).cards)


def born_in(diagram: Diagram) -> set[int]:
    return set(diagram.shown) - set(diagram.marks.get("hidden", ()))


def _below_caption(area: Area) -> Area:
    return area._replace(top=area.top + 1.6 * CAPTION, height=area.height - 1.6 * CAPTION)


def _readable(diagram: Diagram, area: Area, write: RunWriter) -> _Layout:
    """The nodes do without their counts if that makes room for all of them."""
    full, n_born = _most_of(diagram, area, write, with_counts=True), len(born_in(diagram))
    if len(full.cards) == n_born or n_born > BRIEF_UP_TO:
        return full
    brief = _most_of(diagram, area, write, with_counts=False)
    return brief if len(brief.cards) == n_born else full


def _most_of(diagram: Diagram, area: Area, write: RunWriter, with_counts: bool) -> _Layout:
    """The way to the focus comes first, then the heaviest nodes. Of a way that is too long, the top is left out."""
    tree, born = diagram.tree, born_in(diagram)
    card = cache(lambda index, is_folded: _card(diagram, tree[index], is_folded, with_counts, write))
    families: dict[int, list[int]] = {index: [] for index in born}
    for index in sorted(born - {diagram.shown[0]}):
        families.get(int(tree.parent[index]), []).append(index)

    def laid_out(top: int, opened: list[int], most: int = MOST_NODES) -> _Layout:
        children = {index: _some(families[index], way, most) for index in opened}
        nodes = [top, *(child for family in children.values() for child in family)]
        cards = {index: card(index, len(children.get(index, ())) < tree.children.count[index]) for index in nodes}
        return _layout(top, children, cards)

    end = diagram.focus if diagram.focus in born else next(iter(diagram.marks.get("now", ())), diagram.shown[0])
    way = [node.index for node in tree[end].lineage if node.index in born] or [diagram.shown[0]]
    opened = [index for index in way if families[index]] or way
    while len(opened) > 1 and laid_out(opened[0], opened).size_in(area) < SMALLEST:
        opened.pop(0)
    top, most = opened[0], len(families[opened[0]])
    if (layout := laid_out(top, opened)).size_in(area) < SMALLEST:
        while most > 2 and (layout := laid_out(top, opened, most)).size_in(area) < SMALLEST:
            most -= 1
        return layout if most > 2 else laid_out(top, opened, 2)
    path, tried = set(diagram.marks.get("path", ())), set(opened)
    while waiting := [index for index in layout.cards if families[index] and index not in tried]:
        index = max(waiting, key=lambda index: (index in path, tree[index].weight))
        tried.add(index)
        larger = laid_out(top, [*opened, index])
        if len(larger.cards) <= MOST_NODES and larger.size_in(area) >= SMALLEST:
            layout, opened = larger, [*opened, index]
    return layout


def _some(family: list[int], way: list[int], most: int) -> list[int]:
    return sorted(sorted(family, key=lambda index: index not in way)[:most])


def _card(diagram: Diagram, node: Node, is_folded: bool, with_counts: bool, write: RunWriter) -> _Card:
    is_pending, data = node.index in diagram.marks.get("pending", ()), node.tree.data
    title, notes = node_words(node, write, is_folded and not is_pending)
    small = [runs_in(note) for note in notes]
    if node.weight and not data.is_regression:
        small[0] = _counts(node, write)
    elif is_pending:  # a numeric leaf has other small print than a split, which would tell them apart
        small = [write.runs(size_of(node))]
    lines = [(styled(runs_in("?" if is_pending else title), bold=True), 1.0)]
    lines += ((runs, SMALL_PRINT) for runs in (small if with_counts else small[1:]) if runs)
    lines = [(shortened(runs, size, WIDEST, 2), size) for runs, size in lines]
    extents = [wrapped(runs, size, WIDEST) for runs, size in lines]
    width, height = max(2, *(each.width for each in extents)), sum(each.height for each in extents)
    branch = write.runs(branch_label(data, node.parent.split, node.branch)) if node.parent else ()
    branch = shortened(branch, 1, WIDEST, 2)
    if node.parent and diagram.weights.get(node.index, 1) != 1:
        branch += Run(" ("), *write.runs(diagram.weights[node.index]), Run(")")
    return _Card(tuple(lines), Extent(width + 2 * PADDING, height + PADDING), branch, wrapped(branch, 1, WIDEST))


def _counts(node: Node, write: RunWriter) -> Runs:
    """The classes go by their signs, which take a fraction of their names' room."""
    present, short = node.counts.nonzero()[0], RunWriter(replace(write.style, decimals=1))
    named = np.sort(present[np.argsort(-node.counts[present], kind="stable")[:NAMED_CLASSES]]).tolist()
    counts = [f"{sign_of(index)}{short.inline(count(node.counts[index]))}" for index in named]
    return runs_in(" ".join([*counts, "…"] if len(present) > len(named) else counts))


def _layout(top: int, children: dict[int, list[int]], cards: dict[int, _Card]) -> _Layout:
    """Each subtree moves up to its left neighbour until they touch on some level, and a parent is above the middle."""
    offsets, levels = {top: 0.0}, [[top]]

    def outline(index: int) -> list[tuple[float, float]]:  # it recurses only as deep as a slide is tall
        below: list[tuple[float, float]] = []
        family = children.get(index, [])
        for child in family:
            own = outline(child)
            at = offsets[child] = max(
                (was[1] + SIDE_GAP - new[0] for was, new in zip(below, own, strict=False)), default=0
            )
            own = [(left + at, right + at) for left, right in own]
            below = [((was or new)[0], (new or was)[1]) for was, new in zip_longest(below, own)]
        middle = (offsets[family[0]] + offsets[family[-1]]) / 2 if family else 0
        offsets.update({child: offsets[child] - middle for child in family})
        half = max(cards[index].extent.width, cards[index].branch_extent.width + PADDING if index != top else 0) / 2
        return [(-half, half), *((left - middle, right - middle) for left, right in below)]

    lefts, rights = zip(*outline(top), strict=True)
    across, places, down = {top: -min(lefts)}, dict[int, tuple[float, float]](), 0.0
    for level in levels:
        if level != [top]:
            down += EDGE + max(cards[index].branch_extent.height for index in level)
        places |= {index: (across[index], down) for index in level}
        down += max(cards[index].extent.height for index in level)
        following = {child: across[index] + offsets[child] for index in level for child in children.get(index, ())}
        across |= following
        levels += [list(following)] if following else []
    return _Layout(cards, places, Extent(max(rights) - min(lefts), down))


def _drawn(diagram: Diagram, layout: _Layout, area: Area) -> Iterator[Shape]:
    size, tree = layout.size_in(area), diagram.tree
    left = area.middle - size * layout.extent.width / 2
    # Height that is left over makes the branches longer.
    levels = sorted({down for _, down in layout.places.values()})
    stretch = min((area.height / size - layout.extent.height) / len(levels), 1.5 * EDGE)
    top = area.top + (area.height - size * (layout.extent.height + stretch * (len(levels) - 1))) / 2

    def placed(index: int, extent: Extent, rise: float = 0) -> Area:
        across, down = layout.places[index]
        corner = left + size * (across - extent.width / 2), top + size * (down + stretch * levels.index(down) - rise)
        return Area(*corner, size * extent.width, size * extent.height)

    for index, card in layout.cards.items():
        node, marks = tree[index], {mark for mark, nodes in diagram.marks.items() if index in nodes}
        ink = FAINT if "faint" in marks else INK
        if node.parent and node.parent.index in layout.cards:
            above = placed(node.parent.index, layout.cards[node.parent.index].extent)
            width, height = card.branch_extent
            words = placed(index, Extent(width + PADDING, height), rise=height)
            pen = Pen(ACCENT, 2) if "path" in marks else Pen(FAINT if "faint" in marks else SOFT)
            yield Path(((above.middle, above.bottom), (words.middle, words.top)), pen)
            yield Box(words, paragraphs=((card.branch, size),), colour=ink)
        is_folded = "pending" not in marks and any(child.index not in layout.cards for child in node.children)
        pen = Pen(ACCENT, 1.75) if "path" in marks else Pen(ink)
        pen = Pen(CUT, 1.75) if "cut" in marks else pen
        is_dashed = is_folded or "cut" in marks or bool(tree.root.weight and not node.weight)
        is_lit = index == diagram.focus or "now" in marks
        pen = Pen(ACCENT if is_lit and "cut" not in marks else pen.colour, 3 if is_lit else pen.width, is_dashed)
        fill = tint("#999999" if tree.data.is_regression else class_colour(node.label))
        fill = fill if node.is_leaf and not marks & {"pending", "faint"} else WHITE
        lines = tuple((runs, size * own) for runs, own in card.lines)
        yield Box(placed(index, card.extent), fill, pen, "roundRect", lines, colour=ink)
