"""The scikit-learn tree that comes nearest to a lesson's: its settings, and what they cannot express."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from propcache.api import cached_property

from ..data.dataset import Dataset
from ..explain.names import some_of
from ..explain.prune.weakest_link import alpha_within
from ..learn.criteria import ENTROPY, GINI, VARIANCE
from ..learn.filling import as_seen
from ..learn.grow import grow
from ..learn.prune.cost_complexity import WeakestLinks
from ..learn.prune.pruning import Pruning
from ..learn.recipe import PRESETS, TOLERANCE, Recipe
from ..learn.search.cuts import is_strict
from ..learn.splits import Kind
from ..learn.tree import Tree
from ..messages import Message

CRITERIA = {"gini": GINI.name, "entropy": ENTROPY.name, "squared_error": VARIANCE.name}
"""scikit-learn's criteria that Chalktree has too, with our names for them."""


@dataclass(frozen=True, eq=False)
class Counterpart:
    tree: Tree
    """The lesson's, before any pruning."""

    @property
    def data(self) -> Dataset:
        return self.tree.data

    @property
    def criterion(self) -> str:
        if self.data.is_regression:
            return "squared_error"
        return "entropy" if self.tree.recipe.criterion.in_bits else "gini"

    @cached_property
    def recipe(self) -> Recipe:
        """How scikit-learn grows under `arguments`. A one-hot column is one value against the rest.

        Gaps, rounding and slack stay the lesson's, so that the rows at its nodes stay what they are.
        """
        own, usual = self.tree.recipe, PRESETS["sklearn"]
        return replace(
            usual,
            impurity=CRITERIA[self.criterion],
            missing=own.missing,
            max_depth=own.max_depth,
            min_node_rows=own.min_node_rows if self.data.given_weights is None else 0,
            min_branch_rows=own.min_branch_rows,
            habits=replace(usual.habits, slack=own.habits.slack, single_precision=own.habits.single_precision),
        )

    @property
    def arguments(self) -> dict[str, str | float]:
        """For scikit-learn's constructor."""
        recipe, data = self.recipe, self.data
        arguments: dict[str, str | float] = {"criterion": self.criterion}
        if recipe.max_depth:
            arguments["max_depth"] = recipe.max_depth
        if recipe.max_depth == 0:  # which scikit-learn does not accept
            arguments["min_samples_split"] = len(data) + 1
        elif recipe.min_node_rows > 2:
            arguments["min_samples_split"] = ceil(recipe.min_node_rows)
        if recipe.min_branch_rows > 1 and data.given_weights is None:
            arguments["min_samples_leaf"] = ceil(recipe.min_branch_rows)
        elif recipe.min_branch_rows > 1:
            share = recipe.min_branch_rows * data.lightest / data.total_weight
            arguments["min_weight_fraction_leaf"] = min(share * (1 - TOLERANCE), 0.5)
        return arguments | {"random_state": 0}

    @property
    def keeps_gaps(self) -> bool:
        """Whether scikit-learn meets the missing values, since the lesson does not fill them in."""
        return self.tree.recipe.missing != "fill"

    @cached_property
    def blurred(self) -> tuple[str, ...]:
        """The attributes in which the lesson tells numbers apart that are one in single precision."""
        seen = self.tree.seen
        single = as_seen(seen.values, seen, replace(self.recipe, habits=PRESETS["sklearn"].habits))
        pairs = zip(seen.attributes, seen.values, single, strict=True)
        return tuple(column.name for column, own, theirs in pairs if len(np.unique(theirs)) < len(np.unique(own)))

    def other_rules(self) -> Iterator[Message]:
        """The lesson's rules that bear on its table, and that no argument carries over."""
        tree, recipe = self.tree, self.tree.recipe
        tests = tree.splits.records[tree.inner]
        if recipe.categories != "one_vs_rest" and (names := self._many_valued()):
            key = "notebook.multiway" if recipe.categories == "multiway" else "notebook.subsets"
            yield Message(key, columns=some_of(names))
        if recipe.choice != "decrease":
            yield Message("notebook.gain_ratio")
        if recipe.impurity != self.recipe.impurity:
            own, theirs = (each.criterion.words("name_lower") for each in (recipe, self.recipe))
            yield Message("notebook.impurity", own=own, theirs=theirs)
        if self.keeps_gaps and self.data.has_gaps:
            lacking = np.flatnonzero(np.isnan(self.data.values).any(axis=1))
            key = "notebook.fractional" if recipe.missing == "fractional" else "notebook.surrogates"
            yield Message(key, columns=some_of(tuple(self.data.attributes[at].name for at in lacking)))
        if limits := self._lost_limits():
            yield Message("notebook.limits", limits=limits)
        if recipe.habits.penalises_cuts:
            yield Message("notebook.j48")
        if recipe.is_hand_built:
            yield Message("notebook.by_hand")
        if self.blurred:
            yield Message("notebook.single_precision", columns=some_of(self.blurred))
        at_midpoints = recipe.thresholds == "midpoint" and not is_strict(recipe.thresholds, recipe.habits)
        if (tests["kind"] == Kind.THRESHOLD).any() and not at_midpoints:
            yield Message("notebook.thresholds")

    def prunes_alike(self, pruning: Pruning) -> bool:
        """Whether the lesson's α is charged against the same cost as `ccp_alpha` is."""
        recipe = self.tree.recipe
        same_cost = recipe.cost == "impurity" or self.data.is_regression
        return pruning.pruner.procedure.in_rounds and same_cost and recipe.criterion == self.recipe.criterion

    def alpha_for(self, pruning: Pruning) -> float:
        """A `ccp_alpha` that prunes as the lesson does or, failing that, to about as many leaves."""
        if self.prunes_alike(pruning):
            links, rounds = pruning.links, pruning.rounds
        else:
            links = WeakestLinks(grow(self.data, self.recipe))
            leaves = links.leaves(np.arange(len(links.alphas) + 1))
            rounds = int(np.abs(leaves - pruning.tree.n_leaves).argmin())
        return alpha_within(links, rounds) if rounds else 0.0

    def _many_valued(self) -> tuple[str, ...]:
        """The attributes with values enough for the lesson's kind of test to be no yes-or-no question about one."""
        most = 2 if self.tree.recipe.categories == "multiway" else 3
        return tuple(column.name for column in self.data.attributes if len(column.levels) > most)

    def _lost_limits(self) -> tuple[Message, ...]:
        names = "min_node_rows", "min_decrease", "min_variation", "significance", "pre_prune"
        lost = (name for name in names if getattr(self.tree.recipe, name) != getattr(self.recipe, name))
        return tuple(Message("compare.quoted", name=Message(f"options.{name}")) for name in lost)
