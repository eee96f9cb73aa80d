"""A tree that was written down and not grown."""

from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..data.given.outline import Branch, Outline
from .classify import recounted
from .fast.packed import Splits
from .fast.routing import Children
from .recipe import Habits, Recipe
from .rows import Rows, summarise
from .splits import Kind, Split
from .stopping import Stop
from .tree import Tree


def given_tree(outline: Outline, data: Dataset, recipe: Recipe) -> Tree:
    """Surrogates, filling in and subtree raising need the rows that grew a tree, so the recipe loses them."""
    recipe = replace(recipe, missing="fractional", habits=Habits(), picks=(), by_hand=False, pre_prune=False)
    nodes, size = outline.nodes, len(outline.nodes)
    count = np.array([len(node.children) for node in nodes])
    tests = {index: _test(node.children, data) for index, node in enumerate(nodes) if node.children}
    share, unscored = np.append(1.0, 1 / count.repeat(count)), np.full(size, np.nan)
    tree = Tree(
        data=data,
        seen=data,
        recipe=recipe.suited_to(data),
        summary=summarise(data, Rows.at_root(0), size),
        children=Children(count.cumsum() - count + 1, count),
        share=share,
        stop=np.where(count, Stop.NO, Stop.BY_HAND),
        splits=Splits.blank(size).replacing(tests),
        split_of=np.arange(size),
        gain=unscored,
        score=unscored,
        forced=count > 0,
        surrogates=tuple,
        is_given=True,
        answerable=len(outline.classes) - 1 if outline.has_untold_errors else None,
    )
    if len(data):
        tree = recounted(tree)
    labels = {index: data.classes.index(node.label) for index, node in enumerate(nodes) if node.label}
    if tree.answerable:  # they count as errors even where they outnumber every class
        labels = {int(at): int(tree.summary.tally[:-1, at].argmax()) for at in tree.inner} | labels
    return tree.labelled(labels)


def _test(branches: list[Branch], data: Dataset) -> Split:
    first = branches[0]
    attribute = data.index_of(first.attribute)
    if first.is_cut:
        # Neighbours this close have the threshold printed with all the digits that it was typed with.
        below, above = np.nextafter(first.threshold, [-np.inf, np.inf]).tolist()
        return Split(Kind.THRESHOLD, attribute, first.threshold, first.sign == "<", below, above)
    category = {name: index for index, name in enumerate(data.attributes[attribute].levels)}
    if branches[1].sign == "!=":
        return Split(Kind.ONE_VALUE, attribute, sides=((category[first.values[0]], 0),))
    if [branch.values for branch in branches] == [(name,) for name in category]:
        return Split(Kind.MULTIWAY, attribute)
    sides = ((category[value], side) for side, branch in enumerate(branches) for value in branch.values)
    return Split(Kind.SUBSET, attribute, sides=tuple(sorted(set(sides))))
