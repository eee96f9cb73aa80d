"""What the server does by itself: it gets ready, lets go of what nobody uses, and gives that memory back."""

import asyncio
import ctypes
import gc
import logging
import platform
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import psutil
import pyarrow

from . import files, internals
from .memory import MEMORY
from .results import MEGABYTE

SWEEP_EVERY = 20
WORTH_COLLECTING = 100 * MEGABYTE
"""Collecting garbage holds everyone up for a moment, so it waits until the process has grown by this much."""
OPEN_FILES = 10_000
YOUNG_OBJECTS = 10_000
"""Made between two small collections. At Python's 700, much of a frame's scaffolding lives on to burden large ones."""
TURN_SECONDS = 0.0002
"""How long one thread may keep Python to itself. A step waits for dozens of turns while long work goes on."""


class Sweeper:
    def __init__(self) -> None:
        self.size = 0

    def sweep(self) -> None:
        internals.forget_closed_tabs()
        # Trees refer to themselves through what they remember, so only the collector frees them.
        if MEMORY.expire() or _size() > self.size + WORTH_COLLECTING:
            gc.collect()
            pyarrow.default_memory_pool().release_unused()
            if platform.libc_ver()[0] == "glibc":  # which otherwise keeps freed memory for itself
                ctypes.CDLL(None).malloc_trim(0)
            self.size = _size()

    async def keep_sweeping(self, every: float = SWEEP_EVERY) -> None:
        while True:
            await asyncio.sleep(every)
            try:
                self.sweep()
            except Exception:
                logging.getLogger(__name__).exception("A sweep failed. The next one will try again.")


@asynccontextmanager
async def upkeep(warm_up: Callable[[], None], _app: object) -> AsyncIterator[None]:
    internals.keep_uploads_off_the_disk()
    allow_many_connections()
    await asyncio.gather(asyncio.to_thread(files.prepare), asyncio.to_thread(warm_up))
    gc.freeze()  # what is here before any learner stays for good, so the collector need not go through it
    gc.set_threshold(YOUNG_OBJECTS)
    sys.setswitchinterval(TURN_SECONDS)
    task = asyncio.create_task(Sweeper().keep_sweeping())
    yield
    task.cancel()


def allow_many_connections() -> None:
    """Each tab takes five or more open files, and a program usually starts with room for 1,024, or on macOS 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < OPEN_FILES else OPEN_FILES, most))


def _size() -> int:
    return int(psutil.Process().memory_info().rss)
