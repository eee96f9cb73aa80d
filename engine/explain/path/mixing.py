"""Measuring how mixed rows are: entropy, and later Gini with its two-way splits."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...learn import criteria
from ...learn.criteria import ENTROPY, GINI, Criterion
from ...learn.grow import grow
from ...learn.recipe import CART
from ...learn.search.contest import Contest
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Beside, Dot, Say, Sorting, Tray
from ..grow.candidate import working_for
from ..names import labels
from ..terms import Which, count
from ..working import Working
from .cases import (
    OUTLOOK,
    PLAY,
    STAY_IN,
    SUNNY,
    TEMPERATURE,
    alone,
    average_bits,
    bits,
    bits_each,
    dots_only,
    gain_alone,
    group,
    impurity,
    lettered,
    side_by_side,
    sum_of,
    tennis,
    trial,
    whole,
)
from .screens import Chapter, Chart, Door, Facts, Pairs, Scene, Screen, Series

CARD = 2
"""The look of a dot that is no day: a class that the tennis table lacks."""
FEW_CARDS = 8
DAYS = 14


def _cards(number: int, name: Message) -> Sorting:
    dots = tuple(Dot(str(place), Which(label=CARD), 1) for place in range(number))
    return Sorting(Tray(name, dots, count(number)))


def _halving(number: int, down_to: int = 1) -> Beside:
    """The cards that are left after each question."""
    asked = range(1, round(criteria.log(number / down_to, "2")) + 1)
    left = (_cards(number >> each, Message("path.cards_left", asked=each, count=number >> each)) for each in asked)
    return Beside((_cards(number, Message("path.cards", count=number)), *left))


def guess_the_card(picked: int | None) -> Scene:
    halving = _halving(FEW_CARDS, FEW_CARDS if picked is None else 1)
    options = round(bits(FEW_CARDS).value), FEW_CARDS // 2, FEW_CARDS - 1
    return Scene({"cards": FEW_CARDS, "questions": options[0]}, figures=(halving,), options=options)


def logarithm(place: int | None) -> Scene:
    options = tuple(2**power for power in range(6))
    cards = options[place or 0]
    facts: Facts = {"cards": cards, "log": bits(cards), "questions": count(bits(cards).value)}
    return Scene(facts, figures=(_halving(cards),), options=options)


def rare_news(place: int | None) -> Scene:
    options = tuple(2**power for power in range(4))
    played = options[place or 0]
    times = FEW_CARDS // played
    halvings = count(bits(times).value)
    left = group((0, played), Message("path.still_possible", count=played))
    figure = side_by_side(group((FEW_CARDS - played, played)), left)
    worth = Say(Message("path.worth", log=bits(times), bits=halvings), "result")
    facts: Facts = {"days": FEW_CARDS, "played": played, "times": times, "halvings": halvings}
    return Scene(facts, figures=(figure,), options=options, working=(worth,))


def part_of_a_halving(picked: int | None) -> Scene:
    stayed = int(tennis().root.counts[STAY_IN])
    times, worth = DAYS / stayed, bits(DAYS, stayed)
    wholes, divisors = (0, 1, 2), np.linspace(1, 4, 61)
    mark = None if picked is None else (times, worth.value, worth.value)
    curve = Series(Message("path.logarithm_curve"), tuple(divisors), tuple(criteria.log(divisors, "2")), mark)
    across = tuple((divisor, count(divisor)) for divisor in sorted([times, *(2**each for each in wholes)]))
    chart = Chart(Message("path.divided_by"), Message("path.bits"), across, tuple((up, up) for up in wholes), (curve,))
    facts: Facts = {"days": DAYS, "stayed": stayed, "times": count(times)}
    working = Say(Message("path.worth", log=worth, bits=worth.value), "result")
    return Scene(facts, alone(tennis().root), figures=(chart,), working=(working,))


def average_news(_: int | None) -> Scene:
    stayed, played = sizes = tennis().root.counts.astype(int).tolist()
    names = labels(tennis().data)
    news = (bits_each(name, size, DAYS) for name, size in zip(names, sizes, strict=True))
    figure = side_by_side(
        group((stayed, 0), Message("path.each_worth", count=stayed, bits=bits(DAYS, stayed).value)),
        group((0, played), Message("path.each_worth", count=played, bits=bits(DAYS, played).value)),
    )
    return Scene({"days": DAYS}, figures=(figure,), working=(*news, sum_of(average_bits(sizes))))


def _curves(played: int, *shown: Criterion) -> Chart:
    shares = np.linspace(0, 1, 10 * DAYS + 1)

    def curve(criterion: Criterion) -> Series:
        heights, here = criterion.measure.impurity([1 - shares, shares]), impurity((DAYS - played, played), criterion)
        mark = played, here.value, here.result
        return Series(criterion.words("name"), tuple((shares * DAYS).tolist()), tuple(heights.tolist()), mark)

    across = tuple((days, days) for days in (0, DAYS // 2, DAYS))
    up = tuple((height, count(height)) for height in (0, 0.5, 1))
    return Chart(Message("path.days_played"), Message("path.how_mixed"), across, up, tuple(map(curve, shown)))


def _mixture(played: int, *shown: Criterion) -> Scene:
    counts = DAYS - played, played
    reply = "pure" if 0 in counts else "even" if counts[0] == counts[1] else "mixed"
    figures = (_curves(played, *shown),)
    facts: Facts = {"days": DAYS, "entropy": impurity(counts).result}
    return Scene(facts, group(counts), figures=figures, options=tuple(range(DAYS + 1)), reply=reply)


def entropy_curve(place: int | None) -> Scene:
    return _mixture(place or 0, ENTROPY)


def most_entropy(_: int | None) -> Scene:
    groups = (2, 10), (2, 2), (6, 0)
    facts: Facts = {letter: impurity(counts).result for letter, counts in zip("abc", groups, strict=True)}
    return Scene(facts, figures=(lettered(*groups),), options=tuple("ABC"))


def twice_the_rows(_: int | None) -> Scene:
    groups = (1, 3), (2, 6)
    return Scene({"entropy": impurity(groups[0]).result}, figures=(lettered(*groups),))


def more_cards(picked: int | None) -> Scene:
    cards = 2 * FEW_CARDS
    questions = round(bits(cards).value)
    halving = _halving(cards, cards if picked is None else 1)
    facts: Facts = {"cards": cards, "questions": questions}
    return Scene(facts, figures=(halving,), options=(questions, 2 * (questions - 1), cards // 2))


def entropy_learnt(_: int | None) -> Scene:
    root = tennis().root
    formula = replace(sum_of(impurity(root.counts.tolist()).term), role="aside")
    return Scene(picture=alone(root, scored=True), working=(Say(Message("path.as_in_books"), "aside"), formula))


MIXED = Chapter(
    (
        Screen("guess", guess_the_card, 3, right=0),
        Screen("slide", logarithm, 6, start=3),
        Screen("slide", rare_news, 4, start=1),
        Screen("guess", part_of_a_halving, 3, right=1),
        Screen("tell", average_news),
        Screen("slide", entropy_curve, DAYS + 1, start=9),
        Screen("check", more_cards, 3, right=0),
        Screen("check", most_entropy, 3, right=1),
        Screen("check", twice_the_rows, 3, right=2),
        Screen("door", entropy_learnt),
    ),
    Door("grow", "play_tennis", "id3", step=0),
)


@cache
def _two_way_tree() -> Tree:
    return grow(tennis().data, CART)


def _draws() -> tuple[list[int], tuple[int, ...]]:
    """The sunny days' class counts, and each one's class."""
    counts = tennis().at((SUNNY,)).counts.astype(int).tolist()
    return counts, tuple(np.repeat([STAY_IN, PLAY], counts).tolist())


def two_draws(picked: int | None) -> Scene:
    counts, classes = _draws()
    pairs, different = len(classes) ** 2, sum(first != second for first in classes for second in classes)
    return Scene(
        {"days": len(classes), "pairs": pairs},
        group(counts),
        figures=(Pairs(classes, "none" if picked is None else "different"),),
        options=(different // 2, different, pairs - different),
        working=(sum_of(count(different) / count(pairs)),),
    )


def why_squares(_: int | None) -> Scene:
    counts, classes = _draws()
    facts: Facts = {"stayed": counts[STAY_IN], "played": counts[PLAY], "days": len(classes)}
    working = sum_of(impurity(counts, GINI).term)
    return Scene(facts, group(counts), figures=(Pairs(classes, "same"),), working=(working,))


def two_curves(place: int | None) -> Scene:
    return _mixture(place or 0, ENTROPY, GINI)


def _pairings() -> list[Working]:
    """Each way of putting the outlooks in two groups."""
    contest = Contest(_two_way_tree().root)
    options = contest.options(OUTLOOK)
    assert options
    return [working_for(contest, options.splits[place]) for place in range(len(options.gain))]


def two_ways(picked: int | None) -> Scene:
    pairings = _pairings()
    options = tuple(
        Message("path.apart", value=tennis().data.attributes[OUTLOOK].levels[min(sides, key=len)[0]])
        for sides in ((each.split.categories(0), each.split.categories(1)) for each in pairings)
    )
    if picked is None:
        return Scene(picture=dots_only(trial(OUTLOOK)), options=options)
    gains = [each.gain().value for each in pairings]
    facts: Facts = {"gain": gains[picked], "best": max(gains)}
    reply = "best" if gains[picked] == max(gains) else "reply"
    return Scene(facts, gain_alone(pairings[picked]), options=options, reply=reply)


def gini_of_pure(_: int | None) -> Scene:
    options = tuple(map(count, (1, 0.5, 0)))
    return Scene(picture=group((0, 6)), options=options)


def asked_again(_: int | None) -> Scene:
    return Scene(picture=dots_only(trial(OUTLOOK, _two_way_tree().root)))


def how_many_branches(_: int | None) -> Scene:
    values = len(tennis().data.attributes[TEMPERATURE].levels)
    return Scene({"values": values}, alone(tennis().root), options=(2, values))


def gini_learnt(_: int | None) -> Scene:
    return Scene(tree=whole(_two_way_tree()))


TWO_WAYS = Chapter(
    (
        Screen("guess", two_draws, 3, right=1),
        Screen("tell", why_squares),
        Screen("slide", two_curves, DAYS + 1, start=9),
        Screen("guess", two_ways, 3, right=2),
        Screen("guess", asked_again, 2, right=0),
        Screen("check", gini_of_pure, 3, right=2),
        Screen("check", how_many_branches, 2, right=0),
        Screen("door", gini_learnt),
    ),
    Door("grow", "play_tennis", "cart", step=1 + OUTLOOK),
)
