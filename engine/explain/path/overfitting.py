"""Overfitting and pruning, on the noisy disc."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...data.dataset import Dataset, Floats
from ...learn.classify import descend
from ...learn.evaluate import evaluate
from ...learn.experiments import DISC_MIDDLE, DISC_RADIUS, TRAINING_ROWS, Overfitting, noisy_disc
from ...learn.prune.pruning import Pruner, Pruning
from ...learn.rows import Rows
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Grid, Inline, Line, Plane, Share, Sorting, Tray
from ..grow.plane import MARGIN, plane_of
from ..names import labels, prediction
from ..terms import count
from .cases import dots_of, side_by_side, whole
from .screens import Chapter, Chart, Door, Facts, Scene, Screen, Series

NOISES = 0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4
USUAL = NOISES.index(0.15)
SIZES = 9
HARM = 0.01
"""A full tree that errs on so many more of the held-out rows than the best one is said to overfit."""


@cache
def disc_errors(level: int = USUAL) -> Overfitting:
    return Overfitting.at(NOISES[level])


def _boxes(tree: Tree) -> Plane:
    """The axes have no meaning, and so no names."""
    plane = plane_of(whole(tree), most_points=TRAINING_ROWS)
    assert plane
    return replace(plane, axes=("", ""))


def _on_the_plane(tree: Tree, values: Floats) -> Floats:
    """A column for each point, on the scale of the tree's training rows."""
    own = tree.data.values
    places: Floats = MARGIN + (1 - 2 * MARGIN) * (values - own.min(axis=1)[:, None]) / np.ptp(own, axis=1)[:, None]
    return places


def with_circle(tree: Tree) -> Plane:
    middle_and_edge = np.array([[DISC_MIDDLE, DISC_MIDDLE + DISC_RADIUS]] * 2)
    (across, right), (up, top) = _on_the_plane(tree, middle_and_edge).tolist()
    return replace(_boxes(tree), ring=(across, up, right - across, top - up))


def _error_chart(errors: Overfitting, place: int) -> Chart:
    def line(name: Message, shares: list[float], label: Inline) -> Series:
        return Series(name, tuple(errors.leaves), tuple(shares), (errors.leaves[place], shares[place], label))

    lines = (
        line(Message("path.new_rows"), errors.held_out, Share(errors.held_out[place])),
        line(Message("path.training_rows"), errors.training, ""),
    )
    across = tuple((leaves, leaves) for leaves in (1, errors.leaves[-1] // 2, errors.leaves[-1]))
    return Chart(Message("path.leaves"), Message("path.mistakes"), across, percents(0, 0.25, 0.5), lines)


def percents(*shares: float) -> tuple[tuple[float, Inline], ...]:
    return tuple((share, Message("path.percent", number=round(100 * share))) for share in shares)


def _standing(errors: Overfitting, place: int) -> Facts:
    shares = {"training": Share(errors.training[place]), "error": Share(errors.held_out[place])}
    return {"leaves": errors.leaves[place], **shares}


def _noise() -> Inline:
    return percents(NOISES[USUAL])[0][1]


def a_circle(_: int | None) -> Scene:
    tree = disc_errors(NOISES.index(0)).trees[0]
    outside, inside = labels(tree.data)
    facts: Facts = {"rows": TRAINING_ROWS, "inside": inside, "outside": outside}
    return Scene(facts, plane=replace(with_circle(tree), boxes=()))


def wrong_marks(_: int | None) -> Scene:
    facts: Facts = {"rows": TRAINING_ROWS, "flipped": disc_errors().flipped, "noise": _noise()}
    return Scene(facts, plane=replace(with_circle(disc_errors().trees[0]), boxes=()))


def perfect_score(_: int | None) -> Scene:
    return Scene({"leaves": disc_errors().leaves[-1]}, plane=with_circle(disc_errors().trees[-1]))


def new_dots(_: int | None) -> Scene:
    errors = disc_errors()
    facts: Facts = {"rows": len(errors.new_rows), "noise": _noise(), "error": Share(errors.held_out[-1])}
    tree, some = errors.trees[-1], errors.new_rows.take(np.arange(TRAINING_ROWS))
    across, up = _on_the_plane(tree, some.values).tolist()
    return Scene(facts, plane=replace(with_circle(tree), points=tuple(zip(across, up, some.y.tolist(), strict=True))))


def tree_size(place: int | None) -> Scene:
    errors = disc_errors()
    last = len(errors.leaves) - 1
    smaller = np.linspace(0, errors.best, SIZES // 2, endpoint=False)
    places = np.append(smaller, np.linspace(errors.best, last, SIZES - len(smaller))).round().astype(int).tolist()
    here = places[place or 0]
    reply = "small" if here < errors.best else "best" if here == errors.best else "large"
    figures, options = (_error_chart(errors, here),), tuple(errors.leaves[each] for each in places)
    return Scene(
        _standing(errors, here), plane=_boxes(errors.trees[here]), figures=figures, options=options, reply=reply
    )


def noise_scene(errors: Overfitting) -> Scene:
    case = "harmful" if errors.held_out[-1] - errors.held_out[errors.best] >= HARM else "harmless"
    best: Facts = {"best_leaves": errors.leaves[errors.best], "best": Share(errors.held_out[errors.best])}
    facts: Facts = {**_standing(errors, -1), **best, "flipped": errors.flipped}
    return Scene(facts, plane=_boxes(errors.trees[-1]), figures=(_error_chart(errors, -1),), reply=case)


def more_noise(place: int | None) -> Scene:
    return replace(noise_scene(disc_errors(place or 0)), options=tuple(label for _, label in percents(*NOISES)))


def _validation() -> Dataset:
    return noisy_disc(TRAINING_ROWS, NOISES[USUAL], seed=1)


@cache
def disc_pruning() -> Pruning:
    return Pruning(disc_errors().trees[-1], Pruner("reduced-error", cut_on_tie=True), _validation())


def three_jobs(_: int | None) -> Scene:
    lines = (
        Line((Message("path.jobs.training"), TRAINING_ROWS, Message("path.jobs.training_job"))),
        Line((Message("path.jobs.validation"), len(_validation()), Message("path.jobs.validation_job"))),
        Line((Message("path.jobs.new"), len(disc_errors().new_rows), Message("path.jobs.new_job"))),
    )
    header = Message("path.jobs.rows"), Message("path.jobs.count"), Message("path.jobs.job")
    return Scene(figures=(Grid(header, lines),))


def _at_a_split(node: Node, data: Dataset, name: Message) -> tuple[Sorting, list[list[int]]]:
    """Some rows in the two leaves of a node, and their class counts there. The leaves are drawn equally wide."""
    passed = Rows.join(list(descend(node.tree, data.values)))
    counts = [
        np.bincount(data.y[passed.row[passed.node == leaf.index]], minlength=2).tolist() for leaf in node.children
    ]
    trays = tuple(
        Tray("", dots_of(own), count(1), answer=Message("path.says", answer=prediction(leaf)))
        for leaf, own in zip(node.children, counts, strict=True)
    )
    return Sorting(Tray(name, (), count(np.sum(counts))), trays), counts


def keep_or_cut(_: int | None) -> Scene:
    """On the lowest split whose removal helps most."""
    tree, steps = disc_pruning().full, disc_pruning().steps
    lowest = (step for step in steps if all(child.is_leaf for child in tree[step.node].children))
    node = tree[max(lowest, key=lambda each: each.kept - each.cut).node]
    training, _counts = _at_a_split(node, tree.data, Message("path.jobs.training"))
    validation, counts = _at_a_split(node, _validation(), Message("path.jobs.validation"))
    kept = sum(sum(own) - own[leaf.label] for leaf, own in zip(node.children, counts, strict=True))
    cut = sum(sum(own) - own[node.label] for own in counts)
    facts: Facts = {"kept": kept, "cut": cut, "answer": prediction(node)}
    return Scene(facts, figures=(side_by_side(training, validation),), reply="reply")


def prune_it_all(picked: int | None) -> Scene:
    full, pruned, rows = disc_pruning().full, disc_pruning().tree, disc_errors().new_rows
    before, after = (Share(evaluate(tree, rows).mean_loss) for tree in (full, pruned))
    facts: Facts = {"full": full.n_leaves, "leaves": pruned.n_leaves, "before": before, "after": after}
    return Scene(facts, plane=with_circle(full if picked is None else pruned), reply="reply")


def which_tree(_: int | None) -> Scene:
    errors = disc_errors()
    places = 0, errors.best, len(errors.leaves) - 1
    options = tuple(Message("path.tree_of", count=errors.leaves[place]) for place in places)
    facts: Facts = {letter: Share(errors.held_out[place]) for letter, place in zip("abc", places, strict=True)}
    chart = _error_chart(errors, 0)
    across = tuple((errors.leaves[place], errors.leaves[place]) for place in places)
    chart = replace(chart, x_ticks=across, lines=tuple(line._replace(mark=None) for line in chart.lines))
    return Scene(facts, figures=(chart,), options=options)


def why_other_rows(_: int | None) -> Scene:
    return Scene(figures=(_error_chart(disc_errors(), -1),))


def pruning_learnt(_: int | None) -> Scene:
    return Scene(plane=with_circle(disc_pruning().tree))


PRUNING = Chapter(
    (
        Screen("tell", a_circle),
        Screen("tell", wrong_marks),
        Screen("tell", perfect_score),
        Screen("guess", new_dots, 3, right=2),
        Screen("slide", tree_size, SIZES, start=2),
        Screen("slide", more_noise, len(NOISES), start=USUAL),
        Screen("tell", three_jobs),
        Screen("guess", keep_or_cut, 2, right=1),
        Screen("guess", prune_it_all, 2, right=0),
        Screen("check", which_tree, 3, right=1),
        Screen("check", why_other_rows, 3, right=0),
        Screen("door", pruning_learnt),
    ),
    Door("prune", "watermelon_2_0_split", "id3"),
)
