"""The server's one budget for learners' tables and all that is worked out from them.

Everything here is a cache, since browsers keep the lessons. A table is let in only with the room to work on it, and
holds that room while anyone has it open. So a newcomer may be refused, but nobody is ever put out.
"""

import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, ref

import psutil

from engine.data.limits import asking_for_room
from engine.data.table import Table
from engine.lesson.keeping import own_tables, stub_of
from engine.lesson.lesson import Lesson
from engine.lesson.packing import digest
from engine.messages import Refusal

from .results import MEGABYTE, PREPARED_BYTES_A_CELL, TREE_BYTES_A_CELL, Results

EXAMPLES_BYTES = 96 * MEGABYTE
LEARNER_BYTES = 2 * MEGABYTE
"""For the results of each learner who has a table open, however small it is."""
TEXT_BYTES_A_CELL = 12
SCRATCH_BYTES_A_CELL = 20
"""What preparing or growing takes while it lasts."""
RESULT_BYTES_A_CELL = PREPARED_BYTES_A_CELL + TREE_BYTES_A_CELL
CELLS_OF_A_ROW = 3
"""A row's number, class and weight cost about as much as so many more cells."""
LARGEST_SHARE = 0.8
"""Of the room that is free, so that one large table leaves enough for many small ones."""
SPARE_ALLOWANCES = 5
"""While there is room, results may take so many times what they were promised."""
LARGE_CELLS = 1_000_000


@dataclass(eq=False)
class Holding:
    """The tables of one lesson with their results, shared by all who have the same tables open."""

    tables: dict[str, Table]
    """By digest."""
    results: Results = field(default_factory=Results)
    learners: int = 0
    last_used: float = 0
    superseded: bool = False
    """Whether an edit or the learner's next table of such a size has taken its place, or it never opened."""

    def __post_init__(self) -> None:
        tables = self.tables.values()
        self.cells = sum(len(table) * (len(table.names) + CELLS_OF_A_ROW) for table in tables)
        self.own_bytes = sum(table.nbytes + len(table.source.content if table.source else b"") for table in tables)
        self.is_in_browser = all(stub_of(table).fits for table in tables)
        # There is scratch room for one job, and two tabs must not prepare the same table side by side.
        self.one_at_a_time: AbstractContextManager[Any] = (
            threading.RLock() if self.cells > LARGE_CELLS else nullcontext()
        )

    @property
    def allowance(self) -> int:
        return RESULT_BYTES_A_CELL * self.cells + LEARNER_BYTES * self.learners

    @property
    def promised(self) -> int:
        return self.own_bytes + SCRATCH_BYTES_A_CELL * self.cells + self.allowance

    @property
    def charge(self) -> int:
        return self.promised + max(self.results.size - self.allowance, 0)

    @property
    def may_go(self) -> bool:
        """A table that its browser cannot bring back waits for its learner as long as it is kept at all."""
        return not self.learners and (self.is_in_browser or self.superseded)


class _Trial:
    """Stands in for a learner who may yet be refused."""


class Memory:
    """A learner is any object that stands for one. It has one holding at a time, until it leaves or is collected."""

    def __init__(self, budget: int, kept_for: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.budget, self.kept_for, self._clock = budget, kept_for, clock
        self.examples = Holding({})
        self._holdings: dict[frozenset[str], Holding] = {}
        self._held: WeakKeyDictionary[object, Holding] = WeakKeyDictionary()
        self._waited_for: WeakKeyDictionary[object, ref[Holding]] = WeakKeyDictionary()
        self._reading: dict[object, int] = {}
        self._lock = threading.RLock()

    @property
    def used(self) -> int:
        with self._lock:
            return EXAMPLES_BYTES + sum(self._reading.values()) + sum(each.charge for each in self._holdings.values())

    def table(self, wanted: str) -> Table | None:
        """The table with this digest, if it is still here."""
        with self._lock:
            return next((each.tables[wanted] for each in self._holdings.values() if wanted in each.tables), None)

    @contextmanager
    def reading(self, learner: object) -> Iterator[None]:
        """Within this, a table for which there is no room is refused before it is built."""

        def make_room(cells: int) -> None:
            needed = cells * (TEXT_BYTES_A_CELL + SCRATCH_BYTES_A_CELL + RESULT_BYTES_A_CELL)
            if needed > self._reading.get(learner, 0) + MEGABYTE:
                with self._lock:
                    self._reading.pop(learner, None)
                    self._make_room(needed)
                    self._reading[learner] = needed

        try:
            with asking_for_room(make_room):
                yield
        finally:
            with self._lock:
                self._reading.pop(learner, None)

    @contextmanager
    def admitting(self, learner: object, lesson: Lesson, replacing: bool = False) -> Iterator[tuple[Lesson, Holding]]:
        """The lesson on the one copy of its tables, and their holding, to try and then `hold`. Refused without room.

        With `replacing`, it may count on the room of the learner's present tables, as an edit of them does.
        """
        tables: dict[str, Any] = {name: self.table(digest(own)) or own for name, own in own_tables(lesson).items()}
        if not tables:
            yield lesson, self.examples
            return
        by_digest = {digest(table): table for table in tables.values()}
        holding, trial = self._holdings.get(frozenset(by_digest)) or Holding(by_digest), _Trial()
        with self._lock:
            self._reading.pop(learner, None)
            if is_new := frozenset(by_digest) not in self._holdings:
                old = self._held.get(learner)
                freed = old.promised if replacing and old and old.learners == 1 else 0
                self._make_room(holding.promised + LEARNER_BYTES - freed)
            holding = self._holdings.setdefault(frozenset(by_digest), holding)
            self.hold(trial, holding)
        try:
            yield replace(lesson, **tables), holding
        finally:
            self.hold(trial, None, replacing=is_new)

    def hold(self, learner: object, holding: Holding | None, replacing: bool = False) -> None:
        """Make this the learner's holding. With None, they leave."""
        with self._lock:
            old = self._held.pop(learner, None)
            if holding and holding is not self.examples:
                self._held[learner] = holding
                holding.learners, holding.superseded = holding.learners + 1, False
                if not holding.is_in_browser:
                    self._wait_only_for(learner, holding)
            if old:
                old.learners, old.last_used = old.learners - 1, self._clock()
                if replacing and not old.learners:
                    old.superseded = True
                    old.results.clear()
                    self._shed(0)

    def remember(self, holding: Holding, key: Hashable, work: Callable[[], Any]) -> Any:
        if (result := holding.results.get(key)) is not None:
            return result
        with holding.one_at_a_time, holding.results.turn_for(key):
            if (result := holding.results.get(key)) is None:
                holding.results.put(key, result := work())
        if holding is self.examples:
            holding.results.trim(EXAMPLES_BYTES)
        elif holding.results.size > holding.allowance:
            has_room = self.used <= self.budget * LARGEST_SHARE
            holding.results.trim(holding.allowance * (SPARE_ALLOWANCES if has_room else 1))
        return result

    def forget(self, digests: set[str]) -> None:
        """Drop these tables at once, unless someone has them open."""
        self._drop(lambda holding: not digests.isdisjoint(holding.tables))

    def expire(self) -> bool:
        """Drop what nobody has had open for a while, and say whether there was any."""
        with self._lock:
            held = list(self._held.values())
            for holding in self._holdings.values():  # a learner who was collected never said goodbye
                holding.learners = held.count(holding)
            return self._drop(lambda holding: self._clock() - holding.last_used > self.kept_for)

    def _wait_only_for(self, learner: object, holding: Holding) -> None:
        """Otherwise one learner's large tables, opened one after another, would fill the server."""
        if (last := self._waited_for.get(learner)) and (earlier := last()) and earlier is not holding:
            earlier.superseded = True
        self._waited_for[learner] = ref(holding)

    def _drop(self, is_unwanted: Callable[[Holding], bool]) -> bool:
        with self._lock:
            unwanted = [key for key, each in self._holdings.items() if not each.learners and is_unwanted(each)]
            for key in unwanted:
                del self._holdings[key]
            return bool(unwanted)

    def _make_room(self, needed: int) -> None:
        if needed <= 0:
            return
        staying = sum(each.promised for each in self._holdings.values() if not each.may_go)
        free = LARGEST_SHARE * (self.budget - EXAMPLES_BYTES - sum(self._reading.values()) - staying)
        if needed > free:
            raise Refusal("keep.no_room", needed=needed // MEGABYTE + 1, free=max(int(free) // MEGABYTE, 0))
        self._shed(needed)

    def _shed(self, needed: int) -> None:
        """First the tables that nobody has open, the longest unused first, and then results beyond their allowance."""
        excess = self.used + needed - self.budget
        for key, holding in sorted(self._holdings.items(), key=lambda item: (not item[1].may_go, item[1].last_used)):
            if excess <= 0:
                return
            excess -= holding.charge
            if holding.may_go:
                del self._holdings[key]
            else:
                holding.results.trim(holding.allowance)
                excess += holding.charge


def _budget() -> int:
    """Half of the machine's memory, or of its container's, unless it is set."""
    if megabytes := os.environ.get("CHALKTREE_MEMORY_MB"):
        return int(megabytes) * MEGABYTE
    total, container = psutil.virtual_memory().total, Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (limit := container.read_text().strip()).isdigit():
        total = min(total, int(limit))
    return int(total // 2)


MEMORY = Memory(_budget(), kept_for=float(os.environ.get("CHALKTREE_KEEP_SECONDS", 1800)))
