"""Results worth keeping, and about how much memory each takes. The sizes were measured on tables of 100,000 rows."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import AbstractContextManager
from typing import Any
from weakref import WeakValueDictionary

import msgspec
import pandas as pd

from engine.data.prepare import NewRows, Prepared
from engine.explain.ensembles.account import Account
from engine.explain.ensembles.run import Run
from engine.explain.prune.pruning import PruningSteps
from engine.learn.tree import Tree
from engine.render.frames import Frame

MEGABYTE = 2**20
PREPARED_BYTES_A_CELL = 8
TREE_BYTES_A_CELL = 26
"""For the sorted rows that explaining its root leaves behind."""
SCENE_BYTES = 8_000
"""A frame's share of a drawing, which the frames around it have too."""
ALWAYS_KEPT = 4
"""The rows, the tree, its pruning and one more, whatever their size, so that a step never regrows its tree."""


class Results:
    """A cache that several threads may use, and that drops what has gone unused longest."""

    def __init__(self) -> None:
        self.size = self._frames_size = 0
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, AbstractContextManager[Any]] = WeakValueDictionary()
        self._lock = threading.Lock()

    def turn_for(self, key: Hashable) -> AbstractContextManager[Any]:
        """Of all who ask for one result at the same time, the first works it out and the others wait for it."""
        with self._lock:
            return self._turns.setdefault(key, threading.RLock())

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def put(self, key: Hashable, result: Any) -> None:
        size = rough_bytes(result)
        with self._lock:
            if key in self._kept:
                self._drop(key)
            self._kept[key] = result, size
            self.size += size
            self._frames_size += size if isinstance(result, Frame) else 0

    def trim(self, most: int) -> None:
        """Frames go first while they take over half, or a class's many would push out the trees that they are of."""
        with self._lock:
            while self.size > most and self._frames_size > most / 2:
                self._drop(next(key for key, (result, _) in self._kept.items() if isinstance(result, Frame)))
            while self.size > most and len(self._kept) > ALWAYS_KEPT:
                self._drop(next(iter(self._kept)))

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
            self.size = self._frames_size = 0

    def _drop(self, key: Hashable) -> None:
        result, size = self._kept.pop(key)
        self.size -= size
        self._frames_size -= size if isinstance(result, Frame) else 0


def rough_bytes(result: object) -> int:
    match result:
        case Prepared():
            parts = (part for part in (result.train, result.validation, result.test) if part is not None)
            return 20_000 + sum(part.values.nbytes + part.y.nbytes + part.row_numbers.nbytes for part in parts)
        case NewRows():
            return 20_000 + result.values.nbytes + result.unseen.nbytes
        case pd.DataFrame():
            return 20_000 + int(result.memory_usage().sum())
        case Tree():
            layouts = min(20_000 * len(result.stop), 3 * MEGABYTE // 2)
            return layouts + 200 * len(result.stop) + TREE_BYTES_A_CELL * result.seen.values.size
        case Account(run=Run(ensemble=ensemble)):
            # The trees of boosting share one table, and have a target or weights of their own.
            arrays = {id(each): each for tree in ensemble.trees for each in (tree.data.values, tree.seen.values)}
            trees = sum(50_000 + 200 * len(tree.stop) + 24 * len(tree.data) for tree in ensemble.trees)
            return trees + sum(each.nbytes for each in arrays.values())
        case PruningSteps():
            return 100_000 + 200 * len(result.pruning.full.stop)
        case Frame():
            return 2 * len(msgspec.json.encode(result.data)) + SCENE_BYTES * len(result.scenes)
        case str():
            return sys.getsizeof(result)
    return 40_000
