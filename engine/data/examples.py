"""The built-in tables, each with the settings that grow its book's tree."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from propcache.api import cached_property

from .choices import Choices
from .read import read_table
from .table import Declared, Table

DATASETS = Path(__file__).parents[2] / "datasets"
TREE_EXAMPLE = "tan_pruning"
"""A given tree. It has no rows, and so no entry in the catalogue."""


@dataclass(frozen=True, eq=False)
class Example:
    """An entry of the catalogue. Its words are in each language's `examples.toml`."""

    name: str
    preset: str
    sample: dict[str, str]
    """An instructive row to classify; an empty value is unknown."""
    filled: dict[str, str] = field(default_factory=dict)
    """Values for the sample's gaps."""
    family: str | None = None
    """Shared by the versions of one table."""
    choices: Choices = field(default_factory=Choices)
    recipe: dict[str, Any] = field(default_factory=dict)
    """What differs from the preset."""
    ensemble: dict[str, Any] = field(default_factory=dict)
    """The `kind` that its book works out, and what differs from that kind's usual settings."""
    files: dict[str, str] = field(default_factory=dict)
    quantities: tuple[str, ...] = ()
    """Columns of few whole numbers that are cut at thresholds under every algorithm."""
    labels: str | None = None

    @cached_property
    def table(self) -> Table:
        table = _read(self.files.get("table", self.name), self.name)
        return replace(table, declared=Declared(quantities=self.quantities, labels=self.labels))

    @cached_property
    def validation(self) -> Table | None:
        return self._further("validation")

    @cached_property
    def unlabelled(self) -> Table | None:
        return self._further("unlabelled")

    def _further(self, kind: str) -> Table | None:
        return _read(self.files[kind], self.files[kind]) if kind in self.files else None


@cache
def examples() -> dict[str, Example]:
    """In the gallery's order."""
    catalogue = tomllib.loads((DATASETS / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: msgspec.convert({"name": name, **entry}, Example) for name, entry in catalogue.items()}


def tree_example() -> str:
    return (DATASETS / f"{TREE_EXAMPLE}.txt").read_text(encoding="utf-8")


def _read(stem: str, name: str) -> Table:
    return read_table((DATASETS / f"{stem}.csv").read_text(encoding="utf-8"), name, header=True)
