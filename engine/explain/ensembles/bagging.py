"""The rounds of bagging and of a random forest: a resample, its tree, and the vote so far."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Floats
from ...learn.classify import predict
from ...learn.criteria import sqrt
from ...learn.ensembles.forest import Forest
from ...learn.ensembles.formulas import chance_left_out
from ...learn.ensembles.growing import verdicts_of
from ...learn.rows import Rows
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Block, Equation, Grid, Inline, Line, Say, Slide, Sorting, Tray
from ..names import label, leading_classes, prediction, some_of, test_name
from ..row_tables import left_out, rows_grid
from ..terms import Symbol, Term, count, fine, result
from ..working import FEW_CLASSES, sum_of
from .account import Stages, leaf_reached, tree_by_tree, way_to
from .fit import Fit
from .roots import about_roots
from .run import OUT_OF_BAG, Columns, Run, diagram_of, door_to_grow

LISTED_NODES = 5
LISTED_NUMBERS = 12


@dataclass(frozen=True, eq=False)
class Resampling:
    forest: Forest
    run: Run
    fit: Fit

    def opening(self) -> Slide:
        plan, rows = self.forest.plan, len(self.run.data)
        blocks: tuple[Block, ...] = (
            Say(plan.words("idea"), "rule"),
            *([Say(Message("ensemble.copies_numbered"), "rule")] if self.forest.was_counted else []),
            Say(Message("ensemble.resampling", count=rows), "rule"),
            self.chance_line(),
            Say(Message("ensemble.a_third"), "aside"),
        )
        everyone = Tray(Message("tree.rows", count=rows), self.run.dots(self.run.pictured), count(rows))
        return Slide(
            plan.words("name"), blocks, aside=(self.run.table({}),), picture=Sorting(everyone, key=self.run.key())
        )

    def stages(self, number: int) -> Stages:
        return {
            Message("ensemble.stage_resample"): self._resample,
            Message("ensemble.stage_tree"): self._tree,
            Message("ensemble.stage_vote"): self._vote,
        }

    def figures(self, number: int) -> list[Equation]:
        line = self.out_of_bag_line(number) if number else None
        return [line] if line else []

    def remarks(self) -> list[Block]:
        if self.run.n_rounds == 1 or not any(tree.depth for tree in self.forest.trees):
            return []
        return [Say(about_roots(self.forest)), Say(Message("ensemble.more_trees"), "rule")]

    def chance_line(self) -> Equation:
        return Equation(Symbol("left_out"), chance_left_out(count(len(self.run.data))))

    def out_of_bag_line(self, number: int) -> Equation | None:
        """None while every tree has seen every row."""
        loss, judged = (each[number - 1] for each in self.run.losses()[OUT_OF_BAG])
        if not judged:
            return None
        if self.run.data.is_regression:
            return Equation(Symbol("out_of_bag_rmse"), sqrt(fine(loss) / count(judged)), fine=True)
        return Equation(Symbol("out_of_bag_error"), count(loss) / count(judged))

    def out_of_bag_table(self, number: int, with_verdicts: bool = True) -> Grid:
        """For each listed row, what the trees that missed it say."""
        run, data = self.run, self.run.data
        missed = self.forest.draws[:number, : len(run.listed)] == 0
        votes, voters = (self._ballots[:number] * missed[:, :, None]).sum(axis=0), missed.sum(axis=0)

        def tally(row: int) -> Inline:
            if data.is_regression:
                return int(voters[row])
            cast = votes[row].nonzero()[0]
            return tuple(Message("grow.class_count", label=label(data, at), count=count(votes[row, at])) for at in cast)

        verdicts = run.judged_rows(votes / voters.clip(min=1)[:, None])
        columns: Columns = {
            Message("ensemble.voters" if data.is_regression else "ensemble.their_votes"): [
                tally(row) if voters[row] else "–" for row in range(len(voters))
            ]
        }
        if with_verdicts or data.is_regression:
            columns[Message("ensemble.answer")] = [
                said if voted else "–" for said, voted in zip(verdicts, voters, strict=True)
            ]
        return run.table(columns)

    def classifying(self, values: Floats) -> tuple[list[Block], Grid]:
        data, trees = self.run.data, self.forest.trees
        answers, ones = np.array([predict(tree, values)[0] for tree in trees]), np.ones(len(trees))
        leaves = (leaf_reached(self.run, tree, values) for tree in trees)
        if data.is_regression:
            mean = Equation(
                Symbol("ensemble_mean"), count(1) / count(len(trees)) * sum_of(answers[:, 0], ones), fine=True
            )
            each = tree_by_tree([Message("ensemble.answer")], ([prediction(leaf)] for leaf in leaves), len(trees))
            return [Say(Message("ensemble.average_rule"), "rule"), mean], each

        votes = np.bincount(verdicts_of(data, answers).astype(np.intp), minlength=len(data.classes))
        classes = sorted(np.argsort(-votes, kind="stable")[:FEW_CLASSES].tolist())

        def line(index: int) -> Line:
            share = result(votes[index] / len(trees), Symbol("vote_share"))
            return Line((label(data, index), int(votes[index]), share, result(answers[:, index].mean(), share.symbol)))

        names = "ensemble.votes", "quantity.vote_share", "quantity.mean_probability"
        winner = int(votes.argmax())
        averaged = sum_of(answers[:, winner], ones, lambda at: Term(answers[at, winner], "tally")) / count(len(trees))
        blocks: list[Block] = [
            Say(Message("ensemble.vote_rule"), "rule"),
            Grid((data.target.name, *map(Message, names)), tuple(map(line, classes))),
            Equation(Symbol("mean_probability", label(data, winner)), averaged),
            Say(self._votes_and_averages(votes / len(trees), answers), "aside"),
        ]
        lines = ([prediction(leaf), *map(float, own[classes])] for leaf, own in zip(leaves, answers, strict=True))
        chances = (Symbol("probability", label(data, index)) for index in classes)
        return blocks, tree_by_tree([Message("ensemble.answer"), *chances], lines, len(trees))

    def _votes_and_averages(self, shares: Floats, answers: Floats) -> Message:
        tree = self.forest.trees[0]
        if np.isin(answers, (0, 1)).all():
            return Message("ensemble.pure_leaves")
        by_vote, by_mean = leading_classes(tree, shares)[0], leading_classes(tree, answers.mean(axis=0))[0]
        return Message("ensemble.same_winner" if by_vote == by_mean else "ensemble.other_winner", label=by_mean)

    @cached_property
    def _ballots(self) -> Floats:
        return np.array([self.forest.ballot(tree, self.run.listed.values) for tree in self.forest.trees])

    def _resample(self, number: int) -> Slide:
        run, draws = self.run, self.forest.draws[number - 1]

        def named(rows: Floats) -> Inline:
            numbers = tuple(map(int, run.data.row_numbers[rows.nonzero()[0]]))
            return some_of(numbers, LISTED_NUMBERS)

        repeated, missed = int((draws > 1).sum()), int((draws == 0).sum())
        blocks: list[Block] = [Say(Message("ensemble.draw", count=len(draws)), "rule", general=True)]
        if missed:
            blocks.append(Say(Message("ensemble.repeated", count=repeated, rows=named(draws > 1))))
            blocks.append(Say(Message("ensemble.missed", count=missed, rows=named(draws == 0)), "result"))
            blocks.append(Say(Message("ensemble.missed_are_a_test"), "aside"))
        else:
            blocks.append(Say(Message("ensemble.none_missed"), "result"))
        own = draws[run.pictured]
        trays = (
            Tray(Message("ensemble.drawn"), run.dots(run.pictured.repeat(own)), count(len(draws))),
            Tray(Message("ensemble.left_out"), run.dots(run.pictured[own == 0]), count(missed)),
        )
        picture = Sorting(Tray(Message("tree.rows", count=len(draws)), (), count(len(draws))), trays, run.key())
        listed = draws[: len(run.listed)]
        table = run.table({Message("ensemble.times_drawn"): listed.tolist()}, marked=listed == 0)
        return Slide(Message("ensemble.title_resample"), tuple(blocks), aside=(table,), picture=picture)

    def _tree(self, number: int) -> Slide:
        tree = self.forest.trees[number - 1]
        blocks: list[Block] = [Say(self.forest.plan.words("rule"), "rule", general=True)]
        if tree.drawn is not None and tree.depth:
            blocks.append(_drawn_attributes(tree))
        blocks += Say(Message("ensemble.tree_size", count=tree.n_leaves, depth=tree.depth)), door_to_grow(number)
        rows = rows_grid(tree.data, Rows.of(tree.data))
        return Slide(Message("ensemble.title_tree"), tuple(blocks), (diagram_of(tree, number),), (rows,))

    def _vote(self, number: int) -> Slide:
        key = "ensemble.out_of_bag_mean" if self.run.data.is_regression else "ensemble.out_of_bag_vote"
        line = self.out_of_bag_line(number) or Say(Message("ensemble.nothing_to_judge"), "result")
        blocks = Say(Message(key), "rule", general=True), line, self.run.plot(number)
        title = Message("ensemble.title_together", count=number)
        return Slide(title, blocks, aside=(self.out_of_bag_table(number),), plane=self.fit.after(number))


def _drawn_attributes(tree: Tree) -> Grid:
    assert tree.drawn is not None
    lines = []
    for node in map(tree.__getitem__, islice(tree.inner, LISTED_NODES)):
        drawn = tuple(tree.data.attributes[at].name for at in tree.drawn[node.index].nonzero()[0])
        lines.append(Line((way_to(node), some_of(drawn), test_name(tree.data, node.split))))
    header = Message("ensemble.node"), Message("ensemble.attributes_drawn"), Message("ensemble.best_of_them")
    return Grid(header, (*lines, *left_out(len(tree.inner) - LISTED_NODES)))
