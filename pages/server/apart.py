"""Long work on a study, in a process of its own. In a thread it would take half of the one core that a class shares."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engine.lesson.study import Study
from engine.messages import Message, Refusal

ROOT = Path(__file__).parents[2]
_places = threading.Semaphore(2)
"""Each process takes about 150 MB outside the budget."""


def made_apart(make: Callable[..., bytes], study: Study, *args: Any) -> bytes:
    """`make(study, *args)`, where `make` is a module's function. The lesson goes through a pipe, not over the disk."""
    job = pickle.dumps((make, study.lesson, study.shows_labels, args))
    with _places:
        done = subprocess.run([sys.executable, "-m", __name__], input=job, stdout=subprocess.PIPE, cwd=ROOT, check=True)
    result: bytes | Message = pickle.loads(done.stdout)
    if isinstance(result, Message):
        raise Refusal(result.key, **result.args)
    return result


def _work() -> bytes | Message:
    make, lesson, shows_labels, args = pickle.load(sys.stdin.buffer)
    try:
        return bytes(make(Study(lesson, shows_labels=shows_labels), *args))
    except Refusal as refusal:
        return refusal.message


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    pickle.dump(_work(), sys.stdout.buffer)
