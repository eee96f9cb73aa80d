"""Information gain, growing a tree by it, and why gain ratio."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...data.dataset import Column, Dataset
from ...learn.grow import grow
from ...learn.recipe import ID3
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Diagram, Say, Sorting
from ..names import labels
from ..sorting import trial_picture
from ..terms import count
from ..working import Working
from .cases import (
    HUMIDITY,
    OUTLOOK,
    RAIN,
    SUNNY,
    TEMPERATURE,
    WIND,
    alone,
    attribute_names,
    average_bits,
    bits,
    bits_each,
    dots_only,
    example_rows,
    group,
    imagined_split,
    impurity,
    side_by_side,
    sum_of,
    tennis,
    trial,
    whole,
)
from .screens import Bars, Chapter, Door, Facts, Scene, Screen


def _with_bars(working: Working) -> Sorting:
    """Each branch's entropy, and nothing yet of what they come to."""
    picture = trial_picture(working)
    return replace(picture, node=replace(picture.node, impurity=None), caption=Message("path.bars"))


def _gains(*workings: Working) -> Bars:
    return Bars(Message("path.gain_bars"), tuple((each.column.name, each.gain().value) for each in workings))


def _trials(node: Node) -> list[Working]:
    return [trial(attribute, node) for attribute in range(len(node.tree.data.attributes))]


def lowest_branch(picked: int | None) -> Scene:
    working = trial(OUTLOOK)
    picture = dots_only(working) if picked is None else _with_bars(working)
    facts: Facts = {"mixed": working.branch_impurity(SUNNY).result}
    return Scene(facts, picture, options=tennis().data.attributes[OUTLOOK].levels)


def one_number(_: int | None) -> Scene:
    working = trial(OUTLOOK)
    return Scene(picture=_with_bars(working), working=(sum_of(working.after().term),))


def what_is_gained(_: int | None) -> Scene:
    working = trial(OUTLOOK)
    facts: Facts = {"before": working.before().result, "after": working.after().result}
    return Scene(facts, trial_picture(working), working=(sum_of(working.gain().term),))


def score_them_all(picked: int | None) -> Scene:
    if picked is None:
        return Scene(picture=alone(tennis().root, scored=True), options=attribute_names())
    workings = _trials(tennis().root)
    own = workings[picked]
    facts: Facts = {"attribute": own.column.name, "gain": own.gain().result}
    return Scene(facts, trial_picture(own), figures=(_gains(*workings),), options=attribute_names())


def work_out_a_gain(picked: int | None) -> Scene:
    working = trial(HUMIDITY)
    before, after, gain = working.before().result, working.after().result, working.gain().result
    picture = _with_bars(working) if picked is None else trial_picture(working)
    facts: Facts = {"before": before, "after": after, "gain": gain}
    return Scene(facts, picture, options=(after, gain, (before + after).value))


def perfect_split(_: int | None) -> Scene:
    stayed, played = tennis().root.counts.astype(int).tolist()
    picture = imagined_split((stayed, 0), (0, played))
    entropy = trial(OUTLOOK).before().result
    return Scene({"entropy": entropy}, picture, options=(0, 1, entropy))


def gain_learnt(_: int | None) -> Scene:
    return Scene(picture=trial_picture(trial(OUTLOOK)))


GAIN = Chapter(
    (
        Screen("guess", lowest_branch, 3, right=1),
        Screen("guess", one_number, 3, right=2),
        Screen("tell", what_is_gained),
        Screen("try", score_them_all, 4),
        Screen("check", work_out_a_gain, 3, right=1),
        Screen("check", perfect_split, 3, right=2),
        Screen("door", gain_learnt),
    ),
    Door("grow", "play_tennis", "id3", step=1 + OUTLOOK),
)


def _grown(n_splits: int) -> Diagram:
    """The tennis tree after so many splits."""
    tree = tennis()
    inner = tree.inner.tolist()
    made, pending = inner[:n_splits], inner[n_splits:]
    hidden = [node for node in tree.nodes[1:].tolist() if tree.parent[node] not in made]
    return whole(tree, hidden=hidden, pending=pending)


def finished_branch(picked: int | None) -> Scene:
    options = tennis().data.attributes[OUTLOOK].levels
    if picked is None:
        return Scene(picture=dots_only(trial(OUTLOOK)), options=options)
    return Scene(tree=_grown(1), options=options)


def ask_again(picked: int | None) -> Scene:
    node = tennis().at((SUNNY,))
    workings = [trial(attribute, node) for attribute in (TEMPERATURE, HUMIDITY, WIND)]
    if picked is None:
        figures = (side_by_side(*map(dots_only, workings)),)
        return Scene(
            {"days": count(node.weight)}, figures=figures, options=tuple(each.column.name for each in workings)
        )
    facts: Facts = {"days": count(node.weight), "gain": workings[picked].gain().result}
    picture = trial_picture(workings[picked])
    return Scene(facts, picture, figures=(_gains(*workings),), options=tuple(each.column.name for each in workings))


def grow_it(place: int | None) -> Scene:
    n_splits, inner = place or 0, tennis().inner
    options = tuple(range(len(inner) + 1))
    if not n_splits:
        return Scene(tree=_grown(0), options=options, reply="start")
    node = tennis()[inner[n_splits - 1]]
    working = trial(node.split.attribute, node)
    facts: Facts = {"attribute": working.column.name, "gain": working.gain().result, "days": count(node.weight)}
    tree = replace(_grown(n_splits), focus=node.index)
    return Scene(facts, tree=tree, options=options, reply="end" if n_splits == len(inner) else "reply")


def whose_rows(_: int | None) -> Scene:
    node = tennis().at((RAIN,))
    facts: Facts = {"days": count(node.weight), "all": count(tennis().root.weight)}
    return Scene(facts, tree=replace(_grown(2), focus=node.index))


def nothing_to_ask(_: int | None) -> Scene:
    return Scene(picture=group((1, 2)), options=(*labels(tennis().data), Message("path.split_again")))


def already_pure(_: int | None) -> Scene:
    return Scene(picture=alone(tennis().at((RAIN,)).children[0]))


def growing_learnt(_: int | None) -> Scene:
    return Scene(tree=whole(tennis()))


GROWING = Chapter(
    (
        Screen("guess", finished_branch, 3, right=1),
        Screen("guess", ask_again, 3, right=1),
        Screen("slide", grow_it, 4),
        Screen("guess", nothing_to_ask, 3, right=1),
        Screen("check", whose_rows, 2, right=1),
        Screen("check", already_pure, 2, right=1),
        Screen("door", growing_learnt),
    ),
    Door("grow", "play_tennis", "id3", node=(SUNNY,), step=0),
)


def _numbered(data: Dataset, name: str) -> list[Working]:
    """The trials at the root once the row number has joined as the last attribute, with one row to a value."""
    column = Column(name, tuple(map(str, data.row_numbers.tolist())))
    data = replace(data, attributes=(*data.attributes, column), values=np.vstack([data.values, np.arange(len(data))]))
    return _trials(grow(data, replace(ID3, max_depth=0)).root)


@cache
def _with_day() -> list[Working]:
    return _numbered(tennis().data, "day_number")


@cache
def _with_passenger() -> tuple[Working, Working]:
    """The Titanic's best attribute, and its row number."""
    *own, number = _numbered(example_rows("titanic"), "passenger_number")
    return max(own, key=lambda each: each.gain().value), number


def day_number(picked: int | None) -> Scene:
    number = _with_day()[-1]
    facts: Facts = {"gain": number.gain().result, "outlook": trial(OUTLOOK).gain().result}
    return Scene(facts, dots_only(number), figures=() if picked is None else (_gains(*_with_day()),))


def tomorrow(_: int | None) -> Scene:
    return Scene({"next": len(tennis().data) + 1}, dots_only(_with_day()[-1]))


def price_of_branches(_: int | None) -> Scene:
    number = _with_day()[-1]
    branches = len(number.taken)
    options = 1, number.split_information().result, branches
    return Scene({"branches": branches}, dots_only(number), options=options, working=(sum_of(bits(branches)),))


def uneven_branches(_: int | None) -> Scene:
    working = trial(OUTLOOK)
    sizes = working.table.weight.astype(int).tolist()
    news = (bits_each(working.branch_name(branch), size, sum(sizes)) for branch, size in enumerate(sizes))
    return Scene(picture=dots_only(working), working=(*news, sum_of(average_bits(sizes))))


def _prices(*workings: Working) -> Bars:
    return Bars(
        Message("path.price_bars"), tuple((each.column.name, each.split_information().value) for each in workings)
    )


def _ratios(*workings: Working) -> Bars:
    return Bars(Message("path.ratio_bars"), tuple((each.column.name, each.gain_ratio().value) for each in workings))


def _divisions(*workings: Working) -> tuple[Say, ...]:
    return tuple(
        Say(Message("path.named_sum", name=each.column.name, sum=sum_of(each.gain_ratio().term).message), "result")
        for each in workings
    )


def divide_by_it(_: int | None) -> Scene:
    rivals = _with_day()[OUTLOOK], _with_day()[-1]
    figures = _gains(*rivals), _prices(*rivals), _ratios(*rivals)
    return Scene({"days": len(tennis().data)}, figures=figures, working=_divisions(*rivals))


def a_larger_table(picked: int | None) -> Scene:
    rivals = _with_passenger()
    figures = _gains(*rivals), _prices(*rivals), *(() if picked is None else (_ratios(*rivals),))
    facts: Facts = {"rows": count(rivals[0].node.weight)}
    options = tuple(each.column.name for each in rivals)
    return Scene(facts, figures=figures, options=options, reply="reply", working=_divisions(*rivals))


def flattered(_: int | None) -> Scene:
    return Scene(picture=dots_only(_with_day()[-1]))


def equal_gains(_: int | None) -> Scene:
    few, many = ((4, 0), (0, 4)), ((2, 0), (2, 0), (0, 2), (0, 2))
    figure = side_by_side(imagined_split(*few, name="A"), imagined_split(*many, name="B"))
    return Scene({"gain": impurity((4, 4)).result}, figures=(figure,))


def ratio_learnt(_: int | None) -> Scene:
    return Scene(figures=(_ratios(*_trials(tennis().root)),))


RATIO = Chapter(
    (
        Screen("guess", day_number, 3, right=2),
        Screen("guess", tomorrow, 3, right=2),
        Screen("guess", price_of_branches, 3, right=1),
        Screen("tell", uneven_branches),
        Screen("tell", divide_by_it),
        Screen("guess", a_larger_table, 2, right=0),
        Screen("check", flattered, 3, right=1),
        Screen("check", equal_gains, 3, right=0),
        Screen("door", ratio_learnt),
    ),
    Door("grow", "play_tennis", "c45", step=-1),
)
