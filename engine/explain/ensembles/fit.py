"""A picture of what an ensemble has learnt after each round.

On one number it is a curve, and on two the classes' regions. Otherwise the rows are placed by what is said of them.
"""

from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Floats
from ...learn.ensembles.boosting import Boosted
from ...learn.ensembles.growing import verdicts_of
from ...learn.evaluate import importance
from ...learn.filling import fill_value
from ...messages import Message
from ..blocks import Inline, Plane
from ..grow.plane import MARGIN
from ..names import cell, label
from ..terms import count
from .run import Run

CELLS_ACROSS = {1: 200, 2: 40}
"""With more thresholds than this on an axis, the picture is an even grid."""
TELLING_SHARE = 0.75
"""Two attributes that do so much of the trees' work can stand for them all."""


@dataclass(frozen=True)
class _Axis:
    name: Inline
    low: float
    high: float
    ends: tuple[Inline, Inline]

    def __call__(self, values: Floats) -> Floats:
        spread = (self.high / 2 - self.low / 2) or 1
        across: Floats = MARGIN + (1 - 2 * MARGIN) * (values / 2 - self.low / 2) / spread
        return across.clip(0, 1)


@dataclass(frozen=True, eq=False)
class Fit:
    run: Run

    def after(self, number: int, sizes: Floats | None = None, with_residuals: bool = False) -> Plane:
        """Round 0 is where boosting starts. `sizes` are those of the pictured rows' dots."""
        data, rows, said = self.run.data, self.run.pictured, self._said[number]
        (across, x), (up, y) = self._across(said), self._up(said)
        known = ~np.isnan(x + y)
        places = {str(row): place for row, *place in zip(rows, across(x).tolist(), up(y).tolist(), strict=True)}
        dots = self.run.dots(rows[known], None if sizes is None else sizes[known])
        dots = tuple(dot._replace(place=places[dot.name][0], height=places[dot.name][1]) for dot in dots)
        plane = Plane((across.name, up.name), (), (), dots=dots, ends=(across.ends, up.ends))
        if not data.is_regression:
            return replace(plane, boxes=self._regions(number, across, up))
        if not self._attributes:
            return replace(plane, curve=((0, 0), (1, 1)))
        edges, heights = self._on_axis(0, across), up(self._in_cells[number])
        plane = replace(
            plane, curve=tuple(zip(edges.repeat(2)[1:-1].tolist(), heights.repeat(2).tolist(), strict=True))
        )
        sticks = np.array([across(x), up(y), up(said[:, 0])]).T[known & with_residuals]
        return replace(plane, sticks=tuple(map(tuple, sticks.tolist())))

    @cached_property
    def _attributes(self) -> tuple[int, ...]:
        """Those on the axes."""
        data, chosen = self.run.data, list(range(len(self.run.data.attributes)))
        if len(chosen) > 2 and not data.is_regression:
            work = np.mean([importance(tree) for tree in self.run.ensemble.trees[:10]], axis=0)
            chosen = sorted(np.argsort(-work, kind="stable")[:2].tolist())
            chosen = chosen if work[chosen].sum() >= TELLING_SHARE else []
        are_numbers = all(data.attributes[at].is_numeric and not np.isnan(data.values[at]).all() for at in chosen)
        return tuple(chosen) if are_numbers and len(chosen) <= (1 if data.is_regression else 2) else ()

    @property
    def _positive(self) -> int:
        ensemble = self.run.ensemble
        return ensemble.positive if isinstance(ensemble, Boosted) else 1

    def _across(self, said: Floats) -> tuple[_Axis, Floats]:
        data, rows = self.run.data, self.run.pictured
        if self._attributes:
            return self._attribute_axis(0)
        if data.is_regression:
            return self._target_axis(data.target.name, said), data.y[rows]
        if len(data.classes) == 2:
            return _Axis(Message("ensemble.chance_of", label=label(data, self._positive)), 0, 1, (0, 1)), said[
                :, self._positive
            ]
        return _Axis(Message("ensemble.chance_of_own"), 0, 1, (0, 1)), said[np.arange(len(rows)), data.y[rows]]

    def _up(self, said: Floats) -> tuple[_Axis, Floats]:
        data, rows = self.run.data, self.run.pictured
        if len(self._attributes) == 2:
            return self._attribute_axis(1)
        if data.is_regression and self._attributes:
            return self._target_axis(data.target.name, said), data.y[rows]
        if data.is_regression:
            return self._target_axis(Message("ensemble.predicted"), said), said[:, 0]
        # A lane for each class, in which rows that would cover each other stand one above the other.
        are_apart = self._attributes and len(np.unique(data.values[:, rows])) == len(rows)
        within = 0.5 if are_apart else np.random.default_rng(0).uniform(0.15, 0.85, len(rows))
        return _Axis("", -len(data.classes), 0, (label(data, len(data.classes) - 1), label(data, 0))), -(
            data.y[rows] + within
        )

    def _attribute_axis(self, side: int) -> tuple[_Axis, Floats]:
        data, attribute = self.run.data, self._attributes[side]
        column, values = data.attributes[attribute], data.values[attribute]
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        is_slice = not side and len(data.attributes) > 2
        name = Message("ensemble.slice", attribute=column.name) if is_slice else column.name
        return _Axis(name, low, high, (cell(column, low), cell(column, high))), values[self.run.pictured]

    def _target_axis(self, name: Inline, said: Floats) -> _Axis:
        """With room for predictions that lie outside the targets."""
        reach = np.append(self.run.data.y, said)
        low, high = float(reach.min()), float(reach.max())
        return _Axis(name, low, high, (count(low), count(high)))

    def _regions(self, number: int, across: _Axis, up: _Axis) -> tuple[tuple[float, float, float, float, int], ...]:
        if not self._attributes:
            halves = (0, 0.5, 0, 1, 1 - self._positive), (0.5, 1, 0, 1, self._positive)
            return halves if len(self.run.data.classes) == 2 else ()
        x, y = self._on_axis(0, across), self._on_axis(1, up) if self._attributes[1:] else np.array([0.0, 1.0])
        boxes = []
        for at, column in enumerate(self._in_cells[number].reshape(len(x) - 1, -1)):
            starts = np.flatnonzero(np.diff(column, prepend=-1))  # neighbours of one class are one box
            for start, end in zip(starts, [*starts[1:], len(column)], strict=True):
                boxes.append((float(x[at]), float(x[at + 1]), float(y[start]), float(y[end]), int(column[start])))
        return tuple(boxes)

    def _on_axis(self, side: int, axis: _Axis) -> Floats:
        """The cells' edges, with the outermost at the picture's."""
        return np.concatenate([[0], axis(self._edges[side][1:-1]).round(3), [1]])

    @cached_property
    def _edges(self) -> list[Floats]:
        tests = np.concatenate([tree.splits.records[tree.inner] for tree in self.run.ensemble.trees])
        edges, most = [], CELLS_ACROSS[len(self._attributes)]
        for attribute in self._attributes:
            values, cuts = (
                self.run.data.values[attribute],
                np.unique(tests["threshold"][tests["attribute"] == attribute]),
            )
            ends = np.array([np.nanmin(values), np.nanmax(values)])
            even = np.linspace(ends[0] / 2, ends[1] / 2, most + 1) * 2
            edges.append(np.insert(ends, 1, cuts) if len(cuts) < most else even)
        return edges

    @cached_property
    def _in_cells(self) -> Floats:
        """After each round (down), the verdict in the middle of each cell. Other attributes are held at the usual."""
        data = self.run.data
        middles = np.meshgrid(*(own[:-1] / 2 + own[1:] / 2 for own in self._edges), indexing="ij")
        usual = np.array([fill_value(data, attribute) for attribute in range(len(data.attributes))])
        values = usual[:, None].repeat(middles[0].size, axis=1)
        values[list(self._attributes)] = [each.ravel() for each in middles]
        return verdicts_of(data, self._answers(values))

    @cached_property
    def _said(self) -> Floats:
        return self._answers(self.run.data.values[:, self.run.pictured])

    def _answers(self, values: Floats) -> Floats:
        ensemble = self.run.ensemble
        answers = list(ensemble.answers(values))
        start = ensemble.answers_to(np.full(values.shape[1], ensemble.start)) if isinstance(ensemble, Boosted) else None
        return np.array([answers[0] if start is None else start, *answers])
