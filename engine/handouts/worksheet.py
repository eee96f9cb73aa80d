"""The solution's steps with blanks.

Leaving results out is not enough, because every later step names the attribute that won. So only the root's steps name
their attributes and branches, the later splits share one form, and all that a sheet tells of the tree is how many
splits to work out, and any decision that no rule leads to (see `picks.py`).
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..explain.blocks import Equation, Inline, Say
from ..explain.document import BLANK, LONG_BLANK, Document, Heading, OpenEquation, Part, Room
from ..explain.grow.candidate import arithmetic, count_table, working_of
from ..explain.grow.growth import DEPTH_FIRST_UP_TO
from ..explain.names import labels
from ..explain.prune.pruning import PruningSteps
from ..explain.terms import Symbol
from ..explain.tree.classification import WRITTEN_CLASSES, Classification
from ..explain.working import WRITTEN_BRANCHES
from ..learn.search.contest import Contest
from ..learn.splits import Kind
from ..learn.tree import Tree
from ..lesson.study import Study
from ..messages import Message, Refusal
from .excerpt import top_levels
from .exercise import PRINTED_ATTRIBUTES, PRINTED_ROWS, Exercise, blank_form, givens, row_to_classify, rows_to_score
from .given import the_given_tree
from .rules import answer_symbol, growth_rules, growth_symbols
from .scores import blank_scores
from .solution import DECISIONS, GROWTH_STEPS

WORKING_ROOM, DRAWING_ROOM = 7, 14
LISTED_NUMBERS = 1000
"""So many row numbers fill half a page."""
THIS_NODE = Message("export.this_node")


def worksheet(exercise: Exercise) -> Document:
    tree = exercise.growth.tree
    require_room(tree)
    parts: list[Part] = [Say(Message("export.student", blank=LONG_BLANK))]
    if tree.is_given:
        parts += the_given_tree(exercise, answers=False)
    else:
        parts += *givens(exercise), *stated_rules(exercise), *_growth(exercise)
    if exercise.pruning:
        parts += _pruning(exercise.pruning)
    if exercise.classification:
        parts += _classification(exercise.classification, exercise)
    if exercise.scores:
        parts += *rows_to_score(exercise.scores, exercise), *blank_scores(exercise.scores)
    return Document(Message("export.worksheet", name=exercise.name), tuple(parts))


def require_room(tree: Tree) -> None:
    if not tree.is_given and len(tree.data.attributes) > PRINTED_ATTRIBUTES:
        raise Refusal("export.too_wide", count=len(tree.data.attributes), most=PRINTED_ATTRIBUTES)


def stated_rules(exercise: Exercise, asks_for_ratios: bool = False) -> Iterator[Part]:
    """`asks_for_ratios` has the gain ratio defined even if the algorithm has no use for it."""
    tree = exercise.growth.tree
    if asks_for_ratios and tree.recipe.choice == "decrease":
        tree = replace(tree, recipe=replace(tree.recipe, choice="gain_ratio"))
    yield Heading(3, Message("export.rules"))
    yield from _small_print(growth_rules(exercise))
    yield Heading(3, Message("export.symbols"))
    yield from _small_print(growth_symbols(tree))


def pruning_rules(deck: PruningSteps) -> Iterator[Part]:
    yield from (deck.rule, *deck.rescaling, *_small_print(deck.account.conventions(deck.pruning)))


def _small_print(sentences: Iterable[Message]) -> Iterator[Part]:
    return (Say(sentence, "aside") for sentence in sentences)


def _growth(exercise: Exercise) -> Iterator[Part]:
    growth, tree = exercise.growth, exercise.growth.tree
    nodes, notice = top_levels(growth, GROWTH_STEPS)
    yield Heading(2, Message("export.growing"))
    yield from map(Say, rows_not_printed(exercise))
    yield Say(Message("export.work_depth_first" if tree.n_nodes <= DEPTH_FIRST_UP_TO else "export.work_by_level"))
    if notice:
        yield Say(Message("export.only_the_top", levels=notice.args["levels"]))

    yield Heading(3, Message("export.split", number=1, where=Message("test.root")))
    yield from _node(tree, None)
    for attribute in range(len(tree.data.attributes)):
        yield from _try(growth.contest(0), attribute)
    yield Heading(4, Message("grow.title_choice"))
    yield from _choice(tree, None)

    for number in range(2, 1 + sum(not tree[node].is_leaf for node in nodes)):
        yield Heading(3, Message("export.split", number=number, where=LONG_BLANK))
        if number == 2:
            yield Say(Message("export.later_splits"))
        if len(tree.data) <= PRINTED_ROWS:
            yield Say(Message("export.rows_here", rows=LONG_BLANK, count=2))
        yield from (*_node(tree, THIS_NODE), Room(WORKING_ROOM), *_choice(tree, THIS_NODE))

    yield Heading(2, Message("export.the_tree"))
    yield from (Say(Message("export.draw_top" if notice else "export.draw_tree")), Room(DRAWING_ROOM))
    if notice and (exercise.pruning or exercise.classification):
        yield Say(Message("export.whole_tree_needed"))


def rows_not_printed(exercise: Exercise) -> Iterator[Message]:
    """Where to find the rest of a long table, and which of the file's rows to take."""
    train, validation, lesson = exercise.growth.tree.data, exercise.validation, exercise.study.lesson
    cut_short = validation is not None and len(validation) > PRINTED_ROWS
    if len(train) > PRINTED_ROWS:
        yield Message("export.use_the_file")
    if cut_short and lesson.validation is not None:
        yield Message("export.use_the_validation_file")
    if len(train) <= PRINTED_ROWS and not cut_short:
        return
    unused = np.setdiff1d(np.arange(1, len(lesson.table) + 1), train.row_numbers).tolist()
    if (counts := _counts_held_out(exercise.study)) or len(unused) > LISTED_NUMBERS:
        yield Message("export.ask_for_the_rows", count=counts or len(unused))
        return
    if unused and len(train) > PRINTED_ROWS:
        yield Message("export.leave_out", rows=tuple(map(str, unused)))
    if validation is not None and cut_short and lesson.validation is None:
        yield Message("export.validate_on", rows=tuple(map(str, validation.row_numbers)))


def _counts_held_out(study: Study) -> int:
    """How many rows have been taken out of the table's counts, which row numbers could not name."""
    rows, lesson = study.prepared, study.lesson
    parts = (rows.validation, lesson.validation), (rows.test, lesson.test)
    return sum(part.n_rows for part, file in parts if part is not None and file is None and part.has_counts)


def _node(tree: Tree, name: Message | None) -> Iterator[Part]:
    data = tree.data
    if data.is_regression:
        yield from (OpenEquation(Symbol(quantity, name)) for quantity in ("mean", "squared_error"))
    else:
        yield blank_form((data.target.name, *labels(data)[:WRITTEN_BRANCHES]), [Message("rows.rows")])
    yield OpenEquation(Symbol(tree.recipe.impurity, name))


def _try(contest: Contest, attribute: int) -> Iterator[Part]:
    column, kind = contest.node.tree.data.attributes[attribute], contest.candidates[attribute].split.kind
    yield Heading(4, Message("grow.title_try", attribute=column.name))
    if kind == Kind.NONE:
        yield from (Say(Message("export.can_it_split", attribute=column.name)), Room(2))
        return
    working = working_of(contest, attribute)
    branches: list[Inline] = [*column.levels[:WRITTEN_BRANCHES]]
    if kind != Kind.MULTIWAY and len(branches) != 2:
        branches = [BLANK, BLANK]
        yield from (Say(Message("export.find_cut" if column.is_numeric else "export.find_groups")), Room(WORKING_ROOM))
    yield blank_form(count_table(working).header, branches)
    yield from (OpenEquation(block.symbol) for block in arithmetic(working) if isinstance(block, Equation))


def _choice(tree: Tree, name: Message | None) -> Iterator[Part]:
    recipe = tree.recipe
    quantities = [recipe.criterion.after, recipe.criterion.gain]
    if recipe.choice != "decrease":
        quantities += "split_information", "gain_ratio"
    symbols = (Symbol(quantity, name, "a") for quantity in quantities)
    yield blank_form((Message("export.attribute_a"), *symbols), [column.name for column in tree.data.attributes])
    if recipe.choice == "gain_ratio_above_average":
        yield OpenEquation(Symbol("average_gain"))
    yield Say(Message("export.split_on", blank=LONG_BLANK), "verdict")


def _pruning(deck: PruningSteps) -> Iterator[Part]:
    full = deck.pruning.full
    yield from (Heading(2, deck.pruning.pruner.words("name")), *pruning_rules(deck), Room(WORKING_ROOM))
    header = Message("prune.node"), *deck.account.columns(full), Message("export.keep_or_cut")
    yield blank_form(header, [BLANK] * min(max(len(full.inner), 1), DECISIONS))
    yield from (Heading(3, Message("prune.pruned")), Room(DRAWING_ROOM))


def _classification(deck: Classification, exercise: Exercise) -> Iterator[Part]:
    data = deck.tree.data
    yield from (*row_to_classify(deck, exercise), Say(Message("export.follow_the_row")))
    yield from (Say(answer_symbol(data), "aside"), Room(WORKING_ROOM))
    if data.is_regression:
        yield OpenEquation(Symbol("estimate"))
    elif len(data.classes) <= WRITTEN_CLASSES:
        yield from (OpenEquation(Symbol("probability", name)) for name in labels(data))
    yield Say(Message("classify.answer", target=data.target.name, answer=BLANK), "verdict")
