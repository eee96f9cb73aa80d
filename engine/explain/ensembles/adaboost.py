"""The rounds of AdaBoost: a tree with its error and its say, the new weights, and the weighted vote."""

from dataclasses import replace

import numpy as np

from ...data.dataset import Bools, Floats
from ...learn.ensembles.adaboost import is_last, mistakes, next_weights
from ...learn.ensembles.formulas import reweighted, reweighting, say_of
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Block, Equation, Grid, Inline, Say, Slide, Sorting, Tray, Unanswered
from ..dots import SMALLEST
from ..names import label, node_name, prediction, some_of
from ..terms import Term, count, fine, result
from ..working import sum_of
from .account import Stages
from .run import TRAINING, Columns, diagram_of, door_to_grow, in_round
from .scores import Boosting


class Reweighting(Boosting):
    def opening(self) -> Slide:
        run, plan, data = self.run, self.ensemble.plan, self.run.data
        first = Equation(in_round("row_weight", 1, run.row_name(0)), count(data.weights[0]) / count(data.total_weight))
        key = "ensemble.equal_weights" if data.given_weights is None else "ensemble.own_weights"
        blocks = Say(plan.words("idea"), "rule"), Say(Message(key), "rule"), replace(first, fine=True)
        everyone = Tray(Message("tree.rows", count=data.n_rows), run.dots(run.pictured, self.sizes(1, 1)), count(1))
        table = run.table(self._weights_column(1), "result")
        return Slide(plan.words("name"), blocks, aside=(table,), picture=Sorting(everyone, key=self._key))

    def stages(self, number: int) -> Stages:
        weights = {} if self.is_last(number) else {Message("ensemble.stage_weights"): self._weights}
        return {Message("ensemble.stage_tree"): self._tree, **weights, Message("ensemble.stage_vote"): self._vote}

    def figures(self, number: int) -> list[Equation]:
        if not number:
            return []
        say = result(self.ensemble.rounds[number - 1].say)  # the last may not be the formula's
        return [self.error_line(number), Equation(in_round("say", number), say)]

    def remarks(self) -> list[Block]:
        last = self.run.n_rounds
        return [*([Say(self._why_last(last))] if self.is_last(last) else []), *self.scores.when_to_stop()]

    def tree(self, number: int) -> Tree:
        return self.ensemble.rounds[number - 1].tree

    def wrong(self, number: int) -> Bools:
        return self.tree(number).remembered("mistakes", lambda: mistakes(self.tree(number)))

    def is_last(self, number: int) -> bool:
        return number == self.run.n_rounds and is_last(self.error_line(number).value)

    def weights(self, number: int) -> Floats:
        """Those that a round starts with. The last round's successor has some too."""
        if number <= self.run.n_rounds:
            return self.tree(number).data.weights
        return next_weights(self.weights(number - 1), self.wrong(number - 1), self.ensemble.rounds[-1].say)

    def error_line(self, number: int) -> Equation:
        weights = self.weights(number)[self.wrong(number)]
        return Equation(in_round("weighted_error", number), sum_of(weights, np.ones(len(weights))), fine=True)

    def say_line(self, number: int) -> Equation:
        return Equation(in_round("say", number), say_of(self.error_line(number).result))

    def total_line(self, number: int) -> Equation:
        """The weights once they have been multiplied, added up."""
        error, say = self.error_line(number).result, self.say_line(number).result
        term = error * reweighting(say, True) + (1 - error) * reweighting(say, False)
        return Equation(in_round("normaliser", number), term)

    def weight_line(self, number: int, is_wrong: bool) -> Equation:
        """The new weight of the first row that the round's tree gets wrong, or right."""
        row = self.first_row(number, is_wrong)
        name, factor = self.run.row_name(row), reweighting(self.say_line(number).result, is_wrong)
        old = fine(self.weights(number)[row], in_round("row_weight", number, name))
        term = reweighted(old, factor, self.total_line(number).result)
        return Equation(in_round("row_weight", number + 1, name), term, fine=True)

    def first_row(self, number: int, is_wrong: bool) -> int:
        return int((self.wrong(number) == is_wrong).argmax())

    def verdicts_table(self, number: int) -> Grid:
        """The listed rows with their weights, and what the round's tree says of them."""
        votes = self.scores.outputs[number - 1]
        said = self.run.judged_rows(self.ensemble.answers_to(votes))
        columns = self._weights_column(number) | {Message("ensemble.tree", number=number): said}
        return self.run.table(columns, marked=self.wrong(number), tested_by=self.tree(number))

    def _tree(self, number: int) -> Slide:
        tree, wrong, error = self.tree(number), self.wrong(number), self.error_line(number)
        rule = self.ensemble.plan.words("rule", measure=tree.recipe.criterion.words("name_lower"))
        rows = some_of(tuple(map(int, self.run.data.row_numbers[wrong][:1000])), 10) if wrong.sum() <= 1000 else "…"
        blocks: list[Block] = [Say(rule, "rule", general=True), Say(_what_it_says(tree)), door_to_grow(number)]
        if wrong.any():
            blocks += Say(Message("ensemble.gets_wrong", count=int(wrong.sum()), rows=rows)), error
        if self.is_last(number):
            blocks.append(Say(self._why_last(number), "verdict"))
        else:
            blocks += Say(Message("ensemble.say_rule"), "rule", general=True), self.say_line(number)
        diagrams, picture = (diagram_of(tree, number),), self.picture(number, number)
        title = Message("ensemble.title_stump" if tree.recipe.max_depth == 1 else "ensemble.title_tree")
        return Slide(title, tuple(blocks), diagrams, (self.verdicts_table(number),), picture=picture)

    def _weights(self, number: int) -> Slide:
        blocks = (
            Say(Message("ensemble.reweighting"), "rule", general=True),
            self.total_line(number),
            Say(Message("ensemble.a_wrong_row"), "evidence"),
            self.weight_line(number, True),
            Say(Message("ensemble.a_right_row"), "evidence"),
            self.weight_line(number, False),
            Say(Message("ensemble.half_the_weight"), "aside"),
        )
        wrong, say = self.wrong(number)[: len(self.run.listed)], self.ensemble.rounds[number - 1].say
        factors: Columns = {Message("ensemble.factor"): [float(reweighting(say, is_wrong)) for is_wrong in wrong]}
        columns = self._weights_column(number) | factors | self._weights_column(number + 1)
        return Slide(
            Message("ensemble.title_weights"),
            blocks,
            (diagram_of(self.tree(number), number),),
            (self.run.table(columns, marked=wrong),),
            picture=self.picture(number, number + 1),
            unanswered=Unanswered(aside=(self.verdicts_table(number),), picture=self.picture(number, number)),
        )

    def _vote(self, number: int) -> Slide:
        run, scores = self.run, self.scores.listed[number]
        row = int(self.wrong(number)[: len(scores)].argmax())
        errors, rows = (count(each[number - 1]) for each in run.losses()[TRAINING])
        key = "ensemble.errors_by_weight" if run.data.has_proportions else "ensemble.errors"
        blocks = (
            Say(Message("ensemble.weighted_vote", **self.scores.classes), "rule", general=True),
            self.scores.line(number, row),
            Say(Message(key, errors=errors, count=rows), "verdict"),
            run.plot(number),
        )
        columns: Columns = {
            self.scores.heading(number): list(map(fine, scores)),
            Message("ensemble.answer"): run.judged_rows(self.ensemble.answers_to(scores)),
        }
        plane = self.fit.after(number, self.sizes(number, number + (not self.is_last(number))))
        title = Message("ensemble.title_together", count=number)
        return Slide(
            title,
            blocks,
            aside=(run.table(columns),),
            plane=plane,
            unanswered=Unanswered(aside=(self.verdicts_table(number),)),
        )

    def _why_last(self, number: int) -> Message:
        key = "ensemble.no_better_than_chance" if self.wrong(number).any() else "ensemble.never_wrong"
        return Message(key, number=number, say=result(self.ensemble.rounds[number - 1].say))

    def _weights_column(self, number: int) -> Columns:
        return {in_round("row_weight", number, "x"): list(map(fine, self.weights(number)[: len(self.run.listed)]))}

    def sizes(self, number: int, weighed_in: int) -> Floats:
        """A round's dots share one scale before and after it, so that they swell and shrink."""
        rounds = [number] if self.is_last(number) else [number, number + 1]
        heaviest = max(self.weights(each)[self.run.pictured].max() for each in rounds)
        sizes: Floats = (self.weights(weighed_in)[self.run.pictured] / heaviest).clip(min=SMALLEST)
        return sizes

    @property
    def _key(self) -> tuple[Inline, ...]:
        return self.run.key(Message("ensemble.area_is_weight"))

    def picture(self, number: int, weighed_in: int) -> Sorting:
        """The rows by what the tree says of them, so that a wrong one is of the other colour."""
        run, tree, sizes = self.run, self.tree(number), self.sizes(number, weighed_in)
        said = run.data.y[run.pictured] ^ self.wrong(number)[run.pictured]
        answers = dict.fromkeys(node.label for node in tree if node.is_leaf)

        def tray(answer: int) -> Tray:
            own, leaves = said == answer, [leaf for leaf in tree.root.children if leaf.label == answer]
            name = node_name(leaves[0]) if tree.depth == 1 and len(answers) == 2 else None
            says = Message("ensemble.says", answer=label(run.data, answer))
            weight: Term = count(max(own.sum(), 1))
            return Tray(name or "", run.dots(run.pictured[own], sizes[own]), weight, answer=says)

        top = Tray(Message("ensemble.tree", number=number), (), count(len(said)))
        return Sorting(top, tuple(map(tray, answers)), self._key)


def _what_it_says(tree: Tree) -> Message:
    if len({node.label for node in tree if node.is_leaf}) == 1:
        return Message("ensemble.always_says", answer=prediction(next(node for node in tree if node.is_leaf)))
    if tree.depth > 1:
        return Message("ensemble.tree_size", count=tree.n_leaves, depth=tree.depth)
    first, second = tree.root.children
    return Message("ensemble.stump_says", test=node_name(first), first=prediction(first), second=prediction(second))
