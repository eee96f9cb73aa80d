"""Where a step's parts go on a slide: its pictures on the left, and its arithmetic on the right."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...explain.blocks import Beside, Block, Diagram, Grid, Link, Plane, Say, Slide, Sorting, Strip
from ...messages import Message
from ..style import Style
from .dot_shapes import plane_shapes
from .drawing import Area
from .measure import Extent
from .pieces import GAP, PICTURE_TYPE, Compositor, Figure, Item, Piece, stacked
from .tree_shapes import born_in, n_drawn

SLIDE = Extent(960, 540)
BODY = Area(36, 92, 888, 408)
NARROW, WIDE, GUTTER = 340, 480, 24
"""The widths of the pictures, and of the space beside them."""
SIZES, SIZE_WHEN_CONTINUED, SIZE_OF_EXTRAS = (20, 18, 16, 15, 14, 13), 15, 13
PICTURE_GAP = 12
TALLEST_NODE, TALLEST_SPLIT = 290, 370

Picture = Sorting | Strip | Diagram | Plane


def arranged(slide: Slide, style: Style) -> list[tuple[Item, ...]]:
    """One slide's items if smaller type can make them fit, and otherwise those of several."""
    pictures, (needed, extras) = _pictures(slide), _sorted_out(slide)
    blocks = [block for block in (*needed, *extras) if not any(block is picture for picture in pictures)]
    blocks.sort(key=lambda block: _place(block, slide))
    needed = [block for block in blocks if any(block is each for each in needed)]
    for width, size in _attempts(slide, bool(pictures)):
        column = _column(width)
        compose = Compositor(style, size, Extent(column.width, column.height))
        pieces = {id(block): compose.pieces(block) for block in needed}
        spare = column.height + GAP * size - sum(_height(own, size) for own in pieces.values())
        if spare >= 0:
            break
    else:
        return _continued(needed, pictures, width, style)
    small = Compositor(style, SIZE_OF_EXTRAS, compose.room)
    for block in blocks:
        if id(block) not in pieces:
            own = (compose if isinstance(block, Say) else small).pieces(block)
            if _height(own, size) <= spare:
                pieces[id(block)], spare = own, spare - _height(own, size)
    shown = [piece for block in blocks for piece in pieces.get(id(block), ())]
    text = stacked(shown, GAP * size + min(spare / max(len(shown), 1), 0.4 * size)).at(column.left, column.top)
    return [(*_figures(pictures, width, compose), *text)]


def _place(block: Block, slide: Slide) -> int:
    return next((place for place, own in enumerate(slide.blocks) if own is block), len(slide.blocks))


def _sorted_out(slide: Slide) -> tuple[list[Block], list[Block]]:
    """What has to be shown, and what is shown if there is room."""
    needed, extras = list[Block](), list[Block]()
    for block in slide.blocks:
        if not is_for_the_board(block):
            (extras if isinstance(block, Say) and block.role == "aside" else needed).append(block)
    for block in slide.aside:
        if isinstance(block, Grid) and block.repeats_table:
            here = tuple(line for line in block.lines if line.mark != "faint")
            extras += [replace(block, lines=here)] if here and slide.where else []
        else:
            (extras if slide.task or (isinstance(block, Say) and block.role == "aside") else needed).append(block)
    return needed, extras


def is_for_the_board(block: Block) -> bool:
    """A bare link, or the count of the nodes that the board draws, which are more than a slide's."""
    match block:
        case Say(message=Link() | (Link(),) | Message(key="export.folded")):
            return True
    return False


def _pictures(slide: Slide) -> list[Picture]:
    """The two that tell most, or else all of a step's trees. Beside its rows, a lone root tells nothing."""
    if slide.picture is None:
        return [*slide.diagrams, *([slide.plane] if slide.plane and len(slide.diagrams) < 2 else [])]
    strips = (block for block in slide.blocks if isinstance(block, Strip))
    trees = (diagram for diagram in slide.diagrams if len(born_in(diagram)) > 1)
    pictures: list[Picture] = [slide.picture, *strips, *trees, *([slide.plane] if slide.plane else [])]
    return pictures[:2]


def _attempts(slide: Slide, has_pictures: bool) -> list[tuple[float, float]]:
    """Widths of the pictures with sizes of type, the best first. Steps that have arithmetic share one width."""
    if not has_pictures:
        return [(0, size) for size in SIZES]
    if slide.task or (slide.picture and slide.picture.branches):
        return [(NARROW, size) for size in SIZES[1:]]
    return [*((WIDE, size) for size in SIZES[1:4]), *((NARROW, size) for size in SIZES[2:])]


def _column(pictures_width: float) -> Area:
    taken = pictures_width + GUTTER if pictures_width else 0
    return BODY._replace(left=BODY.left + taken, width=BODY.width - taken)


def _height(pieces: Sequence[Piece], size: float) -> float:
    return sum(piece.height + GAP * size for piece in pieces)


def _across(pictures: Sequence[Picture], width: float, compose: Compositor) -> int:
    """Several trees stand in as many columns as show the most of them."""
    trees = [picture for picture in pictures if isinstance(picture, Diagram)]
    if len(trees) < 2:
        return 1

    def shown(across: int) -> int:
        area = Area(0, 0, (width + PICTURE_GAP) / across, (BODY.height + PICTURE_GAP) / -(-len(trees) // across))
        return sum(n_drawn(tree, area.inset(PICTURE_GAP / 2, PICTURE_GAP / 2), compose.words) for tree in trees)

    fewest = math.isqrt(len(trees))
    return max(fewest, fewest + 1, key=shown)


def _figures(pictures: Sequence[Picture], width: float, compose: Compositor) -> Iterator[Figure]:
    across = _across(pictures, width, compose)
    shares = [1.0] * -(-len(pictures) // across)
    if len(pictures) == 2 and isinstance(first := pictures[0], Sorting):
        shares = [1.5 if first.branches and first.measure else 0.75, 1]
    elif len(pictures) == 2 and isinstance(pictures[1], Plane):
        shares = [1.4, 1]
    gap = PICTURE_GAP
    unit, each = (BODY.height + gap) / (sum(shares) or 1), (width + gap) / across
    for place, picture in enumerate(pictures):
        line, column = divmod(place, across)
        area = Area(
            BODY.left + column * each, BODY.top + unit * sum(shares[:line]), each - gap, unit * shares[line] - gap
        )
        if isinstance(picture, Plane):
            shapes = plane_shapes(picture, Area(0, 0, area.width, area.height), PICTURE_TYPE, compose.words)
            yield Figure(area, shapes, compose.plain.inline(picture.axes))
        elif isinstance(picture, Sorting):
            tallest = TALLEST_SPLIT if picture.branches else TALLEST_NODE
            yield compose.figure(picture, area._replace(height=min(area.height, tallest)))
        else:
            yield compose.figure(picture, area)


def _continued(
    blocks: Sequence[Block], pictures: Sequence[Picture], width: float, style: Style
) -> list[tuple[Item, ...]]:
    """Each slide has the pictures, so that the arithmetic is never without what it is about."""
    column, size = _column(width), SIZE_WHEN_CONTINUED
    compose = Compositor(style, size, Extent(column.width, column.height))
    figures = tuple(_figures(pictures, width, compose))
    pieces = [piece for block in blocks for piece in compose.pieces(block)]
    return [figures + page.at(column.left, column.top) for page in _pages(pieces, size)]


def table_slides(slide: Slide, style: Style) -> Iterator[tuple[Item, ...]]:
    """The learner's table, from a step that introduces it, whole or in halves, in large type on one slide."""
    for grid in (block for block in slide.aside if isinstance(block, Grid) and block.repeats_table and not slide.where):
        half = -(-len(grid.lines) // 2)
        halves = Beside((replace(grid, lines=grid.lines[:half]), replace(grid, lines=grid.lines[half:])))
        ways: list[tuple[int, Block]] = [
            *product(SIZES[:-1], [grid]),
            *product(SIZES[1:], [halves]),
            *product((13, 11), [grid]),
        ]
        for size, way in ways:
            compose = Compositor(style, size, Extent(BODY.width, BODY.height + 2 * size))
            if len(pieces := compose.pieces(way)) == 1:
                break
        yield from (piece.at(BODY.middle - piece.width / 2, BODY.top) for piece in pieces)


def _pages(pieces: Sequence[Piece], size: float) -> list[Piece]:
    pages: list[list[Piece]] = [[]]
    for piece in pieces:
        if pages[-1] and _height(pages[-1], size) + piece.height > BODY.height:
            pages.append([])
        pages[-1].append(piece)
    return [stacked(page, GAP * size) for page in pages]
