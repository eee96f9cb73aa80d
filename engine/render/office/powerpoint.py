"""Decks as a PowerPoint file: a slide for each step, with the whole explanation in the speaker's notes."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...explain.blocks import Equation, Grid, Inline, Say, Slide, with_role
from ...messages import Message
from ..meanings import symbol_meaning
from ..style import Style
from ..walkthrough import Chapter
from ..writer import Writer
from .arrange import arranged, is_for_the_board, table_slides
from .drawing import Area, Box
from .measure import LEADING, shortened, wrapped
from .package import saved
from .runs import SOFT, RunWriter, printable, styled
from .slide_xml import SlideWriter, parsed
from .theme import (
    BYLINE,
    BYLINE_SIZE,
    COVER,
    DIVIDER,
    FOOTER,
    FOOTER_SIZE,
    HEADLINE,
    HEADLINE_SIZE,
    NUMBER,
    STEP,
    TITLE,
    TITLE_SIZE,
    blank_presentation,
)

WHERE, WHERE_SIZE = Area(TITLE.left, TITLE.bottom, TITLE.width, 20), 15
SMALLEST_TITLE = 18
SLIDE_NUMBER = '<a:fld id="{C1FF6DA9-008F-8B48-92A6-B652298478BF}" type="slidenum"><a:t>%d</a:t></a:fld>'
FOOTER_INDEX, NUMBER_INDEX = 11, 12
"""Of the layouts' placeholders."""


def powerpoint(title: Message, chapters: Sequence[Chapter], style: Style, credit: str = "") -> bytes:
    show = _Show(title, style)
    show.cover(COVER, title, credit)
    for chapter in chapters:
        if len(chapters) > 1:
            show.cover(DIVIDER, Message(f"app.{chapter.name}"), chapter.subject or title)
        for step in range(chapter.first, len(chapter.deck)):
            show.step(chapter.deck[step])
    return saved(show.file, title, style)


class _Show:
    def __init__(self, title: Message, style: Style) -> None:
        self.file, self.style, self.words = blank_presentation(), style, RunWriter(style)
        self.footer = shortened(self.words.runs(title), FOOTER_SIZE, FOOTER.width)

    def cover(self, layout: str, headline: Inline, byline: Inline) -> None:
        page, write = self._added(layout)
        title, below = page.placeholders
        self._fill(title, headline, HEADLINE, HEADLINE_SIZE, write)
        if byline:
            self._fill(below, byline, BYLINE, BYLINE_SIZE, write)
        else:
            below.element.getparent().remove(below.element)

    def step(self, slide: Slide) -> None:
        notes = "\n".join(map(printable, filter(None, _notes(slide, Writer(self.style)))))
        where = shortened(self.words.runs(slide.where or ""), WHERE_SIZE, WHERE.width)
        below_title = [Box(WHERE, paragraphs=((where, WHERE_SIZE),), align="l", colour=SOFT)] if where else []
        first, *later = arranged(slide, self.style)
        pages = [(slide.title, first), *((Message("slides.continued", title=slide.title), items) for items in later)]
        pages += ((Message("export.the_table"), items) for items in table_slides(slide, self.style))
        for title, items in pages:
            page, write = self._added(STEP)
            self._fill(page.shapes.title, title, TITLE, TITLE_SIZE, write)
            shapes = "".join(map(write.item, (*below_title, *items)))
            shapes += write.placeholder("ftr", FOOTER_INDEX, FOOTER, write.runs(self.footer))
            shapes += write.placeholder("sldNum", NUMBER_INDEX, NUMBER, SLIDE_NUMBER % len(self.file.slides))
            page.shapes.element.extend(parsed(shapes))
            page.notes_slide.notes_text_frame.text = notes

    def _added(self, layout: str) -> tuple[Any, SlideWriter]:
        page = self.file.slides.add_slide(self.file.slide_layouts.get_by_name(layout))
        return page, SlideWriter(self.words("language.tag"))

    def _fill(self, placeholder: Any, words: Inline, area: Area, usual: int, write: SlideWriter) -> None:
        """In the layout's own type, unless that is too large."""
        runs, size = styled(self.words.runs(words), bold=area != BYLINE), usual
        while size > SMALLEST_TITLE and wrapped(runs, size, area.width).height > area.height:
            size -= 2
        runs = shortened(runs, size, area.width, int(area.height / size / LEADING))
        placeholder.text_frame.paragraphs[0]._p.extend(parsed(write.runs(runs, size if size < usual else None)))


def _notes(slide: Slide, write: Writer) -> Iterator[str]:
    """All that the step says, whether or not the slide had room for it, and then what its symbols mean."""
    symbols = {}
    for block in with_role((*slide.blocks, *slide.aside), "rule", "evidence", "result", "verdict", "aside"):
        match block:
            case Say() if not is_for_the_board(block):
                yield write.inline(block.message)
            case Equation():
                symbols[block.symbol.quantity] = block.symbol
                yield write.inline(block)
            case Grid(repeats_table=False):
                yield write.inline(block.caption or "")
                for cells in block.header, *(line.cells for line in block.lines):
                    yield " | ".join(filter(None, map(write.inline, cells)))
    if write.rounded:
        yield write("test.why_approximate")
    for symbol in symbols.values():
        yield from (write.inline(said.message) for said in symbol_meaning(symbol))
