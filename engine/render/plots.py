"""A `Plot` as SVG, and as TikZ."""

import textwrap
from collections.abc import Callable
from itertools import cycle

from ..explain.blocks import Plot, Trace
from .curves import PlotWriter, svg_text
from .latex import LatexWriter
from .style import Style

LEFT, RIGHT, TOP, BOTTOM = 52, 16, 26, 40
LOOKS = ("#14a396", "none", "accent"), ("#d55e00", "7 4", "orange,dashed"), ("#3d8fd1", "2 3", "blue,dotted")
"""A trace's colour and dashes on a screen, and both in TikZ."""
DOTTED_UP_TO = 40

Place = Callable[[float, float], tuple[float, float]]


def plot_svg(plot: Plot, style: Style) -> str:
    write, (width, height) = PlotWriter(style), (170, 170) if plot.square else (400, 220)
    named = [trace for trace in plot.traces if trace.name]
    floor, at = TOP + height, placing(plot, (LEFT, LEFT + width), (TOP + height, TOP))

    parts = [
        f'<path d="M{LEFT} {TOP}V{floor}H{LEFT + width}" fill="none" stroke="gray"/>',
        svg_text(LEFT + width / 2, floor + 35, write.inline(plot.x_title)),
        svg_text(4, 13, write.inline(plot.y_title), "start"),
        *(svg_text(at(x, 0)[0], floor + 17, f"{x:g}") for x in plot.x_ticks),
        *(svg_text(LEFT - 7, at(0, y)[1] + 5, f"{y:g}", "end") for y in plot.y_ticks),
    ]
    for trace, (colour, dashes, _) in zip(plot.traces, cycle(LOOKS)):
        points = list(map(at, trace.x, trace.y))
        path = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
        if trace.guide:
            parts.append(f'<path d="{path}" stroke="gray" stroke-dasharray="3 4"/>')
            continue
        if trace.shaded:
            parts.append(f'<path d="{path}V{floor}H{LEFT}z" fill="{colour}" opacity=".18"/>')
        if trace.name:
            down = floor + BOTTOM + 12 + 18 * named.index(trace)
            path += f"M{LEFT} {down - 4}h28"
            parts.append(svg_text(LEFT + 36, down, write.inline(trace.name), "start"))
        parts.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>')
        for place, (x, y) in enumerate(points):
            if place == trace.marked or len(points) <= DOTTED_UP_TO:
                radius = 6 if place == trace.marked else 2.8
                parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>')
    box = f"0 0 {LEFT + width + RIGHT} {floor + BOTTOM + 18 * len(named)}"
    return f'<svg viewBox="{box}" font-size="14" fill="currentColor">{"".join(parts)}</svg>'


def plot_tikz(plot: Plot, write: LatexWriter) -> str:
    width, height = (4, 4) if plot.square else (7, 4)
    at = placing(plot, (0, width), (0, height))

    def point(x: float, y: float) -> str:
        return "({:.2f},{:.2f})".format(*at(x, y))

    def path(trace: Trace) -> str:
        return textwrap.fill(" -- ".join(map(point, trace.x, trace.y)), 110, break_on_hyphens=False)

    strokes = [
        rf"\draw[gray] (0,{height + 0.2}) node[above,text=black] {{{write.inline(plot.y_title)}}}"
        rf" |- ({width + 0.2},0) node[right,text=black] {{{write.inline(plot.x_title)}}};",
        *(rf"\node[below] at {point(x, 0)} {{{write.figure(f'{x:g}')}}};" for x in plot.x_ticks),
        *(rf"\node[left] at {point(0, y)} {{{write.figure(f'{y:g}')}}};" for y in plot.y_ticks),
    ]
    for place, (trace, (*_, look)) in enumerate(zip(plot.traces, cycle(LOOKS))):
        if trace.shaded:
            strokes.append(rf"\fill[accent,opacity=.15] {path(trace)} |- (0,0);")
        strokes.append(rf"\draw[{'gray,dashed' if trace.guide else look + ',thick'}] {path(trace)};")
        if trace.name:
            key = rf"(0,{-0.9 - 0.45 * place:.2f}) -- ++(0.7,0) node[right,text=black] {{{write.inline(trace.name)}}}"
            strokes.append(rf"\draw[{look},thick] {key};")
    return "\n".join([r"\fitted{\begin{tikzpicture}[font=\small]", *strokes, r"\end{tikzpicture}}"])


def placing(plot: Plot, across: tuple[float, float], up: tuple[float, float]) -> Place:
    right = max(*plot.x_ticks, *(x for trace in plot.traces for x in trace.x))
    top = max(*plot.y_ticks, *(y for trace in plot.traces for y in trace.y))
    return lambda x, y: (across[0] + x / right * (across[1] - across[0]), up[0] + y / top * (up[1] - up[0]))
