"""The first node at which trees grown on the same rows part ways, and why."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np
from propcache.api import cached_property

from ...learn.recipe import Recipe
from ...learn.search.contest import Contest
from ...learn.splits import Kind, Split
from ...learn.stopping import Stop
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Contrasted, Grid, Inline, Line, Say
from ..grow.candidate import why_unusable, working_for
from ..grow.choice import deciding_name, deciding_score
from ..grow.leaf import SEARCHED, reason
from ..names import branch_label, condition, score, test_name, whereabouts
from ..row_tables import left_out
from ..working import Working

RANKED = 6
SCORING = "impurity", "choice", "categories"


@dataclass(frozen=True)
class Side:
    """One algorithm at the node."""

    name: Message
    node: Node

    @cached_property
    def contest(self) -> Contest:
        return Contest(self.node)

    @property
    def recipe(self) -> Recipe:
        return self.node.tree.recipe

    @property
    def attribute(self) -> int | None:
        return None if self.node.is_leaf else self.node.split.attribute

    def test(self, attribute: int) -> Split:
        return self.node.split if attribute == self.attribute else self.contest.best_test(attribute)

    def test_name(self, attribute: int) -> Inline:
        return test_name(self.node.tree.data, self.test(attribute))

    def working(self, attribute: int) -> Working:
        return working_for(self.contest, self.test(attribute))

    def can_use(self, attribute: int) -> bool:
        return not np.isnan(self.contest.ranking.gain[0, attribute])


@dataclass(frozen=True)
class Disagreement:
    sides: tuple[Side, ...]

    @cached_property
    def camps(self) -> list[list[Side]]:
        """The algorithms, grouped by what they do at the node."""
        camps: list[list[Side]] = []
        for side in self.sides:
            if own := [camp for camp in camps if _matching_children(camp[0].node, side.node) is not None]:
                own[0].append(side)
            else:
                camps.append([side])
        return camps

    def headline(self) -> Message:
        node, names = self.camps[0][0].node, together([side.name for side in self.sides])
        key = "compare.part_at" if node.index else "compare.part_at_root"
        return Message(key, names=names, where=whereabouts(node))

    def reasons(self) -> list[Block]:
        """The first camp against each of the others, through the two algorithms that are most alike."""
        pairs = (
            min(product(self.camps[0], camp), key=lambda pair: len(_differences(*pair))) for camp in self.camps[1:]
        )
        blocks: list[Block] = [Say(_reason(*pair), "verdict") for pair in pairs]
        if _rows_differ(self.sides):
            blocks.append(Say(Message("compare.rows_differ"), "aside"))
        return blocks


def together(names: Sequence[Message]) -> Message:
    return Message("compare.and", first=tuple(names[:-1]), last=names[-1]) if len(names) > 1 else names[0]


def disagreements(trees: Mapping[Message, Tree]) -> tuple[list[Disagreement], list[tuple[Message, ...]]]:
    """Where the trees first part, then where those that still agreed do; and the groups that never do."""
    found, alike, groups = [], [], deque([tuple(trees)])
    while groups:
        if len(names := groups.popleft()) < 2:
            continue
        if disagreement := _first({name: trees[name] for name in names}):
            found.append(disagreement)
            groups += (tuple(side.name for side in camp) for camp in disagreement.camps)
        else:
            alike.append(names)
    return found, alike


def agreement(trees: Mapping[Message, Tree]) -> Say:
    """What can be said of trees that never part."""
    names = together(list(trees))
    if not any(tree.depth for tree in trees.values()):
        return Say(Message("compare.alike_leaves", names=names), "result")
    cuts = {_thresholds(tree) for tree in trees.values()}
    return Say(Message("compare.alike" if len(cuts) == 1 else "compare.alike_but_thresholds", names=names), "result")


def _thresholds(tree: Tree) -> frozenset[tuple[int, float, bool]]:
    tests = tree.splits.records[tree.split_of[tree.inner]]
    cuts = tests[tests["kind"] == Kind.THRESHOLD]
    # Single precision moves a threshold by less than is ever printed.
    return frozenset((int(cut["attribute"]), float(f"{cut['threshold']:.6g}"), bool(cut["strict"])) for cut in cuts)


def _first(trees: Mapping[Message, Tree]) -> Disagreement | None:
    """Level by level, since a difference near the root matters most."""
    queue = deque([[tree.root for tree in trees.values()]])
    while queue:
        nodes = queue.popleft()
        matches = [_matching_children(nodes[0], node) for node in nodes]
        if None in matches:
            return Disagreement(tuple(map(Side, trees, nodes)))
        below = [match for match in matches if match]
        queue += ([match[branch] for match in below] for branch in (below[0] if below else ()))
    return None


def _matching_children(one: Node, other: Node) -> dict[int, Node] | None:
    """For each branch of `one` that holds rows, the child of `other` for the same values. None if the tests differ."""
    if one.is_leaf or other.is_leaf:
        return {} if one.is_leaf and other.is_leaf else None
    first, second, children = one.split, other.split, other.children
    if first.attribute != second.attribute:
        return None
    if first.kind == Kind.THRESHOLD:
        # Programs write different thresholds for the same cut between two neighbouring values.
        return dict(enumerate(children)) if _within(first, second) and _within(second, first) else None
    own, theirs = _branches(one), _branches(other)
    pairs = {(own.get(value, _rest(first)), theirs.get(value, _rest(second))) for value in own | theirs}
    if first.kind == second.kind == Kind.ONE_VALUE:
        pairs.add((1, 1))
    branches = dict(sorted(pairs))
    one_to_one = len(pairs) == len(branches) == len(set(branches.values())) and min(map(min, pairs)) >= 0
    return {branch: children[twin] for branch, twin in branches.items()} if one_to_one else None


def _within(cut: Split, other: Split) -> bool:
    return other.below <= cut.below / 2 + cut.above / 2 <= other.above


def _branches(node: Node) -> dict[int, int]:
    """The branch of each category that the test names."""
    if node.split.kind == Kind.MULTIWAY:
        return {branch: branch for branch, child in enumerate(node.children) if child.weight}
    return dict(node.split.sides)


def _rest(split: Split) -> int:
    return 1 if split.kind == Kind.ONE_VALUE else -1


def _rows_differ(sides: Sequence[Side]) -> bool:
    return not all(np.allclose(side.node.counts, sides[0].node.counts) for side in sides)


def _reason(one: Side, other: Side) -> Message:
    for side, rival in (one, other), (other, one):
        if side.node.was_raised:
            return Message("compare.raised", name=side.name)
        if side.attribute is None and rival.attribute is not None:
            test, why = rival.test_name(rival.attribute), _why_leaf(side, rival.attribute)
            return Message("compare.stops", name=side.name, rival=rival.name, test=test, why=why)
    assert one.attribute is not None and other.attribute is not None
    if one.attribute != other.attribute:
        first, second = _preference(one, other.attribute), _preference(other, one.attribute)
        return Message("compare.both", first=first, second=second, cause=_cause(one, other))
    column = one.node.tree.data.attributes[one.attribute]
    first, second = _division(one), _division(other)
    regrouped = column.levels and one.recipe.categories != other.recipe.categories
    cause = Message("compare.cause_categories") if regrouped else _cause(one, other, ("impurity",))
    return Message("compare.same_attribute", attribute=column.name, first=first, second=second, cause=cause)


def _division(side: Side) -> Message:
    """How the algorithm divides its attribute's values. Groups are named in full, since either may be what differs."""
    data, split = side.node.tree.data, side.node.split
    if split.kind == Kind.MULTIWAY:
        return Message("compare.branch_per_value", name=side.name)
    if split.kind == Kind.SUBSET and not _names_every_value(side):
        first, second = (branch_label(data, split, branch) for branch in (0, 1))
        return Message("compare.groups", name=side.name, first=first, second=second)
    test = condition(data, split, 0) if split.kind == Kind.ONE_VALUE else test_name(data, split)
    return Message("compare.asks", name=side.name, test=test)


def _names_every_value(side: Side) -> bool:
    """Whether one of a test's two groups tells what the other is."""
    split = side.node.split
    return 2 < len(split.sides) == len(side.node.tree.data.attributes[split.attribute].levels)


def _why_leaf(side: Side, rival: int) -> Message:
    """The leaf's own reason, after what bars the rival's attribute if anything does."""
    node, data = side.node, side.node.tree.data
    if node.stop == Stop.PRUNED:
        return Message("compare.pruned")
    own = reason(node, list(range(len(data.attributes))))
    if node.stop not in SEARCHED or side.can_use(rival):
        return own
    why = why_unusable(side.contest, rival)
    return Message("compare.barred", attribute=data.attributes[rival].name, why=why, rest=own)


def _preference(side: Side, rival: int) -> Message:
    """Why this algorithm takes its own attribute and not the rival's."""
    assert side.attribute is not None
    ranking = side.contest.ranking
    facts = {"name": side.name, "test": side.test_name(side.attribute), "rival": side.test_name(rival)}
    if not side.can_use(rival):
        return Message("compare.cannot_use", **facts | {"rival": side.node.tree.data.attributes[rival].name})
    if np.isnan(ranking.score[0, rival]):
        gain, average = float(ranking.gain[0, rival]), float(ranking.average_gain[0])
        facts |= {"gain": Contrasted(gain, average), "average": Contrasted(average, gain)}
        return Message("compare.below_average", **facts)
    own, theirs = (deciding_score(side.working(attribute)) for attribute in (side.attribute, rival))
    facts["quantity"], data = deciding_name(side.recipe), side.node.tree.data
    if ranking.tied[0, rival]:
        key = "compare.tied" if side.attribute == ranking.winners()[0] else "compare.tied_picked"
        return Message(key, score=score(data, own), **facts)
    scores = Contrasted(own, theirs, data.is_regression), Contrasted(theirs, own, data.is_regression)
    return Message("compare.prefers", score=scores[0], rival_score=scores[1], **facts)


def _differences(one: Side, other: Side) -> set[str]:
    return {each.name for each in fields(Recipe) if getattr(one.recipe, each.name) != getattr(other.recipe, each.name)}


def _cause(one: Side, other: Side, settings: tuple[str, ...] = SCORING) -> Message:
    """What differs between the two recipes and can bear on this node."""
    data, attributes = one.node.tree.data, [side.node.split.attribute for side in (one, other)]
    differ = _differences(one, other)
    causes = [name for name in settings if name in differ]
    if all(len(data.attributes[attribute].levels) <= 2 for attribute in attributes):
        causes = [name for name in causes if name != "categories"]
    rows = np.union1d(one.contest.rows.row, other.contest.rows.row)
    if "missing" in differ and (_rows_differ([one, other]) or np.isnan(data.values[attributes][:, rows]).any()):
        causes.append("missing")
    if "min_branch_rows" in differ:
        causes.append("limits")
    if one.recipe.habits.penalises_cuts != other.recipe.habits.penalises_cuts:
        causes.append("j48")
    if causes == ["choice"]:
        return Message("compare.cause_ratio")
    causes = causes or ["rounding"]
    return Message("compare.cause", settings=together([Message(f"compare.setting_{name}") for name in causes]))


def side_blocks(side: Side) -> list[Block]:
    """The algorithm's ranking of the attributes, and the arithmetic of the one that it takes."""
    ranking, recipe = side.contest.ranking, side.recipe
    usable = np.flatnonzero(~np.isnan(ranking.gain[0])).tolist() if side.node.weight else []
    scores = np.nan_to_num(ranking.score[0], nan=-1.0)
    usable.sort(key=lambda attribute: (attribute != side.attribute, -scores[attribute], -ranking.gain[0, attribute]))
    by_ratio, data = recipe.choice != "decrease", side.node.tree.data

    def line(attribute: int) -> Line:
        working = side.working(attribute)
        ratio = (working.split_information().value, deciding_score(working)) if by_ratio else ()
        cells = side.test_name(attribute), score(data, working.gain().value), *ratio
        return Line(cells, "best" if attribute == side.attribute else "faint" if scores[attribute] < 0 else "")

    header: tuple[Inline, ...] = side.name, recipe.criterion.words("gain")
    if by_ratio:
        header += Message("quantity.split_information"), Message("quantity.gain_ratio")
    lines = *map(line, usable[:RANKED]), *left_out(len(usable) - RANKED)
    blocks: list[Block] = [Grid(header, lines, role="result")]
    if any(scores[attribute] < 0 for attribute in usable[:RANKED]):
        key = "compare.faint_no_average" if np.isnan(ranking.average_gain[0]) else "compare.faint_note"
        blocks.append(Say(Message(key), "aside"))
    if side.attribute is None:
        return [*blocks, Say(Message("compare.is_leaf", name=side.name), "result")]
    working = side.working(side.attribute)
    blocks += working.after(), working.gain()
    if by_ratio:
        blocks.append(working.gain_ratio())
    return blocks
