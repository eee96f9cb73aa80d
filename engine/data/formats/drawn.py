"""Tables drawn with bars and rules: Markdown's, and the boxes that databases and `tabulate` print."""

import re

from ..limits import check_estimate
from .grid import CellGrid, grid_from_rows
from .lines import check_widths

_RULE = r"(?:(?=.*-)[ \t|:-]+|(?=.*(?:--|==|[─═━]))[ \t|:+=─-╿-]+)"
_BAR = r"(?<!\\)[|│┃║]"


def read_drawn(text: str, outline: str) -> CellGrid | None:
    """The first table whose header has a rule below it, if there is one. `outline` is where to look for that."""
    found = re.search(rf"^(?=.*{_BAR})(?!{_RULE}$).*\n(?=.*[|+┼╪╋╬╇]){_RULE}$", outline, re.MULTILINE)
    if found is None:
        return None
    above = outline[: found.start()].split("\n")[:-1]
    if above and re.search(_BAR, above[-1]) and not re.fullmatch(_RULE, above[-1]):
        return None
    header, rule, *body = text[found.start() :].split("\n")
    # In Markdown, dashes further down are cells. Only a box has more rules, and its corners give it away.
    is_box = re.search("[+─-╿]", rule) is not None
    lines = [(len(above) + 1, _cells(header))]
    check_estimate(len(body), len(lines[0][1]))
    for number, line in enumerate(body, len(above) + 3):
        if not line.strip() or (is_box and re.search("[+─═━]", line) and re.fullmatch(_RULE, line)):
            continue
        if not re.search(_BAR, line):
            break
        lines.append((number, _cells(line)))
    return grid_from_rows((row for _, row in lines), check_widths(lines))


def _cells(line: str) -> list[str]:
    cells = re.split(_BAR, re.sub(f"^{_BAR}|{_BAR}$", "", line.strip()))
    return [re.sub(r"^\s*(\*\*|`)(.+)\1\s*$", r"\2", cell.replace(r"\|", "|")) for cell in cells]
