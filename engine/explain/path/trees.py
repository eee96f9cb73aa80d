"""What a tree is, and which question to ask first."""

from dataclasses import replace

from ...learn.rows import Rows
from ...messages import Message
from ..blocks import Inline, Sorting
from ..names import labels
from ..row_tables import rows_grid
from ..terms import count
from ..working import Working
from .cases import (
    HUMIDITY,
    OUTLOOK,
    PLAY,
    alone,
    attribute_names,
    day,
    day_grid,
    dots_only,
    imagined_split,
    journey,
    lettered,
    side_by_side,
    tennis,
    trial,
    whole,
)
from .screens import Chapter, Door, Facts, Scene, Screen

SUNNY_DAY = "Sunny", "Cool", "High", "Strong"
TO_THE_END = 9
"""More questions than the tennis tree has."""


def diary(_: int | None) -> Scene:
    root, data = tennis().root, tennis().data
    facts: Facts = {"days": len(data), "played": count(root.counts[PLAY])}
    return Scene(facts, alone(root), figures=(rows_grid(data, Rows.of(data)),), options=labels(data))


def _sent(values: tuple[str, ...], depth: int, options: tuple[Inline, ...]) -> Scene:
    return Scene(tree=journey(day(*values), depth), figures=(day_grid(day(*values)),), options=options)


def first_turn(picked: int | None) -> Scene:
    return _sent(SUNNY_DAY, 0 if picked is None else 1, tennis().data.attributes[OUTLOOK].levels)


def last_turn(picked: int | None) -> Scene:
    return _sent(SUNNY_DAY, 1 if picked is None else TO_THE_END, labels(tennis().data))


def rainy_day(picked: int | None) -> Scene:
    return _sent(("Rain", "Hot", "High", "Weak"), 0 if picked is None else TO_THE_END, labels(tennis().data))


def never_asked(_: int | None) -> Scene:
    return Scene(tree=whole(tennis()), options=attribute_names())


def tree_learnt(_: int | None) -> Scene:
    return Scene(tree=whole(tennis()))


TREE = Chapter(
    (
        Screen("guess", diary, 2, right=1),
        Screen("guess", first_turn, 3, right=0),
        Screen("guess", last_turn, 2, right=0),
        Screen("check", rainy_day, 2, right=1),
        Screen("check", never_asked, 4, right=1),
        Screen("door", tree_learnt),
    ),
    Door("classify", "play_tennis", "id3"),
)


def ask_one(picked: int | None) -> Scene:
    if picked is None:
        return Scene(picture=alone(tennis().root), options=attribute_names())
    working = trial(picked)
    facts: Facts = {"attribute": working.column.name, "branches": len(working.taken)}
    return Scene(facts, dots_only(working), options=attribute_names())


def best_by_eye(_: int | None) -> Scene:
    pictures = (dots_only(trial(attribute)) for attribute in range(len(attribute_names())))
    return Scene(figures=(side_by_side(*pictures),), options=attribute_names())


def _with_majorities(working: Working) -> Sorting:
    picture, names = dots_only(working), labels(tennis().data)
    answers = (Message("path.says", answer=names[label]) for label in working.table.tally.argmax(axis=0).tolist())
    trays = (replace(tray, answer=answer) for tray, answer in zip(picture.branches, answers, strict=True))
    return replace(picture, branches=tuple(trays))


def count_mistakes(_: int | None) -> Scene:
    rivals = trial(OUTLOOK), trial(HUMIDITY)
    outlook, humidity = (count(working.table.errors.sum()) for working in rivals)
    figure = side_by_side(*map(_with_majorities, rivals))
    return Scene({"outlook": outlook, "humidity": humidity}, figures=(figure,), reply="reply")


def which_is_pure(_: int | None) -> Scene:
    return Scene(figures=(lettered((1, 7), (3, 3), (3, 0)),), options=tuple("ABC"))


def useless_split(_: int | None) -> Scene:
    return Scene(picture=imagined_split((2, 2), (4, 4)))


def question_learnt(_: int | None) -> Scene:
    return Scene(picture=dots_only(trial(OUTLOOK)))


QUESTION = Chapter(
    (
        Screen("try", ask_one, 4),
        Screen("guess", best_by_eye, 4, right=0),
        Screen("guess", count_mistakes, 3, right=2),
        Screen("check", which_is_pure, 3, right=2),
        Screen("check", useless_split, 3, right=1),
        Screen("door", question_learnt),
    ),
    Door("build", "play_tennis", "id3"),
)
