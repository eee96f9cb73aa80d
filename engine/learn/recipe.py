"""ID3, C4.5 and CART are not three programs but three values of one `Recipe`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from ..data.dataset import Dataset
from ..messages import Refusal
from .criteria import CRITERIA, ENTROPIES, FOR_A_NUMBER, Criterion, LogBase, Measure, log, similarity_under

TOLERANCE = 1e-9
"""Scores this close are tied. A tie goes to the leftmost column, then to the lowest threshold."""
LEAST_SPREAD = 1e-140
"""The squares of differences much smaller than this are lost to rounding."""

if TYPE_CHECKING:
    Impurity = str
else:  # options offer, and saved lessons are checked against, whatever rows the table has
    Impurity = Literal[tuple(CRITERIA)]
ChoiceRule = Literal["decrease", "gain_ratio", "gain_ratio_above_average"]
Categories = Literal["multiway", "one_vs_rest", "subsets"]
Thresholds = Literal["midpoint", "observed_below", "observed_above"]
Missing = Literal["fractional", "surrogates", "fill"]
Cost = Literal["errors", "impurity"]
Method = Literal[
    "reduced-error", "pre-pruning", "min-gain", "pessimistic", "pep", "leaf-penalty", "minimum-error", "cost-complexity"
]
Preset = Literal["id3", "c45", "cart", "j48", "rpart", "sklearn"]


@dataclass(frozen=True)
class Pick:
    """The learner's own decision at one node."""

    path: tuple[int, ...]
    """The branches that lead from the root to the node, each counted from 0."""
    attribute: str | None
    """What to test there, or None to stop."""
    threshold: float | None = None
    values: tuple[str, ...] = ()
    """The categories of the first branch. With neither these nor a threshold, the attribute's best test is made."""
    only_if_tied: bool = True
    """Whether the pick lapses when the algorithm has a better test."""
    label: str | None = None
    """The class that a leaf is to answer, in place of its largest."""


@dataclass(frozen=True)
class Habits:
    """What sets a lab program apart from the blackboard, and is not worth a setting."""

    tolerance: float = TOLERANCE
    least_distance: float = 0.0
    """No cut is made between numbers this close."""
    strictly_below: bool = False
    """Whether a test at a midpoint reads x < t, not x ≤ t."""
    single_precision: bool = False
    codes_are_categories: bool = False
    """Whether a few recurring whole numbers get a branch each, as in the algorithm that knew no thresholds."""
    slack: float = 0.0
    """How far above a threshold a number still counts as not above it."""
    penalises_cuts: bool = False
    """Whether a cut's gain is lowered by `j48.cut_penalty`."""
    widens_sides: bool = False
    """Whether a cut in a large node needs more rows on each side: `j48.least_side`."""
    averages_few_valued: bool = False
    """Whether the average gain leaves out the attributes that are `j48.many_valued`."""
    average_slack: float = 0.0
    """A gain this little below the average still passes."""
    collapses: bool = False
    """Whether growing ends by dropping every subtree that saves no training errors."""
    raises_subtrees: bool = False
    """Whether pessimistic pruning may put a node's largest branch in its place."""
    pruning_slack: float = 0.0
    """In pessimistic pruning, the simpler tree wins unless it is predicted to make this many more errors."""
    reg_lambda: float | None = None
    """XGBoost's λ. With it, tests are scored by similarity, on rows that have `covers`."""


@dataclass(frozen=True)
class Recipe:
    """Every convention on which courses disagree. The defaults are ID3's."""

    impurity: Impurity = "entropy"
    choice: ChoiceRule = "decrease"
    categories: Categories = "multiway"
    thresholds: Thresholds = "midpoint"
    missing: Missing = "fractional"
    log_base: LogBase = "2"
    """It sets the unit of entropy, of its gains and of the limits on them."""

    max_depth: int | None = None
    min_node_rows: float = 0
    min_branch_rows: float = 0
    """At least two branches must hold this many rows."""
    min_decrease: float = 0
    min_variation: float = 0
    """For a numeric target, a node whose standard deviation is below this share of its mean is a leaf."""
    significance: float | None = None
    """A split must pass a chi-square test at this level."""
    pre_prune: bool = False
    """Whether a split must do better on the validation rows."""
    split_on_zero_gain: bool = False

    pruning: Method | None = None
    """The pruning that goes with the algorithm. Growing never applies it."""
    cost: Cost = "errors"

    picks: tuple[Pick, ...] = ()
    by_hand: bool = False
    """Whether nodes without a pick wait for the learner."""
    habits: Habits = Habits()

    def __post_init__(self) -> None:
        for name in ("max_depth", "min_node_rows", "min_branch_rows", "min_decrease", "min_variation"):
            if not (getattr(self, name) or 0) >= 0:
                raise Refusal("learn.negative", setting=name)
        if self.significance is not None and not 0 < self.significance < 1:
            raise Refusal("learn.not_a_probability", setting="significance")

    @property
    def criterion(self) -> Criterion:
        if self.habits.reg_lambda is not None:
            return similarity_under(self.habits.reg_lambda)
        row = CRITERIA[self.impurity]
        return self.entropy if row.in_bits else row

    @property
    def entropy(self) -> Criterion:
        """Entropy in this recipe's base, whatever it grows by."""
        return ENTROPIES[self.log_base]

    @property
    def average_slack(self) -> float:
        """The habit is in bits."""
        return self.habits.average_slack * float(log(2, self.criterion.base))

    @property
    def measure(self) -> Measure:
        return self.criterion.measure

    def for_a_number(self) -> "Recipe":
        """This recipe with variance for Gini, and the standard deviation for plain information gain.

        Any other criterion stays, whether it fits or not.
        """
        row = CRITERIA[self.impurity]
        if row.in_bits and (self.choice != "decrease" or self.categories != "multiway"):
            return self
        return replace(self, impurity=FOR_A_NUMBER.get(row, row).name)

    @property
    def tolerance(self) -> float:
        return self.habits.tolerance

    @property
    def is_hand_built(self) -> bool:
        return self.by_hand or not all(pick.only_if_tied for pick in self.picks)

    def suited_to(self, data: Dataset) -> "Recipe":
        """This recipe as it applies to the table's kind of target. A misfit is refused."""
        recipe = self.for_a_number() if data.is_regression else self
        needs_classes = (
            not recipe.criterion.for_numbers or recipe.significance is not None or recipe.habits.widens_sides
        )
        if data.is_regression and needs_classes:
            raise Refusal("learn.needs_classes", target=data.target.name)
        if not data.is_regression and recipe.criterion.for_numbers:
            raise Refusal("learn.needs_numbers", target=data.target.name)
        if data.is_regression and 0 < data.y.max() - data.y.min() < LEAST_SPREAD:
            raise Refusal("learn.tiny_target", target=data.target.name)
        return recipe

    def with_pick(self, pick: Pick) -> "Recipe":
        """This recipe with a new decision at one node, which voids the picks below it."""
        others = (old for old in self.picks if old.path[: len(pick.path)] != pick.path)
        return replace(self, picks=(*others, pick))


ID3 = Recipe(habits=Habits(codes_are_categories=True))
C45 = Recipe(choice="gain_ratio_above_average", pruning="pessimistic")
CART = Recipe(impurity="gini", categories="subsets", missing="surrogates", pruning="cost-complexity")

PRESETS: dict[str, Recipe] = {
    "id3": ID3,
    "c45": C45,
    "cart": CART,
    "j48": replace(
        C45,
        thresholds="observed_below",
        min_node_rows=4,
        min_branch_rows=2,
        habits=Habits(
            tolerance=1e-6,
            least_distance=1e-5,
            slack=1e-6,
            penalises_cuts=True,
            widens_sides=True,
            averages_few_valued=True,
            average_slack=1e-3,
            collapses=True,
            raises_subtrees=True,
            pruning_slack=0.1,
        ),
    ),
    "rpart": replace(CART, max_depth=30, min_node_rows=20, min_branch_rows=7, habits=Habits(strictly_below=True)),
    "sklearn": replace(
        CART,
        categories="one_vs_rest",
        missing="fill",
        split_on_zero_gain=True,
        cost="impurity",
        habits=Habits(least_distance=1e-7, single_precision=True),
    ),
}
