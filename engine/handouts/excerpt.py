"""Which steps of a long deck an export covers."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from ..explain.blocks import Deck, Say, Slide
from ..explain.ensembles.rounds import Rounds
from ..explain.grow.growth import Growth
from ..explain.grow.story import OPENING, Story
from ..explain.prune.pruning import PruningSteps
from ..explain.tree.classification import Classification
from ..messages import Message


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Some of a deck's steps, as a deck. Of steps that link to each other it takes the first, whose numbers hold."""

    deck: Deck
    steps: tuple[int, ...]
    notice: Message | None = None
    """What is left out, if anything is."""

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, step: int) -> Slide:
        slide = self.deck[step if step == OPENING else self.steps[step]]
        if self.notice and step in (0, len(self) - 1):
            return replace(slide, blocks=(*slide.blocks, Say(self.notice, "aside")))
        return slide

    def step_of(self, node: int) -> int | None:
        step = self.deck.step_of(node)
        return self.steps.index(step) if step in self.steps else None

    def section(self, step: int) -> range:
        if step == OPENING:
            return self.deck.section(step)
        own = self.deck.section(self.steps[step])
        return range(bisect_left(self.steps, own.start), bisect_left(self.steps, own.stop))


def top_levels(growth: Growth, most_steps: int) -> tuple[list[int], Message | None]:
    """The nodes of as many whole levels as fit, and at least the root, in the order they are presented."""
    tree, levels, steps = growth.tree, 0, 0
    for level in tree.levels:
        steps += sum(len(growth.steps_of(node)) for node in level[: most_steps + 1])
        if levels and steps > most_steps:
            break
        levels += 1
    nodes = growth.order[np.isin(growth.order, np.concatenate(tree.levels[:levels]))].tolist()
    notice = Message("export.top_levels", levels=levels, all_levels=len(tree.levels), nodes=tree.n_nodes)
    return nodes, notice if levels < len(tree.levels) else None


def growth_excerpt(story: Story, most_steps: int) -> Excerpt:
    """The first steps, which in a large tree are its top levels, and the last. They end with a whole node."""
    last = len(story) - 1
    if last <= most_steps:
        return Excerpt(story, tuple(range(len(story))))
    end = story.section(most_steps).start or most_steps
    return Excerpt(story, (*range(end), last), Message("export.first_steps", count=end, whole=last))


def rounds_excerpt(deck: Rounds, most_steps: int) -> Excerpt:
    """The first whole rounds, the outcome and the row."""
    end = deck.section(min(most_steps, deck.outcome_step)).start
    left_out = deck.run.n_rounds + 1 - (deck.round_at(end) or deck.run.n_rounds + 1)
    notice = Message("ensemble.rounds_left_out", count=left_out) if left_out else None
    return Excerpt(deck, (*range(end), *range(deck.outcome_step, len(deck))), notice)


def tour_excerpt(tour: Deck, most_steps: int) -> Excerpt:
    notice = Message("export.first_steps", count=most_steps, whole=len(tour)) if len(tour) > most_steps else None
    return Excerpt(tour, tuple(range(min(len(tour), most_steps))), notice)


def pruning_excerpt(deck: PruningSteps, most_decisions: int) -> Excerpt:
    """The rule, the last rounds or the decisions nearest the root, and the outcome."""
    numbers = range(1, deck.n_decisions + 1)
    if len(numbers) <= most_decisions:
        return Excerpt(deck, tuple(range(len(deck))))
    if deck.in_rounds:
        key, kept = "export.last_rounds", list(numbers[-most_decisions:])
    else:
        places = deck.pruning.full.place[[step.node for step in deck.pruning.steps]]
        key, kept = "export.top_decisions", sorted((places.argsort(kind="stable")[:most_decisions] + 1).tolist())
    return Excerpt(deck, (0, *kept, len(deck) - 1), Message(key, count=len(kept), whole=len(numbers)))


def classification_excerpt(deck: Classification, most_tests: int) -> Excerpt:
    tests = len(deck.tests)
    notice = Message("export.first_tests", count=most_tests, whole=tests) if tests > most_tests else None
    return Excerpt(deck, (*range(min(tests, most_tests)), tests), notice)
