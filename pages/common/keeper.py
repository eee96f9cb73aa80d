"""The exchange with `keeper.js`, which holds a tab's lesson and the list of tables in the browser.

The browser says `hello` with all that it holds whenever it connects, and sends `tables` when the server lacks them.
Every run tells it the lesson as it now stands.
"""

import secrets
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from engine.lesson.keeping import key_of, unpack_table
from engine.lesson.lesson import Lesson
from engine.lesson.links import link_query, linked_chapter, open_link
from engine.lesson.packing import digest
from engine.lesson.saving import Plain
from engine.messages import Refusal
from engine.render.language import area

from .components import mount
from .seat import Moment, Seat


@dataclass(frozen=True)
class Hello:
    lesson: Plain | None = None
    """The tab's own or, in a new tab, the last one that the browser saw."""
    past: list[Moment] = field(default_factory=list)
    future: list[Moment] = field(default_factory=list)
    listed: dict[str, Plain] = field(default_factory=dict)
    link: str = ""
    """The address's query, unless the app itself wrote it."""


def listen(seat: Seat, page: str) -> None:
    """Queue whatever the browser has just said. A new connection has no callbacks yet, so this reads the values."""
    takers: dict[str, Callable[[Seat, Any], None]] = {
        "hello": partial(greet, page=page),
        "tables": receive_tables,
        "listed": relist,
        "refused": _note_refusal,
    }
    callbacks = {f"on_{name}_change": lambda: None for name in takers}
    said = mount("connect", key="connect", **callbacks)
    seat.actions.extend(partial(take, seat, said[name]) for name, take in takers.items() if said.get(name) is not None)


def report(seat: Seat, page: str) -> None:
    """The two parts travel apart, since a step changes only the small one."""
    lesson = seat.lesson
    data: dict[str, Any] = {"news": list(seat.news), "ticket": seat.counter.ticket, "language": lesson.style.language}
    if seat.waiting or not seat.is_taken:
        # The question is new each time, so that it is answered again if a run was cut short.
        data["question"] = {"id": secrets.token_hex(4), "tables": seat.waiting.digests if seat.waiting else None}
    else:
        data |= {"key": key_of(lesson), "lesson": seat.outline, "page": page, "query": link_query(lesson, page)}
    mount("keep", key="keep", data=data)
    moments = {"past": seat.past, "future": seat.future} if seat.is_taken else {}
    words = area("browser", lesson.style.language)
    mount("keepHistory", key="keep-history", data={"words": words, **msgspec.to_builtins(moments)})


def greet(seat: Seat, said: Plain, page: str) -> None:
    if seat.is_taken or seat.waiting:
        return
    try:
        hello = msgspec.convert(said, Hello)
    except msgspec.ValidationError:
        hello = Hello()
    seat.listed, seat.past, seat.future = hello.listed, hello.past, hello.future
    if hello.lesson:
        seat.recognise(hello.lesson)
    query = dict(parse_qsl(hello.link))
    if chapter := linked_chapter(query):
        seat.lesson = replace(seat.lesson, learning=seat.lesson.learning.at(chapter))
    if "example" not in query:
        _resume(seat, hello.lesson)
        return
    try:
        follow(seat, open_link(query, page))
    except Refusal as refusal:
        seat.refusals.append(refusal.message)
        _resume(seat, hello.lesson)


def receive_tables(seat: Seat, said: list[str]) -> None:
    if (waiting := seat.waiting) is None:
        return
    try:
        with seat.memory.reading(seat):
            tables = [unpack_table(b64decode(content)) for content in said]
            waiting.then({digest(table): table for table in tables})
    except Refusal as refusal:
        seat.refusals.append(refusal.message)
        if not seat.is_taken:
            seat.start_afresh()
    seat.waiting = None


def relist(seat: Seat, said: dict[str, Plain]) -> None:
    """Another tab has changed the list."""
    if seat.is_taken:
        seat.listed = said | {key_of(seat.lesson): seat.outline}


def _note_refusal(seat: Seat, _: object) -> None:
    seat.storage_refused = True


def _resume(seat: Seat, outline: Plain | None) -> None:
    """Or, failing that, start on the first example."""
    try:
        if outline:
            seat.resume(outline)
            return
    except Refusal as refusal:
        seat.refusals.append(refusal.message)
    seat.start()


def follow(seat: Seat, linked: Lesson) -> None:
    """A lecturer's link does not wipe a learner's work on its example: a tree built by hand, practice and new rows."""
    own = seat.last_settings(key_of(linked))
    rounds = {key: each for key, each in own.rounds.items() if key not in linked.rounds} | linked.rounds
    style = replace(linked.style, language=seat.lesson.style.language)
    lesson = replace(linked, style=style, moves=linked.moves or own.moves, rounds=rounds)
    if (left := seat.listed.get(key_of(linked), {})).get("new_rows"):
        seat.fetch(left, lambda old, _: seat.open(replace(lesson, new_rows=old.new_rows)))
    else:
        seat.open(lesson)
