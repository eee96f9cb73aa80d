"""A `Curve` as SVG."""

from html import escape

import numpy as np

from ..data.dataset import Floats
from ..explain.blocks import Curve
from .style import ACCENT, PALETTE, Style
from .writer import Writer

WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN = 560, 170, 64, 42, 22


class PlotWriter(Writer):
    """Plotly reads tags and entities in its labels."""

    def text(self, text: str) -> str:
        return escape(text, quote=False)


def svg_text(across: float, down: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{across:.0f}" y="{down:.0f}" text-anchor="{anchor}">{words}</text>'


def curve_svg(curve: Curve, style: Style) -> str:
    write = PlotWriter(style)
    x, y = scaled_points(curve, (LEFT, WIDTH - MARGIN), (HEIGHT - BOTTOM - 6, MARGIN))
    floor = HEIGHT - BOTTOM

    points = " ".join(f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True))
    parts = [
        f'<path d="M{LEFT} {MARGIN - 6}V{floor}H{WIDTH - MARGIN}" fill="none" stroke="gray"/>',
        f'<polyline points="{points}" fill="none" stroke="{ACCENT}" stroke-width="2"/>',
        svg_text((LEFT + WIDTH) / 2, HEIGHT - 6, write.inline(curve.x_title)),
        svg_text(0, 11, write.inline(curve.y_title), "start"),
        *(svg_text(x[end], floor + 17, f"{curve.x[end]:.4g}") for end in (0, -1)),
        *(svg_text(LEFT - 5, y[end] + 5, f"{curve.y[end]:.3g}", "end") for end in {np.argmin(y), np.argmax(y)}),
    ]
    if curve.error and np.ptp(curve.y):
        reaches = (np.array(curve.error) * np.ptp(y) / np.ptp(curve.y)).tolist()
        bars = (f"M{at:.1f} {down - reach:.1f}v{2 * reach:.1f}" for at, down, reach in zip(x, y, reaches, strict=True))
        parts.append(f'<path d="{"".join(bars)}" stroke="{ACCENT}" opacity=".5"/>')
    for place, words in curve.marks:
        parts.append(f'<circle cx="{x[place]:.1f}" cy="{y[place]:.1f}" r="5" fill="{PALETTE[5]}"/>')
        parts.append(svg_text(x[place], y[place] - 9, write.inline(words)))
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" font-size="13" fill="currentColor">{"".join(parts)}</svg>'


def scaled_points(curve: Curve, across: tuple[float, float], up: tuple[float, float]) -> tuple[list[float], ...]:
    return _scaled(np.log(curve.x) if curve.log_x else np.array(curve.x), *across), _scaled(np.array(curve.y), *up)


def _scaled(values: Floats, start: float, end: float) -> list[float]:
    spread = np.ptp(values / 2) or 1
    scaled: list[float] = (start + (values / 2 - values.min() / 2) / spread * (end - start)).tolist()
    return scaled
