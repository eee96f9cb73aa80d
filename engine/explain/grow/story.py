"""Growth as a screen tells it: the question first, then the steps, and at last the whole tree."""

from dataclasses import dataclass

from ...learn.evaluate import evaluate
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Block, Diagram, Grid, Inline, Line, Link, Say, Share, Slide
from ..folding import visible
from ..names import labels, some_of, test_name
from ..row_tables import rows_grid
from ..sorting import node_picture
from ..terms import fine
from .growth import Growth
from .plane import plane_of

OPENING = -1
"""It comes before step 0, so that the steps of growth have the same numbers here as on paper and in old links."""
WHOLE_UP_TO = 200
"""The nodes drawn at the end."""
NAMED_ATTRIBUTES = 8
ONWARD = "classify", "prune", "practice"


@dataclass(frozen=True, eq=False)
class Story:
    growth: Growth
    example: str | None = None
    """A built-in table has its question in words of its own."""

    def __len__(self) -> int:
        return len(self.growth) + 1

    def step_of(self, node: int) -> int | None:
        return self.growth.step_of(node)

    def section(self, step: int) -> range:
        return self.growth.section(step) if 0 <= step < len(self.growth) else range(step, step + 1)

    def __getitem__(self, step: int) -> Slide:
        if step == OPENING:
            return self._opening()
        return self._closing() if step == len(self.growth) else self.growth[step]

    def counterpart(self, step: int, other: "Story") -> int:
        """The same step in another tree on the table or, if that lacks the node, where the two trees part."""
        if not 0 <= step < len(self.growth):
            return OPENING if step < 0 else len(other.growth)
        node, twin = self.growth.node_at(step), other.growth.tree.root
        for above, branch in zip(node.lineage, node.path, strict=False):
            if twin.is_leaf or _test_of(twin) != _test_of(above):
                return other.growth.steps_of(twin.index)[-1]
            twin = twin.children[branch]
        own, theirs = self.growth.steps_of(node.index), other.growth.steps_of(twin.index)
        return theirs[-1] if step == own[-1] else theirs[min(step - own.start, len(theirs) - 1)]

    def _opening(self) -> Slide:
        tree, data = self.growth.tree, self.growth.tree.data
        rows, target = self.growth.contest(0).rows, data.target.name
        title, each = Message("story.question", target=target), Message("story.rows", count=data.n_rows)
        if self.example:
            title = Message(f"questions.{self.example}.question")
            each = Message(f"questions.{self.example}.rows", count=data.n_rows)
        names = some_of(tuple(column.name for column in data.attributes), NAMED_ATTRIBUTES)
        outcome = Message("story.a_number", target=target)
        if not data.is_regression:
            outcome = Message("story.a_class", target=target, classes=some_of(labels(data)))
        blocks = (
            Say(Message("story.known", rows=each, attributes=names), "rule"),
            Say(outcome, "rule"),
            *([Say(Message("story.counted"), "rule")] if data.has_counts else []),
            *([Say(Message("story.weighted"), "rule")] if data.has_proportions else []),
            Say(Message("story.aim_number" if data.is_regression else "story.aim"), "rule"),
            Say((Link(Message("story.begin"), 0),), "rule"),
            Say(Link(Message("story.from_nothing"), action=("page", "learn")), "aside"),
        )
        diagram = self.growth.diagram(tree.root, OPENING)
        picture = node_picture(tree.root, rows, scored=False)
        return Slide(title, blocks, (diagram,), (rows_grid(data, rows),), picture=picture, plane=plane_of(diagram))

    def _closing(self) -> Slide:
        tree = self.growth.tree
        fit = evaluate(tree, tree.data)
        score: tuple[Inline, Inline] = Message("story.right"), Share(fit.accuracy)
        if tree.data.is_regression:
            score = Message("story.distance"), fine(fit.rmse)
        figures = (
            Line((Message("story.leaves"), tree.n_leaves)),
            Line((Message("story.depth"), tree.depth)),
            Line(score),
        )
        blocks: list[Block] = [
            Say(_summary(tree.root), "evidence"),
            Grid(("", ""), figures),
            Say(Message("story.flatters"), "rule"),
            *(Say(Link(Message(f"story.go_{page}"), action=("page", page)), "aside") for page in ONWARD),
        ]
        diagram = Diagram(tree, visible(tree, most=WHOLE_UP_TO), whole=True)
        if len(diagram.shown) < tree.n_nodes:
            blocks.insert(2, Say(Message("export.folded", count=len(diagram.shown), whole=tree.n_nodes), "aside"))
        return Slide(Message("story.finished"), tuple(blocks), (diagram,), plane=plane_of(diagram))


def _summary(root: Node) -> Message:
    if root.is_leaf:
        return Message("story.only_a_leaf")
    return Message("story.summary", test=test_name(root.tree.data, root.split))


def _test_of(node: Node) -> object:
    """Two thresholds between the same values are one test."""
    return node.column, len(node.children), node.split.sides, node.split.below if node.column.is_numeric else None
