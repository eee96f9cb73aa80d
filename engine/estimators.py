"""ID3, C4.5 and CART as scikit-learn estimators, which take text columns and missing values as they are."""

import warnings
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .api import DataWarning, Explanation, Model
from .api.arguments import check_among, check_names, in_words, style_in
from .data.choices import HOLDOUT_SHARE, Choices
from .data.dataset import Dataset, Floats
from .data.notebook import with_column_names
from .data.sampling import hold_out
from .lab.study import FittedStudy
from .lab.training import Training, checked_weights, dense, names_for, target_column
from .learn.classify import predict, verdicts
from .learn.evaluate import importance
from .learn.grow import grow
from .learn.prune.pruning import PRUNERS, Pruner, Pruning
from .learn.recipe import PRESETS, Recipe
from .learn.tree import Tree
from .lesson.lesson import Lesson
from .lesson.opening import overruled, preset_named
from .messages import Refusal
from .render.style import LANGUAGES, Style
from .render.writer import Writer

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError as error:
    raise ImportError("\n".join(Writer(Style(each))("fitted.needs_sklearn") for each in LANGUAGES)) from error

__all__ = ["TreeClassifier", "TreeRegressor"]


@dataclass(frozen=True, eq=False)
class _Fit:
    """All that fitting leaves behind."""

    training: Training
    preset: Any
    recipe: Recipe
    pruner: Pruner | None
    validation: Dataset | None
    full: Tree
    tree: Tree

    def __getstate__(self) -> dict[str, Any]:
        """A tree holds its surrogates as a search that is yet to be made, which no pickle can."""
        trees = {"full": self.full, "tree": self.tree}
        found = partial(tuple, self.full.surrogates())
        return vars(self) | {name: replace(tree, surrogates=found) for name, tree in trees.items()}


@dataclass(eq=False, repr=False)
class _Estimator(BaseEstimator):  # type: ignore[misc]
    """A setting that is None is the preset's own. docs/library.md describes them."""

    preset: str = "cart"
    _: KW_ONLY
    impurity: str | None = None
    choice: str | None = None
    categories: str | None = None
    thresholds: str | None = None
    missing: str | None = None
    max_depth: int | None = None
    min_node_rows: float | None = None
    min_branch_rows: float | None = None
    min_decrease: float | None = None
    min_variation: float | None = None
    significance: float | None = None
    prune: bool | str | None = None
    alpha: float | None = None
    one_standard_error: bool | None = None
    confidence: float | None = None
    min_gain: float | None = None
    penalty: float | None = None
    validation_share: float = HOLDOUT_SHARE
    seed: int = 0
    categorical: Any = None
    language: str = "en"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        with in_words(self._style):
            given = {name: value for name, value in self.get_params().items() if value is not None}
            preset = preset_named(str(self.preset))
            check_among("preset", preset, tuple(PRESETS))
            recipe = overruled(PRESETS[preset], given)
            training = self._training(X, y, sample_weight, cuts_orders=recipe.categories != "multiway")
            pruner = self._pruner(recipe, given, training.target.is_numeric) if training.data.n_rows > 1 else None
            train, validation = training.data, None
            if pruner and pruner.uses_validation:
                share = overruled(Choices(), given).validation_share
                train, validation, _ = hold_out(train, 0, share, pruner.seed)
            full = grow(train, recipe)
            tree = Pruning(full, pruner, validation).tree if pruner else full
        self._fit = _Fit(training, preset, recipe, pruner, validation, full, tree)
        for note in () if training.is_all_numbers else training.prepared.notes:
            if note.message.key in ("data.words", "data.infinite"):
                warnings.warn(Writer(self._style).message(note.message), DataWarning, stacklevel=2)
        return self

    @property
    def model_(self) -> Model:
        """The fitted tree, with all that `api.grow` gives: its picture, its rules, its figures."""
        return self._model(self._style)

    @property
    def feature_importances_(self) -> Floats:
        check_is_fitted(self)
        return importance(self._fit.tree)

    def explain(self, **settings: Any) -> Explanation:
        """The worked solution. `settings` are the fields of `Style`."""
        with in_words(style := style_in({"language": self.language} | settings)):
            check_names(settings, Style)
        return self._model(style).explain()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    @property
    def _style(self) -> Style:
        return style_in({"language": self.language})

    def _model(self, style: Style) -> Model:
        check_is_fitted(self)
        fit, training = self._fit, self._fit.training
        settings: dict[str, Any] = {"preset": fit.preset, "recipe": fit.recipe, "pruner": fit.pruner, "style": style}
        lesson = Lesson(table=training.table, choices=training.choices, use_pruned=bool(fit.pruner), **settings)
        study = FittedStudy(lesson, training=training, full=fit.full, validation=fit.validation)
        classes = None if training.target.is_numeric else pd.Series(self.classes_, training.target.levels)
        return Model(study, fit.tree, own_classes=classes)

    def _answers(self, X: Any) -> Floats:
        check_is_fitted(self)
        with in_words(self._style):
            return predict(self._fit.tree, self._fit.training.encoded(self._frame(X, reset=False)))

    def _targets(self, y: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
        """The classes, if any, and y as `Dataset` holds it."""
        raise NotImplementedError

    def _training(self, X: Any, y: Any, sample_weight: Any, cuts_orders: bool) -> Training:
        validate_data(self, y=y, skip_check_array=True)  # only that there is a y
        frame = self._frame(X, reset=True)
        classes, encoded = self._targets(column_or_1d(y, warn=True))
        check_consistent_length(frame, encoded)
        weights = None
        if sample_weight is not None:
            weights = checked_weights(np.array(sample_weight, np.float64))
            if weights.shape != encoded.shape:
                raise Refusal("fitted.one_each", name="sample_weight", count=len(encoded))
        names = names_for(getattr(self, "feature_names_in_", ()), len(frame.columns))
        categorical = with_column_names({"categorical": self.categorical}, names, frame)["categorical"] or ()
        own, target = frame.set_axis(names, axis=1).copy(), target_column(y, names, classes)
        return Training(" ".join(repr(self).split()), own, target, encoded, weights, categorical, cuts_orders)

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """A frame keeps each column's type, which an array of them all would lose."""
        if isinstance(X, pd.DataFrame) and X.size:
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X
        return pd.DataFrame(validate_data(self, dense(X), reset=reset, dtype=None, ensure_all_finite=False), copy=False)

    def _pruner(self, recipe: Recipe, given: dict[str, Any], is_regression: bool) -> Pruner | None:
        """Unless `prune` says otherwise, a pruner's setting asks for that pruner, so that a search over it works."""
        asked = {name for name, value in given.items() if value is not False}
        implied = [name for name, row in PRUNERS.items() if asked & set(row.settings)]
        method: Any = self.prune
        if not isinstance(method, str) and (method or (method is None and implied)):
            usual = "cost-complexity" if is_regression else recipe.pruning or "pessimistic"
            method = usual if usual in implied or not implied else implied[0]
        if not method:
            return None
        check_among("prune", method, tuple(PRUNERS))
        pruner: Pruner = overruled(Pruner(method), given)
        return pruner


class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A classification tree by any preset: "id3", "c45", "cart", "j48", "rpart" or "sklearn".

    Its `explain()` and `model_` show how the fitted tree came about. A setting that is None is the preset's own.
    """

    def predict(self, X: Any) -> NDArray[Any]:
        answers = self._answers(X)
        labels: NDArray[Any] = self.classes_[verdicts(self._fit.tree, answers)]
        return labels

    def predict_proba(self, X: Any) -> Floats:
        return self._answers(X)

    def _targets(self, y: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
        if pd.isna(y).any():
            raise Refusal("fitted.missing_target", row=int(pd.isna(y).argmax()) + 1)
        check_classification_targets(y)
        self.classes_, encoded = np.unique(y, return_inverse=True)
        return self.classes_, encoded


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A regression tree by "cart", "rpart", "sklearn", or "id3", which lowers the standard deviation.

    Its `explain()` and `model_` show how the fitted tree came about. A setting that is None is the preset's own.
    """

    def predict(self, X: Any) -> Floats:
        return self._answers(X)[:, 0]

    def _targets(self, y: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
        return (), check_array(y, dtype=np.float64, ensure_2d=False, copy=True, input_name="y")
