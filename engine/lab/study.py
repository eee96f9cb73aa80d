"""The study of a tree that has been fitted already, told with scikit-learn's reasons where they are not ours."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from propcache.api import cached_property

from ..data.dataset import Dataset, weight_of
from ..data.prepare import Prepared
from ..explain.blocks import Role, Say, Slide
from ..explain.grow.choice import ranking_grid, verdict
from ..explain.grow.growth import Growth
from ..explain.names import leading_classes, prediction, some_of, test_name
from ..explain.working import Working
from ..learn.recipe import Recipe
from ..learn.search.contest import Contest
from ..learn.stopping import Stop
from ..learn.tree import Tree
from ..lesson.study import Study
from ..messages import Message
from .training import Training

Reasons = Mapping[int, Message]
"""By node, why scikit-learn did what the recipe would not have."""


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedStudy(Study):
    training: Training
    full: Tree
    """Before any pruning."""
    validation: Dataset | None = None
    reasons: Reasons | None = None
    """None if our own grower made every decision."""

    @cached_property
    def prepared(self) -> Prepared:
        def work(_: object) -> Prepared:
            return replace(self.training.prepared, train=self.full.data, validation=self.validation)

        return self.remember("read", work)

    def grown(self, recipe: Recipe) -> Tree:
        return self.full if recipe == self.lesson.recipe else super().grown(recipe)

    @cached_property
    def growth(self) -> Growth:
        return FittedGrowth(self.tree, weight_of(self.validation), self.lesson.other_forms, reasons=self.reasons)


@dataclass(frozen=True, eq=False)
class FittedGrowth(Growth):
    reasons: Reasons | None = None

    def _try(self, contest: Contest, working: Working) -> Slide:
        slide, data = super()._try(contest, working), self.tree.data
        if not contest.is_overruled(working.split.attribute):
            return slide
        return _saying(slide, "evidence", Message("fitted.try_theirs", test=test_name(data, working.split)))

    def _choice(self, contest: Contest, tries: dict[int, int], step: int) -> Slide:
        slide, facts = super()._choice(contest, tries, step), verdict(contest).args
        if self.reasons is None:
            return slide
        if why := self.reasons.get(contest.node.index):
            return _saying(slide, "verdict", Message("fitted.won_otherwise", why=why, **facts))
        if sum(candidate.tied for candidate in contest.candidates) > 1:
            return _saying(slide, "verdict", Message("fitted.won_tie", **facts))
        return slide

    def _leaf(self, contest: Contest, step: int) -> Slide:
        slide, node = super()._leaf(contest, step), contest.node
        if why := (self.reasons or {}).get(node.index):
            slide = _saying(slide, "result", why)
        if node.stop == Stop.BY_HAND:  # the tests that were not made, as at any leaf that was searched
            *working, answer = slide.blocks
            ranking = ranking_grid(contest, dict.fromkeys(self.attributes_at(node)))
            slide = replace(slide, blocks=(*working, ranking, answer))
        if self.tree.data.is_regression or not node.weight:
            return slide
        if len(tied := leading_classes(self.tree, node.counts / node.weight)) > 1:
            key = "fitted.answer_rounded" if node.index in self.tree.labels else "fitted.answer_sorted"
            return _saying(slide, "verdict", Message(key, answer=prediction(node), classes=some_of(tied)))
        return slide


def _saying(slide: Slide, role: Role, message: Message) -> Slide:
    """With another message for its first sentence in that role."""
    blocks = list(slide.blocks)
    place = next(at for at, block in enumerate(blocks) if isinstance(block, Say) and block.role == role)
    blocks[place] = Say(message, role)
    return replace(slide, blocks=tuple(blocks))
