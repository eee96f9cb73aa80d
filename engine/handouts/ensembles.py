"""An ensemble on paper: its first rounds worked out, and the same with blanks."""

from collections.abc import Iterator
from dataclasses import replace

from ..explain.blocks import Block, Diagram, Grid, Inline, Line, Plot, Say, Slide
from ..explain.document import BLANK, LONG_BLANK, Document, Heading, OpenEquation, Part, Room
from ..explain.ensembles.account import Account
from ..explain.ensembles.adaboost import Reweighting
from ..explain.ensembles.bagging import Resampling
from ..explain.ensembles.gradient import Descent
from ..explain.ensembles.rounds import Rounds
from ..explain.ensembles.run import in_round
from ..explain.grow.alternatives import options_grid
from ..explain.grow.candidate import working_of
from ..explain.grow.choice import ranking_grid
from ..explain.grow.growth import Growth
from ..explain.names import option_name
from ..explain.row_tables import WHOLE_TABLE
from ..explain.terms import Symbol, given
from ..learn.ensembles.forest import usual_subset
from ..learn.ensembles.growing import grown_trees
from ..learn.tree import Tree
from ..messages import Message, Refusal
from .exercise import printed_rows
from .solution import on_paper, said_once

WORKED_ROUNDS, ASKED_ROUNDS = 6, 3
DRAWING_ROOM = 9


def ensemble_solution(deck: Rounds, name: Inline, credit: str, title: str = "export.solution") -> Document:
    run = deck.run
    parts = [*_givens(deck.account, credit), Heading(2, deck[0].title), *deck[0].blocks]
    for number, tree in enumerate(grown_trees(run.ensemble)[:WORKED_ROUNDS], 1):
        parts += _worked_round(deck, number, tree)
    if run.n_rounds > WORKED_ROUNDS:
        parts.append(Say(Message("ensemble.later_rounds", count=run.n_rounds - WORKED_ROUNDS)))
    for slide in deck[deck.outcome_step], deck[len(deck) - 1]:
        parts += Heading(2, slide.title), *on_paper(slide)
    return Document(Message(title, name=name), tuple(said_once(parts)))


def ensemble_worksheet(deck: Rounds, name: Inline, credit: str) -> Document:
    """Every round has the same form, so that none tells how another comes out."""
    account, plan = deck.account, deck.run.ensemble.plan
    if len(deck.run.data) > WHOLE_TABLE:
        raise Refusal("ensemble.too_long_for_a_sheet", most=WHOLE_TABLE, count=len(deck.run.data))
    parts: list[Part] = [Say(Message("export.student", blank=LONG_BLANK)), *_givens(account, credit)]
    parts += Heading(3, Message("export.rules")), Say(plan.words("idea"), "rule")
    parts += (Say(rule, "aside") for rule in _rules(account))
    if isinstance(account, Descent):
        parts += Heading(2, Message("ensemble.setting.start")), OpenEquation(Symbol("first_score"))
    asked = min(plan.rounds, ASKED_ROUNDS)
    for number in range(1, asked + 1):
        parts += Heading(2, Message("ensemble.round_of", number=number, count=asked)), *_form(account, number)
    return Document(Message("export.worksheet", name=name), tuple(parts))


def _givens(account: Account, credit: str) -> Iterator[Part]:
    data, plan = account.run.data, account.run.ensemble.plan
    yield Heading(2, Message("export.the_table"))
    yield Say(Message("ensemble.task", target=data.target.name, rows=data.n_rows, name=plan.words("name")))
    yield from printed_rows(data)
    if credit:
        yield Say(credit, "aside")
    values: dict[str, Inline | None] = vars(plan) | {"subset": plan.subset or usual_subset(data)}
    values["impurity"] = option_name("impurity", account.run.ensemble.trees[0].recipe.impurity)
    lines = (
        Line((Message(f"ensemble.setting.{name}"), given(value) if isinstance(value, float) else value))
        for name in plan.settings
        if (value := values[name]) is not None
    )
    yield from (Heading(2, Message("export.settings")), Grid((Message("ensemble.kind"), plan.words("name")), (*lines,)))


def _worked_round(deck: Rounds, number: int, tree: Tree) -> Iterator[Part]:
    """The search at the root comes before the tree, which is drawn again only if it has changed."""
    yield Heading(2, Message("ensemble.round_of", number=number, count=deck.run.n_rounds))
    drawn: list[Tree] = []
    for slide in map(deck.__getitem__, deck.steps_of(number)):
        yield Heading(3, slide.title)
        blocks = [block for block in on_paper(slide) if not isinstance(block, Plot)]
        yield from blocks[:1]
        if slide.diagrams and not drawn:
            yield from _search(tree)
        yield from _new_diagrams(slide, drawn)
        yield from blocks[1:]


def _new_diagrams(slide: Slide, drawn: list[Tree]) -> Iterator[Diagram]:
    for diagram in slide.diagrams:
        if diagram.tree not in drawn:
            drawn.append(diagram.tree)
            yield diagram


def _search(tree: Tree) -> Iterator[Block]:
    """The root's candidates, and the winner's cuts or groupings."""
    if tree.root.is_leaf:
        return
    growth = Growth(tree)
    contest, attributes, winner = growth.contest(0), growth.attributes_at(tree.root), tree.root.split.attribute
    if len(attributes) > 1:
        ranking = ranking_grid(contest, dict.fromkeys(attributes)).without_spare_columns()
        yield replace(ranking, caption=Message("ensemble.at_the_root"))
    if options := contest.options(winner):
        yield replace(
            options_grid(contest, working_of(contest, winner), options), caption=tree.data.attributes[winner].name
        )


def _rules(account: Account) -> Iterator[Message]:
    plan, recipe = account.run.ensemble.plan, account.run.ensemble.trees[0].recipe
    yield plan.words("rule", measure=recipe.criterion.words("name_lower"))
    yield Message("ensemble.sheet_tests")
    yield Message("ensemble.sheet_any_gain" if recipe.split_on_zero_gain else "ensemble.sheet_some_gain")
    if plan.max_leaves and "max_leaves" in plan.settings:
        yield Message("ensemble.sheet_best_first", most=plan.max_leaves)
    if account.run.data.has_gaps:
        yield Message("ensemble.sheet_gaps" if isinstance(account, Resampling) else "ensemble.gaps_filled")
    meanings = ["out_of_bag_rmse" if account.run.data.is_regression else "out_of_bag_error"]
    if isinstance(account, Reweighting):
        yield from (Message("ensemble.weighted_vote", **account.scores.classes), Message("ensemble.sheet_weights"))
        meanings = ["weighted_error", "say"]
    if isinstance(account, Descent):
        yield from account.rules()
        meanings = [account.loss_line(0).symbol.quantity]
    for quantity in meanings:
        symbol = Symbol(quantity, None, "m")
        yield Message("scores.meaning", symbol=symbol, meaning=Message(f"symbols.{quantity}"))


def _form(account: Account, number: int) -> Iterator[Part]:
    def blanks(*headings: Inline) -> Grid:
        return replace(account.run.table(dict.fromkeys(headings, [BLANK] * len(account.run.data))), marked_column=None)

    drawing: tuple[Part, ...] = Say(Message("ensemble.sheet_tree", number=number)), Room(DRAWING_ROOM)
    if isinstance(account, Resampling):
        yield from (
            *_draws(account, number),
            *drawing,
            blanks(Message("ensemble.their_votes"), Message("ensemble.answer")),
        )
        yield OpenEquation(Symbol("out_of_bag_rmse" if account.run.data.is_regression else "out_of_bag_error"))
    elif isinstance(account, Reweighting):
        yield from drawing
        yield from (OpenEquation(in_round(name, number)) for name in ("weighted_error", "say"))
        tree, weight = Message("ensemble.tree", number=number), in_round("row_weight", number + 1, "x")
        yield blanks(tree, weight, account.scores.heading(number), Message("ensemble.answer"))
    elif isinstance(account, Descent):
        chance = [] if account.run.data.is_regression else [Symbol("chance", "x")]
        yield blanks(*chance, Symbol("residual", "x"), Message("quantity.output"), account.scores.heading(number))
        yield from (*drawing, OpenEquation(account.loss_line(0).symbol))


def _draws(account: Resampling, number: int) -> Iterator[Part]:
    """What chance decided, and so must be told."""
    tree = account.forest.trees[number - 1]
    yield Say(Message("ensemble.sheet_resample", rows=tuple(map(int, tree.data.row_numbers))))
    if tree.drawn is not None and tree.depth:
        growth = Growth(tree)
        lines = (
            Line((place, tuple(tree.data.attributes[at].name for at in growth.attributes_at(tree[node]))))
            for place, node in enumerate(tree.inner, 1)
        )
        # By number, since a node's tests, and even its side, are answers.
        header = Message("ensemble.sheet_split"), Message("ensemble.attributes_drawn")
        yield Grid(header, tuple(lines), caption=Message("ensemble.sheet_split_order"))
