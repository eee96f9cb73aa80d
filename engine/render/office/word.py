"""A document as a Word file, with equations and tables that can be edited."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from lxml import etree
from PIL import Image

from ...explain.blocks import Beside, Block, Curve, Diagram, Equation, Grid, Plot, Say
from ...explain.document import Document, Heading, OpenEquation, Part, Room, panels
from ...explain.terms import Symbol
from ...messages import Message
from ..pictures import picture
from ..style import ACCENT, Style
from ..writer import Writer
from .bitmap import bitmap
from .charts import chart_shapes
from .drawing import Area
from .equations import INDENT, MATHS, Formula, M, OmmlWriter
from .measure import Extent
from .package import saved, thumbnails
from .runs import CHINESE_FONT, CUT, FONT, INK, LIT, MATHS_FONT, RULE, SOFT, Run, RunWriter, printable, xml_text
from .tables import PADDING, Cell, Row, Table, table_of

PAGE, MARGIN = (Mm(210), Mm(297)), Mm(20)
WIDTH, TALLEST_PICTURE = 480, 600
"""In points, like every length here."""
SIZE, TABLE_SIZES = 10.5, (10, 9, 8, 7)
MATHS_SIZE = 12.6
"""What equations are measured at. LibreOffice sets them at 12 whatever the file says, and spaces them widely."""
TREE_SCALE = 0.3
"""Points to a pixel, at which a node's name is as large as the text."""
GAP, LINE, ROWS_KEPT_TOGETHER = 14, 16, 25
STYLES = {
    # The size, whether it is bold, the colour, and the space before and after.
    "Normal": (SIZE, False, INK, 0, 5),
    "Title": (20, True, INK, 0, 8),
    "Heading 1": (15, True, INK, 16, 6),
    "Heading 2": (12.5, True, ACCENT, 12, 4),
    "Heading 3": (11, True, INK, 10, 3),
    "Caption": (9, False, SOFT, 4, 2),
    "Note": (9, False, SOFT, 0, 4),
    "Verdict": (SIZE, True, INK, 6, 8),
    "Equation": (SIZE, False, INK, 2, 4),
    "Cell": (TABLE_SIZES[0], False, INK, 1.5, 1.5),
}
HEADINGS = {1: "Title", 2: "Heading1", 3: "Heading2", 4: "Heading3"}
LOOKS = {"verdict": "Verdict", "aside": "Note"}
SCRIPTS = {"sub": "subscript", "sup": "superscript"}
KEEP = "<w:keepNext/>"
SPACER = '<w:p><w:pPr><w:spacing w:after="0" w:line="120" w:lineRule="exact"/></w:pPr></w:p>'
"""Two tables that touch become one, and a cell must end with a paragraph."""


def word_document(document: Document, style: Style) -> bytes:
    file = _blank_file(style)
    write, parts = _PartWriter(file, style), (Heading(1, document.title), *document.parts)
    body = "".join(map(write.part, parts, map(_belong_together, parts, (*parts[1:], None))))
    if write.words.rounded or write.maths.rounded:
        body += write.part(Say(Message("test.why_approximate"), "aside"))
    file.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{body}</w:body>"))
    for number, drawing in enumerate(file.element.body.iter(qn("wp:docPr")), 1):
        drawing.set("id", str(number))
    return saved(file, document.title, style)


def _belong_together(part: Part, following: "Part | None") -> bool:
    """Whether no page may end between them."""
    if isinstance(following, Say):
        return following.role == "verdict"
    return isinstance(part, Say) and isinstance(following, Grid | Room)


def _blank_file(style: Style) -> Any:
    file, tag = docx.Document(), Writer(style)("language.tag")
    for relation in thumbnails(file):
        del file.part.package.rels[relation]
    # The template's second set of styles, for Word 2010, would contradict the one that is changed here.
    for key, second in list(file.part.rels.items()):
        if second.reltype.endswith("/stylesWithEffects"):
            del file.part.rels[key]
    (section,) = file.sections
    section.page_width, section.page_height = PAGE
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = MARGIN
    for name, (size, bold, colour, before, after) in STYLES.items():
        own = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        own.base_style = None if name == "Normal" else file.styles["Normal"]
        own.element._remove_rPr()
        own.font.name, own.font.size, own.font.bold = FONT, Pt(size), bold
        own.font.color.rgb = RGBColor.from_string(colour[1:])
        own.element.rPr.rFonts.set(qn("w:eastAsia"), CHINESE_FONT)
        own.element.rPr.append(parse_xml(f'<w:lang {nsdecls("w")} w:val="{tag}" w:eastAsia="zh-CN"/>'))
        spacing = own.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    for border in file.styles["Title"].element.iter(qn("w:bottom")):
        border.attrib.pop(qn("w:themeColor"))
        border.set(qn("w:color"), ACCENT[1:])
    verdict = f"<w:pPr {nsdecls('w')}><w:pBdr>{_border('left', ACCENT, 3, 4)}</w:pBdr>{_shading(LIT)}</w:pPr>"
    file.styles["Verdict"].element.pPr[:0] = list(parse_xml(verdict))
    # Without this, Word opens the file in the compatibility mode of its 2010 edition.
    for setting in file.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    (footer,) = section.footer.paragraphs
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    return file


class _PartWriter:
    def __init__(self, file: Any, style: Style) -> None:
        self.file, self.style, self.words, self.maths = file, style, RunWriter(style), OmmlWriter(style)

    def part(self, part: Part, keeps_with_next: bool = False) -> str:
        keep = KEEP if keeps_with_next else ""
        match part:
            case Heading():
                return _paragraph(HEADINGS[part.level], _runs(self.words.runs(part.text)))
            case Say() if runs := self.words.runs(part.message):
                return _paragraph(LOOKS.get(part.role, "Normal"), _runs(runs), keep)
            case Equation():
                return self.equation(part, WIDTH, more=keep)
            case OpenEquation():
                return self.question(part.symbol)
            case Room():
                edges = "".join(_border(side, RULE) for side in ("top", "left", "bottom", "right"))
                cell = _cell(WIDTH, "<w:p/>", f"<w:tcBorders>{edges}</w:tcBorders>")
                return _table([WIDTH], _row(cell, height=part.lines * LINE)) + SPACER
            case Grid():
                return self.grid(part, WIDTH, keeps_with_next)
            case Beside():
                return "".join(map(self.side_by_side, self.shelves(part.blocks)))
            case Curve() | Plot():
                return self.chart(part)
            case Diagram():
                return "".join(map(self.tree, panels(part)))
        return ""  # a picture for screens, or a link that only a screen can follow

    def equation(
        self, equation: Equation, room: float, style: str = "Equation", more: str = "", named: bool = True
    ) -> str:
        first, *rest = self.maths.lines(equation, room / MATHS_SIZE, named)
        indent = f'<w:ind w:left="{_twips(INDENT * SIZE)}"/>'
        lines = [(first, ""), *((line, indent) for line in rest)]
        # Word centres an equation that is alone in its paragraph, unless it is told otherwise.
        left = '<m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>%s</m:oMathPara>'
        return "".join(
            _paragraph(style, left % _maths(line), (more if line.ends else KEEP) + own) for line, own in lines
        )

    def question(self, symbol: Symbol) -> str:
        (name,) = self.maths.lines(symbol, WIDTH / MATHS_SIZE)
        stops = "".join(
            f'<w:tab w:val="left" w:leader="underscore" w:pos="{_twips(at)}"/>' for at in (WIDTH - 80, WIDTH)
        )
        blank = _runs([Run(" = ")]) + "<w:r><w:tab/></w:r>"
        return _paragraph("Equation", _maths(name) + 2 * blank, f'<w:tabs>{stops}</w:tabs><w:spacing w:before="240"/>')

    def grid(self, grid: Grid, room: float, keeps_with_next: bool = False) -> str:
        table = table_of(grid, self.words)
        size = next((size for size in TABLE_SIZES if sum(table.least(size)) <= room), TABLE_SIZES[-1])
        # Where there is room, leave some for a reader who lacks Arial and gets a wider font.
        widths = table.widths(1.2 * size if sum(table.natural(1.2 * size)) <= room else size, room)
        if equations := [row.cells[-1].equation for row in table.rows if row.cells[-1].equation]:
            widths[-1] += room - sum(widths)
        # The row and the heading say what a symbol would, so the symbols go before a line is broken.
        named = all(
            len(self.maths.lines(each, (widths[-1] - 2 * PADDING * size) / MATHS_SIZE)) == 1 for each in equations
        )
        is_form = any(cell.is_blank for row in table.rows for cell in row.cells)

        def cell(row: Row, place: int, own: Cell) -> str:
            width, is_header = sum(widths[place : place + own.span]), row is table.rows[0]
            is_held = keeps_with_next if row is table.rows[-1] else len(table.rows) <= ROWS_KEPT_TOGETHER
            keep = KEEP if is_header or is_held else ""
            span = f'<w:gridSpan w:val="{own.span}"/>' if own.span > 1 else ""
            look = f"{span}<w:tcBorders>{_edges(row, is_header, is_form)}</w:tcBorders>"
            look += _shading(own.fill) + '<w:vAlign w:val="center"/>'
            if own.equation:
                return _cell(width, self.equation(own.equation, width - 2 * PADDING * size, "Cell", keep, named), look)
            align = "" if own.is_left else '<w:jc w:val="center"/>'
            return _cell(width, _paragraph("Cell", _runs(own.runs, size), keep + align), look)

        rows = "".join(
            _row("".join(cell(row, *each) for each in enumerate(row.cells)), not number, 22 if is_form else 0)
            for number, row in enumerate(table.rows)
        )
        caption = _paragraph("Caption", _runs(self.words.runs(grid.caption)), KEEP) if grid.caption else ""
        spacer = SPACER.replace("<w:pPr>", f"<w:pPr>{KEEP}") if keeps_with_next else SPACER
        return caption + _table(widths, rows, PADDING * size) + spacer

    def shelves(self, blocks: Iterable[Block]) -> Iterator[list[tuple[Block, float]]]:
        """As many side by side as there is room for, each with its width."""
        shelf: list[tuple[Block, float]] = []
        for block in blocks:
            width: float = WIDTH
            if isinstance(block, Grid):
                width = _natural_width(table_of(block, self.words))
            elif isinstance(block, Curve | Plot):
                width = _extent(block).width
            if shelf and sum(each + GAP for _, each in shelf) + width > WIDTH:
                yield shelf
                shelf = []
            shelf.append((block, width))
        yield shelf

    def side_by_side(self, shelf: list[tuple[Block, float]]) -> str:
        if len(shelf) < 2:
            return "".join(self.part(block) for block, _ in shelf)
        widths = [*(width + GAP for _, width in shelf[:-1]), shelf[-1][1]]
        contents = (self.grid(block, width) if isinstance(block, Grid) else self.part(block) for block, width in shelf)
        return _table(widths, _row("".join(map(_cell, widths, contents)))) + SPACER

    def chart(self, chart: Curve | Plot) -> str:
        extent = _extent(chart)
        content = bitmap(chart_shapes(chart, Area(0, 0, *extent), 8.5, self.words), extent)
        return self.image(content, extent.width, Writer(self.style).inline((chart.y_title, chart.x_title)), "left")

    def tree(self, diagram: Diagram) -> str:
        content = picture(diagram, self.style, "png")
        width, height = Image.open(io.BytesIO(content)).size
        scale = min(TREE_SCALE, WIDTH / width, TALLEST_PICTURE / height)
        caption = ""
        if diagram.caption:
            caption = _paragraph("Caption", _runs(self.words.runs(diagram.caption)), KEEP + '<w:jc w:val="center"/>')
        return caption + self.image(content, width * scale, Writer(self.style)("board.tree"), "center")

    def image(self, content: bytes, width: float, description: str, align: str) -> str:
        inline = self.file.part.new_pic_inline(io.BytesIO(content), Pt(width), None)
        inline.docPr.set("descr", printable(description))
        drawing = f"<w:r><w:drawing>{etree.tostring(inline, encoding='unicode')}</w:drawing></w:r>"
        return _paragraph("Normal", drawing, f'<w:jc w:val="{align}"/>')


def _natural_width(table: Table) -> float:
    return sum(table.widths(TABLE_SIZES[0], WIDTH)) + 1


def _extent(chart: Curve | Plot) -> Extent:
    if isinstance(chart, Curve):
        return Extent(220, 125)
    return Extent(190, 190) if chart.square else Extent(300, 210)


def _maths(formula: Formula) -> str:
    maths = formula.element()
    for run in maths.iter(f"{M}r"):
        fonts = f'<w:rFonts w:ascii="{MATHS_FONT}" w:hAnsi="{MATHS_FONT}"/>'
        run.insert(len(run) - 1, parse_xml(f"<w:rPr {nsdecls('w')}>{fonts}</w:rPr>"))
    return etree.tostring(maths, encoding="unicode").replace(f' xmlns:m="{MATHS}"', "")


def _runs(runs: Iterable[Run], size: float | None = None) -> str:
    def written(run: Run) -> str:
        look = ("<w:b/>" if run.bold else "") + (f'<w:color w:val="{run.colour[1:]}"/>' if run.colour else "")
        look += f'<w:sz w:val="{round(2 * size)}"/>' if size and size != TABLE_SIZES[0] else ""
        look += f'<w:vertAlign w:val="{SCRIPTS[run.script]}"/>' if run.script else ""
        return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{xml_text(run.text)}</w:t></w:r>'

    return "".join(map(written, runs))


def _paragraph(style: str, content: str, look: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{look}</w:pPr>{content}</w:p>'


def _table(widths: list[float], rows: str, padding: float = 0) -> str:
    margins = "".join(f'<w:{side} w:w="{_twips(padding)}" w:type="dxa"/>' for side in ("left", "right"))
    columns = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{_twips(sum(widths))}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>"
    )


def _row(cells: str, is_header: bool = False, height: float = 0) -> str:
    look = (f'<w:trHeight w:val="{_twips(height)}"/>' if height else "") + ("<w:tblHeader/>" if is_header else "")
    return f"<w:tr><w:trPr><w:cantSplit/>{look}</w:trPr>{cells}</w:tr>"


def _cell(width: float, content: str, look: str = "") -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{_twips(width)}" w:type="dxa"/>{look}</w:tcPr>{content}</w:tc>'


def _edges(row: Row, is_header: bool, is_form: bool) -> str:
    """A form is ruled on every side, and any other table only below each row."""
    top = _border("top", CUT, 1.5) if row.starts_group else _border("top", RULE) if is_form and is_header else ""
    bottom = _border("bottom", SOFT if is_header else RULE)
    return top + _border("left", RULE) + bottom + _border("right", RULE) if is_form else top + bottom


def _border(side: str, colour: str, width: float = 0.5, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{round(8 * width)}" w:space="{space}" w:color="{colour[1:]}"/>'


def _shading(colour: str | None) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour[1:]}"/>' if colour else ""


def _twips(points: float) -> int:
    return round(20 * points)
