"""What a solution or a worksheet starts from: the rows and the settings."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..data.dataset import Column, Dataset
from ..explain.blocks import Diagram, Grid, Inline, Line, Say
from ..explain.document import BLANK, Heading, Part
from ..explain.folding import visible
from ..explain.grow.growth import Growth
from ..explain.names import cell, option_name
from ..explain.prune.pruning import PruningSteps
from ..explain.row_tables import LISTED_ROWS, left_out, own_weight, row_cells, row_header, weight_heading
from ..explain.terms import fine, given
from ..explain.tree.classification import Classification
from ..learn.prune.pruning import Pruner
from ..learn.tree import Tree
from ..lesson.scoring import Scoring
from ..lesson.study import Study
from ..messages import Message
from .picks import algorithm_name, given_decisions, ties_taken

PRINTED_ROWS = 60
"""Of a longer table, only the start is printed."""
PRINTED_ATTRIBUTES = 20
LETTERS_ACROSS = 105
SHORT_DIGITS = 12


@dataclass(frozen=True)
class Exercise:
    study: Study
    name: Inline
    credit: str
    growth: Growth
    validation: Dataset | None
    """Only if they take part."""
    pruning: PruningSteps | None
    classification: Classification | None
    scores: Scoring | None

    @property
    def meets_gaps(self) -> bool:
        """Whether a test may be unable to place some training, validation or new row."""
        tables = [self.growth.tree.data, self.validation, *(self.scores.held_out.values() if self.scores else ())]
        row_has_gaps = self.classification is not None and bool(np.isnan(self.classification.values).any())
        return any(table and table.has_gaps for table in tables) or row_has_gaps or self.may_meet_unlisted_values

    @property
    def may_meet_unlisted_values(self) -> bool:
        """Whether a row may come to a test of two groups with a value that no training row had at that node."""
        tree = self.growth.tree
        has_groups = tree.recipe.categories == "subsets" and any(len(each.levels) > 2 for each in tree.data.attributes)
        moves_subtrees = self.pruning is not None and tree.recipe.habits.raises_subtrees
        return has_groups and (self.validation is not None or self.classification is not None or moves_subtrees)


def givens(exercise: Exercise) -> Iterator[Part]:
    data = exercise.growth.tree.data
    yield Heading(2, Message("export.the_table"))
    yield Say(Message("export.task", target=data.target.name, rows=data.n_rows, attributes=len(data.attributes)))
    yield from printed_rows(data)
    if exercise.credit:
        yield Say(exercise.credit, "aside")
    if exercise.validation is not None:
        yield Heading(3, Message("judge.validation", count=exercise.validation.n_rows))
        yield from printed_rows(exercise.validation)
    yield Heading(2, Message("export.settings"))
    algorithm = algorithm_name(exercise.study.lesson.preset, exercise.growth.tree)
    lines = (Line((Message(name), value)) for name, value in _settings(exercise).items())
    yield Grid((Message("options.algorithm"), algorithm), tuple(lines))
    yield from given_decisions(exercise.growth.tree)


def row_to_classify(classification: Classification, exercise: Exercise) -> Iterator[Part]:
    """As the learner gave it, with any value that training never saw."""
    yield Heading(2, Message("export.classifying"))
    if exercise.pruning:
        yield Say(Message("export.through_pruned" if exercise.study.lesson.use_pruned else "export.through_full"))
    columns = classification.tree.data.attributes
    asked = sorted({node.split.attribute for node in classification.tests})[:PRINTED_ATTRIBUTES]
    listed = range(len(columns)) if len(columns) <= PRINTED_ATTRIBUTES else asked
    for some in _across_a_page(classification.tree.data, listed):
        cells = (classification.unseen.get(at) or cell(columns[at], float(classification.values[at])) for at in some)
        yield Grid(tuple(columns[at].name for at in some), (Line(tuple(cells)),))


def rows_to_score(scores: Scoring, exercise: Exercise) -> Iterator[Part]:
    """Those that have not been printed yet. A given tree is printed with all of its rows."""
    lesson = exercise.study.lesson
    yield Heading(2, Message("tree.scores"))
    yield Say(Message("scores.of_pruned" if lesson.pruner else "scores.of_full", rows=scores.rows))
    for name, data in scores.held_out.items():
        if data is not exercise.validation and not lesson.given:
            yield from (Heading(4, name), *printed_rows(data))


def drawn_tree(tree: Tree) -> Iterator[Part]:
    shown = visible(tree)
    yield Diagram(tree, shown)
    if len(shown) < tree.n_nodes:
        yield Say(Message("export.folded", count=len(shown), whole=tree.n_nodes))


def blank_form(header: tuple[Inline, ...], names: Iterable[Inline]) -> Grid:
    return Grid(header, tuple(Line((name, *[BLANK] * (len(header) - 1))) for name in names))


def printed_rows(data: Dataset) -> Iterator[Part]:
    rows = range(len(data) if len(data) <= PRINTED_ROWS else LISTED_ROWS)
    attributes = range(min(len(data.attributes), PRINTED_ATTRIBUTES))
    for columns in _across_a_page(data, attributes):
        lines = (Line(row_cells(data, row, columns) + own_weight(data, row)) for row in rows)
        yield Grid(row_header(data, columns, weight_heading(data)), (*lines, *left_out(len(data) - len(rows))))
    if len(attributes) < len(data.attributes):
        yield Say(Message("export.first_attributes", count=len(attributes)), "aside")


def _across_a_page(data: Dataset, attributes: Iterable[int]) -> list[list[int]]:
    """The attributes in groups narrow enough to be read without shrinking. A Chinese letter is as wide as two."""

    def width(column: Column) -> int:
        texts = column.name, *(column.levels or ["0.0000"])
        return 3 + max(len(text.encode("gb18030", "replace")) for text in texts)

    groups: list[list[int]] = []
    room = 0
    for attribute in attributes:
        needed = width(data.attributes[attribute])
        if needed > room:
            groups.append([])
            room = LETTERS_ACROSS - width(data.target) - (0 if data.given_weights is None else width(Column("weight")))
        groups[-1].append(attribute)
        room -= needed
    return groups


def _settings(exercise: Exercise) -> Mapping[str, Inline]:
    """Those that bear on this table."""
    data, recipe = exercise.growth.tree.data, exercise.growth.tree.recipe
    numeric = [column.is_numeric for column in data.attributes]
    bears = {"impurity": True, "choice": True, "categories": not all(numeric), "thresholds": any(numeric)}
    names = [name for name, matters in (bears | {"missing": exercise.meets_gaps}).items() if matters]
    settings: dict[str, Inline] = {f"options.{name}": option_name(name, getattr(recipe, name)) for name in names}
    if recipe.log_base != "2":
        settings["options.log_base"] = option_name("log_base", recipe.log_base)
    if recipe.max_depth is not None:
        settings["options.depth"] = recipe.max_depth
    for name in "min_node_rows", "min_branch_rows", "min_decrease", "min_variation", "significance":
        if limit := getattr(recipe, name):
            settings[f"options.{name}"] = given(limit)
    for name in "pre_prune", "split_on_zero_gain":
        if getattr(recipe, name):
            settings[f"options.{name}"] = Message("export.yes")
    ties_are_given = any(ties_taken(exercise.growth.tree))
    settings["export.ties"] = Message("export.ties_picked" if ties_are_given else "export.ties_leftmost")
    if exercise.pruning:
        pruner = exercise.pruning.pruning.pruner
        settings["export.pruning"] = pruner.words("name")
        if exercise.pruning.in_rounds:
            settings["options.alpha"] = stated_alpha(pruner)
    return settings


def is_short(number: float) -> bool:
    """Whether it looks typed and not computed."""
    return number == float(f"{number:.{SHORT_DIGITS}g}")


def stated_alpha(pruner: Pruner) -> Inline:
    """In full where it can be, since a rounded α can lie on the other side of a link."""
    if pruner.alpha is None:
        return Message("export.by_one_error" if pruner.one_standard_error else "export.by_cross_validation")
    return given(pruner.alpha) if is_short(pruner.alpha) else fine(pruner.alpha)
