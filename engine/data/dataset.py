"""A table encoded as numbers, ready to learn from."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from ..messages import Refusal

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """An attribute or the target."""

    name: str
    levels: tuple[str, ...] = ()
    """The categories, in order of first appearance. A column of numbers has none."""
    edges: tuple[float, ...] = ()
    """For numbers binned into categories: the inner edges, each belonging to the bin below it."""
    dates: bool = False
    """Whether its numbers stand for days, as 20240309 does."""
    ranks: tuple[str, ...] = ()
    """For ordered categories that are cut like numbers: what 0, 1, 2… stand for."""
    takes_others: bool = False
    """Whether the last level stands for every other value, as a given tree's ≠ needs."""

    @property
    def has_two_values(self) -> bool:
        return len(self.levels) == 2 and not self.takes_others

    @property
    def is_numeric(self) -> bool:
        return not self.levels


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with a known target. Nothing writes to its arrays."""

    attributes: tuple[Column, ...]
    values: Floats
    """One C-contiguous line per attribute: a number, or an index into `levels`; NaN where missing, never infinite."""
    target: Column
    y: NDArray[Any]
    """The index of each row's class (intp), or its number (float64)."""
    row_numbers: Ints
    """Each row's place in the learner's table, from 1."""
    given_weights: Floats | None = None
    """How many rows each row stands for, always more than 0. None gives all the weight 1. Read `weights`."""
    never_counts: bool = False
    """Set on a part of a table whose weights are not all whole, since its own may be by chance."""
    only_counts: bool = False
    """Whether the rows only stand in for given counts. Nothing may list them, or relate one attribute to another."""
    worked_out: bool = False
    """Whether boosting has made its weights or its numeric target, which are then shown rounded."""
    covers: Floats | None = None
    """For XGBoost, where the target is a residual: what each row adds to a node's cover, at most 1."""
    _distinct: dict[int, tuple[Floats, Ints]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def is_regression(self) -> bool:
        return self.target.is_numeric

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.levels

    @cached_property
    def weights(self) -> Floats:
        return np.ones(len(self)) if self.given_weights is None else self.given_weights

    @cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def has_counts(self) -> bool:
        """Whether it has weights and all are whole, so that a row stands for so many copies of itself."""
        weights = self.given_weights
        return weights is not None and not self.never_counts and bool((weights == weights.round()).all())

    @property
    def has_proportions(self) -> bool:
        """Whether it has weights that are not counts. Their scale then means nothing."""
        return self.given_weights is not None and not (self.has_counts or self.only_counts)

    @property
    def copies(self) -> Ints:
        """How many rows each row is."""
        return self.weights.astype(np.int64) if self.has_counts else np.ones(len(self), np.int64)

    @cached_property
    def n_rows(self) -> int:
        """With every copy counted, unlike `len`."""
        if self.only_counts:  # Weka's parts of rows add up to whole ones, but for its rounding
            return round(self.total_weight)
        return int(self.copies.sum()) if self.has_counts else len(self)

    @cached_property
    def lightest(self) -> float:
        """What a rule that speaks of "one row" means: one copy or, if the weights are not counts, the least of them."""
        return float(self.weights.min()) if self.has_proportions else 1.0

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    def distinct(self, attribute: int) -> tuple[Floats, Ints]:
        """An attribute's distinct values in rising order, and the first row that has each."""
        if attribute not in self._distinct:
            self._distinct[attribute] = np.unique(self.values[attribute], return_index=True)
        return self._distinct[attribute]

    def indices(self, numeric: bool) -> list[int]:
        """The places of the attributes that are numbers, or of those that are not."""
        return [index for index, column in enumerate(self.attributes) if column.is_numeric == numeric]

    def index_of(self, name: str) -> int:
        names = tuple(attribute.name for attribute in self.attributes)
        if name not in names:
            raise Refusal("data.no_such_column", column=name, columns=names[:30])
        return names.index(name)

    def take(self, rows: Ints, weights: Floats | None = None) -> Self:
        """These rows alone, with the same categories and classes and, unless others are given, their weights."""
        if weights is None and self.given_weights is not None:
            weights = self.given_weights[rows]
        values = self.values.take(rows, axis=1)
        part = replace(self, values=values, y=self.y[rows], row_numbers=self.row_numbers[rows])
        return replace(part, given_weights=weights, never_counts=self.has_proportions)


def weight_of(data: Dataset | None) -> float:
    return 0.0 if data is None else data.total_weight
