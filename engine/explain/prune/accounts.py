"""How each pruning method is explained: on a step, in Practice and on a worksheet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ...learn.prune.estimates import classes_in
from ...learn.prune.pessimistic import z_score
from ...learn.prune.pruning import Pruning
from ...learn.recipe import Method
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Inline
from ..grow.stopping_rules import validation_meaning, validation_symbol
from ..terms import Symbol, given
from .decisions import AS_LEAF, SUBTREE, Decision, min_gain_decision, pessimistic_decision, validation_decision
from .estimates import leaf_penalty_decision, minimum_error_decision, pep_decision
from .weakest_link import LINK_QUANTITIES, cost_kind, round_decision


@dataclass(frozen=True)
class Account:
    decision: Callable[[Pruning, int, Node], Decision]
    """The arithmetic of a decision, given its number from 1 and its node, in the tree as it stands before it."""
    columns: Callable[[Tree], Iterable[Inline]]
    """What a worksheet asks for at each node."""
    conventions: Callable[[Pruning], Iterable[Message]]
    """What the method's rule leaves open, and a worksheet must settle."""
    variants: Callable[[Pruning], dict[str, str]] = lambda _: {}
    """Entries of `pruners.toml` that take the place of the usual ones under these settings."""
    remarks: tuple[Message, ...] = ()
    """What is said beside the rule."""


def _validation_conventions(pruning: Pruning) -> Iterable[Message]:
    return Message("export.prune_in_turn"), validation_meaning(pruning.full)


def _pessimistic_conventions(pruning: Pruning) -> Iterator[Message]:
    tree, continuity = pruning.full, pruning.pruner.continuity
    z = given(round(z_score(pruning.pruner.confidence, continuity), 4))
    yield Message("export.means_predicted_errors" if continuity else "export.means_uncorrected_errors", z=z)
    if continuity and tree.data.has_gaps and tree.recipe.missing == "fractional":
        yield Message("export.prune_parts_of_errors")
    if tree.recipe.habits.raises_subtrees:
        yield Message("export.prune_raising", slack=given(tree.recipe.habits.pruning_slack))


def _link_conventions(pruning: Pruning) -> Iterator[Message]:
    tree, symbols = pruning.full, {name: Symbol(name) for name in LINK_QUANTITIES}
    yield Message(f"export.means_cost_{cost_kind(tree)}", measure=tree.recipe.criterion.words("name_lower"), **symbols)
    yield Message("export.means_link", **symbols)
    yield Message("export.prune_in_rounds", **symbols)


def _both_ways(quantity: str) -> list[Symbol]:
    return [Symbol(quantity, SUBTREE), Symbol(quantity, AS_LEAF)]


_RAISING = {"rule": "rule_raising", "everything": "everything_raising"}
_CROSS_VALIDATED = {"nothing": "nothing_cross_validated", "everything": "everything_cross_validated"}

ACCOUNTS: dict[Method, Account] = {
    "reduced-error": Account(
        validation_decision,
        lambda tree: (validation_symbol(tree, case) for case in ("subtree", "as_leaf")),
        _validation_conventions,
        lambda pruning: {"rule": "rule_ties"} if pruning.pruner.cut_on_tie else {},
    ),
    "pre-pruning": Account(
        validation_decision,
        lambda tree: (validation_symbol(tree, case) for case in ("as_leaf", "split")),
        _validation_conventions,
    ),
    "min-gain": Account(
        min_gain_decision,
        lambda tree: [tree.recipe.criterion.words("gain")],
        lambda pruning: [Message("export.prune_gain", measure=pruning.full.recipe.criterion.words("name_lower"))],
    ),
    "pessimistic": Account(
        pessimistic_decision,
        lambda _: _both_ways("predicted_errors"),
        _pessimistic_conventions,
        lambda pruning: _RAISING if pruning.full.recipe.habits.raises_subtrees else {},
        remarks=(Message("prune.one_name"),),
    ),
    "pep": Account(
        pep_decision,
        lambda _: [Symbol("penalised_errors", SUBTREE), Symbol("standard_error"), Symbol("penalised_errors", AS_LEAF)],
        lambda _: [Message("export.prune_every_leaf"), Message("export.prune_pep")],
        remarks=(Message("prune.one_name"),),
    ),
    "leaf-penalty": Account(
        leaf_penalty_decision,
        lambda _: _both_ways("penalised_errors"),
        lambda _: [Message("export.prune_every_leaf"), Message("export.prune_as_pruned")],
    ),
    "minimum-error": Account(
        minimum_error_decision,
        lambda _: _both_ways("expected_error"),
        lambda pruning: [
            Message("export.prune_classes", count=classes_in(pruning.full)),
            Message("export.prune_as_pruned"),
        ],
    ),
    "cost-complexity": Account(
        round_decision,
        lambda _: map(Symbol, LINK_QUANTITIES),
        _link_conventions,
        lambda pruning: _CROSS_VALIDATED if pruning.pruner.alpha is None else {},
    ),
}
