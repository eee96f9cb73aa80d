"""The few names that a notebook needs: `grow` and `from_sklearn`, and the `Model` that they return."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from os import PathLike, fsdecode
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
import pandas as pd

from .data.choices import Choices
from .data.edits import transposed
from .data.examples import examples
from .data.given.preparing import layout_for
from .data.matching import match_dataset
from .data.notebook import own_classes, training_frame, with_column_names, with_target
from .data.prepare import encode_rows
from .data.table import Table, table_from_frame
from .data.text import some_names, spell
from .explain.folding import OVERVIEW
from .explain.tree.figures import Where, figures
from .handouts.exports import Form, solution, solution_fragment
from .handouts.given import counted_text
from .learn.evaluate import Evaluation, evaluate, importance
from .learn.measures import positive_class
from .learn.prune.pruning import Pruner
from .learn.recipe import Method, Recipe
from .learn.tree import Tree
from .lesson.arguments import (
    Reading,
    TableLike,
    along_orders,
    as_typed,
    check_among,
    check_names,
    further,
    in_words,
    is_file,
    read_file,
    reading,
    spelled,
    style_in,
    with_row_labels,
)
from .lesson.lesson import Lesson
from .lesson.opening import open_counts, open_table, overruled, preset_named, study_with
from .lesson.scoring import errors_by_depth, with_scores_asked
from .lesson.study import Study, predictions
from .messages import Message, Refusal
from .render import tree_text
from .render.embedding import embedded, without_maths
from .render.pictures import Format, picture, whole
from .render.style import Style
from .render.writer import Writer

if TYPE_CHECKING:
    from .lab.fitted import Fitted

__all__ = [
    "DataWarning",
    "Explanation",
    "Model",
    "Refusal",
    "Scores",
    "Walkthrough",
    "example",
    "from_sklearn",
    "grow",
    "score",
]

Document = Literal["md", "html", "tex", "walkthrough", "ipynb"]

_WARNINGS = frozenset(
    f"data.{key}"
    for key in (
        *("words", "infinite", "skipped_rows", "short_lines", "unsure_encoding", "joined_names", "read_like_training"),
        *("not_read_as_counts", "no_count_column"),
        "sideways",
        *("absent_columns", "strange_columns", "unseen", "not_numbers", "not_dates", "unseen_class"),
    )
) | {"given.untold", "given.two_classes"}
"""The notes that say that something could not be used, or may well have been misread."""


class DataWarning(UserWarning):
    """Part of the input could not be used, or had to be guessed at."""


def example(name: str) -> pd.DataFrame:
    """A built-in table, with every cell as text."""
    if not isinstance(name, str) or name not in examples():
        with in_words(Style()):
            raise Refusal("lesson.no_such_example", name=str(name), names=tuple(examples()))
    return examples()[name].table.cells.copy()


def grow(table: TableLike, preset: str | None = None, *, validation: TableLike = None, **settings: Any) -> "Model":
    """Grow a tree on rows of any kind, on a saved lesson or on a built-in example.

    `settings` are the fields of `Choices` (target, attributes…), `Recipe` (max_depth, impurity…) and `Style`, and for a
    file `sheet`, `header` and `encoding`. `transpose` swaps rows and columns. `target` may also be the target's values.
    """
    with in_words(style_in(settings)):
        check_names(settings, [each.name for kind in (Choices, Recipe, Style, Reading) for each in fields(kind)])
        how = vars(overruled(Reading(), settings))
        frame = None
        if isinstance(table, str | PathLike):
            lesson = open_table(fsdecode(table), **how)
        elif is_file(table):
            lesson = Lesson(table=read_file(table, **how))
        elif how["transpose"]:
            lesson = Lesson(table=transposed(table_from_frame(with_row_labels(table)), how["header"]))
        else:
            frame = training_frame(table, how["header"])
            if pd.api.types.is_list_like(settings.get("target")):
                frame, settings["target"] = with_target(frame, settings["target"])
            lesson = Lesson(table=table_from_frame(frame))
        settings = with_column_names(settings, lesson.table.names, frame)
        if "log_base" in settings:
            settings["log_base"] = str(settings["log_base"])
        if preset is not None:
            settings["preset"] = preset_named(str(preset))
        study = along_orders(study_with(lesson, settings, {}))
        if validation is not None:
            study = study.replacing(validation=further(validation, study)[0])

        prepared = study.prepared
        model = Model(
            study,
            study.final_tree,
            None if frame is None else own_classes(frame, study.lesson.table, prepared.train.target),
        )
        if prepared.other_targets:
            guess = Message("api.guessed_target", column=prepared.train.target.name, others=prepared.other_targets)
            warnings.warn(model._write.message(guess), DataWarning, stacklevel=2)
        model._warn(note.message for note in prepared.notes)
        return model


def from_sklearn(fitted_tree: Any, X: Any, y: Any, sample_weight: Any = None, **settings: Any) -> "Model":
    """The very tree that scikit-learn fitted, alone or at the end of a pipeline or a search, ready to be explained.

    `X`, `y` and `sample_weight` are what its `fit` was given. `settings` are the fields of `Style`.
    """
    with in_words(style := style_in(settings)):
        check_names(settings, [each.name for each in fields(Style)])
        try:
            from .lab.fitted import Fitted
            from .lab.following import followed
        except ModuleNotFoundError as error:
            raise Refusal("fitted.needs_sklearn") from error
        fitted = Fitted.of(fitted_tree)
        study = followed(fitted, fitted.training(X, y, sample_weight), style)
        classes = pd.Series(getattr(fitted.estimator, "classes_", ()), study.tree.data.classes)
        return _FittedModel(study, study.final_tree, classes if len(classes) else None, fitted=fitted)


def score(*splits: str | Iterable[Iterable[float]], **settings: Any) -> "Scores":
    """Work out and rank splits that are known only by their branches' class counts.

    Each is text, as "21,5 / 8,30", or a list of branches. `settings` are the fields of `Recipe` and `Style`.
    """
    with in_words(style_in(settings)):
        check_names(settings, [each.name for kind in (Recipe, Style) for each in fields(kind)])
        study = study_with(open_counts(map(as_typed, splits)), settings, {})
        _ = study.counted.standings  # so that a refusal comes now
        return Scores(study)


@dataclass(frozen=True)
class Scores:
    """It prints as the working in plain text, and shows as formatted arithmetic in Jupyter."""

    study: Study

    @property
    def node(self) -> dict[str, float]:
        """The counts' total and impurities before any split."""
        return figures(self.study.counted.contests[-1].node.tree, None, None, ())

    @property
    def table(self) -> pd.DataFrame:
        """A line for each split, with the columns of `Model.figures`."""
        tree = self.study.counted.contests[-1].node.tree
        names = [column.name for column in tree.data.attributes]
        return pd.DataFrame([figures(tree, name, None, ()) for name in names], names)

    def explain(self) -> "Explanation":
        return Explanation(self.study)

    def __repr__(self) -> str:
        return "\n".join(counted_text(self.study.counted, Writer(self.study.style))).lstrip()

    def _repr_html_(self) -> str:
        return without_maths(solution_fragment(self.study))


@dataclass(frozen=True)
class Model:
    """A grown or pruned tree. It prints as indented text, and draws itself in Jupyter."""

    study: Study
    tree: Tree
    own_classes: "pd.Series[Any] | None" = field(default=None, compare=False)
    """The caller's own value for each class, by its name."""

    @property
    def roles(self) -> str:
        """Which column is predicted, which are categories or numbers, and which are set aside."""
        return self._write.message(self.study.prepared.roles)

    @property
    def notes(self) -> list[str]:
        """What was decided while reading the table, such as columns set aside."""
        return [self._write.message(note.message) for note in self.study.prepared.notes]

    def prune(self, method: Method | None = None, **settings: Any) -> "Model":
        """The full tree pruned, by default in the algorithm's own way. `settings` are the fields of `Pruner`."""
        with in_words(self._style):
            check_names(settings, [each.name for each in fields(Pruner)])
            if method is not None:
                check_among("method", method, get_args(Method))
            usual = Pruner(method or self.study.default_pruner().method, seed=self.study.lesson.choices.seed)
            study = self.study.replacing(pruner=overruled(usual, settings), use_pruned=True)
            return replace(self, study=study, tree=study.final_tree)

    def predict(self, rows: TableLike, **how: Any) -> pd.DataFrame:
        """`prediction` and `p(<class>)` for each row. Columns are matched by name, or by position if they have none.

        `how` is a file's `sheet`, `header` and `encoding`.
        """
        with in_words(self._style):
            table, index = self._further(rows, keep_blank_rows=True, **reading(how))
            encoded = encode_rows(table, self.study.prepared)
            predicted = predictions(self.tree, encoded.values)
        notes = [*table.notes, *(note.message for note in encoded.notes)]
        # Leaving a key out of a dictionary is the way to say that its value is unknown.
        if not isinstance(rows, Mapping) or any(note.key != "data.absent_columns" for note in notes):
            self._warn(notes)
        if self.own_classes is not None:
            predicted["prediction"] = self.own_classes.loc[predicted["prediction"]].set_axis(predicted.index)
        return predicted if index is None else predicted.set_axis(index)

    def evaluate(self, rows: TableLike, positive: Any = None, **how: Any) -> Evaluation:
        """`accuracy`, `baseline_accuracy` and `confusion`, or `rmse` and `r_squared`, on rows that have the target.

        `precision`, `recall`, `f1`, `roc` and `auc` are about the `positive` class. For more than two classes without
        one, they are macro averages. A score that would divide by 0 is NaN.
        """
        with in_words(self._style):
            table, layout = self._further(rows, **reading(how))[0], self.study.prepared.layout
            data, notes = match_dataset(table, layout_for(table, layout) if self.tree.is_given else layout)
            evaluation = evaluate(self.tree, data)
            if positive is not None or len(self.tree.data.classes) == 2:
                index = positive_class(self.tree.data, self._class_name(positive))
                evaluation = replace(evaluation, positive=index)
        self._warn(note.message for note in notes)
        return evaluation

    def depths(self) -> pd.DataFrame:
        """The error under each depth limit: on training rows, and on held-out rows or else cross-validated."""
        with in_words(self._style):
            found = errors_by_depth(self.study)
        columns = {
            name: getattr(found, name) for name in ("leaves", "training", "validation", "test", "cross_validated")
        }
        given = {name: values for name, values in columns.items() if values is not None}
        return pd.DataFrame(given, pd.Index(found.depths, name="depth"))

    def explain(self, scores: bool = False, positive: Any = None) -> "Explanation":
        """The worked solution: the growth, any pruning and, if asked or given a positive class, the scores."""
        if not scores and positive is None:
            return Explanation(self.study)
        with in_words(self._style):
            return Explanation(with_scores_asked(self.study, self._class_name(positive)))

    def figures(self, attribute: str | int | None = None, split: Any = None, at: Where = ()) -> dict[str, float]:
        """The exact numbers for a node, or for any test at it (see `explain/figures.py`)."""
        with in_words(self._style):
            try:
                conditions = [
                    (spell(name), spelled(each)) for name, each in (at.items() if isinstance(at, Mapping) else at)
                ]
                name = None if attribute is None else spell(attribute)
                return figures(self.study.tree, name, spelled(split), conditions)
            except Refusal:
                raise
            except (TypeError, ValueError) as error:
                raise Refusal("api.bad_conditions") from error

    def rules(self) -> list[str]:
        return list(tree_text.if_then(self.tree, self._write))

    def importance(self) -> "pd.Series[float]":
        return pd.Series(importance(self.tree), [column.name for column in self.tree.data.attributes])

    def to_json(self) -> str:
        return tree_text.as_json(self.tree)

    def picture(self, form: Format = "svg") -> bytes:
        with in_words(self._style):
            check_among("form", form, get_args(Format))
            return picture(whole(self.tree), self._style, form)

    def __repr__(self) -> str:
        return "\n".join(tree_text.indented(self.tree, self._write))

    def _repr_svg_(self) -> str:
        return picture(whole(self.tree, OVERVIEW), self._style, "svg").decode()

    @property
    def _style(self) -> Style:
        return self.study.lesson.style

    @property
    def _write(self) -> Writer:
        return Writer(self._style)

    def _further(self, rows: TableLike, **how: Any) -> "tuple[Table, pd.Index[Any] | None]":
        return further(rows, self.study, **how)

    def _class_name(self, value: Any) -> str | None:
        """As the table spells it, which for 1 may be 1.0 or True."""
        own = () if self.own_classes is None else self.own_classes.items()
        return None if value is None else next((str(name) for name, each in own if each == value), spell(value))

    def _warn(self, notes: Iterable[Message]) -> None:
        for note in notes:
            if note.args.get("note", note).key in _WARNINGS:
                warnings.warn(self._write.message(note), DataWarning, stacklevel=3)


@dataclass(frozen=True, repr=False, kw_only=True)
class _FittedModel(Model):
    """It answers as scikit-learn's own model does, or not at all."""

    fitted: "Fitted"

    def _further(self, rows: TableLike, **how: Any) -> "tuple[Table, pd.Index[Any] | None]":
        if self.fitted.steps:
            given = read_file(rows, **how).cells if is_file(rows) else rows
            rows = self.fitted.transformed(given, self.tree.data.target.name)
        table, index = super()._further(rows, **how)
        gaps = np.flatnonzero(np.isnan(encode_rows(table, self.study.prepared).values).any(axis=1))
        if names := [self.tree.data.attributes[at].name for at in gaps]:
            raise Refusal("fitted.new_gaps", columns=some_names(names, 5))
        return table, index


@dataclass(frozen=True)
class Explanation:
    """It prints as Markdown, and shows as formatted arithmetic in Jupyter."""

    study: Study

    def text(self, form: Document = "md") -> str:
        with in_words(self.study.lesson.style):
            check_among("form", form, get_args(Document))
            text: str = solution(self.study, form)
        return text

    def save(self, path: str | PathLike[str], form: Form | None = None) -> None:
        """Write a file in any form, by default the one that its name ends in."""
        with in_words(self.study.lesson.style):
            chosen: Any = form or Path(path).suffix[1:].lower()
            check_among("form", chosen, get_args(Form))
            content: str | bytes = solution(self.study, chosen)
        Path(path).write_bytes(content.encode() if isinstance(content, str) else content)

    def walkthrough(self, height: int = 600) -> "Walkthrough":
        """The steps one at a time, on the app's board. `height` is in pixels."""
        with in_words(self.study.lesson.style):
            if not isinstance(height, int) or height < 1:
                raise Refusal("api.bad_height", value=repr(height)[:60])
        return Walkthrough(self.text("walkthrough"), height, self.study.lesson.style)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return without_maths(solution_fragment(self.study))


@dataclass(frozen=True)
class Walkthrough:
    """Jupyter shows it as a board that steps inside the cell."""

    page: str
    height: int
    style: Style

    def __repr__(self) -> str:
        return Writer(self.style)("api.needs_jupyter")

    def _repr_html_(self) -> str:
        return embedded(self.page, self.height, self.style)
