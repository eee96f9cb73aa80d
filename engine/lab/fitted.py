"""What a learner fitted in scikit-learn, unwrapped: the tree itself, and the rows as they reached it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.class_weight import compute_sample_weight

from ..data.dataset import Floats
from ..data.notebook import as_frame
from ..data.text import some_names, spell
from ..messages import Refusal
from .counterpart import CRITERIA
from .training import Training, checked_weights, dense, is_sparse, names_for, target_column

SYNONYMS = {"log_loss": "entropy", "friedman_mse": "squared_error"}
"""Criteria that choose the same splits as another."""
SHOWN = 5


@dataclass(frozen=True, eq=False)
class Fitted:
    estimator: Any
    """A fitted DecisionTreeClassifier or DecisionTreeRegressor."""
    steps: tuple[Any, ...] = ()
    """The transformers of the pipelines around it, in order."""

    @classmethod
    def of(cls, model: Any) -> Self:
        """From a tree, or from pipelines and searches that end in one. Whatever cannot be explained is refused."""
        steps: list[Any] = []
        while isinstance(model, Pipeline) or (hasattr(model, "refit") and hasattr(model, "estimator")):
            if isinstance(model, Pipeline):
                steps += (step for _, step in model.steps[:-1] if step not in (None, "passthrough"))
                model = model.steps[-1][1]
            elif hasattr(model, "best_estimator_"):
                model = model.best_estimator_
            else:
                raise Refusal("fitted.not_fitted" if model.refit else "fitted.not_refitted", kind=type(model).__name__)
        if not isinstance(model, DecisionTreeClassifier | DecisionTreeRegressor):
            raise Refusal("fitted.not_a_tree", kind=type(model).__name__)
        if not hasattr(model, "tree_"):
            raise Refusal("fitted.not_fitted", kind=type(model).__name__)
        if model.n_outputs_ > 1:
            raise Refusal("fitted.many_targets", count=int(model.n_outputs_))
        if model.splitter != "best":
            raise Refusal("fitted.random_splitter")
        if model.monotonic_cst is not None and np.any(model.monotonic_cst):
            raise Refusal("fitted.monotonic")
        if SYNONYMS.get(model.criterion, model.criterion) not in CRITERIA:
            raise Refusal("fitted.criterion", name=str(model.criterion), names=(*CRITERIA, "log_loss"))
        return cls(model, tuple(steps))

    @property
    def impurity(self) -> str:
        return CRITERIA[SYNONYMS.get(self.estimator.criterion, self.estimator.criterion)]

    @property
    def first(self) -> Any:
        """What the learner's X goes into."""
        return (*self.steps, self.estimator)[0]

    def training(self, rows: Any, y: Any, sample_weight: Any = None) -> Training:
        """Refused unless they are the rows that the tree was fitted on, as far as its leaves can tell."""
        estimator, frame = self.estimator, self.attributes(rows)
        if len(gaps := frame.columns[frame.isna().any()]):
            raise Refusal("fitted.gaps", columns=some_names(list(gaps), SHOWN))
        given = _column(y, "y", len(frame))
        classes: Any = estimator.classes_ if is_classifier(estimator) else ()
        encoded = pd.Index(classes).get_indexer(pd.Index(given)) if len(classes) else _numbers(given, "y")
        if len(classes) and (encoded < 0).any():
            known = some_names(list(map(repr, classes.tolist())), SHOWN)
            raise Refusal("fitted.other_classes", value=repr(given[encoded < 0].tolist()[0]), classes=known)
        weights = np.ones(len(frame))
        if sample_weight is not None:
            weights = checked_weights(_numbers(_column(sample_weight, "sample_weight", len(frame)), "sample_weight"))
        if np.count_nonzero(weights) != estimator.tree_.n_node_samples[0] and not self._drops_classes:
            raise Refusal("fitted.other_count", count=len(frame), fitted=int(estimator.tree_.n_node_samples[0]))
        if getattr(estimator, "class_weight", None) is not None:
            try:
                weights = weights * compute_sample_weight(estimator.class_weight, classes[encoded])
            except ValueError as error:  # a class is absent
                raise Refusal("fitted.other_rows") from error
        name = " ".join(repr(estimator).split())
        training = Training(name, frame, target_column(y, list(frame.columns), classes), encoded, weights)
        self._check_leaves(training)
        return training

    def attributes(self, rows: Any) -> pd.DataFrame:
        """The numbers that reach the tree, under the best names known for them."""
        if _fitted_labels(self.first) and not is_sparse(rows):
            rows = self._as_fitted(as_frame(rows))
        labels = _labels(rows)
        for step in self.steps:
            try:
                rows = step.transform(rows)
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise Refusal("fitted.step_failed", step=type(step).__name__, cause=str(error)[:200]) from error
            labels = _labels(rows) or _labels_out(step, labels)
        frame = as_frame(dense(rows))
        if (count := len(frame.columns)) != self.estimator.n_features_in_:
            raise Refusal("fitted.other_width", count=count, fitted=int(self.estimator.n_features_in_))
        names = names_for(labels or _fitted_labels(self.estimator), count)
        columns = (
            _numbers(column, name, allow_gaps=True) for name, (_, column) in zip(names, frame.items(), strict=True)
        )
        return pd.DataFrame(dict(zip(names, columns, strict=True)), frame.index)

    def transformed(self, rows: Any, target: str) -> pd.DataFrame:
        """New rows as the pipeline hands them to the tree, with their target if they have one."""
        rows, known = as_frame(rows) if _fitted_labels(self.first) else rows, {}
        if isinstance(rows, pd.DataFrame) and target in rows:
            rows, known = rows.drop(columns=target), {target: rows[target].to_numpy()}
        elif getattr(rows, "shape", ())[1:] == (getattr(self.first, "n_features_in_", -2) + 1,) and not _labels(rows):
            cells = np.asarray(rows)
            rows, known = cells[:, :-1], {target: cells[:, -1]}
        frame = self.attributes(rows).assign(**known)
        return frame.set_axis(rows.index) if isinstance(rows, pd.DataFrame | pd.Series) else frame

    @property
    def _drops_classes(self) -> bool:
        """A class that weighs nothing takes no part, so the tree has counted fewer rows than it was given."""
        weights = getattr(self.estimator, "class_weight", None)
        return isinstance(weights, dict) and 0 in weights.values()

    def _as_fitted(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With the columns that fitting saw, in its order: by name if it has names, and else by position."""
        fitted, labels = _fitted_labels(self.first), _labels(frame)
        if labels:
            if absent := [name for name in fitted if name not in labels]:
                raise Refusal("fitted.absent_columns", columns=some_names(absent, SHOWN))
            return frame[fitted]
        if len(fitted) != len(frame.columns):
            raise Refusal("fitted.other_width", count=len(frame.columns), fitted=len(fitted))
        return frame.set_axis(fitted, axis=1).infer_objects()

    def _check_leaves(self, training: Training) -> None:
        theirs, data = self.estimator.tree_, training.data
        reached = theirs.apply(np.ascontiguousarray(data.values.T, np.float32))
        is_leaf, size = theirs.children_left < 0, theirs.node_count
        if (np.bincount(reached, minlength=size) != theirs.n_node_samples)[is_leaf].any():
            raise Refusal("fitted.other_rows")
        weight = np.bincount(reached, data.weights, size)[is_leaf]
        slack = 1e-12 * data.total_weight
        if not np.allclose(weight, theirs.weighted_n_node_samples[is_leaf], rtol=1e-9, atol=slack):
            was_weighted = (theirs.weighted_n_node_samples != theirs.n_node_samples).any()
            raise Refusal(
                "fitted.other_weights" if was_weighted or data.given_weights is not None else "fitted.other_rows"
            )
        summed = [data.y] if data.is_regression else [data.y == index for index in range(len(data.classes))]
        answers = np.stack([np.bincount(reached, data.weights * each, size)[is_leaf] / weight for each in summed], 1)
        scale = np.abs(data.y).max() if data.is_regression else 1
        if not np.allclose(answers, theirs.value[is_leaf, 0], rtol=0, atol=1e-7 * scale):
            raise Refusal("fitted.other_targets")


def _labels(rows: Any) -> list[str]:
    """scikit-learn takes a frame's labels for names only if all are strings."""
    labels = list(getattr(rows, "columns", ()))
    return labels if all(isinstance(label, str) for label in labels) else []


def _fitted_labels(step: Any) -> list[str]:
    return list(getattr(step, "feature_names_in_", ()))


def _labels_out(step: Any, labels: list[str]) -> list[str]:
    try:
        return list(step.get_feature_names_out(labels or None))
    except (AttributeError, ValueError):  # a transformer need not know them
        return []


def _column(values: Any, name: str, count: int) -> "pd.Series[Any]":
    frame = as_frame(values)
    if frame.shape != (count, 1):
        raise Refusal("fitted.one_each", name=name, count=count)
    return frame.iloc[:, 0]


def _numbers(column: "pd.Series[Any]", name: str, allow_gaps: bool = False) -> Floats:
    """A copy, so that the learner's later changes to their array do not reach the model."""
    numbers = pd.to_numeric(column.astype(object) if column.dtype == "category" else column, errors="coerce")
    values: Floats = numbers.to_numpy(np.float64, copy=True, na_value=np.nan)
    if (is_bad := ~np.isfinite(values) & ~(column.isna().to_numpy() & allow_gaps)).any():
        raise Refusal("fitted.not_a_number", column=name, value=spell(column.iloc[is_bad.argmax()])[:60] or "NaN")
    return values
