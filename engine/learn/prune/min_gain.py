"""The simplest pruning: undo the splits at the bottom that gained little."""

from ...messages import Refusal
from ..criteria import gain
from ..recipe import TOLERANCE
from ..tree import Tree
from .steps import Step

MIN_GAIN = 0.1


def min_gain(tree: Tree, least: float = MIN_GAIN) -> list[Step]:
    """Deepest first, sibling leaves merge if that raises the impurity by less than `least`."""
    if not least >= 0:
        raise Refusal("learn.negative", setting="min_gain")
    impurity, after = tree.impurity, tree.impurity_after
    is_leaf, steps = tree.children.count == 0, []
    for level in tree.levels[::-1]:
        for node in tree.inner_among(level).tolist():
            first = tree.children.first[node]
            if is_leaf[first : first + tree.children.count[node]].all():
                is_leaf[node] = gain(impurity[node], after[node]) < least * (1 - TOLERANCE)
                steps.append(Step(node, "collapse" if is_leaf[node] else "keep", after[node], impurity[node]))
    return steps
