"""The ways in: from a table, from a fitted scikit-learn tree, and from counts alone."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike, fsdecode
from typing import Any, TypeVar, get_args

import pandas as pd

from ..data.choices import Choices
from ..data.edits import transposed
from ..data.examples import examples
from ..data.notebook import own_classes, training_frame, with_column_names, with_target
from ..data.table import table_from_frame
from ..learn.ensembles.plan import Kind, Plan
from ..learn.recipe import Recipe
from ..lesson.ensembles import account, with_ensemble
from ..lesson.lesson import Lesson
from ..lesson.opening import open_counts, open_table, overruled, preset_named, study_with
from ..lesson.scoring import with_scores_asked
from ..lesson.study import Study
from ..messages import Message, Refusal
from ..render.style import Style
from .arguments import (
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
    style_in,
    with_row_labels,
)
from .explanations import Scores
from .learnt import DataWarning, Learnt
from .models import Ensemble, FittedModel, Model

Grown = TypeVar("Grown", bound=Learnt)


def example(name: str) -> pd.DataFrame:
    """A built-in table, with every cell as text."""
    if not isinstance(name, str) or name not in examples():
        with in_words(Style()):
            raise Refusal("lesson.no_such_example", name=str(name), names=tuple(examples()))
    return examples()[name].table.cells.copy()


def grow(table: TableLike, preset: str | None = None, *, validation: TableLike = None, **settings: Any) -> Model:
    """Grow a tree on rows of any kind, on a saved lesson or on a built-in example.

    `settings` are the fields of `Choices` (target, attributes…), `Recipe` (max_depth, impurity…) and `Style`, and for a
    file `sheet`, `header` and `encoding`. `transpose` swaps rows and columns. `target` may also be the target's values.
    """
    with in_words(style_in(settings)):
        check_names(settings, Choices, Recipe, Style, Reading)
        if preset is not None:
            settings["preset"] = preset_named(str(preset))
        study, frame = _study(table, validation, settings)
        return _introduced(Model(study, study.final_tree), frame)


def grow_ensemble(
    table: TableLike, kind: Kind, *, validation: TableLike = None, positive: Any = None, **settings: Any
) -> Ensemble:
    """Grow bagging, a forest, AdaBoost, gradient boosting or XGBoost, on whatever `grow` takes.

    `settings` are as for `grow`, with the fields of `Plan` (rounds, rate…) in place of those of `Recipe`.
    """
    with in_words(style_in(settings)):
        check_among("kind", kind, get_args(Kind))
        check_names(settings, Choices, Plan, Style, Reading)
        study, frame = _study(table, validation, settings | {"preset": "cart"})
        ensemble = _introduced(Ensemble(with_ensemble(study, kind, settings)), frame)
        if positive is not None:
            ensemble = replace(ensemble, study=with_scores_asked(ensemble.study, ensemble._class_name(positive)))
        account(ensemble.study)  # so that a refusal comes now
        return ensemble


def from_sklearn(fitted_tree: Any, X: Any, y: Any, sample_weight: Any = None, **settings: Any) -> Model:
    """The very tree that scikit-learn fitted, alone or at the end of a pipeline or a search, ready to be explained.

    `X`, `y` and `sample_weight` are what its `fit` was given. `settings` are the fields of `Style`.
    """
    with in_words(style := style_in(settings)):
        check_names(settings, Style)
        try:
            from ..lab.fitted import Fitted
            from ..lab.following import followed
        except ModuleNotFoundError as error:
            raise Refusal("fitted.needs_sklearn") from error
        fitted = Fitted.of(fitted_tree)
        study = followed(fitted, fitted.training(X, y, sample_weight), style)
        classes = pd.Series(getattr(fitted.estimator, "classes_", ()), study.tree.data.classes)
        return FittedModel(study, study.final_tree, own_classes=classes if len(classes) else None, fitted=fitted)


def score(*splits: str | Iterable[Iterable[float]], **settings: Any) -> Scores:
    """Work out and rank splits that are known only by their branches' class counts.

    Each is text, as "21,5 / 8,30", or a list of branches. `settings` are the fields of `Recipe` and `Style`.
    """
    with in_words(style_in(settings)):
        check_names(settings, Recipe, Style)
        study = study_with(open_counts(map(as_typed, splits)), settings, {})
        _ = study.counted.standings  # so that a refusal comes now
        return Scores(study)


def _study(table: TableLike, validation: TableLike, settings: dict[str, Any]) -> tuple[Study, pd.DataFrame | None]:
    """With the caller's rows as a data frame, unless they came from a file."""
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
    study = along_orders(study_with(lesson, settings, {}))
    if validation is not None:
        study = study.replacing(validation=further(validation, study)[0])
    return study, frame


def _introduced(learnt: Grown, frame: pd.DataFrame | None) -> Grown:
    """With the caller's own classes, and after a warning for whatever had to be guessed about the table."""
    prepared = learnt.study.prepared
    if prepared.other_targets:
        guess = Message("api.guessed_target", column=prepared.train.target.name, others=prepared.other_targets)
        warnings.warn(learnt._write.message(guess), DataWarning, stacklevel=3)
    learnt._warn((note.message for note in prepared.notes), stacklevel=4)
    if frame is None:
        return learnt
    return replace(learnt, own_classes=own_classes(frame, learnt.study.lesson.table, prepared.train.target))
