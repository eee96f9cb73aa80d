"""A chart's shapes as a PNG."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from .drawing import LEFT_OF_ANCHOR, Box, Point, Shape
from .measure import FONT_FILE, SCRIPT, Extent

PIXELS = 4
"""To a point, which is enough for print without smoothing."""
DASH = 3.5 * PIXELS


def bitmap(shapes: Iterable[Shape], extent: Extent) -> bytes:
    image = Image.new("RGB", (round(extent.width * PIXELS), round(extent.height * PIXELS)), "white")
    draw = ImageDraw.Draw(image)
    for shape in shapes:
        if isinstance(shape, Box):
            _box(shape, draw)
            continue
        points = [(x * PIXELS, y * PIXELS) for x, y in shape.points]
        if shape.fill:
            draw.polygon(points, shape.fill)
        if pen := shape.pen:
            for stroke in _dashes(points) if pen.dashed else [points]:
                draw.line(stroke, pen.colour, round(pen.width * PIXELS), "curve")
    content = io.BytesIO()
    image.save(content, "png", compress_level=3)
    return content.getvalue()


def _box(box: Box, draw: ImageDraw.ImageDraw) -> None:
    """A chart has only round points, and labels of one line."""
    area = box.area
    if box.fill:
        draw.ellipse([side * PIXELS for side in (area.left, area.top, area.right, area.bottom)], box.fill)
    for runs, size in box.paragraphs:
        fonts = [ImageFont.truetype(FONT_FILE, size * PIXELS * (SCRIPT if run.script else 1)) for run in runs]
        widths = [font.getlength(run.text) for run, font in zip(runs, fonts, strict=True)]
        x = area.left * PIXELS + (area.width * PIXELS - sum(widths)) * LEFT_OF_ANCHOR[box.align]
        for run, font, width in zip(runs, fonts, widths, strict=True):
            baseline = area.top + size * {"": 1, "sub": 1.2, "sup": 0.6}[run.script]
            draw.text((x, baseline * PIXELS), run.text, run.colour or box.colour, font, "ls")
            x += width


def _dashes(points: Sequence[Point]) -> Iterator[list[Point]]:
    for start, end in pairwise(points):
        count = 2 * max(round(math.dist(start, end) / DASH / 2), 1)
        across, down = (end[0] - start[0]) / count, (end[1] - start[1]) / count
        for dash in range(0, count, 2):
            yield [(start[0] + place * across, start[1] + place * down) for place in (dash, dash + 1)]
