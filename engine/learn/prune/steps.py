"""A pruner only reports its decisions. The pruned tree is those decisions applied."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ..classify import recounted
from ..fast.groups import Array
from ..fast.routing import Children
from ..stopping import Stop
from ..tree import Tree


class Step(NamedTuple):
    """One decision about one inner node, with the numbers that were compared."""

    node: int
    action: Literal["keep", "collapse", "raise"]
    kept: float
    """The method's measure if the subtree stays."""
    cut: float
    """The same if a leaf takes its place."""
    raised: float = np.nan
    """The same if the subtree of the child `largest` takes its place."""
    largest: int = -1

    @property
    def is_tie(self) -> bool:
        return math.isclose(self.kept, self.cut, rel_tol=1e-9)


def steps_of(*fields: Array) -> list[Step]:
    """Steps from an array for each field."""
    return list(map(Step, *(field.tolist() for field in fields)))


def apply(tree: Tree, steps: Sequence[Step]) -> Tree:
    """A new tree with these decisions carried out, in order."""
    first, count, split_of, stop = (array.copy() for array in (*tree.children, tree.split_of, tree.stop))
    for step in steps:
        if step.action == "collapse":
            count[step.node], stop[step.node] = 0, Stop.PRUNED
        elif step.action == "raise":
            for array in first, count, split_of, stop:
                array[step.node] = array[step.largest]
    pruned = replace(tree, children=Children(first, count), split_of=split_of, stop=stop)
    return recounted(pruned) if any(step.action == "raise" for step in steps) else pruned
