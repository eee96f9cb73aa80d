"""The pictures of rows as HTML. `assets/dots.css` lays them out from the shares that are written here."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from ..data.dataset import Floats
from ..explain.blocks import Dot, Plane, Sorting, Strip, Tray
from ..explain.terms import Term, Which
from .html import SHAPES
from .style import class_colour
from .writer import Writer

if TYPE_CHECKING:
    from .screen import ScreenWriter

NARROWEST_TRAY = 0.21
"""Of the picture's width, where there is room. A tray's share of the rest is its share of the rows."""
DOT_SIZES = (20, "large"), (60, "medium")
OUTLINES = (
    "m-.8 0a.8 .8 0 1 0 1.6 0a.8 .8 0 1 0-1.6 0",
    "m-.7-.7h1.4v1.4h-1.4z",
    "m0-1l.95 1.7h-1.9z",
    "m0-1l1 1l-1 1l-1-1z",
    "m0 1l.95-1.7h-1.9z",
)
"""The classes' shapes, as in `assets/blocks.css`, around a point of the plane."""
ONE_LANE = 36
"""Up to so many dots fit a strip in one line. More get a line for each class."""


def row_name(rows: Which) -> str:
    """The branch and the class, either of which may be left open."""
    return ",".join("" if part is None else str(part) for part in rows)


def sorting_html(picture: Sorting, write: "ScreenWriter") -> str:
    node, branches = picture.node, picture.branches
    n_dots = max(len(node.dots), sum(len(tray.dots) for tray in branches))
    is_numeric = any(dot.rows.label is None for tray in (node, *branches) for dot in tray.dots)
    looks = {"ct-numeric": is_numeric, "ct-falling": picture.falls_back, "ct-alone": not branches}
    looks |= {"ct-crowded": len(branches) > 5, "ct-unscored": picture.measure is None}
    classes = " ".join(["ct-sorting", *(name for name, applies in looks.items() if applies)])
    with write.nested():
        answer = "" if node.answer is None else f" → {write.inline(node.answer)}"
        mean = f' style="--mean:{node.mean.value:.3f}"' if node.mean and not branches else ""
        parts = [
            f'<div class="ct-key">{"".join(f"<span>{write.inline(line)}</span>" for line in picture.key)}</div>',
            f'<div class="ct-node"{mean}><b>{write.inline(node.label)}{answer}</b>{_dots(node.dots)}</div>',
            *(_branch(picture, place, write) for place in range(len(branches))),
            _areas(picture, write),
        ]
    level = f' style="--before:{node.impurity.value / (picture.ceiling or 1):.3f}"' if node.impurity else ""
    attributes = f'class="{classes}"{level} data-role="{picture.role}" data-dots="{_dot_size(n_dots)}"'
    return f"<figure {attributes}>{''.join(parts)}</figure>"


def _branch(picture: Sorting, place: int, write: "ScreenWriter") -> str:
    tray, label = picture.branches[place], write.inline(picture.branches[place].label)
    answer = "" if tray.answer is None else f'<b class="ct-answer">{write.inline(tray.answer)}</b>'
    bar = f'<i class="ct-funnel"></i>{_bar(tray, write)}' if tray.impurity else ""
    return (
        f'<div class="ct-branch"{_moving_style(_geometry(picture, place), write)}><i class="ct-band"></i>'
        f'<span class="ct-edge" title="{escape(Writer(write.style).inline(tray.label))}"><span>{label}</span></span>'
        f'<div class="ct-tray">{answer}{_dots(tray.dots)}</div>{bar}</div>'
    )


def _geometry(picture: Sorting, place: int) -> dict[str, Floats]:
    """A branch's tray runs `from` … `to` across the picture, and its bar, as wide as its share, `start` … `end`."""
    weights, tray = np.array([_readings(each.weight) for each in picture.branches]), picture.branches[place]
    shares = weights / weights.sum(axis=0)
    widths = tray_widths(shares)
    end, right = shares[: place + 1].sum(axis=0), widths[: place + 1].sum(axis=0)
    geometry = {"from": right - widths[place], "to": right, "start": end - shares[place], "end": end}
    if tray.impurity:
        geometry["height"] = _readings(tray.impurity) / (picture.ceiling or 1)
    return geometry | ({"mean": _readings(tray.mean)} if tray.mean else {})


def tray_widths(shares: Floats) -> Floats:
    least = min(NARROWEST_TRAY, 0.66 / len(shares))
    return least + (1 - least * len(shares)) * shares


def _readings(term: Term) -> Floats:
    """Its value, and then its value at each cut."""
    return np.append(term.value, () if term.series is None else term.series)


def _moving_style(variables: dict[str, Floats], write: "ScreenWriter") -> str:
    columns = zip(*(values.tolist() for values in variables.values()), strict=True)
    now, *at_cuts = (
        ";".join(f"--{name}:{value:.3f}" for name, value in zip(variables, row, strict=True)) for row in columns
    )
    return f' style="{now}"' + (f' data-style-slot="{write.slot(tuple(at_cuts), at_cuts)}"' if at_cuts else "")


def _bar(tray: Tray, write: "ScreenWriter") -> str:
    return f'<div class="ct-bar"><span>{write.inline(tray.impurity or "")}</span></div>'


def _areas(picture: Sorting, write: "ScreenWriter") -> str:
    """The node's own bar, which the branches' cover but for the gain, and the legend."""
    before = picture.node.impurity
    if before is None:
        return f"<figcaption>{write.inline(picture.caption)}</figcaption>" if picture.caption else ""
    height = f' style="--height:{before.value / (picture.ceiling or 1):.3f}"'
    if not (picture.after and picture.removed):
        legend = write("picture.own_bar", measure=picture.measure)
        scale = f"<small><span>{write.inline(Term(picture.ceiling, before.kind))}</span><span>0</span></small>"
        return (
            f'<div class="ct-chart"{height}>{scale}{_bar(picture.node, write)}</div><figcaption>{legend}</figcaption>'
        )

    def entry(name: str, value: Term) -> str:
        return write(f"picture.{name}", measure=picture.measure, value=value)

    levels = {"before": before, "after": picture.after}
    legend = "".join(f'<span class="ct-is-{name}">{entry(name, value)}</span>' for name, value in levels.items())
    removed = entry("removed", picture.removed)
    if picture.caption:
        legend, removed = "", write.inline(picture.caption)
    if any(_readings(tray.impurity).max() > 1.005 * before.value for tray in picture.branches if tray.impurity):
        removed = f'− <span class="ct-is-excess"></span>= {removed}'
    legend += f'<span class="ct-is-removed">{removed}</span>'
    return f'<div class="ct-chart"{height}><i class="ct-before"></i></div><figcaption>{legend}</figcaption>'


def _dots(dots: Iterable[Dot]) -> str:
    return f'<div class="ct-dots">{"".join(map(_dot, dots))}</div>'


def _dot(dot: Dot, style: str = "") -> str:
    style += f";scale:{dot.size**0.5:.2f}" if dot.size < 1 else ""
    if dot.rows.label is None:
        look = f'style="--y:{dot.height:.2f};top:{100 - 100 * dot.height:.0f}%{style}"'
    else:
        look = f'data-shape="{dot.rows.label % SHAPES}" style="background:{class_colour(dot.rows.label)}{style}"'
    place = "" if dot.place is None else f' data-place="{dot.place:.6g}"'
    return f'<i data-dot="{dot.name}" data-row="{row_name(dot.rows)}"{place} {look}></i>'


def _dot_size(count: int) -> str:
    return next((name for most, name in DOT_SIZES if count <= most), "small")


def strip_html(strip: Strip, write: "ScreenWriter") -> str:
    plain, scores = Writer(write.style), _readings(strip.score)[1:]
    heights = (scores - scores.min()) / (np.ptp(scores) or 1)
    cuts = [
        (round(place, 7), round(height, 3), plain.inline(cut), plain.inline(Term(score, strip.score.kind)))
        for place, height, cut, score in zip(
            strip.places, heights.tolist(), strip.cut.series, scores.tolist(), strict=True
        )
    ]
    labels = sorted({dot.rows.label or 0 for dot in strip.dots})

    def placed(dot: Dot) -> str:
        lane = labels.index(dot.rows.label or 0) / max(len(labels) - 1, 1) if len(strip.dots) > ONE_LANE else 0.5
        return _dot(dot, f";left:{dot.place:.2%}" + ("" if dot.rows.label is None else f";top:{lane:.0%}"))

    values = "".join(f'<small style="--x:{place:.4f}">{write.inline(value)}</small>' for place, value in strip.values)
    points = " ".join(f"{place},{1 - height:.3f}" for place, height, *_ in cuts)
    start = strip.best if strip.start is None else strip.start
    (x, y, cut, score), (best_x, best_y, *_) = cuts[start], cuts[strip.best]
    name = escape(plain("picture.drag", attribute=strip.attribute))
    is_tall = len(strip.dots) > ONE_LANE or any(dot.rows.label is None for dot in strip.dots)
    with write.nested():
        hint, back = (
            write("picture.curve", symbol=strip.score_name or strip.score.symbol),
            write("picture.back_to_best"),
        )
    return (
        f'<div class="ct-strip{" ct-lanes" if is_tall else ""}" data-role="{strip.role}" data-best="{strip.best}"'
        f' data-dots="{_dot_size(len(strip.dots))}" data-cuts="{escape(json.dumps(cuts))}"'
        f' style="--cut:{x};--score:{y}">'
        f'<div class="ct-track"><div class="ct-lane"><div>{"".join(map(placed, strip.dots))}</div></div>'
        f'<div class="ct-values">{values}</div><div class="ct-scores">'
        f'<svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"><polyline points="{points}"/></svg>'
        f'<i class="ct-peak" style="--cut:{best_x};--score:{best_y}"></i>'
        f'<i class="ct-knob"><b>{score}</b></i></div>'
        f'<div class="ct-handle"><b>{escape(cut)}</b></div></div>'
        f'<footer><span>{hint}</span><button type="button" class="ct-link">{back}</button></footer>'
        f'<input type="range" max="{len(cuts) - 1}" value="{start}" aria-label="{name}"></div>'
    )


def plane_html(plane: Plane, write: "ScreenWriter") -> str:
    def box(sides: Sequence[float], look: str) -> str:
        left, right, bottom, top = sides
        size = f'width="{100 * (right - left):.1f}" height="{100 * (top - bottom):.1f}"'
        return f'<rect x="{100 * left:.1f}" y="{100 - 100 * top:.1f}" {size} {look}/>'

    shapes = [box(sides, f'fill="{"none" if label is None else class_colour(label)}"') for *sides, label in plane.boxes]
    if plane.ring:
        middle_x, middle_y, wide, tall = (round(100 * each, 1) for each in plane.ring)
        shapes.append(f'<ellipse cx="{middle_x}" cy="{100 - middle_y:.1f}" rx="{wide}" ry="{tall}"/>')
    if plane.focus:
        shapes.append(box(plane.focus, 'class="ct-here"'))
    for label in sorted({label for *_, label in plane.points}):
        outline = OUTLINES[label % SHAPES]
        marks = "".join(f"M{100 * x:.1f} {100 - 100 * y:.1f}{outline}" for x, y, own in plane.points if own == label)
        shapes.append(f'<path d="{marks}" fill="{class_colour(label)}" stroke="{class_colour(label)}"/>')
    if plane.curve:
        sticks = "".join(f"M{100 * x:.1f} {100 - 100 * y:.1f}V{100 - 100 * end:.1f}" for x, y, end in plane.sticks)
        corners = " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in plane.curve)
        shapes.append(f'<path class="ct-sticks" d="{sticks}"/><polyline points="{corners}"/>')
    line = ""
    if plane.dots:
        dots = "".join(_dot(dot, f";left:{dot.place:.1%};top:{1 - dot.height:.1%}") for dot in plane.dots)
        line = f'<div class="ct-scatter" data-dots="{_dot_size(len(plane.dots))}"><div>{dots}</div></div>'
    if plane.trial and plane.focus:
        side, at = plane.trial[0], _readings(plane.trial[1])
        ends = [at if place // 2 == side else np.full_like(at, end) for place, end in enumerate(plane.focus)]
        line = f"<i{_moving_style(dict(zip(('left', 'right', 'bottom', 'top'), ends, strict=True)), write)}></i>"
    across, up = (write.inline(name) for name in plane.axes)
    if plane.ends:
        across, up = (
            f"<span>{write.inline(low)}</span><span>{name}</span><span>{write.inline(high)}</span>"
            for name, (low, high) in zip((across, up), (plane.ends[0], plane.ends[1][::-1]), strict=True)
        )
    drawing = f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">{"".join(shapes)}</svg>'
    return f"<small>{up}</small><div>{drawing}{line}</div><small>{across}</small>"
