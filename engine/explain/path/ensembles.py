"""Many trees: forests on the noisy disc, and boosting on Li Hang's two examples."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...learn.ensembles.adaboost import grow_adaboost
from ...learn.ensembles.forest import Forest, grow_forest
from ...learn.ensembles.gradient import grow_gradient
from ...learn.ensembles.growing import losses_by_round
from ...learn.ensembles.plan import PLANS, Plan
from ...learn.evaluate import evaluate
from ...messages import Message
from ..blocks import Diagram, Grid, Line, Link, Say, Share
from ..ensembles.adaboost import Reweighting
from ..ensembles.fit import Fit
from ..ensembles.gradient import Descent
from ..ensembles.roots import about_roots
from ..ensembles.run import TRAINING, Run
from ..terms import count, given
from .cases import TEMPERATURE, WIND, dots_only, example_rows, side_by_side, tennis, trial, whole
from .overfitting import disc_errors, disc_pruning, percents, with_circle
from .screens import Chapter, Chart, Door, Facts, Scene, Screen, Series

VOTERS = range(1, 26, 2)
"""Odd, so that no vote is tied."""
TENNIS_TREES, SHOWN_TREES, SHOWN_LEVELS = 30, 3, 3
STUMPS, CORRECTIONS = 3, 6


@cache
def _tennis_forest() -> Forest:
    return grow_forest(tennis().data, Plan(rounds=TENNIS_TREES))


@cache
def _vote_chart() -> Chart:
    """On the new rows that judged the single tree."""
    single, rows, last = disc_errors().trees[-1], disc_errors().new_rows, VOTERS[-1]
    by_round = losses_by_round(grow_forest(single.data, Plan(rounds=last)), rows) / len(rows)
    errors, alone = tuple(float(by_round[voters - 1]) for voters in VOTERS), disc_errors().held_out[-1]
    lines = (
        Series(Message("path.bagging"), tuple(VOTERS), errors, (last, errors[-1], Share(errors[-1]))),
        Series(Message("path.one_tree"), (1, last), (alone, alone), (last, alone, Share(alone))),
    )
    across = tuple((size, size) for size in VOTERS[:: len(VOTERS) // 2])
    return Chart(Message("path.voters"), Message("path.new_mistakes"), across, percents(0.2, 0.25, 0.3), lines)


def resamples(place: int | None) -> Scene:
    tree, caption = _tennis_forest().trees[place or 0], Message("forest.resample", number=(place or 0) + 1)
    diagram = Diagram(tree, tuple(np.concatenate(tree.levels[:SHOWN_LEVELS]).tolist()), caption=caption, whole=True)
    facts: Facts = {"roots": about_roots(_tennis_forest()), "trees": TENNIS_TREES}
    return Scene(facts, tree=diagram, options=tuple(range(1, SHOWN_TREES + 1)))


def let_them_vote(picked: int | None) -> Scene:
    facts: Facts = {"trees": VOTERS[-1], "alone": Share(disc_errors().held_out[-1])}
    facts["pruned"] = Share(evaluate(disc_pruning().tree, disc_errors().new_rows).mean_loss)
    facts["vote"] = Share(_vote_chart().lines[0].y[-1])
    if picked is None:
        return Scene(facts, plane=with_circle(disc_errors().trees[-1]))
    return Scene(facts, figures=(_vote_chart(),), reply="reply")


def random_forest(_: int | None) -> Scene:
    return Scene(figures=(side_by_side(dots_only(trial(TEMPERATURE)), dots_only(trial(WIND))),))


def same_trees(_: int | None) -> Scene:
    return Scene(tree=whole(tennis()))


def what_is_lost(_: int | None) -> Scene:
    return Scene(figures=(_vote_chart(),))


def forests_learnt(_: int | None) -> Scene:
    return Scene(figures=(_vote_chart(),))


FORESTS = Chapter(
    (
        Screen("slide", resamples, SHOWN_TREES),
        Screen("guess", let_them_vote, 3, right=0),
        Screen("tell", random_forest),
        Screen("check", same_trees, 2, right=1),
        Screen("check", what_is_lost, 2, right=0),
        Screen("door", forests_learnt),
    ),
    Door("ensembles", "penguins", "cart", ensemble="forest"),
)


@cache
def _adaboost() -> Reweighting:
    ensemble = grow_adaboost(example_rows("lihang_adaboost"), replace(PLANS["adaboost"], rounds=STUMPS), positive=0)
    return Reweighting(ensemble, run := Run(ensemble, {}), Fit(run))


@cache
def _descent() -> Descent:
    plan = replace(PLANS["gradient"], rounds=CORRECTIONS, max_depth=1, rate=1)
    ensemble = grow_gradient(example_rows("lihang_regression"), plan, positive=0)
    return Descent(ensemble, run := Run(ensemble, {}), Fit(run))


def _mistakes(number: int) -> Facts:
    wrong, rows = _adaboost().run.losses()[TRAINING]
    return {"wrong": count(wrong[number - 1]), "rows": count(rows[0]), "trees": number}


def one_stump(_: int | None) -> Scene:
    return Scene(_mistakes(1), plane=_adaboost().fit.after(1))


def heed_mistakes(picked: int | None) -> Scene:
    return Scene(_mistakes(1), _adaboost().picture(1, 1 if picked is None else 2), reply="reply")


def stump_after_stump(place: int | None) -> Scene:
    number = (place or 0) + 1
    plane = _adaboost().fit.after(number, _adaboost().sizes(number, number + 1))
    reply = "reply" if number < STUMPS else "all_right"
    return Scene(_mistakes(number), plane=plane, options=tuple(range(1, STUMPS + 1)), reply=reply)


def what_is_left(place: int | None) -> Scene:
    number = place or 0
    facts: Facts = {"loss": _descent().loss_line(number).value, "trees": number}
    plane = _descent().fit.after(number, with_residuals=True)
    return Scene(
        facts, plane=plane, options=tuple(range(CORRECTIONS + 1)), reply="reply" if number else "only_the_mean"
    )


def next_target(_: int | None) -> Scene:
    truth, predicted = float(_descent().run.data.y[-1]), float(_descent().scores.listed[0, -1])
    facts: Facts = {"truth": given(truth), "predicted": predicted}
    options = given(truth), truth - predicted, predicted
    return Scene(facts, plane=_descent().fit.after(0, with_residuals=True), options=options)


def side_by_side_or_in_turn(_: int | None) -> Scene:
    return Scene(plane=_descent().fit.after(CORRECTIONS))


def the_end(_: int | None) -> Scene:
    links = (
        Say(Link(Message("path.the_end.compare"), action=("door", "compare"))),
        Say(Link(Message("path.the_end.regression"), action=("door", "regression"))),
        Say(Link(Message("path.the_end.practice"), action=("page", "practice"))),
        Say(Link(Message("path.the_end.data"), action=("page", "data"))),
    )
    steps = "path.the_end.choose", "path.the_end.repeat", "path.the_end.prune", "path.the_end.predict"
    lines = tuple(Line((number, Message(step))) for number, step in enumerate(steps, 1))
    return Scene(tree=whole(tennis()), figures=(Grid(("", Message("path.the_end.method")), lines),), working=links)


BOOSTING = Chapter(
    (
        Screen("tell", one_stump),
        Screen("guess", heed_mistakes, 2, right=1),
        Screen("slide", stump_after_stump, STUMPS),
        Screen("slide", what_is_left, CORRECTIONS + 1),
        Screen("check", next_target, 3, right=1),
        Screen("check", side_by_side_or_in_turn, 2, right=0),
        Screen("door", the_end),
    ),
    Door("ensembles", "lihang_adaboost", "cart", ensemble="adaboost"),
)
