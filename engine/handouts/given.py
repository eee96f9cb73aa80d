"""Solutions and worksheets for typed counts, and the part of them that sets out a given tree."""

from collections.abc import Iterator

from ..data.given.preparing import assumptions
from ..explain.blocks import Equation, Grid, Inline, Line, Say
from ..explain.counted import CountedSteps
from ..explain.document import LONG_BLANK, Document, Heading, OpenEquation, Part
from ..explain.grow.candidate import arithmetic
from ..explain.names import labels, prediction, whereabouts
from ..explain.row_tables import counts_grid
from ..explain.terms import Symbol, count
from ..explain.tree.judging import comparison_grid
from ..explain.working import WRITTEN_BRANCHES, node_impurity
from ..messages import Message
from ..practice.given import error_rate
from ..render.writer import Writer
from .exercise import Exercise, blank_form, drawn_tree, printed_rows, stated_alpha

LISTED_LEAVES = 60


def counted_solution(steps: CountedSteps, title: Message) -> Document:
    parts = list(_counts(steps))
    for step in range(len(steps) - bool(steps.splits)):
        slide = steps[step]
        parts += Heading(2 if step == steps.section(step).start else 3, slide.title), *slide.blocks
    if steps.splits:  # without its pictures, which are for screens
        parts += Heading(2, Message("given.ranking")), *steps.ranking_blocks()
    return Document(title, tuple(parts))


def counted_worksheet(steps: CountedSteps, title: Message) -> Document:
    parts: list[Part] = [Say(Message("export.student", blank=LONG_BLANK)), *_counts(steps)]
    for number, contest in enumerate(steps.criteria):
        first = number * (1 + len(steps.splits))
        opening = steps[first]
        parts += Heading(2, opening.title), opening.blocks[0], OpenEquation(node_impurity(contest.node).symbol)
        for split in steps.splits:
            working = steps.in_full(contest, split)
            lines = [*map(working.branch_impurity, working.taken[:WRITTEN_BRANCHES]), *arithmetic(working)]
            parts.append(Heading(3, steps[first + 1 + split].title))
            parts += map(OpenEquation, dict.fromkeys(line.symbol for line in lines if isinstance(line, Equation)))
    if len(steps.splits) > 1:
        header = next(block.header for block in steps.ranking_blocks() if isinstance(block, Grid))
        names: list[Inline] = [*(column.name for column in steps.data.attributes), Message("build.best")]
        parts += Heading(2, Message("given.ranking")), blank_form(header, names)
    return Document(title, tuple(parts))


def the_given_tree(exercise: Exercise, answers: bool) -> Iterator[Part]:
    """The tree, any rows that came with it, and its error."""
    tree, rows = exercise.growth.tree, exercise.study.prepared
    yield from (Heading(2, Message("export.the_tree")), *drawn_tree(tree))
    remarks: tuple[Inline, ...] = exercise.credit, *assumptions(rows)
    yield from (Say(remark, "aside") for remark in remarks if remark)
    for name, data in ("judge.validation", rows.validation), ("judge.test", rows.test):
        if data is not None:
            yield from (Heading(3, Message(name, count=data.n_rows)), *printed_rows(data))
    if not len(tree.data):
        return
    if tree.n_leaves <= LISTED_LEAVES:
        leaves = (node for node in tree if node.is_leaf)
        lines = (Line((whereabouts(leaf), *map(count, leaf.counts), prediction(leaf))) for leaf in leaves)
        yield Grid((Message("prune.leaf"), *labels(tree.data), Message("given.label")), tuple(lines))
    if exercise.pruning and exercise.pruning.in_rounds:
        alpha = stated_alpha(exercise.pruning.pruning.pruner)
        yield Say(Message("practice.substituted", symbol=Symbol("alpha"), working=alpha))
    yield from (Heading(2, Message("practice.skill_tree_error")), Say(Message("given.error_rule"), "rule"))
    yield error_rate(tree) if answers else OpenEquation(error_rate(tree).symbol)
    if answers and (rows.validation is not None or rows.test is not None):
        yield comparison_grid({Message("prune.full"): tree}, rows.validation, rows.test)


def _counts(steps: CountedSteps) -> Iterator[Part]:
    first, classes = steps.criteria[0], labels(steps.data)
    yield Heading(2, Message("given.the_counts"))
    if not steps.splits:
        yield counts_grid(steps.data, first.rows)
    for split in steps.splits:
        column, tally = steps.data.attributes[split], steps.working(first, split).table.tally
        lines = (Line((name, *map(count, counts))) for name, counts in zip(column.levels, tally.T, strict=True))
        yield Grid((column.name, *classes), tuple(lines))


def counted_text(steps: CountedSteps, write: Writer) -> Iterator[str]:
    """The solution for a terminal, with tabs between the cells of a table."""
    for part in counted_solution(steps, Message("app.counts")).parts:
        match part:
            case Heading():
                yield from ("", write.inline(part.text))
            case Say():
                yield f"  {write.inline(part.message)}"
            case Equation():
                yield f"  {write.inline(part)}"
            case Grid():
                lines = part.header, *(line.cells for line in part.lines)
                yield from ("  " + "\t".join(map(write.inline, cells)) for cells in lines)
