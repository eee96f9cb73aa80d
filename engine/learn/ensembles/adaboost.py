"""AdaBoost: each tree is grown with more weight on the rows that the last one got wrong."""

from dataclasses import replace

import numpy as np

from ...data.dataset import Bools, Dataset, Floats
from ..classify import leaves_of, verdicts
from ..grow import OnProgress, SortedOnce, grow
from ..recipe import TOLERANCE
from ..tree import Tree
from .boosting import Boosted, Round, require_two_classes
from .formulas import reweighted, reweighting, say_of
from .plan import Plan


def grow_adaboost(data: Dataset, plan: Plan, positive: int, progress: OnProgress | None = None) -> Boosted:
    """It ends early with a tree that is never wrong, which outvotes all others, or one no better than chance."""
    require_two_classes(data, plan)
    columns, weights, rounds = SortedOnce.of(data, plan.recipe), data.weights / data.total_weight, list[Round]()
    while len(rounds) < plan.rounds:
        weighted = replace(data, given_weights=weights, never_counts=True, worked_out=True)
        tree = replace(grow(weighted, plan.recipe, sorted_once=columns), in_ensemble=True)
        votes, wrong = np.where(verdicts(tree, tree.answers) == positive, 1.0, -1.0), mistakes(tree)
        if is_last(error := weights[wrong].sum()):
            rounds.append(Round(tree, votes, 0.0 if error else 1 + sum(each.say for each in rounds)))
            break
        rounds.append(Round(tree, votes, float(say_of(error))))
        weights = next_weights(weights, wrong, rounds[-1].say)
        if progress:
            progress(len(rounds) / plan.rounds)
    return Boosted(plan, data, tuple(rounds), positive, log_odds_a_point=2)


def mistakes(tree: Tree) -> Bools:
    """The training rows that the tree gets wrong."""
    wrong: Bools = verdicts(tree, tree.answers)[leaves_of(tree, tree.seen.values)] != tree.data.y
    return wrong


def is_last(error: float) -> bool:
    """Whether the weights can learn nothing from a tree with this weighted error."""
    return not 0 < error < 0.5 - TOLERANCE


def next_weights(weights: Floats, wrong: Bools, say: float) -> Floats:
    """No weight is let fall to 0, which would take its row out of the table."""
    factors = np.where(wrong, reweighting(say, True), reweighting(say, False))
    renewed: Floats = reweighted(weights, factors, weights @ factors).clip(min=1e-100)
    return renewed
