"""A `Curve` or a `Plot` as shapes."""

from itertools import cycle

import numpy as np

from ...explain.blocks import Curve, Plot
from ..curves import scaled_points
from ..plots import DOTTED_UP_TO, LOOKS, placing
from ..style import ACCENT, tint
from .drawing import Area, Box, Path, Pen, Shape, apart, around, label
from .measure import LEADING
from .runs import CUT, SOFT, Run, RunWriter


def chart_shapes(chart: Curve | Plot, area: Area, size: float, write: RunWriter) -> list[Shape]:
    line = size * LEADING
    named = sum(bool(trace.name) for trace in chart.traces) if isinstance(chart, Plot) else 0
    axes = Area(area.left + 5 * size, area.top + 1.6 * line, area.width - 6 * size, area.height - (3.9 + named) * line)
    frame: list[Shape] = [
        Path(((axes.left, axes.top), (axes.left, axes.bottom), (axes.right, axes.bottom)), Pen(SOFT)),
        label(write.runs(chart.y_title), size, (area.left, area.top), area, "l"),
        label(write.runs(chart.x_title), size, (axes.middle, axes.bottom + 1.2 * line), area),
    ]
    if isinstance(chart, Plot):
        return frame + _traces(chart, area, axes, size, write)
    return frame + _curve(chart, area, axes, size, write)


def _curve(curve: Curve, area: Area, axes: Area, size: float, write: RunWriter) -> list[Shape]:
    line, errors = size * LEADING, np.array(curve.error or [0.0])
    # Room is left for the error bars, and above the highest point for its label.
    reach = (axes.height - line - 6) / ((np.ptp(curve.y) + 2 * errors.max()) or 1)
    ends = axes.bottom - 6 - reach * errors.max(), axes.top + line + reach * errors.max()
    x, y = scaled_points(curve, (axes.left + 6, axes.right - 6), ends)
    bars = zip(x, y, (reach * error for error in curve.error), strict=False)
    return [
        *(Path(((at, down - half), (at, down + half)), Pen(tint(ACCENT, 0.5))) for at, down, half in bars),
        Path(tuple(zip(x, y, strict=True)), Pen(ACCENT, 1.75)),
        *(Box(around((x[place], y[place]), 0.6 * size), CUT, outline="ellipse") for place, _ in curve.marks),
        *apart(label(write.runs(words), size, (x[at], y[at] - 1.3 * line), axes) for at, words in curve.marks),
        *_ticks(
            {x[end]: f"{curve.x[end]:.4g}" for end in (0, -1)},
            {y[end]: f"{curve.y[end]:.3g}" for end in (int(np.argmax(curve.y)), int(np.argmin(curve.y)))},
            area,
            axes,
            size,
        ),
    ]


def _traces(plot: Plot, area: Area, axes: Area, size: float, write: RunWriter) -> list[Shape]:
    at, line = placing(plot, (axes.left, axes.right), (axes.bottom, axes.top)), size * LEADING
    grounds, shapes, key = list[Shape](), list[Shape](), axes.bottom + 2.3 * line
    for trace, (colour, dashes, _) in zip(plot.traces, cycle(LOOKS)):
        points = tuple(map(at, trace.x, trace.y))
        pen = Pen(SOFT, 1, dashed=True) if trace.guide else Pen(colour, 1.75, dashes != "none")
        shapes.append(Path(points, pen))
        if trace.shaded:
            grounds.append(Path((*points, (points[-1][0], axes.bottom), (axes.left, axes.bottom)), fill=tint(colour)))
        if trace.guide:
            continue
        for place, point in enumerate(points):
            if place == trace.marked or len(points) <= DOTTED_UP_TO:
                width = size * (0.8 if place == trace.marked else 0.4)
                shapes.append(Box(around(point, width), colour, outline="ellipse"))
        if trace.name:
            beside = Area(axes.left + 2.5 * size, key, axes.width - 1.5 * size, line)
            shapes.append(Path(((axes.left, key + line / 2), (axes.left + 2 * size, key + line / 2)), pen))
            shapes.append(label(write.runs(trace.name), size, (beside.left, key), beside, "l"))
            key += line
    across, up = {at(x, 0)[0]: f"{x:g}" for x in plot.x_ticks}, {at(0, y)[1]: f"{y:g}" for y in plot.y_ticks}
    return [*grounds, *shapes, *_ticks(across, up, area, axes, size)]


def _ticks(across: dict[float, str], up: dict[float, str], area: Area, axes: Area, size: float) -> list[Box]:
    below = (label((Run(text),), size, (x, axes.bottom + 2), area, colour=SOFT) for x, text in across.items())
    beside = (
        label((Run(text),), size, (axes.left - 3, y - size * LEADING / 2), area, "r", SOFT) for y, text in up.items()
    )
    return [*apart(below), *apart(beside)]
