"""Splits that are known only by their counts, as steps: the node, each split under each criterion, and the ranking."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from propcache.api import cached_property

from ..data.dataset import Dataset
from ..learn.criteria import CRITERIA, Criterion
from ..learn.grow import grow
from ..learn.recipe import TOLERANCE, Habits, Recipe
from ..learn.search.contest import Contest
from ..learn.splits import Kind, Split
from ..messages import Message
from .blocks import Beside, Block, Contrasted, Deck, Grid, Inline, Line, Link, Say, Slide, Unanswered
from .grow.candidate import arithmetic
from .grow.choice import PICTURED, SMALL_PICTURE_DOTS, deciding_name, deciding_score
from .grow.leaf import tally_blocks
from .names import some_of
from .sorting import node_picture, small_picture, trial_picture
from .working import Working, node_impurity

_NO_LIMITS = Recipe(max_depth=1, split_on_zero_gain=True)
_GROWTH_SETTINGS = (
    *("categories", "missing", "max_depth", "min_node_rows", "min_branch_rows", "min_decrease", "significance"),
    *("pre_prune", "split_on_zero_gain", "picks", "by_hand"),
)


class Standing(NamedTuple):
    """How the splits compare under one rule of choice."""

    recipe: Recipe
    scores: dict[int, float]
    """By split. One with a single branch that holds rows has no gain ratio."""

    def place(self, split: int) -> int:
        return 1 + sum(score > self.scores[split] + TOLERANCE for score in self.scores.values())

    @property
    def winners(self) -> list[int]:
        return [split for split in self.scores if self.place(split) == 1]


@dataclass(frozen=True, eq=False)
class CountedSteps(Deck):
    data: Dataset
    recipe: Recipe
    """Its criterion comes first."""

    @cached_property
    def contests(self) -> list[Contest]:
        """One for each criterion, and lastly one by gain ratio."""
        unlimited = {name: getattr(_NO_LIMITS, name) for name in _GROWTH_SETTINGS}
        plain = replace(self.recipe.suited_to(self.data), **unlimited, choice="decrease", habits=Habits())
        criteria = sorted(
            (row for row in CRITERIA.values() if not row.for_numbers), key=lambda row: row != plain.criterion
        )
        recipes = [replace(plain, impurity=row.name) for row in criteria]
        recipes.append(replace(next(each for each in recipes if each.criterion.in_bits), choice="gain_ratio"))
        return [Contest(grow(self.data, recipe).root) for recipe in recipes]

    @property
    def criteria(self) -> list[Contest]:
        return self.contests[:-1]

    @property
    def splits(self) -> range:
        return range(len(self.data.attributes))

    @cached_property
    def standings(self) -> list[Standing]:
        def scores(contest: Contest) -> dict[int, float]:
            workings = {split: self.working(contest, split) for split in self.splits}
            by_gain = contest in self.criteria
            return {at: deciding_score(own) for at, own in workings.items() if by_gain or len(own.taken) > 1}

        return [Standing(contest.node.tree.recipe, scores(contest)) for contest in self.contests]

    def working(self, contest: Contest, split: int) -> Working:
        return Working(contest.node, contest.rows, Split(Kind.MULTIWAY, split))

    def in_full(self, contest: Contest, split: int) -> Working:
        """The working under a criterion, which for entropy goes on to the gain ratio."""
        working = self.working(contest, split)
        goes_on = working.criterion.in_bits and len(working.taken) > 1
        return self.working(self.contests[-1], split) if goes_on else working

    def __len__(self) -> int:
        return len(self.criteria) * self._stride + bool(self.splits)

    def section(self, step: int) -> range:
        start = step - step % self._stride
        return range(start, min(start + self._stride, len(self)))

    def __getitem__(self, step: int) -> Slide:
        if not 0 <= step < len(self):
            raise IndexError(step)
        criterion, place = divmod(step, self._stride)
        if criterion == len(self.criteria):
            slide = self._ranking()
        else:
            slide = self._try(self.criteria[criterion], place - 1) if place else self._node(self.criteria[criterion])
        return replace(slide, outline=self._outline)

    @property
    def _stride(self) -> int:
        return 1 + len(self.splits)

    @cached_property
    def _outline(self) -> tuple[Link, ...]:
        links = [Link(_criterion(each).words("name"), at * self._stride) for at, each in enumerate(self.criteria)]
        return (*links, Link(Message("given.ranking"), len(self) - 1)) if self.splits else tuple(links)

    def _node(self, contest: Contest) -> Slide:
        node, criterion = contest.node, _criterion(contest)
        impurity = node_impurity(node)
        blocks = Say(criterion.words("formula", symbol=impurity.symbol), "rule"), *tally_blocks(contest), impurity
        return Slide(
            Message("grow.title_node", measure=criterion.words("name_lower")),
            blocks,
            picture=node_picture(node, contest.rows),
            unanswered=Unanswered(picture=node_picture(node, contest.rows, scored=False)),
        )

    def _try(self, contest: Contest, split: int) -> Slide:
        working, name = self.in_full(contest, split), self.data.attributes[split].name
        blocks = arithmetic(working)
        if working.criterion.in_bits and len(working.taken) == 1:
            blocks.append(Say(Message("given.no_ratio"), "aside"))
        return Slide(
            Message("given.title_split", name=name, measure=working.criterion.words("name_lower")),
            tuple(blocks),
            picture=trial_picture(working),
            unanswered=Unanswered(picture=trial_picture(working, scored=False)),
        )

    def _ranking(self) -> Slide:
        first, standing = self.criteria[0], self.standings[0]
        best = sorted(sorted(self.splits, key=standing.place)[:PICTURED])
        pictures = Beside(tuple(small_picture(self.working(first, split), SMALL_PICTURE_DOTS) for split in best))
        key = Say(Message("picture.green_area", measure=_criterion(first).words("name_lower")), "aside")
        return Slide(
            Message("given.ranking"),
            (*self.ranking_blocks(), *((pictures, key) if len(best) > 1 else ())),
            picture=trial_picture(self.working(first, standing.winners[0])),
            unanswered=Unanswered(picture=node_picture(first.node, first.rows)),
        )

    def ranking_blocks(self) -> list[Block]:
        names = [column.name for column in self.data.attributes]
        standings = [standing for standing in self.standings if standing.scores]

        def cell(standing: Standing, split: int) -> Inline:
            if split not in standing.scores:
                return "–"
            own = standing.scores[split]
            others = (score for score in standing.scores.values() if abs(score - own) > TOLERANCE)
            score = Contrasted(max(own, 0.0), min(others, key=lambda other: abs(other - own), default=float("nan")))
            return Message("given.placed", score=score, place=standing.place(split)) if len(names) > 1 else score

        def verdict(standing: Standing) -> Say:
            winners = tuple(names[split] for split in standing.winners)
            key = "given.wins" if len(winners) == 1 else "given.tie"
            return Say(Message(key, quantity=deciding_name(standing.recipe), names=some_of(winners)), "verdict")

        header = Message("given.split_heading"), *(deciding_name(each.recipe, capital=True) for each in standings)
        order = sorted(self.splits, key=standings[0].place)
        lines = tuple(Line((names[split], *(cell(each, split) for each in standings))) for split in order)
        table = Grid(header, lines, role="result")
        if len(names) == 1:
            return [table]
        blocks: list[Block] = [Say(Message("given.ranking_rule"), "rule"), table]
        (winner, *tied), *others = (each.winners for each in standings)
        if not tied and all(own == [winner] for own in others):
            return [*blocks, Say(Message("given.wins_all", name=names[winner]), "verdict")]
        blocks += map(verdict, standings)
        if not set.intersection(*(set(each.winners) for each in standings)):
            blocks.append(Say(Message("given.disagree"), "aside"))
        return blocks


def _criterion(contest: Contest) -> Criterion:
    return contest.node.tree.recipe.criterion
