"""The ROC curve, built a leaf at a time, and the area under it."""

from collections.abc import Iterator

import numpy as np
from propcache.api import cached_property

from ...learn.classify import descend
from ...learn.criteria import total
from ...learn.roc import Roc, trapezoid
from ...messages import Message
from ..blocks import Block, Diagram, Equation, Grid, Line, Plot, Say, Slide, Trace, Unanswered
from ..folding import visible
from ..names import whereabouts
from ..terms import Symbol, count, omitted, result
from .measures import ClassSteps

LISTED_STEPS = 8
NAMED_LEAVES = 3
DRAWN_POINTS = 300


class RocSteps(ClassSteps):
    """The ranking, then a step for each score, then the area."""

    @cached_property
    def roc(self) -> Roc:
        return self.evaluation.roc_of(self.positive)

    def __len__(self) -> int:
        return len(self.roc.scores) + 2 if self.roc.is_defined else 1

    def step_of(self, node: int) -> int | None:
        if not self.roc.is_defined or not self.tree[node].is_leaf or self.positive >= len(self.tree.data.classes):
            return None
        same = np.isclose(self.roc.scores, self.tree.answers[node, self.positive], 0, 1e-12).nonzero()[0]
        return int(same[0]) + 1 if len(same) else None

    def __getitem__(self, step: int) -> Slide:
        whole = (Diagram(self.tree, visible(self.tree), whole=True),)
        if not self.roc.is_defined:
            key = "scores.no_negatives" if self.roc.positives.any() else "scores.no_positives"
            said = Say(Message(key, label=self.label), "result")
            return Slide(Message("scores.title_roc"), (said,), whole, where=self.rows)
        if step == 0:
            return Slide(Message("scores.title_ranking"), tuple(self._ranking()), whole, (self.plot(0),), self.rows)
        if step == len(self) - 1:
            return Slide(Message("scores.title_area"), tuple(self._area()), whole, (self.plot(step - 1),), self.rows)
        leaves, divided = self._sources(step)
        diagram = Diagram(self.tree, visible(self.tree, leaves[:1]), next(iter(leaves), None), {"path": leaves})
        title = Message("scores.title_step", score=float(self.roc.scores[step - 1]))
        blocks = *self._arrivals(step, leaves, divided), *self.point(step), self.strip(step)
        before = Unanswered(aside=(self.plot(step - 1),))
        return Slide(title, blocks, (diagram,), (self.plot(step),), self.rows, unanswered=before)

    def point(self, step: int) -> list[Equation]:
        roc = self.roc
        return [
            Equation(Symbol(name), count(sums[step]) / count(sums[-1]))
            for name, sums in (("false_positive_rate", roc.false_positives), ("true_positive_rate", roc.true_positives))
        ]

    def strip(self, step: int) -> Equation:
        """The area under one step."""
        roc = self.roc
        heights = (count(each) / count(roc.true_positives[-1]) for each in roc.true_positives[step - 1 : step + 1])
        width = count(roc.negatives[step - 1]) / count(roc.false_positives[-1])
        return Equation(Symbol("strip", attribute=step), trapezoid(width, *heights))

    def area(self) -> Equation:
        wide = self.roc.negatives.nonzero()[0].tolist()
        parts = [self.strip(at + 1).result for at in wide[:LISTED_STEPS]]
        rest = [omitted(self.roc.areas[wide[LISTED_STEPS:]].sum())] if wide[LISTED_STEPS:] else []
        return Equation(Symbol("auc"), total(parts + rest), in_symbols=len(parts) > 1)

    def plot(self, steps: int) -> Plot:
        """The curve after so many steps."""
        roc = self.roc
        points = np.unique(np.linspace(0, steps, min(steps, DRAWN_POINTS) + 1).round().astype(int))
        x, y = (tuple(rates[points].tolist()) for rates in (roc.false_positive_rate, roc.true_positive_rate))
        traces = Trace("", x, y, shaded=True, marked=len(x) - 1), Trace("", (0, 1), (0, 1), guide=True)
        ticks = 0, 0.5, 1
        return Plot(Symbol("false_positive_rate"), Symbol("true_positive_rate"), traces, ticks, ticks, square=True)

    def table(self, with_points: bool = False, most: int = LISTED_STEPS) -> Grid:
        roc = self.roc

        def line(at: int) -> Line:
            given = at + 1, float(roc.scores[at]), count(roc.positives[at]), count(roc.negatives[at])
            worked = roc.false_positive_rate[at + 1], roc.true_positive_rate[at + 1], roc.areas[at]
            return Line((*given, *map(float, worked)) if with_points else given)

        header = "#", Symbol("probability", self.label), self.label, Message("scores.others", label=self.label)
        rates = Symbol("false_positive_rate"), Symbol("true_positive_rate"), Message("scores.area")
        lines = [line(at) for at in range(min(len(roc.scores), most))]
        if rest := len(roc.scores) - len(lines):
            lines.append(Line((Message("scores.more_steps", count=rest),), "gap"))
        return Grid((*header, *rates) if with_points else header, tuple(lines), role="result")

    def _ranking(self) -> Iterator[Block]:
        yield from (Say(Message("scores.rule_roc", label=self.label), "rule"), self.table())
        totals = {"positives": count(self.roc.true_positives[-1]), "negatives": count(self.roc.false_positives[-1])}
        yield Say(Message("scores.totals", **totals))

    def _sources(self, step: int) -> tuple[list[int], bool]:
        """The leaves at which a step's rows arrive whole, and whether it has rows that were divided."""
        values = self.evaluation.data.values[:, self.roc.step_of_row == step - 1]
        leaves, divided = set[int](), False
        for rows in descend(self.tree, values):
            is_whole = rows.weight > 1 - 1e-9
            leaves.update(rows.node[is_whole & (self.tree.children.count[rows.node] == 0)].tolist())
            divided |= not is_whole.all()
        return sorted(leaves), divided

    def _arrivals(self, step: int, leaves: list[int], divided: bool) -> Iterator[Block]:
        if leaves:
            names = tuple(Message("scores.leaf", where=whereabouts(self.tree[leaf])) for leaf in leaves[:NAMED_LEAVES])
            listed = Message("test.and_more", values=names, count=len(leaves) - len(names))
            yield Say(Message("scores.leaves", count=len(leaves), leaves=listed if leaves[NAMED_LEAVES:] else names))
        if divided:
            yield Say(Message("scores.divided"))
        roc = self.roc
        added = {"positives": count(roc.positives[step - 1]), "negatives": count(roc.negatives[step - 1])}
        sums = {"hits": count(roc.true_positives[step]), "alarms": count(roc.false_positives[step])}
        yield Say(Message("scores.added", label=self.label, **added, **sums))

    def _area(self) -> Iterator[Block]:
        yield from (Say(Message("scores.rule_area"), "rule"), self.area())
        yield Say(Message("scores.area_means", label=self.label, area=result(self.roc.area)), "verdict")
