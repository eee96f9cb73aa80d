"""The arithmetic of cost-complexity pruning: one round, and the choice of α."""

import numpy as np

from ...learn.criteria import link_strength
from ...learn.prune.cost_complexity import WeakestLinks, node_costs
from ...learn.prune.pruning import Pruning
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Curve, Equation, Grid, Inline, Line, Say
from ..names import node_name
from ..row_tables import around, left_out
from ..terms import Symbol, Term, count, fine, given
from .decisions import Decision

LISTED_LINKS = 8
LINK_QUANTITIES = "leaf_cost", "subtree_cost", "n_leaves", "link_strength"


def cost_kind(tree: Tree) -> str:
    """What R(t) counts."""
    return "squared_error" if tree.data.is_regression else tree.recipe.cost


def round_decision(pruning: Pruning, number: int, first: Node) -> Decision:
    """Round `number`, beside g(t) of the inner nodes as they stand before it."""
    links, before, data = pruning.links, first.tree, first.tree.data
    weakest = [step.node for step in links.steps(number)]
    own, inner = node_costs(before), before.inner
    below, leaves = before.sum_over_leaves(own), before.leaves_below
    strength = link_strength(own[inner], below[inner], leaves[inner])
    others = [
        node for node in inner[strength.argsort(kind="stable")][: 2 * LISTED_LINKS].tolist() if node not in weakest
    ]

    def cost(value: float) -> Term:
        as_fraction = before.recipe.cost == "errors" and not data.is_regression
        return count(round(value * data.total_weight, 9)) / count(data.total_weight) if as_fraction else fine(value)

    def g(node: int) -> Equation:
        term = link_strength(cost(own[node]), cost(below[node]), given(leaves[node]))
        return Equation(Symbol("link_strength"), term, fine=True)

    def costs(node: int) -> tuple[Inline, ...]:
        return _name(before[node]), fine(own[node]), fine(below[node]), int(leaves[node])

    def line(node: int) -> Line:
        return Line((*costs(node), g(node).result), "best" if node in weakest else "")

    applied, alpha = number <= pruning.rounds, fine(links.alpha_of(number))
    if applied:
        verdict = Message("prune.link_cut", alpha=alpha, count=len(weakest))
    elif pruning.pruner.alpha is None:
        verdict = Message("prune.link_kept_cross_validated", alpha=alpha)
    else:
        verdict = Message("prune.link_kept", alpha=alpha, chosen=fine(pruning.pruner.alpha))
    header: tuple[Inline, ...] = Message("prune.node"), *map(Symbol, LINK_QUANTITIES)
    listed, rest = (weakest + others)[:LISTED_LINKS], left_out(len(inner) - LISTED_LINKS)
    kind, charge = Message(f"prune.cost_{cost_kind(before)}"), pruning.pruner.alpha or 0
    rule = Say(Message("prune.link_strength", cost=kind), "rule", general=True)
    found = Message("prune.weakest" if len(weakest) == 1 else "prune.weakest_tied", node=_name(first))
    told = Say(Message("practice.alpha", alpha=given(charge), cost=kind))
    return Decision(
        (rule, Say(found, "result"), g(first.index), Say(verdict, "verdict")),
        (Grid(header, (*map(line, listed), *rest), 4, role="aside"),),
        compared=(g(first.index),),
        is_tie=bool(np.isclose(alpha.value, charge, 1e-9, 0)),
        givens=(told, Grid(header[:-1], (Line(costs(first.index)),))),
        aside_unanswered=(Grid(header[:-1], (*(Line(costs(node)) for node in sorted(listed)), *rest)),),
    )


def alpha_within(links: WeakestLinks, rounds: int) -> float:
    """A short α that brings about so many rounds, in the middle half of its range so that rounding decides nothing."""
    low = max(links.alpha_of(rounds), 0.0) if rounds else 0.0
    high = links.alpha_of(rounds + 1) if rounds < len(links.alphas) else 2 * low or 1.0
    middle = (low + high) / 2
    shortest_first = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((alpha for alpha in shortest_first if abs(alpha - middle) <= (high - low) / 4), middle)


def alpha_blocks(pruning: Pruning) -> list[Block]:
    """The cross-validated curve if that chose α, and the sequence of α around the chosen one."""
    links, blocks = pruning.links, list[Block]()
    if pruning.pruner.alpha is None and len(links.alphas):
        curve, regression = pruning.cross_validation(), pruning.full.data.is_regression
        best, simplest = curve.minimum, curve.within_one_error
        marks = {
            best: Message("prune.minimum"),
            simplest: Message("prune.one_se" if simplest != best else "prune.both"),
        }
        y_title = Message("prune.cv_squared_error" if regression else "prune.cv_error")
        x, y, error = (tuple(part.tolist()) for part in (links.leaves(curve.rounds), curve.loss, curve.standard_error))
        x_title = Message("judge.leaves")
        blocks.append(Curve(x_title, y_title, x, y, tuple(marks.items()), error, log_x=x[0] > 20, role="aside"))
    window = around(pruning.rounds, len(links.alphas) + 1)
    lines = (
        Line((at, fine(links.alpha_of(at)) if at else "", leaves), "best" if at == pruning.rounds else "")
        for at, leaves in zip(window, links.leaves(np.array(window)).tolist(), strict=True)
    )
    rest = left_out(len(links.alphas) + 1 - window.stop)
    header = Message("prune.round"), Symbol("alpha"), Message("judge.leaves")
    return [*blocks, Grid(header, (*left_out(window.start), *lines, *rest), role="aside")]


def _name(node: Node) -> Inline:
    return Message("test.then", before=node_name(node) or Message("test.root"), after=node.column.name)
