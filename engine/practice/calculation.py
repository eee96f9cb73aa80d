"""A calculation is a few equations, each using the results of earlier ones. The last is the answer."""

from collections.abc import Callable
from dataclasses import replace
from operator import is_not
from typing import Literal

from ..explain.blocks import Equation
from ..explain.terms import OPERATIONS, Term
from ..explain.working import WRITTEN_BRANCHES, Working

Lines = tuple[Equation, ...]
Goal = Literal["after", "gain", "split_information", "gain_ratio"]
Rewrite = Callable[[Equation], Term | None]
"""What someone writes in place of a line's working, or None if they get that line right."""


def lines_for(working: Working, goal: Goal) -> Lines:
    """The way from a test's counts to one of its scores."""
    if goal == "split_information":
        return (working.split_information(),)
    branches = (working.branch_impurity(branch) for branch in working.taken[:WRITTEN_BRANCHES])
    lines: Lines = *branches, working.after()
    if goal != "after":
        lines = working.before(), *lines, working.gain()
    if goal == "gain_ratio":
        lines = *lines, working.split_information(), working.gain_ratio()
    return lines


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each of its parts changed, from the inside out, and its value worked out again."""
    if term.operands:
        operands = tuple(rebuilt(operand, change) for operand in term.operands)
        if any(map(is_not, operands, term.operands)):  # a slip leaves most parts alone
            term = replace(term, value=OPERATIONS[term.kind](*(each.value for each in operands)), operands=operands)
    return change(term)


def carried_through(lines: Lines, rewrite: Rewrite) -> Lines:
    """The calculation of someone who rewrites some lines, and goes on correctly from what they got."""
    results: dict[Term, Term] = {}
    theirs = []
    for line in lines:
        own = replace(line, term=rebuilt(line.term, lambda part: results.get(part, part)))
        theirs.append(replace(own, term=rewrite(own) or own.term))
        results[line.result] = theirs[-1].result
    return tuple(theirs)
