"""The arithmetic of one decision by a penalty per leaf, by Quinlan's PEP, or by minimum error."""

from dataclasses import replace

import numpy as np

from ...learn import criteria
from ...learn.criteria import total
from ...learn.prune.estimates import HALF, classes_in
from ...learn.prune.pruning import Pruning
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Block, Equation, Say
from ..names import node_name
from ..terms import Symbol, Term, count, given, omitted, result
from ..working import WRITTEN_BRANCHES
from .decisions import AS_LEAF, SUBTREE, Decision, as_rates, errors_of, leaf_grid, weighed


def leaf_penalty_decision(pruning: Pruning, number: int, node: Node) -> Decision:
    step, penalty = pruning.steps[number - 1], pruning.pruner.penalty
    kept, cut, counts = _penalised(node, penalty)
    blocks = counts[-1], kept, cut, weighed(f"prune.penalty_{step.action}", step)
    told = Say(Message("practice.penalty", penalty=given(penalty)))
    slip = "leaf_not_charged" if step.action == "keep" and node.errors <= step.kept else None
    return Decision(blocks, (counts[0], *as_rates(node, step)), (kept, cut), step.is_tie, (told, *counts), slip=slip)


def pep_decision(pruning: Pruning, number: int, node: Node) -> Decision:
    step = pruning.steps[number - 1]
    kept, cut, counts = _penalised(node, HALF)
    corrected = count(kept.value)  # exact, where a result would be rounded
    spread = criteria.standard_error(corrected, count(node.weight)) if kept.value < node.weight else given(0)
    margin = Equation(Symbol("standard_error"), spread)
    limit = Equation(Symbol("error_limit"), corrected + margin.result)
    aside: list[Block] = [counts[0]]
    if kept.value >= node.weight:
        aside.append(Say(Message("prune.no_standard_error"), "aside"))
    slip = None
    if step.action == "collapse" and step.cut > kept.value:
        slip = "margin_left_out"
    elif step.action == "keep" and node.errors <= step.kept:
        slip = "leaf_not_charged"
    compared = kept, margin, limit, cut
    blocks = counts[-1], *compared, weighed(f"prune.pep_{step.action}", step)
    return Decision(blocks, tuple(aside), compared, step.is_tie, counts, slip=slip)


def minimum_error_decision(pruning: Pruning, number: int, node: Node) -> Decision:
    step, classes = pruning.steps[number - 1], classes_in(node.tree)
    taken = [child for child in node.children if child.weight][:WRITTEN_BRANCHES]
    backed_up = {earlier.node: earlier.kept for earlier in pruning.steps[: number - 1]}

    def as_leaf(own: Node) -> Term:
        rate: Term = criteria.expected_error(count(errors_of(own)), count(own.weight), given(classes))
        return rate

    rates = {child: as_leaf(child) if child.is_leaf else result(backed_up[child.index]) for child in taken}
    branches = [Equation(Symbol("expected_error", node_name(child)), rate) for child, rate in rates.items()]
    parts = [
        criteria.weighted(count(child.weight), count(node.weight), line.result)
        for child, line in zip(taken, branches, strict=True)
    ]
    if len(taken) < sum(child.weight > 0 for child in node.children):
        parts.append(omitted(step.kept - total(parts).value))
    kept = Equation(Symbol("expected_error", SUBTREE), total(parts) if parts else result(step.kept))
    cut = Equation(Symbol("expected_error", AS_LEAF), as_leaf(node))

    told = Say(Message("prune.rows_and_classes", rows=count(node.weight), errors=count(errors_of(node)), count=classes))
    settled = [replace(line, role="evidence") for line in branches if not line.term.operands]
    carried = [Say(Message("prune.backed_up"), "aside")] if settled else []
    table = leaf_grid(node.children, "prune.branch")
    worked = tuple(line for line in branches if line.term.operands)
    unweighted = np.mean([line.value for line in branches] or [step.kept])
    slip = "averaged" if (step.cut <= unweighted) != (step.action == "collapse") else None
    blocks: tuple[Block, ...] = told, *settled, *worked, kept, cut, weighed(f"prune.rate_{step.action}", step)
    return Decision(blocks, (table, *carried), (*worked, kept, cut), step.is_tie, (told, table, *settled), slip=slip)


def _penalised(node: Node, penalty: float) -> tuple[Equation, Equation, tuple[Block, Block]]:
    """The subtree's errors and the leaf's, each with the penalty, and the counts that they come from."""
    leaves = [leaf for leaf in node.descendants() if leaf.is_leaf]
    errors, own = count(sum(map(errors_of, leaves))), count(errors_of(node))
    kept = criteria.penalised_errors(errors, count(len(leaves)), given(penalty))
    cut = criteria.penalised_errors(own, count(1), given(penalty))
    told = Message("prune.counted", rows=count(node.weight), own=own, errors=errors, leaves=len(leaves))
    return (
        Equation(Symbol("penalised_errors", SUBTREE), kept),
        Equation(Symbol("penalised_errors", AS_LEAF), cut),
        (leaf_grid(leaves, "prune.leaf"), Say(told)),
    )
