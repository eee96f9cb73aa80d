"""What the engine has to say, as keys that a renderer puts into the learner's language."""

from typing import Any


class Message:
    """A key of `render/wording` and the values for its blanks. Strings among them are users' text, never markup."""

    __slots__ = ("args", "key")

    def __init__(self, key: str, /, **args: Any) -> None:
        self.key = key
        self.args = args

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.key, self.args) == (other.key, other.args)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Message({self.key!r}, **{self.args!r})"


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and the mend."""

    def __init__(self, key: str, /, **args: Any) -> None:
        self.message = Message(key, **args)
        super().__init__(self.message)
