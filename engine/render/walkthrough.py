"""Decks as one HTML file that steps through them on the app's own board, with no server and no network."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..explain.blocks import Deck, Inline
from ..messages import Message
from .frames import asset, board_script, board_styles, board_words, frame
from .html import HtmlWriter
from .html_document import html_page
from .style import Style


@dataclass(frozen=True)
class Chapter:
    name: str
    """The app's page for it, which also names it in the address."""
    deck: Deck
    layout: Literal["steps", "tree", "pair"]
    first: int = 0
    subject: "Inline | None" = None
    """What its steps are about, if none of them says so. Slides give it under the chapter's name."""


def walkthrough(title: Message, chapters: Sequence[Chapter], style: Style) -> str:
    write, scenes = HtmlWriter(style), dict[str, dict[str, Any]]()

    def packed(chapter: Chapter) -> dict[str, Any]:
        """A drawing is stored once, though a click on its nodes leads elsewhere in each chapter."""
        frames = {step: frame(chapter.deck, step, style) for step in range(chapter.first, len(chapter.deck))}
        own = {key: scene for each in frames.values() for key, scene in each.scenes.items()}
        scenes.update({key: {"html": scene["html"], "rows": scene.get("rows")} for key, scene in own.items()})
        return {
            "name": chapter.name,
            "layout": chapter.layout,
            "first": chapter.first,
            "length": len(chapter.deck),
            "frames": {step: each.data for step, each in frames.items()},
            "clicks": {key: scene.get("steps") for key, scene in own.items()},
        }

    data = {"chapters": list(map(packed, chapters)), "scenes": scenes, "words": board_words(style)}
    # Only "</script" and "<!--" can end or derail a script element, and neither survives this.
    literal = (
        json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("</", "<\\/").replace("<!", "\\u003c!")
    )
    tabs = "".join(
        f'<a href="#{chapter.name}-{chapter.first + 1}">{write(f"app.{chapter.name}")}</a>' for chapter in chapters
    )
    body = (
        f"<style>\n{board_styles()}{asset('walkthrough.css')}</style>\n"
        f'<header class="ct ct-top"><h1>{write.message(title)}</h1><nav>{tabs}</nav>'
        f'<button type="button" id="theme">{write("export.theme")}</button></header>\n'
        f"<noscript>{write('export.needs_script')}</noscript><main></main>\n"
        f'<script type="application/json" id="lesson">{literal}</script>\n'
        f'<script type="module">\n{board_script()}{asset("printing.js", "walkthrough.js")}</script>'
    )
    return html_page(title, style, body)
