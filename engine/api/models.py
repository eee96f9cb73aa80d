"""A grown tree and a grown ensemble, as a notebook uses them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd

from ..data.dataset import Dataset, Floats
from ..data.prepare import encode_rows
from ..data.table import Table
from ..data.text import some_names, spell
from ..explain.folding import OVERVIEW
from ..explain.tree.figures import Where, figures
from ..learn.ensembles.growing import final_answers
from ..learn.evaluate import Evaluation, evaluate, importance
from ..learn.grow import grow
from ..learn.prune.pruning import Pruner
from ..learn.recipe import Method
from ..learn.tree import Tree
from ..lesson.ensembles import account, ensemble_predictions
from ..lesson.opening import overruled
from ..lesson.scoring import errors_by_depth, with_scores_asked
from ..lesson.study import predictions
from ..messages import Refusal
from ..render import tree_text
from ..render.ensemble_text import rounds_as_json, rounds_as_text
from ..render.pictures import Format, picture, whole
from .arguments import (
    TableLike,
    check_among,
    check_names,
    in_words,
    is_file,
    read_file,
    spelled,
)
from .explanations import Explanation
from .learnt import Learnt

if TYPE_CHECKING:
    from ..lab.fitted import Fitted


@dataclass(frozen=True)
class Model(Learnt):
    """A grown or pruned tree. It prints as indented text, and draws itself in Jupyter."""

    tree: Tree

    def prune(self, method: Method | None = None, **settings: Any) -> "Model":
        """The full tree pruned, by default in the algorithm's own way. `settings` are the fields of `Pruner`."""
        with in_words(self._style):
            check_names(settings, Pruner)
            if method is not None:
                check_among("method", method, get_args(Method))
            usual = Pruner(method or self.study.default_pruner().method, seed=self.study.lesson.choices.seed)
            study = self.study.replacing(pruner=overruled(usual, settings), use_pruned=True)
            return replace(self, study=study, tree=study.final_tree)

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
        """The exact numbers for a node, or for any test at it (see `explain/tree/figures.py`)."""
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

    def _predictions(self, values: Floats) -> pd.DataFrame:
        return predictions(self.tree, values)

    def _evaluation(self, data: Dataset) -> Evaluation:
        return evaluate(self.tree, data)

    def __repr__(self) -> str:
        return "\n".join(tree_text.indented(self.tree, self._write))

    def _repr_svg_(self) -> str:
        return picture(whole(self.tree, OVERVIEW), self._style, "svg").decode()


@dataclass(frozen=True, repr=False, kw_only=True)
class FittedModel(Model):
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
class Ensemble(Learnt):
    """It prints as its trees, each under its round's figures."""

    @property
    def rounds(self) -> pd.DataFrame:
        """A line for each: its own figures, and the error rate or the RMSE so far on each set of rows."""
        told = account(self.study)
        numbers = pd.RangeIndex(1, told.run.n_rounds + 1, name="round")
        figures = pd.DataFrame(
            [{line.symbol.quantity: line.value for line in told.figures(at)} for at in numbers], numbers
        )
        errors = {name.key.partition(".")[2]: values for name, values in told.run.errors.items()}
        return figures.assign(**errors)

    def explain(self) -> Explanation:
        return Explanation(self.study)

    def to_json(self) -> str:
        return rounds_as_json(account(self.study))

    def _predictions(self, values: Floats) -> pd.DataFrame:
        return ensemble_predictions(self.study, values)

    def _evaluation(self, data: Dataset) -> Evaluation:
        ensemble = account(self.study).run.ensemble
        baseline = grow(ensemble.data, replace(self.study.lesson.recipe, max_depth=0))
        return evaluate(baseline, data, final_answers(ensemble, data.values))

    def __repr__(self) -> str:
        return "\n".join(rounds_as_text(account(self.study), self._write))
