"""The arithmetic of one node and one test, written out by the formulas that grew the tree."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from itertools import permutations
from typing import Any, TypeVar, cast

import numpy as np
from propcache.api import cached_property

from ..data.dataset import Column, Floats, Ints
from ..learn import criteria, j48
from ..learn.criteria import Criterion, total
from ..learn.fast.packed import Splits
from ..learn.rows import UNKNOWN, Rows, Summary, summarise
from ..learn.splits import Split
from ..learn.tree import Node
from ..messages import Message
from .blocks import Equation, Inline, Movable
from .dragging import Cuts
from .names import branch_label, condition, cut, datum, node_name
from .terms import Leaf, Symbol, Term, Which, count, fine, given, omitted

WRITTEN_BRANCHES = 12
"""The branches after these are summed up as an ellipsis."""
WRITTEN_VALUES = 6
FEW_CLASSES = 3

Method = TypeVar("Method", bound=Callable[..., Any])


def class_counts(counts: Floats, pointing: bool = True) -> list[Term]:
    return _written([count(weight, Which(label=at) if pointing else None) for at, weight in enumerate(counts)])


def _written(counts: list[Term]) -> list[Term]:
    """With few classes, an absent one is written too, as on a slide. With many, it would only clutter the line."""
    if len(counts) <= FEW_CLASSES:
        return counts
    return [each for each in counts if each.value > 0 or (each.series is not None and each.series.any())]


def impurity_of(tally: Floats, criterion: Criterion, rows: "Inline | None", pointing: bool = True) -> Equation:
    """The criterion's formula on one tally. With `pointing`, that is of all the rows at the node on screen."""
    if criterion.adds_up:
        return _impurity([count(tally[0]), fine(tally[1], Symbol("residuals", rows))], criterion, rows)
    if criterion.for_numbers:
        return _impurity([count(tally[0]), fine(tally[2], Symbol("squared_error", rows))], criterion, rows)
    return _impurity(class_counts(tally, pointing), criterion, rows)


def _impurity(terms: Sequence[Term], criterion: Criterion, rows: "Inline | None") -> Equation:
    """Of class counts, or of a size and a squared error. The latter is measured from the mean, so the sum is 0.

    A similarity takes an impurity's place, and is of a cover and a sum of residuals.
    """
    if criterion.reg_lambda is not None:
        score = criteria.similarity(terms[1], terms[0], given(criterion.reg_lambda))
        return Equation(Symbol(criterion.name, rows), score, fine=True)
    tally = [terms[0], 0, terms[1]] if criterion.for_numbers else terms
    return Equation(Symbol(criterion.name, rows), criterion.measure.impurity(tally), fine=criterion.for_numbers)


def node_impurity(node: Node, criterion: Criterion | None = None) -> Equation:
    """By default, under the tree's own criterion."""
    return impurity_of(node.counts, criterion or node.tree.recipe.criterion, node_name(node))


def pairwise_gini(node: Node) -> Equation:
    """Gini as the chance of drawing first one class and then another."""
    shares = [weight / count(node.weight, Which()) for weight in class_counts(node.counts)]
    if 1 < len(shares) <= FEW_CLASSES + 1:
        term = total(first * second for first, second in permutations(shares, 2))
    else:
        term = total(share * (1 - share) for share in shares)
    return Equation(Symbol(node.tree.recipe.impurity, node_name(node)), term)


def mean_and_squares(node: Node, rows: Rows) -> tuple[Equation, Equation]:
    """A regression node's mean, and its squared error around that mean."""
    data, name = node.tree.data, node_name(node)
    y = data.y[rows.row]
    summed = sum_of(y, rows.weight, lambda row: datum(data, y[row]))
    squares = sum_of(
        criteria.squared_error(y, node.mean),
        rows.weight,
        lambda row: criteria.squared_error(datum(data, y[row]), fine(node.mean)),
    )
    mean = Equation(Symbol("mean", name), summed / count(node.weight), fine=True)
    return mean, Equation(Symbol("squared_error", name), squares, fine=True)


def residuals_and_cover(node: Node, rows: Rows) -> tuple[Equation, Equation]:
    """The two sums that a node's similarity and its output are made of."""
    data, name = node.tree.data, node_name(node)
    assert data.covers is not None
    covers = data.covers[rows.row]
    cover = count(node.weight) if (covers == 1).all() else sum_of(covers, rows.weight)
    residuals = sum_of(data.y[rows.row], rows.weight)
    return Equation(Symbol("residuals", name), residuals, fine=True), Equation(Symbol("cover", name), cover, fine=True)


def sum_of(values: Floats, weights: Floats, written: Callable[[int], Term] | None = None) -> Term:
    """The first few values, as `written` by their places, each times its weight; and an ellipsis for the rest."""
    head = (written(place) if written else fine(values[place]) for place in range(min(len(values), WRITTEN_VALUES)))
    terms = [part if weight == 1 else count(weight) * part for part, weight in zip(head, weights, strict=False)]
    if len(values) > WRITTEN_VALUES:
        terms.append(omitted(float(values[WRITTEN_VALUES:] @ weights[WRITTEN_VALUES:])))
    summed: Term = total(terms or [count(0)])
    cancels = abs(summed.value) < 1e-10 * (np.abs(values) @ weights)  # as residuals do, but for rounding
    return replace(summed, value=0.0) if cancels else summed


def once(method: Method) -> Method:
    """Each line builds on earlier ones, and the pictures on them all, so a `Working` keeps those that it has made."""

    @wraps(method)
    def remembered(working: "Working", *arguments: Hashable, **named: Hashable) -> Any:
        if (key := (method, *arguments, *named.values())) not in working._lines:
            working._lines[key] = method(working, *arguments, **named)
        return working._lines[key]

    return cast(Method, remembered)


@dataclass(frozen=True)
class Working:
    """Any test at any node: it need not be the one that was made, nor the best."""

    node: Node
    rows: Rows
    split: Split
    n_cuts: int = 0
    """Under J48's rules, how many cuts the test was picked from."""
    scored_by: Criterion | None = None
    """Another criterion than the tree's own (see `under`)."""
    cuts: Cuts | None = None
    """Other thresholds, for which every number is worked out too."""

    @property
    def criterion(self) -> Criterion:
        return self.scored_by or self.node.tree.recipe.criterion

    @property
    def column(self) -> Column:
        return self.node.tree.data.attributes[self.split.attribute]

    @property
    def base(self) -> criteria.LogBase:
        return self.node.tree.recipe.log_base

    def under(self, criterion: Criterion) -> "Working":
        """The same test scored by any criterion. The penalty for choosing a cut belongs to the tree's own alone."""
        if criterion.in_bits:
            criterion = criteria.ENTROPIES[self.base]
        return self if criterion == self.criterion else self._scored_by(criterion)

    @once
    def _scored_by(self, criterion: Criterion) -> "Working":
        return replace(self, scored_by=criterion, n_cuts=0)

    @cached_property
    def branch(self) -> Ints:
        tree, test = self.node.tree, np.zeros_like(self.rows.row)
        return Splits.of(self.split).branch(test, tree.seen.values, self.rows.row, tree.recipe.habits.slack)

    @cached_property
    def table(self) -> Summary:
        """The rows with a known value, branch by branch."""
        data = self.node.tree.data
        known = self.rows._replace(node=self.branch).take(self.branch != UNKNOWN)
        return summarise(data, known, self.split.n_branches(data))

    @cached_property
    def known(self) -> Summary:
        known = self.rows._replace(node=np.zeros_like(self.branch)).take(self.branch != UNKNOWN)
        return summarise(self.node.tree.data, known, 1)

    @cached_property
    def unknown_weight(self) -> float:
        return float(self.rows.weight[self.branch == UNKNOWN].sum())

    @cached_property
    def taken(self) -> list[int]:
        """The branches that hold rows."""
        return list(map(int, self.table.weight.nonzero()[0]))

    def symbol(self, quantity: str) -> Symbol:
        return Symbol(quantity, node_name(self.node), self.column.name)

    @cached_property
    def threshold(self) -> Movable | None:
        if self.cuts is None:
            return None
        return Movable(cut(self.split, self.column), tuple(cut(each, self.column) for each in self.cuts.splits))

    def branch_name(self, branch: int) -> Inline:
        """What stands on its edge."""
        return self._movable(branch_label(self.node.tree.data, self.split, branch))

    @once
    def branch_condition(self, branch: int) -> Inline:
        return self._movable(condition(self.node.tree.data, self.split, branch))

    def _movable(self, name: Inline) -> Inline:
        if self.threshold and isinstance(name, Message):
            return Message(name.key, **name.args | {"value": self.threshold})
        return name

    def size(self, branch: int) -> Term:
        return self._read("count", lambda table: table.weight[branch], rows=Which(branch))

    def class_count(self, branch: int, label: int) -> Term:
        return self._read("count", lambda table: table.tally[label, branch], rows=Which(branch, label))

    def mean(self, branch: int) -> Term:
        return self._read("fine", lambda table: table.mean[branch], Symbol("mean", self.branch_condition(branch)))

    def errors(self, branch: int) -> Term:
        symbol = Symbol("squared_error", self.branch_condition(branch))
        return self._read("fine", lambda table: table.errors[branch], symbol)

    def cover(self, branch: int) -> Term:
        return self._read("count", lambda table: table.tally[0, branch], rows=Which(branch))

    def residuals(self, branch: int) -> Term:
        symbol = Symbol("residuals", self.branch_condition(branch))
        return self._read("fine", lambda table: table.tally[1, branch], symbol)

    def _read(
        self, kind: Leaf, read: Callable[[Summary], Floats], symbol: Symbol | None = None, rows: Which | None = None
    ) -> Term:
        series = read(self.cuts.tables) if self.cuts else None
        return Term(float(read(self.table)), kind, symbol=symbol, rows=rows, series=series)

    @cached_property
    def _lines(self) -> dict[Hashable, Any]:
        return {}

    @once
    def branch_impurity(self, branch: int) -> Equation:
        if self.criterion.adds_up:
            terms = [self.cover(branch), self.residuals(branch)]
        elif self.criterion.for_numbers:
            terms = [self.size(branch), self.errors(branch)]
        else:
            terms = _written([self.class_count(branch, label) for label in range(len(self.table.tally))])
        return _impurity(terms, self.criterion, self.branch_condition(branch))

    @once
    def before(self) -> Equation:
        """The impurity of the rows that the test can place."""
        if not self.unknown_weight:
            return node_impurity(self.node, self.criterion)
        return impurity_of(self.known.tally[:, 0], self.criterion, Message("test.known"), pointing=False)

    @once
    def after(self, in_full: bool = False) -> Equation:
        """The branches' impurities, weighted by size. `in_full` writes each one's formula in place of its value."""
        whole, sizes = count(self.known.weight[0], None if self.unknown_weight else Which()), self.table.weight
        head, tail = self.taken[:WRITTEN_BRANCHES], self.taken[WRITTEN_BRANCHES:]
        lines = [self.branch_impurity(branch) for branch in head]
        if self.criterion.adds_up:
            return Equation(self.symbol(self.criterion.after), total(line.result for line in lines), fine=True)
        parts = [
            criteria.weighted(self.size(branch), whole, line.term if in_full else line.result)
            for branch, line in zip(head, lines, strict=True)
        ]
        if tail:
            impurities = self.criterion.measure.impurity(self.table.tally[:, tail])
            parts.append(omitted(criteria.weighted(sizes[tail], whole.value, impurities).sum()))
        return Equation(self.symbol(self.criterion.after), total(parts), fine=self.criterion.for_numbers)

    @once
    def gain(self) -> Equation:
        """What the test removes, less any discount for missing values and any penalty for choosing a cut."""
        before, after = self.before().result, self.after().result
        term = after - before if self.criterion.adds_up else criteria.gain(before, after)
        if self.unknown_weight:
            term = criteria.discounted(term, count(self.known.weight[0]), count(self.node.weight))
        if self.n_cuts:
            term = term - j48.cut_penalty(
                count(self.n_cuts), count(self.node.weight / self.node.tree.data.lightest), self.base
            )
        return Equation(self.symbol(self.criterion.gain), term, in_symbols=True, fine=self.criterion.for_numbers)

    @once
    def split_information(self) -> Equation:
        outcomes = list(map(self.size, self.taken))
        if self.unknown_weight:
            outcomes.append(count(self.unknown_weight, Which(UNKNOWN)))
        return Equation(self.symbol("split_information"), _long_entropy(outcomes, self.base))

    def gain_ratio(self) -> Equation:
        term = criteria.gain_ratio(self.gain().result, self.split_information().result)
        return Equation(self.symbol("gain_ratio"), term, in_symbols=True, fine=self.criterion.for_numbers)

    def squared_error(self) -> Equation:
        """The same as the weighted variance, but for the division by the number of rows."""
        head, tail = self.taken[:WRITTEN_BRANCHES], self.taken[WRITTEN_BRANCHES:]
        parts = [replace(self.errors(branch), symbol=None) for branch in head]
        rest = [omitted(self.table.errors[tail].sum())] if tail else []
        return Equation(self.symbol("squared_error_after"), total(parts + rest), fine=True)

    def joint_minus_marginal(self) -> tuple[Equation, Equation, Equation]:
        """Conditional entropy by the chain rule."""
        filled = (self.cuts.tables.tally.any(axis=-1) | (self.table.tally > 0)) if self.cuts else self.table.tally
        cells = [self.class_count(branch, label) for branch, label in np.argwhere(filled.T).tolist()]
        joint = Equation(self.symbol("joint_entropy"), _long_entropy(cells, self.base))
        marginal = Equation(self.symbol("marginal_entropy"), _long_entropy(list(map(self.size, self.taken)), self.base))
        after = Equation(self.symbol(self.criterion.after), joint.result - marginal.result, in_symbols=True)
        return joint, marginal, after

    def expected(self) -> Floats:
        """The class × branch counts of a test that has nothing to do with the class."""
        counts: Floats = criteria.expected_count(self.table.weight, self.known.tally, self.known.weight)
        return counts

    def chi_square(self) -> Equation:
        expected = self.expected().T.ravel()
        seen, expected = self.table.tally.T.ravel()[expected > 0], expected[expected > 0]
        head, tail = slice(WRITTEN_BRANCHES), slice(WRITTEN_BRANCHES, None)
        parts = list(map(criteria.chi_square_part, map(count, seen[head]), map(count, expected[head])))
        if len(seen[tail]):
            parts.append(omitted(criteria.chi_square_part(seen[tail], expected[tail]).sum()))
        data = self.node.tree.data  # the test counts rows
        term = total(parts) / given(data.lightest) if data.has_proportions else total(parts)
        return Equation(self.symbol("chi_square"), term)


class AsSent(Working):
    """A node's own test with each row where the tree sent it, so that no value counts as missing."""

    @cached_property
    def table(self) -> Summary:
        return self.node.tree.summary.take(np.array([child.index for child in self.node.children]))

    @cached_property
    def known(self) -> Summary:
        return self.node.tree.summary.take(np.array([self.node.index]))

    @cached_property
    def unknown_weight(self) -> float:
        return 0.0


def _long_entropy(sizes: list[Term], base: criteria.LogBase) -> Term:
    whole, tail = count(np.sum([size.value for size in sizes]), Which()), sizes[WRITTEN_BRANCHES:]
    parts = [criteria.information(size / whole, base) for size in sizes[:WRITTEN_BRANCHES]]
    if tail:
        rest = np.array([size.value if size.series is None else [size.value, *size.series] for size in tail])
        value, *series = np.atleast_1d(criteria.information(rest / whole.value, base).sum(axis=0))
        parts.append(replace(omitted(value), series=np.array(series) if series else None))
    term: Term = total(parts)
    return term
