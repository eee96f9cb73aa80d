"""Letting rows that took no part in growing decide which splits stay."""

import numpy as np

from ..data.dataset import Dataset, Floats
from .classify import descend, predict
from .evaluate import losses
from .recipe import TOLERANCE
from .rows import Rows
from .steps import Step
from .tree import Tree


def reduced_error(tree: Tree, validation: Dataset, cut_on_tie: bool = False) -> list[Step]:
    """Deepest first, a subtree becomes a leaf if that lowers the validation loss: errors, or the squared error."""
    trial = _Trial(tree, validation, predict(tree, validation.values))
    says: dict[int, Floats] = {}  # what each settled subtree adds to the answers of its rows
    steps = []
    for level in tree.levels[::-1]:
        for node in level[tree.children.count[level] > 0].tolist():
            as_leaf, as_subtree = trial.as_leaf(node), trial.one_level_down(node, says)
            kept, cut = trial.loss, trial.loss_with(node, as_leaf - as_subtree)
            collapse = cut <= kept * (1 + TOLERANCE) if cut_on_tie else cut < kept * (1 - TOLERANCE)
            steps.append(Step(node, "collapse" if collapse else "keep", kept, cut))
            says[node] = as_leaf if collapse else as_subtree
            if collapse:
                trial.adopt(node, as_leaf - as_subtree)
    return steps


def pre_pruning(tree: Tree, validation: Dataset) -> list[Step]:
    """From the root down, a node is split only if that split alone lowers the validation loss."""
    trial = _Trial(tree, validation, np.tile(tree.answers[0], (len(validation), 1)))
    steps, queue = [], [tree.root]
    for node in queue:
        if not node.is_leaf:
            change = trial.one_level_down(node.index, {}) - trial.as_leaf(node.index)
            kept, cut = trial.loss_with(node.index, change), trial.loss
            better = kept < cut * (1 - TOLERANCE)
            steps.append(Step(node.index, "keep" if better else "collapse", kept, cut))
            if better:
                trial.adopt(node.index, change)
                queue += node.children
    return steps


class _Trial:
    """The validation rows' current answers. A change at one node touches only the rows that reach it."""

    def __init__(self, tree: Tree, validation: Dataset, answers: Floats) -> None:
        self.tree, self.y, self.answers = tree, validation.y, answers
        self.losses = losses(tree, answers, self.y)
        self.loss = float(self.losses.sum())
        self._rows = {node: own for rows in descend(tree, validation.values) for node, own in rows.by_node().items()}
        self._nobody = Rows.at_root(0)

    def rows(self, node: int) -> Rows:
        return self._rows.get(node, self._nobody)

    def as_leaf(self, node: int) -> Floats:
        part: Floats = self.rows(node).weight[:, None] * self.tree.answers[node]
        return part

    def one_level_down(self, node: int, says: dict[int, Floats]) -> Floats:
        """What the children add to the answers of the node's rows: as leaves, unless `says` knows better."""
        row = self.rows(node).row
        part = np.zeros((len(row), self.answers.shape[1]))
        for child in (child.index for child in self.tree[node].children if child.index in self._rows):
            part[row.searchsorted(self.rows(child).row)] += says.pop(child) if child in says else self.as_leaf(child)
        return part

    def loss_with(self, node: int, change: Floats) -> float:
        row = self.rows(node).row
        if not len(row):
            return self.loss
        return self.loss + float((losses(self.tree, self.answers[row] + change, self.y[row]) - self.losses[row]).sum())

    def adopt(self, node: int, change: Floats) -> None:
        row = self.rows(node).row
        self.loss = self.loss_with(node, change)
        self.answers[row] += change
        self.losses[row] = losses(self.tree, self.answers[row], self.y[row])
