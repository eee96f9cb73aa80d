"""Tables and lessons as bytes: JSON, with gzip around it where that is large."""

import gzip
import zlib
from dataclasses import dataclass, field
from hashlib import blake2b
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..data import limits
from ..data.table import Declared, Source, Table, column_names
from ..data.text import series_of, text_of, tidy
from ..messages import Message, Refusal
from ..render.writer import Writer

GZIP = b"\x1f\x8b"
MOST_UNPACKED_MEGABYTES = 1024
_QUOTES_AND_COMMA = 3

_digests: WeakKeyDictionary[Table, str] = WeakKeyDictionary()
_sizes: WeakKeyDictionary[Table, int] = WeakKeyDictionary()


@dataclass(frozen=True)
class SavedNote:
    key: str
    args: dict[str, str | int | float | tuple[str | int | float, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class SavedTable:
    name: str
    columns: dict[str, msgspec.Raw]
    """Each a list of strings. They are coded one at a time, so that a large table is never all Python objects."""
    categorical: tuple[str, ...] = ()
    notes: tuple[SavedNote, ...] = ()
    source: Source | None = None
    declared: Declared = field(default_factory=Declared)


def saved_table(table: Table) -> SavedTable:
    columns = {name: msgspec.Raw(msgspec.json.encode(table.text(name).to_pylist())) for name in table.names}
    return SavedTable(table.name, columns, table.categorical, _saved_notes(table), table.source, table.declared)


def table_from(saved: SavedTable) -> Table:
    """Raises `msgspec.DecodeError` if a column is not a list of strings."""
    columns: list[pd.Series[str]] = []
    for column in saved.columns.values():
        cells = msgspec.json.decode(column, type=list[str])
        if not columns:
            limits.check_shape(len(cells), len(saved.columns))
        elif len(cells) != len(columns[0]):
            raise Refusal("lesson.uneven", name=saved.name)
        columns.append(series_of(tidy(text_of(cells))))
    if not columns:
        raise Refusal("data.empty")
    frame = pd.DataFrame(dict(zip(column_names(list(saved.columns))[0], columns, strict=True)))
    notes = tuple(filter(_can_be_said, (Message(note.key, **note.args) for note in saved.notes)))
    return Table(saved.name, frame, notes, saved.categorical, saved.source, saved.declared)


def digest(table: Table) -> str:
    """The same for two tables exactly if they save alike. It tells nothing of their cells."""
    if table not in _digests:
        about = table.name, table.names, table.categorical, _saved_notes(table), table.source, table.declared
        hashed = blake2b(msgspec.json.encode(about), digest_size=16)
        for name in table.names:
            text = table.text(name)
            _, offsets, letters = text.buffers()
            ends = np.frombuffer(offsets, "<i8", len(text) + 1, 8 * text.offset)
            hashed.update(np.diff(ends).astype("<u4").data)
            hashed.update(memoryview(letters or b"")[ends[0] : ends[-1]])
        _digests[table] = hashed.hexdigest()
    return _digests[table]


def saved_size(table: Table) -> int:
    """About how many bytes of JSON the table is."""
    if table not in _sizes:
        letters = sum(pc.sum(pc.binary_length(table.text(name))).as_py() or 0 for name in table.names)
        source = len(table.source.content) if table.source else 0
        _sizes[table] = letters + _QUOTES_AND_COMMA * len(table) * len(table.names) + source
    return _sizes[table]


def packed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=1, mtime=0)


def unpacked(content: bytes) -> bytes:
    """The content without its gzip, if it has any. A small file that would unpack into a huge one is refused."""
    if not content.startswith(GZIP):
        return content
    size = int.from_bytes(content[-4:], "little")
    check_unpacked_size(size)
    limits.ask_for_room(size // 8)
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    whole = stream.decompress(content, size + 1)
    if not stream.eof:
        raise zlib.error("the file is cut short")
    return whole


def start_of(content: bytes, count: int = 1000) -> bytes:
    """The first bytes of `unpacked(content)`, or none if the gzip is broken."""
    if not content.startswith(GZIP):
        return content[:count]
    try:
        return zlib.decompressobj(wbits=zlib.MAX_WBITS | 16).decompress(content[: 10 * count], count)
    except zlib.error:
        return b""


def check_unpacked_size(byte_count: int) -> None:
    if byte_count > MOST_UNPACKED_MEGABYTES * 2**20:
        raise Refusal("lesson.too_large", limit=limits.MAX_MEGABYTES, unpacked=MOST_UNPACKED_MEGABYTES)


def _saved_notes(table: Table) -> tuple[SavedNote, ...]:
    return tuple(SavedNote(note.key, note.args) for note in table.notes)


def _can_be_said(note: Message) -> bool:
    """A note is only a remark on how the file was read, so one that has no wording is left out."""
    try:
        return note.key.startswith("data.") and bool(Writer().message(note))
    except (KeyError, ValueError, TypeError):
        return False
