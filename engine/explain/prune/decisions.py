"""The arithmetic of one decision to keep or cut, for the methods that go node by node."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...data.dataset import Dataset
from ...learn import criteria
from ...learn.classify import descend, predict, rows_at, verdicts
from ...learn.criteria import total
from ...learn.prune.pessimistic import predicted_errors, z_score
from ...learn.prune.pruning import Pruner, Pruning
from ...learn.prune.steps import Step
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Block, Contrasted, Equation, Grid, Inline, Line, Say
from ..grow.stopping_rules import validation_score
from ..names import branch_label, node_name, prediction, target_value
from ..row_tables import LISTED_ROWS, left_out, own_weight, rows_grid, weight_heading
from ..terms import Symbol, Term, count, fine, given, omitted, result
from ..working import WRITTEN_BRANCHES, AsSent

SUBTREE, AS_LEAF = Message("stop.subtree"), Message("stop.as_leaf")
AND_SO_ON = Line((Message("test.ellipsis"),), "gap")


@dataclass(frozen=True)
class Decision:
    """One decision to keep or cut, as a step shows it and as Practice asks it."""

    blocks: tuple[Block, ...]
    aside: tuple[Block, ...]
    compared: tuple[Equation, ...]
    """The lines among `blocks` that lead to the verdict."""
    is_tie: bool
    """Whether keeping and cutting are equally good."""
    givens: tuple[Block, ...] = ()
    """What someone must be told to work those lines out."""
    counts: tuple[Block, ...] = ()
    """What they could count for themselves."""
    aside_unanswered: tuple[Block, ...] | None = None
    """What stands in for `aside` if that gives the answer away."""
    slip: str | None = None
    """A slip in the arithmetic that would turn this decision round."""


def upper_limit(size: float, errors: float, pruner: Pruner) -> Equation:
    """U(E, N). Outside the two formulas' ranges, C4.5 blends or caps them, and only the value is shown."""
    symbol, confidence = Symbol("upper_limit", count(size), count(errors)), pruner.confidence
    if not size:
        return Equation(symbol, result(0))
    if not pruner.continuity:
        z = result(z_score(confidence, continuity=False))
        return Equation(symbol, criteria.error_limit(result(errors / size), count(size), z))
    if errors == 0:
        return Equation(symbol, criteria.error_limit_if_clean(count(size), given(confidence)))
    if errors >= 1 and errors + 0.5 < size:
        rate = criteria.corrected_rate(count(errors), count(size))
        return Equation(symbol, criteria.error_limit(result(rate.value), count(size), result(z_score(confidence))))
    return Equation(symbol, result(predicted_errors(np.array([size]), np.array([errors]), confidence)[0] / size))


def validation_decision(pruning: Pruning, number: int, node: Node) -> Decision:
    step, validation, top_down = pruning.steps[number - 1], pruning.validation_rows, pruning.pruner.procedure.top_down
    size, case = validation.total_weight, "split" if top_down else "subtree"
    scores = validation_score(node.tree, step.kept, size, case), validation_score(node.tree, step.cut, size, "as_leaf")
    if top_down:
        verdict = Message("stop.validation_better" if step.action == "keep" else "stop.validation_no_better")
    elif step.is_tie:
        verdict = Message(f"prune.same_{step.action}")
    else:
        verdict = Message("prune.worse_keep" if step.action == "keep" else "prune.better_collapse")
    opening = Say(Message("prune.try_leaf", answer=prediction(node), count=validation.n_rows), "evidence")
    compared, rows = scores[::-1] if top_down else scores, _answers_both_ways(node, validation, case)
    return Decision((opening, *compared, Say(verdict, "verdict")), (rows,), compared, step.is_tie, counts=(rows,))


def _answers_both_ways(node: Node, validation: Dataset, case: str) -> Block:
    """What the tree answers, with and without the node's split, for the validation rows that reach it."""
    tree = node.tree
    arriving = np.concatenate([rows.row[rows.node == node.index] for rows in descend(tree, validation.values)])
    if not len(arriving):
        return Say(Message("prune.no_validation_rows"), "aside")
    listed = validation.take(arriving[:LISTED_ROWS])
    answers = (verdicts(either, predict(either, listed.values)) for either in (tree, tree.cut([node.index])))

    def said(answer: float, truth: float) -> Inline:
        if tree.data.is_regression:
            return fine(answer)
        return Message("prune.right" if answer == truth else "prune.wrong", answer=target_value(listed, answer))

    def line(row: int, kept: float, cut: float) -> Line:
        number, truth = int(validation.row_numbers[row]), validation.y[row]
        both = said(kept, truth), said(cut, truth)
        return Line((number, target_value(listed, truth), *both, *own_weight(validation, row)))

    lines = map(line, arriving[:LISTED_ROWS], *answers)
    header = Message("rows.number"), listed.target.name, Message(f"stop.{case}"), AS_LEAF
    rest = left_out(len(arriving) - len(listed))
    return Grid((*header, *weight_heading(validation)), (*lines, *rest), caption=Message("prune.validation_rows"))


def min_gain_decision(pruning: Pruning, number: int, node: Node) -> Decision:
    step, least = pruning.steps[number - 1], pruning.pruner.min_gain
    working = AsSent(node, rows_at(node), node.split)
    own, after, gain = working.before(), working.after(), working.gain()
    lines = map(working.branch_impurity, working.taken[:WRITTEN_BRANCHES])
    verdict = Message(f"prune.gain_{step.action}", gain=Contrasted(gain.value, least, own.fine), least=given(least))
    branches = tuple(replace(line, role="evidence") for line in lines)
    return Decision(
        (own, after, gain, Say(verdict, "verdict")),
        (*branches, rows_grid(node.tree.data, working.rows)),
        compared=(own, after, gain),
        is_tie=False,
        givens=(Say(Message("practice.least_gain", least=given(least))),),
        counts=branches,
    )


def pessimistic_decision(pruning: Pruning, number: int, node: Node) -> Decision:
    step, pruner, data = pruning.steps[number - 1], pruning.pruner, node.tree.data
    leaves = list(islice((leaf for leaf in node.descendants() if leaf.is_leaf and leaf.weight), WRITTEN_BRANCHES + 1))
    leaves, more = leaves[:WRITTEN_BRANCHES], len(leaves) > WRITTEN_BRANCHES
    limits = [upper_limit(leaf.weight, errors_of(leaf), pruner) for leaf in leaves]
    parts: list[Term] = [count(leaf.weight) * limit.result for leaf, limit in zip(leaves, limits, strict=True)]
    if more:
        parts.append(omitted(step.kept - total(parts).value))
    own = upper_limit(node.weight, errors_of(node), pruner)
    kept = Equation(Symbol("predicted_errors", SUBTREE), total(parts or [result(0)]))
    cut = Equation(Symbol("predicted_errors", AS_LEAF), count(node.weight) * own.result)
    raised: list[Block] = []
    verdict = weighed(f"prune.pessimistic_{step.action}", step)
    if not np.isnan(step.raised):
        branch = branch_label(data, node.split, node.tree[step.largest].branch)
        raised.append(Say(Message("prune.largest_branch", branch=branch, errors=step.raised), "result"))
        slack = given(node.tree.recipe.habits.pruning_slack)
        verdict = weighed(f"prune.j48_{step.action}", step, raised=step.raised, slack=slack)

    lines = [Line((*_counts_of(leaf), limit.value)) for leaf, limit in zip(leaves, limits, strict=True)]
    header = Message("prune.leaf"), Message("prune.n"), Message("prune.e"), Message("prune.u")
    setting = {"z": z_score(pruner.confidence, pruner.continuity), "confidence": given(pruner.confidence)}
    note = Message("prune.limit_formula" if pruner.continuity else "prune.limit_formula_uncorrected", **setting)
    aside = Say(note, "aside"), *([] if pruner.continuity else as_rates(node, step))
    table = Grid(header, (*lines, AND_SO_ON) if more else tuple(lines))
    as_leaf = Message("practice.as_a_leaf", rows=count(node.weight), errors=count(errors_of(node)), limit=own.result)
    blocks = kept, own, cut, *raised, verdict
    return Decision(blocks, (table, *aside), (kept, cut), step.is_tie, (table, Say(as_leaf), *raised))


def weighed(key: str, step: Step, **facts: Inline) -> Say:
    """The verdict, with the leaf's measure and the subtree's."""
    leaf, subtree = Contrasted(step.cut, step.kept), Contrasted(step.kept, step.cut)
    return Say(Message(key, leaf=leaf, subtree=subtree, **facts), "verdict")


def as_rates(node: Node, step: Step) -> list[Block]:
    """Some books divide both counts of errors by the node's rows before they compare them."""
    if not node.weight:
        return []
    return [
        Equation(Symbol("estimated_rate", case), count(errors) / count(node.weight), role="aside")
        for case, errors in ((SUBTREE, step.kept), (AS_LEAF, step.cut))
    ]


def leaf_grid(nodes: Sequence[Node], heading: str) -> Grid:
    """The rows of each of some nodes below the root, and its errors as a leaf."""
    lines = [Line(_counts_of(node)) for node in nodes[:WRITTEN_BRANCHES]]
    gap = [AND_SO_ON] if len(nodes) > WRITTEN_BRANCHES else []
    return Grid((Message(heading), Message("prune.n"), Message("prune.e")), (*lines, *gap))


def _counts_of(node: Node) -> tuple[Inline, ...]:
    return node_name(node) or "", count(node.weight), count(errors_of(node))


def errors_of(node: Node) -> float:
    """Fractional weights leave crumbs where there are no errors."""
    return node.errors if node.errors > 1e-9 else 0.0
