"""What a command returns if it has something to say besides its result."""

from typing import NamedTuple

from ..messages import Message


class Annotated(NamedTuple):
    """A result with notes of its own, which follow those on the training table."""

    result: str | bytes
    notes: tuple[Message, ...] = ()
