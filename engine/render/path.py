"""The path's screens as frames for `assets/path.js`. A frame brings every reply, so an answer needs no server."""

import re
from dataclasses import replace
from functools import cache
from html import escape
from typing import Any

from ..explain.blocks import Block, Deck, Slide
from ..explain.path.course import CHAPTERS, PLACES, Place, Showing, showing
from ..explain.path.screens import Bars, Chart, Pairs
from .charts import bars_html, chart_html, pairs_html
from .frames import Frame, frame
from .glossary import Glossary
from .language import area
from .screen import ScreenWriter
from .style import LabelledStyle, Language, Style
from .writer import Writer

DECIMALS = 2


def path_style(language: Language) -> Style:
    """The same whatever table is loaded, and with as few digits as tell the path's numbers apart."""
    labels = {key.removeprefix("labels."): word for key, word in area("path", language).items() if "labels." in key}
    return LabelledStyle(language, decimals=DECIMALS, labels=Glossary(f"path {language}", labels))


class _Alone(tuple[Slide], Deck):
    """A deck of one slide, in whose tree a click leads nowhere."""


@cache
def path_frame(step: int, language: Language) -> Frame:
    """`replies` has, for each option, the parts that differ once it is picked."""
    place, style = PLACES[step], path_style(language)
    unanswered, *answered = (_frame(place, picked, style) for picked in (None, *range(place.screen.n_options)))
    scenes = {key: scene for each in (unanswered, *answered) for key, scene in each.scenes.items()}
    data = unanswered.data
    replies = [
        {part: own for part, own in each.data.items() if own != data[part] and part != "scenes"} for each in answered
    ]
    return Frame(data | {"replies": replies, "scenes": list(scenes), "earlier": step - 1, "later": step + 1}, scenes)


@cache
def contents(language: Language) -> dict[str, Any]:
    """What the chapter list and the marking need of every screen."""
    write = Writer(path_style(language))
    screens = [
        place._asdict() | {part: getattr(place.screen, part) for part in ("name", "kind", "right", "start")}
        for place in PLACES
    ]
    chapters = {name: write(f"path.chapters.{name}") for name in CHAPTERS}
    return {"screens": screens, "chapters": chapters, "words": area("path_board", language)}


def _frame(place: Place, picked: int | None, style: Style) -> Frame:
    shown, write = showing(place, picked), ScreenWriter(style)
    scene = shown.scene
    slide = Slide(
        shown.title, shown.lead, (scene.tree,) if scene.tree else (), picture=scene.picture, plane=scene.plane
    )
    plain = frame(_Alone((slide,)), 0, style)
    parts = {
        "body": plain.data["body"],
        "aside": "".join(_figure(each, write) for each in scene.figures),
        "control": _control(place, shown, write),
        "reply": _reply(place, picked, shown, write),
    }
    return replace(plain, data=plain.data | {name: _with_definitions(html) for name, html in parts.items()})


def _figure(figure: "Block | Chart | Bars | Pairs", write: ScreenWriter) -> str:
    match figure:
        case Chart():
            return chart_html(figure, write)
        case Bars():
            return bars_html(figure, write)
        case Pairs():
            return pairs_html(figure, write)
    return write.block(figure)


def _control(place: Place, shown: Showing, write: ScreenWriter) -> str:
    if not shown.options:
        return ""
    with write.nested():
        ask, options = write.inline(shown.ask or ""), list(map(write.inline, shown.options))
    if place.screen.kind == "slide":
        readings = "".join(f"<span hidden>{option}</span>" for option in options)
        slider = f'<input type="range" max="{len(options) - 1}">'
        return f'<label><b>{ask}</b> <span class="ct-reading">{readings}</span>{slider}</label>'
    buttons = "".join(
        f'<button type="button" data-option="{number}"><kbd aria-hidden="true"></kbd><span>{option}</span></button>'
        for number, option in enumerate(options)
    )
    name = escape(Writer(write.style).inline(shown.ask or shown.title))
    return f'{f"<b>{ask}</b>" if ask else ""}<div class="ct-options" role="group" aria-label="{name}">{buttons}</div>'


def _reply(place: Place, picked: int | None, shown: Showing, write: ScreenWriter) -> str:
    if shown.reply is None:
        return write.blocks(shown.after)
    right = place.screen.right
    mark = "" if right is None else "right" if picked == right else "wrong"
    verdict = f"<b>{write(f'path.{mark}')}</b> " if mark else ""
    return (
        f'<p class="ct-response" data-mark="{mark}">{verdict}{write.inline(shown.reply)}</p>{write.blocks(shown.after)}'
    )


def _with_definitions(html: str) -> str:
    """The wording puts a term between asterisks where it explains it."""
    return re.sub(r"\*(.+?)\*", r"<dfn>\1</dfn>", html)
