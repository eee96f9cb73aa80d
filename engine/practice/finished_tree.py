"""The questions about a grown tree: prune or keep, and the answer for a row with a missing value."""

from dataclasses import replace

import numpy as np

from ..explain.blocks import Block, Diagram, Equation, Grid, Line, Say, with_role
from ..explain.grow.gaps import surrogates_of
from ..explain.names import cell, whereabouts
from ..explain.prune.decisions import Decision
from ..explain.prune.pruning import PruningSteps
from ..explain.row_tables import LISTED_ROWS, rows_grid
from ..explain.terms import Term, count, result
from ..explain.tree.classification import Classification
from ..learn.classify import descend, rows_at
from ..learn.criteria import total
from ..learn.prune.pruning import Pruning
from ..learn.tree import Node, Tree
from ..messages import Message
from .marking import ChoiceAnswer, Mark, NumberAnswer, named, saying
from .question import Blocks, Question, results_of, unfinished
from .slips import Rewrites, instead, slips_of

READABLE = 14
"""So many nodes can be read beside a question."""
ROWS_TRIED = 12


def prune_question(pruning: Pruning, random: np.random.Generator) -> Question | None:
    """None if the pruner makes no plain decision to keep or cut."""
    wanted = "collapse" if random.random() < 0.7 else "keep"
    if pruning.pruner.procedure.in_rounds:
        pruning = _with_telling_alpha(pruning, wanted)
        number, cuts = 1, pruning.rounds > 0
    else:
        full = pruning.full
        sizes = full.leaves_below
        plain = [(number, step) for number, step in enumerate(pruning.steps, 1) if step.action != "raise"]
        if not plain:
            return None
        number, step = min(
            plain,
            key=lambda each: (sizes[each[1].node] > 6, each[1].is_tie, each[1].action != wanted, each[1].node),
        )
        cuts = step.action == "collapse"

    deck = PruningSteps(pruning)
    node = deck.tree_after(number - 1)[deck.node_of(number).index]
    decision = deck.account.decision(pruning, number, deck.node_of(number))
    notes = ["judge.training_flatters"]
    if not node.tree.data.is_regression and all(each.is_leaf and each.label == node.label for each in node.children):
        notes.append("practice.same_class")
    facts, counts, rows = _pruning_evidence(pruning, node, decision)
    formula = [deck.rule]
    if deck.in_rounds:
        formula.append(Say(Message("practice.formula_link")))
    method, name = pruning.pruner.words("name"), node.column.name
    remarks = (Say(Message(note), "aside") for note in notes)
    return Question(
        skill="prune",
        ask=Message("practice.ask_prune", method=method, attribute=name),
        answer=prune_or_keep(decision, cuts),
        where=whereabouts(node),
        facts=facts,
        formula=tuple(formula),
        counts=counts,
        substitution=tuple(map(unfinished, decision.compared)),
        solution=(*decision.compared, *with_role(decision.blocks, "verdict"), *remarks),
        rows=rows,
        diagram=_close_up(node),
        diagram_after=_close_up(deck.tree_after(number)[node.index]),
    )


def prune_or_keep(decision: Decision, cuts: bool) -> ChoiceAnswer:
    right, other = Mark("right"), saying("right", "practice.tie") if decision.is_tie else None
    if decision.slip and not other:
        other = named(decision.slip)
    if cuts:
        cut, keep = right, other or named("training_accuracy")
    else:
        cut, keep = other or saying("wrong", "practice.earns_its_place"), right
    return ChoiceAnswer(((Message("practice.prune"), cut), (Message("practice.keep"), keep)))


def missing_value_question(full: Tree, random: np.random.Generator) -> Question:
    """A training row without the root's attribute, on as much of the tree as can be read."""
    depth = max(int(np.cumsum([len(level) for level in full.levels]).searchsorted(READABLE, side="right")) - 1, 1)
    tree = full.cut(full.levels[depth]) if depth < full.depth else full
    data, lacking = tree.data, tree.root.split.attribute

    def way_down(row: int) -> Classification:
        values = data.values[:, row].copy()
        values[lacking] = np.nan
        return Classification(tree, values)

    def interest(way: Classification) -> tuple[int, bool, int]:
        """No second gap on the way, an answer that takes some working, and few leaves."""
        gaps = sum(np.isnan(way.values[node.split.attribute]) and node.split.attribute != lacking for node in way.tests)
        return -gaps, bool(way.answer.max() < 1 - 1e-9), -len(way.leaves)

    ways = map(way_down, random.permutation(len(data))[:ROWS_TRIED])
    way = max(ways, key=interest)
    first, last = way[0], way[len(way) - 1]
    line = max((block for block in last.blocks if isinstance(block, Equation)), key=lambda each: each.value)
    weights = tuple(block for block in first.blocks if isinstance(block, Equation))
    surrogates = _surrogates_met(way)
    stand_ins = [split for step in surrogates for split in surrogates_of(way.tests[step])]
    tested = sorted({split.attribute for split in (*(tree[node].split for node in tree.inner), *stand_ins)})
    row = Grid(
        tuple(data.attributes[at].name for at in tested),
        (Line(tuple(cell(data.attributes[at], float(way.values[at])) for at in tested)),),
        tested.index(lacking),
    )
    grids = tuple(block for block in last.blocks if isinstance(block, Grid))
    ask = Message("practice.ask_estimate", target=data.target.name, attribute=data.attributes[lacking].name)
    if not data.is_regression:
        ask = Message("practice.ask_probability", label=line.symbol.rows, **ask.args)
    facts: list[Block] = [row, *(block for blocks in surrogates.values() for block in blocks)]
    if tree is not full:
        facts.append(Say(Message("practice.top_only"), "aside"))
    first_turn = with_role(first.blocks, "verdict")
    later_turns = [turn for step in surrogates if step for turn in with_role(way[step].blocks, "verdict")]
    turns = [Say(weights)] if weights else later_turns
    question = Question(
        skill="missing",
        ask=ask,
        answer=NumberAnswer((line,), slips_of((line,), _leaf_slips(way, line))),
        facts=tuple(facts),
        formula=(Say(Message(f"practice.rule_{tree.recipe.missing}")),),
        counts=grids or first_turn,
        substitution=(unfinished(line),) if line.term.operands else (),
        solution=(*first_turn, *turns, line, *with_role(last.blocks, "rule")),
        diagram=Diagram(tree, last.diagrams[0].shown),
        diagram_after=last.diagrams[0],
        rows=(rows_grid(data, rows_at(tree.root), lacking),),
    )
    # The picture rounds parts of rows, and names only three classes.
    unreadable = data.has_gaps or len(data.classes) > 3 or tree.n_nodes > READABLE
    needs_rows = tree.recipe.missing == "fill" and len(data) > LISTED_ROWS
    return question.with_counts_told() if (grids and unreadable) or needs_rows else question


def _surrogates_met(way: Classification) -> dict[int, Blocks]:
    """By step, the surrogates of each test that cannot place the row: the root's, and any that asks again below it."""
    met = {}
    for step, node in enumerate(way.tests):
        blocks = way[step].blocks
        none_found = tuple(block for block in with_role(blocks, "result") if isinstance(block, Say))
        if told := with_role(blocks, "evidence") or none_found:
            met[step] = (Say(Message("practice.further_down", where=whereabouts(node))), *told) if step else told
    return met


def _leaf_slips(way: Classification, line: Equation) -> Rewrites:
    """For a row that is divided among several leaves."""
    if len(way.leaves) == 1:
        return
    data = way.tree.data

    def says(leaf: Node) -> Term:
        return way.says(leaf, 0 if data.is_regression else line.symbol.rows.index)

    yield "leaves_averaged", instead(line, total(map(says, way.leaves)) / count(len(way.leaves)))
    for leaf in way.leaves:
        yield "one_branch", instead(line, says(leaf))
    # Someone may take one branch at the root, and still divide the row further down.
    for branch in way.tree.root.children:
        below = [leaf for leaf in way.leaves if branch in leaf.lineage]
        if len(below) > 1:
            parts = (result(way.weights[leaf.index] / way.weights[branch.index]) * says(leaf) for leaf in below)
            yield "one_branch", instead(line, total(parts))


def _with_telling_alpha(pruning: Pruning, wanted: str) -> Pruning:
    """The lesson's α, unless there is none or it equals the weakest link, which leaves nothing to compare."""
    weakest, alpha = float(pruning.links.alphas[0]), pruning.pruner.alpha
    if alpha is None or np.isclose(alpha, weakest, 1e-3, 0):
        alpha = weakest * (1.4 if wanted == "collapse" else 0.7) or 0.01
    elif alpha == float(f"{alpha:.6g}"):
        return pruning
    return replace(pruning, pruner=replace(pruning.pruner, alpha=float(f"{alpha:.2g}")))


def _pruning_evidence(pruning: Pruning, node: Node, decision: Decision) -> tuple[Blocks, Blocks, Blocks]:
    """What the learner is told, what they may ask for, and the rows to look at."""
    if not pruning.pruner.uses_validation:
        return decision.givens, decision.counts, (rows_grid(node.tree.data, rows_at(node)),)
    validation = pruning.validation_rows
    visits = (rows.take(rows.node == node.index) for rows in descend(node.tree, validation.values))
    arriving = next((rows for rows in visits if len(rows.row)), None)
    if arriving is None:
        return decision.counts, (), ()
    rows = replace(
        rows_grid(validation, arriving._replace(weight=arriving.weight * validation.weights[arriving.row])),
        caption=Message("prune.validation_rows"),
    )
    countable = len(arriving.row) <= LISTED_ROWS and not validation.has_gaps and not validation.is_regression
    if countable:
        return (), decision.counts, (rows,)
    return results_of(decision.compared), (), (rows,)


def _close_up(node: Node) -> Diagram:
    """The whole tree if it is small, and else the top of the node's subtree."""
    shown = node.tree.nodes.tolist()
    if len(shown) > READABLE:
        shown = [node.index]
        for index in shown:
            children = [child.index for child in node.tree[index].children][:READABLE]
            if index == node.index or len(shown) + len(children) <= READABLE:
                shown += children
    return Diagram(node.tree, tuple(shown), node.index)
