"""Pictures as plain shapes, in points from the top left. A slide makes them its own, and Word gets a bitmap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from .measure import LEADING, shortened, width_of
from .runs import INK, Runs

Point = tuple[float, float]
Align = Literal["l", "ctr", "r"]
LEFT_OF_ANCHOR = {"l": 0, "ctr": 0.5, "r": 1}
"""How much of a line lies to the left of the point that it is aligned on."""
Outline = Literal["rect", "roundRect", "ellipse", "triangle", "diamond", "flowChartMerge"]
"""As Office names them. The last is a triangle on its tip."""


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.left + self.width / 2

    def inset(self, across: float, down: float) -> "Area":
        return Area(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)

    def moved(self, across: float, down: float) -> "Area":
        return Area(self.left + across, self.top + down, self.width, self.height)


class Pen(NamedTuple):
    colour: str
    width: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Box:
    """A shape, or some text, or both."""

    area: Area
    fill: str | None = None
    pen: Pen | None = None
    outline: Outline = "rect"
    paragraphs: tuple[tuple[Runs, float], ...] = ()
    """Each with the size of its type."""
    align: Align = "ctr"
    margin: float = 0
    """On either side of the text."""
    colour: str = INK

    @property
    def is_one_line(self) -> bool:
        """It is then kept from wrapping, as it would for a reader who lacks our font and gets a wider one.

        Text in a frame may wrap, since running out of the frame looks worse.
        """
        return (
            len(self.paragraphs) == 1 and not self.margin and self.area.height < 1.5 * LEADING * self.paragraphs[0][1]
        )


@dataclass(frozen=True)
class Path:
    points: tuple[Point, ...]
    pen: Pen | None = None
    fill: str | None = None


Shape: TypeAlias = Box | Path


def around(point: Point, size: float) -> Area:
    return Area(point[0] - size / 2, point[1] - size / 2, size, size)


def label(runs: Runs, size: float, at: Point, within: Area, align: Align = "ctr", colour: str = INK) -> Box:
    """One line that hangs from a point, moved or cut short so as to stay within an area."""
    runs = shortened(runs, size, within.width - 2)
    width = width_of(runs, size) + 2
    left = at[0] - width * LEFT_OF_ANCHOR[align]
    area = Area(max(min(left, within.right - width), within.left), at[1], width, size * LEADING)
    return Box(area, paragraphs=((runs, size),), align=align, colour=colour)


def apart(labels: Iterable[Box]) -> list[Box]:
    """Without those that would run into an earlier one."""
    kept: list[Box] = []
    for box in labels:
        if not any(_meet(box.area, other.area) for other in kept):
            kept.append(box)
    return kept


def _meet(one: Area, other: Area) -> bool:
    return one.left < other.right and other.left < one.right and one.top < other.bottom and other.top < one.bottom


def moved(shapes: Sequence[Shape], across: float, down: float) -> list[Shape]:
    return [
        replace(shape, area=shape.area.moved(across, down))
        if isinstance(shape, Box)
        else replace(shape, points=tuple((x + across, y + down) for x, y in shape.points))
        for shape in shapes
    ]
