"""What each topic asks. Practice's questions come one at a time and may build on earlier answers. Homework shows them
all at once, so these are put without naming any test, cut or score that another one asks for.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...explain.blocks import Block, Diagram, Equation, Inline, Say, with_role
from ...explain.document import Heading, Part
from ...explain.folding import visible
from ...explain.grow.candidate import has_rivals
from ...explain.grow.growth import Growth
from ...explain.grow.leaf import reason
from ...explain.names import labels, test_name, whereabouts
from ...explain.prune.pruning import PruningSteps
from ...explain.tree.classification import Classification
from ...learn.classify import rows_at
from ...learn.search.contest import Contest
from ...learn.splits import Kind
from ...learn.tree import Node, Tree
from ...messages import Message
from ...practice.calculation import Goal
from ...practice.deciding import winner_question
from ...practice.finished_tree import prune_or_keep
from ...practice.marking import ChoiceAnswer, Mark, NumberAnswer, ThresholdAnswer, saying
from ...practice.scoring import impurity_question, score_question, threshold_question
from ..exercise import Exercise, row_to_classify
from ..worksheet import DRAWING_ROOM, WORKING_ROOM, pruning_rules
from .keys import RIGHT, NumberKey, count_key, number_key, threshold_key

SHORT_ROOM = 3
ROWS_FOLLOWED = 2


@dataclass(frozen=True)
class Box:
    """One answer to fill in."""

    name: Inline
    """What heads its column in the table of answers."""
    ask: Message
    key: NumberKey | ChoiceAnswer
    solution: tuple[Block, ...] = ()
    is_fine: bool = False
    """Whether a small answer needs significant digits, and not decimals."""
    preface: Message | None = None
    """What has to be said first, unless an earlier box has said it."""


@dataclass(frozen=True)
class Task:
    boxes: tuple[Box, ...]
    lead: tuple[Part, ...] = ()
    """What is said before the boxes."""
    room: int = WORKING_ROOM
    """Lines of paper to work on."""
    tree: Diagram | None = None
    """What the student ends up with, and draws on paper."""


def impurity_task(contest: Contest) -> Task:
    question, criterion = impurity_question(contest), contest.node.tree.recipe.criterion
    assert isinstance(question.answer, NumberAnswer)
    ask = Message("homework.ask_impurity", **question.ask.args)
    working = question.solution if criterion.for_numbers else (*question.counts, *question.solution)
    return Task((_number_box(ask, question.answer, working),), room=SHORT_ROOM)


def score_task(contest: Contest, attribute: int, goal: Goal) -> Task | None:
    """None if the attribute offers no test to score."""
    data, split = contest.node.tree.data, contest.candidates[attribute].split
    if split.kind == Kind.NONE:
        return None
    question = score_question(contest, attribute, goal, known=())
    assert isinstance(question.answer, NumberAnswer)
    if not math.isfinite(question.answer.lines[-1].value):
        return None
    is_searched = has_rivals(contest, split)
    key = "homework.ask_best_score" if is_searched else "homework.ask_score"
    ask = Message(key, attribute=data.attributes[attribute].name, **question.ask.args)
    found = [Say(Message("homework.best_test", test=test_name(data, split)), "result")] if is_searched else []
    working = *found, *question.facts, *question.counts, *question.solution
    return Task((_number_box(ask, question.answer, working),))


def threshold_task(contest: Contest, attribute: int) -> Task | None:
    """None unless the attribute is cut at a plain number."""
    column, split = contest.node.tree.data.attributes[attribute], contest.candidates[attribute].split
    if split.kind != Kind.THRESHOLD or column.dates or column.ranks or not (options := contest.options(attribute)):
        return None
    question = threshold_question(contest, attribute, options, np.random.default_rng(0))
    assert isinstance(question.answer, ThresholdAnswer)
    name, ask = (Message(key, attribute=column.name) for key in ("homework.threshold_of", "homework.ask_threshold"))
    return Task((Box(name, ask, threshold_key(question.answer), question.solution),))


def root_task(growth: Growth) -> Task:
    return Task((_test_box(growth, growth.tree.root, Message("homework.root"), Message("homework.ask_root")),))


def tree_task(growth: Growth) -> Task:
    """The nodes below the root are named by a row that reaches them, since a branch's name would tell the root."""
    tree, boxes = growth.tree, []
    for row, node in _rows_to_follow(tree):
        box = _test_box(growth, node, Message("homework.second_test"), Message("homework.ask_second_test", row=row))
        arrival = Say(Message("homework.row_arrives", row=row, where=whereabouts(node)))
        boxes.append(replace(box, solution=(arrival, *box.solution)))
    depth = count_key(tree.depth, (tree.depth + 1, Message("homework.levels_counted")))
    boxes.append(Box(Message("homework.depth"), Message("homework.ask_depth"), depth))
    boxes.append(Box(Message("homework.leaves"), Message("homework.ask_leaves"), _leaves_key(tree)))
    lead = (Say(Message("homework.grow_the_tree")),)
    return Task(tuple(boxes), lead, WORKING_ROOM + DRAWING_ROOM, Diagram(tree, visible(tree)))


def pruning_task(deck: PruningSteps, may_show_tree: bool) -> Task:
    """The first decision, which depends on no other, and the outcome."""
    full, pruned, method = deck.pruning.full, deck.pruning.tree, deck.pruning.pruner.words("name")
    shows_tree = may_show_tree and len(visible(full)) == full.n_nodes
    lead: list[Part] = [Say(Message("homework.prune_this" if shows_tree else "homework.prune_yours", method=method))]
    lead += [Diagram(full, visible(full))] if shows_tree else []
    lead += pruning_rules(deck)
    boxes = []
    if deck.n_decisions:
        node = deck.node_of(1)
        preface = Message("homework.first_decision", where=whereabouts(node) if shows_tree else _by_row(node))
        boxes += [replace(box, preface=preface) for box in _decision_boxes(deck, node)]
    boxes.append(Box(Message("homework.pruned_leaves"), Message("homework.ask_pruned_leaves"), _leaves_key(pruned)))
    return Task(tuple(boxes), tuple(lead), DRAWING_ROOM, Diagram(pruned, visible(pruned)))


def row_task(deck: Classification, exercise: Exercise) -> Task:
    data, working = deck.tree.data, tuple(deck.answer_blocks())
    lead = [part for part in row_to_classify(deck, exercise) if not isinstance(part, Heading)]
    ask = Message("homework.ask_row", target=data.target.name)
    if data.is_regression:
        estimate = next(block for block in working if isinstance(block, Equation))
        box = _number_box(ask, NumberAnswer((estimate,), []), working)
    else:
        options = tuple((label, RIGHT if label == deck.verdict else Mark("wrong")) for label in labels(data))
        box = Box(Message("homework.row"), ask, ChoiceAnswer(options), working)
    return Task((box,), (Say(Message("homework.new_row")), *lead), SHORT_ROOM)


def _number_box(ask: Message, answer: NumberAnswer, solution: tuple[Block, ...]) -> Box:
    line = answer.lines[-1]
    return Box(line.symbol, ask, number_key(answer), solution, line.fine)


def _test_box(growth: Growth, node: Node, name: Message, ask: Message) -> Box:
    """Every attribute is an option, and so is none, lest the list itself tell something."""
    columns = growth.tree.data.attributes
    marks: dict[Inline, Mark] = {}
    if node.is_leaf:
        other, no_test = saying("wrong", "practice.stops"), RIGHT
        solution: tuple[Block, ...] = (Say(reason(node, growth.attributes_at(node)), "result"),)
    else:
        other = saying("wrong", "practice.another_wins")
        no_test = saying("wrong", "practice.does_not_stop")
        question = winner_question(growth.contest(node.index), len(columns))
        assert isinstance(question.answer, ChoiceAnswer)
        marks, solution = dict(question.answer.options), (*question.facts, *question.solution)
    options: list[tuple[Inline, Mark]] = [(each.name, marks.get(each.name, other)) for each in columns]
    return Box(name, ask, ChoiceAnswer((*options, (Message("homework.no_test"), no_test))), solution)


def _rows_to_follow(tree: Tree) -> list[tuple[int, Node]]:
    """Two of the root's children, by preference ones that split again, each with the number of a row there."""
    followed: list[tuple[int, Node]] = []
    for child in sorted(tree.root.children, key=lambda child: (child.is_leaf, -child.weight)):
        if len(followed) < ROWS_FOLLOWED and (row := _row_reaching(child)):
            followed.append((row, child))
    return sorted(followed, key=lambda each: each[0])


def _row_reaching(node: Node) -> int | None:
    """The first training row that gets to the node by its own values, with no gap on the way."""
    tree, rows = node.tree, rows_at(node).row
    tested = np.array([above.split.attribute for above in node.lineage[:-1]], np.intp)
    whole = rows[~np.isnan(tree.seen.values[np.ix_(tested, rows)]).any(axis=0)]
    return int(tree.data.row_numbers[whole].min()) if len(whole) else None


def _by_row(node: Node) -> Inline:
    row = _row_reaching(node) if node.parent else None
    return Message("homework.node_of_row", row=row, count=len(node.path)) if row else whereabouts(node)


def _leaves_key(tree: Tree) -> NumberKey:
    filled = int(tree.sum_over_leaves((tree.summary.weight > 0).astype(float))[0])
    return count_key(tree.n_leaves, (filled, Message("homework.empty_leaves_count")))


def _decision_boxes(deck: PruningSteps, node: Node) -> list[Box]:
    """The numbers that the method weighs against each other, and what it makes of them."""
    decision = deck.account.decision(deck.pruning, 1, node)
    lines, columns = decision.compared, list(deck.account.columns(deck.pruning.full))
    places = [place for place, line in enumerate(lines) if line.symbol in columns] or [len(lines) - 1]
    boxes = []
    for place in dict.fromkeys([places[0], places[-1]]):
        # A symbol that names its node would tell the tests above it.
        symbol = lines[place].symbol
        name = symbol if symbol in columns else deck.pruning.full.recipe.criterion.words("gain_lower")
        box = _number_box(Message("homework.ask_quantity", name=name), NumberAnswer(lines[: place + 1], []), ())
        boxes.append(replace(box, name=name))
    # Each method's rule says what becomes of a tie.
    choice = prune_or_keep(replace(decision, is_tie=False), cuts=deck.tree_after(1)[node.index].is_leaf)
    where = Say(Message("homework.the_node_is", where=whereabouts(node)))
    solution = where, *decision.givens, *decision.counts, *lines, *with_role(decision.blocks, "verdict")
    return [*boxes, Box(Message("homework.decision"), Message("homework.ask_decision"), choice, solution)]
