"""The nodes of a lesson's tree at which scikit-learn must do something else, and those at which it may."""

from collections import deque
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ..explain.blocks import Contrasted, Inline
from ..explain.grow.choice import deciding_name
from ..explain.grow.leaf import reason
from ..explain.names import leading_classes, prediction, some_of, test_name, whereabouts
from ..learn.choose import choose
from ..learn.search.contest import Contest
from ..learn.splits import Kind
from ..learn.stopping import Stop, stop_at_once
from ..learn.tree import Node
from ..messages import Message
from ..render.glossary import Glossary
from .counterpart import Counterpart

MOST_NODES = 120
"""So many are looked at, from the root down."""


class Parting(NamedTuple):
    kind: Literal["must", "tie", "unknown"]
    node: Node
    why: Message


def partings(counterpart: Counterpart, glossary: Glossary) -> list[Parting]:
    """Level by level. Below a tie the search goes on, as if scikit-learn had taken the lesson's side."""
    twin = replace(counterpart.tree, recipe=counterpart.recipe)
    found, waiting = list[Parting](), deque([counterpart.tree.root])
    for _ in range(MOST_NODES):
        if not waiting:
            break
        node = waiting.popleft()
        parting = _at(node, Contest(twin[node.index]), glossary)
        if parting:
            found.append(parting)
        if parting is None or parting.kind == "tie":
            waiting += (child for child in node.children if child.weight)
    if waiting:
        found.append(Parting("unknown", waiting[0], Message("notebook.only_the_top", count=MOST_NODES)))
    return found


def _at(node: Node, theirs: Contest, glossary: Glossary) -> Parting | None:
    """`theirs` is the contest among the same rows, by scikit-learn's rules."""
    data, where = node.tree.data, whereabouts(node)
    if not node.is_leaf and (count := _groups_beyond_one_hot(node, theirs)):
        key = "notebook.at_branches" if count > 2 else "notebook.at_groups"
        return Parting("must", node, Message(key, where=where, test=test_name(data, node.split), count=count))
    ranking = theirs.ranking
    stops = stop_at_once(ranking.frontier.summary, len(node.path), data, ranking.recipe)[0] != Stop.NO
    if not stops and np.isnan(node.tree.seen.values[:, theirs.rows.row]).any():
        return Parting("unknown", node, Message("notebook.at_gaps", where=where))
    best = choose(ranking)
    stops = stops or best.stop[0] != Stop.NO
    if node.is_leaf and stops:
        return _tied_classes(node, glossary)
    if node.is_leaf:
        why = reason(node, list(range(len(data.attributes))))
        return Parting("must", node, Message("notebook.at_leaf", where=where, why=why))

    attribute, options = node.split.attribute, theirs.options(node.split.attribute)
    facts: dict[str, Inline] = {"where": where, "test": test_name(data, node.split)}
    unit = float(ranking.unit[0])
    gain = float(options.gain[options.place_of(node.split)] if options else ranking.gain[0, attribute] * unit)
    if stops or np.isnan(gain):
        return Parting("must", node, Message("notebook.at_barred", **facts))
    if gain < (largest := float(best.gain[0]) * unit) - ranking.recipe.tolerance * unit:
        facts |= {"other": test_name(data, best.splits[0]), "quantity": deciding_name(ranking.recipe)}
        scores = Contrasted(largest, gain, data.is_regression), Contrasted(gain, largest, data.is_regression)
        return Parting("must", node, Message("notebook.at_better", score=scores[0], own_score=scores[1], **facts))
    if rivals := tuple(data.attributes[at].name for at in ranking.tied[0].nonzero()[0] if at != attribute):
        return Parting("tie", node, Message("notebook.at_tie", others=some_of(rivals), **facts))
    if options and options.best.sum() > 1:
        return Parting("tie", node, Message("notebook.at_own_tie", **facts))
    return None


def _groups_beyond_one_hot(node: Node, theirs: Contest) -> int:
    """How many groups the node's test divides its rows into, unless that is a cut, or one value against the rest."""
    split, present = node.split, len(theirs.known_values(node.split.attribute))
    if split.kind == Kind.MULTIWAY and present > 2:
        return present
    return 2 if split.kind == Kind.SUBSET and min(len(split.categories(side)) for side in (0, 1)) > 1 else 0


def _tied_classes(leaf: Node, glossary: Glossary) -> Parting | None:
    """Of tied classes, scikit-learn answers the one that sorts first."""
    if leaf.tree.data.is_regression:
        return None
    tied = leading_classes(leaf.tree, leaf.counts / leaf.weight)
    first = min(tied, key=lambda label: glossary.of_class(label.name))
    if first.index == leaf.label:
        return None
    why = Message("notebook.at_label", where=whereabouts(leaf), own=prediction(leaf), theirs=first)
    return Parting("must", leaf, why)
