"""One browser tab's place at the server: its lesson, the lessons before it, and the tables that its browser lists.

The browser keeps all of this (see `keeper.py`), and brings it back whenever it connects.
"""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from engine.data.choices import Choices
from engine.data.table import Table
from engine.learn.grow import OnProgress
from engine.lesson.keeping import filled_in, key_of, outline_of, own_tables, read_outline, stubs_in
from engine.lesson.lesson import TABLES, Lesson, Settings
from engine.lesson.packing import digest
from engine.lesson.saving import Plain
from engine.lesson.study import Study
from engine.messages import Message, Refusal
from pages.server.counter import Counter
from pages.server.memory import MEMORY, Holding, Memory

FIRST_EXAMPLE = "buys_computer"
UNDO_STEPS = 20
SMALL_CELLS = 200_000
"""Tables that another process can copy and work on without room in the budget."""
NEWS_KEPT = 6
"""News is repeated, since a run may be cut short before the browser sees it."""

Watch = Callable[[Callable[[OnProgress | None], Any]], Any]
"""Does some work, and may show its progress."""
Arrival = Callable[[Lesson, Choices], object]
"""Takes a lesson whose tables have been fetched, with what was decided about them."""


@dataclass(frozen=True)
class Moment:
    """A lesson that Undo or Redo leads to."""

    key: str
    outline: Plain
    is_edit: bool = False
    """Whether it and the lesson next to it are one table of the list, before and after an edit."""


@dataclass(frozen=True)
class Wait:
    """Tables that the server lacks, and what to do once the browser has answered."""

    digests: tuple[str, ...]
    then: Callable[[dict[str, Table]], object]


@dataclass(eq=False)
class Seat:
    lesson: Lesson
    is_taken: bool = False
    """Whether the browser has said which lesson is its own. Until then, `lesson` only gives the language."""
    listed: dict[str, Plain] = field(default_factory=dict)
    """Every table's last lesson, as an outline, by `key_of`."""
    past: list[Moment] = field(default_factory=list)
    future: list[Moment] = field(default_factory=list)
    waiting: Wait | None = None
    storage_refused: bool = False
    news: deque[Plain] = field(default_factory=lambda: deque(maxlen=NEWS_KEPT))
    """What the browser is to do once, numbered."""
    actions: deque[Callable[[], object]] = field(default_factory=deque)
    """What the learner has done, waiting to be carried out."""
    refusals: list[Message] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)
    counter: Counter = field(default_factory=Counter)
    memory: Memory = MEMORY
    watch: Watch = lambda work: work(None)

    def __post_init__(self) -> None:
        self._holding, self._outline = self.memory.examples, (self.lesson, Plain())

    @property
    def outline(self) -> Plain:
        if self._outline[0] is not self.lesson or not self._outline[1]:
            self._outline = self.lesson, outline_of(self.study())
        return self._outline[1]

    @property
    def has_company(self) -> bool:
        """Whether others are likely to ask for the same steps: of an example, or of a table that they have open too."""
        return self._holding is self.memory.examples or self._holding.learners > 1

    @property
    def has_small_tables(self) -> bool:
        return self._holding.cells <= SMALL_CELLS

    def study(self, lesson: Lesson | None = None, holding: Holding | None = None) -> Study:
        """Of the seat's lesson, or of one derived from it, whose results are then kept in the same place."""
        place = holding or self._holding
        return Study(
            lesson or self.lesson,
            lambda key, work: self.memory.remember(place, key, partial(self.watch, work)),
            shows_labels=True,
        )

    def last_settings(self, key: str) -> Settings:
        """Those of a listed table. For any other, or if they cannot be read, the defaults."""
        with suppress(KeyError, Refusal):
            return read_outline(self.listed[key]).settings
        return Settings()

    def keep(self, new: Lesson) -> None:
        """A change to the present lesson, or an edit of its tables. If it is refused, nothing changes."""
        old, was = self.lesson, self._moment()
        is_edit = key_of(new) != was.key and not old.example
        if _work(new) == _work(old):
            self.lesson = new
        elif key_of(new) != was.key and key_of(new) in self.listed:
            self.open(new)  # the edit gives a table that is listed already, with work of its own
        else:
            self._sit(new, replacing=is_edit)
            self._note(replace(was, is_edit=is_edit))

    def open(self, new: Lesson, decided: Choices | None = None) -> None:
        """Another table, or another lesson on one. If the list held a different one for it, Undo leads there first."""
        was = self._moment() if self.is_taken else None
        displaced = was.outline if was and was.key == key_of(new) else self.listed.get(key_of(new))
        self._sit(new, decided)
        if was and was.key != key_of(self.lesson):
            self._note(was)
        if displaced and _plain_work(displaced) != _plain_work(self.outline):
            self._note(Moment(key_of(self.lesson), displaced))

    def turn_to(self, key: str, fresh: Lesson | None = None) -> None:
        """A table as it was left. `fresh` is its lesson if it has not been opened before; an example needs none."""
        was, here = self._moment(), self.lesson

        def arrive(lesson: Lesson, decided: Choices | None = None) -> None:
            self._sit(replace(lesson, **_habits_of(here)), decided)
            self._note(was)

        if key == was.key:
            return
        if key in self.listed:
            self.fetch(self.listed[key], arrive, *own_tables(fresh).values() if fresh else ())
        else:
            arrive(fresh or Lesson.of_example(key))

    def resume(self, outline: Plain) -> None:
        self.fetch(outline, self._sit)

    def start(self) -> None:
        """Open the first example as it was left or, if that cannot be had, as it comes."""
        here = _habits_of(self.lesson)
        try:
            self.fetch(self.listed[FIRST_EXAMPLE], lambda lesson, decided: self._sit(replace(lesson, **here), decided))
        except (KeyError, Refusal):
            self.start_afresh()

    def start_afresh(self) -> None:
        self._sit(replace(Lesson.of_example(FIRST_EXAMPLE), **_habits_of(self.lesson)))

    def recognise(self, outline: Plain) -> None:
        """Take a lesson's language and progress on the path, which hold before it is open, and in its place."""
        with suppress(Refusal):
            settings = read_outline(outline).settings
            self.lesson = replace(self.lesson, style=settings.style, learning=settings.learning)

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def remove(self, key: str) -> None:
        """Take a table off the list for good. If it is the open one, the first example is opened."""
        gone = self.outline if key == key_of(self.lesson) else self.listed.get(key, {})
        self.listed.pop(key, None)
        if key == key_of(self.lesson):
            self.is_taken = False
            self.memory.hold(self, None)
            self.start()
        self.past, self.future = [], []
        self.tell("remove", key=key)
        self.memory.forget(_digests(gone))

    def forget_everything(self) -> None:
        outlines = [self.outline, *self.listed.values(), *(each.outline for each in self.past + self.future)]
        self.memory.hold(self, None)
        self.memory.forget({each for outline in outlines for each in _digests(outline)})
        self.listed, self.past, self.future, self.is_taken = {}, [], [], False
        self.lesson = replace(Lesson.of_example(FIRST_EXAMPLE), style=self.lesson.style)
        self._holding = self.memory.examples
        self.counter.close()
        self.tell("forget")

    def leave(self) -> None:
        """The tab is closed or cut off."""
        self.memory.hold(self, None)
        self.counter.close()

    def tell(self, kind: str, **facts: Any) -> None:
        self.news.append({"number": self.news[-1]["number"] + 1 if self.news else 1, "kind": kind, **facts})

    def fetch(
        self, plain: Plain, arrive: Arrival, *at_hand: Table, if_gone: Callable[[], object] = lambda: None
    ) -> None:
        """Fill an outline in, now if the server has its tables, or else when the browser has sent them."""
        outline = read_outline(plain)
        stubs = stubs_in(outline).values()
        found = {stub.digest: self.memory.table(stub.digest) for stub in stubs}
        found |= {digest(each): each for each in at_hand}

        def then(sent: dict[str, Table]) -> None:
            try:
                lesson, decided = filled_in(outline, (found | sent).get)
            except Refusal:
                if_gone()
                raise
            arrive(lesson, decided)
            if outline.new_rows and lesson.new_rows is None:
                self.remarks.append(Message("keep.rows_gone", name=outline.new_rows.name))

        if lacking := tuple(stub.digest for stub in stubs if stub.fits and found[stub.digest] is None):
            self.waiting = Wait(lacking, then)
        else:
            then({})

    def _travel(self, source: list[Moment], way_back: list[Moment]) -> None:
        if not source:
            return
        moment, was, here = source[-1], self._moment(), self.lesson

        def arrive(lesson: Lesson, decided: Choices) -> None:
            place: dict[str, Any] = {"page": here.page, "manner": here.manner}
            if moment.key == was.key or moment.is_edit:
                place |= {"rounds": here.rounds, "views": replace(here.views, build=lesson.views.build)}
            else:
                place["rounds"] = self.last_settings(moment.key).rounds or lesson.rounds
            style = replace(lesson.style, language=here.style.language)
            self._sit(replace(lesson, style=style, **place), decided, replacing=moment.is_edit)
            source.pop()
            way_back.append(replace(was, is_edit=moment.is_edit))

        self.fetch(moment.outline, arrive, if_gone=source.pop)  # or the steps behind it could never be reached

    def _sit(self, lesson: Lesson, decided: Choices | None = None, replacing: bool = False) -> None:
        """All that can be refused or interrupted comes first, so that the seat changes wholly or not at all."""
        lesson = replace(lesson, learning=self.lesson.learning)  # it is the learner's, whatever the table
        key, old_key = key_of(lesson), key_of(self.lesson)
        with self.memory.admitting(self, lesson, replacing or key == old_key) as (admitted, holding):
            study = self.study(admitted, holding)
            study = (study.honouring(decided) if decided else study).fitted()
            outline, was = outline_of(study), self.outline if self.is_taken else {}
            self.memory.hold(self, holding, replacing)
        if self.is_taken and key != old_key:
            if replacing:
                self.listed.pop(old_key, None)
                self.tell("replace", key=old_key)
            else:
                self.listed[old_key] = was
                self.tell("leave", key=old_key, lesson=was)
        self.lesson, self._holding, self._outline, self.is_taken = study.lesson, holding, (study.lesson, outline), True
        self.listed[key], self.counter.tables = outline, holding.tables

    def _moment(self) -> Moment:
        return Moment(key_of(self.lesson), self.outline)

    def _note(self, moment: Moment) -> None:
        self.past[:] = [*self.past, moment][-UNDO_STEPS:]
        self.future.clear()


_PLACE = "page", "steps", "views", "rounds", "manner", "learning"
"""Where the learner is. Undo is for the rest: the tables and the settings."""


def _work(lesson: Lesson) -> dict[str, Any]:
    work = {name: value for name, value in vars(lesson).items() if name not in _PLACE}
    return work | {"style": replace(lesson.style, language="en")}


def _plain_work(outline: Plain) -> object:
    """Through JSON, as one outline may have been to the browser and the other not."""
    settings = outline.get("settings", {})
    kept = {name: value for name, value in settings.items() if name not in (*_PLACE, "style", "other_forms")}
    return json.loads(json.dumps([kept, outline.get("new_rows")]))


def _habits_of(lesson: Lesson) -> dict[str, Any]:
    """What stays with the learner from table to table."""
    return {"style": lesson.style, "other_forms": lesson.other_forms, "page": lesson.page, "manner": lesson.manner}


def _digests(outline: Plain) -> set[str]:
    return {stub["digest"] for name in TABLES if (stub := outline.get(name))}
