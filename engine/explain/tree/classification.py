"""One row's way down a tree as steps: each test that it meets, then the leaves' answers added up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from propcache.api import cached_property

from ...data.dataset import Dataset, Floats
from ...learn.classify import descend, predict, primary_branch, rows_at, verdicts
from ...learn.criteria import total
from ...learn.filling import as_seen, fill_value
from ...learn.rows import UNKNOWN, Rows
from ...learn.search.surrogates import ask_surrogates
from ...learn.splits import Kind, Split
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Deck, Diagram, Equation, Grid, Inline, Line, Link, Role, Say, Share, Slide, Unanswered
from ..folding import visible
from ..grow.gaps import surrogate_blocks
from ..names import branch_label, cell, condition, label, labels, leading_classes, prediction, some_of, whereabouts
from ..row_tables import LISTED_COLUMNS, left_out
from ..terms import Symbol, Term, count, fine, given, omitted, result
from ..working import FEW_CLASSES, Working

TOLD_TESTS = 6
WRITTEN_LEAVES = 8
WRITTEN_CLASSES = 6
LISTED_VALUES = 6


@dataclass(frozen=True, eq=False)
class Classification(Deck):
    tree: Tree
    values: Floats
    """One for each attribute, encoded as in `Dataset.values`."""
    unseen: Mapping[int, str] = field(default_factory=dict)
    """By attribute, the categories that the row has and the training rows have not."""
    alternatives: Mapping[Message, "Classification"] = field(default_factory=dict)
    """The same row on other trees, to be shown beside the answer."""

    @cached_property
    def weights(self) -> dict[int, float]:
        """How much of the row arrives at each node that it reaches, level by level."""
        visits = Rows.join(list(descend(self.tree, self.values[:, None])))
        return dict(zip(visits.node.tolist(), visits.weight.tolist(), strict=True))

    @cached_property
    def tests(self) -> list[Node]:
        return [self.tree[node] for node in self.weights if not self.tree[node].is_leaf]

    @cached_property
    def leaves(self) -> list[Node]:
        """The heaviest first."""
        reached = (self.tree[node] for node in self.weights if self.tree[node].is_leaf)
        return sorted(reached, key=lambda leaf: -self.weights[leaf.index])

    @cached_property
    def first_gap(self) -> int | None:
        """The first step whose test the row has no value for."""
        return next((step for step, node in enumerate(self.tests) if np.isnan(self.values[node.split.attribute])), None)

    @cached_property
    def answer(self) -> Floats:
        answers: Floats = predict(self.tree, self.values[:, None])[0]
        return answers

    @property
    def verdict(self) -> Inline:
        said = verdicts(self.tree, self.answer[None])[0]
        return fine(said) if self.tree.data.is_regression else label(self.tree.data, said)

    def __len__(self) -> int:
        return len(self.tests) + 1

    def step_of(self, node: int) -> int | None:
        return self._step_at.get(node, len(self.tests)) if node in self.weights else None

    @cached_property
    def _step_at(self) -> dict[int, int]:
        return {node.index: step for step, node in enumerate(self.tests)}

    def __getitem__(self, step: int) -> Slide:
        if step == len(self.tests):
            return self._answer_slide()
        node = self.tests[step]
        blocks: list[Block] = [Say(self._sentence(node), "verdict")]
        if self._branch(node) == UNKNOWN and self.tree.recipe.missing == "fractional":
            blocks += self._shares(node)
        elif self._branch(node) == UNKNOWN and self.tree.recipe.missing == "surrogates":
            blocks += surrogate_blocks(Working(node, rows_at(node), node.split))
        elif self._branch(node) != UNKNOWN and np.isnan(self.values[node.split.attribute]):
            blocks += _filling_blocks(self.tree.data, node.split.attribute)
        question = Message("classify.title_branch", given=self._given(node.split.attribute))
        return Slide(
            Message("classify.title_test", attribute=node.column.name),
            tuple(blocks),
            (self._diagram(step + 1, node.index),),
            where=whereabouts(node),
            unanswered=Unanswered(question, diagrams=(self._diagram(step, node.index),)),
        )

    def _answer_slide(self) -> Slide:
        diagram = self._diagram(len(self.tests))
        tested = np.unique(self.tree.splits.records["attribute"][self.tree.split_of[self.tree.inner]]).tolist()
        unanswered = Unanswered(
            Message("classify.title_question"),
            some_of(tuple(map(self._given, tested)), LISTED_COLUMNS),
            diagrams=(Diagram(self.tree, diagram.shown),),
            outlook="recap",
        )
        aside = answers_blocks(self.alternatives, self.tree) if self.alternatives else ()
        blocks = *self.answer_blocks(), *self._recap()
        return Slide(Message("classify.title_answer"), blocks, (diagram,), aside, unanswered=unanswered)

    def _given(self, attribute: int) -> Message:
        """What the row has for an attribute."""
        column = self.tree.data.attributes[attribute]
        value = self.unseen.get(attribute, cell(column, float(self.values[attribute])))
        return Message("test.condition", attribute=column.name, sign="=", value=value)

    @cached_property
    def _seen(self) -> Floats:
        return as_seen(self.values[:, None], self.tree.data, self.tree.recipe)

    def _branch(self, node: Node) -> int:
        return int(primary_branch(self.tree, self._seen, Rows.at_root(1)._replace(node=np.array([node.index])))[0])

    def _reached(self, node: Node) -> list[Node]:
        return [child for child in node.children if child.index in self.weights]

    def _sentence(self, node: Node) -> Message:
        data, split, reached = self.tree.data, node.split, self._reached(node)
        column, value = data.attributes[split.attribute], float(self.values[split.attribute])
        facts: dict[str, Inline] = {"attribute": column.name, "value": cell(column, value)}
        branch = branch_label(data, _beside(split, value, reached[0].branch), reached[0].branch)
        if self._branch(node) != UNKNOWN and not np.isnan(value):
            return Message("classify.known", branch=branch, **facts)
        why = Message("classify.absent" if not np.isnan(value) else "classify.unknown", **facts)
        if split.attribute in self.unseen:
            key = "classify.not_a_number" if column.is_numeric or column.edges else "classify.unseen"
            why = Message(key, attribute=column.name, value=self.unseen[split.attribute])
        if not node.weight and self.tree.is_given:
            return Message("given.divided_evenly", why=why, count=len(reached))
        if self.tree.recipe.missing == "fractional":
            key = "classify.divided" if len(reached) == len(node.children) else "classify.divided_some"
            return Message(key, why=why, count=len(reached))
        if self._branch(node) != UNKNOWN:
            filled = float(self._seen[split.attribute, 0])
            key, shown = ("mean", filled) if column.is_numeric else ("mode", cell(column, filled))
            return Message(f"classify.filled_{key}", why=why, value=shown, branch=branch)
        if self.tree.recipe.missing == "fill":  # it has a value, so nothing was filled in
            return Message("classify.largest", why=why, branch=branch)
        if surrogate := self._stand_in(node):
            side = reached[0].branch
            test = condition(data, _beside(surrogate, self.values[surrogate.attribute], side), side)
            return Message("classify.surrogate", why=why, test=test, branch=branch)
        return Message("classify.majority", why=why, branch=branch)

    def _stand_in(self, node: Node) -> Split | None:
        """The surrogate that placed the row: with any fewer of them, classifying leaves it without a branch."""
        surrogates, test = self.tree.surrogates(), self.tree.split_of[[node.index]]
        for rank, splits in enumerate(surrogates, 1):
            if ask_surrogates(surrogates[:rank], test, self._seen, np.array([0]), np.array([UNKNOWN]))[0] != UNKNOWN:
                return splits[int(test[0])]
        return None

    def _shares(self, node: Node) -> list[Block]:
        arriving, reached, blocks = self.weights[node.index], self._reached(node), list[Block]()
        for child in reached[:WRITTEN_LEAVES]:
            share = count(child.weight) / count(node.weight) if node.weight else count(1) / count(len(reached))
            symbol = Symbol("weight", branch_label(self.tree.data, node.split, child.branch))
            blocks.append(Equation(symbol, share if arriving == 1 else result(arriving) * share))
        if len(reached) > WRITTEN_LEAVES:
            blocks.append(Say(Message("rows.more", count=len(reached) - WRITTEN_LEAVES), "aside"))
        return blocks

    def answer_blocks(self) -> list[Block]:
        """The verdict, and the sum over the leaves that leads to it."""
        data, leaves = self.tree.data, self.leaves[:WRITTEN_LEAVES]
        blocks: list[Block] = [Say(Message("classify.answer", target=data.target.name, answer=self.verdict), "verdict")]
        likely = [index for index in _likeliest(self.answer) if self.answer[index] or len(data.classes) <= FEW_CLASSES]
        for index in likely:
            symbol = Symbol("estimate") if data.is_regression else Symbol("probability", label(data, index))
            blocks.append(Equation(symbol, self._weighted_sum(index), fine=data.is_regression))
        if not data.is_regression and len(tied := leading_classes(self.tree, self.answer)) > 1:
            blocks.append(Say(Message("classify.tie", classes=some_of(tied)), "evidence"))
        if any(leaf.defies_its_rows for leaf in leaves):
            blocks.append(Say(Message("given.answers_outright"), "rule"))
        if len(data) and any(not (leaf.weight or leaf.defies_its_rows) for leaf in leaves):
            blocks.append(Say(Message("classify.empty_leaf"), "rule"))
        if len(self.leaves) > 1:
            blocks.append(self._leaves_grid(likely))
        return blocks

    def _recap(self) -> list[Block]:
        role: Role = "aside" if len(self.leaves) > 1 else "evidence"
        blocks: list[Block] = [Say(self._sentence(node), role) for node in self.tests[:TOLD_TESTS]]
        if len(self.tests) > TOLD_TESTS:
            blocks.append(Say(Message("classify.more_tests", count=len(self.tests) - TOLD_TESTS), "aside"))
        if self.alternatives and self.first_gap is not None:
            blocks.append(Say(Link(Message("classify.see_working"), self.first_gap), "aside"))
        return blocks

    def says(self, leaf: Node, index: int) -> Term:
        """A leaf's share of one class, or its mean. An empty leaf answers as its parent would."""
        if leaf.defies_its_rows or not len(self.tree.data):
            return count(self.tree.answers[leaf.index, index])
        while not leaf.weight and leaf.parent:
            leaf = leaf.parent
        return fine(leaf.mean) if self.tree.data.is_regression else count(leaf.counts[index]) / count(leaf.weight)

    def _weighted_sum(self, index: int) -> Term:
        if len(self.leaves) == 1:
            return self.says(self.leaves[0], index)
        parts = [result(self.weights[leaf.index]) * self.says(leaf, index) for leaf in self.leaves[:WRITTEN_LEAVES]]
        if len(self.leaves) > WRITTEN_LEAVES:
            parts.append(omitted(self.answer[index] - total(parts).value))
        summed: Term = total(parts)
        return summed

    def _leaves_grid(self, classes: list[int]) -> Grid:
        data = self.tree.data

        def line(leaf: Node) -> Line:
            own = [prediction(leaf)] if data.is_regression else [count(leaf.counts[index]) for index in classes]
            own = own if len(data) else [self.says(leaf, index) for index in classes]
            name = condition(data, leaf.parent.split, leaf.branch) if leaf.parent else ""
            return Line((name, self.weights[leaf.index], *own))

        columns = [Message("quantity.mean")] if data.is_regression else [labels(data)[index] for index in classes]
        lines = *map(line, self.leaves[:WRITTEN_LEAVES]), *left_out(len(self.leaves) - WRITTEN_LEAVES)
        return Grid((Message("prune.leaf"), Message("rows.weight"), *columns), lines, 1)

    def _diagram(self, tests_done: int, focus: int | None = None) -> Diagram:
        """The path as far as so many tests take it."""
        opened = [focus] if focus is not None else [leaf.index for leaf in self.leaves[:3]]
        shown = visible(self.tree, opened)
        reached = (node for node in shown if node in self.weights)
        path = [node for node in reached if not node or self._step_at[self.tree.parent[node]] < tests_done]
        faint = [node for node in shown if node not in path]
        weights = {node: self.weights[node] for node in path if self.weights[node] < 1}
        passed = set(self.tree.parent[path].tolist())
        marks = {"path": path, "faint": faint, "now": [node for node in path if node not in passed]}
        return Diagram(self.tree, shown, opened[0] if len(self.leaves) == 1 else focus, marks, weights)


def answers_blocks(rows: Mapping[Message, Classification], drawn: Tree) -> tuple[Block, ...]:
    """What several trees say about one row, and which of them are not the tree that is drawn."""
    first = next(iter(rows.values()))
    lines = [Line((drawn.data.target.name, *(row.verdict for row in rows.values())), "best")]
    if not drawn.data.is_regression:
        for index in _likeliest(first.answer):
            lines.append(Line((label(drawn.data, index), *(Share(row.answer[index]) for row in rows.values()))))
    others = [name for name, row in rows.items() if not _is_drawn_alike(row.tree, drawn)]
    if others:
        trees = (Message("classify.other_tree" if name in others else "classify.drawn_tree") for name in rows)
        lines.append(Line((Message("classify.tree"), *trees)))
    grid = Grid(("", *rows), tuple(lines), caption=Message("classify.three_ways"), role="aside")
    if not others:
        return (grid,)
    return grid, Say(Message("classify.other_trees", names=tuple(others)), "aside")


def _filling_blocks(train: Dataset, attribute: int) -> list[Block]:
    """Where the value that fills a gap comes from."""
    column, filled = train.attributes[attribute], fill_value(train, attribute)
    is_known = ~np.isnan(train.values[attribute])
    weights = train.weights[is_known]
    known = count(weights.sum())
    if column.is_numeric:
        rule = Say(Message("classify.mean_rule", attribute=column.name, count=known), "rule")
        summed = float(f"{filled * known.value:.10g}")
        if np.isinf(summed):
            return [rule]
        return [rule, Equation(Symbol("filled_mean", column.name), given(summed) / known)]

    rows, taken = np.bincount(train.values[attribute][is_known].astype(np.intp), weights), int(filled)
    others = [level for level in np.argsort(-rows, kind="stable").tolist() if level != taken and rows[level]]
    lines = [
        Line((cell(column, level), count(rows[level])), "best" if level == taken else "")
        for level in [taken, *others][:LISTED_VALUES]
    ]
    header = column.name, Message("classify.training_rows")
    blocks: list[Block] = [
        Say(Message("classify.mode_rule", attribute=column.name, count=known), "rule"),
        Grid(header, (*lines, *left_out(1 + len(others) - len(lines))), role="aside"),
    ]
    if others and np.isclose(rows[others[0]], rows[taken], rtol=1e-9, atol=0):
        blocks.append(Say(Message("classify.mode_tie"), "aside"))
    return blocks


def _is_drawn_alike(one: Tree, other: Tree) -> bool:
    """Whether two trees make the same tests in the same places, with the same counts in every node."""
    if one is other:
        return True
    if not np.array_equal(one.children.count[one.nodes], other.children.count[other.nodes]):
        return False
    for own, twin in zip(one, other, strict=True):
        if not np.allclose(own.counts, twin.counts, atol=0) or not (own.is_leaf or _asks_alike(own.split, twin.split)):
            return False
    return True


def _asks_alike(one: Split, other: Split) -> bool:
    if (one.attribute, one.sides) != (other.attribute, other.sides):
        return False
    return one.kind != Kind.THRESHOLD or one.threshold == other.threshold


def _likeliest(answer: Floats) -> list[int]:
    """The classes that are written out, in the table's order."""
    return sorted(np.argsort(-answer, kind="stable")[:WRITTEN_CLASSES].tolist())


def _beside(split: Split, value: float, branch: int) -> Split:
    """The test, to be printed with enough digits that `value` is seen to lie on the side that it took."""
    if split.kind != Kind.THRESHOLD or np.isnan(value):
        return split
    if branch == split.low_branch:
        return replace(split, below=max(split.below, value))
    return replace(split, above=min(split.above, value))
