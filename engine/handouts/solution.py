"""The worked solution: the decks' steps one below the other, without what a screen repeats at every step."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count as counting

import numpy as np

from ..explain.blocks import Beside, Block, Curve, Grid, Inline, Link, Say, Slide, with_role
from ..explain.document import Document, Heading, Part
from ..explain.grow.growth import Growth
from ..explain.names import whereabouts
from ..explain.prune.pruning import PruningSteps
from ..explain.row_tables import rows_in, weight_heading
from ..explain.terms import count
from ..explain.tree.classification import Classification
from ..learn.rows import Rows
from ..learn.stopping import Stop
from ..learn.tree import Node
from ..messages import Message
from .excerpt import classification_excerpt, pruning_excerpt, top_levels
from .exercise import PRINTED_ATTRIBUTES, PRINTED_ROWS, Exercise, drawn_tree, givens, row_to_classify, rows_to_score
from .given import the_given_tree
from .scores import worked_scores

GROWTH_STEPS = 150
DECISIONS = 16
TESTS = 12
CURVE_FROM = 5
"""Fewer points say nothing that their table does not."""


def worked_solution(exercise: Exercise, title: str = "export.solution") -> Document:
    if exercise.growth.tree.is_given:
        parts = list(the_given_tree(exercise, answers=True))
    else:
        parts = [*givens(exercise), *_growth(exercise.growth)]
    if exercise.pruning:
        parts += _pruning(exercise.pruning)
    if exercise.classification:
        parts += _classification(exercise.classification, exercise)
    if exercise.scores:
        parts += *rows_to_score(exercise.scores, exercise), *worked_scores(exercise.scores)
    return Document(Message(title, name=exercise.name), tuple(said_once(parts)))


def _growth(growth: Growth) -> Iterator[Part]:
    nodes, notice = top_levels(growth, GROWTH_STEPS)
    yield Heading(2, Message("export.growing"))
    if notice:
        yield Say(notice)
    numbers = counting(1)
    for node in map(growth.tree.__getitem__, nodes):
        where = whereabouts(node)
        if node.is_leaf:
            yield Heading(3, Message("export.leaf", where=where))
        else:
            yield Heading(3, Message("export.split", number=next(numbers), where=where))
        if node.index and node.weight:
            yield _rows_here(node, growth.contest(node.index).rows)
        first, *later = growth.steps_of(node.index)
        blocks = on_paper(growth[first])
        # A pure leaf's two sentences say all that its counts would.
        yield from (block for block in blocks if isinstance(block, Say) or node.stop != Stop.PURE)
        if len(later) > PRINTED_ATTRIBUTES + 1:
            yield Say(Message("export.best_attributes", count=PRINTED_ATTRIBUTES, whole=len(later) - 1), "aside")
            later = [*_best_tries(growth, node, later), later[-1]]
        for slide in map(growth.__getitem__, later):
            yield Heading(4, slide.title)
            yield from on_paper(slide)
    yield Heading(2, Message("export.the_tree"))
    yield from drawn_tree(growth.tree)


def _best_tries(growth: Growth, node: Node, steps: list[int]) -> list[int]:
    candidates = growth.contest(node.index).candidates
    scores = np.array([candidates[attribute].score for attribute in growth.attributes_at(node)])
    return [steps[place] for place in sorted(np.argsort(-scores, kind="stable")[:PRINTED_ATTRIBUTES])]


def _rows_here(node: Node, rows: Rows) -> Say:
    if len(node.tree.data) > PRINTED_ROWS:
        return Say(Message("export.row_count", count=rows_in(node, rows)))
    data = node.tree.data
    # A line with a count for each class is several rows under one number.
    numbers, line = np.unique(data.row_numbers[rows.row], return_inverse=True)
    pairs = zip(numbers.tolist(), np.bincount(line, rows.weight).tolist(), strict=True)
    key = "export.counted_row" if weight_heading(data, rows) == (Message("rows.count"),) else "export.weighted_row"
    listed: list[Inline] = [
        number if weight == 1 else Message(key, number=number, weight=count(weight)) for number, weight in pairs
    ]
    return Say(Message("export.rows_here", rows=tuple(listed), count=len(listed)))


def _pruning(deck: PruningSteps) -> Iterator[Part]:
    excerpt = pruning_excerpt(deck, DECISIONS)
    yield from (Heading(2, deck.pruning.pruner.words("name")), deck.rule)
    yield from deck.rescaling
    if excerpt.notice:
        yield Say(excerpt.notice)
    for slide in map(deck.__getitem__, excerpt.steps[1:]):
        yield Heading(3, Message("export.at", title=slide.title, where=slide.where) if slide.where else slide.title)
        blocks = on_paper(slide)
        # The verdict on a node comes after the tables that it rests on.
        yield from sorted(blocks, key=_is_verdict) if slide.where else blocks
    yield Heading(3, Message("prune.pruned"))
    yield from drawn_tree(deck.pruning.tree)


def _classification(deck: Classification, exercise: Exercise) -> Iterator[Part]:
    excerpt = classification_excerpt(deck, TESTS)
    yield from row_to_classify(deck, exercise)
    if excerpt.notice:
        yield Say(excerpt.notice)
    *tests, answer = map(deck.__getitem__, excerpt.steps)
    for slide in tests:
        yield Heading(3, Message("export.at", title=slide.title, where=slide.where))
        yield from (replace(block, role="evidence") if isinstance(block, Say) else block for block in slide.blocks)
    yield from (Heading(3, answer.title), *deck.answer_blocks())
    (diagram,) = answer.diagrams
    path = set(diagram.marks["path"])
    beside_path = tuple(node for node in diagram.shown if node in path or deck.tree.parent[node] in path)
    yield replace(diagram, shown=beside_path or diagram.shown, focus=None)


def on_paper(slide: Slide) -> Iterator[Block]:
    """Without the node's rows and the action links. A curve goes beside the table of its points."""
    curves: list[Block] = []
    for block in (*slide.blocks, *slide.aside):
        match block:
            case Say(message=Link(action=action)) if action:
                pass
            case Grid(repeats_table=True):
                pass
            case Curve():
                curves = [block] if len(block.x) >= CURVE_FROM else []
            case Beside():
                # A glimpse of many sorted rows proves nothing.
                whole = (rows for rows in with_role([block], "evidence") if not _is_abridged(rows))
                yield Beside((*whole, *with_role([block], "aside"), *curves))
                curves = []
            case Grid() if curves:
                yield Beside((block, curves.pop()))
            case _:
                yield block
    yield from curves


def _is_verdict(block: Block) -> bool:
    return isinstance(block, Say) and block.role == "verdict"


def _is_abridged(block: Block) -> bool:
    return isinstance(block, Grid) and any(line.mark == "gap" for line in block.lines)


def said_once(parts: Iterable[Part]) -> Iterator[Part]:
    """Without repeated asides, and with each general sentence at the first node alone, whatever fills its blanks."""
    said: list[Inline] = []
    for part in parts:
        if isinstance(part, Say) and (part.general or part.role == "aside"):
            gist = part.message.key if part.general and isinstance(part.message, Message) else part.message
            if gist in said:
                continue
            said.append(gist)
        yield part
