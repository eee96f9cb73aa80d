"""The fixed tables of the path, and the pictures and sums that several chapters make of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...data.dataset import Column, Dataset, Floats
from ...data.examples import examples
from ...data.prepare import prepare
from ...learn import criteria
from ...learn.classify import descend, rows_at
from ...learn.criteria import ENTROPY, Criterion
from ...learn.grow import grow
from ...learn.recipe import ID3
from ...learn.rows import Rows
from ...learn.search.contest import Contest
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Beside, Diagram, Dot, Equation, Grid, Inline, Line, Say, Sorting, Tray
from ..grow.candidate import working_of
from ..names import cell, labels
from ..sorting import node_picture, trial_picture
from ..terms import Term, Which, count, result
from ..working import Working, impurity_of

OUTLOOK, TEMPERATURE, HUMIDITY, WIND = range(4)
SUNNY, OVERCAST, RAIN = range(3)
STAY_IN, PLAY = range(2)


def example_rows(name: str, target: Column | None = None) -> Dataset:
    """`target` gives the classes names that can stand in a sentence."""
    example = examples()[name]
    rows = prepare(example.table, example.choices).train
    return replace(rows, target=target or rows.target)


@cache
def tennis() -> Tree:
    return grow(example_rows("play_tennis", Column("tennis", ("stay_in", "play"))), ID3)


def trial(attribute: int, node: Node | None = None) -> Working:
    """An attribute's best test, by default at the root of the tennis tree."""
    return working_of(Contest(node or tennis().root), attribute)


def attribute_names() -> tuple[str, ...]:
    return tuple(column.name for column in tennis().data.attributes)


def alone(node: Node, scored: bool = False) -> Sorting:
    return node_picture(node, rows_at(node), scored)


def dots_only(working: Working) -> Sorting:
    return trial_picture(working, scored=False)


def gain_alone(working: Working) -> Sorting:
    """For gains so small that the rounded impurities before and after would not seem to differ by them."""
    return replace(trial_picture(working), caption=Message("path.green", gain=working.gain().result))


def side_by_side(*pictures: Sorting) -> Beside:
    """With one key, since they are of one table."""
    return Beside((pictures[0], *(replace(picture, key=()) for picture in pictures[1:])))


def dots_of(counts: Sequence[int]) -> tuple[Dot, ...]:
    classes = [label for label, number in enumerate(counts) for _ in range(number)]
    return tuple(Dot(str(place), Which(label=label), 1) for place, label in enumerate(classes))


def group(counts: Sequence[int], name: "Inline | None" = None) -> Sorting:
    """So many imagined days of each class."""
    dots = dots_of(counts)
    tray = Tray(name or Message("tree.rows", count=len(dots)), dots, count(len(dots)))
    key = Message("picture.classes", target=tennis().data.target.name, classes=labels(tennis().data))
    return Sorting(tray, key=(key,))


def imagined_split(*branches: Sequence[int], name: str = "") -> Sorting:
    """Branches with so many days of each class. They are lettered, unless the split itself has a `name`."""
    parent = group(np.sum(branches, axis=0).tolist(), name)
    trays = (replace(group(counts).node, label="" if name else "AB"[at]) for at, counts in enumerate(branches))
    return replace(parent, node=replace(parent.node, dots=()), branches=tuple(trays))


def lettered(*groups: Sequence[int]) -> Beside:
    return side_by_side(*map(group, groups, "ABC"))


def impurity(counts: Sequence[int], criterion: Criterion = ENTROPY) -> Equation:
    return impurity_of(np.array(counts, float), criterion, None)


def bits(before: float, after: float = 1) -> Term:
    """How many halvings lead from so many possibilities to so few."""
    term: Term = criteria.log(count(before) if after == 1 else count(before) / count(after), "2")
    return term


def average_bits(sizes: Sequence[int]) -> Term:
    """The entropy of groups of these sizes, as a plain average over their rows."""
    rows = sum(sizes)
    term: Term = criteria.total(count(size) * result(bits(rows, size).value) for size in sizes) / count(rows)
    return term


def bits_each(name: Inline, size: int, rows: int) -> Say:
    worth = bits(rows, size)
    return Say(Message("path.news", name=name, count=size, log=worth, bits=worth.value), "result")


def sum_of(term: Term) -> Say:
    """A working and its result, without a symbol that would have to be learnt first."""
    return Say(Message("path.sum", working=term, result=term.value), "result")


def whole(tree: Tree, **marks: Sequence[int]) -> Diagram:
    return Diagram(tree, tuple(tree.nodes.tolist()), marks=marks, whole=True)


def day(*values: str | None) -> Floats:
    """A row for the tennis tree. None is a missing value."""
    columns = zip(tennis().data.attributes, values, strict=True)
    return np.array([np.nan if value is None else column.levels.index(value) for column, value in columns], float)


def day_grid(values: Floats) -> Grid:
    cells = tuple(map(cell, tennis().data.attributes, values.tolist()))
    return Grid(attribute_names(), (Line(cells),), caption=Message("path.new_day"))


def journey(values: Floats, depth: int) -> Diagram:
    """The tennis tree, with a row that has answered so many questions, or all that it is asked."""
    tree = tennis()
    passed = Rows.join(list(descend(tree, values[:, None]))[: depth + 1])
    weights = dict(zip(passed.node.tolist(), passed.weight.tolist(), strict=True))
    now = [node for node in weights if not any(child.index in weights for child in tree[node].children)]
    # Rounded parts would not add up, so they are fractions of the past days at the node where the row divides.
    out_of = min(round(tree[node].weight) for node, weight in weights.items() if weight == 1)
    return replace(whole(tree, path=list(weights), now=now), weights=weights, out_of=out_of)
