"""A finished tree, one step a node: what a click on a node opens."""

from dataclasses import dataclass, replace

from ...learn.classify import rows_at
from ...learn.search.contest import Contest
from ...learn.stopping import Stop
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Block, Deck, Diagram, Equation, Grid, Link, Say, Slide, Unanswered
from ..folding import visible
from ..grow.candidate import arithmetic, working_of
from ..grow.choice import verdict
from ..grow.growth import Growth
from ..grow.leaf import leaf_blocks, summary_blocks, tally_blocks
from ..names import prediction, test_name, whereabouts
from ..terms import count
from ..working import AsSent, Working, node_impurity


@dataclass(frozen=True, eq=False)
class Tour(Deck):
    growth: Growth
    unfolded: tuple[int, ...] = ()
    """The nodes of a large tree that the learner has opened."""

    def __len__(self) -> int:
        return len(self.growth.order)

    def step_of(self, node: int) -> int | None:
        return int(self.growth.place[node])

    def __getitem__(self, step: int) -> Slide:
        tree = self.growth.tree
        node = tree[self.growth.order[step]]
        shown = visible(tree, [*self.unfolded, node.index])
        diagram = Diagram(tree, shown, node.index, {"path": [above.index for above in node.lineage[-len(shown) :]]})
        title = Message("tree.title_leaf") if node.is_leaf else test_name(tree.data, node.split)
        # For a class that is being asked, the tree stands as it did in growth: later nodes are later questions.
        deciding = self.growth.steps_of(node.index)[-1]
        before, after = (self.growth.diagram(node, at, shown) for at in (deciding - 1, deciding))
        unanswered = Unanswered(Message("grow.title_open"), diagrams=(before,), then=(after,))
        return Slide(title, tuple(self._blocks(node)), (diagram,), where=whereabouts(node), unanswered=unanswered)

    def _blocks(self, node: Node) -> list[Block]:
        if node.tree.is_given:
            return _given_blocks(node)
        growth, contest = self.growth, self.growth.contest(node.index)
        if node.was_raised:
            # Its test was chosen on other rows, so there is no contest to show.
            own = [] if node.is_leaf else arithmetic(Working(node, contest.rows, node.split))
            counts = summary_blocks(contest) if node.weight else []
            return [Say(Message("tree.raised"), "result"), *counts, *own]
        attributes = growth.attributes_at(node)
        if node.is_leaf:
            return leaf_blocks(contest, attributes, growth.n_validation)
        link = Link(Message("tree.open_in_grow"), action=("grow", node.index))
        grounds = _grounds(working_of(contest, node.split.attribute))
        return [Say(verdict(contest), "verdict"), *grounds, Say(link, "aside")]


def _grounds(working: Working) -> list[Block]:
    """A test's arithmetic. The verdict has been told, so this is no longer a question."""
    blocks = node_impurity(working.node), *arithmetic(working)
    return [replace(block, role="aside") for block in blocks if isinstance(block, Equation | Grid)]


def _given_blocks(node: Node) -> list[Block]:
    """What can be said about a node of a given tree, which no search chose."""
    facts = {"answer": prediction(node), "errors": count(node.errors), "count": count(node.weight)}
    blocks: list[Block] = [Say(Message("stop.reason_pruned"), "result")] if node.stop == Stop.PRUNED else []
    if not node.is_leaf:
        blocks.append(Say(Message("given.tests", attribute=node.column.name), "verdict"))
    elif node.weight:
        blocks.append(Say(Message("given.leaf_errors", **facts), "verdict"))
    elif len(node.tree.data) or node.index in node.tree.labels:
        blocks.append(Say(Message("stop.answer_only", **facts), "verdict"))
    if not node.weight:
        return blocks
    blocks += tally_blocks(Contest(node))
    if node.tree.answerable:  # an impurity needs every class's count
        return blocks
    working = None if node.is_leaf else AsSent(node, rows_at(node), node.split)
    if working is None or len(working.taken) == 1:
        return [*blocks, node_impurity(node)]
    return [*blocks, *_grounds(working), Say(Message("given.as_leaf", **facts), "aside")]
