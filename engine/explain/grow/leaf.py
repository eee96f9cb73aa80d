"""A node's rows and impurity, and the step that says why a leaf stops and what it answers."""

from ...data.dataset import Dataset
from ...learn.criteria import LOG_NAMES
from ...learn.recipe import Recipe
from ...learn.search.contest import Contest
from ...learn.stopping import Stop
from ...learn.tree import Node, Tree
from ...messages import Message
from ..blocks import Block, Grid, Inline, Line, Link, Say, Share
from ..names import labels, leading_classes, prediction, some_of, test_name
from ..row_tables import rows_in
from ..terms import Which, count, given
from ..working import FEW_CLASSES, mean_and_squares, node_impurity, pairwise_gini, residuals_and_cover
from .choice import ranking_grid
from .stopping_rules import rule_blocks, variation_lines

SEARCHED = Stop.NO_TEST, Stop.NO_GAIN, Stop.SMALL_GAIN, Stop.NOT_SIGNIFICANT, Stop.VALIDATION, Stop.COLLAPSED
CLASSES_ACROSS = 6


def node_blocks(contest: Contest, other_forms: bool) -> list[Block]:
    node, criterion = contest.node, contest.node.tree.recipe.criterion
    blocks: list[Block] = [Say(criterion.words("node", count=rows_in(node, contest.rows)), "rule", general=True)]
    blocks += summary_blocks(contest)
    if other_forms and "pairwise" in criterion.forms:
        blocks.append(pairwise_gini(node))
    blocks += impurity_remarks(node)
    data = node.tree.data
    if not node.index:
        blocks += (Say(remark, "aside") for remark in weight_remarks(data, node.tree.recipe))
    if not node.index and data.worked_out and data.is_regression:
        blocks.append(Say(Message("ensemble.residual_target"), "aside"))
    if node.tree.drawn is not None:
        drawn = tuple(data.attributes[at].name for at in node.tree.drawn[node.index].nonzero()[0])
        blocks.append(Say(Message("ensemble.drawn_here", attributes=some_of(drawn))))
    if (contest.rows.weight != data.weights[contest.rows.row]).any():
        blocks.append(Say(Message("grow.fractional_rows"), "aside"))
    return blocks


def weight_remarks(data: Dataset, recipe: Recipe) -> list[Message]:
    """How the table's own counts or weights enter the arithmetic."""
    if not data.has_proportions:
        return [Message("grow.counted_rows")] if data.has_counts else []
    counts_rows = (
        recipe.min_node_rows
        or (recipe.min_branch_rows and not recipe.criterion.adds_up)
        or recipe.significance
        or recipe.habits.penalises_cuts
    )
    one_row = [Message("grow.one_row", weight=given(data.lightest))] if counts_rows else []
    return [Message("grow.weighted_rows"), *one_row]


def impurity_remarks(node: Node) -> list[Block]:
    if node.tree.recipe.criterion.in_bits and node_impurity(node).value > 1 + 1e-9:
        return [Say(Message("grow.above_one", log=LOG_NAMES[node.tree.recipe.log_base]), "aside")]
    return []


def summary_blocks(contest: Contest) -> list[Block]:
    return [*tally_blocks(contest), node_impurity(contest.node)]


def tally_blocks(contest: Contest) -> list[Block]:
    """What the impurity is worked out from: the class counts, or the mean and the squared error."""
    node = contest.node
    if node.tree.recipe.criterion.adds_up:
        return [*residuals_and_cover(node, contest.rows)]
    if node.tree.data.is_regression:
        return [*mean_and_squares(node, contest.rows)]
    present = [label for label in labels(node.tree.data) if node.counts[label.index] or len(node.counts) <= FEW_CLASSES]
    if len(present) > CLASSES_ACROSS:
        pairs = (Message("grow.class_count", label=label, count=count(node.counts[label.index])) for label in present)
        return [Say(tuple(pairs), "evidence")]
    heading = Message("rows.weight" if node.tree.data.has_proportions else "rows.rows")
    counts = Line((heading, *(count(node.counts[label.index], Which(label=label.index)) for label in present)))
    shares = Line((Message("rows.share"), *(Share(node.counts[label.index] / node.weight) for label in present)))
    return [Grid((node.tree.data.target.name, *present), (counts, shares))]


def leaf_blocks(contest: Contest, attributes: list[int], n_validation: float) -> list[Block]:
    """`attributes` are those that no test above has used up."""
    node = contest.node
    blocks: list[Block] = [Say(reason(node, attributes), "result")]
    if node.stop != Stop.EMPTY:
        blocks += summary_blocks(contest)
    if node.stop == Stop.LITTLE_VARIATION:
        blocks += variation_lines(node)
    if node.stop in SEARCHED and attributes:
        blocks.append(ranking_grid(contest, dict.fromkeys(attributes)))
    if node.stop in (Stop.SMALL_GAIN, Stop.NOT_SIGNIFICANT, Stop.VALIDATION):
        blocks += rule_blocks(contest, n_validation)
    if node.stop != Stop.UNDECIDED:
        blocks.append(Say(_answer(node), "verdict"))
    if node.stop == Stop.NO_GAIN and not node.tree.in_ensemble:
        blocks.append(Say(Link(Message("stop.split_anyway"), action=("split_anyway", node.index)), "aside"))
    if node.stop == Stop.FEW_ROWS and not node.index:
        blocks.append(Say(Message("stop.table_too_small"), "aside"))
    return blocks


def reason(node: Node, attributes: list[int]) -> Message:
    tree, recipe = node.tree, node.tree.recipe
    name = node.stop.name.lower()
    facts: dict[str, Inline] = {"count": count(node.weight)}
    if node.stop == Stop.PURE and tree.data.is_regression:
        name = "equal_targets"
    elif node.stop == Stop.NO_TEST and not attributes:
        name = "no_attributes"
    elif node.stop == Stop.NO_GAIN:
        name = _no_gain(tree)
        facts |= {"measure": recipe.criterion.words("name_lower"), "least": given(recipe.min_branch_rows)}
    elif node.stop == Stop.DEPTH:
        facts["depth"] = recipe.max_depth or 0
    elif node.stop == Stop.FEW_ROWS:
        facts["least"] = given(recipe.min_node_rows)
    elif node.stop == Stop.LITTLE_VARIATION:
        facts["least"] = given(recipe.min_variation)
    elif node.stop == Stop.COLLAPSED:
        facts["subtree"], facts["leaf"] = map(count, tree.evidence[node.index])
    if tree.data.has_proportions and name in ("few_rows", "light"):
        name, rows = f"{name}_by_weight", recipe.min_node_rows if name == "few_rows" else 1
        facts["weight"] = count(rows * tree.data.lightest)
    if node.stop in SEARCHED[2:]:
        facts["test"] = test_name(tree.data, node.split)
    return Message(f"stop.reason_{name}", **facts)


def _no_gain(tree: Tree) -> str:
    """Where the recipe rules some tests out, only the others are known to gain nothing."""
    if tree.recipe.criterion.adds_up:
        return "no_similarity_gained"
    if tree.recipe.habits.penalises_cuts and any(column.is_numeric for column in tree.data.attributes):
        return "no_gain_after_penalty"
    return "no_allowed_gain" if tree.recipe.min_branch_rows else "no_gain"


def _answer(node: Node) -> Message:
    answer = prediction(node)
    if node.index in node.tree.labels:
        return Message("given.labelled_by_hand", answer=answer, errors=count(node.errors), count=count(node.weight))
    if node.stop == Stop.EMPTY:
        return Message("stop.answer_parent", answer=answer)
    if node.tree.outputs is not None:
        key = "ensemble.leaf_output_with_lambda" if node.tree.recipe.criterion.adds_up else "ensemble.leaf_output"
        return Message(key, answer=answer)
    if node.tree.data.is_regression:
        return Message("stop.answer_mean", answer=answer)
    if node.stop == Stop.PURE:
        return Message("stop.answer_only", answer=answer)
    if len(tied := leading_classes(node.tree, node.tree.answers[node.index])) > 1:
        return Message("stop.answer_tie", answer=answer, classes=some_of(tied))
    return Message("stop.answer_majority", answer=answer, count=count(node.counts.max()), whole=count(node.weight))
