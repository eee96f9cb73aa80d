"""Learn: the path from nothing, on its own examples whatever table is loaded."""

from dataclasses import replace
from typing import Any

import msgspec

from engine.explain.path.course import DOORS, PLACES
from engine.lesson.learning import Learning
from engine.lesson.lesson import Lesson
from engine.render.path import contents, path_frame
from pages.common import state
from pages.common.board import mount_board
from pages.common.keeper import follow
from pages.common.shell import go_to


def note(position: dict[str, Any]) -> None:
    state.update(learning=msgspec.convert(position["learning"], Learning))


def open_door(name: str) -> None:
    """As a lecturer's link would, but in the learner's own notation."""
    door, own = DOORS[name], state.lesson()
    lesson = Lesson.of_example(door.example)
    lesson = lesson if lesson.preset == door.preset else lesson.with_preset(door.preset)
    if door.ensemble:
        lesson = replace(lesson, ensemble=lesson.usual_plan(door.ensemble))
    if door.step is not None:
        study = state.seat().study(lesson)
        lesson = replace(lesson, steps={door.page: study.growth.steps_of(study.tree.at(door.node).index)[door.step]})
    follow(state.seat(), replace(lesson, style=own.style, other_forms=own.other_forms, manner=own.manner))
    go_to(door.page)


def leave(event: dict[str, Any]) -> None:
    kind, name = event["action"]
    if kind == "door":
        open_door(name)
    else:
        go_to(name)


learning, language = state.lesson().learning, state.lesson().style.language
mount_board(
    "learn",
    f"path {language}",
    range(len(PLACES)),
    learning.step,
    lambda step: path_frame(step, language),
    note,
    leave,
    component="path",
    layout="path",
    contents=contents(language),
    answers=learning.answers,
)
