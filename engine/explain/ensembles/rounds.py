"""An ensemble as a deck: the idea, a few steps for each round, the outcome, and one row through all the trees."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Floats
from ...learn.ensembles.growing import final_answers, verdicts_of
from ...learn.ensembles.plan import Kind
from ...learn.recipe import TOLERANCE
from ...learn.tree import leading
from ...messages import Message
from ..blocks import Deck, Grid, Inline, Line, Link, Say, Slide, Unanswered
from ..names import cell, label, some_of
from ..row_tables import LISTED_COLUMNS
from ..terms import fine
from .account import Account, leaf_reached
from .adaboost import Reweighting
from .bagging import Resampling
from .fit import Fit
from .gradient import Descent
from .run import Run, diagram_of

ACCOUNTS: dict[Kind, Callable[[Any, Run, Fit], Account]] = {
    "bagging": Resampling,
    "forest": Resampling,
    "adaboost": Reweighting,
    "gradient": Descent,
    "xgboost": Descent,
}


def account_of(run: Run) -> Account:
    return ACCOUNTS[run.ensemble.plan.kind](run.ensemble, run, Fit(run))


@dataclass(frozen=True, eq=False)
class Rounds(Deck):
    account: Account
    row: Floats
    """The values of the row to classify, in one column."""

    @property
    def run(self) -> Run:
        return self.account.run

    @cached_property
    def _bounds(self) -> list[int]:
        """The first step of each round, and then that of the outcome."""
        sizes = (len(self.account.stages(number)) for number in range(1, self.run.n_rounds + 1))
        return list(map(int, np.cumsum([1, *sizes])))

    @property
    def outcome_step(self) -> int:
        return self._bounds[-1]

    def __len__(self) -> int:
        return self.outcome_step + 2

    def steps_of(self, number: int) -> range:
        return range(*self._bounds[number - 1 : number + 1])

    def round_at(self, step: int) -> int | None:
        return int(np.searchsorted(self._bounds, step, side="right")) if 0 < step < self.outcome_step else None

    def section(self, step: int) -> range:
        number = self.round_at(step)
        return self.steps_of(number) if number else range(step, step + 1)

    def __getitem__(self, step: int) -> Slide:
        if not 0 <= step < len(self):
            raise IndexError(step)
        if not (number := self.round_at(step)):
            return self._opening() if not step else self._outcome() if step == self.outcome_step else self._row()
        stages, steps = self.account.stages(number), self.steps_of(number)
        slide = list(stages.values())[step - steps.start](number)
        where = Message("ensemble.round_of", number=number, count=self.run.n_rounds)
        return replace(slide, where=where, outline=tuple(map(Link, stages, steps)))

    def _opening(self) -> Slide:
        slide, data = self.account.opening(), self.run.data
        gaps = [Say(Message("ensemble.gaps_filled"), "aside")] if data.has_gaps else []
        return replace(slide, blocks=(*slide.blocks, *gaps))

    def _outcome(self) -> Slide:
        run, last = self.run, self.run.n_rounds
        blocks = self.account.remarks()
        onward = (
            Link(Message("ensemble.go_practice"), action=("practise",)),
            Link(Message("ensemble.go_share"), action=("page", "share")),
        )
        blocks += run.plot(last), *(Say(link, "aside") for link in onward)
        title = Message("ensemble.title_outcome", count=last)
        return Slide(title, tuple(blocks), aside=(run.errors_grid(),), plane=self.account.fit.after(last))

    def _row(self) -> Slide:
        data, tree = self.run.data, self.run.ensemble.trees[0]
        blocks, trees = self.account.classifying(self.row)
        answers = final_answers(self.run.ensemble, self.row)[0]
        said = float(verdicts_of(data, answers))
        answer: Inline = fine(said) if data.is_regression else label(data, int(said))
        verdict = Message("ensemble.predicts", target=data.target.name, answer=answer)
        if len(tied := leading(answers, TOLERANCE).nonzero()[0]) > 1:
            verdict = Message(
                "ensemble.tied", classes=some_of(tuple(label(data, at) for at in tied.tolist())), answer=answer
            )
        gaps = [Say(Message("ensemble.gaps_filled"), "aside")] if np.isnan(self.row).any() else []
        leaf = leaf_reached(self.run, tree, self.row)
        diagram = diagram_of(tree, 1, path=[node.index for node in leaf.lineage], now=[leaf.index])
        return Slide(
            Message("ensemble.title_row"),
            (self.row_grid(), *blocks, Say(verdict, "verdict"), *gaps),
            (diagram,),
            (trees,),
            unanswered=Unanswered(aside=(replace(trees, role="result"),)),
        )

    def row_grid(self) -> Grid:
        columns = self.run.data.attributes[:LISTED_COLUMNS]
        cells = tuple(map(cell, columns, self.row[:, 0].tolist()))
        return Grid(tuple(column.name for column in columns), (Line(cells),))
