"""Rounds of questions for typed counts and for a given tree, where there are no rows to look at."""

from dataclasses import replace

import numpy as np

from ..explain.blocks import Diagram, Equation, Say
from ..explain.counted import CountedSteps
from ..explain.folding import visible
from ..explain.sorting import node_picture
from ..explain.terms import Symbol, Term, count, omitted
from ..explain.working import WRITTEN_BRANCHES
from ..learn.criteria import total
from ..learn.prune.pruning import Pruning
from ..learn.tree import Tree
from ..messages import Message
from .calculation import Goal, Lines
from .deciding import winner_question
from .finished_tree import prune_question
from .marking import NumberAnswer
from .question import Question, unfinished
from .scoring import impurity_question, score_question
from .slips import Rewrites, instead, slips_of

SPLITS_ASKED = 3


def counted_questions(steps: CountedSteps) -> list[Question]:
    """Under each criterion: the node, the first split a line at a time, the others in one go, and the winner."""
    asked: list[Question] = []
    known: Lines = ()
    by_ratio = steps.contests[-1]
    for contest in sorted(steps.contests, key=lambda each: each.node.tree.recipe.impurity != steps.recipe.impurity):
        if contest is not by_ratio:
            node = impurity_question(contest)
            asked.append(
                replace(node, picture=node_picture(contest.node, contest.rows, scored=False)).with_counts_told()
            )
            known += node.lines
        usable = [] if contest.node.is_leaf else sorted(contest.contenders)
        short = [split for split in usable if len(steps.working(contest, split).taken) <= WRITTEN_BRANCHES]
        goals: list[Goal] = ["split_information", "gain_ratio"] if contest is by_ratio else ["after", "gain"]
        for split in short[:SPLITS_ASKED]:
            for goal in goals if split == short[0] else goals[1:]:
                asked.append(score_question(contest, split, goal, known).with_counts_told())
                known += asked[-1].lines
        if len(usable) > 1:
            asked.append(winner_question(contest))
    return [replace(question, rows=()) for question in asked]


def tree_questions(pruning: Pruning) -> list[Question]:
    """The tree's error rate, and decisions to cut and to keep where it has both."""
    asked = [_error_question(pruning.full)]
    for seed in range(6):
        question = prune_question(pruning, np.random.default_rng(seed))
        if question and all(question.where != other.where for other in asked):
            asked.append(question)
    return asked


def error_rate(tree: Tree) -> Equation:
    """The leaves' errors over all the rows."""
    leaves = [node for node in tree if node.is_leaf]
    parts: list[Term] = [count(leaf.errors) for leaf in leaves[:WRITTEN_BRANCHES]]
    if rest := leaves[WRITTEN_BRANCHES:]:
        parts.append(omitted(sum(leaf.errors for leaf in rest)))
    return Equation(Symbol("tree_error"), total(parts) / count(tree.root.weight))


def _error_question(tree: Tree) -> Question:
    line, filled = error_rate(tree), [node for node in tree if node.is_leaf and node.weight]

    def rewrites() -> Rewrites:
        yield "accuracy_for_error", instead(line, 1 - line.term)
        if len(filled) <= WRITTEN_BRANCHES:
            rates = (count(leaf.errors) / count(leaf.weight) for leaf in filled)
            yield "averaged", instead(line, total(rates) / count(len(filled)))
            majority = (count(leaf.weight - leaf.counts[: tree.answerable].max()) for leaf in filled)
            yield "majority_for_label", instead(line, total(majority) / count(tree.root.weight))

    shown = visible(tree)
    is_readable = len(shown) == tree.n_nodes and len(tree.data.classes) <= 3 and not (tree.summary.tally % 1).any()
    return Question(
        skill="tree_error",
        ask=Message("given.ask_error"),
        answer=NumberAnswer((line,), slips_of((line,), rewrites())),
        facts=() if is_readable else (unfinished(line),),
        formula=(Say(Message("given.error_rule")),),
        substitution=(unfinished(line),),
        solution=(line,),
        diagram=Diagram(tree, shown),
    )
