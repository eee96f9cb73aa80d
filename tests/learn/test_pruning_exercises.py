"""Pruning a tree that an exercise gives by its leaves' class counts. The values come from a separate script."""

from dataclasses import replace

import pytest
from pytest import approx

from engine.explain.blocks import Equation
from engine.explain.prune.pruning import PruningSteps
from engine.learn.grow import grow
from engine.learn.prune.pruning import Pruner, Pruning
from engine.learn.recipe import ID3, Pick
from engine.messages import Refusal
from engine.render.style import Style
from engine.render.writer import Writer
from tests.learn.random_cases import dataset, random_recipe, random_table

TAN = (8, 4), (3, 4), (4, 1), (5, 1)
WITTEN = (4, 2), (1, 1), (4, 2)


def tree_of(nested):
    """From repeated rows, with an attribute for each inner node that only its own rows vary in."""
    rows, inner = [], []

    def walk(node, path):
        if isinstance(node[0], int):
            rows.extend((path, label) for label, count in zip("pq", node, strict=True) for _ in range(count))
            return
        inner.append(path)
        for branch, child in enumerate(node):
            walk(child, (*path, branch))

    walk(nested, ())
    columns = {str(at): [f"v{path[len(at)] if path[: len(at)] == at else 0}" for path, _ in rows] for at in inner}
    picks = tuple(Pick(at, str(at), only_if_tied=False) for at in inner)
    return grow(dataset(columns, [label for _, label in rows]), replace(ID3, picks=picks, by_hand=True))


def decisions(nested, pruner):
    return [(step.action, round(step.cut, 4), round(step.kept, 4)) for step in Pruning(tree_of(nested), pruner).steps]


def shown(nested, pruner):
    slide = PruningSteps(Pruning(tree_of(nested), pruner))[1]
    write = Writer(Style(decimals=4))
    return [write.inline(block) for block in (*slide.blocks, *slide.aside) if isinstance(block, Equation)]


def test_a_penalty_per_leaf_as_in_tan_steinbach_and_kumar():
    assert decisions(TAN, Pruner("leaf-penalty")) == [("collapse", 10.5, 11)]
    assert decisions(TAN, Pruner("leaf-penalty", penalty=0.25)) == [("keep", 10.25, 10)]
    assert decisions(TAN, Pruner("leaf-penalty", penalty=1 / 3))[0][0] == "collapse"  # a tie
    assert shown(TAN, Pruner("leaf-penalty"))[2:] == [
        "estimated error rate(subtree) = 11/30 = 0.3667",
        "estimated error rate(as a leaf) = 10.5 / 30 = 0.3500",
    ]


@pytest.mark.parametrize("penalty", [-1, float("nan"), float("inf")])
def test_a_penalty_that_is_no_amount(penalty):
    with pytest.raises(Refusal, match="penalty_range"):
        decisions(TAN, Pruner("leaf-penalty", penalty=penalty))


def test_pep_stops_at_the_first_cut():
    assert decisions(((6, 3), ((3, 2), (0, 2))), Pruner("pep")) == [("collapse", 7.5, approx(6.5 + 1.9645))]


def test_minimum_error():
    assert decisions((((3, 2), (1, 0)), (((1, 1), (0, 1)), (1, 0))), Pruner("minimum-error")) == [
        ("collapse", 0.4, 0.4444),
        ("collapse", 0.375, 0.4127),
        ("keep", 0.5, 0.3833),
        ("keep", 0.4167, 0.3783),
    ]


def test_the_contribution_subtree_of_witten_and_frank():
    pruner = Pruner("pessimistic", continuity=False)
    assert decisions(WITTEN, pruner)[0][0] == "collapse"
    lines = shown(WITTEN, pruner)
    assert "6 × 0.4740 + 2 × 0.7192 + 6 × 0.4740" in lines[0]
    assert [line[-6:] for line in lines[-2:]] == ["0.5090", "0.4489"]


def test_weakest_links_of_equal_strength():
    links = Pruning(tree_of(((4, 0), ((0, 6), ((4, 0), (0, 2))))), Pruner("cost-complexity")).links
    assert links.alphas == approx([1 / 8, 1 / 4])


@pytest.mark.parametrize("seed", range(25))
def test_the_lines_shown_are_what_was_compared(seed):
    tree = grow(random_table(seed)[0], random_recipe(seed))
    for pruner in *map(Pruner, ("pep", "leaf-penalty", "minimum-error")), Pruner("pessimistic", continuity=False):
        deck = PruningSteps(Pruning(tree, pruner))
        for number, step in enumerate(deck.pruning.steps[:6], 1):
            *_, kept, cut = deck.account.decision(deck.pruning, number, deck.node_of(number)).compared
            assert (kept.value, cut.value) == approx((step.kept, step.cut))
