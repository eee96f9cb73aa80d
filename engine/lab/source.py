"""The Python that rebuilds a lesson in scikit-learn. Users' text enters it only as string literals, through `repr`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from ..data.dataset import Column, Dataset, Floats
from ..data.table import column_names
from ..learn.classify import predict, verdicts
from ..learn.filling import fill_value
from ..learn.tree import Tree
from ..render.writer import Writer
from .counterpart import Counterpart

LINE_LENGTH = 100
ROWS_A_LINE_EACH = 40
DRAWING = "from sklearn.tree import plot_tree\n\nplot_tree(tree, feature_names=list(X), filled=True);"
Cell = str | float | None


class Names(NamedTuple):
    """The columns after the attributes. None of them is an attribute's name."""

    target: str
    weight: str
    part: str
    answer: str
    pruned_answer: str
    theirs: str


@dataclass(frozen=True, eq=False)
class Source:
    counterpart: Counterpart
    parts: Mapping[str, Dataset]
    """The rows by their use, the training rows first."""
    pruned: Tree | None
    write: Writer

    @property
    def train(self) -> Dataset:
        return self.counterpart.data

    @cached_property
    def attributes(self) -> list[str]:
        return [self.write.style.glossary.word(column.name) for column in self.train.attributes]

    @cached_property
    def names(self) -> Names:
        keys = "notebook.weight", "notebook.part", "notebook.answer", "notebook.pruned_answer"
        target = self.write.style.glossary.word(self.train.target.name)
        names = column_names([*self.attributes, target, *map(self.write, keys), "scikit-learn"])[0]
        return Names(*names[len(self.attributes) :])

    @property
    def is_weighted(self) -> bool:
        return any(part.given_weights is not None for part in self.parts.values())

    @property
    def fills_gaps(self) -> bool:
        return not self.counterpart.keeps_gaps and any(part.has_gaps for part in self.parts.values())

    def imports(self) -> str:
        return _lines(
            *(["import numpy as np"] if self.train.is_regression else []),
            "import pandas as pd",
            *([f"from sklearn.metrics import {self._score}"] if len(self.parts) > 1 else []),
            f"from sklearn.tree import {self._class_name}, export_text",
            *(["\npd.set_option('display.html.use_mathjax', False)"] if self._looks_like_maths else []),
        )

    def rows(self) -> str:
        parts = [self._columns(name, data) for name, data in self.parts.items()]
        rows = [f"{list(row)!r}," for columns in parts for row in zip(*columns.values(), strict=True)]
        lines = rows if len(rows) <= ROWS_A_LINE_EACH else _packed(rows)
        return _lines(
            f"columns = {list(parts[0])!r}",
            "rows = pd.DataFrame([",
            *(f"    {line}" for line in lines),
            "], columns=columns)",
            "rows",
        )

    def encoding(self) -> str:
        word, names = self.write.style.glossary.word, self.names
        columns = dict(zip(self.attributes, self.train.attributes, strict=True))
        kinds = {
            name: f"pd.CategoricalDtype({list(map(word, column.levels))!r})" if column.levels else "float"
            for name, column in columns.items()
        }
        lines, table = _dictionary("kinds", kinds), "table[list(kinds)].astype(kinds)"
        if self.fills_gaps:
            usual = {
                name: self._cells(column, np.array([fill_value(self.train, at)]))[0]
                for at, (name, column) in enumerate(columns.items())
            }
            lines += _dictionary("usual", {name: repr(cell) for name, cell in usual.items() if cell is not None})
            table += ".fillna(usual)"
        train = f"rows[rows[{names.part!r}] == {next(iter(self.parts))!r}]" if len(self.parts) > 1 else "rows"
        return _lines(
            *lines,
            "\n\ndef encoded(table):",
            f"    return pd.get_dummies({table}, prefix_sep='=', dtype=float)",
            f"\n\ntrain = {train}",
            f"X, y = encoded(train), train[{names.target!r}]",
            "X",
        )

    def fitting(self, variable: str, **more: float) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in {**self.counterpart.arguments, **more}.items())
        return _lines(
            f"{variable} = {self._class_name}({arguments})",
            f"{variable}.fit(X, y{self._weights})",
            f"print(export_text({variable}, feature_names=list(X), decimals={self.write.style.decimals}, "
            "show_weights=True))",
        )

    def comparing(self, variable: str, answer: str) -> str:
        """The rows on which scikit-learn's tree and the lesson's give different answers."""
        differs = f"said != rows[{answer!r}]"
        if self.train.is_regression:
            differs = f"~np.isclose(said, rows[{answer!r}], rtol=1e-9, atol=1e-9 * y.abs().max())"
        return _lines(
            f"said = {variable}.predict(encoded(rows))",
            f"differs = {differs}",
            f"print({self.write('notebook.differing')!r}, differs.sum(), '/', len(rows))",
            f"rows.assign(**{{{self.names.theirs!r}: said}})[differs]",
        )

    def scoring(self, variable: str, answer: str) -> str:
        names, score = self.names, self._score
        weights = f", sample_weight=own[{names.weight!r}]" if self.is_weighted else ""
        return _lines(
            f"print({self.write('notebook.rmse' if self.train.is_regression else 'notebook.accuracy')!r})",
            "scores = {}",
            f"for part, own in rows.groupby({names.part!r}, sort=False):",
            f"    truth = own[{names.target!r}]",
            f"    answers = {{{answer!r}: own[{answer!r}], {names.theirs!r}: {variable}.predict(encoded(own))}}",
            f"    scores[part] = {{who: {score}(truth, said{weights}) for who, said in answers.items()}}",
            f"pd.DataFrame(scores).round({self.write.style.decimals})",
        )

    def explaining(self) -> str:
        return _lines(
            "from chalktree.engine import api\n",
            f"model = api.from_sklearn(tree, X, y{self._weights}, language={self.write.style.language!r})",
            "model.explain().walkthrough()",
        )

    @property
    def _weights(self) -> str:
        return f", sample_weight=train[{self.names.weight!r}]" if self.is_weighted else ""

    @property
    def _looks_like_maths(self) -> bool:
        """Jupyter would typeset a table's $10-$20."""
        columns = (*self.train.attributes, *(part.target for part in self.parts.values()))
        return any("$" in text or "\\" in text for column in columns for text in (column.name, *column.levels))

    @property
    def _class_name(self) -> str:
        return "DecisionTreeRegressor" if self.train.is_regression else "DecisionTreeClassifier"

    @property
    def _score(self) -> str:
        return "root_mean_squared_error" if self.train.is_regression else "accuracy_score"

    def _columns(self, part: str, data: Dataset) -> dict[str, list[Cell]]:
        names = self.names
        columns = dict(zip(self.attributes, map(self._cells, data.attributes, data.values), strict=True))
        columns[names.target] = self._targets(data, data.y)
        if self.is_weighted:
            columns[names.weight] = list(map(_number, data.weights.tolist()))
        if len(self.parts) > 1:
            columns[names.part] = [part] * len(data)
        for name, tree in (names.answer, self.counterpart.tree), (names.pruned_answer, self.pruned):
            if tree:
                columns[name] = self._targets(data, verdicts(tree, predict(tree, data.values)))
        return columns

    def _cells(self, column: Column, values: Floats) -> list[Cell]:
        levels = list(map(self.write.style.glossary.word, column.levels))
        return [
            None if np.isnan(value) else levels[int(value)] if levels else _number(value) for value in values.tolist()
        ]

    def _targets(self, data: Dataset, values: Floats) -> list[Cell]:
        classes = list(map(self.write.style.glossary.of_class, data.classes))
        return [classes[value] if classes else _number(value) for value in values.tolist()]


def _number(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _lines(*lines: str) -> str:
    return "\n".join(lines)


def _dictionary(variable: str, entries: Mapping[str, str]) -> list[str]:
    return [f"{variable} = {{", *(f"    {name!r}: {value}," for name, value in entries.items()), "}"]


def _packed(rows: Iterable[str]) -> Iterator[str]:
    """As many to a line as fit."""
    line = ""
    for row in rows:
        if line and len(line) + len(row) > LINE_LENGTH:
            yield line
            line = ""
        line = f"{line} {row}".lstrip()
    yield line
