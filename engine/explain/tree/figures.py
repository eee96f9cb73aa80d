"""The numbers of any test on any rows, for checking a calculation that the tree itself never made."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...learn.criteria import CRITERIA, ENTROPY, GINI, STANDARD_DEVIATION, VARIANCE
from ...learn.fast.frontier import Frontier
from ...learn.rows import UNKNOWN, Rows, summarise
from ...learn.search.ranking import rank
from ...learn.splits import Kind, Split
from ...learn.tree import Node, Tree
from ...messages import Refusal
from ..working import Working, node_impurity

Where = Mapping[str, Any] | Iterable[tuple[str, Any]]
"""Conditions from the root down, by attribute. Each is a category, or one of {"<=": 75}, {">": 75}, {"<": 21},
{">=": 21}, {"in": [...]} and {"not in": [...]}. A row without the value follows with a fraction of its weight."""


def figures(tree: Tree, attribute: str | None, split: Any, at: Where) -> dict[str, float]:
    """With `split`, the test is that condition against the rest; without, the attribute's best test."""
    rows = Rows.of(tree.data)
    for name, condition in at.items() if isinstance(at, Mapping) else at:
        test, branch = _test(tree, name, condition)
        working = Working(tree.root, rows, test)
        share = working.table.weight[branch] / (working.known.weight[0] or 1)
        weight = rows.weight * np.where(working.branch == UNKNOWN, share, working.branch == branch)
        rows = rows._replace(weight=weight).take(weight > 0)
    if not len(rows.row):
        raise Refusal("api.no_rows_there")
    node = replace(tree.cut([0]), summary=summarise(tree.data, rows, 1)).root
    if attribute is None:
        return _of_node(node)
    if split is not None:
        return _of_test(Working(node, rows, _test(tree, attribute, split)[0]))
    place, ranking = tree.data.index_of(attribute), rank(Frontier.single(tree.seen, rows), tree.recipe)
    best = ranking.tests(np.array([0]), np.array([place]))[0]
    if best.kind == Kind.NONE:  # one branch holds every row, and the gain is 0
        best = Split(Kind.MULTIWAY, place)
        if tree.data.attributes[place].is_numeric:
            best = replace(best, kind=Kind.THRESHOLD, threshold=np.inf)
    return _of_test(Working(node, rows, best))


def _of_node(node: Node) -> dict[str, float]:
    if node.tree.data.is_regression:
        own = {"mean": float(node.tree.summary.mean[0]), "variance": node_impurity(node, VARIANCE).value}
        own[STANDARD_DEVIATION.name] = node_impurity(node, STANDARD_DEVIATION).value
        return {"weight": node.weight, "squared_error": node.errors, **own}
    impurities = {row.name: node_impurity(node, row).value for row in CRITERIA.values() if not row.for_numbers}
    impurities[ENTROPY.name] = node_impurity(node, node.tree.recipe.entropy).value
    return {"weight": node.weight, "errors": node.errors, **impurities}


def _of_test(working: Working) -> dict[str, float]:
    found = {"threshold": working.split.threshold} if working.split.kind == Kind.THRESHOLD else {}
    if not working.taken:
        raise Refusal("api.no_rows_there")
    if working.node.tree.data.is_regression:
        lines = {"squared_error": working.squared_error(), "variance_decrease": working.under(VARIANCE).gain()}
        lines["standard_deviation_reduction"] = working.under(STANDARD_DEVIATION).gain()
    else:
        entropy, gini = working.under(ENTROPY), working.under(GINI)
        lines = {
            "entropy_known": entropy.before(),
            "conditional_entropy": entropy.after(),
            "gain": entropy.gain(),
            "split_information": working.split_information(),
            "gain_ratio": entropy.gain_ratio(),
            "gini_index": gini.after(),
            "gini_decrease": gini.gain(),
            "chi_square": working.chi_square(),
        }
    return found | {name: line.value for name, line in lines.items()}


def _test(tree: Tree, name: str, condition: Any) -> tuple[Split, int]:
    """A two-way test, and its branch on which the condition holds."""
    attribute = tree.data.index_of(name)
    levels = tree.data.attributes[attribute].levels
    operand: Any
    ((sign, operand),) = condition.items() if isinstance(condition, Mapping) else [("in", [condition])]
    if not levels and sign in ("<=", ">", "<", ">="):
        return Split(Kind.THRESHOLD, attribute, float(operand), strict=sign in ("<", ">=")), int(sign[0] == ">")
    if sign not in ("in", "not in") or not set(operand) <= set(levels):
        raise Refusal("api.bad_condition", condition=repr(condition), column=name)
    sides = tuple((category, int(level not in operand)) for category, level in enumerate(levels))
    return Split(Kind.SUBSET, attribute, sides=sides), int(sign == "not in")
