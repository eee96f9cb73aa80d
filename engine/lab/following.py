"""Growing scikit-learn's tree again: each of its decisions is a `Pick`, and the grower does the arithmetic."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from ..data.dataset import Dataset, Ints
from ..explain.blocks import Contrasted
from ..explain.terms import given
from ..learn.choose import Ranking, choose
from ..learn.fast.packed import Splits
from ..learn.grow import grow
from ..learn.picks import as_pick
from ..learn.prune.pruning import Pruner, Pruning
from ..learn.recipe import PRESETS, TOLERANCE, Pick, Recipe
from ..learn.stopping import Stop
from ..learn.tree import Tree, likeliest
from ..lesson.lesson import Lesson
from ..messages import Message, Refusal
from ..render.style import Style
from .fitted import Fitted
from .study import FittedStudy
from .training import Training

MOST_LEAVES = 5_000
MOST_LEAVES_TIMES_ROWS = 200_000_000
"""Each pick costs a pass over the rows."""
NOISE = 64 * float(np.finfo(float).eps)
"""How far rounding can move one of scikit-learn's impurities, as a share of the sums that it is made from."""


class Search(NamedTuple):
    """What the grower found at a node, before the pick overruled it."""

    attribute: int
    below: float
    above: float
    gain: float
    """NaN if no test is allowed."""
    slack: float


def followed(fitted: Fitted, training: Training, style: Style) -> FittedStudy:
    """The study of a fitted tree. It shows the pruning too, if the tree before it can be had again."""
    estimator = fitted.estimator
    # A class weight of 3 makes a row heavier, and does not make three rows of it.
    data = replace(training.data, never_counts=True)
    if (count := int(estimator.get_n_leaves())) > (most := _most_leaves(data)):
        raise Refusal("fitted.too_many_leaves", count=count, limit=most, rows=len(data))

    def study(of: Any, pruner: Pruner | None = None) -> FittedStudy:
        tree, reasons = _Follower(of, data, fitted.impurity, len(training.frame)).tree_and_reasons()
        settings: dict[str, Any] = {"recipe": tree.recipe, "pruner": pruner, "use_pruned": bool(pruner), "style": style}
        lesson = Lesson(table=training.table, choices=training.choices, preset="sklearn", **settings)
        return FittedStudy(lesson, training=training, full=tree, reasons=reasons)

    if estimator.ccp_alpha and isinstance(estimator.random_state, Integral):
        unpruned = clone(estimator).set_params(ccp_alpha=0.0)
        if "class_weight" in unpruned.get_params():
            unpruned.set_params(class_weight=None)  # it is in the weights already
        unpruned.fit(training.frame.to_numpy(), training.y, training.weights)
        # Rows in another order, or an α that rounding puts on the other side of a link, can give another tree.
        with suppress(Refusal):
            if unpruned.get_n_leaves() <= most:
                whole = study(unpruned, pruner := Pruner("cost-complexity", alpha=float(estimator.ccp_alpha)))
                _twins(Pruning(whole.tree, pruner).tree, estimator.tree_)
                return whole
    return study(estimator)


def _most_leaves(data: Dataset) -> int:
    return min(MOST_LEAVES, MOST_LEAVES_TIMES_ROWS // len(data))


@dataclass(frozen=True)
class _Follower:
    estimator: Any
    data: Dataset
    impurity: str
    n_given: int
    """The rows with those that weigh nothing, of which a limit may be a share."""

    def tree_and_reasons(self) -> tuple[Tree, dict[int, Message]]:
        """The tree, and why each node that is not a best test or an ordinary leaf is what it is."""
        searches: dict[int, Search] = {}

        def watch(ranking: Ranking) -> Ranking:
            best, unit = choose(ranking), ranking.unit
            found = (best.splits.records[name] for name in ("attribute", "below", "above"))
            columns = (each.tolist() for each in (*found, best.gain * unit, TOLERANCE * unit))
            searches.update(zip(ranking.frontier.nodes.tolist(), map(Search, *columns), strict=True))
            return ranking

        theirs, recipe = self.estimator.tree_, self.recipe
        tree = grow(self.data, replace(recipe, picks=tuple(self._picks())), narrow=watch)
        twins = _twins(tree, theirs)
        stop, forced, records = tree.stop.copy(), np.zeros_like(tree.forced), tree.splits.records.copy()
        records["threshold"][tree.inner] = theirs.threshold[twins[tree.inner]]  # to the last bit
        reasons, ties = dict[int, Message](), list[Pick]()
        for index, best in searches.items():
            node, made = tree[index], records[index]
            if node.is_leaf and np.isnan(best.gain):
                stop[index] = Stop.NO_TEST
            elif node.is_leaf:
                reasons[index] = self._why_a_leaf(tree, index, int(theirs.n_node_samples[twins[index]]), best)
            elif not tree.gain[index] >= best.gain - best.slack:
                forced[index], reasons[index] = True, self._why_not_the_best(tree, index, best)
            elif (made["attribute"], made["below"]) != (best.attribute, best.below):
                ties.append(as_pick(node.split, self.data, node.path))
        for index in np.flatnonzero((tree.stop == Stop.PURE) & (theirs.children_left[twins] >= 0)).tolist():
            reasons[index] = Message("fitted.splits_pure")
        # Handouts list a recipe's picks, and call any but those at ties "by hand". The others have their reasons.
        tree = replace(
            tree, recipe=replace(recipe, picks=tuple(ties)), splits=Splits(records), stop=stop, forced=forced
        )
        return _with_their_labels(tree, theirs.value[twins, 0].argmax(axis=1)), reasons

    @property
    def recipe(self) -> Recipe:
        """scikit-learn's limits count rows and ours count weight, so unequal weights leave them to the picks."""
        recipe = replace(PRESETS["sklearn"], impurity=self.impurity, max_depth=self.estimator.max_depth)
        if self._is_weighted:
            return recipe
        least = max(self._least_leaf, ceil(self.estimator.min_weight_fraction_leaf * len(self.data)))
        node_rows = self._least_split if self._least_split > 2 else 0
        return replace(recipe, min_node_rows=node_rows, min_branch_rows=least if least > 1 else 0)

    @property
    def _is_weighted(self) -> bool:
        return bool(np.ptp(self.data.weights))

    @property
    def _least_leaf(self) -> int:
        return self._rows(self.estimator.min_samples_leaf)

    @property
    def _least_split(self) -> int:
        return self._rows(self.estimator.min_samples_split)

    def _rows(self, limit: float) -> int:
        return int(limit) if isinstance(limit, Integral) else ceil(limit * self.n_given)

    def _picks(self) -> Iterator[Pick]:
        theirs, names = self.estimator.tree_, [column.name for column in self.data.attributes]
        left, right, feature, threshold, size = (
            getattr(theirs, name).tolist()
            for name in ("children_left", "children_right", "feature", "threshold", "n_node_samples")
        )
        places: list[tuple[tuple[int, ...], int]] = [((), 0)]
        for path, node in places:
            if left[node] >= 0:
                places += ((*path, 0), left[node]), ((*path, 1), right[node])
                yield Pick(path, names[feature[node]], threshold[node], only_if_tied=False)
            elif size[node] > 1:
                yield Pick(path, None, only_if_tied=False)

    def _why_not_the_best(self, tree: Tree, index: int, best: Search) -> Message:
        drawn, count = int(self.estimator.max_features_), len(self.data.attributes)
        draws = Message("fitted.drew_attributes", drawn=drawn, count=count) if drawn < count else None
        if limits := self._limits_left_to_picks():
            barred = Message("fitted.barred", settings=limits)
            return Message("fitted.both", first=draws, second=barred) if draws else barred
        if draws:
            return draws
        if best.gain - tree.gain[index] <= _noise(tree, index) or _is_too_close(best):
            return Message("fitted.rounding")
        raise Refusal("fitted.not_the_best", column=self.data.attributes[best.attribute].name)

    def _why_a_leaf(self, tree: Tree, index: int, n_rows: int, best: Search) -> Message:
        estimator = self.estimator
        if n_rows < self._least_split:
            return Message("fitted.few_rows", count=n_rows, least=self._least_split)
        share, least = tree[index].weight / self.data.total_weight, float(estimator.min_impurity_decrease)
        if (decrease := share * best.gain) < least * (1 - TOLERANCE):
            shown = Contrasted(decrease, least, fine=True)
            gain = Contrasted(best.gain, np.nan, fine=True)
            return Message("fitted.small_decrease", gain=gain, share=share, decrease=shown, least=given(least))
        causes = list(self._limits_left_to_picks())
        if estimator.max_features_ < len(self.data.attributes) and (least or self.recipe.min_branch_rows):
            causes.append(_setting(estimator, "max_features"))
        if estimator.max_leaf_nodes and (estimator.ccp_alpha or estimator.get_n_leaves() == estimator.max_leaf_nodes):
            if not causes and not estimator.ccp_alpha:
                return Message("fitted.most_leaves", count=int(estimator.max_leaf_nodes))
            causes.append(_setting(estimator, "max_leaf_nodes"))
        if estimator.ccp_alpha:
            if not causes:
                return Message("fitted.pruned", alpha=given(float(estimator.ccp_alpha)))
            causes.append(_setting(estimator, "ccp_alpha"))
        if causes:
            return Message("fitted.stopped" if len(causes) == 1 else "fitted.stopped_by_one", settings=tuple(causes))
        if best.gain <= least / share * (1 + TOLERANCE) + _noise(tree, index) or _is_too_close(best):
            return Message("fitted.stopped_by_rounding")
        raise Refusal("fitted.not_the_best", column=self.data.attributes[best.attribute].name)

    def _limits_left_to_picks(self) -> tuple[str, ...]:
        limits = {
            "min_samples_leaf": self._least_leaf > 1,
            "min_weight_fraction_leaf": self.estimator.min_weight_fraction_leaf,
        }
        return tuple(_setting(self.estimator, name) for name, is_set in limits.items() if is_set and self._is_weighted)


def _setting(estimator: Any, name: str) -> str:
    return f"{name}={getattr(estimator, name)}"


def _noise(tree: Tree, index: int) -> float:
    """scikit-learn takes a variance from the mean of the squares, which loses digits when the mean is large."""
    size = tree.summary.mean[index] ** 2 + tree.impurity[index] if tree.data.is_regression else 0
    return NOISE * float(max(size, 1))


def _is_too_close(cut: Search) -> bool:
    """Whether scikit-learn, adding its least distance in single precision, sees no room for this cut."""
    return bool(np.float32(cut.above) <= np.float32(cut.below) + np.float32(PRESETS["sklearn"].habits.least_distance))


def _twins(tree: Tree, theirs: Any) -> Ints:
    """Each node's number in scikit-learn's tree. Trees that make different tests are refused."""
    twins = np.zeros(len(tree.stop), np.intp)
    for level in tree.levels:
        inner = tree.inner_among(level)
        twins[tree.children.first[inner]] = theirs.children_left[twins[inner]]
        twins[tree.children.first[inner] + 1] = theirs.children_right[twins[inner]]
    tests, inner = tree.splits.records[tree.inner], twins[tree.inner]
    leaves = np.setdiff1d(tree.nodes, tree.inner)
    goes_on = (theirs.children_left[twins[leaves]] >= 0) & (tree.stop[leaves] != Stop.PURE)
    midpoints = tests["below"] / 2 + tests["above"] / 2
    if (
        goes_on.any()
        or (theirs.feature[inner] != tests["attribute"]).any()
        or (theirs.threshold[inner] != midpoints).any()
    ):
        raise Refusal("fitted.other_rows")
    return twins


def _with_their_labels(tree: Tree, labels: Ints) -> Tree:
    """Weighted classes can tie on paper, and yet differ in the last digit of scikit-learn's sums."""
    if tree.data.is_regression:
        return tree
    nodes = np.flatnonzero(likeliest(tree.answers, TOLERANCE) != labels)
    tally = tree.summary.tally.copy()
    tally[labels[nodes], nodes] = tally[:, nodes].max(axis=0)
    evened = replace(tree, summary=tree.summary._replace(tally=tally))
    return evened.labelled(dict(zip(nodes.tolist(), labels[nodes].tolist(), strict=True)))
