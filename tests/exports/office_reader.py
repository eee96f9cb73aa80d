"""Reads Word and PowerPoint files from their XML alone, with none of the code or the libraries that wrote them."""

import io
import math
import posixpath
import re
import zipfile
from xml.etree import ElementTree

OFFICE = "http://schemas.openxmlformats.org"
W, M = f"{{{OFFICE}/wordprocessingml/2006/main}}", f"{{{OFFICE}/officeDocument/2006/math}}"
A, P = f"{{{OFFICE}/drawingml/2006/main}}", f"{{{OFFICE}/presentationml/2006/main}}"
MC = f"{{{OFFICE}/markup-compatibility/2006}}"


def parts_of(content):
    """Every XML part, parsed. No relation may lead outside the file, or to a part that is not there."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = archive.namelist()
    assert len(names) == len(set(names))
    parts = {name: ElementTree.fromstring(archive.read(name)) for name in names if name.endswith((".xml", ".rels"))}
    for name in (name for name in parts if name.endswith(".rels")):
        for relation in parts[name]:
            assert _target(name, relation) in names
    return parts


def related(parts, name, kind):
    folder, file = posixpath.split(name)
    listing = f"{folder}/_rels/{file}.rels"
    return next((parts[_target(listing, each)] for each in parts[listing] if each.get("Type").endswith(kind)), None)


def _target(listing, relation):
    return posixpath.normpath(posixpath.join(listing, "../..", relation.get("Target"))).lstrip("/")


def text_of(element):
    pieces = (each.text or "" for each in element.iter() if each.tag in (f"{W}t", f"{A}t", f"{M}t"))
    return "".join(pieces).replace("\xa0", " ")


def spelled(maths):
    """OMML in one line, with braces around the arguments of fractions, scripts and roots."""
    if maths.tag == f"{M}t":
        return maths.text.replace("\u2009", "")
    inner = [spelled(child) for child in maths if not child.tag.endswith("Pr")]
    forms = {"f": "{{{}}}/{{{}}}", "sSub": "{}_{{{}}}", "sSup": "{}^{{{}}}", "rad": "{}√{{{}}}", "d": "({})"}
    return forms.get(maths.tag.removeprefix(M), "{}" * len(inner)).format(*inner)


def equations_in(root):
    """Without spaces. A line that starts with a sign and a space carries on the one before it."""
    equations = []
    for line in map(spelled, root.iter(f"{M}oMath")):
        if re.match("[=≈+−×] ", line):
            equations[-1] += line.replace(" ", "")
        else:
            equations.append(line.replace(" ", ""))
    return equations


def worked_out(equation):
    """The value of the last working before the result, and the result. None if it is not all in numbers."""
    *_, working, result = ["", *re.split("[=≈]", equation)]
    if not re.fullmatch(r"([\d.+−×/^√(){}]|log_)+", working) or not re.fullmatch(r"[−\d.]+", result):
        return None
    working = re.sub(r"(\{[\d.]+\}/\{[\d.]+\})", r"(\1)", working)
    working = working.translate(str.maketrans({"−": "-", "×": "*", "{": "(", "}": ")", "^": "**", "√": "sqrt"}))
    working = re.sub(r"(?<=[\d)])(?=[(ls])", "*", working.replace("log_(2)", "log"))
    names = {"log": lambda share: math.log2(share) if share else 0, "sqrt": math.sqrt}
    return eval(working, names), float(result.replace("−", "-"))


def slides_of(content):
    """Each slide in order, with the text of its notes."""
    parts = parts_of(content)
    listing = "ppt/_rels/presentation.xml.rels"
    names = {each.get("Id"): _target(listing, each) for each in parts[listing]}
    slides = []
    for entry in parts["ppt/presentation.xml"].iter(f"{P}sldId"):
        name = names[entry.get(f"{{{OFFICE}/officeDocument/2006/relationships}}id")]
        notes = related(parts, name, "/notesSlide")
        said = "" if notes is None else "\n".join(map(text_of, notes.iter(f"{A}p")))
        slides.append((parts[name].find(f"{P}cSld/{P}spTree"), said))
    return slides


def box_of(shape):
    """Left, top, right and bottom in points, or None for a shape that has no place of its own."""
    frame = next((each for each in shape.iter() if each.tag in (f"{A}xfrm", f"{P}xfrm")), None)
    if frame is None or not len(frame):
        return None
    (left, top), (width, height) = ([int(value) / 12700 for value in each.attrib.values()] for each in frame[:2])
    return left, top, left + width, top + height
