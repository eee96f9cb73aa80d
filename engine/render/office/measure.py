"""How much room text takes, in points. Office lays a file out only when it is opened, so this errs on the wide side."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import ImageFont

from ..layout import FONTS
from .runs import Run, Runs

FONT_FILE = FONTS / "NotoSansCJKsc-Regular-GBK.otf"
"""Its Latin letters are about as wide as Arial's, and a character that it lacks counts as a full square."""
LEADING = 1.25
SCRIPT = 0.7
SPACE = 0.28

# A line may break after a space or a Chinese character, but not before a closing mark.
_WORD = re.compile(r"(?:[\u2e80-\uffff]|[^ \u2e80-\uffff]+)[，。、；：？！）”]* *| +")
# Office sets Chinese characters a little apart from others, and may count a class's sign among them.
_CHANGE_OF_SCRIPT = re.compile(r"[\u25a0-\uffff](?=[^\u25a0-\uffff])|[^\u25a0-\uffff](?=[\u25a0-\uffff])")


class Extent(NamedTuple):
    width: float
    height: float


@lru_cache(4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text) * size


def width_of(runs: Runs, size: float) -> float:
    letters = sum(text_width(run.text, size * SCRIPT if run.script else size, run.bold) for run in runs)
    return letters + size * SPACE * len(_CHANGE_OF_SCRIPT.findall("".join(run.text for run in runs)))


def longest_word(runs: Runs, size: float) -> float:
    return max((width_of(word, size) for word in _words(runs)), default=0)


def wrapped(runs: Runs, size: float, room: float) -> Extent:
    """A word that is longer than a line is broken anywhere."""
    lines, used, widest, before = 1, 0.0, 0.0, ""
    for word in _words(runs):
        whole = width_of(word, size) + (size * SPACE if _CHANGE_OF_SCRIPT.search(before + word[0].text[0]) else 0)
        before = word[-1].text[-1]
        gap = text_width(" ", size) if word[-1].text.endswith(" ") else 0
        if used and used + whole - gap > room + 0.01:
            lines, used = lines + 1, 0
        used += whole
        while used - gap > room + 0.01:
            lines, used, widest = lines + 1, used - max(room - size, room / 2), room
        widest = max(widest, used - gap)
    return Extent(widest, lines * size * LEADING)


def shortened(runs: Runs, size: float, room: float, lines: int = 1) -> Runs:
    """As much as fits in so many lines, with … for the rest."""

    def fits(some: Runs) -> bool:
        return wrapped(some, size, room).height <= lines * size * LEADING

    if fits(runs):
        return runs
    least, most = 0, sum(len(run.text) for run in runs)
    while least < most:
        middle = (least + most + 1) // 2
        least, most = (middle, most) if fits(_beginning(runs, middle)) else (least, middle - 1)
    return _beginning(runs, least)


def _beginning(runs: Runs, length: int) -> Runs:
    kept = []
    for run in runs:
        if length > 0:
            kept.append(replace(run, text=run.text[:length]))
        length -= len(run.text)
    return *kept, replace(runs[-1], text="…", script="")


def _words(runs: Runs) -> Iterator[Runs]:
    """A word may change its look on the way, as a class's name does after its sign."""
    word: list[Run] = []
    for run in runs:
        for piece in _WORD.findall(run.text):
            if word and (word[-1].text.endswith(" ") or word[-1].text[-1] >= "\u2e80"):
                yield tuple(word)
                word = []
            word.append(Run(piece, run.bold, run.colour, run.script))
    if word:
        yield tuple(word)


@lru_cache(8192)
def _advance(character: str, bold: bool) -> float:
    if character in " \xa0":
        return SPACE
    if character >= "\u2e80":
        return 1
    return _font().getlength(character) / 1000 * (1.1 if character.isupper() else 1.02) * (1.07 if bold else 1)


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILE, 1000)
