"""A closer look at one node: every test that it could have made.

Growing keeps only the winners. This runs the same search again on one node's rows, and takes the winner from the tree.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Bools, Floats
from ..choose import Ranking
from ..classify import rows_at
from ..fast.frontier import Bins, Frontier
from ..fast.packed import Splits
from ..rows import Rows
from ..splits import Kind, Split
from ..tree import Node
from .candidates import gain_of, remaining_impurity
from .cuts import cut_scores, place_thresholds
from .ranking import rank
from .subsets import divisions

LISTED_CATEGORIES = 5
"""Up to this many categories, all their divisions are few enough to list."""


class Candidate(NamedTuple):
    """An attribute's best test."""

    split: Split
    gain: float
    """NaN if the attribute cannot split the node."""
    score: float
    """NaN if it is out of the running."""
    tied: bool
    """Whether no other scores better."""


@dataclass(frozen=True)
class Options:
    """The two-way tests of one attribute. Thresholds are placed only for those that are read."""

    splits: Splits
    left: Floats
    right: Floats
    after: Floats
    """The impurity that each leaves; NaN if a branch would be too small."""
    gain: Floats
    best: Bools

    def place_of(self, split: Split) -> int:
        """Where a test of the attribute stands, whichever of its groups comes first."""
        if split.kind == Kind.THRESHOLD:
            return int(self.splits.records["below"].searchsorted(split.below))
        groups = split.categories(0), split.categories(1)
        likely_first = np.argsort(~self.best, kind="stable").tolist()
        return int(next((at for at in likely_first if self.splits[at].categories(0) in groups), likely_first[0]))

    def thinned(self, most: int, keep: int) -> list[int]:
        """The places of so many allowed tests, evenly spaced, and of one more."""
        allowed = np.flatnonzero(~np.isnan(self.after))
        some = np.linspace(0, len(allowed) - 1, min(len(allowed), most)).round().astype(np.intp)
        return list(map(int, np.union1d(allowed[some], [keep])))


@dataclass(frozen=True)
class Contest:
    """The tests that competed at one node."""

    node: Node

    @cached_property
    def rows(self) -> Rows:
        return rows_at(self.node)

    @cached_property
    def ranking(self) -> Ranking:
        tree = self.node.tree
        ranking = rank(Frontier.single(tree.seen, self.rows, self.node.index), tree.recipe)
        return ranking if tree.drawn is None else ranking.among(tree.drawn[self.node.index])

    @cached_property
    def candidates(self) -> list[Candidate]:
        """One for each attribute, in column order."""
        ranking, made, tree, index = self.ranking, self.node.split, self.node.tree, self.node.index
        attributes = np.arange(ranking.gain.shape[1])
        splits, unit = ranking.tests(np.zeros_like(attributes), attributes), ranking.unit[0]
        gains, scores, tied = (ranking.gain[0] * unit).tolist(), (ranking.score[0] * unit).tolist(), ranking.tied[0]
        found = [
            Candidate(replace(splits[at], attribute=at), gains[at], scores[at], bool(tied[at]))
            for at in attributes.tolist()
        ]
        if made.kind != Kind.NONE and not np.isnan(tree.score[index]):
            own, gain = found[made.attribute], float(tree.gain[index])
            as_good = abs(gain - own.gain) <= tree.recipe.tolerance * unit
            found[made.attribute] = Candidate(made, gain, float(tree.score[index]), own.tied and as_good)
        return found

    @property
    def contenders(self) -> list[int]:
        """The attributes that can split the node: the winner, and then by gain."""
        usable = (attribute for attribute, candidate in enumerate(self.candidates) if not np.isnan(candidate.gain))
        return sorted(usable, key=lambda at: (at != self.node.split.attribute, -self.candidates[at].gain))

    def best_test(self, attribute: int) -> Split:
        """The search's own find, even where the learner has tested this attribute another way."""
        return self.ranking.tests(np.array([0]), np.array([attribute]))[0]

    def is_overruled(self, attribute: int) -> bool:
        """Whether the attribute's candidate is another test than its best, as only one picked by hand can be."""
        unit, found = self.ranking.unit[0], self.ranking.gain[0, attribute]
        return bool(abs(self.candidates[attribute].gain / unit - found) > self.node.tree.recipe.tolerance)

    def known_values(self, attribute: int) -> Floats:
        """The attribute's distinct values at the node, in rising order."""
        values = self.node.tree.seen.values[attribute, self.rows.row]
        return np.unique(values[~np.isnan(values)])

    def options(self, attribute: int) -> Options | None:
        """The attribute's two-way tests, or None if there is no choice to make among them, or too much to list."""
        frontier, recipe = self.ranking.frontier, self.node.tree.recipe
        numeric = frontier.data.attributes[attribute].is_numeric
        bins = next(frontier.bins([attribute], frontier.target, recipe.habits.least_distance if numeric else 0), None)
        if bins is None or bins.groups.length < 2:
            return None
        with np.errstate(invalid="ignore", divide="ignore"):
            listed = self._cuts(bins) if numeric else self._divisions(bins)
        if listed is None:
            return None
        splits, left, right, after = listed
        gains, unit = gain_of(bins.tally.sum(axis=1), after, self.node.weight, recipe), self.ranking.unit[0]
        best = gains >= np.fmax.reduce(gains) - recipe.tolerance
        return Options(splits, left, right, after * unit, gains * unit, best)

    def placed(self, options: Options, which: list[int]) -> Splits:
        """The options at these places, with their thresholds."""
        tree = self.node.tree
        splits = options.splits.take(np.array(which, np.intp))
        return place_thresholds(splits, tree.seen, tree.recipe.thresholds, tree.recipe.habits)

    def _cuts(self, bins: Bins) -> tuple[Splits, Floats, Floats, Floats]:
        count = bins.groups.length - 1
        splits = Splits.blank(count, kind=Kind.THRESHOLD, attribute=bins.attribute[0], **bins.around(np.arange(count)))
        left, right = bins.running.either_side()
        return splits, left[:, :-1], right[:, :-1], cut_scores(bins, self.node.tree.recipe)[0][:-1]

    def _divisions(self, bins: Bins) -> tuple[Splits, Floats, Floats, Floats] | None:
        recipe, count = self.node.tree.recipe, bins.groups.length
        if recipe.categories == "multiway" or count == 2:
            return None
        if recipe.categories == "one_vs_rest":
            numbers = np.arange(count)
            splits = Splits.blank(count, kind=Kind.ONE_VALUE, attribute=bins.attribute[0])
            splits = splits.listing(numbers, bins.categories, np.zeros_like(numbers))
            left, right = bins.tally, bins.tally.sum(axis=1, keepdims=True) - bins.tally
        elif count <= LISTED_CATEGORIES:
            first = divisions(count) == divisions(count)[:, :1]
            splits = Splits.of_divisions(bins.attribute[0], bins.categories, first)
            left, right = bins.tally @ first.T, bins.tally @ ~first.T
        else:
            return None
        return splits, left, right, remaining_impurity(left, right, recipe.min_branch_rows * bins.one_row, recipe)
