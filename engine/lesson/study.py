"""Everything that follows from a lesson, worked out when it is first asked for."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, get_args

import numpy as np
import pandas as pd
from propcache.api import cached_property

from ..data.choices import Choices
from ..data.dataset import Floats, weight_of
from ..data.examples import examples
from ..data.given.outline import read_outline
from ..data.given.preparing import prepare_given
from ..data.prepare import NewRows, Prepared, encode_rows, prepare
from ..data.table import Table, table_from_frame
from ..explain.counted import CountedSteps
from ..explain.grow.growth import Growth
from ..explain.grow.story import Story
from ..explain.prune.pruning import PruningSteps
from ..explain.tree.classification import Classification
from ..explain.tree.tour import Tour
from ..learn.classify import predict, verdicts
from ..learn.given import given_tree
from ..learn.grow import OnProgress, grow
from ..learn.prune.harder import harder
from ..learn.prune.pruning import PRUNERS, Pruner, Pruning
from ..learn.recipe import Method, Missing, Recipe
from ..learn.tree import Tree
from ..messages import Message, Refusal
from ..render.glossary import NO_LABELS, Glossary
from ..render.style import LabelledStyle, Style
from .labels import glossary_for
from .lesson import Lesson

Result = TypeVar("Result")
Remember = Callable[[Hashable, Callable[[OnProgress | None], Any]], Any]
"""Returns the result kept under a key, or else does the work, which can report its progress."""

FEW_ROWS = 50
"""With fewer rows, cross-validation tends to leave a single leaf, which teaches nothing."""
ROWS_SEARCHED = 1000


def own_memory() -> Remember:
    kept: dict[Hashable, Any] = {}
    return lambda key, work: kept[key] if key in kept else kept.setdefault(key, work(None))


@dataclass(frozen=True, eq=False)
class Study:
    lesson: Lesson
    memory: Remember = field(default_factory=own_memory)
    shows_labels: bool = False
    """Whether an example is written with its labels, as in the app, or with the names that commands take."""

    @property
    def style(self) -> Style:
        style = self.lesson.style
        return LabelledStyle(**vars(style), labels=glossary_for(self.lesson)) if self.shows_labels else style

    def remember(self, key: Hashable, work: Callable[[OnProgress | None], Result]) -> Result:
        result: Result = self.memory(key, work)
        return result

    @cached_property
    def prepared(self) -> Prepared:
        given = self._reading(self.lesson.choices)
        return self.remember(("read", *given), lambda _: _prepare(*given))

    def replacing(self, **changes: Any) -> "Study":
        """The study of the lesson with exactly these fields changed. What has been worked out is shared."""
        return replace(self, lesson=replace(self.lesson, **changes))

    def honouring(self, decided: Choices) -> "Study":
        """This study, with what was once decided about its table as its choices if the guesses now say otherwise."""
        with suppress(Refusal):
            if self.prepared.settled == decided:
                return self
        return self.replacing(choices=decided)

    def settled_under(self, choices: Choices) -> Choices | None:
        """What other choices would come to on this table, unless they are refused. Their rows are not kept."""
        given = self._reading(choices)

        def work(_: OnProgress | None) -> list[Choices]:
            with suppress(Refusal):
                return [_prepare(*given).settled]
            return []

        return next(iter(self.remember(("settle", *given), work)), None)

    def _reading(self, choices: Choices) -> tuple[Table, Choices, Table | None, Table | None, bool]:
        lesson = self.lesson
        return lesson.table, choices, lesson.validation, lesson.test, lesson.recipe.habits.codes_are_categories

    def fitted(self) -> "Study":
        """This study, switched to CART if the target is a number and the algorithm needs classes."""
        lesson = self.lesson
        if self.prepared.train.is_regression and not lesson.recipe.for_a_number().criterion.for_numbers:
            plain_cart = replace(lesson, example=None).with_preset("cart")
            return replace(self, lesson=replace(plain_cart, example=lesson.example))
        return self

    def require_rows(self) -> None:
        """For whatever searches a table, which typed counts and given trees are not."""
        if self.lesson.given:
            raise Refusal("given.counts_only" if self.lesson.has_only_counts else "given.tree_only")

    def require_counts(self) -> None:
        if not len(self.prepared.train):
            raise Refusal("given.needs_counts")

    @property
    def counted(self) -> CountedSteps:
        """The steps for typed counts."""
        rows, recipe = self.prepared, self.lesson.recipe
        return self.remember(("counted", rows, recipe), lambda _: CountedSteps(rows.train, recipe))

    def grown(self, recipe: Recipe) -> Tree:
        """The tree that any recipe grows on the lesson's rows."""
        rows, given = self.prepared, self.lesson.given
        if given and given.kind == "tree":
            return self.remember(
                ("grow", rows, recipe), lambda _: given_tree(read_outline(given.text), rows.train, recipe)
            )
        self.require_rows()
        return self.remember(
            ("grow", rows, recipe), lambda progress: grow(rows.train, recipe, rows.validation, progress)
        )

    @cached_property
    def tree(self) -> Tree:
        return self.grown(self.lesson.recipe)

    @cached_property
    def growth(self) -> Growth:
        tree, validation, forms = self.tree, self.prepared.validation, self.lesson.other_forms
        return tree.remembered(("growth", forms), lambda: Growth(tree, weight_of(validation), forms))

    @cached_property
    def story(self) -> Story:
        self.require_rows()
        growth, example = self.growth, self.lesson.example
        if example and self.prepared.train.target.name != (
            examples()[example].choices.target or self.lesson.table.names[-1]
        ):
            example = None  # its question is about another column
        return self.tree.remembered(("story", growth, example), lambda: Story(replace(growth, on_screen=True), example))

    def default_pruner(self, method: Method | None = None) -> Pruner:
        """Settings under which the method, by default the algorithm's own, has something to show."""
        train, method = self.prepared.train, method or self.lesson.recipe.pruning
        if method is None:
            method = "pessimistic" if self.prepared.validation is None else "reduced-error"
        if PRUNERS[method].needs_classes and train.is_regression:
            method = "cost-complexity"
        pruner = Pruner(method, seed=self.lesson.choices.seed)
        if self.lesson.given and pruner.procedure.in_rounds:
            self.require_counts()
            return replace(pruner, alpha=max(float(Pruning(self.tree, pruner).links.alphas[0]), 0.0))
        if not pruner.procedure.in_rounds or train.n_rows >= FEW_ROWS:
            return pruner
        alphas = Pruning(self.tree, pruner).links.alphas
        return replace(pruner, alpha=float(alphas[0]) if len(alphas) else 0.0)

    @cached_property
    def pruner(self) -> Pruner:
        return self.lesson.pruner or self.default_pruner()

    @cached_property
    def pruning_steps(self) -> PruningSteps:
        tree, pruner, rows = self.tree, self.pruner, self.prepared
        self.require_counts()
        if tree.is_given and pruner.uses_validation and rows.validation is None:
            raise Refusal("given.needs_validation")

        def work(progress: OnProgress | None) -> PruningSteps:
            pruning = Pruning(tree, pruner, rows.validation)
            if pruner.procedure.in_rounds and pruner.alpha is None:
                pruning.cross_validation(progress)
            pruning.tree  # noqa: B018 (so that a refusal comes now)
            return PruningSteps(pruning, rows.test)

        return self.remember(("prune", tree, pruner), work)

    @cached_property
    def shown_pruning(self) -> PruningSteps:
        """What Prune shows. While nothing is chosen and the usual pruning cuts nothing, a harder one stands in."""
        lesson, usual = self.lesson, self.pruning_steps
        if not lesson.leaves_pruning_open or lesson.views.prune.usual:
            return usual
        if not 1 < self.tree.n_nodes == self.pruned.n_nodes:
            return usual

        def work(_: OnProgress | None) -> PruningSteps:
            return replace(self.replacing(pruner=harder(usual.pruning)).pruning_steps, in_place_of=self.pruner)

        return self.remember(("prune harder", self.tree, self.pruner), work)

    @property
    def shown_pruner(self) -> Pruner:
        """Also where the pruning itself would be refused, so that its settings can be put right."""
        if self.lesson.leaves_pruning_open:
            with suppress(Refusal):
                return self.shown_pruning.pruning.pruner
        return self.pruner

    @property
    def pruned(self) -> Tree:
        return self.pruning_steps.pruning.tree

    @property
    def chosen_tree(self) -> Tree:
        return self.pruned if self.lesson.use_pruned else self.tree

    @property
    def final_tree(self) -> Tree:
        """Outside the app, where nothing chooses between the two: pruned if the lesson names a pruner."""
        return self.pruned if self.lesson.pruner else self.tree

    @cached_property
    def tour(self) -> Tour:
        tree = self.chosen_tree
        growth = self.growth if tree is self.tree else Growth(tree, self.growth.n_validation)
        found = (tree.find(path) for path in self.lesson.views.tree.unfolded)
        unfolded = tuple(node.index for node in found if node)
        return self.remember(("tour", tree, unfolded), lambda _: Tour(growth, unfolded))

    @cached_property
    def row(self) -> dict[str, str]:
        """The row to classify: the learner's, else the example's, else the first training row."""
        lesson = self.lesson
        given = lesson.row if lesson.row is not None else lesson.example and examples()[lesson.example].sample
        if not isinstance(given, dict):
            given = row_of(lesson.table, 1 if lesson.given else int(self.prepared.train.row_numbers[0]))
        return {column.name: given.get(column.name, "") for column in self.prepared.train.attributes}

    def with_opening_row(self) -> "Study":
        """What Classify shows: until the learner gives a row, one without gaps, or with as few as the table allows."""
        lesson, train = self.lesson, self.prepared.train
        if lesson.row is not None or lesson.given:
            return self
        if lesson.example:
            example = examples()[lesson.example]
            if all(column.name in example.sample for column in train.attributes):
                return self.replacing(row=example.sample | example.filled)
        fullest = np.isnan(train.values[:, :ROWS_SEARCHED]).sum(axis=0).argmin()
        return self.replacing(row=row_of(lesson.table, int(train.row_numbers[fullest])))

    def treating_gaps(self, missing: Missing) -> "Study":
        return self.replacing(recipe=replace(self.lesson.recipe, missing=missing))

    def value_to_blank(self) -> str | None:
        """An attribute that the row is tested on: one that the example's own row lacks, or else the root's."""
        columns, example = self.prepared.train.attributes, self.lesson.example
        tested = [columns[node.split.attribute].name for node in self.classification().tests]
        instructive = [name for name in tested if example and name in examples()[example].filled]
        return next(iter(instructive or tested), None)

    @cached_property
    def encoded_row(self) -> NewRows:
        def work(_: OnProgress | None) -> NewRows:
            return encode_rows(table_from_frame(pd.DataFrame([self.row], dtype=str)), self.prepared)

        return self.remember(("row", self.prepared, *self.row.items()), work)

    def classification(self, side_by_side: bool = False) -> Classification:
        """The lesson's row on its way down the chosen tree and, if asked, under each treatment of missing values."""
        tree = self.chosen_tree

        def work(_: OnProgress | None) -> Classification:
            encoded = self.encoded_row
            unseen = {at: text for at, text in enumerate(self.row.values()) if encoded.unseen[at, 0]}
            methods = get_args(Missing) if side_by_side and not tree.is_given else ()
            others = {Message(f"classify.{each}"): self.treating_gaps(each).classification() for each in methods}
            return Classification(tree, encoded.values[:, 0], unseen, others)

        return self.remember(("classify", tree, side_by_side, *self.row.items()), work)


def _prepare(table: Table, choices: Choices, validation: Table | None, test: Table | None, codes: bool) -> Prepared:
    if table.declared.given:
        return prepare_given(table, choices, validation, test)
    return prepare(table, choices, validation, test, codes)


def row_of(table: Table, number: int) -> dict[str, str]:
    """A row's cells by column. Rows count from 1."""
    cells = table_from_frame(table.frame.iloc[[number - 1]]).cells
    return {name: str(cells[name].iloc[0]) for name in table.names}


def predictions(tree: Tree, values: Floats, glossary: Glossary = NO_LABELS) -> pd.DataFrame:
    """`prediction` and, for classes, `p(<class>)`, for rows encoded as in `Dataset.values`."""
    answers = predict(tree, values)
    return prediction_table(list(map(glossary.of_class, tree.data.classes)), verdicts(tree, answers), answers)


def prediction_table(classes: list[str], said: Floats, answers: Floats) -> pd.DataFrame:
    shares = {f"p({name})": answers[:, index] for index, name in enumerate(classes)}
    return pd.DataFrame({"prediction": pd.Index(classes).take(said.astype(int)) if classes else said, **shares})


def with_predictions(table: Table, predicted: pd.DataFrame) -> pd.DataFrame:
    """The table's own cells first. A column of its own that is called `prediction` makes way, and is not lost."""
    cells = table.cells.rename(columns=lambda name: f"{name} (given)" if name in predicted else name)
    return pd.concat([cells, predicted], axis=1)
