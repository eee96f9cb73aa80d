"""Every kind of ensemble behind one door, and how its error moves from round to round."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ...data.dataset import Dataset, Floats
from ...messages import Refusal
from ..criteria import squared_error
from ..grow import OnProgress
from ..recipe import TOLERANCE
from ..tree import Tree, likeliest
from .adaboost import grow_adaboost
from .boosting import Boosted
from .forest import Forest, grow_forest
from .gradient import grow_gradient
from .plan import Kind, Plan

Ensemble: TypeAlias = Forest | Boosted


class Grower(NamedTuple):
    grow: Callable[[Dataset, Plan, int, OnProgress | None], Ensemble]
    copies_rows: bool = False
    """Whether each tree has a table of its own, in which counts are written out."""


_FOREST = Grower(lambda data, plan, _, progress: grow_forest(data, plan, progress), copies_rows=True)
GROWERS: dict[Kind, Grower] = {
    "bagging": _FOREST,
    "forest": _FOREST,
    "adaboost": Grower(grow_adaboost),
    "gradient": Grower(grow_gradient),
    "xgboost": Grower(grow_gradient),
}
MOST_COPIED_CELLS, MOST_SEARCHED_CELLS = 25_000_000, 250_000_000
"""Over all rounds. The first bounds the memory, and the second the time."""
SHALLOW = 8
"""Deeper trees have about as many nodes as rows, and cost as much to keep as a copy of the table."""


def grow_ensemble(data: Dataset, plan: Plan, positive: int = 0, progress: OnProgress | None = None) -> Ensemble:
    """Boosting on two classes scores the `positive` one upwards."""
    grower = GROWERS[plan.kind]
    rows = data.n_rows if grower.copies_rows else len(data)
    is_heavy = grower.copies_rows or not (plan.max_depth or SHALLOW + 1) <= SHALLOW
    most = (MOST_COPIED_CELLS if is_heavy else MOST_SEARCHED_CELLS) // (rows * max(len(data.attributes), 20))
    if plan.rounds > most:
        key = "ensemble.too_many_rounds" if most else "ensemble.too_large"
        raise Refusal(key, name=plan.words("name"), rows=rows, columns=len(data.attributes), most=most)
    return grower.grow(data, plan, positive, progress)


def final_answers(ensemble: Ensemble, values: Floats) -> Floats:
    """For each row (down), the classes' probabilities or the number."""
    return deque(ensemble.answers(values), maxlen=1)[0]


def verdicts_of(data: Dataset, answers: Floats) -> Floats:
    """Each row's number, or its class. Of tied classes, the one that comes first in the table."""
    return answers[..., 0] if data.is_regression else likeliest(answers, TOLERANCE).astype(float)


def summed_loss(rows: Dataset, answers: Floats) -> float:
    """The squared error, or the weight of the rows that are misclassified."""
    said = verdicts_of(rows, answers)
    return float(rows.weights @ (squared_error(rows.y, said) if rows.is_regression else said != rows.y))


def losses_by_round(ensemble: Ensemble, rows: Dataset) -> Floats:
    return np.array([summed_loss(rows, answers) for answers in ensemble.answers(rows.values)])


def grown_trees(ensemble: Ensemble) -> tuple[Tree, ...]:
    """As they were before any pruning."""
    return tuple(each.grown for each in ensemble.rounds) if isinstance(ensemble, Boosted) else ensemble.trees
