"""The chapters in order, and a screen put into words."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...messages import Message
from ..blocks import Block, Inline, Link, Say
from . import cutting, ensembles, gaining, gaps, mixing, overfitting, trees
from .screens import Chapter, Door, Scene, Screen

ChapterName = Literal[
    "tree",
    "question",
    "entropy",
    "gain",
    "growing",
    "gain_ratio",
    "gini",
    "numbers",
    "pruning",
    "missing",
    "forests",
    "boosting",
]
CHAPTERS: dict[ChapterName, Chapter] = {
    "tree": trees.TREE,
    "question": trees.QUESTION,
    "entropy": mixing.MIXED,
    "gain": gaining.GAIN,
    "growing": gaining.GROWING,
    "gain_ratio": gaining.RATIO,
    "gini": mixing.TWO_WAYS,
    "numbers": cutting.NUMBERS,
    "pruning": overfitting.PRUNING,
    "missing": gaps.GAPS,
    "forests": ensembles.FORESTS,
    "boosting": ensembles.BOOSTING,
}
DOORS: dict[str, Door] = {name: chapter.door for name, chapter in CHAPTERS.items()}
DOORS["regression"] = Door("grow", "lihang_regression", "cart")
DOORS["compare"] = Door("compare", "penguins", "cart")
LETTERS = "abcd"


class Place(NamedTuple):
    chapter: ChapterName
    number: int
    """Of the screen within its chapter, from 0."""

    @property
    def screen(self) -> Screen:
        return CHAPTERS[self.chapter].screens[self.number]


PLACES = tuple(Place(name, number) for name, chapter in CHAPTERS.items() for number in range(len(chapter.screens)))


@dataclass(frozen=True)
class Showing:
    """A screen after one answer, or before any, in reading order."""

    scene: Scene
    title: Inline
    lead: tuple[Block, ...] = ()
    ask: "Inline | None" = None
    options: tuple[Inline, ...] = ()
    reply: "Inline | None" = None
    after: tuple[Block, ...] = ()


def showing(place: Place, picked: int | None = None) -> Showing:
    screen = place.screen
    if screen.kind == "slide" and picked is None:
        picked = screen.start
    scene = screen.scene(picked)

    def words(part: str) -> Message:
        return Message(f"path.{screen.name}.{part}", **scene.facts)

    title, lead, told = words("title"), (Say(words("lead")),), Say(words("told"), "rule")
    if screen.kind == "door":
        door = Say(Link(words("door"), action=("door", place.chapter)))
        return Showing(scene, title, lead, after=(door, *scene.working))
    if screen.kind == "tell":
        return Showing(scene, title, (*lead, *scene.working, told))
    options = scene.options or tuple(map(words, LETTERS[: screen.n_options]))
    reply = None
    if picked is not None:
        reply = words(scene.reply or ("reply" if screen.right is None else f"why_{LETTERS[picked]}"))
    if screen.kind == "check":
        return Showing(scene, title, options=options, reply=reply)
    return Showing(scene, title, lead, words("ask"), options, reply, (*scene.working, told) if reply else ())
