"""An empty wide presentation in Chalktree's colours. Its layouts serve a lecturer's own slides too."""

import re
from typing import Any

import pptx
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from ..style import ACCENT, PALETTE
from .arrange import BODY, SLIDE
from .drawing import Area, Box
from .package import thumbnails
from .runs import CHINESE_FONT, FONT, INK, LIT, SOFT
from .slide_xml import SlideWriter, emu, parsed

COVER, OWN_CONTENT, DIVIDER, STEP = "Title Slide", "Title and Content", "Section Header", "Title Only"
TITLE, TITLE_SIZE = Area(BODY.left, 20, BODY.width, 42), 28
HEADLINE, HEADLINE_SIZE = Area(72, 130, 816, 160), 40
BYLINE, BYLINE_SIZE = Area(72, 316, 816, 120), 18
FOOTER, FOOTER_SIZE = Area(BODY.left, 510, 680, 20), 10
NUMBER = Area(852, 510, 72, 20)
PLACES = {"dt": Area(724, 510, 120, 20), "ftr": FOOTER, "sldNum": NUMBER, "title": TITLE, "body": BODY}
COLOURS = {"dk1": INK, "dk2": SOFT, "lt2": LIT, "accent1": ACCENT}
COLOURS |= {f"accent{number}": colour for number, colour in enumerate(PALETTE[:5], 2)}


def blank_presentation() -> Any:
    file: Any = pptx.Presentation()
    file.slide_width, file.slide_height = map(emu, SLIDE)
    del file.element.sldSz.attrib["type"]
    for relation in thumbnails(file):
        file.part.package.drop_rel(relation)
    for key, relation in list(file.part.rels.items()):
        if relation.reltype == RELATIONSHIP_TYPE.PRINTER_SETTINGS:
            file.part.drop_rel(key)
    for layout in list(file.slide_layouts):
        if layout.name not in (COVER, OWN_CONTENT, DIVIDER, STEP):
            file.slide_layouts.remove(layout)
    _style_master(file.slide_master)
    _style_cover(file.slide_layouts.get_by_name(COVER), "accent1", "bg1", LIT)
    _style_cover(file.slide_layouts.get_by_name(DIVIDER), "bg2", "tx1", ACCENT)
    # python-pptx makes the notes' master without listing it, which some programs need.
    notes = file.part.relate_to(file.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listing = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{notes}"/></p:notesMasterIdLst>'
    file.element.sldMasterIdLst.addnext(parse_xml(listing))
    return file


def _style_master(master: Any) -> None:
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    text = theme.blob.decode().replace('<a:latin typeface="Calibri"/>', f'<a:latin typeface="{FONT}"/>')
    text = re.sub(r'(<a:ea|<a:font script="Hans") typeface="[^"]*"', rf'\1 typeface="{CHINESE_FONT}"', text)
    for name, colour in COLOURS.items():
        text = re.sub(f"(?s)<a:{name}>.*?</a:{name}>", f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>', text)
    theme.blob = text.encode()
    for shape in master.placeholders:
        kind = shape.element.ph.get("type")
        _move(shape, PLACES[kind])
        if kind not in ("title", "body"):
            _set_type(shape, FOOTER_SIZE, "tx2", "r" if kind == "sldNum" else "l")
    title = master.element.find(f".//{qn('p:titleStyle')}/{qn('a:lvl1pPr')}")
    title.set("algn", "l")
    title.find(qn("a:defRPr")).attrib.update({"sz": str(100 * TITLE_SIZE), "b": "1"})
    for level, look in enumerate(master.element.findall(f".//{qn('p:bodyStyle')}//{qn('a:defRPr')}")):
        look.set("sz", str(100 * max(20 - 2 * level, 14)))
    _add_bar(master, Area(0, TITLE.top + 6, 10, TITLE.height - 12), ACCENT)


def _style_cover(layout: Any, ground: str, ink: str, bar: str) -> None:
    headline, byline, *_ = layout.placeholders
    for shape, area, anchor in (headline, HEADLINE, "b"), (byline, BYLINE, "t"):
        _move(shape, area)
        shape.element.txBody.bodyPr.set("anchor", anchor)
    _set_type(headline, HEADLINE_SIZE, ink)
    _set_type(byline, BYLINE_SIZE, ink)
    layout.element.set("showMasterSp", "0")
    _add_bar(layout, Area(HEADLINE.left, HEADLINE.bottom + 10, 120, 5), bar)
    fill = f'<p:bgPr><a:solidFill><a:schemeClr val="{ground}"/></a:solidFill><a:effectLst/></p:bgPr>'
    layout.element.cSld[:0] = parsed(f"<p:bg>{fill}</p:bg>")


def _move(shape: Any, area: Area) -> None:
    shape.left, shape.top, shape.width, shape.height = map(emu, area)
    shape.element.txBody.bodyPr.attrib.update(dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), "0"))


def _set_type(shape: Any, size: int, colour: str, align: str = "l") -> None:
    look = (
        f'<a:lvl1pPr {nsdecls("a")} marL="0" indent="0" algn="{align}"><a:buNone/><a:defRPr sz="{100 * size}">'
        f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill></a:defRPr></a:lvl1pPr>'
    )
    shape.element.txBody.find(qn("a:lstStyle"))[:] = [parse_xml(look)]


def _add_bar(layout: Any, area: Area, colour: str) -> None:
    bar = SlideWriter("").item(Box(area, colour))
    layout.shapes.element.extend(parsed(bar))
