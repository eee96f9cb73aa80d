"""Every formula of the course, written once.

Growing calls these on NumPy arrays, to score thousands of tests at a time. Explaining calls the same functions on
numbers that remember how they were computed (`explain/terms.py`), and prints that record.

A *tally* sums up some rows: the weight of each class or, for a numeric target, (weight, sum, sum of squares).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce, singledispatch
from operator import add, itemgetter
from typing import Any, Literal, NamedTuple

import numpy as np

from ..messages import Message

Number = Any  # a float, an array of floats, or a number that keeps a record
Tally = Any  # a sequence of Numbers


LogBase = Literal["2", "e", "10"]


def entropy(counts: Tally, base: LogBase = "2") -> Number:
    """The bits needed to name a row's class, or as much in another base's unit."""
    size = total(counts)
    return total(information(count / size, base) for count in counts)


def gini(counts: Tally) -> Number:
    """The chance that two rows drawn at random differ in class."""
    size = total(counts)
    return 1 - total((count / size) ** 2 for count in counts)


def misclassification(counts: Tally) -> Number:
    """The share of the rows outside the largest class."""
    return 1 - largest(counts[0], *counts[1:]) / total(counts)


def variance(tally: Tally) -> Number:
    """The mean squared distance from the mean."""
    size, linear, squares = tally
    return squares / size - (linear / size) ** 2


def standard_deviation(tally: Tally) -> Number:
    """The typical distance from the mean. It divides by n."""
    return sqrt(without_noise(variance(tally), tally))


def variation(deviation: Number, mean: Number) -> Number:
    """The coefficient of variation: the standard deviation as a share of the mean's size."""
    return deviation / mean


def information(share: Number, base: LogBase = "2") -> Number:
    """One outcome's part of an entropy."""
    return -share * log(share, base)


def weighted(size: Number, whole: Number, impurity: Number) -> Number:
    """One branch's part of the impurity that remains after a split."""
    return size / whole * impurity


def gain(before: Number, after: Number) -> Number:
    """The impurity that a split removes."""
    return before - after


def discounted(gain_on_known: Number, known: Number, whole: Number) -> Number:
    """A test tells nothing about the rows that lack its attribute."""
    return known / whole * gain_on_known


def gain_ratio(gain: Number, split_information: Number) -> Number:
    """The gain per bit spent on naming the branch. The split information is the entropy of the branch sizes."""
    return gain / split_information


def similarity(residuals: Number, cover: Number, reg_lambda: Number) -> Number:
    """XGBoost's score for a node, from the sums of its rows' residuals and covers. It is large if they pull one way."""
    return residuals**2 / (cover + reg_lambda)


def squared_error(value: Number, mean: Number) -> Number:
    """What it costs to answer `mean` for `value`."""
    return (value - mean) ** 2


def expected_count(branch_size: Number, class_size: Number, whole: Number) -> Number:
    """The rows of a class that a branch would hold if the test had nothing to do with the class."""
    return branch_size * class_size / whole


def chi_square_part(observed: Number, expected: Number) -> Number:
    """One cell's part of the chi-square statistic."""
    return (observed - expected) ** 2 / expected


def error_limit_if_clean(size: Number, confidence: Number) -> Number:
    """The highest error rate under which `size` rows without an error are still plausible."""
    return 1 - confidence ** (1 / size)


def error_limit(rate: Number, size: Number, z: Number) -> Number:
    """The upper end of Wilson's confidence interval for an error rate seen on `size` rows."""
    spread = z * sqrt(rate * (1 - rate) / size + (z / (2 * size)) ** 2)
    return (rate + z**2 / (2 * size) + spread) / (1 + z**2 / size)


def corrected_rate(errors: Number, size: Number) -> Number:
    """An error rate with half an error added, because errors come whole."""
    return (errors + 0.5) / size


def penalised_errors(errors: Number, leaves: Number, penalty: Number) -> Number:
    """Training errors, and some more for every leaf."""
    return errors + penalty * leaves


def standard_error(errors: Number, size: Number) -> Number:
    """How much a count of errors among `size` rows varies by chance."""
    return sqrt(errors * (size - errors) / size)


def expected_error(errors: Number, size: Number, classes: Number) -> Number:
    """A leaf's error rate had it seen one more row of every class: Laplace's estimate."""
    return (errors + classes - 1) / (size + classes)


def link_strength(cost_as_leaf: Number, cost_of_subtree: Number, leaves: Number) -> Number:
    """Breiman's g(t): the cost that a subtree saves per extra leaf."""
    return (cost_as_leaf - cost_of_subtree) / (leaves - 1)


def total(parts: Iterable[Number]) -> Number:
    return reduce(add, parts)


@singledispatch
def log(share: Number, base: LogBase) -> Number:
    """The floor makes 0 log 0 come out as 0."""
    return {"2": np.log2, "e": np.log, "10": np.log10}[base](np.maximum(share, 1e-300))


@singledispatch
def exp(power: Number) -> Number:
    """The ceiling keeps it finite."""
    return np.exp(np.minimum(power, 700))


@singledispatch
def without_noise(spread: Number, tally: Tally) -> Number:
    """Rounding leaves equal targets a variance near 1e-16, whose root would be large enough to settle ties."""
    size, linear, _ = tally
    return spread * (spread > 1e-12 * (linear / size) ** 2)


@singledispatch
def sqrt(number: Number) -> Number:
    """The floor keeps a pure node at 0 where rounding leaves its impurity just below."""
    return np.sqrt(np.maximum(number, 0))


@singledispatch
def largest(first: Number, *others: Number) -> Number:
    return reduce(np.maximum, others, first)


class Measure(NamedTuple):
    """How to read a tally."""

    impurity: Callable[[Tally], Number]
    size: Callable[[Tally], Number] = total


@dataclass(frozen=True)
class Criterion:
    """An impurity, with all that the rest of the program knows about it. Nothing else looks at its name."""

    name: str
    """In recipes, on the command line, and as the heading of its words in each language's `criteria.toml`."""
    measure: Measure
    symbol: str
    """Err gives Err(D), Err(a) and ΔErr(a), unless a book has its own spelling in `render/notation.py`."""
    for_numbers: bool = False
    """Whether it reads the tally of a numeric target, and not class weights."""
    in_bits: bool = False
    """Whether its gain is the information gain, so that the remarks on entropy hold."""
    listed_by: Literal["gain", "after", "squared_error"] = "after"
    """What books list for rival tests: the gain, the impurity that remains, or the branches' squared errors."""
    forms: tuple[Literal["one_line", "pairwise", "lowest_wins"], ...] = ()
    """Further ways to write it: branches in one line, as pairs of draws, and the winner by what it leaves."""
    slips: tuple[str, ...] = ()
    """The slips of `practice/slips.py` that fit this formula. Those that fit any formula need no mention."""
    lines_up: bool = True
    """Whether, for two classes or a number, the best two groups of categories are a cut of their line-up."""
    by_squares: bool = False
    """Whether a split's gain is what it adds to the `similarity` of the targets, per row. That is quick to estimate."""
    base: LogBase = "2"
    reg_lambda: float | None = None
    """Set for XGBoost's similarity alone, whose tallies are (cover, sum of residuals, sum of squares)."""

    @property
    def adds_up(self) -> bool:
        """Whether a split is worth its branches' scores added up, less the node's. An impurity is averaged."""
        return self.reg_lambda is not None

    @property
    def after(self) -> str:
        """The name, as a symbol's quantity, of the impurity that remains after a split."""
        return f"{self.name}_after"

    @property
    def gain(self) -> str:
        """The same for the impurity that a split removes."""
        return f"{self.name}_gain"

    def words(self, part: str, /, **blanks: Any) -> Message:
        """One entry under its heading in `criteria.toml`."""
        return Message(f"criteria.{self.name}.{part}", **{"log": LOG_NAMES[self.base]} | blanks)


LOG_NAMES: dict[LogBase, str] = {"2": "log₂", "e": "ln", "10": "lg"}

ENTROPY = Criterion(
    "entropy",
    Measure(entropy),
    "E",
    in_bits=True,
    listed_by="gain",
    slips=("minus_lost", "natural_log", "common_log", "capped_at_one", "even_is_half", "gain_from_one"),
)
GINI = Criterion(
    "gini",
    Measure(gini),
    "Gini",
    forms=("one_line", "pairwise", "lowest_wins"),
    slips=("one_minus_lost", "gain_from_one"),
    by_squares=True,
)
MISCLASSIFICATION = Criterion("misclassification", Measure(misclassification), "Err", slips=("one_minus_lost",))
VARIANCE = Criterion(
    "variance",
    Measure(variance, size=itemgetter(0)),
    "Var",
    for_numbers=True,
    listed_by="squared_error",
    slips=("not_divided", "one_row_less", "standard_deviation"),
    by_squares=True,
)
STANDARD_DEVIATION = Criterion(
    "standard_deviation",
    Measure(standard_deviation, size=itemgetter(0)),
    "SD",
    for_numbers=True,
    listed_by="gain",
    slips=("root_left_out", "sample_deviation"),
    lines_up=False,
)
CRITERIA = {row.name: row for row in (ENTROPY, GINI, MISCLASSIFICATION, VARIANCE, STANDARD_DEVIATION)}


def _entropy_in(base: LogBase, *other_logarithms: str) -> Criterion:
    slips = "minus_lost", *other_logarithms, "capped_at_one", "gain_from_one"
    return replace(ENTROPY, measure=Measure(partial(entropy, base=base)), slips=slips, base=base)


ENTROPIES: dict[LogBase, Criterion] = {
    "2": ENTROPY,
    "e": _entropy_in("e", "binary_log", "lg_for_ln"),
    "10": _entropy_in("10", "binary_log", "ln_for_lg"),
}


@lru_cache
def similarity_under(reg_lambda: float) -> Criterion:
    """To the search it is an impurity like any other: minus the similarity for each unit of cover."""
    measure = Measure(lambda tally: -similarity(tally[1], tally[0], reg_lambda) / tally[0], size=itemgetter(0))
    return Criterion(
        "similarity", measure, "Sim", for_numbers=True, listed_by="gain", by_squares=True, reg_lambda=reg_lambda
    )


SIMILARITY = similarity_under(0)
"""It needs residuals, so it is not among the `CRITERIA` that a learner can choose."""

FOR_A_NUMBER = {GINI: VARIANCE, ENTROPY: STANDARD_DEVIATION}
"""What takes a criterion's place when the target is a number, as in CART and in ID3."""
