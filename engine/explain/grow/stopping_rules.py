"""The numbers behind the rules that can turn a node's best test down."""

from typing import NamedTuple

from ...learn.criteria import STANDARD_DEVIATION, variation
from ...learn.search.contest import Contest
from ...learn.stopping import Stop, degrees_of_freedom, p_value
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Contrasted, Equation, Grid, Inline, Line, Say
from ..names import labels, node_name
from ..terms import Symbol, count, fine, given
from ..working import WRITTEN_BRANCHES, node_impurity
from .candidate import working_of


def rule_blocks(contest: Contest, n_validation: float) -> list[Block]:
    """Each rule that the recipe has, in the order they are asked, up to the one that stopped the node."""
    node, tree, recipe = contest.node, contest.node.tree, contest.node.tree.recipe
    blocks: list[Block] = []
    if not node.is_forced and recipe.min_decrease:
        key = "stop.gain_too_small" if node.stop == Stop.SMALL_GAIN else "stop.gain_enough"
        gain = Contrasted(float(tree.gain[node.index]), recipe.min_decrease, tree.data.is_regression)
        blocks.append(Say(Message(key, gain=gain, least=given(recipe.min_decrease)), "result"))
    if test := chi_square_test(contest):
        key = "stop.not_significant" if node.stop == Stop.NOT_SIGNIFICANT else "stop.significant"
        blocks += test.counts, test.statistic, Say(Message(key, **test.facts), "result")
    if scores := validation_scores(node, n_validation):
        blocks += scores
        key = "stop.validation_no_better" if node.is_leaf else "stop.validation_better"
        blocks.append(Say(Message(key), "result"))
    return blocks


def variation_lines(node: Node) -> list[Equation]:
    """The coefficient of variation, after the standard deviation unless that is the node's impurity."""
    deviation = node_impurity(node, STANDARD_DEVIATION)
    line = Equation(Symbol("variation", node_name(node)), variation(deviation.result, fine(abs(node.mean))), fine=True)
    return [line] if deviation == node_impurity(node) else [deviation, line]


def validation_scores(node: Node, n_validation: float) -> tuple[Equation, ...]:
    """As a leaf and as a split, if pre-pruning compared the two here."""
    tree = node.tree
    if not (tree.recipe.pre_prune and node.stop in (Stop.NO, Stop.VALIDATION) and node.index in tree.evidence):
        return ()
    split, leaf = tree.evidence[node.index]
    return validation_score(tree, leaf, n_validation, "as_leaf"), validation_score(tree, split, n_validation, "split")


def validation_score(tree: Tree, loss: float, n_rows: float, case: str) -> Equation:
    """Accuracy, or the mean squared error, from the summed loss."""
    above = fine(loss) if tree.data.is_regression else count(n_rows - loss)
    return Equation(validation_symbol(tree, case), above / count(n_rows), fine=tree.data.is_regression)


def validation_symbol(tree: Tree, case: str | None = None) -> Symbol:
    return Symbol("mean_squared_error" if tree.data.is_regression else "accuracy", case and Message(f"stop.{case}"))


def validation_meaning(tree: Tree) -> Message:
    """A worksheet's definition of that score."""
    symbol = validation_symbol(tree)
    return Message(f"export.means_{symbol.quantity}", symbol=symbol)


class ChiSquare(NamedTuple):
    counts: Grid
    statistic: Equation
    facts: dict[str, Inline]
    """The degrees of `freedom`, `p`, and the `level` that it is held against."""


def chi_square_test(contest: Contest) -> ChiSquare | None:
    """None unless the node's best test was put to it."""
    node, level = contest.node, contest.node.tree.recipe.significance
    if level is None or node.is_forced or node.stop == Stop.SMALL_GAIN:
        return None
    working = working_of(contest, node.split.attribute)
    data, statistic, expected = node.tree.data, working.chi_square(), working.expected()

    def line(branch: int) -> Line:
        pairs = zip(working.table.tally[:, branch], expected[:, branch], strict=True)
        cells = (Message("stop.seen_expected", seen=count(seen), expected=count(due)) for seen, due in pairs)
        return Line((working.branch_name(branch), *cells))

    header: tuple[Inline, ...] = working.column.name, *labels(data)
    freedom = degrees_of_freedom(working.table.tally)
    chance = fine(p_value(statistic.value, freedom))
    counts = Grid(header, tuple(map(line, working.taken[:WRITTEN_BRANCHES])), caption=Message("stop.expected_counts"))
    return ChiSquare(counts, statistic, {"freedom": freedom, "p": chance, "level": given(level)})
