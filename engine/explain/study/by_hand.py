"""A tree that the learner builds: their moves as a recipe, and each choice beside the best available."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from ...learn.picks import as_pick, as_split
from ...learn.recipe import Pick, Recipe
from ...learn.search.candidates import remaining_impurity
from ...learn.search.contest import Contest
from ...learn.splits import Kind, Split
from ...learn.stopping import Stop
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Contrasted, Diagram, Grid, Inline, Line, Say, Share, Sorting, Strip
from ..folding import visible
from ..grow.candidate import arithmetic, draggable, working_for
from ..grow.choice import deciding_name, deciding_score
from ..names import prediction, test_name, whereabouts
from ..row_tables import left_out
from ..sorting import node_picture, strip_of, trial_picture
from ..working import Working

Moves = tuple[Pick | None, ...]
"""What the learner did, in order. None hands the remaining nodes to the algorithm."""

DRAGGED_CUTS = 500
"""A longer score curve is thinned out to so many cuts, which is about one a pixel."""
LISTED_CHOICES = 8
NOT_SEARCHED = Stop.EMPTY, Stop.PURE, Stop.LIGHT, Stop.DEPTH, Stop.FEW_ROWS


def recipe_after(moves: Moves, algorithm: Recipe) -> Recipe:
    recipe = algorithm if None in moves else replace(algorithm, picks=(), by_hand=True)
    for pick in filter(None, moves):
        recipe = recipe.with_pick(pick)
    return recipe


def moves_behind(recipe: Recipe) -> Moves:
    """The shortest way to a hand-built recipe. For the algorithm's own, no moves."""
    picks = tuple(pick for pick in recipe.picks if not pick.only_if_tied)
    return (*picks, None) if picks and not recipe.by_hand else picks


def waiting(tree: Tree) -> list[Node]:
    """The nodes still to be decided, depth-first."""
    return sorted((tree[int(at)] for at in np.flatnonzero(tree.stop == Stop.UNDECIDED)), key=lambda node: node.path)


def own_choices(tree: Tree) -> list[Node]:
    """The nodes that the learner decided, in the order they did."""
    picks = (pick for pick in tree.recipe.picks if not pick.only_if_tied)
    found = ((tree.find(pick.path), pick) for pick in picks)
    return [node for node, pick in found if node and _follows(node, pick)]


def _follows(node: Node, pick: Pick) -> bool:
    """A pick lapses when a setting changed afterwards leaves no place for it."""
    if node.is_leaf:
        return node.stop == Stop.BY_HAND or node.index in node.tree.labels
    return node.column.name == pick.attribute


def diagram(tree: Tree, focus: Node | None, caption: Inline) -> Diagram:
    shown = visible(tree, [focus.index] if focus else [])
    marks = {"pending": [index for index in shown if tree.stop[index] == Stop.UNDECIDED]}
    return Diagram(tree, shown, focus.index if focus else None, marks, caption=caption)


@dataclass(frozen=True)
class Choosing:
    """What the learner can do at one node, and how each way compares with the algorithm's."""

    contest: Contest

    @property
    def node(self) -> Node:
        return self.contest.node

    @cached_property
    def attributes(self) -> list[int]:
        """Those that can split the node."""
        if self.node.stop in NOT_SEARCHED:
            return []
        return list(map(int, np.flatnonzero(~np.isnan(self.contest.ranking.gain[0]))))

    @cached_property
    def best(self) -> Split:
        return self.contest.best_test(int(self.contest.ranking.winners()[0]))

    def cuts(self, attribute: int) -> tuple[list[Split], Strip]:
        """The cuts that the recipe's size limits allow, and the strip along which they are dragged."""
        best = working_for(self.contest, self.contest.best_test(attribute))
        working = draggable(self.contest, best, DRAGGED_CUTS)
        assert working.cuts
        return working.cuts.splits, strip_of(working, working.gain().result)

    def picture(self, split: Split | None) -> Sorting:
        """The node's rows, in the branches of the test that is being tried."""
        if split is None:
            return node_picture(self.node, self.contest.rows)
        return trial_picture(working_for(self.contest, split))

    def values(self, attribute: int) -> list[str]:
        """The categories to share out between two branches. Empty where the recipe leaves no choice."""
        levels = self.node.tree.data.attributes[attribute].levels
        present = [levels[int(value)] for value in self.contest.known_values(attribute)] if levels else []
        return present if len(present) > 2 and self.node.tree.recipe.categories != "multiway" else []

    def grouping(self, attribute: int, values: Iterable[str]) -> Split | None:
        """These categories against the others, or None if that leaves a branch empty."""
        pick = Pick((), self.node.tree.data.attributes[attribute].name, values=tuple(values))
        return as_split(pick, self.contest.ranking.frontier, 0, self.node.tree.recipe)

    def pick(self, split: Split | None) -> Pick:
        """The move that makes this test, or that stops."""
        if split is None:
            return Pick(self.node.path, None, only_if_tied=False)
        return as_pick(split, self.node.tree.data, self.node.path, only_if_tied=False)

    def score(self, split: Split | None) -> float:
        """Stopping gains nothing."""
        return 0.0 if split is None else deciding_score(working_for(self.contest, split))

    def is_best(self, split: Split | None) -> bool:
        ranking, slack = self.contest.ranking, self._slack
        if split is None:
            return self.score(self.best) <= slack
        return bool(ranking.tied[0, split.attribute]) and not self._passed_over(split) and self._behind(split) <= slack

    def verdict(self, split: Split) -> Message:
        score, best = self.score(split), self.score(self.best)
        facts: dict[str, Inline] = {"quantity": deciding_name(self.node.tree.recipe), "score": score}
        if self.is_best(split):
            return Message("build.is_best", **facts)
        facts |= {"score": Contrasted(score, best), "best": Contrasted(best, score), "test": self.name(self.best)}
        if self._behind(split) > self._slack:
            return Message("build.behind", share=Share(max(score, 0) / best if best > 0 else 0.0), **facts)
        return Message(f"build.passed_over_{self._passed_over(split) or 'cut'}", **facts)

    def trial_blocks(self, split: Split) -> list[Block]:
        return [Say(self.verdict(split), "verdict"), *arithmetic(working_for(self.contest, split))]

    def record(self) -> Line:
        """The decision that stands at this node, as a line of `choices_grid`."""
        made = None if self.node.is_leaf else self.node.split
        score, best = self.score(made), self.score(self.best) if self.attributes else 0.0
        choice = Message("build.stopped") if made is None else self.name(made)
        if self.node.index in self.node.tree.labels:
            choice = Message("given.stop_with_label", answer=prediction(self.node))
        where = Message("build.choice_at", where=whereabouts(self.node), choice=choice)
        if not self.attributes or self.is_best(made):
            return Line((where, score, Message("build.tick")))
        return Line((where, Contrasted(score, best), Contrasted(best, score)))

    def name(self, split: Split) -> Inline:
        return test_name(self.node.tree.data, split)

    @property
    def _slack(self) -> float:
        return self.node.tree.recipe.tolerance * float(self.contest.ranking.unit[0])

    def _behind(self, split: Split) -> float:
        return self.score(self.best) - self.score(split)

    def _passed_over(self, split: Split) -> str | None:
        """Why the algorithm would not consider this test, whatever its score."""
        working = working_for(self.contest, split)
        if self._is_too_small(working):
            return "small"
        if np.isnan(self.contest.ranking.score[0, split.attribute]):
            return "average"
        own_best = working_for(self.contest, self.contest.best_test(split.attribute))
        lost = own_best.gain().value - working.gain().value
        return "cut" if lost > self._slack else None

    def _is_too_small(self, working: Working) -> bool:
        """Whether the search gives the test no score, as it does when a branch is below the size limit."""
        split, recipe = working.split, self.node.tree.recipe
        if split.kind == Kind.MULTIWAY:
            return bool(np.isnan(self.contest.ranking.gain[0, split.attribute]))
        if split.kind == Kind.THRESHOLD and (options := self.contest.options(split.attribute)):
            return bool(np.isnan(options.after[options.place_of(split)]))
        left, right = np.hsplit(working.table.tally, 2)
        least = recipe.min_branch_rows * self.node.tree.data.lightest
        return bool(np.isnan(remaining_impurity(left, right, least, recipe)[0]))


def choices_grid(recipe: Recipe, lines: list[Line], earlier: int) -> Grid:
    header = Message("build.your_choices"), deciding_name(recipe, capital=True), Message("build.best")
    return Grid(header, (*left_out(earlier), *lines))
