"""What a chapter is made of. A screen's words stand under its name in `path.toml`, and its scene fills their blanks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...learn.ensembles.plan import Kind as EnsembleKind
from ...learn.recipe import Preset
from ..blocks import Block, Diagram, Inline, Plane, Sorting

Kind = Literal["tell", "try", "slide", "guess", "check", "door"]
"""What the learner does.

tell   reads
try    picks among options, none of which is wrong
slide  moves a slider
guess  predicts, and is then told
check  answers a marked question
door   leaves for a full page, or goes on
"""


Facts = dict[str, Inline]
"""What fills the blanks of a screen's words."""


class Series(NamedTuple):
    name: Inline
    x: tuple[float, ...]
    y: tuple[float, ...]
    mark: tuple[float, float, Inline] | None = None


@dataclass(frozen=True)
class Chart:
    """Lines. Each axis runs from its first tick to its last."""

    x_title: Inline
    y_title: Inline
    x_ticks: tuple[tuple[float, Inline], ...]
    y_ticks: tuple[tuple[float, Inline], ...]
    lines: tuple[Series, ...]
    dots: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Pairs:
    """Every way of drawing two of some rows, as a square: the first draw down, and the second across."""

    classes: tuple[int, ...]
    lit: Literal["none", "different", "same"]


@dataclass(frozen=True)
class Bars:
    """Named scores. The longest bar is set off."""

    title: Inline
    scores: tuple[tuple[Inline, float], ...]


@dataclass(frozen=True)
class Scene:
    """A screen as it looks after one answer, or before any."""

    facts: Facts = field(default_factory=dict)
    picture: Sorting | None = None
    tree: Diagram | None = None
    plane: Plane | None = None
    figures: "tuple[Block | Chart | Bars | Pairs, ...]" = ()
    options: tuple[Inline, ...] = ()
    """For a slider, what it reads at each place. Empty if the options are in the wording."""
    reply: str | None = None
    """The part of the wording that responds. By default, an option of a guess or a check has its own."""
    working: tuple[Block, ...] = ()
    """Follows the reply, or a door."""


@dataclass(frozen=True)
class Screen:
    kind: Kind
    scene: Callable[[int | None], Scene]
    n_options: int = 0
    right: int | None = None
    start: int = 0
    """Where a slider stands at first."""

    @property
    def name(self) -> str:
        return self.scene.__name__


@dataclass(frozen=True)
class Door:
    """The place in the full app that shows what a chapter taught."""

    page: str
    example: str
    preset: Preset
    node: tuple[int, ...] = ()
    step: int | None = None
    """On Grow, which of the node's steps."""
    ensemble: EnsembleKind | None = None


@dataclass(frozen=True)
class Chapter:
    screens: tuple[Screen, ...]
    door: Door
