"""The questions that are answered with a choice while growing: which test wins, stop or split, and a leaf's class."""

import numpy as np

from ..explain.blocks import Block, Contrasted, Grid, Inline, Line, Say, with_role
from ..explain.grow.candidate import again_remark, working_of
from ..explain.grow.choice import average_blocks, choice_remarks, choice_rule, verdict
from ..explain.grow.leaf import SEARCHED, leaf_blocks, reason, tally_blocks
from ..explain.grow.stopping_rules import chi_square_test, validation_scores
from ..explain.names import labels, score, test_name
from ..explain.row_tables import rows_grid
from ..explain.terms import given
from ..learn.search.contest import Contest
from ..learn.stopping import Stop
from ..learn.tree import leading
from ..messages import Message
from .calculation import Goal, lines_for
from .marking import ChoiceAnswer, Mark, named, saying
from .question import Blocks, Question

MOST_OPTIONS = 6


def winner_question(contest: Contest, most_options: int = MOST_OPTIONS) -> Question:
    node, recipe, data = contest.node, contest.node.tree.recipe, contest.node.tree.data
    everyone = contest.contenders
    listed = sorted(everyone[:most_options])
    workings = {attribute: working_of(contest, attribute) for attribute in listed}
    # With missing values or a penalty, only the gains can be compared, whatever the books list.
    by_gain = recipe.criterion.listed_by == "gain" or any(
        each.unknown_weight or each.n_cuts for each in workings.values()
    )
    goals: list[Goal] = ["gain", "gain_ratio"] if recipe.choice != "decrease" else ["gain" if by_gain else "after"]
    scores = {at: [lines_for(working, goal)[-1] for goal in goals] for at, working in workings.items()}
    deciding = {attribute: lines[-1].value for attribute, lines in scores.items()}
    best, measure = deciding[node.split.attribute], recipe.criterion.words("name_lower")

    def mark(attribute: int) -> Mark:
        candidate = contest.candidates[attribute]
        if attribute == node.split.attribute:
            return Mark("right")
        if candidate.tied:
            return saying("right", "practice.tie")
        if np.isnan(candidate.score) and deciding[attribute] >= best:
            return named("below_average")
        slips = {
            "highest_impurity": goals == ["after"] and np.isclose(deciding[attribute], max(deciding.values())),
            "lowest_gain": goals == ["gain"] and np.isclose(deciding[attribute], min(deciding.values())),
            "gain_decides": len(goals) > 1 and candidate.gain >= max(contest.candidates[at].gain for at in everyone),
            "number_once": node.cuts_again(node.split) and attribute == runner_up,
        }
        found = [name for name, fits in slips.items() if fits]
        if len(found) == 1:
            return named(found[0], measure=measure)
        return saying("wrong", "practice.another_wins")

    def line(attribute: int) -> Line:
        others = (value for at, value in deciding.items() if not np.isclose(value, deciding[attribute], 1e-9, 0))
        nearest = min(others, key=lambda value: abs(value - deciding[attribute]), default=np.nan)
        earlier = (score(data, each.value) for each in scores[attribute][:-1])
        last = Contrasted(deciding[attribute], nearest, data.is_regression)
        return Line((test_name(data, workings[attribute].split), *earlier, last))

    runner_up = max(everyone[1:], key=lambda at: np.nan_to_num(contest.candidates[at].score), default=None)
    headings = {
        "after": Message("practice.weighted", measure=measure),
        "gain": recipe.criterion.words("gain"),
        "gain_ratio": Message("quantity.gain_ratio"),
    }
    table = Grid((Message("grow.attribute"), *(headings[goal] for goal in goals)), tuple(map(line, listed)))
    average = tuple(average_blocks(contest))
    # Where the table does not hold all that goes into the average, the learner is told it.
    told, worked = (average, ()) if len(everyone) > len(listed) or recipe.habits.averages_few_valued else ((), average)
    return Question(
        skill="winner",
        ask=Message("practice.ask_winner"),
        answer=ChoiceAnswer(tuple((data.attributes[attribute].name, mark(attribute)) for attribute in listed)),
        facts=(table, *told),
        formula=(Say(Message("practice.rule_lowest")) if goals == ["after"] else choice_rule(recipe),),
        substitution=worked,
        solution=(*worked, Say(verdict(contest), "verdict"), *choice_remarks(node), *again_remark(node, node.split)),
        rows=(rows_grid(data, contest.rows),),
    )


def stop_question(contest: Contest, attributes: list[int], n_validation: float) -> Question:
    """`attributes` are those that no test above has used up."""
    node, tree = contest.node, contest.node.tree
    searched = not node.is_leaf or node.stop in SEARCHED
    present = node.counts[node.counts > 0]
    if node.is_leaf:
        answer = with_role(leaf_blocks(contest, attributes, n_validation), "verdict")
        solution = Say(reason(node, attributes), "result"), *answer
        stop, split = Mark("right"), saying("wrong", "practice.stops")
    else:
        solution = (Say(Message("practice.splits")),)
        stop, split = saying("wrong", "practice.does_not_stop"), Mark("right")
        if not tree.data.is_regression and np.ptp(present) == 0:
            stop = named("even_stops")
            solution += (Say(Message("practice.slip_even_stops"), "aside"),)
        elif node.cuts_again(node.split) and len(contest.contenders) == 1:
            stop = named("number_once")
    gain = float(tree.gain[node.index])
    shown = Contrasted(gain, tree.recipe.min_decrease, tree.data.is_regression)
    best = Message("practice.no_test") if np.isnan(gain) else Message("practice.best_gain", gain=shown)
    # One cannot be expected to find out unaided that every test gains nothing, or too little.
    told = searched and bool(node.is_leaf or tree.recipe.min_decrease or tree.recipe.split_on_zero_gain)
    facts = list(_limits(contest))
    if told:
        facts.append(Say(best))
    if searched:
        facts += _evidence(contest, n_validation)
    return Question(
        skill="stop",
        ask=Message("practice.ask_stop"),
        answer=ChoiceAnswer(((Message("practice.stop"), stop), (Message("practice.split"), split))),
        facts=tuple(facts),
        formula=(Say(Message("practice.rule_stop_numbers" if tree.data.is_regression else "practice.rule_stop")),),
        counts=tuple(tally_blocks(contest)),
        substitution=(Say(best),) if searched and not told else (),
        solution=solution,
        rows=(rows_grid(tree.data, contest.rows),),
    )


def class_question(contest: Contest, attributes: list[int], n_validation: float) -> Question:
    """For a leaf that is empty or mixed."""
    node, data = contest.node, contest.node.tree.data
    shares, empty = node.tree.answers[node.index], not node.weight
    tied = leading(shares, node.tree.recipe.tolerance)
    source = Contest(node.parent) if empty and node.parent else contest

    def mark(index: int) -> Mark:
        if index == node.label:
            return Mark("right")
        if tied[index]:
            return saying("right", "practice.tie")
        return saying("wrong", "practice.not_majority")

    listed = sorted(np.argsort(-shares, kind="stable")[: MOST_OPTIONS - 1].tolist())
    options: list[tuple[Inline, Mark]] = [(labels(data)[index], mark(index)) for index in listed]
    if empty:
        options.append((Message("practice.no_class"), named("empty_has_no_class")))
    return Question(
        skill="stop",
        ask=Message("practice.ask_empty" if empty else "practice.ask_class"),
        answer=ChoiceAnswer(tuple(options)),
        formula=(Say(Message("practice.rule_class")),),
        counts=tuple(tally_blocks(source)),
        solution=with_role(leaf_blocks(contest, attributes, n_validation), "verdict"),
        rows=(rows_grid(data, source.rows),),
    )


def _limits(contest: Contest) -> Blocks:
    node, recipe = contest.node, contest.node.tree.recipe
    limits = {
        "depth": recipe.max_depth is not None,
        "node": recipe.min_node_rows,
        "branch": recipe.min_branch_rows,
        "gain": recipe.min_decrease,
        "variation": recipe.min_variation and recipe.criterion.for_numbers,
        "zero_gain": recipe.split_on_zero_gain,
        "light": node.stop == Stop.LIGHT,
    }
    facts = {
        "limit": recipe.max_depth,
        "variation": given(recipe.min_variation),
        "depth": len(node.path),
        "rows": given(recipe.min_node_rows),
        "least": given(recipe.min_branch_rows),
        "gain": given(recipe.min_decrease),
    }
    told = [Message(f"practice.limit_{name}", **facts) for name, on in limits.items() if on]
    if told and node.tree.data.has_proportions:
        told.append(Message("grow.one_row", weight=given(node.tree.data.lightest)))
    return tuple(Say(message, "aside") for message in told)


def _evidence(contest: Contest, n_validation: float) -> Blocks:
    """The numbers that the chi-square test and pre-pruning compare, without their verdicts."""
    if contest.node.stop in (Stop.NO_TEST, Stop.NO_GAIN):
        return ()
    evidence: list[Block] = []
    if test := chi_square_test(contest):
        evidence += test.statistic, Say(Message("practice.limit_chance", **test.facts))
    if scores := validation_scores(contest.node, n_validation):
        evidence += *scores, Say(Message("practice.limit_validation"), "aside")
    return tuple(evidence)
