"""LaTeX's `tabular` and its relatives."""

import re
from collections.abc import Iterator
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from ...messages import Refusal
from ..limits import check_estimate, check_source_size
from .grid import CellGrid, grid_from_rows
from .lines import check_widths

_ENVIRONMENTS = {"tabular": "[{", "array": "[{", "longtable": "[{", "tabular*": "{[{", "tabularx": "{[{"}
_ENVIRONMENTS |= {"tabulary": "{[{", "tabu": "{"}
_DECORATION = {"toprule": "[", "midrule": "[", "bottomrule": "[", "addlinespace": "[", "cline": "{", "cmidrule": "[{"}
_DECORATION |= {"rowcolor": "[{", "cellcolor": "[{", "hhline": "{", "noalign": "{", "caption": "*[{", "label": "{"}
_WRAPPERS = {"multicolumn": "{{{", "multirow": "[{{[{", "makecell": "[{", "thead": "[{", "texttt": "{", "textsf": "{"}
"""The arguments of each, as pylatexenc spells them. A wrapper's last one is the cell."""
_SIGNS = {"checkmark": "✓", "cmark": "✓", "xmark": "✗", "textless": "<", "textgreater": ">"}

Node = Any
"""A node of pylatexenc, which publishes no types."""


def read_latex(text: str) -> CellGrid:
    """The first table. Its rows may also come without the environment around them."""
    check_source_size(text, "LaTeX")
    start = re.search(r"(?m)^(?:[^%\n]|\\%)*?(?=\\begin\{(tabu|longtable|array))", text)
    # The parser has no way to describe the round brackets of \cmidrule(lr).
    source = re.sub(r"(?<=\\cmidrule)\(\w*\)", "", text[start.end() if start else 0 :])
    first_line = text.count("\n", 0, start.end() if start else 0)
    # It also looks beyond a closing \\ for an argument, so the text must not end there.
    walker = latexwalker.LatexWalker(source + "\n{}", _syntax(), tolerant_parsing=False)
    try:
        nodes = walker.get_latex_environment(0)[0].nodelist if start else walker.get_latex_nodes()[0]
        lines = [(first_line + walker.pos_to_lineno_colno(place)[0], row) for place, row in _rows(nodes)]
    except (latexwalker.LatexWalkerError, RecursionError, IndexError, TypeError, KeyError) as error:
        raise Refusal("data.bad_latex", line=first_line + (getattr(error, "lineno", None) or 1)) from None
    lines = [(line, row) for line, row in lines if any(row)]
    check_estimate(len(lines), max((len(row) for _, row in lines), default=0))
    return grid_from_rows((row for _, row in lines), check_widths(lines))


def _syntax() -> Any:
    syntax = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(*spec) for spec in (_DECORATION | _WRAPPERS).items()]
    environments = [macrospec.EnvironmentSpec(*spec) for spec in _ENVIRONMENTS.items()]
    syntax.add_context_category("tables", macros, environments, prepend=True)
    return syntax


def _converter() -> Any:
    wording = latex2text.get_default_latex_context_db()
    spelled = {name: f"%({len(arguments)})s" for name, arguments in _WRAPPERS.items()}
    spelled |= dict.fromkeys(_DECORATION, "") | _SIGNS
    macros = [latex2text.MacroTextSpec(name, simplify_repl=text) for name, text in spelled.items()]
    environments = [latex2text.EnvironmentTextSpec(name, discard=False) for name in _ENVIRONMENTS]
    wording.add_context_category("tables", macros, environments, prepend=True)
    return latex2text.LatexNodes2Text(wording)


def _rows(nodes: list[Node]) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with where it ends. A cell that spans rows is the value of each."""
    converter = _converter()
    spanning: dict[int, list[str]] = {}
    for place, cells in _cells(nodes):
        row: list[str] = []
        for cell in cells:
            text = " ".join(converter.nodelist_to_text(cell).split())
            if (down := _span(cell, "multirow")) > 1:
                spanning[len(row)] = [text] * down
            above = spanning[len(row)].pop() if spanning.get(len(row)) else ""
            row += [text or above] + [""] * (_span(cell, "multicolumn") - 1)
            if len(row) > len(cells):
                check_estimate(1, len(row))
        yield place, row


def _cells(nodes: list[Node]) -> Iterator[tuple[int, list[list[Node]]]]:
    cells: list[list[Node]] = [[]]
    for node in nodes:
        if getattr(node, "macroname", "") in ("\\", "tabularnewline"):
            yield node.pos, cells
            cells = [[]]
        elif getattr(node, "specials_chars", "") == "&":
            cells.append([])
        else:
            cells[-1].append(node)
    yield nodes[-1].pos, cells


def _span(cell: list[Node], macro: str) -> int:
    for node in cell:
        if getattr(node, "macroname", "") == macro:
            count = re.search(r"\{\s*(\d{1,4})\s*\}", node.latex_verbatim())
            return int(count[1]) if count else 1
    return 1
