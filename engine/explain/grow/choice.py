"""The step that ranks the candidates and makes the split."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace

import numpy as np

from ...learn import j48
from ...learn.criteria import ENTROPY, GINI, gain_ratio, total
from ...learn.recipe import Recipe
from ...learn.search.contest import Candidate, Contest
from ...learn.splits import Kind
from ...learn.stopping import Stop
from ...learn.tree import Node
from ...messages import Message
from ..blocks import Beside, Block, Contrasted, Equation, Grid, Inline, Line, Link, Say
from ..names import score, some_of, test_name
from ..row_tables import left_out
from ..sorting import small_picture
from ..terms import Symbol, count, fine, omitted, result
from ..working import WRITTEN_BRANCHES, Working
from .candidate import why_unusable, working_of
from .stopping_rules import rule_blocks

RANKED = 20
PICTURED, SMALL_PICTURE_DOTS = 4, 30


def deciding_name(recipe: Recipe, capital: bool = False) -> Message:
    """What the score that picks the winner is called."""
    if recipe.choice == "decrease":
        return recipe.criterion.words("gain" if capital else "gain_lower")
    return Message("quantity.gain_ratio" if capital else "quantity.gain_ratio_lower")


def deciding_score(working: Working) -> float:
    """The score that picks the winner: the test's gain, or its gain ratio."""
    return (working.gain() if working.node.tree.recipe.choice == "decrease" else working.gain_ratio()).value


def choice_blocks(contest: Contest, steps: dict[int, int], n_validation: float) -> list[Block]:
    """`steps` has the step that tries each attribute."""
    blocks: list[Block] = [choice_rule(contest.node.tree.recipe), ranking_grid(contest, steps)]
    blocks += *average_blocks(contest), Say(verdict(contest), "verdict"), *rule_blocks(contest, n_validation)
    return blocks + choice_remarks(contest.node)


def choice_remarks(node: Node) -> list[Block]:
    """A word on a split that gains something, and yet ends in leaves that all give one answer."""
    tree, children = node.tree, node.children
    if tree.data.is_regression or not tree.gain[node.index] > tree.recipe.tolerance:
        return []
    if all(child.is_leaf and child.stop != Stop.UNDECIDED and child.label == children[0].label for child in children):
        return [Say(Message("grow.same_labels"), "aside")]
    return []


def ranking_grid(contest: Contest, steps: Mapping[int, int | None]) -> Grid:
    """The attributes in `steps`, best first. Each links to its step, if it has one."""
    node, recipe, candidates = contest.node, contest.node.tree.recipe, contest.candidates
    columns = _columns(recipe)
    deciding = list(columns).index(deciding_name(recipe, capital=True))
    winner = node.split.attribute if not node.is_leaf else None

    def standing(attribute: int) -> tuple[bool, int, float]:
        own = candidates[attribute]
        tier = int(np.isnan(own.score)) + int(np.isnan(own.gain))
        return attribute != winner, tier, -np.inf if own.tied else -np.nan_to_num(own.gain if tier else own.score)

    order = sorted(steps, key=standing)
    rival = next((candidates[attribute].score for attribute in order if not candidates[attribute].tied), np.nan)

    def line(attribute: int) -> Line:
        candidate = candidates[attribute]
        name: Inline = test_name(node.tree.data, candidate.split)
        name = Link(name, steps[attribute]) if steps[attribute] is not None else name
        if np.isnan(candidate.gain):
            return Line((name, why_unusable(contest, attribute)), "faint")
        working = working_of(contest, attribute)
        values: list[Inline] = [score(node.tree.data, line_of(working).value) for line_of in columns.values()]
        if not np.isnan(candidate.score):
            other = rival if candidate.tied else candidates[order[0]].score
            values[deciding] = Contrasted(deciding_score(working), other, node.tree.data.is_regression)
        remark = _remark(contest, candidate, attribute == winner)
        return Line(
            (name, *values, remark), "best" if attribute == winner else "faint" if np.isnan(candidate.score) else ""
        )

    header: tuple[Inline, ...] = Message("grow.attribute"), *columns, ""
    lines = *map(line, order[:RANKED]), *left_out(len(order) - RANKED)
    spare = tuple(place for place, name in enumerate(columns, 1) if name not in _deciding_columns(recipe))
    return Grid(header, lines, 1 + deciding, role="result", spare_columns=spare)


def _deciding_columns(recipe: Recipe) -> list[Message]:
    criterion = recipe.criterion
    if recipe.choice != "decrease":
        return [criterion.words("gain"), Message("quantity.split_information"), Message("quantity.gain_ratio")]
    listed = Message("quantity.squared_error_after") if criterion.for_numbers else criterion.words("after")
    return [criterion.words("gain")] if criterion.listed_by == "gain" else [listed, criterion.words("gain")]


def candidate_pictures(contest: Contest, attributes: Container[int]) -> list[Block]:
    """The few best side by side, in the order in which they were tried."""
    best = [attribute for attribute in contest.contenders if attribute in attributes][:PICTURED]
    pictures = tuple(small_picture(working_of(contest, attribute), SMALL_PICTURE_DOTS) for attribute in sorted(best))
    if len(pictures) < 2 or contest.node.tree.recipe.criterion.adds_up:
        return []
    key = Message("picture.green_area", measure=contest.node.tree.recipe.criterion.words("name_lower"))
    ceiling = max(picture.ceiling for picture in pictures)
    return [Beside(tuple(replace(picture, ceiling=ceiling) for picture in pictures)), Say(key, "aside")]


def _columns(recipe: Recipe) -> dict[Message, Callable[[Working], Equation]]:
    """The ranking's scores by their headings. For classes, those of ID3, C4.5 and CART stand side by side."""
    criterion, by_ratio = recipe.criterion, recipe.choice != "decrease"
    columns: dict[Message, Callable[[Working], Equation]] = {}
    # One table has room for one gain ratio, so the classic scores give way to the ratio of another gain.
    with_classics = criterion.in_bits or not (criterion.for_numbers or by_ratio)
    if with_classics:
        columns[ENTROPY.words("gain")] = lambda working: working.under(ENTROPY).gain()
        columns[Message("quantity.split_information")] = Working.split_information
        columns[Message("quantity.gain_ratio")] = lambda working: working.under(ENTROPY).gain_ratio()
        columns[GINI.words("after")] = lambda working: working.under(GINI).after()
    if criterion.listed_by == "squared_error":
        columns[Message("quantity.squared_error_after")] = Working.squared_error
    if criterion.listed_by != "gain":
        columns[criterion.words("after")] = Working.after
    columns[criterion.words("gain")] = Working.gain
    if by_ratio:
        columns[Message("quantity.split_information")] = Working.split_information
        columns[Message("quantity.gain_ratio")] = Working.gain_ratio
    return columns


def _remark(contest: Contest, candidate: Candidate, wins: bool) -> Inline:
    if wins:
        return Message("grow.chosen")
    if np.isnan(candidate.score):
        return Message("grow.no_average" if np.isnan(contest.ranking.average_gain[0]) else "grow.below_average")
    if candidate.tied and contest.node.tree.in_ensemble:
        return "" if contest.node.is_leaf else Message("grow.tied_attribute", take="")
    if candidate.tied and not contest.node.is_leaf:
        take = Link(Message("grow.take"), action=("pick", contest.node.index, candidate.split.attribute))
        return Message(
            "grow.tied_attribute" if contest.candidates[contest.node.split.attribute].tied else "grow.better", take=take
        )
    return ""


def choice_rule(recipe: Recipe) -> Say:
    rule = recipe.criterion.words("rule") if recipe.choice == "decrease" else Message(f"grow.rule_{recipe.choice}")
    return Say(rule, "rule", general=True)


def average_blocks(contest: Contest) -> list[Block]:
    """The average gain, if the recipe asks for it."""
    ranking, regression = contest.ranking, contest.node.tree.data.is_regression
    if ranking.recipe.choice != "gain_ratio_above_average":
        return []
    # From the search, since a test picked by hand had no part in the average.
    gains, average = ranking.gain[0] * ranking.unit[0], ranking.average_gain[0] * ranking.unit[0]
    counted, blocks = gains[ranking.averaged[0]], list[Block]()
    if len(counted):
        head, tail = counted[:WRITTEN_BRANCHES], counted[WRITTEN_BRANCHES:]
        parts = [*map(fine if regression else result, head)]
        if len(tail):
            parts.append(omitted(tail.sum()))
        blocks.append(Equation(Symbol("average_gain"), total(parts) / count(len(counted)), fine=regression))
    if len(counted) < (~np.isnan(gains)).sum():
        blocks.append(Say(Message("grow.j48_many_valued"), "aside"))
    if ranking.recipe.habits.average_slack and (gains[~np.isnan(ranking.score[0])] < average - j48.SLACK).any():
        blocks.append(Say(Message("grow.j48_average_slack", slack=ranking.recipe.habits.average_slack), "aside"))
    return blocks


def verdict(contest: Contest) -> Message:
    node, data, recipe = contest.node, contest.node.tree.data, contest.node.tree.recipe
    winner = contest.candidates[node.split.attribute]
    others = [other for other in contest.candidates if other is not winner and not np.isnan(other.score)]
    working = working_of(contest, node.split.attribute)
    rival = max((other.score for other in others if not other.tied), default=np.nan)
    facts = {
        "test": test_name(data, node.split),
        "quantity": deciding_name(recipe),
        "score": Contrasted(deciding_score(working), rival, data.is_regression),
    }
    if not winner.tied:
        return Message("grow.won_by_hand", **facts)
    if tied := [other.split for other in others if other.tied and other.split.kind != Kind.NONE]:
        leftmost = node.split.attribute < tied[0].attribute
        names = some_of(tuple(data.attributes[split.attribute].name for split in tied))
        return Message("grow.won_leftmost" if leftmost else "grow.won_picked", others=names, **facts)
    if not others:
        return Message("grow.won_alone", **facts)
    if "lowest_wins" in recipe.criterion.forms and recipe.choice == "decrease" and not data.has_gaps:
        return Message("grow.won_lowest", measure=recipe.criterion.words("after"), after=working.after().value, **facts)
    if recipe.choice == "gain_ratio_above_average" and _excludes_a_larger_ratio(contest):
        return Message("grow.won_above_average", **facts)
    return Message("grow.won", **facts)


def _excludes_a_larger_ratio(contest: Contest) -> bool:
    ranking = contest.ranking
    ratios = gain_ratio(ranking.gain[0], ranking.split_information[0])
    return bool((ratios[np.isnan(ranking.score[0])] >= np.nanmax(ranking.score[0]) - ranking.recipe.tolerance).any())
