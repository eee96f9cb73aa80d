"""Where a split sends the rows that lack its attribute."""

import numpy as np

from ...data.dataset import Floats
from ...learn.fast.packed import Splits
from ...learn.rows import UNKNOWN
from ...learn.splits import Kind, Split
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Block, Equation, Grid, Inline, Line, Say
from ..names import branch_label, condition
from ..row_tables import left_out
from ..terms import Symbol, count
from ..working import WRITTEN_BRANCHES, Working


def routing_blocks(working: Working) -> list[Block]:
    if not working.unknown_weight:
        return []
    if working.node.tree.recipe.missing == "fractional":
        return _divided(working)
    return surrogate_blocks(working)


def surrogates_of(node: Node) -> list[Split]:
    """Best first."""
    ranked = (splits[int(node.tree.split_of[node.index])] for splits in node.tree.surrogates())
    return [split for split in ranked if split.kind != Kind.NONE]


def surrogate_blocks(working: Working) -> list[Block]:
    """Each surrogate with its agreement, beside that of simply following the majority."""
    node, data, known = working.node, working.node.tree.data, count(working.known.weight[0])
    name, largest = working.column.name, int(working.table.weight.argmax())
    majority = working.branch_name(largest)
    surrogates = surrogates_of(node)
    if not surrogates:
        return [Say(Message("gaps.no_surrogate", attribute=name, branch=majority), "result")]
    tables = [_agreement(working, surrogate) for surrogate in surrogates]

    def line(test: Inline, branch: Inline, agreeing: float) -> Line:
        return Line((test, branch, Equation(Symbol("agreement"), count(agreeing) / known)))

    lines = []
    for surrogate, table in zip(surrogates, tables, strict=True):
        branch = surrogate.low_branch if surrogate.kind == Kind.THRESHOLD else min(side for _, side in surrogate.sides)
        lines.append(line(condition(data, surrogate, branch), working.branch_name(branch), np.trace(table)))
    lines.append(line(Message("gaps.majority"), majority, working.table.weight[largest]))
    header = Message("gaps.surrogate"), Message("gaps.stands_for", attribute=name), ""
    return [
        Say(Message("gaps.surrogates", attribute=name), "rule"),
        Grid(header, tuple(lines)),
        _agreement_grid(working, surrogates[0], tables[0]),
    ]


def _agreement(working: Working, surrogate: Split) -> Floats:
    """Rows by the surrogate's branch (down) and the primary's (across)."""
    rows, size = working.rows, len(working.table.weight)
    own = Splits.of(surrogate).branch(np.zeros_like(rows.row), working.node.tree.seen.values, rows.row)
    both = (own != UNKNOWN) & (working.branch != UNKNOWN)
    cells = np.bincount(own[both] * size + working.branch[both], rows.weight[both], size**2)
    return cells.astype(float).reshape(size, size)


def _agreement_grid(working: Working, surrogate: Split, table: Floats) -> Grid:
    data, across = working.node.tree.data, working.taken[:WRITTEN_BRANCHES]
    lines = (
        Line((branch_label(data, surrogate, branch), *map(count, table[branch, across])))
        for branch in np.flatnonzero(table.any(axis=1))[:WRITTEN_BRANCHES].tolist()
    )
    header = data.attributes[surrogate.attribute].name, *(condition(data, working.split, branch) for branch in across)
    return Grid(header, tuple(lines), caption=Message("gaps.agreement_table"), role="aside")


def _divided(working: Working) -> list[Block]:
    known, unknown = count(working.known.weight[0]), count(working.unknown_weight)

    def line(branch: int) -> Line:
        own = count(working.table.weight[branch])
        name = working.branch_name(branch)
        return Line((name, own / known, Equation(Symbol("weight", name), own + own / known * unknown)))

    name = working.column.name
    lines = *map(line, working.taken[:WRITTEN_BRANCHES]), *left_out(len(working.taken) - WRITTEN_BRANCHES)
    return [
        Say(Message("gaps.divided", attribute=name, count=int((working.branch == UNKNOWN).sum())), "rule"),
        Grid((name, Message("gaps.share"), Message("gaps.weight_passed")), lines),
    ]
