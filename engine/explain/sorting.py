"""Pictures of a node's rows: where a test would send them, and how mixed that would leave them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data.dataset import Floats, Ints
from ..learn import criteria
from ..learn.classify import rows_at, step_down
from ..learn.rows import UNKNOWN, Rows
from ..learn.tree import Node
from ..messages import Message
from .blocks import Dot, Inline, Sorting, Strip, Tray
from .dots import MOST_DOTS, Crowd
from .names import cell, datum, labels, prediction, size_of, some_of, test_name
from .row_tables import as_listed
from .terms import Term, Which, count, fine, result
from .working import AsSent, Working, node_impurity, once

MOST_TRAYS = 16
"""Further branches share the last."""
WRITTEN_VALUES = 18
SPREAD_VALUES = 5


def node_picture(node: Node, rows: Rows, scored: bool = True, as_leaf: bool = False) -> Sorting:
    """The node alone, with its impurity if it is `scored`."""
    crowd = Crowd(node, rows)
    tray = Tray(size_of(node), tuple(crowd.dots()), count(node.weight, Which()))
    tray = replace(tray, answer=prediction(node) if as_leaf else None)
    if not (scored and node.weight) or node.tree.recipe.criterion.adds_up:  # a similarity is no area
        return Sorting(tray, key=_key(crowd))
    tray = replace(tray, impurity=node_impurity(node).result, mean=_height(crowd, result(node.mean)))
    return Sorting(tray, key=_key(crowd), measure=node.tree.recipe.criterion.words("name"), ceiling=_ceiling(node))


def trial_picture(working: Working, scored: bool = True, most_dots: int = MOST_DOTS) -> Sorting:
    """A test's branches. The rows that it cannot place stay in the node, as they take no part in its score."""
    crowd = Crowd(working.node, working.rows, most_dots)
    dots = _dots(working, most_dots)
    left_behind = tuple(dot for dot in dots if dot.rows.branch == UNKNOWN)
    name = working.column.name
    title = Message("picture.unknown", attribute=name, count=count(working.unknown_weight))
    top = Tray(title if working.unknown_weight else name, left_behind, count(working.known.weight[0]))
    return _with_branches(top, working, crowd, dots, scored)


def sent_picture(node: Node, rows: Rows) -> Sorting:
    """The node's own test, with each row where the tree sent it, whole or in parts."""
    crowd, parts = Crowd(node, rows), step_down(node.tree, node.tree.seen.values, rows)
    working, top = AsSent(node, rows, node.split), node.column.name
    dots = crowd.dots(_in_trays(working, parts.node - node.children[0].index), parts)
    return _with_branches(Tray(top, (), count(node.weight)), working, crowd, dots, scored=False)


def pruning_picture(node: Node, is_cut: bool) -> Sorting:
    """A subtree's rows in its branches or, if it is cut, back in the leaf that takes its place."""
    rows = rows_at(node)
    picture = sent_picture(node, rows)

    def with_answer(tray: Tray, child: Node) -> Tray:
        leaves = int(node.tree.leaves_below[child.index])
        return replace(tray, answer=prediction(child) if child.is_leaf else Message("tree.folded", count=leaves))

    if len(picture.branches) == len(node.children):
        picture = replace(picture, branches=tuple(map(with_answer, picture.branches, node.children)))
    if is_cut:
        picture = replace(picture, node=node_picture(node, rows, scored=False, as_leaf=True).node, falls_back=True)
    return replace(picture, caption=Message("picture.training_rows"))


def small_picture(working: Working, most_dots: int) -> Sorting:
    """One of several to stand side by side."""
    picture = trial_picture(working, most_dots=most_dots)
    top = replace(picture.node, label=test_name(working.node.tree.data, working.split))
    return replace(picture, node=top, key=(), role="aside")


def strip_of(working: Working, score: Term) -> Strip:
    """For a test that has `cuts`, whose `score` is then known at each."""
    assert working.cuts and working.threshold
    data = working.node.tree.seen
    column = working.column
    numbers, rows = data.values[working.split.attribute], working.rows.row[_order(working)]
    rows = rows[: np.count_nonzero(working.branch != UNKNOWN)]
    ordered, ends = numbers[rows], np.append(0, data.copies[rows].cumsum())
    listed = as_listed(working.node.tree, working.split.attribute).values[working.split.attribute, rows]
    written = len(ordered) if len(ordered) <= WRITTEN_VALUES else SPREAD_VALUES
    ranks = np.linspace(0, len(ordered) - 1, written).round().astype(np.intp).tolist()
    if data.has_counts:  # evenly spread along the strip, where a line is as wide as its count
        middles = (np.arange(written) + 0.5) * ends[-1] / written
        ranks = np.unique(ends.searchsorted(middles) - 1).tolist()
    centres = (ends[:-1] + ends[1:]) / 2 / ends[-1]
    is_filled = np.isnan(working.node.tree.data.values[working.split.attribute, rows]) & ~np.isnan(listed)
    values = tuple(
        (float(centres[rank]), fine(listed[rank]) if is_filled[rank] else cell(column, float(listed[rank])))
        for rank in ranks
    )
    cuts = ends[ordered.searchsorted([split.below for split in working.cuts.splits], side="right")] / ends[-1]
    known = tuple(dot for dot in _dots(working, MOST_DOTS) if dot.rows.branch != UNKNOWN)
    return Strip(column.name, known, values, tuple(cuts.tolist()), working.threshold, score, working.cuts.own)


def _trays(working: Working) -> tuple[list[int], list[int]]:
    """The branches that have a tray of their own, and those that share the last."""
    n_branches = len(working.table.weight)
    branches = list(range(n_branches)) if n_branches <= MOST_TRAYS else working.taken
    return (branches, []) if len(branches) <= MOST_TRAYS else (branches[: MOST_TRAYS - 1], branches[MOST_TRAYS - 1 :])


def _in_trays(working: Working, branch: Ints) -> Ints:
    """The branches that share a tray count as the first of them, so that their rows share dots too."""
    _, rest = _trays(working)
    return np.minimum(branch, rest[0]) if rest else branch


def _with_branches(top: Tray, working: Working, crowd: Crowd, dots: Sequence[Dot], scored: bool) -> Sorting:
    own, rest = _trays(working)
    scored = scored and not working.criterion.adds_up

    def tray(branch: int) -> Tray:
        inside = tuple(dot for dot in dots if dot.rows.branch == branch)
        found = Tray(working.branch_name(branch), inside, working.size(branch))
        if not (scored and working.table.weight[branch]):
            return found
        impurity = working.branch_impurity(branch).result
        return replace(found, impurity=impurity, mean=_height(crowd, working.mean(branch)))

    trays = [*map(tray, own), *([_shared_tray(working, rest, dots, scored)] if rest else [])]
    if not scored:
        return Sorting(top, tuple(trays), _key(crowd))
    before, after = working.before().result, working.after().result
    impurities = [before, *(each.impurity for each in trays if each.impurity)]
    tallest = max(each.value if each.series is None else float(each.series.max()) for each in impurities)
    fall = criteria.gain(before, after)
    return Sorting(
        replace(top, impurity=before),
        tuple(trays),
        _key(crowd),
        working.criterion.words("name"),
        # A numeric target's spread shrinks so fast on the way down that the root's scale would flatten every bar.
        tallest if working.criterion.for_numbers else max(_ceiling(working.node), tallest),
        after,
        Term(fall.value, after.kind, series=fall.series),
    )


def _shared_tray(working: Working, branches: list[int], dots: Sequence[Dot], scored: bool) -> Tray:
    """Its bar has the area that the branches' own would have together."""
    table = working.table.take(np.array(branches))
    whole, impurities = table.weight.sum(), working.criterion.measure.impurity(table.tally)
    impurity = result(criteria.weighted(table.weight, whole, impurities).sum()) if scored else None
    inside = tuple(dot for dot in dots if dot.rows.branch == branches[0])
    return Tray(Message("rows.more", count=len(branches)), inside, count(whole), impurity)


@once
def _dots(working: Working, most: int) -> list[Dot]:
    places, widths = _places(working) if working.cuts else (None, None)
    return Crowd(working.node, working.rows, most).dots(_in_trays(working, working.branch), None, places, widths)


@once
def _order(working: Working) -> Ints:
    """Along the strip. Rows with equal values are in the order of their targets, and those without a value last."""
    data, rows = working.node.tree.seen, working.rows.row
    return np.lexsort((data.y[rows], data.values[working.split.attribute, rows]))


def _places(working: Working) -> tuple[Floats, Floats | None]:
    """The middle of each row along the strip and, if the rows have counts, its width."""
    data, order = working.node.tree.seen, _order(working)
    copies = data.copies[working.rows.row]
    whole = copies[working.branch != UNKNOWN].sum()
    places = (copies[order].cumsum()[order.argsort()] - copies / 2) / whole
    return places, copies / whole if data.has_counts else None


def _height(crowd: Crowd, mean: Term) -> Term | None:
    if not crowd.node.tree.data.is_regression:
        return None
    series = None if mean.series is None else crowd.height(mean.series)
    return Term(float(crowd.height(np.array(mean.value))), "result", series=series)


def _ceiling(node: Node) -> float:
    """One scale for all of a tree's pictures, unless one needs more: the impurity of even classes, or the root's."""
    tree = node.tree
    if tree.data.is_regression:
        return max(float(tree.impurity[0]), float(tree.impurity[node.index]))
    return float(tree.recipe.measure.impurity(np.ones(len(tree.data.classes))))


def _key(crowd: Crowd) -> tuple[Inline, ...]:
    data = crowd.node.tree.data
    low, high = (datum(data, end) for end in crowd.extent)
    present = tuple(label for label in labels(data) if crowd.node.counts[label.index])
    key: list[Inline] = [Message("picture.classes", target=data.target.name, classes=some_of(present))]
    if data.is_regression:
        key = [Message("picture.heights", target=data.target.name, low=low, high=high)]
    if data.has_proportions:
        key.append(Message("picture.weight", weight=count(crowd.unit * crowd.scale)))
    elif crowd.unit > 1:
        key.append(Message("picture.unit", count=crowd.unit))
    return tuple(key) if crowd.node.weight else ()
