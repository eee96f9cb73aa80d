"""What a kind of ensemble must tell, for `rounds.py` to make a deck of it."""

from collections.abc import Callable, Hashable, Iterable
from functools import reduce
from typing import Protocol, runtime_checkable

from ...data.dataset import Floats
from ...learn.classify import leaves_of
from ...learn.filling import as_seen
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Equation, Grid, Inline, Line, Slide
from ..row_tables import LISTED_ROWS, left_out
from ..tree.rules import Allowed
from .fit import Fit
from .run import Run

Stages = dict[Message, Callable[[int], Slide]]
"""The steps of a round, each under a word for it and made from the round's number."""


@runtime_checkable
class Account(Hashable, Protocol):
    @property
    def run(self) -> Run: ...

    @property
    def fit(self) -> Fit: ...

    def opening(self) -> Slide:
        """The idea, and the state before the first round."""

    def stages(self, number: int) -> Stages: ...

    def figures(self, number: int) -> list[Equation]:
        """What sums a round up. Round 0 is the start."""

    def remarks(self) -> list[Block]:
        """What can be said once all the trees are there."""

    def classifying(self, values: Floats) -> tuple[list[Block], Grid]:
        """The working for one row, which is a column of values, and what each tree says of it."""


def leaf_reached(run: Run, tree: Tree, values: Floats) -> Node:
    """Boosting fills a gap from the whole table, and a forest's tree from its own resample."""
    filled_from = run.data if tree.data.values is run.data.values else tree.data
    return tree[leaves_of(tree, as_seen(values, filled_from, tree.recipe))[0]]


def tree_by_tree(header: Iterable[Inline], lines: Iterable[Iterable[Inline]], count: int) -> Grid:
    numbered = (Line((number, *cells)) for number, cells in zip(range(1, LISTED_ROWS + 1), lines, strict=False))
    return Grid((Message("ensemble.round"), *header), (*numbered, *left_out(count - LISTED_ROWS)))


def way_to(node: Node) -> Inline:
    """What its rows have in common. Its last test alone would not tell it from another node."""
    allowed: dict[int, Allowed] = {}
    for above, branch in zip(node.lineage, node.path, strict=False):
        split = above.split
        allowed[split.attribute] = allowed.get(split.attribute, Allowed()).narrowed(split, branch)
    conditions = [own.condition(node.tree.data.attributes[attribute]) for attribute, own in allowed.items()]
    if not conditions:
        return Message("test.root")
    return reduce(lambda first, second: Message("ensemble.both", first=first, second=second), conditions)
