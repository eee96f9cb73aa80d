"""Tables to download."""

import io
import math
from numbers import Real

import pandas as pd
import xlsxwriter

from ..data.text import spell


def workbook(frame: pd.DataFrame) -> bytes:
    """An .xlsx file in which strings are text cells, never formulas or links, and numbers are numbers."""
    content = io.BytesIO()
    # Without in_memory the writer would pass the learner's data through temporary files.
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        # The text format keeps a cell like =1+1 from becoming a formula when someone edits it.
        text, heading = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})
        for column, (name, cells) in enumerate(frame.items()):
            sheet.write_string(0, column, spell(name), heading)
            sheet.set_column(column, column, min(40, max(10, len(spell(name).encode()) + 2)))
            for row, cell in enumerate(cells.tolist(), 1):
                if isinstance(cell, Real) and not isinstance(cell, bool) and math.isfinite(cell):
                    sheet.write_number(row, column, cell)
                elif spelled := spell(cell):
                    sheet.write_string(row, column, spelled, text)
    return content.getvalue()
