"""What the steps of every kind of ensemble show: some rows to follow, a round's tree, and the errors so far."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Dataset, Floats, Ints
from ...learn.ensembles.forest import Forest
from ...learn.ensembles.growing import Ensemble, summed_loss, verdicts_of
from ...learn.grow import OnProgress
from ...learn.recipe import TOLERANCE
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Diagram, Dot, Grid, Inline, Line, Link, Plot, Role, Say, Share, Trace
from ..folding import visible
from ..names import datum, label, labels, some_of
from ..row_tables import LISTED_ROWS, WHOLE_TABLE, left_out, own_weight, row_cells, row_header, weight_heading
from ..terms import Symbol, Which, fine

PICTURED_ROWS = 150
COLUMNS = 6
DRAWN_NODES = 15
TRAINING, OUT_OF_BAG = Message("ensemble.training"), Message("ensemble.out_of_bag")

Losses = dict[Message, Floats]
Columns = dict[Inline, list[Inline]]
"""The cells under each heading."""


@dataclass(frozen=True, eq=False)
class Run:
    """Rounds count from 1."""

    ensemble: Ensemble
    held_out: Mapping[Message, Dataset]
    _losses: Losses = field(default_factory=dict, init=False, repr=False)

    def losses(self, progress: OnProgress | None = None) -> Losses:
        """For each set of rows, after each round: the summed loss, and the weight of the rows that were judged."""

        def on(rows: Dataset) -> Iterator[tuple[float, float]]:
            return ((summed_loss(rows, answers), rows.total_weight) for answers in self.ensemble.answers(rows.values))

        if not self._losses:
            sets = {name: on(rows) for name, rows in {TRAINING: self.data, **self.held_out}.items()}
            if isinstance(self.ensemble, Forest):
                sets[OUT_OF_BAG] = self.ensemble.out_of_bag()
            by_round = []
            for own in zip(*sets.values(), strict=True):
                by_round.append(own)
                if progress:
                    progress(len(by_round) / self.n_rounds)
            self._losses.update(zip(sets, np.array(by_round).transpose(1, 2, 0), strict=True))
        return self._losses

    @property
    def data(self) -> Dataset:
        return self.ensemble.data

    @property
    def n_rounds(self) -> int:
        return len(self.ensemble.trees)

    @cached_property
    def listed(self) -> Dataset:
        """The rows that the tables follow: all of a small table, or its first few."""
        return self.data.take(np.arange(len(self.data) if len(self.data) <= WHOLE_TABLE else LISTED_ROWS))

    @cached_property
    def pictured(self) -> Ints:
        """The rows that are drawn as dots."""
        return np.sort(np.random.default_rng(0).permutation(len(self.data))[:PICTURED_ROWS])

    @cached_property
    def errors(self) -> dict[Message, Floats]:
        """After each round, the error rate or the RMSE. NaN while no row can be judged."""
        means = {name: loss / np.where(judged > 0, judged, np.nan) for name, (loss, judged) in self.losses().items()}
        return {name: np.sqrt(mean) if self.data.is_regression else mean for name, mean in means.items()}

    def error(self, value: float) -> Inline:
        return "–" if np.isnan(value) else fine(value) if self.data.is_regression else Share(float(value))

    @property
    def measure(self) -> Message:
        return Message("judge.rmse" if self.data.is_regression else "scores.error_rate")

    def plot(self, number: int) -> Plot:
        """Up to a round, on the axes of the whole run."""

        def trace(name: Message, errors: Floats) -> Trace:
            known = np.flatnonzero(~np.isnan(errors[:number]))
            legend = Message("ensemble.named_error", rows=name, error=self.error(errors[number - 1]))
            return Trace(legend, tuple((known + 1).tolist()), tuple(errors[known].tolist()), len(known) - 1)

        traces = tuple(trace(name, errors) for name, errors in self.errors.items() if not np.isnan(errors[number - 1]))
        highest = np.nanmax(list(self.errors.values())) or 1
        unit = 10 ** (np.log10(highest) // 1)
        top = unit * next(step for step in (1, 2, 3, 4, 5, 6, 8, 10) if step * unit >= highest * (1 - TOLERANCE))
        every = next(step for step in (1, 2, 5, 10, 20, 50) if self.n_rounds <= 8 * step)
        across = tuple(dict.fromkeys([*range(every, self.n_rounds - every // 2, every), self.n_rounds]))
        return Plot(Message("ensemble.rounds"), self.measure, traces, across, (0, top / 2, top))

    def errors_grid(self) -> Grid:
        lines = (
            Line((number, *map(self.error, errors)))
            for number, errors in enumerate(zip(*self.errors.values(), strict=True), 1)
        )
        return Grid((Message("ensemble.round"), *self.errors), tuple(lines), caption=self.measure)

    def table(
        self, columns: Columns, role: Role = "evidence", marked: Iterable[bool] = (), tested_by: Tree | None = None
    ) -> Grid:
        """The listed rows with further columns, the last being the step's own. If wide, only what a tree tests."""
        rows, set_off = self.listed, list(marked)
        attributes = list(range(len(rows.attributes)))
        if len(attributes) + len(columns) > COLUMNS:
            tested = [tested_by[node].split.attribute for node in tested_by.inner[:3]] if tested_by else []
            attributes = list(dict.fromkeys(tested))[: max(COLUMNS - len(columns), 1)]
        lines = (
            Line(
                (*row_cells(rows, row, attributes), *own_weight(rows, row), *more),
                "best" if set_off and set_off[row] else "",
            )
            for row, *more in zip(range(len(rows)), *columns.values(), strict=True)
        )
        header = *row_header(rows, attributes, weight_heading(rows)), *columns
        return Grid(
            header, (*lines, *left_out(len(self.data) - len(rows))), len(header) - 1 if columns else None, role=role
        )

    def row_name(self, row: int) -> Message:
        return Message("ensemble.row", number=int(self.data.row_numbers[row]))

    def judged(self, answer: float, row: int) -> Inline:
        """What is said of a training row and, of a class, whether that is right."""
        if self.data.is_regression:
            return fine(answer)
        key = "prune.right" if answer == self.data.y[row] else "prune.wrong"
        return Message(key, answer=label(self.data, int(answer)))

    def judged_rows(self, answers: Floats) -> list[Inline]:
        """The same for the first rows, from their probabilities."""
        return [self.judged(answer, row) for row, answer in enumerate(verdicts_of(self.data, answers))]

    def dots(self, rows: Ints, sizes: Floats | None = None) -> tuple[Dot, ...]:
        """In the order of their targets. A number is a height."""
        data, order = self.data, self.data.y[rows].argsort(kind="stable")
        heights = (data.y[rows] / 2 - data.y.min() / 2) / (np.ptp(data.y / 2) or 1)
        return tuple(
            Dot(
                str(rows[place]),
                Which(label=None if data.is_regression else int(data.y[rows[place]])),
                1 if sizes is None else float(sizes[place]),
                float(heights[place]),
            )
            for place in order
        )

    def key(self, *more: Inline) -> tuple[Inline, ...]:
        """What the dots stand for."""
        data = self.data
        key = Message("picture.classes", target=data.target.name, classes=some_of(labels(data)))
        if data.is_regression:
            low, high = datum(data, data.y.min()), datum(data, data.y.max())
            key = Message("picture.heights", target=data.target.name, low=low, high=high)
        some = [Message("ensemble.some_rows", count=PICTURED_ROWS)] if len(data) > PICTURED_ROWS else []
        return key, *more, *some


def in_round(quantity: str, number: int, rows: "Inline | None" = None) -> Symbol:
    """A symbol with its round as the subscript."""
    return Symbol(quantity, rows, Message("ensemble.number", number=number))


def diagram_of(tree: Tree, number: int, **marks: Sequence[int]) -> Diagram:
    shown = visible(tree, marks.get("now", ()), DRAWN_NODES)
    return Diagram(tree, shown, marks=marks, caption=Message("ensemble.tree", number=number), whole=True)


def door_to_grow(number: int) -> Say:
    return Say(Link(Message("ensemble.open_in_grow"), action=("round", number)), "rule")
