"""What an explanation is made of. Renderers add the language, the notation and the rounding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from ..learn.tree import Tree
from ..messages import Message
from .terms import Symbol, Term

# Things that stand in a line. A str is users' text, an int a whole number, a float a score, and a tuple a list.


@dataclass(frozen=True)
class Share:
    """A part of a whole, printed as a percentage."""

    value: float


@dataclass(frozen=True)
class Apart:
    """A score, with enough digits to tell it from its rival."""

    value: float
    rival: float
    fine: bool = False
    """As in `Equation`."""


@dataclass(frozen=True)
class Cut:
    """A threshold, with enough digits to fall between the values on either side."""

    value: float
    below: float
    above: float


@dataclass(frozen=True)
class Label:
    """A class, in its colour."""

    index: int
    name: str


@dataclass(frozen=True)
class Link:
    """A way to another step or, for an action, to something that the page does. On paper only a step's text stays."""

    text: "Inline"
    step: int | None = None
    action: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Equation:
    """symbol = working = result."""

    symbol: Symbol
    term: Term
    in_symbols: bool = False
    """Whether the formula is shown in symbols before the numbers go in."""
    fine: bool = False
    """Whether the result is counted in significant digits, not decimals."""

    @property
    def value(self) -> float:
        return self.term.value

    @property
    def result(self) -> Term:
        """The value, for use in a later line."""
        return Term(self.value, "fine" if self.fine else "result", symbol=self.symbol)


Inline: TypeAlias = (
    "str | int | float | Message | Symbol | Term | Share | Apart | Cut | Label | Link | Equation | tuple[Inline, ...]"
)

# Blocks, one below the other. An Equation is one too.


@dataclass(frozen=True)
class Say:
    message: Inline
    tone: Literal["plain", "verdict", "note"] = "plain"
    """A verdict gives the outcome of a step away; a note is small print."""


@dataclass(frozen=True)
class Line:
    cells: tuple[Inline, ...]
    mark: Literal["", "best", "faint", "cut", "gap"] = ""
    """The winner; a row that takes no part; the first row past a threshold; a stand-in for rows left out."""


@dataclass(frozen=True)
class Grid:
    header: tuple[Inline, ...]
    lines: tuple[Line, ...]
    marked_column: int | None = None
    caption: "Inline | None" = None


@dataclass(frozen=True)
class Curve:
    """A score against a threshold or a tree's size."""

    x_title: Inline
    y_title: Inline
    x: tuple[float, ...]
    y: tuple[float, ...]
    marks: tuple[tuple[int, Inline], ...] = ()
    """Points to single out, by their place."""
    error: tuple[float, ...] = ()
    log_x: bool = False


@dataclass(frozen=True)
class Beside:
    """Blocks that stand side by side where there is room."""

    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Diagram:
    """A tree, or the readable part of it."""

    tree: Tree
    shown: tuple[int, ...]
    """The nodes to draw, parents first (see `folding.py`)."""
    focus: int | None = None
    marks: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Nodes that are `hidden`, `pending` (drawn but undecided), `faint`, `cut` or on the `path`."""
    weights: Mapping[int, float] = field(default_factory=dict)
    """How much of a row arrives at some nodes."""
    caption: "Inline | None" = None


Block: TypeAlias = "Say | Equation | Grid | Curve | Beside | Diagram"


@dataclass(frozen=True)
class Slide:
    """One step."""

    title: Inline
    blocks: tuple[Block, ...]
    diagrams: tuple[Diagram, ...] = ()
    aside: tuple[Block, ...] = ()
    """The rows that the step is about."""
    where: "Inline | None" = None
    outline: tuple[Link, ...] = ()
    """The steps of the same node."""
    before: tuple[Diagram, ...] = ()
    """The diagrams as they were before the verdict, if it changes them."""


class Deck(Protocol):
    """Steps in order, each worked out when it is asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, step: int) -> Slide: ...

    def step_of(self, node: int) -> int | None:
        """Where a click on a node leads."""

    def section(self, step: int) -> range:
        """The steps that are about the same node."""
