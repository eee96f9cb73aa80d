"""A tree as text: indented, as rules, as an OR of ANDs, as a nested dictionary, and as JSON."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from ..data.dataset import Column
from ..explain.blocks import Label
from ..explain.names import cut, label, labels, prediction, size_of
from ..explain.terms import count
from ..explain.tree.rules import Allowed, rules
from ..learn.splits import Kind, Split
from ..learn.tree import Node, Tree
from ..messages import Message
from .glossary import NO_LABELS, Glossary
from .writer import Writer

OPERATORS = {False: ("<=", ">"), True: ("<", ">=")}


def indented(tree: Tree, write: Writer) -> Iterator[str]:
    stack = [(tree.root, 0, "")]
    while stack:
        node, depth, line = stack.pop()
        if node.is_leaf:
            answer = write("tree.leaf", answer=prediction(node), support=_support(node))
            yield f"{line}: {answer}" if line else answer
            continue
        if line:
            yield line
        split, column = node.split, node.column
        for branch, child in reversed(list(enumerate(node.children))):
            condition = write.inline(Allowed().narrowed(split, branch).condition(column))
            stack.append((child, depth + 1, "|   " * depth + condition))


def if_then(tree: Tree, write: Writer) -> Iterator[str]:
    for leaf, conditions in rules(tree):
        facts = {"target": tree.data.target.name, "answer": prediction(leaf), "support": _support(leaf)}
        joined = write("tree.and").join(map(write.inline, conditions))
        yield write("tree.rule" if conditions else "tree.always", conditions=joined, **facts)


def or_of_ands(tree: Tree, write: Writer) -> Iterator[str]:
    """Each class as the paths that lead to it."""
    paths: dict[Label, list[str]] = {name: [] for name in labels(tree.data)}
    for leaf, conditions in rules(tree):
        joined = write("tree.and").join(map(write.inline, conditions))
        paths[label(tree.data, leaf.label)].append(f"({joined})" if conditions else write("tree.anything"))
    for name, own in paths.items():
        yield write("tree.class_when", target=tree.data.target.name, answer=name)
        joiner = write("tree.or")
        for number, path in enumerate(own or [write("tree.never")]):
            yield f"  {joiner if number else ' ' * len(joiner)} {path}"


def nested_dictionary(tree: Tree, glossary: Glossary = NO_LABELS) -> str:
    """{attribute: {value: subtree}}, as Python tutorials print it."""

    def pieces(node: Node) -> list[str | Node]:
        if node.is_leaf:
            answer = node.prediction
            return [repr(glossary.of_class(answer) if isinstance(answer, str) else answer)]
        split, column = node.split, node.column
        inside: list[str | Node] = []
        for branch, child in enumerate(node.children):
            own = _branch(split, column, branch)
            key: object
            if column.is_numeric:
                key = f"{own['op']} {_named_cut(split, column) or repr(split.threshold)}"
            else:
                values = tuple(map(glossary.word, own["values"]))
                key = values[0] if len(values) == 1 else values
            inside += f", {key!r}: " if branch else f"{key!r}: ", child
        return [f"{{{glossary.word(column.name)!r}: {{", *inside, "}}"]

    return _unrolled(tree.root, pieces)


def as_json(tree: Tree) -> str:
    data = tree.data

    def pieces(node: Node) -> list[str | Node]:
        fields = json.dumps(_fields(node), ensure_ascii=False)
        if node.is_leaf:
            return [fields]
        children = [piece for child in node.children for piece in (", ", child)]
        return [f'{fields[:-1]}, "children": [', *children[1:], "]}"]

    task = "regression" if data.is_regression else "classification"
    head = json.dumps({"task": task, "target": data.target.name, "classes": data.classes or None}, ensure_ascii=False)
    return f'{head[:-1]}, "tree": {_unrolled(tree.root, pieces)}}}'


def _unrolled(root: Node, pieces: Callable[[Node], list[str | Node]]) -> str:
    """Nested text without recursion, since a tree can be deeper than Python's stack."""
    written, stack = [], list[str | Node]([root])
    while stack:
        piece = stack.pop()
        if isinstance(piece, str):
            written.append(piece)
        else:
            stack += reversed(pieces(piece))
    return "".join(written)


def _fields(node: Node) -> dict[str, Any]:
    data = node.tree.data
    fields: dict[str, Any] = {"kind": "leaf", "n": node.weight, "prediction": node.prediction}
    fields |= {"mean": node.mean} if data.is_regression else {"counts": node.counts.tolist()}
    if node.is_leaf:
        return fields | {"reason": node.stop.name.lower()} | ({} if node.weight else {"empty": True})
    split, column = node.split, node.column
    fields["kind"] = {Kind.THRESHOLD: "threshold", Kind.MULTIWAY: "multiway"}.get(split.kind, "subset")
    fields["attribute"] = column.name
    if split.kind == Kind.THRESHOLD:
        fields["threshold"] = split.threshold
        if name := _named_cut(split, column):
            fields["threshold_label"] = name
    return fields | {"branches": [_branch(split, column, branch) for branch in range(split.n_branches(data))]}


def _named_cut(split: Split, column: Column) -> str | None:
    """The date or the ordered category for which a threshold stands."""
    shown = cut(split, column)
    return shown if isinstance(shown, str) else None


def _branch(split: Split, column: Column, branch: int) -> dict[str, Any]:
    if split.kind == Kind.THRESHOLD:
        return {"op": OPERATORS[split.strict][branch]}
    return {"op": "in", "values": [column.levels[at] for at in Allowed().narrowed(split, branch).categories(column)]}


def _support(leaf: Node) -> Message:
    if not leaf.tree.root.weight:
        return Message("given.uncounted")
    wrong = not leaf.tree.data.is_regression and leaf.errors > 1e-9
    if not wrong:
        return size_of(leaf)
    key = "tree.weight_and_errors" if leaf.tree.data.has_proportions else "tree.rows_and_errors"
    return Message(key, count=count(leaf.weight), errors=count(leaf.errors))
