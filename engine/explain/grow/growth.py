"""A tree's growth as steps: each node's rows, each attribute in turn, the choice; and one step for a leaf."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Ints
from ...learn.picks import as_pick
from ...learn.recipe import Pick
from ...learn.search.contest import Contest
from ...learn.splits import Kind
from ...learn.stopping import Stop
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Diagram, Link, Slide, Sorting, Task, Unanswered
from ..folding import around_node
from ..names import whereabouts
from ..row_tables import around, rows_grid
from ..sorting import node_picture, sent_picture, trial_picture
from ..working import Working
from .candidate import candidate_blocks, draggable, has_rivals, rows_before_search, working_of
from .choice import candidate_pictures, choice_blocks
from .gaps import routing_blocks
from .leaf import leaf_blocks, node_blocks
from .plane import plane_of

DEPTH_FIRST_UP_TO = 40
"""A larger tree goes level by level, so that its important splits come first."""
TASKS: dict[Stop, Task] = {
    Stop.EMPTY: "no_rows",
    **dict.fromkeys((Stop.PURE, Stop.LIGHT), "one_class"),
    **dict.fromkeys((Stop.NO_TEST, Stop.NO_GAIN), "no_test"),
}


@dataclass(frozen=True, eq=False)
class Growth:
    tree: Tree
    n_validation: float = 0
    """How many rows pre-pruning was judged on."""
    other_forms: bool = False
    """Whether Gini is also written pairwise, and conditional entropy as joint minus marginal."""
    on_screen: bool = False
    """Whether the steps have pictures of their rows, and cuts that can be dragged."""

    @cached_property
    def order(self) -> Ints:
        """The nodes in the order they are presented."""
        tree = self.tree
        return np.array([node.index for node in tree]) if tree.n_nodes <= DEPTH_FIRST_UP_TO else tree.nodes

    @cached_property
    def _bounds(self) -> Ints:
        """The first step of each node in `order`, and then the number of steps."""
        tree = self.tree
        left = np.full(len(tree.stop), len(tree.data.attributes))
        uses_up = tree.splits.records["kind"][tree.split_of] == Kind.MULTIWAY
        for level in tree.levels[1:]:
            left[level] = (left[tree.parent[level]] - uses_up[tree.parent[level]]).clip(min=0)
        left = left if tree.drawn is None else tree.drawn.sum(axis=1)
        return np.append(0, np.where(tree.children.count, left + 2, 1)[self.order].cumsum())

    @cached_property
    def place(self) -> Ints:
        """Each node's place in `order`."""
        place = np.full(len(self.tree.stop), -1)
        place[self.order] = np.arange(len(self.order))
        return place

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def node_at(self, step: int) -> Node:
        if not 0 <= step < len(self):
            raise IndexError(step)
        return self.tree[self.order[self._bounds.searchsorted(step, side="right") - 1]]

    def steps_of(self, node: int) -> range:
        place = self.place[node]
        return range(self._bounds[place], self._bounds[place + 1])

    def step_of(self, node: int) -> int | None:
        """The step that decides a node."""
        return self.steps_of(node)[-1] if 0 <= node < len(self.place) and self.place[node] >= 0 else None

    def section(self, step: int) -> range:
        return self.steps_of(self.node_at(step).index)

    def attributes_at(self, node: Node) -> list[int]:
        """An attribute that has had a branch for each value has nothing more to say below. A forest draws a few."""
        if self.tree.drawn is not None:
            return list(map(int, self.tree.drawn[node.index].nonzero()[0]))
        used = {above.split.attribute for above in node.lineage[:-1] if above.split.kind == Kind.MULTIWAY}
        return [attribute for attribute in range(len(self.tree.data.attributes)) if attribute not in used]

    def contest(self, node: int) -> Contest:
        """The last few are kept, since a node takes many steps."""
        return self.tree.remembered("contests", lambda: lru_cache(4)(lambda index: Contest(self.tree[index])))(node)

    def pick(self, node: int, attribute: int, option: int | None = None) -> Pick:
        """The pick that a "take this one" link stands for."""
        contest, data = self.contest(node), self.tree.data
        if option is None or (options := contest.options(attribute)) is None:
            return Pick(contest.node.path, data.attributes[attribute].name)
        return as_pick(contest.placed(options, [option])[0], data, contest.node.path)

    def __getitem__(self, step: int) -> Slide:
        node = self.node_at(step)
        own, contest, attributes = self.steps_of(node.index), self.contest(node.index), self.attributes_at(node)
        tries, trying = dict(zip(attributes, own[1:], strict=False)), None
        if node.is_leaf:
            slide = self._leaf(contest, step)
        elif step == own[0]:
            slide = self._count(contest)
        elif step == own[-1]:
            slide = self._choice(contest, tries, step)
        else:
            working = working_of(contest, attributes[step - own[1]])
            trying = draggable(contest, working) if self.on_screen else working
            slide = self._try(contest, trying)
        diagram = self.diagram(node, step)
        return replace(
            slide,
            diagrams=(diagram,),
            aside=slide.aside or (rows_grid(self.tree.data, contest.rows),),
            where=whereabouts(node),
            outline=() if node.is_leaf else self._outline(own, tries, step),
            plane=plane_of(diagram, trying) if self.on_screen else None,
        )

    def _count(self, contest: Contest) -> Slide:
        title = Message("grow.title_node", measure=self.tree.recipe.criterion.words("name_lower"))
        slide = Slide(title, tuple(node_blocks(contest, self.other_forms)), task="count")
        return self._pictured(slide, lambda scored: node_picture(contest.node, contest.rows, scored))

    def _try(self, contest: Contest, working: Working) -> Slide:
        attribute = working.split.attribute
        blocks, aside = candidate_blocks(contest, working, self.other_forms)
        is_searched = has_rivals(contest, working.split)
        unanswered = Unanswered(aside=rows_before_search(contest, attribute) if is_searched else None)
        title = Message("grow.title_try", attribute=self.tree.data.attributes[attribute].name)

        def picture(scored: bool) -> Sorting:
            if working.split.kind == Kind.NONE or (is_searched and not scored):
                return node_picture(contest.node, contest.rows, scored)
            return trial_picture(working, scored)

        return self._pictured(Slide(title, tuple(blocks), (), tuple(aside), unanswered=unanswered, task="try"), picture)

    def _choice(self, contest: Contest, tries: dict[int, int], step: int) -> Slide:
        node, data = contest.node, self.tree.data
        made = working_of(contest, node.split.attribute)
        rule, *blocks = choice_blocks(contest, tries, self.n_validation)
        pictures = candidate_pictures(contest, tries) if self.on_screen else []
        slide = Slide(
            Message("grow.title_choice"),
            (rule, *pictures, *blocks),
            aside=(rows_grid(data, contest.rows, node.split.attribute, made.branch),),
            unanswered=Unanswered(aside=(rows_grid(data, contest.rows),), diagrams=(self.diagram(node, step - 1),)),
            task="choose",
        )
        if not made.unknown_weight:
            return slide  # the tree itself is the picture
        routing = tuple(routing_blocks(made))
        slide = replace(slide, aside=routing) if self.on_screen else replace(slide, blocks=slide.blocks + routing)
        rows = contest.rows
        return self._pictured(
            slide, lambda known: sent_picture(node, rows) if known else node_picture(node, rows, False)
        )

    def _leaf(self, contest: Contest, step: int) -> Slide:
        node = contest.node
        slide = Slide(
            Message("grow.title_leaf"),
            tuple(leaf_blocks(contest, self.attributes_at(node), self.n_validation)),
            unanswered=Unanswered(Message("grow.title_open"), diagrams=(self.diagram(node, step - 1),)),
            task=TASKS.get(node.stop, "limit"),
        )
        is_decided = node.stop != Stop.UNDECIDED
        return self._pictured(slide, lambda known: node_picture(node, contest.rows, known, known and is_decided))

    def _pictured(self, slide: Slide, picture: Callable[[bool], Sorting]) -> Slide:
        """`picture` is told whether the step's answers may show."""
        if not self.on_screen:
            return slide
        return replace(slide, picture=picture(True), unanswered=replace(slide.unanswered, picture=picture(False)))

    def diagram(self, node: Node, step: int, shown: tuple[int, ...] | None = None) -> Diagram:
        """The finished tree's layout, by default around `node`, with what is still undecided after `step` marked."""
        drawn = np.array(shown or around_node(self.tree, node.index))
        parents = self.tree.parent[drawn]
        undecided, unborn = (self._bounds[self.place[nodes] + 1] - 1 > step for nodes in (drawn, parents))
        marks = {
            "pending": drawn[undecided].tolist(),
            "hidden": drawn[unborn & (parents >= 0)].tolist(),
            "path": [above.index for above in node.lineage[-len(drawn) :]],
        }
        return Diagram(self.tree, tuple(drawn.tolist()), node.index, marks)

    def _outline(self, own: range, tries: dict[int, int], step: int) -> tuple[Link, ...]:
        links = [Link(self.tree.data.attributes[attribute].name, at) for attribute, at in tries.items()]
        near = around(step - own[1], len(links))
        first, last = Link(Message("grow.outline_node"), own[0]), Link(Message("grow.outline_choice"), own[-1])
        return first, *links[near.start : near.stop], last
