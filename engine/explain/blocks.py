"""What an explanation is made of. Renderers add the language, the notation and the rounding."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Protocol, TypeAlias

from ..learn.tree import Tree
from ..messages import Message
from .terms import Symbol, Term, Which

Role = Literal["rule", "evidence", "result", "verdict", "aside"]
"""What a block is for. Whatever hides, asks for or picks out blocks goes by this, never by a place or a message's key.

rule      how the method works; it gives no answer away
evidence  what is given or counted; it may build on the results before it, but not on those after it
result    something worked out, which a learner could be asked for
verdict   what the step decides
aside     a remark, or a fuller listing; it may mention any answer of its step
"""

# Things that stand in a line. A str is users' text, an int a whole number, a float a score, and a tuple a list.


@dataclass(frozen=True)
class Share:
    """A part of a whole, printed as a percentage."""

    value: float


@dataclass(frozen=True)
class Contrasted:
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
class Movable:
    """A threshold, with what takes its place at each cut that the learner can drag to."""

    shown: Cut | str
    series: tuple[Cut | str, ...]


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
    role: Role = "result"

    @property
    def value(self) -> float:
        return self.term.value

    @property
    def result(self) -> Term:
        """The value, for use in a later line."""
        return Term(self.value, "fine" if self.fine else "result", symbol=self.symbol, series=self.term.series)


Inline: TypeAlias = (
    "str | int | float | Message | Symbol | Term | Share | Contrasted | Cut | Movable | Label | Link"
    " | Equation | tuple[Inline, ...]"
)

# Blocks, one below the other. An Equation is one too.


@dataclass(frozen=True)
class Say:
    message: Inline
    role: Role = "evidence"
    general: bool = False
    """Whether it teaches the same at every node, so that once is enough on paper."""


@dataclass(frozen=True)
class Line:
    cells: tuple[Inline, ...]
    mark: Literal["", "best", "faint", "cut", "gap"] = ""
    """The winner; a row that takes no part; the first row of another branch; a stand-in for rows left out."""
    rows: Which | None = field(default=None, compare=False)
    """The branch and the class of the learner's row that it lists."""


@dataclass(frozen=True)
class Grid:
    header: tuple[Inline, ...]
    lines: tuple[Line, ...]
    marked_column: int | None = None
    caption: "Inline | None" = None
    role: Role = "evidence"
    repeats_table: bool = False
    """Whether it only lists rows of the learner's table, which paper has printed already."""
    spare_columns: tuple[int, ...] = ()
    """Those that a screen shows only when asked."""

    def without_spare_columns(self) -> "Grid":
        kept = [place for place in range(len(self.header)) if place not in self.spare_columns]

        def narrowed(line: Line) -> Line:
            is_whole = len(line.cells) == len(self.header)
            return replace(line, cells=tuple(line.cells[place] for place in kept)) if is_whole else line

        marked = kept.index(self.marked_column) if self.marked_column in kept else None
        header, lines = narrowed(Line(self.header)).cells, tuple(map(narrowed, self.lines))
        return replace(self, header=header, lines=lines, marked_column=marked, spare_columns=())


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
    role: Role = "evidence"


@dataclass(frozen=True)
class Trace:
    name: Inline
    x: tuple[float, ...]
    y: tuple[float, ...]
    marked: int | None = None
    """A point to single out, by its place."""
    shaded: bool = False
    guide: bool = False
    """Whether it is only there to compare with."""


@dataclass(frozen=True)
class Plot:
    """Several lines on axes that start at 0. Its points are always given in words or a table too."""

    x_title: Inline
    y_title: Inline
    traces: tuple[Trace, ...]
    x_ticks: tuple[float, ...]
    y_ticks: tuple[float, ...]
    square: bool = False
    role: Role = "aside"


@dataclass(frozen=True)
class Beside:
    """Blocks that stand side by side where there is room. Each has its own role."""

    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Diagram:
    """A tree, or the readable part of it."""

    tree: Tree
    shown: tuple[int, ...]
    """The nodes to draw, parents first (see `folding.py`)."""
    focus: int | None = None
    marks: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Nodes that are `hidden`, `pending` (undecided), `faint`, `cut`, on the `path`, or where a row is `now`."""
    weights: Mapping[int, float] = field(default_factory=dict)
    """How much of a row arrives at some nodes."""
    caption: "Inline | None" = None
    role: Role = "evidence"
    whole: bool = False
    """Whether all of it is to be in view, however small that makes it."""
    kept: Tree | None = None
    """What pruning will leave of it."""
    out_of: int | None = None
    """On a screen, the `weights` are written as fractions of this."""


# Pictures of rows, for screens alone (see `sorting.py`).


class Dot(NamedTuple):
    name: str
    """The same in every picture that has this dot."""
    rows: Which
    size: float
    """Its area, from 0 to 1."""
    height: float = 0
    """A numeric target, from 0 for the node's lowest to 1 for its highest."""
    place: float | None = None
    """From 0 to 1 along the rows, in the order of the number that is being cut."""


@dataclass(frozen=True)
class Tray:
    """A node or a branch, with its rows."""

    label: Inline
    dots: tuple[Dot, ...]
    weight: Term
    impurity: Term | None = None
    answer: "Inline | None" = None
    """What it says as a leaf."""
    mean: Term | None = None
    """Of a numeric target, as a dot's height."""


@dataclass(frozen=True)
class Sorting:
    """A node above the branches of a test, with the rows as dots, and the impurities as areas."""

    node: Tray
    branches: tuple[Tray, ...] = ()
    key: tuple[Inline, ...] = ()
    """What the dots' colours and sizes stand for."""
    measure: "Inline | None" = None
    ceiling: float = 1
    """The impurity that the tallest bar may show."""
    after: Term | None = None
    removed: Term | None = None
    falls_back: bool = False
    """Whether the rows leave the branches for the node."""
    caption: "Inline | None" = None
    role: Role = "evidence"


@dataclass(frozen=True)
class Strip:
    """The rows in the order of a number, above the score of each cut."""

    attribute: str
    dots: tuple[Dot, ...]
    values: tuple[tuple[float, Inline], ...]
    """Some of the rows' values, by their place."""
    places: tuple[float, ...]
    cut: Movable
    score: Term
    best: int
    role: Role = "aside"
    start: int | None = None
    """The cut that is shown at first, if it is not the best."""
    score_name: "Inline | None" = None
    """In place of the score's symbol."""


@dataclass(frozen=True)
class Plane:
    """The rows across two numbers, in the boxes that the tree has cut so far. Both axes run from 0 to 1."""

    axes: tuple[Inline, Inline]
    points: tuple[tuple[float, float, int], ...]
    boxes: tuple[tuple[float, float, float, float, int | None], ...]
    """Left, right, bottom and top, and the class if the box is a leaf."""
    focus: tuple[float, float, float, float] | None = None
    trial: tuple[int, Term] | None = None
    """The axis that is being cut, and where."""
    ring: tuple[float, float, float, float] | None = None
    """The true border of the classes, as an ellipse's middle and radii."""
    dots: tuple[Dot, ...] = ()
    """In place of `points`, for rows that differ in weight or have a numeric target."""
    curve: tuple[tuple[float, float], ...] = ()
    sticks: tuple[tuple[float, float, float], ...] = ()
    """Residuals: where each stands, and its two ends."""
    ends: tuple[tuple[Inline, Inline], ...] = ()
    """What each axis reads at its first and its last row."""


Block: TypeAlias = "Say | Equation | Grid | Curve | Plot | Beside | Diagram | Sorting | Strip"
Task = Literal["count", "try", "choose", "no_rows", "one_class", "no_test", "limit"]
"""What the algorithm is doing."""


def with_role(blocks: Iterable[Block], *roles: Role) -> tuple[Block, ...]:
    """The blocks that have one of these roles, in order. Those that stood side by side are taken singly."""
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Beside):
            found += with_role(block.blocks, *roles)
        elif block.role in roles:
            found.append(block)
    return tuple(found)


@dataclass(frozen=True)
class Unanswered:
    """What stands in for the parts of a slide that would give its answers away. None leaves a part as it is."""

    title: "Inline | None" = None
    where: "Inline | None" = None
    aside: tuple[Block, ...] | None = None
    picture: Sorting | None = None
    diagrams: tuple[Diagram, ...] = ()
    """The slide's own diagrams as they were before the step. Empty if they give nothing away."""
    then: tuple[Diagram, ...] = ()
    """The diagrams once the step is answered, if the slide's own show what later steps decide."""
    outlook: Literal["", "preview", "recap"] = ""
    """A preview tells how later steps end, so it is never answered. A recap draws what the step before it ends with."""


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
    unanswered: Unanswered = Unanswered()
    picture: Sorting | None = None
    plane: Plane | None = None
    task: Task | None = None


class Deck(Protocol):
    """Steps in order, each worked out when it is asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, step: int) -> Slide: ...

    def step_of(self, node: int) -> int | None:
        """Where a click on a node leads."""
        return None

    def section(self, step: int) -> range:
        """The steps that are about the same node."""
        return range(step, step + 1)
