"""Results as Markdown tables."""

from collections.abc import Iterable

Line = tuple[str, ...]


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def print_table(header: Line, *parts: Iterable[Line]) -> None:
    for part in ([header, ("---",) * len(header)], *parts):
        for line in part:
            print("|", " | ".join(line), "|", flush=True)
    print()
