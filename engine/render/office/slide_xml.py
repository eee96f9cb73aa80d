"""A slide's items in PresentationML."""

from collections.abc import Iterable
from itertools import count

from lxml import etree
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from ..style import ACCENT
from .drawing import Area, Box, Path, Pen, Shape, moved
from .equations import Element, M
from .measure import LEADING, text_width
from .pieces import ROW_PADDING, Figure, Item, PlacedFormula, PlacedTable
from .runs import CUT, INK, MATHS_FONT, RULE, SOFT, Run, Runs, xml_text
from .tables import PADDING, Cell, Row

DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
ALTERNATIVES = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
EQUATIONS = 'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main"'
PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""Office's "No Style, No Grid"."""
THEME_COLOURS = {INK: "tx1", ACCENT: "accent1"}
"""These follow the theme, if a lecturer gives the deck another."""
CORNER = 5
FIRST_ID = 10
"""The placeholders have those below."""


def emu(points: float) -> int:
    return round(12700 * points)


def parsed(markup: str) -> list[Element]:
    return list(parse_xml(f"<p:spTree {nsdecls('p', 'a', 'm')}>{markup}</p:spTree>"))


class SlideWriter:
    """For one slide, within which every shape has a number of its own."""

    def __init__(self, language_tag: str) -> None:
        self.language_tag, self.ids = language_tag, count(FIRST_ID)

    def item(self, item: Item | Shape) -> str:
        match item:
            case Box():
                return self.box(item)
            case Path():
                return self.path(item)
            case PlacedTable():
                return self.table(item)
            case PlacedFormula():
                return self.formula(item)
        return self.figure(item)

    def box(self, box: Box) -> str:
        rounding = round(1e5 * min(CORNER / max(min(box.area[2:]), 1), 0.5))
        corners = f'<a:gd name="adj" fmla="val {rounding}"/>' if box.outline == "roundRect" else ""
        look = f'<a:prstGeom prst="{box.outline}"><a:avLst>{corners}</a:avLst></a:prstGeom>'
        text = "".join(self.paragraph(runs, size, box.align, box.colour) for runs, size in box.paragraphs)
        body = _text_body(text, box.margin, wraps=not box.is_one_line) if text else ""
        return _shape(self.name("Text" if text else "Shape"), box.area, look + _fill(box.fill) + _line(box.pen), body)

    def path(self, path: Path) -> str:
        area = _bounds(path)
        first, *rest = (f'<a:pt x="{emu(x - area.left)}" y="{emu(y - area.top)}"/>' for x, y in path.points)
        steps = f"<a:moveTo>{first}</a:moveTo>" + "".join(f"<a:lnTo>{point}</a:lnTo>" for point in rest)
        look = (
            f'<a:custGeom><a:pathLst><a:path w="{emu(area.width)}" h="{emu(area.height)}">'
            f"{steps}{'<a:close/>' if path.fill else ''}</a:path></a:pathLst></a:custGeom>"
        )
        return _shape(self.name("Line"), area, look + _fill(path.fill) + _line(path.pen))

    def figure(self, figure: Figure) -> str:
        shapes = moved(figure.shapes, figure.area.left, figure.area.top)
        areas = [shape.area if isinstance(shape, Box) else _bounds(shape) for shape in shapes]
        left, top = min(area.left for area in areas), min(area.top for area in areas)
        own = _place(
            Area(left, top, max(area.right for area in areas) - left, max(area.bottom for area in areas) - top)
        )
        inner = own.replace("a:off", "a:chOff").replace("a:ext", "a:chExt")
        return (
            f"<p:grpSp><p:nvGrpSpPr>{self.name('Picture', figure.description)}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
            f"<p:grpSpPr><a:xfrm>{own}{inner}</a:xfrm></p:grpSpPr>{''.join(map(self.item, shapes))}</p:grpSp>"
        )

    def formula(self, placed: PlacedFormula) -> str:
        """A program that shows no equations shows the same line as text."""
        maths, text, area = placed.formula.element(), placed.formula.text(), placed.area
        result = set(maths[-1].iter()) if placed.formula.ends else set()
        for part in list(maths.iter(f"{M}r", f"{M}fPr", f"{M}dPr", f"{M}radPr", f"{M}sSubPr", f"{M}sSupPr")):
            look = self.look(Run("", part in result, ACCENT if part in result else None), placed.size, INK)
            look = look.replace("<a:rPr", f'<a:rPr xmlns:a="{DRAWING}" i="0"')
            own = etree.fromstring(look.replace("</a:rPr>", f'<a:latin typeface="{MATHS_FONT}"/></a:rPr>'))
            if part.tag == f"{M}r":
                part.insert(len(part) - 1, own)
            else:
                etree.SubElement(part, f"{M}ctrlPr").append(own)
        equation = (
            '<a:p><a:pPr algn="l"/><a14:m><m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
            f"{etree.tostring(maths, encoding='unicode')}</m:oMathPara></a14:m></a:p>"
        )
        as_text = self.paragraph((Run(text),), min(placed.size, (area.width - 1) / text_width(text, 1)), "l", INK)
        name, look = self.name("Equation", text), '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/>'
        return (
            f'<mc:AlternateContent {ALTERNATIVES}><mc:Choice {EQUATIONS} Requires="a14">'
            f"{_shape(name, area, look, _text_body(equation, wraps=False))}</mc:Choice>"
            f"<mc:Fallback>{_shape(name, area, look, _text_body(as_text))}</mc:Fallback></mc:AlternateContent>"
        )

    def table(self, placed: PlacedTable) -> str:
        size, rows = placed.size, placed.table.rows
        side, top = emu(PADDING * size), emu(ROW_PADDING * size / 2 - 0.5)

        def above(number: int) -> Pen | None:
            if number < len(rows) and rows[number].starts_group:
                return Pen(CUT, 1.5)
            return Pen(SOFT) if number == 1 and placed.table.has_header else Pen(RULE, 0.75) if number else None

        def cell(own: Cell, number: int, joins: str) -> str:
            edges = {"lnL": None, "lnR": None, "lnT": above(number), "lnB": above(number + 1)}
            # The padding is in the column's width, where text that is wider than was measured can use it.
            align, left = ("l", side) if own.is_left else ("ctr", 0)
            return (
                f"<a:tc{joins}><a:txBody><a:bodyPr/>{self.paragraph(own.runs, size, align, INK)}"
                f'</a:txBody><a:tcPr marL="{left}" marR="0" marT="{top}" marB="{top}" anchor="ctr">'
                f"{''.join(_line(pen, tag) for tag, pen in edges.items())}{_fill(own.fill)}</a:tcPr></a:tc>"
            )

        def cells(row: Row, number: int) -> str:
            return "".join(
                cell(own, number, f' gridSpan="{own.span}"' if own.span > 1 else "")
                + cell(Cell(()), number, ' hMerge="1"') * (own.span - 1)
                for own in row.cells
            )

        columns = "".join(f'<a:gridCol w="{emu(width)}"/>' for width in placed.widths)
        body = "".join(f'<a:tr h="{emu(placed.heights[at])}">{cells(row, at)}</a:tr>' for at, row in enumerate(rows))
        return (
            f"<p:graphicFrame><p:nvGraphicFramePr>{self.name('Table')}<p:cNvGraphicFramePr/><p:nvPr/>"
            f"</p:nvGraphicFramePr><p:xfrm>{_place(placed.area)}</p:xfrm><a:graphic>"
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>'
            f'<a:tblPr firstRow="{int(placed.table.has_header)}"><a:tableStyleId>{PLAIN_TABLE}</a:tableStyleId>'
            f"</a:tblPr><a:tblGrid>{columns}</a:tblGrid>{body}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
        )

    def placeholder(self, kind: str, index: int, area: Area, content: str) -> str:
        """It takes its look from the slide's layout, though in LibreOffice only if it has a place of its own."""
        return (
            f'<p:sp><p:nvSpPr>{self.name(kind)}<p:cNvSpPr/><p:nvPr><p:ph type="{kind}" idx="{index}"/></p:nvPr>'
            f"</p:nvSpPr><p:spPr><a:xfrm>{_place(area)}</a:xfrm></p:spPr>"
            f"<p:txBody><a:bodyPr/><a:p>{content}</a:p></p:txBody></p:sp>"
        )

    def paragraph(self, runs: Runs, size: float, align: str, colour: str) -> str:
        """The lines' spacing is fixed, so that it is what was measured whichever font stands in."""
        spacing = f'<a:lnSpc><a:spcPts val="{int(100 * size * LEADING)}"/></a:lnSpc>'
        end = f'<a:endParaRPr sz="{_hundredths(size)}"/>'
        return f'<a:p><a:pPr algn="{align}">{spacing}</a:pPr>{self.runs(runs, size, colour)}{end}</a:p>'

    def runs(self, runs: Iterable[Run], size: float | None = None, colour: str | None = None) -> str:
        return "".join(f"<a:r>{self.look(run, size, colour)}<a:t>{xml_text(run.text)}</a:t></a:r>" for run in runs)

    def look(self, run: Run, size: float | None, colour: str | None) -> str:
        more = (f' sz="{_hundredths(size)}"' if size else "") + (' b="1"' if run.bold else "")
        more += {"": "", "sub": ' baseline="-25000"', "sup": ' baseline="30000"'}[run.script]
        ink = run.colour or colour
        return f'<a:rPr lang="{self.language_tag}"{more}>{_fill(ink) if ink else ""}</a:rPr>'

    def name(self, kind: str, description: str = "") -> str:
        number, described = next(self.ids), f' descr="{xml_text(description)}"' if description else ""
        return f'<p:cNvPr id="{number}" name="{kind} {number}"{described}/>'


def _hundredths(size: float) -> int:
    """In whole tenths, rounded down, and at least the one point that the format allows."""
    return 10 * max(int(10 * size), 10)


def _bounds(path: Path) -> Area:
    """Never flat, since a path's points are scaled by its size."""
    across, down = zip(*path.points, strict=True)
    return Area(min(across), min(down), max(max(across) - min(across), 0.1), max(max(down) - min(down), 0.1))


def _shape(name: str, area: Area, look: str, body: str = "") -> str:
    return (
        f"<p:sp><p:nvSpPr>{name}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>"
        f"<p:spPr><a:xfrm>{_place(area)}</a:xfrm>{look}</p:spPr>{body}</p:sp>"
    )


def _text_body(paragraphs: str, margin: float = 0, wraps: bool = True) -> str:
    margins = f'lIns="{emu(margin)}" tIns="0" rIns="{emu(margin)}" bIns="0"'
    frame = f'<a:bodyPr wrap="{"square" if wraps else "none"}" {margins} anchor="ctr"><a:noAutofit/></a:bodyPr>'
    return f"<p:txBody>{frame}{paragraphs}</p:txBody>"


def _place(area: Area) -> str:
    width, height = (max(emu(side), 0) for side in area[2:])
    return f'<a:off x="{emu(area.left)}" y="{emu(area.top)}"/><a:ext cx="{width}" cy="{height}"/>'


def _fill(colour: str | None) -> str:
    if colour in THEME_COLOURS:
        return f'<a:solidFill><a:schemeClr val="{THEME_COLOURS[colour]}"/></a:solidFill>'
    return f'<a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill>' if colour else "<a:noFill/>"


def _line(pen: Pen | None, tag: str = "ln") -> str:
    if pen is None:
        return f'<a:{tag} w="0"><a:noFill/></a:{tag}>'
    dashes = '<a:prstDash val="dash"/>' if pen.dashed else ""
    return f'<a:{tag} w="{emu(pen.width)}">{_fill(pen.colour)}{dashes}</a:{tag}>'
