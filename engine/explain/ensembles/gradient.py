"""The rounds of gradient boosting and XGBoost: the residuals, a tree for them, its outputs, and the new predictions."""

from dataclasses import replace
from itertools import islice

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Floats
from ...learn.classify import rows_at
from ...learn.criteria import squared_error
from ...learn.ensembles.boosting import Round
from ...learn.ensembles.formulas import cover, leaf_output, log_loss, log_odds, probability, residual
from ...learn.ensembles.gradient import truths
from ...learn.recipe import TOLERANCE
from ...learn.stopping import Stop
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Block, Contrasted, Diagram, Equation, Grid, Line, Say, Slide, Unanswered
from ..names import test_name
from ..row_tables import left_out
from ..terms import Symbol, Term, count, fine, given, result
from ..working import WRITTEN_VALUES, AsSent, sum_of
from .account import Stages, leaf_reached, way_to
from .run import Columns, diagram_of, door_to_grow
from .scores import Boosting

LISTED_LEAVES = 8
SMALLEST_LOG = -600
"""Below it a row's log loss is its score, and its probability cannot be written."""


class Descent(Boosting):
    @property
    def reg_lambda(self) -> float | None:
        return self.ensemble.rounds[0].tree.recipe.criterion.reg_lambda

    def opening(self) -> Slide:
        plan = self.ensemble.plan
        blocks = Say(plan.words("idea"), "rule"), Say(self._start_rule, "rule"), self.start_line(), self.loss_line(0)
        table = self.run.table(self._predictions(0), "result")
        return Slide(plan.words("name"), blocks, aside=(table,), plane=self.fit.after(0))

    def stages(self, number: int) -> Stages:
        stages: Stages = {Message("ensemble.stage_residuals"): self._residuals}
        if self.reg_lambda is not None:
            stages[Message("ensemble.stage_gain")] = self._gain
        if (pruning := self.round(number).pruning) and pruning.steps:
            stages[Message("ensemble.stage_prune")] = self._pruning
        return stages | {Message("ensemble.stage_outputs"): self._outputs, Message("ensemble.stage_add"): self._added}

    def figures(self, number: int) -> list[Equation]:
        return [self.loss_line(number)] if number else [self.start_line(), self.loss_line(0)]

    def remarks(self) -> list[Block]:
        last_split = max((number for number, tree in enumerate(self.ensemble.trees, 1) if tree.depth), default=0)
        idle = [Say(Message("ensemble.only_leaves", number=last_split + 1))] if last_split < self.run.n_rounds else []
        overshoots = (
            [Say(Message("ensemble.overshoots"))] if self._losses[-1] > self._losses[0] * (1 + TOLERANCE) else []
        )
        return [*idle, *overshoots, *self.scores.when_to_stop()]

    def round(self, number: int) -> Round:
        return self.ensemble.rounds[number - 1]

    def rules(self) -> list[Message]:
        """All that the steps say of the method, but how a tree is grown."""
        pruning = [self._gamma_rule] if self.round(1).pruning else []
        return [self._start_rule, *self._residual_rules, *pruning, self._output_rule, self._add_rule]

    def leaf_of(self, number: int, row: int) -> Node:
        return leaf_reached(self.run, self.round(number).tree, self.run.data.values[:, [row]])

    def start_line(self) -> Equation:
        data, start = self.run.data, self.ensemble.plan.start
        if start is not None:
            term = given(start) if data.is_regression else log_odds(given(start), 1 - given(start))
        elif data.is_regression:
            term = sum_of(data.y, data.weights, lambda row: given(data.y[row])) / count(data.total_weight)
        else:
            term = log_odds(*(count(data.weights[self._truths == truth].sum()) for truth in (1, 0)))
        return Equation(Symbol("first_score"), term, fine=True)

    def chance_line(self, number: int, row: int) -> Equation:
        """A listed row's probability after so many rounds."""
        return Equation(Symbol("chance", self.run.row_name(row)), probability(self.scores.term(number, row)))

    def residual_lines(self, number: int, row: int) -> tuple[Equation, ...]:
        """The way to a listed row's residual, which is the last."""
        chance = () if self.run.data.is_regression else (self.chance_line(number - 1, row),)
        predicted = chance[0].result if chance else self.scores.term(number - 1, row)
        term = residual(given(self._truths[row]), predicted)
        return *chance, Equation(Symbol("residual", self.run.row_name(row)), term, fine=True)

    def sums(self, number: int, leaf: Node) -> tuple[Term, Term]:
        """Of a leaf's residuals, and of its covers."""
        covers = self.round(number).covers
        assert covers is not None
        return fine(leaf.weight * leaf.mean), (count if self.run.data.is_regression else fine)(covers[leaf.index])

    def output_line(self, number: int, leaf: Node) -> Equation:
        shrinking = None if self.reg_lambda is None else given(self.reg_lambda)
        return Equation(Symbol("output"), leaf_output(*self.sums(number, leaf), shrinking), fine=True)

    def loss_line(self, number: int) -> Equation:
        """The squared errors added up, or the mean log loss."""
        data, scores = self.run.data, self.scores.listed[number]

        def written(row: int) -> Term:
            own = scores[row] if self._truths[row] else -scores[row]
            term: Term = fine(-own) if own < SMALLEST_LOG else log_loss(fine(probability(own)))
            return squared_error(given(data.y[row]), fine(scores[row])) if data.is_regression else term

        head = np.array([written(row).value for row in range(min(len(data), WRITTEN_VALUES))])
        weights, rest = data.weights[: len(head)], self._losses[number] - head @ data.weights[: len(head)]
        if len(data) > len(head):
            head, weights = np.append(head, rest), np.append(weights, 1)
        summed = sum_of(head, weights, written)
        if data.is_regression:
            return Equation(Symbol("squared_loss"), summed, fine=True)
        return Equation(Symbol("log_loss"), count(1) / count(data.total_weight) * summed, fine=True)

    def root_working(self, number: int) -> AsSent | None:
        """XGBoost's first split, before any pruning."""
        root = self.round(number).grown.root
        return None if root.is_leaf else AsSent(root, rows_at(root), root.split)

    def residuals_table(self, number: int) -> Grid:
        columns = self._predictions(number - 1)
        if not self.run.data.is_regression:
            columns[Message("quantity.cover")] = list(map(fine, cover(probability(self.scores.listed[number - 1]))))
        return self.run.table({**columns, **self._residuals_column(number)}, tested_by=self.round(number).grown)

    @property
    def _start_rule(self) -> Message:
        is_set = self.ensemble.plan.start is not None
        if self.run.data.is_regression:
            return Message("ensemble.start_as_set" if is_set else "ensemble.start_at_mean")
        return Message("ensemble.start_at_set_odds" if is_set else "ensemble.start_at_odds", **self.scores.classes)

    @property
    def _residual_rules(self) -> list[Message]:
        if self.run.data.is_regression:
            return [Message("ensemble.residual_rule")]
        return [Message("ensemble.class_residual_rule", **self.scores.classes), Message("ensemble.cover_rule")]

    @property
    def _gamma_rule(self) -> Message:
        return Message("ensemble.gamma_rule", gamma=given(self.ensemble.plan.gamma))

    @property
    def _output_rule(self) -> Message:
        if self.reg_lambda is not None:
            return Message("ensemble.output_with_lambda")
        return Message("ensemble.output_is_mean" if self.run.data.is_regression else "ensemble.output_over_cover")

    @property
    def _add_rule(self) -> Message:
        return Message("ensemble.add_rule", rate=given(self.ensemble.plan.rate))

    @cached_property
    def _truths(self) -> Floats:
        return truths(self.run.data, self.ensemble.positive)

    @cached_property
    def _losses(self) -> list[float]:
        """Summed, at the start and after each round."""
        data, sign = self.run.data, 2 * self._truths - 1

        def loss(scores: Floats) -> float:
            # The log loss from the score itself, since a probability can be too small for a float.
            each = squared_error(data.y, scores) if data.is_regression else np.logaddexp(0, -sign * scores)
            return float(data.weights @ each)

        return [loss(np.full(len(data), self.ensemble.start)), *map(loss, self.ensemble.scores(data.values))]

    def _predictions(self, number: int) -> Columns:
        columns = self._scores_column(number)
        if not self.run.data.is_regression:
            columns[Symbol("chance", "x")] = list(map(result, probability(self.scores.listed[number])))
        return columns

    def _scores_column(self, number: int) -> Columns:
        return {self.scores.heading(number): list(map(fine, self.scores.listed[number]))}

    def _outputs_column(self, number: int) -> Columns:
        return {Message("quantity.output"): list(map(fine, self.scores.outputs[number - 1]))}

    def _residuals_column(self, number: int) -> Columns:
        return {Symbol("residual", "x"): list(map(fine, self.round(number).tree.data.y[: len(self.run.listed)]))}

    def _residuals(self, number: int) -> Slide:
        lines = self.residual_lines(number, 0)
        rule, *on_covers = map(_general, self._residual_rules)
        blocks: list[Block] = [rule, *lines]
        if on_covers:
            blocks += *on_covers, Equation(Symbol("cover", self.run.row_name(0)), cover(lines[0].result), fine=True)
        blocks.append(Say(Message("ensemble.residuals_are_the_target"), "aside"))
        return Slide(
            Message("ensemble.title_residuals"),
            tuple(blocks),
            aside=(self.residuals_table(number),),
            plane=self.fit.after(number - 1, with_residuals=True),
            unanswered=Unanswered(aside=(self.run.table(self._scores_column(number - 1)),)),
        )

    def _gain(self, number: int) -> Slide:
        tree, working = self.round(number).grown, self.root_working(number)
        blocks: list[Block] = [_general(self.ensemble.plan.words("rule"))]
        if working:
            blocks.append(Say(Message("ensemble.first_split", test=test_name(tree.data, working.split))))
            blocks += working.before(), *map(working.branch_impurity, working.taken), working.after(), working.gain()
        else:
            blocks.append(Say(self._why_a_leaf(tree.root), "verdict"))
        title, diagram = Message("ensemble.title_gain"), _without_outputs(diagram_of(tree, number))
        return Slide(title, (*blocks, door_to_grow(number)), (diagram,), (self.residuals_table(number),))

    def _why_a_leaf(self, root: Node) -> Message:
        if (least := self.ensemble.plan.min_cover) and root.stop != Stop.PURE:
            return Message("ensemble.no_split_with_cover", least=given(least))
        return Message("ensemble.no_split_gains")

    def _pruning(self, number: int) -> Slide:
        pruning, gamma = self.round(number).pruning, self.ensemble.plan.gamma
        assert pruning
        full, actions = pruning.full, {step.node: step.action for step in pruning.steps}

        def line(node: Node) -> Line:
            gain = Contrasted(float(full.gain[node.index]), gamma, fine=True)
            outcome = Message("ensemble.held_by_one_below" if gain.value < gamma else "ensemble.keep")
            if node.index in actions:
                outcome = Message(f"ensemble.{actions[node.index]}", gamma=given(gamma))
            return Line((way_to(node), test_name(full.data, node.split), gain, outcome))

        header = Message("ensemble.node"), Message("ensemble.its_test"), Message("criteria.similarity.gain"), ""
        upwards = (line(full[node]) for node in full.inner[:LISTED_LEAVES][::-1])
        table = Grid(header, (*left_out(len(full.inner) - LISTED_LEAVES), *upwards), role="result")
        outcome = Message("ensemble.leaves_left", before=full.n_leaves, after=pruning.tree.n_leaves)
        before, cut = _without_outputs(diagram_of(full, number)), [at for at in actions if actions[at] == "collapse"]
        marks = {**before.marks, "cut": cut, "faint": np.setdiff1d(full.nodes, pruning.tree.nodes).tolist()}
        return Slide(
            Message("ensemble.title_prune"),
            (_general(self._gamma_rule), table, Say(outcome, "verdict")),
            (replace(before, marks=marks),),
            (replace(self.residuals_table(number), repeats_table=True),),
            unanswered=Unanswered(diagrams=(before,)),
        )

    def _outputs(self, number: int) -> Slide:
        tree, is_regression = self.round(number).tree, self.run.data.is_regression
        leaves = list(islice((node for node in tree if node.is_leaf), LISTED_LEAVES))
        lines = (Line((way_to(leaf), *self.sums(number, leaf), self.output_line(number, leaf))) for leaf in leaves)
        size = Message("rows.rows" if is_regression and self.reg_lambda is None else "quantity.cover")
        header = Message("prune.leaf"), Message("quantity.residuals"), size, ""
        table = Grid(header, (*lines, *left_out(tree.n_leaves - len(leaves))))
        blocks: tuple[Block, ...] = _general(self._output_rule), table
        if self.reg_lambda is None:  # it has had no step for its gains
            blocks = _general(self.ensemble.plan.words("rule")), *blocks, door_to_grow(number)
        diagram = diagram_of(tree, number)
        return Slide(
            Message("ensemble.title_outputs" if self.reg_lambda is not None else "ensemble.title_fit"),
            blocks,
            (diagram,),
            (self.run.table({**self._residuals_column(number), **self._outputs_column(number)}, tested_by=tree),),
            unanswered=Unanswered(aside=(self.residuals_table(number),), diagrams=(_without_outputs(diagram),)),
        )

    def _added(self, number: int) -> Slide:
        chance = [] if self.run.data.is_regression else [self.chance_line(number, 0)]
        blocks: tuple[Block, ...] = (
            _general(self._add_rule),
            self.scores.line(number, 0),
            *chance,
            self.loss_line(number),
            self.run.plot(number),
        )
        before = {**self._scores_column(number - 1), **self._outputs_column(number)}
        return Slide(
            Message("ensemble.title_together", count=number),
            blocks,
            aside=(self.run.table({**before, **self._predictions(number)}),),
            plane=self.fit.after(number),
            unanswered=Unanswered(aside=(self.run.table(before),)),
        )


def _general(rule: Message) -> Say:
    return Say(rule, "rule", general=True)


def _without_outputs(diagram: Diagram) -> Diagram:
    return replace(diagram, marks={"pending": [node for node in diagram.shown if diagram.tree[node].is_leaf]})
