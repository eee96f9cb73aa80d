"""Which ensemble to grow, and with what settings."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from ...messages import Message, Refusal
from ..recipe import CART, Impurity, Recipe

Kind = Literal["bagging", "forest", "adaboost", "gradient", "xgboost"]
MOST_ROUNDS = 200


@dataclass(frozen=True)
class Plan:
    """Each kind reads only its own `SETTINGS`. Start from `PLANS`, which has each kind's usual ones."""

    kind: Kind = "bagging"
    rounds: int = 25
    """One tree is grown in each."""
    max_depth: int | None = None
    impurity: Impurity = "gini"
    seed: int = 0
    subset: int | None = None
    """How many attributes are drawn at a node. None leaves it to `forest.usual_subset`."""
    rate: float = 0.1
    start: float | None = None
    """The first prediction: a number, or the positive class's probability. None takes it from the rows."""
    max_leaves: int | None = None
    reg_lambda: float = 1.0
    gamma: float = 0.0
    min_cover: float = 1.0

    def __post_init__(self) -> None:
        ranges = {"rounds": (1, MOST_ROUNDS), "rate": (1e-6, 1), "start": (-1e100, 1e100), "max_leaves": (2, math.inf)}
        ranges |= {"subset": (1, math.inf), "max_depth": (1, math.inf), "seed": (0, math.inf)}
        ranges |= dict.fromkeys(("reg_lambda", "gamma", "min_cover"), (0, 1e100))
        for name, (least, most) in ranges.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                key = "ensemble.at_least" if most > 1e9 and not value > most else "ensemble.between"
                raise Refusal(key, setting=Message(f"ensemble.setting.{name}"), least=f"{least:g}", most=f"{most:g}")

    @property
    def settings(self) -> tuple[str, ...]:
        return "rounds", "max_depth", *SETTINGS[self.kind]

    @property
    def recipe(self) -> Recipe:
        """CART's two-way tests. Gaps are filled, so that each tree takes a row to one leaf."""
        impurity = self.impurity if "impurity" in self.settings else "variance"
        return replace(CART, impurity=impurity, missing="fill", pruning=None, max_depth=self.max_depth)

    def words(self, part: str, /, **blanks: object) -> Message:
        """One entry under the kind's heading in `ensembles.toml`."""
        return Message(f"ensembles.{self.kind}.{part}", **blanks)


SETTINGS: dict[Kind, tuple[str, ...]] = {
    "bagging": ("impurity", "seed"),
    "forest": ("impurity", "seed", "subset"),
    "adaboost": ("impurity",),
    "gradient": ("rate", "start", "max_leaves"),
    "xgboost": ("rate", "start", "reg_lambda", "gamma", "min_cover"),
}
PLANS: dict[Kind, Plan] = {
    "bagging": Plan(),
    "forest": Plan("forest"),
    "adaboost": Plan("adaboost", max_depth=1, impurity="misclassification"),
    "gradient": Plan("gradient", max_depth=3),
    "xgboost": Plan("xgboost", max_depth=6, rate=0.3),
}
