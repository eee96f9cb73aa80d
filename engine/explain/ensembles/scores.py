"""A boosted score, worked out for the listed rows round by round, and for a new row through all the trees."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Floats
from ...learn.criteria import total
from ...learn.ensembles.boosting import Boosted
from ...learn.ensembles.formulas import boosted, probability
from ...learn.recipe import TOLERANCE
from ...messages import Message
from ..blocks import Block, Equation, Grid, Inline, Label, Link, Say
from ..names import label
from ..terms import Symbol, Term, fine, given, omitted, result
from ..working import WRITTEN_VALUES
from .account import leaf_reached, tree_by_tree, way_to
from .fit import Fit
from .run import Run, in_round


@dataclass(frozen=True, eq=False)
class Scores:
    ensemble: Boosted
    run: Run

    @cached_property
    def listed(self) -> Floats:
        """The listed rows' (across), at the start and after each round (down)."""
        values = self.run.listed.values
        return np.array([np.full(values.shape[1], self.ensemble.start), *self.ensemble.scores(values)])

    @cached_property
    def outputs(self) -> Floats:
        """What each round's tree (down) says about the listed rows."""
        return np.array(list(self.ensemble.outputs(self.run.listed.values)))

    @property
    def classes(self) -> dict[str, Label]:
        data, positive = self.run.data, self.ensemble.positive
        return {"positive": label(data, positive), "negative": label(data, 1 - positive)}

    @property
    def is_a_vote(self) -> bool:
        """Whether the trees say ±1 and each has a say of its own, where others have outputs and share a rate."""
        return "rate" not in self.ensemble.plan.settings

    def term(self, number: int, row: int) -> Term:
        return fine(self.listed[number, row], in_round("score", number, self.run.row_name(row)))

    def heading(self, number: int) -> Symbol:
        return in_round("score", number, "x")

    def line(self, number: int, row: int) -> Equation:
        """A listed row's score with one more tree."""
        term = boosted(self.term(number - 1, row), *self._say_and_output(number, self.outputs[number - 1, row]))
        return Equation(in_round("score", number, self.run.row_name(row)), term, fine=True)

    def classifying(self, values: Floats) -> tuple[list[Block], Grid]:
        ensemble, rounds = self.ensemble, len(self.ensemble.rounds)
        factors = [self._say_and_output(at, own[0]) for at, own in enumerate(ensemble.outputs(values), 1)]
        parts = [say * output for say, output in factors]
        rest = [omitted(sum(part.value for part in parts[WRITTEN_VALUES:]))] if rounds > WRITTEN_VALUES else []
        start = [] if self.is_a_vote else [fine(ensemble.start)]
        score = Equation(self.heading(rounds), total([*start, *parts[:WRITTEN_VALUES], *rest]), fine=True)
        blocks: list[Block] = [Say(Message("ensemble.sum_of_outputs"), "rule"), score]
        if self.is_a_vote:
            blocks[0] = Say(Message("ensemble.weighted_vote", **self.classes), "rule")
        elif not self.run.data.is_regression:
            blocks.append(Equation(Symbol("probability", self.classes["positive"]), probability(score.result)))

        leaves = (leaf_reached(self.run, tree, values) for tree in ensemble.trees)
        so_far = list(accumulate((part.value for part in parts), initial=ensemble.start))[1:]
        lines = (
            (way_to(leaf), output, say, fine(score))
            for leaf, (say, output), score in zip(leaves, factors, so_far, strict=True)
        )
        say_name: Inline = "α" if self.is_a_vote else Message("ensemble.setting.rate")
        header = Message("prune.leaf"), Message("quantity.output"), say_name, Message("ensemble.score_so_far")
        return blocks, tree_by_tree(header, lines, rounds)

    def when_to_stop(self) -> list[Block]:
        """The round with the least error on held-out rows, or else an offer to hold some out."""
        if not (rows := next(iter(self.run.held_out), None)):
            offer = Link(Message("ensemble.hold_out"), action=("hold_out",))
            return [Say(Message("ensemble.training_flatters"), "rule"), Say(offer, "aside")]
        errors, is_the_test = self.run.errors[rows], rows == Message("ensemble.test")
        best = int(np.flatnonzero(errors <= errors.min() * (1 + TOLERANCE))[0])
        verdict = Message("ensemble.best_round", rows=rows, number=best + 1, least=self.run.error(errors[best]))
        return [Say(verdict, "verdict"), *([Say(Message("ensemble.test_spent"), "aside")] if is_the_test else [])]

    def _say_and_output(self, number: int, output: float) -> tuple[Term, Term]:
        say = self.ensemble.rounds[number - 1].say
        if self.is_a_vote:
            return result(say, in_round("say", number)), given(output)
        return given(say), fine(output, Symbol("output"))


@dataclass(frozen=True, eq=False)
class Boosting:
    """What the accounts of AdaBoost and of gradient boosting share: both answer by a sum of scores."""

    ensemble: Boosted
    run: Run
    fit: Fit

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.ensemble, self.run)

    def classifying(self, values: Floats) -> tuple[list[Block], Grid]:
        return self.scores.classifying(values)
