"""A board's frames, and its plain steps, which come over HTTP: a run of Streamlit would cost several times as much."""

import gzip
import json
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from engine.lesson.views import Manner
from engine.render.frames import Frame

MOST_FRAMES = 12
TIME_FOR_SPARE_FRAMES = 0.02
TIME_IN_A_CROWD = 0.002
"""While others wait, there is time only for frames that are ready, and the board does not come back for the rest."""

_waiting: set[object] = set()


@dataclass(frozen=True)
class Position:
    """Where a browser's board is, and what it lacks. See `host.js`."""

    deck: str
    step: int
    moves: int
    manner: Manner
    wanted: list[int]
    scenes: list[str]


@dataclass(eq=False)
class Feed:
    """A board as one run left it. It changes no lesson: the next run takes it away, and acts on its last move."""

    deck: str
    steps: range
    frame_of: Callable[[int], Frame]
    moves: int
    """How many the run had heard of."""
    on_move: Callable[[Position], object]
    last_move: Position | None = None

    def note(self, position: Position) -> None:
        if position.moves > self.moves:
            self.moves, self.last_move = position.moves, position

    def answer(self, position: Position) -> bytes:
        """JSON in gzip. Streamlit would compress it on the one thread that every request must pass."""
        sent = json.dumps(self.frames(position.wanted, position.scenes), ensure_ascii=False)
        return gzip.compress(sent.encode(), compresslevel=1, mtime=0)

    def frames(self, wanted: Iterable[int], scenes_there: Collection[str]) -> dict[str, Any]:
        """The first that is wanted, and as many more as there is time for."""
        numbers = [number for number in wanted if number in self.steps][:MOST_FRAMES]
        frames, start = dict[int, Frame](), time.monotonic()
        _waiting.add(turn := object())
        try:
            for number in numbers:
                allowed = TIME_IN_A_CROWD if len(_waiting) > 1 else TIME_FOR_SPARE_FRAMES
                if frames and time.monotonic() > start + allowed:
                    break
                frames[number] = self.frame_of(number)
            is_crowded = len(_waiting) > 1
        finally:
            _waiting.remove(turn)
        scenes = {key: scene for each in frames.values() for key, scene in each.scenes.items()}
        return {
            "frames": {number: each.data for number, each in frames.items()},
            "scenes": {key: scene for key, scene in scenes.items() if key not in scenes_there},
            "unfinished": len(frames) < len(numbers) and not is_crowded,
        }
