"""The pictures of rows as shapes: what `render/dots.py` and `assets/dots.css` draw on the board."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from ...data.dataset import Floats
from ...explain.blocks import Dot, Inline, Plane, Sorting, Strip, Tray
from ...explain.terms import Term
from ...messages import Message
from ..dots import ONE_LANE, tray_widths
from ..style import ACCENT, PALETTE, class_colour, tint
from .drawing import Area, Box, Outline, Path, Pen, Point, Shape, apart, around, label
from .measure import LEADING, shortened, width_of, wrapped
from .runs import CUT, INK, SOFT, WHITE, Run, Runs, RunWriter, styled

OUTLINES: tuple[Outline, ...] = "ellipse", "rect", "triangle", "diamond", "flowChartMerge"
BAND, BAR, GAINED, LOST = "#EBEBED", "#A9ACB1", tint(ACCENT, 0.58), "#E4572E"
SMALLEST_TYPE = 8
PITCH = 1.25
"""From one dot to the next, in dots."""


def sorting_shapes(picture: Sorting, area: Area, size: float, write: RunWriter) -> list[Shape]:
    """One that is an aside stands among others, and does without its legend and its frame."""
    is_small, node, line = picture.role == "aside", picture.node, size * LEADING
    shapes: list[Shape] = []
    for words in picture.key:
        box = _sentence([write.runs(words)], area, 0.85 * size, at_top=True)
        shapes.append(box)
        area = area._replace(top=box.area.bottom + 2, height=area.bottom - box.area.bottom - 2)
    if not is_small and any(legend := _legend(picture, write)):
        box = _sentence(legend, area, 0.85 * size, at_top=False)
        shapes.append(box)
        area = area._replace(height=box.area.top - area.top - 4)

    name = write.runs(node.label) + (() if node.answer is None else (Run(" → "), *write.runs(node.answer)))
    chart = area._replace(top=area.bottom - 0.27 * area.height, height=0.27 * area.height)
    rest = area._replace(height=chart.top - area.top - 0.5 * size) if node.impurity else area
    top, trays = rest, list[Area]()
    if picture.branches:
        least = area.width * (0.7 if node.dots else 0.4)
        width = min(area.width, max(width_of(styled(name, True), size) + 2 * size, least))
        height = 1.3 * line + (0.22 * rest.height if node.dots else 0)
        top = Area(area.middle - width / 2, area.top, width, height)
        start = top.bottom + max(0.36 * (rest.bottom - top.bottom), 1.3 * line)
        widths = area.width * tray_widths(_shares(picture))
        trays = [
            Area(area.left + right - own + 1, start, own - 2, rest.bottom - start)
            for own, right in zip(widths.tolist(), accumulate(widths.tolist()), strict=True)
        ]
    holders = [(node, _below(top, 1.3 * line))] if node.dots else []
    for tray, own in zip(picture.branches, trays, strict=True):
        holders.append((tray, own if tray.answer is None else _below(own, line)))
    fitting = (_largest_dot(tray.dots, inside) for tray, inside in holders if tray.dots)
    dot = min([size * (1.35 if picture.branches else 2), *fitting])

    shapes += _branches(picture, top, trays, chart, size, write)
    shapes += [] if is_small else [Box(top, WHITE, Pen(ACCENT, 1.75), "roundRect")]
    shapes.append(label(styled(name, True), size, (top.middle, top.top + 0.15 * line), top))
    for tray, inside in holders:
        shapes += _dots(tray, inside, dot, is_faint=picture.falls_back and tray is not node)
    return [*shapes, *_bars(picture, chart, size, write)]


def _below(area: Area, height: float) -> Area:
    return area._replace(top=area.top + height, height=area.height - height)


def _sentence(parts: list[Runs], area: Area, size: float, at_top: bool) -> Box:
    """Its parts share a line if they can."""
    joined = tuple(run for part in parts for run in part)
    parts = (
        [joined] if width_of(joined, size) <= area.width else [shortened(part, size, area.width, 2) for part in parts]
    )
    height = sum(wrapped(part, size, area.width).height for part in parts)
    own = area._replace(top=area.top if at_top else area.bottom - height, height=height)
    return Box(own, paragraphs=tuple((part, size) for part in parts), align="l" if at_top else "ctr", colour=SOFT)


def _legend(picture: Sorting, write: RunWriter) -> list[Runs]:
    before = picture.node.impurity
    if picture.caption or before is None:
        return [write.runs(picture.caption or "")]
    if not (picture.after and picture.removed):
        return [write.runs(Message("picture.own_bar", measure=picture.measure))]
    has_excess = any(tray.impurity and tray.impurity.value > 1.005 * before.value for tray in picture.branches)
    lost = (Run("−\xa0"), Run("■", colour=LOST), Run("\xa0=\xa0")) if has_excess else ()
    removed = write.runs(Message("picture.removed", value=picture.removed))
    levels = (
        Run("-\xa0-\xa0", bold=True, colour=INK),
        *write.runs(Message("picture.before", measure=picture.measure, value=before)),
        Run("   ■\xa0", colour=BAR),
        *write.runs(Message("picture.after", value=picture.after)),
    )
    return [levels, (Run("   ■\xa0", colour=GAINED), *lost, *styled(removed, True, ACCENT))]


def _shares(picture: Sorting) -> Floats:
    weights = np.array([tray.weight.value for tray in picture.branches])
    shares: Floats = weights / (weights.sum() or 1)
    return shares


def _spans(picture: Sorting) -> list[tuple[float, float]]:
    """Where each branch's share of the rows starts and ends, from 0 to 1."""
    shares = _shares(picture).tolist()
    return [(end - share, end) for share, end in zip(shares, accumulate(shares), strict=True)]


def _branches(
    picture: Sorting, top: Area, trays: list[Area], chart: Area, size: float, write: RunWriter
) -> Iterator[Shape]:
    ink = BAR if picture.falls_back else INK
    for tray, own, (start, end) in zip(picture.branches, trays, _spans(picture), strict=True):
        foot = own.inset(min(0.5 * size, own.width / 4), 0)
        neck = [(top.left + top.width * (0.12 + 0.76 * share), top.bottom) for share in (start, end)]
        yield Path((*neck, (foot.right, own.top), (foot.left, own.top)), fill=BAND)
        if tray.impurity:
            mouth = [(chart.left + chart.width * share, chart.top) for share in (end, start)]
            yield Path(((foot.left, own.bottom), (foot.right, own.bottom), *mouth), fill=BAND)
        yield Box(own, WHITE, Pen(BAR if picture.falls_back else SOFT, 0.75, picture.falls_back), "roundRect")
    for tray, own in zip(picture.branches, trays, strict=True):
        height = size * LEADING if picture.role == "aside" else own.top - top.bottom
        band = own._replace(top=own.top - height, height=height)
        yield _name(write.runs(tray.label), band, size, ink)
        if tray.answer is not None:
            yield _name(write.runs(tray.answer), own._replace(top=own.top + 1, height=size * LEADING), size, ink)


def _name(runs: Runs, area: Area, size: float, ink: str) -> Box:
    """At the foot of an area, in type that is made smaller before the name is broken or cut short."""
    runs = styled(runs, bold=True)
    size = min(size, max(SMALLEST_TYPE, (area.width - 1) / (width_of(runs, 1) or 1)))
    runs = shortened(runs, size, area.width, max(min(int(area.height / size / LEADING), 2), 1))
    height = wrapped(runs, size, area.width).height
    return Box(area._replace(top=area.bottom - height, height=height), paragraphs=((runs, size),), colour=ink)


def _bars(picture: Sorting, chart: Area, size: float, write: RunWriter) -> Iterator[Shape]:
    """A branch's bar covers its part of the node's, so that what still shows of that is the gain."""
    if (before := picture.node.impurity) is None:
        return

    def bar(start: float, end: float, impurity: Term) -> Area:
        height = chart.height * min(max(impurity.value / (picture.ceiling or 1), 0), 1)
        return Area(chart.left + start * chart.width, chart.bottom - height, (end - start) * chart.width, height)

    def value(area: Area, impurity: Term) -> Box:
        at = area.middle, area.bottom - size * LEADING - 1
        return label(styled(write.runs(impurity), True), size, at, area)

    whole = bar(0, 1, before)
    if picture.branches:
        yield Box(whole, GAINED)
    else:
        yield from (Box(whole, BAR), value(whole, before))
        yield Path(((chart.left, chart.top), (chart.right, chart.top)), Pen(BAR, 0.75, dashed=True))
    for tray, span in zip(picture.branches, _spans(picture), strict=True):
        if tray.impurity and (own := bar(*span, tray.impurity)).height:
            yield Box(own, BAR, Pen(WHITE, 0.5))
            if own.top < whole.top - 0.2:
                yield Box(own._replace(height=whole.top - own.top), LOST)
            has_room = own.height > size * LEADING and own.width > width_of(write.runs(tray.impurity), 1.1 * size) + 2
            if has_room and picture.role != "aside":
                yield value(own, tray.impurity)
    if picture.branches:
        yield Path(((chart.left, whole.top), (chart.right, whole.top)), Pen(INK, 1.25, dashed=True))
    yield Path(((chart.left, chart.bottom), (chart.right, chart.bottom)), Pen(SOFT, 0.75))


def _largest_dot(dots: Sequence[Dot], area: Area) -> float:
    inside = area.inset(2, 2)
    if dots[0].rows.label is None:
        return min(inside.height / 5, max(inside.width / len(dots), min(5, inside.width)))
    fitting = (
        min(inside.width / across, inside.height / math.ceil(len(dots) / across)) for across in range(1, len(dots) + 1)
    )
    return max(fitting) / PITCH


def _dots(tray: Tray, area: Area, size: float, is_faint: bool) -> Iterator[Shape]:
    """Classes stand in rows. A numeric target is a height, and a dashed line is the mean."""
    inside, dots = area.inset(2, 2), tray.dots
    if dots and dots[0].rows.label is None:
        inside = inside.inset(size / 2, 0.7 * size)
        if tray.mean:
            level = inside.bottom - tray.mean.value * inside.height
            yield Path(((area.left, level), (area.right, level)), Pen(SOFT, 0.75, dashed=True))
        for place, dot in enumerate(dots):
            at = inside.left + inside.width * (place + 0.5) / len(dots), inside.bottom - dot.height * inside.height
            yield _dot(dot, at, size, is_faint)
        return
    pitch = size * PITCH
    lines = math.ceil(len(dots) / max(int(inside.width / pitch + 1e-6), 1))
    across = math.ceil(len(dots) / (lines or 1))
    for place, dot in enumerate(dots):
        line, column = divmod(place, across)
        x = inside.middle + (column - (min(across, len(dots) - line * across) - 1) / 2) * pitch
        yield _dot(dot, (x, inside.top + inside.height / 2 + (line - (lines - 1) / 2) * pitch), size, is_faint)


def _dot(dot: Dot, at: Point, size: float, is_faint: bool = False) -> Box:
    index = dot.rows.label
    colour = _between(PALETTE[1], PALETTE[0], dot.height) if index is None else class_colour(index)
    outline = OUTLINES[(index or 0) % len(OUTLINES)]
    size *= math.sqrt(dot.size) * (0.88 if outline == "rect" else 1)
    return Box(around(at, size), tint(colour, 0.3) if is_faint else colour, outline=outline)


def _between(low: str, high: str, share: float) -> str:
    ends = zip(bytes.fromhex(low[1:]), bytes.fromhex(high[1:]), strict=True)
    return "#" + bytes(round(start + share * (end - start)) for start, end in ends).hex().upper()


def strip_shapes(strip: Strip, area: Area, size: float, write: RunWriter) -> list[Shape]:
    assert strip.score.series is not None
    line, scores, shown = size * LEADING, strip.score.series, strip.best if strip.start is None else strip.start
    track = area.inset(size, 0)
    lane = track._replace(top=area.top + 1.5 * line, height=0.2 * area.height)
    curve = track._replace(top=lane.bottom + 2.4 * line, height=area.bottom - lane.bottom - 4 * line)
    classes, is_crowded = sorted({dot.rows.label or 0 for dot in strip.dots}), len(strip.dots) > ONE_LANE
    width = max(min(size, track.width / len(strip.dots) / 1.1), 4)

    def placed(dot: Dot) -> Box:
        down = classes.index(dot.rows.label or 0) / max(len(classes) - 1, 1) if is_crowded else 0.5
        down = 1 - dot.height if dot.rows.label is None else down
        return _dot(dot, (track.left + (dot.place or 0) * track.width, lane.top + down * lane.height), width)

    heights = ((scores - scores.min()) / (np.ptp(scores) or 1)).tolist()
    points = [
        (track.left + place * track.width, curve.bottom - height * curve.height)
        for place, height in zip(strip.places, heights, strict=True)
    ]
    x, y = points[shown]
    score = styled(write.runs(Term(float(scores[shown]), strip.score.kind)), True)
    is_left = x < area.middle
    beside = label(score, size, (x + (6 if is_left else -6), y - line), area, "l" if is_left else "r", ACCENT)
    values = (
        label(write.runs(value), 0.85 * size, (track.left + place * track.width, lane.bottom + 4), area, colour=SOFT)
        for place, value in strip.values
    )
    legend: Inline = Message("slides.curve", symbol=strip.score_name or strip.score.symbol)
    return [
        Path(((x, area.top + line), (x, curve.bottom)), Pen(CUT, 1.5)),
        label(styled(write.runs(strip.cut.series[shown]), True), size, (x, area.top), area, colour=CUT),
        *map(placed, strip.dots),
        *apart(values),
        Path(tuple(points), Pen(ACCENT, 1.75)),
        Box(around((x, y), 0.7 * size), WHITE, Pen(ACCENT, 2), "ellipse"),
        replace(beside, fill=WHITE),
        label(write.runs(legend), size, (area.middle, area.bottom - line), area, colour=SOFT),
    ]


def plane_shapes(plane: Plane, area: Area, size: float, write: RunWriter) -> list[Shape]:
    line = size * LEADING
    height = area.height - 2.2 * line
    field = area.inset(max(area.width - 1.7 * height, 0) / 2, 1.1 * line)

    def at(x: float, y: float) -> Point:
        return field.left + x * field.width, field.bottom - y * field.height

    def box(left: float, right: float, bottom: float, top: float) -> Area:
        return Area(*at(left, top), (right - left) * field.width, (top - bottom) * field.height)

    outline = None if plane.dots else Pen(SOFT, 0.75)  # an ensemble has too many regions for that
    shapes: list[Shape] = [
        Box(box(left, right, bottom, top), None if index is None else tint(class_colour(index)), outline)
        for left, right, bottom, top, index in plane.boxes
    ]
    if plane.dots:
        shapes.append(Box(field, pen=Pen(SOFT, 0.75)))
    if plane.curve:
        shapes += (Path((at(x, y), at(x, end)), Pen(CUT, 1.25)) for x, y, end in plane.sticks)
        shapes.append(Path(tuple(at(x, y) for x, y in plane.curve), Pen(ACCENT, 2)))
    dot = 7 if len(plane.points) + len(plane.dots) <= ONE_LANE else 4
    shapes += (_dot(each._replace(height=0), at(each.place or 0, each.height), 1.5 * dot) for each in plane.dots)
    shapes += (
        Box(around(at(x, y), dot), class_colour(index), outline=OUTLINES[index % len(OUTLINES)])
        for x, y, index in plane.points
    )
    if plane.focus:
        shapes.append(Box(box(*plane.focus), pen=Pen(ACCENT, 2)))
    if plane.trial and plane.focus:
        (left, right, bottom, top), cut = plane.focus, plane.trial[1].value
        ends = (at(left, cut), at(right, cut)) if plane.trial[0] else (at(cut, bottom), at(cut, top))
        shapes.append(Path(ends, Pen(CUT, 1.75)))
    names = list(plane.axes)
    for side, (low, high) in enumerate(plane.ends):
        names[side] = Message("ensemble.axis", name=names[side], low=low, high=high) if low != high else names[side]
    across, up = map(write.runs, names)
    return [
        *shapes,
        label((Run("↑ "), *up), size, (field.left, area.top), area, "l", SOFT),
        label((*across, Run(" →")), size, (field.right, area.bottom - line), area, "r", SOFT),
    ]
