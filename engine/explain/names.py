"""How nodes, tests and values are referred to."""

import math
import re

import numpy as np

from ..data.dataset import Column, Dataset, Floats
from ..data.days import first_day_from, last_day_up_to, spell_day
from ..learn.criteria import CRITERIA
from ..learn.splits import Kind, Split
from ..learn.tree import Node, Tree, leading
from ..messages import Message
from .blocks import Cut, Inline, Label
from .terms import Term, count, fine, given

LISTED_VALUES = 6
LISTED_CONDITIONS = 4


def option_name(field: str, value: str) -> Message:
    """What Options calls one value of a recipe's field."""
    return CRITERIA[value].words("option") if field == "impurity" else Message(f"options.{value}")


def size_of(node: Node) -> Message:
    """So many rows or, if the table's weights are not counts, so much weight."""
    return Message("tree.weight" if node.tree.data.has_proportions else "tree.rows", count=count(node.weight))


def label(data: Dataset, index: int) -> Label:
    return Label(int(index), data.classes[index])


def labels(data: Dataset) -> tuple[Label, ...]:
    return tuple(Label(index, name) for index, name in enumerate(data.classes))


def leading_classes(tree: Tree, shares: Floats) -> tuple[Label, ...]:
    """More than one if they tie."""
    leads = leading(shares[: tree.answerable], tree.recipe.tolerance)
    return tuple(label(tree.data, index) for index in leads.nonzero()[0].tolist())


def datum(data: Dataset, value: float) -> Term:
    """A row's numeric target or its weight: as the table gives it, unless boosting has worked it out."""
    return fine(value) if data.worked_out else given(value)


def target_value(data: Dataset, value: float) -> Inline:
    return datum(data, value) if data.is_regression else label(data, int(value))


def prediction(node: Node) -> Inline:
    return fine(node.output) if node.tree.data.is_regression else label(node.tree.data, node.label)


def score(data: Dataset, value: float) -> Inline:
    return fine(value) if data.is_regression else float(value)


def cell(column: Column, value: float) -> Inline:
    if np.isnan(value):
        return Message("test.unknown")
    if column.dates:
        return spell_day(value)
    if column.ranks:
        return column.ranks[round(value)]
    return given(value) if column.is_numeric else column.levels[int(value)]


def cut(split: Split, column: Column | None = None) -> Cut | str:
    """The threshold or, in a column of dates or ordered categories, the one of those that divides all others alike."""
    if column and column.ranks:
        return column.ranks[math.ceil(split.threshold) if split.strict else math.floor(split.threshold)]
    if column and column.dates:
        low = _last_low(split)
        return spell_day(first_day_from(low + 1) if split.strict else last_day_up_to(low))
    return Cut(split.threshold, split.below, split.above)


def _last_low(split: Split) -> int:
    """The greatest whole number that counts as low. In single precision, a date's eight digits can be off by one."""
    near = np.arange(-8, 9) + math.floor(split.threshold)
    seen = near.astype(np.float32).astype(float) if split.single_precision else near
    return int(near[seen < split.threshold if split.strict else seen <= split.threshold].max())


def sign(split: Split, branch: int) -> str:
    return ("<" if split.strict else "≤") if branch == split.low_branch else ("≥" if split.strict else ">")


def some_of(values: tuple[Inline, ...], most: int = LISTED_VALUES) -> Inline:
    if len(values) <= most:
        return values
    return Message("test.and_more", values=values[: most - 1], count=len(values) - most + 1)


def branch_label(data: Dataset, split: Split, branch: int) -> Inline:
    """What stands on an edge: youth, ≤ 75."""
    if split.kind == Kind.THRESHOLD:
        return Message("test.side", sign=sign(split, branch), value=cut(split, data.attributes[split.attribute]))
    levels = data.attributes[split.attribute].levels
    if split.kind == Kind.ONE_VALUE and branch == 1:
        if data.attributes[split.attribute].has_two_values:
            return levels[1 - split.categories(0)[0]]
        return Message("test.side", sign="≠", value=levels[split.categories(0)[0]])
    return some_of(tuple(levels[category] for category in split.categories(branch)))


def condition(data: Dataset, split: Split, branch: int) -> Inline:
    """What the rows of a branch have in common: age = youth, humidity ≤ 75."""
    column, side = data.attributes[split.attribute], branch_label(data, split, branch)
    if split.kind == Kind.ONE_VALUE and branch == 1 and not column.has_two_values:
        return has_value(column, split.categories(0)[0], negated=True)
    if isinstance(side, Message) and side.key == "test.side":
        return Message("test.condition", attribute=column.name, **side.args)
    if len(categories := split.categories(branch) or (1 - split.categories(0)[0],)) > 1:
        return Message("test.among", attribute=column.name, values=side)
    return has_value(column, categories[0])


def has_value(column: Column, category: int, negated: bool = False) -> Message:
    """That a column has one of its categories. A bin is named by its range: ≤ 30, (30, 40] or > 40."""
    name, value = column.name, column.levels[category]
    if not re.fullmatch(r"[≤>] \S+|\(\S+, \S+\]", value):
        return Message("test.condition", attribute=name, sign="≠" if negated else "=", value=value)
    if negated:
        return Message("test.not_among", attribute=name, values=value)
    sign, bound = ("∈", value) if value.startswith("(") else value.split(" ", 1)
    return Message("test.condition", attribute=name, sign=sign, value=bound)


def test_name(data: Dataset, split: Split) -> Inline:
    """The attribute, with its threshold or subset if it has to be told from others."""
    column = data.attributes[split.attribute]
    has_two_values = len(split.sides) == 2 or column.has_two_values
    if split.kind in (Kind.MULTIWAY, Kind.NONE) or has_two_values or split.n_branches(data) > 2:
        return column.name
    smaller = int(split.kind == Kind.SUBSET and len(split.categories(1)) < len(split.categories(0)))
    return condition(data, split, smaller)


def node_name(node: Node) -> "Inline | None":
    """What stands in E( ): the condition that leads to the node, or None for the root."""
    return condition(node.tree.data, node.parent.split, node.branch) if node.parent else None


def whereabouts(node: Node) -> Inline:
    """The tests on the way to a node."""
    steps: list[Inline] = []
    while (parent := node.parent) and len(steps) < LISTED_CONDITIONS:
        steps.append(condition(node.tree.data, parent.split, node.branch))
        node = parent
    trail: Inline = Message("test.ellipsis" if node.parent else "test.root")
    for step in reversed(steps):
        trail = Message("test.then", before=trail, after=step)
    return trail
