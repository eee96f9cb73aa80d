"""All the variants' answers in one table, a line for each, to mark paper from."""

from collections.abc import Iterator, Sequence

import pandas as pd

from ...explain.blocks import Inline
from ...explain.names import branch_label, prediction
from ...learn.tree import Node
from ...messages import Message
from ...render.spreadsheet import guarded_csv
from ...render.style import Style
from ...render.writer import Writer
from .assignment import Assignment
from .keys import NumberKey, written

TREES = {"tree": "homework.tree", "pruning": "prune.pruned"}


def answer_table(assignments: Sequence[Assignment], style: Style) -> str:
    """A column is a place on the sheet. Where the variants have different attributes there, its cells name them."""
    write, columns = Writer(style), dict[str, dict[int, tuple[str, str]]]()
    for line, assignment in enumerate(assignments):
        for place, name, answer in _cells(assignment, write):
            columns.setdefault(place, {})[line] = write.inline(name), answer
    table = {write("homework.variant"): {line: str(each.seed or 0) for line, each in enumerate(assignments)}}
    if assignments[0].seed is None:
        table = {}
    for place, cells in columns.items():
        if len(names := {name for name, _ in cells.values()}) == 1:
            table[f"{place} {names.pop()}"] = {line: answer for line, (_, answer) in cells.items()}
        else:
            table[place] = {line: f"{name}: {answer}" for line, (name, answer) in cells.items()}
    return guarded_csv(pd.DataFrame(table).fillna("")).decode()


def _cells(assignment: Assignment, write: Writer) -> Iterator[tuple[str, Inline, str]]:
    for question in assignment.questions:
        for part in question.parts:
            key = part.box.key
            answer = written(key.answer) if isinstance(key, NumberKey) else write.inline(part.answer)
            yield f"{part.label}.", part.box.name, answer
        if drawn := question.task.tree:
            line = _on_one_line(drawn.tree.root, set(drawn.shown), write)
            yield f"{question.number}:", Message(TREES[question.topic]), line


def _on_one_line(node: Node, shown: set[int], write: Writer) -> str:
    """As age [youth → student [no → no; yes → yes]; senior → yes]."""
    data = node.tree.data
    if node.is_leaf:
        return write.inline(prediction(node))
    branches = [
        f"{write.inline(branch_label(data, node.split, child.branch))} → {_on_one_line(child, shown, write)}"
        for child in node.children
        if child.index in shown
    ]
    branches += ["…"] if len(branches) < len(node.children) else []
    return f"{write.inline(node.column.name)} [{'; '.join(branches)}]"
