"""Trees grown on resamples disagree."""

from collections import Counter

from ...data.dataset import Dataset
from ...learn.ensembles.forest import Forest
from ...learn.splits import Kind, Split
from ...messages import Message
from ..blocks import Inline
from ..names import branch_label, condition, some_of

LISTED_ROOTS = 4


def about_roots(forest: Forest) -> Message:
    """Whether the trees differ in their first attribute, or else in how they divide it, or in neither."""
    data, roots = forest.data, [tree.root.split if tree.depth else None for tree in forest.trees]
    names = Counter[Inline](
        data.attributes[split.attribute].name if split else Message("forest.no_split") for split in roots
    )
    if len(names) > 1:
        return Message("forest.roots_differ", count=len(roots), roots=_tallied(names))
    splits = [split for split in roots if split]
    alike = {_essence(split): split for split in splits}
    tests = Counter(_spelt_out(data, alike[_essence(split)]) for split in splits)
    if len(tests) > 1:
        return Message("forest.roots_divide", count=len(roots), name=next(iter(names)), roots=_tallied(tests))
    return Message("forest.roots_agree", count=len(roots), test=next(iter(tests)))


def _essence(split: Split) -> float | frozenset[frozenset[int]]:
    """What two tests of one attribute have in common if they are the same test."""
    if split.kind == Kind.THRESHOLD:
        return split.threshold
    return frozenset(frozenset(split.categories(branch)) for branch in (0, 1))


def _spelt_out(data: Dataset, split: Split) -> Inline:
    """A test as its edges have it. Both groups are named, since a resample can lack a value."""
    if split.kind == Kind.THRESHOLD:
        return condition(data, split, 0)
    first, second = (branch_label(data, split, branch) for branch in (0, 1))
    return Message("forest.groups", name=data.attributes[split.attribute].name, first=first, second=second)


def _tallied(counts: Counter[Inline]) -> Inline:
    roots = tuple(Message("forest.root", name=name, count=count) for name, count in counts.most_common())
    return some_of(roots, LISTED_ROOTS)
