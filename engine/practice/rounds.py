"""A round of questions that works a tree out: its top nodes in the order of the blackboard, then the finished tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from ..data.dataset import weight_of
from ..explain.blocks import Diagram
from ..explain.grow.candidate import working_of
from ..explain.grow.growth import Growth
from ..explain.names import whereabouts
from ..explain.row_tables import LISTED_COLUMNS, LISTED_ROWS, WHOLE_TABLE
from ..explain.sorting import node_picture
from ..explain.working import WRITTEN_BRANCHES
from ..learn.prune.pruning import Pruning
from ..learn.recipe import Recipe
from ..learn.search.contest import Contest
from ..learn.splits import Kind
from ..learn.stopping import Stop
from ..learn.tree import Node
from .calculation import Goal, Lines
from .deciding import class_question, stop_question, winner_question
from .finished_tree import missing_value_question, prune_question
from .question import Question
from .scoring import impurity_question, score_question, threshold_question

SPLITS_ASKED = 3
LEAVES_ASKED = 3
BRANCHES_DRAWN = 8


def questions(pruning: Pruning, seed: int = 0) -> list[Question]:
    """About the pruning's full tree. The seed picks the cuts, the pruning decision and the row that are asked about."""
    tree, random = pruning.full, np.random.default_rng(seed)
    asked = list(_Top(Growth(tree, weight_of(pruning.validation)), random).questions())
    if not tree.root.is_leaf:
        asked += filter(None, [missing_value_question(tree, random), prune_question(pruning, random)])
    return asked


def algorithms_own(recipe: Recipe) -> Recipe:
    """Practice is about what the algorithm would do, so of the learner's picks only the sides taken in ties stay."""
    return replace(
        recipe, by_hand=False, picks=tuple(pick for pick in recipe.picks if pick.only_if_tied and pick.attribute)
    )


@dataclass(frozen=True)
class _Top:
    growth: Growth
    random: np.random.Generator

    @cached_property
    def shown(self) -> list[Node]:
        """The nodes whose splits are asked about, and their children, in the order of growing."""
        tree = self.growth.tree
        nodes = [tree.root]
        for _ in range(SPLITS_ASKED):
            closed = [node for node in nodes if not node.is_leaf and node.children[0] not in nodes]
            if closed:
                nodes += max(closed, key=lambda node: node.weight).children[:BRANCHES_DRAWN]
        return sorted(nodes, key=lambda node: self.growth.steps_of(node.index).start)

    @cached_property
    def splits(self) -> list[Node]:
        return [node for node in self.shown if not node.is_leaf and node.children[0] in self.shown]

    @cached_property
    def leaves(self) -> list[Node]:
        """One for each reason to stop. J48 undoes a split by looking below it, which is no question about one node."""
        first = {node.stop: node for node in reversed(self.shown) if node.is_leaf and node.stop != Stop.COLLAPSED}
        if self.growth.tree.data.is_regression:
            first.pop(Stop.EMPTY, None)
        return [first[reason] for reason in sorted(first)][:LEAVES_ASKED]

    def questions(self) -> Iterator[Question]:
        data = self.growth.tree.data
        for place, node in enumerate(self.shown):
            if node.index and node not in self.splits and node not in self.leaves:
                continue
            contest = Contest(node)
            own = list(self._at_leaf(contest) if node.is_leaf else self._at_split(contest))
            countable = len(data) <= WHOLE_TABLE or len(contest.rows.row) <= LISTED_ROWS
            for question in own:
                after = self._diagram(place + 1, node) if question is own[-1] else None
                placed = replace(
                    question, where=whereabouts(node), diagram=self._diagram(place, node), diagram_after=after
                )
                placed = replace(placed, picture=placed.picture or node_picture(node, contest.rows, scored=False))
                yield placed if countable and len(data.attributes) <= LISTED_COLUMNS else placed.with_counts_told()

    def _at_leaf(self, contest: Contest) -> Iterator[Question]:
        node = contest.node
        about = contest, self.growth.attributes_at(node), self.growth.n_validation
        if not node.index:
            yield impurity_question(contest)
        if node.stop not in (Stop.EMPTY, Stop.COLLAPSED):
            yield stop_question(*about)
        if node.stop != Stop.PURE and not node.tree.data.is_regression:
            yield class_question(*about)

    def _at_split(self, contest: Contest) -> Iterator[Question]:
        node, known = contest.node, Lines()
        is_even = not node.tree.data.is_regression and np.ptp(node.counts[node.counts > 0]) == 0
        if node.index and (node == self.splits[1] or is_even):
            yield stop_question(contest, self.growth.attributes_at(node), self.growth.n_validation)
        if node in self.splits[:2] or is_even:
            yield (question := impurity_question(contest))
            known += question.lines
        cut_asked = False
        for attribute, goals in self._scores(contest):
            numeric = contest.candidates[attribute].split.kind == Kind.THRESHOLD
            options = contest.options(attribute) if numeric and not cut_asked else None
            if options is not None and np.isfinite(options.after).sum() > 1:
                cut_asked = True
                yield threshold_question(contest, attribute, options, self.random)
            for goal in goals:
                yield (question := score_question(contest, attribute, goal, known))
                known += question.lines
        if len(contest.contenders) > 1:
            yield winner_question(contest)

    def _scores(self, contest: Contest) -> list[tuple[int, list[Goal]]]:
        """At the root, one attribute a line at a time and then another in one go. Below it, one gain."""
        workings = {attribute: working_of(contest, attribute) for attribute in contest.contenders[:LISTED_COLUMNS]}
        short = [at for at, working in workings.items() if len(working.taken) <= WRITTEN_BRANCHES]
        if not short:
            return []

        def interest(attribute: int) -> tuple[bool, bool]:
            working = workings[attribute]
            return bool(working.unknown_weight), working.split.kind == Kind.THRESHOLD

        ratio: list[Goal] = ["split_information", "gain_ratio"] if contest.node.tree.recipe.choice != "decrease" else []
        if contest.node.index:
            # The winner of a small node is often perfect, which leaves nothing to work out.
            return [(next((at for at in short if workings[at].table.errors.any()), short[0]), ["gain"])]
        scores: list[tuple[int, list[Goal]]] = [(short[0], ["after", "gain", *ratio])]
        return [*scores, (max(short[1:], key=interest), ratio[1:] or ["gain"])] if short[1:] else scores

    def _diagram(self, done: int, focus: Node) -> Diagram:
        """The tree when so many of the shown nodes have had their turn."""
        decided = [node for node in self.shown[:done] if node.is_leaf or node in self.splits]
        born = [node for node in self.shown if not node.index or node.parent in decided]
        pending = [node.index for node in born if node not in decided]
        return Diagram(focus.tree, tuple(node.index for node in born), focus.index, {"pending": pending})
