"""How large a table may be."""

from ..messages import Refusal

MAX_MEGABYTES = 200
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 100
MAX_TARGET = 1e150
"""Regression adds up squares, which overflow not far past this."""


def check_size(byte_count: int) -> None:
    if byte_count > MAX_MEGABYTES * 2**20:
        raise Refusal("data.too_large", limit=MAX_MEGABYTES)


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise Refusal("data.too_many_rows", limit=f"{MAX_ROWS:,}")
    if columns > MAX_COLUMNS:
        raise Refusal("data.too_many_columns", limit=f"{MAX_COLUMNS:,}")
