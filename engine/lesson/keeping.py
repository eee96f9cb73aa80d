"""A lesson as a browser keeps it: the saved form, with a stub for each table. The tables are kept beside it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import msgspec

from ..data.choices import Choices
from ..data.examples import examples
from ..data.table import Table
from ..messages import Refusal
from . import packing
from .lesson import TABLES, Lesson
from .saving import Header, Plain, Saved, as_saved, check_header, refusing_damage
from .study import Study

KEPT_MEGABYTES = 20
"""The largest table that a browser is given to keep, as `packing.saved_size` counts."""


@dataclass(frozen=True)
class Stub:
    name: str
    digest: str
    rows: int
    columns: int
    fits: bool
    """Whether it is small enough for a browser."""
    sheet: str | None = None
    is_given: bool = False
    """Whether it is typed counts or a tree, whose rows and columns mean nothing."""


Outline = Saved[Stub | None]
"""An example's own tables have no stubs."""


def stub_of(table: Table) -> Stub:
    fits = packing.saved_size(table) <= KEPT_MEGABYTES * 2**20
    sheet = table.source.sheet if table.source else None
    is_given = bool(table.declared.given)
    return Stub(table.name, packing.digest(table), len(table), len(table.names), fits, sheet, is_given)


def own_tables(lesson: Lesson) -> dict[str, Table]:
    """Those that the learner brought, by field."""
    return {name: table for name, table in lesson.tables.items() if not lesson.example or name == "new_rows"}


def key_of(lesson: Lesson) -> str:
    """What a lesson is listed under: the example's name, or a digest of its training, validation and test tables."""
    if lesson.example:
        return lesson.example
    digests = [table and packing.digest(table) for table in (lesson.table, lesson.validation, lesson.test)]
    return "own-" + blake2b(msgspec.json.encode(digests), digest_size=16).hexdigest()


def outline_of(study: Study) -> Plain:
    stubs = {name: msgspec.to_builtins(stub_of(table)) for name, table in own_tables(study.lesson).items()}
    return as_saved(study, lambda _: None) | stubs


def read_outline(plain: Plain) -> Outline:
    with refusing_damage():
        check_header(msgspec.convert(plain, Header))
        outline: Outline = msgspec.convert(plain, Outline)
    if outline.table is None and outline.example not in examples():
        raise Refusal("lesson.no_such_example", name=outline.example or "", names=tuple(examples()))
    return outline


def read_stub(plain: Plain) -> Stub:
    with refusing_damage():
        return msgspec.convert(plain, Stub)


def stubs_in(outline: Outline) -> dict[str, Stub]:
    return {name: stub for name in TABLES if (stub := getattr(outline, name))}


def filled_in(outline: Outline, find: Callable[[str], Table | None]) -> tuple[Lesson, Choices]:
    """As `read_lesson`, with `find` giving the table for a digest. Only rows to classify can be done without."""
    tables: dict[str, Any] = {}
    for name, stub in stubs_in(outline).items():
        tables[name] = find(stub.digest)
        if tables[name] is None and name != "new_rows":
            raise Refusal("keep.gone" if stub.fits else "keep.gone_large", name=stub.name)
    lesson = Lesson(**tables) if outline.table else replace(Lesson.of_example(outline.example or ""), **tables)
    return lesson.with_settings(outline.settings), outline.decided or outline.settings.choices


def pack_table(table: Table) -> bytes:
    return packing.packed(msgspec.json.encode(packing.saved_table(table)))


def unpack_table(content: bytes) -> Table:
    with refusing_damage():
        return packing.table_from(msgspec.json.decode(packing.unpacked(content), type=packing.SavedTable))
