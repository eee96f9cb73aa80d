"""Pruning as steps: the rule, each decision with its arithmetic, and the outcome."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Dataset, Ints
from ...learn.classify import rows_at
from ...learn.prune.pruning import Pruner, Pruning
from ...learn.prune.steps import apply
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Deck, Diagram, Grid, Link, Say, Slide, Unanswered
from ..folding import around_node
from ..names import whereabouts
from ..sorting import node_picture, pruning_picture
from ..terms import fine, given
from ..tree.judging import comparison_grid
from .accounts import ACCOUNTS, Account
from .weakest_link import alpha_blocks


@dataclass(frozen=True, eq=False)
class PruningSteps(Deck):
    pruning: Pruning
    test: Dataset | None = None
    in_place_of: Pruner | None = None
    """The usual pruner, if this one stands in for it because it cuts nothing."""

    @property
    def account(self) -> Account:
        return ACCOUNTS[self.pruning.pruner.method]

    @property
    def rule(self) -> Say:
        """How the method works."""
        return Say(self._words("rule"), "rule")

    @property
    def rescaling(self) -> tuple[Say, ...]:
        return (Say(Message("prune.rescaled"), "rule"),) if self.pruning.full.rescaled else ()

    @property
    def in_rounds(self) -> bool:
        return self.pruning.pruner.procedure.in_rounds

    @property
    def top_down(self) -> bool:
        return self.pruning.pruner.procedure.top_down

    @cached_property
    def n_decisions(self) -> int:
        """Cost-complexity also shows the first round that α does not pay for."""
        pruning = self.pruning
        return min(pruning.rounds + 1, len(pruning.links.alphas)) if self.in_rounds else len(pruning.steps)

    def __len__(self) -> int:
        return self.n_decisions + 2

    def step_of(self, node: int) -> int | None:
        if not self.in_rounds:
            return self._last_decision.get(node)
        alpha = self.pruning.links.collapse_at[node]
        number = self.pruning.links.round_at(alpha) if alpha >= 0 else None
        return number if number and number <= self.n_decisions else None

    @cached_property
    def _last_decision(self) -> dict[int, int]:
        return {step.node: number for number, step in enumerate(self.pruning.steps, 1)}

    def tree_after(self, decisions: int) -> Tree:
        pruning = self.pruning
        changes = min(decisions, pruning.rounds) if self.in_rounds else int(self._changed_at[decisions])
        return self._tree_with(changes) if changes else pruning.full

    def _grown_so_far(self, decisions: int, trying: int = -1) -> Tree:
        """Pre-pruning's tree, which has only the splits that have been allowed."""
        allowed = [step.node for step in self.pruning.steps[:decisions] if step.action == "keep"]
        return self.pruning.full.cut(np.setdiff1d(self.pruning.full.inner, [*allowed, trying]))

    @cached_property
    def _tree_with(self) -> Callable[[int], Tree]:
        """Neighbouring steps share their trees, and with them their layouts."""
        pruning = self.pruning
        return lru_cache(4)(
            pruning.links.after if self.in_rounds else lambda count: apply(pruning.full, pruning.steps[:count])
        )

    @cached_property
    def _changed_at(self) -> Ints:
        """For each number of decisions, how many it took to reach the same tree: keeping changes nothing."""
        changes = np.array([True, *(step.action != "keep" for step in self.pruning.steps)])
        return np.maximum.accumulate(np.where(changes, np.arange(len(changes)), 0))

    def __getitem__(self, step: int) -> Slide:
        if not 0 <= step < len(self):
            raise IndexError(step)
        if step == 0:
            return self._opening()
        if step == len(self) - 1:
            return self._summary()
        return self._decision_slide(step)

    def node_of(self, number: int) -> Node:
        """The node of a decision, counted from 1, in the tree as it stands before that decision."""
        pruning = self.pruning
        node = (pruning.links.steps(number)[0] if self.in_rounds else pruning.steps[number - 1]).node
        return (self._grown_so_far(number - 1, trying=node) if self.top_down else self.tree_after(number - 1))[node]

    def _opening(self) -> Slide:
        return Slide(
            self._words("name"),
            (self.rule, *self.rescaling, *self._why_harder(), Say(self._outcome(), "aside"), *self._offer()),
            self._diagrams(self.n_decisions),
            (replace(self.comparison, role="aside"), *(Say(remark, "aside") for remark in self.account.remarks)),
            unanswered=Unanswered(diagrams=self._diagrams(0, under_way=True), outlook="preview"),
        )

    def _decision_slide(self, number: int) -> Slide:
        node = self.node_of(number)
        decision = self.account.decision(self.pruning, number, node)
        title = Message("prune.title_split" if self.top_down else "prune.title_decision", attribute=node.column.name)
        earlier, now = (self._diagrams(done, node.index, under_way=True) for done in (number - 1, number))
        unanswered = Unanswered(aside=decision.aside_unanswered, diagrams=earlier)
        if self.in_rounds:  # which node is the weakest is the round's first question
            title = Message("prune.title_round", number=number)
            unanswered = replace(unanswered, where="", diagrams=tuple(replace(each, focus=None) for each in earlier))
        slide = Slide(title, decision.blocks, now, decision.aside, whereabouts(node), unanswered=unanswered)
        after = self.tree_after(number)[node.index]
        is_raised = after.tree.split_of[node.index] != node.tree.split_of[node.index]
        if not node.weight:
            return slide
        # While the class is asked which link is the weakest, a picture of one would tell.
        before = node_picture(node.tree.root, rows_at(node.tree.root), False) if self.in_rounds else None
        unanswered = replace(unanswered, picture=before or pruning_picture(node, is_cut=False))
        return replace(
            slide, picture=pruning_picture(after if is_raised else node, after.is_leaf), unanswered=unanswered
        )

    @cached_property
    def comparison(self) -> Grid:
        pruning = self.pruning
        pruned = {Message("prune.pruned"): pruning.tree}
        if pruning.pruner.uses_validation:
            other = replace(pruning.pruner, method="reduced-error" if self.top_down else "pre-pruning")
            both = pruning.tree, replace(pruning, pruner=other).tree
            post, pre = both[::-1] if self.top_down else both
            pruned = {Message("prune.post_pruned"): post, Message("prune.pre_pruned"): pre}
        used = pruning.pruner.uses_validation or pruning.full.recipe.pre_prune
        trees = {Message("prune.full"): pruning.full, **pruned}
        return comparison_grid(trees, pruning.validation, self.test, validation_used=used)

    def _summary(self) -> Slide:
        blocks: list[Block] = [Say(self._outcome(), "verdict"), *self._offer(), self.comparison]
        blocks.append(Say(Message("judge.training_flatters"), "aside"))
        aside = alpha_blocks(self.pruning) if self.in_rounds else []
        return Slide(
            Message("prune.title_result"),
            tuple(blocks),
            self._diagrams(self.n_decisions),
            tuple(aside),
            unanswered=Unanswered(diagrams=self._diagrams(0, under_way=True), outlook="recap"),
        )

    def _words(self, part: str) -> Message:
        """The method's own sentence, which may name any of its settings."""
        pruner = self.pruning.pruner
        return pruner.words(
            self.account.variants(self.pruning).get(part, part),
            least=given(pruner.min_gain),
            confidence=given(pruner.confidence),
            penalty=given(pruner.penalty),
            alpha=fine(pruner.alpha or 0.0),
            slack=given(self.pruning.full.recipe.habits.pruning_slack),
        )

    def _outcome(self) -> Message:
        full, pruned = self.pruning.full, self.pruning.tree
        if full.n_nodes == 1:
            return Message("prune.already_a_leaf")
        if 1 < pruned.n_nodes < full.n_nodes:
            return Message("prune.outcome", before=full.n_leaves, after=pruned.n_leaves)
        return self._words("everything" if pruned.n_nodes == 1 else "nothing")

    def _why_harder(self) -> list[Block]:
        own, usual = self.pruning.pruner, self.in_place_of
        if usual is None:
            return []
        if own.method != usual.method:
            why = Message("prune.instead_of_method", method=usual.words("name"))
        elif own.confidence != usual.confidence:
            why = Message("prune.instead_of_confidence", usual=given(usual.confidence), own=given(own.confidence))
        elif own.min_gain != usual.min_gain:
            why = Message("prune.instead_of_min_gain", usual=given(usual.min_gain), own=given(own.min_gain))
        else:
            why = Message("prune.instead_of_cross_validation")
        return [Say(why, "aside")]

    def _offer(self) -> list[Block]:
        left, whole, links = self.pruning.tree.n_nodes, self.pruning.full.n_nodes, []
        if left < whole:
            links.append(Link(Message("prune.use"), action=("use_pruned",)))
        if left in (1, whole) and not self.pruning.full.is_given:
            links.append(Link(Message("prune.try_watermelon"), action=("watermelon",)))
        return [Say(link, "aside") for link in links]

    def _diagrams(self, decisions: int, node: int | None = None, under_way: bool = False) -> tuple[Diagram, Diagram]:
        full = self.pruning.full
        now, shown = self.tree_after(decisions), np.array(around_node(full, node or 0))
        # A raised subtree keeps its tests, so it is the tests that tell which of the full tree's nodes live on.
        tested, present = np.zeros((2, len(full.stop)), bool)
        tested[now.split_of[now.inner]], present[now.nodes] = True, True
        lost = (full.children.count[shown] > 0) & ~tested[shown]
        marks = {
            "cut": shown[lost & present[shown]].tolist(),
            "faint": shown[~present[shown] & ~tested[shown]].tolist(),
        }
        if self.top_down and under_way:
            now = self._grown_so_far(decisions)
        caption = Message("prune.caption_so_far" if under_way else "prune.caption_pruned", count=now.n_leaves)
        full_caption = Message("prune.caption_full", count=full.n_leaves)
        return (
            Diagram(full, tuple(shown.tolist()), node, marks, caption=full_caption, kept=self.pruning.tree),
            Diagram(now, around_node(now, node or 0), node, caption=caption),
        )
