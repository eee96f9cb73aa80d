"""Fresh small tables to work by hand. A few dozen are drawn from the seed, and the one that teaches best is kept."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..data.choices import Choices
from ..data.dataset import Column, Dataset, Floats, Ints
from ..data.table import Declared, Table, column_names, table_from_frame
from ..explain.grow.candidate import working_of
from ..explain.working import node_impurity
from ..learn.grow import grow
from ..learn.recipe import ID3, Recipe
from ..learn.search.contest import Contest
from ..learn.tree import Tree
from ..render.language import area
from ..render.style import Language
from .calculation import Goal, lines_for
from .marking import NumberAnswer
from .slips import node_slips, score_slips
from .variety import altered_for, has_few_shuffles

MOST_ROWS, MOST_ATTRIBUTES = 30, 10
"""A larger table is not worked by hand."""
DRAWS = 80
CLEAR_LEAD = 0.02
"""How far the root's winner is ahead of the next attribute."""
DISTINCT = 0.006
"""How far apart two answers are, so that rounding cannot turn one into the other."""
TELLING_GAIN = 0.04
"""Nearer to 0, most slips give the right answer too."""
MANY_CLASHES = 1000
THEMES = "cycling", "plants", "lunch", "film"


def fresh_table(
    seed: int, like: Dataset | None = None, recipe: Recipe = ID3, language: Language = "en", scored: Sequence[int] = ()
) -> Table:
    """A table whose root has one clear winner under the recipe, and on which each slip gives a number of its own.

    It has the columns, values, gaps and size of `like`, and a tree about as large. If `like` is absent or too large, it
    is an everyday table, the same in each language but for the words. Some shapes allow no clear winner or no distinct
    numbers, and get the nearest that was found. The target is the last column, and any counts are the first: read
    the table with `choices_for`.

    `scored` are attributes of `like` that will be asked about. Each is to gain something, and the slips are those in
    scoring the first of them, in place of the winner.

    Seeds give tables that differ in more than the order of their rows (see `variety.py`).
    """
    random = np.random.default_rng(seed % 2**64)
    recipe = replace(recipe, picks=(), by_hand=False, pre_prune=False)
    if like is not None and is_small(like):
        title, model, leaves = "table", like, grow(like, recipe).n_leaves
    else:
        title, model = _invented(random, like, recipe, language)
        leaves = len(model) if model.is_regression else 5
    wanted = leaves if like is model or not model.is_regression else None

    best = None
    if like is model and has_few_shuffles(model, leaves):
        altered = (altered_for(seed, _drawn(random, model, leaves), model, random) for _ in range(DRAWS))
        best = _best_of(filter(None, altered), recipe, wanted, scored)
    if best is None or best.root.is_leaf:
        shuffled = _best_of((_drawn(random, model, leaves) for _ in range(DRAWS)), recipe, wanted, scored)
        if best is None or (shuffled and not shuffled.root.is_leaf):
            best = shuffled
    return _as_table(best.data if best else model, title, language)


def _best_of(tables: Iterable[Dataset], recipe: Recipe, leaves: int | None, scored: Sequence[int]) -> Tree | None:
    """The tree of the first table without faults, or else of the one with the least. `leaves` is the size wanted."""
    best, least = None, (np.inf, np.inf, np.inf)
    for table in tables:
        tree = grow(table, recipe)
        misfit = max(abs(tree.n_leaves - leaves) - max(1, leaves // 5), 0) if leaves else 0
        if (faults := _faults(tree, misfit, least, scored)) < least:
            best, least = tree, faults
        if not any(least):
            break
    return best


def is_small(data: Dataset) -> bool:
    return 1 < len(data) <= MOST_ROWS and 0 < len(data.attributes) <= MOST_ATTRIBUTES


def choices_for(table: Table) -> Choices:
    """Read a fresh table as it is meant, even where a column looks like row numbers or a class like a number."""
    weight = table.declared.weight
    *attributes, target = (name for name in table.names if name != weight)
    numeric = tuple(name for name in attributes if name not in table.categorical)
    return Choices(
        target,
        "classification" if target in table.categorical else "regression",
        tuple(attributes),
        numeric=numeric,
        weight=weight,
    )


def theme_named(name: str, language: Language) -> tuple[str, list[Column]]:
    """A title from `themes.toml`, with three columns of categories, one of numbers, and a target of each kind."""
    words = area("themes", language)

    def column(part: str) -> Column:
        heading, _, values = words[f"{name}_{part}"].partition(": ")
        return Column(heading, tuple(values.split(", ")) if values else ())

    return words[f"{name}_title"], list(map(column, ("first", "second", "third", "number", "verdict", "amount")))


def _invented(
    random: np.random.Generator, like: Dataset | None, recipe: Recipe, language: Language
) -> tuple[str, Dataset]:
    """A title, and a table whose values only need shuffling and labelling."""
    title, (*columns, number, verdict, amount) = theme_named(THEMES[random.integers(len(THEMES))], language)
    regression = like.is_regression if like is not None else recipe.criterion.for_numbers
    size = int(np.clip(recipe.min_node_rows + 4, random.integers(*(7, 10) if regression else (10, 14)), MOST_ROWS))
    values = [np.resize(np.arange(len(each.levels), dtype=float), size) for each in columns]
    for line in values:  # with branches of one size, weighting them would make no difference
        line[: random.integers(2, 5)] = line[random.integers(3)]
    if recipe.choice != "decrease" or recipe.categories != "multiway":  # ID3 is taught without numbers
        columns[-1] = number
        values[-1] = np.resize(random.choice(np.arange(6.0, 30, 2), 5, replace=False), size)
    if like is not None and like.has_gaps:
        values[0][-1] = values[-1][-1] = np.nan
    target = amount if regression else verdict
    y = random.integers(10, 40, size).astype(float) if regression else np.arange(size) % 2
    data = Dataset(tuple(columns), np.array(values), target, y, np.arange(1, size + 1))
    return title, data


def _drawn(random: np.random.Generator, model: Dataset, leaves: int) -> Dataset:
    """The model's columns, each shuffled on its own, with a target that follows a random tree."""
    values = np.array([line if (np.diff(line) > 0).all() else random.permutation(line) for line in model.values])
    leaf = _random_leaves(random, model.attributes, values, min(leaves, 4) if model.is_regression else leaves + 1)
    if model.is_regression:
        y = np.empty(len(model))
        y[np.lexsort((random.random(len(model)), random.permutation(leaf.max() + 1)[leaf]))] = np.sort(model.y)
    else:
        classes = np.unique(model.y)
        y = random.permutation(np.resize(random.permutation(classes), max(leaf.max() + 1, len(classes))))[leaf]
        for absent in classes:
            if absent not in y:
                y[random.choice((y == np.bincount(y).argmax()).nonzero()[0])] = absent
    weights = None if model.given_weights is None else random.permutation(model.given_weights)
    return replace(model, values=values, y=y, given_weights=weights)


def _random_leaves(random: np.random.Generator, columns: tuple[Column, ...], values: Floats, count: int) -> Ints:
    """Each row's leaf in a random tree. Picking a node by one of its rows favours the large ones."""
    leaf = np.zeros(values.shape[1], np.intp)
    for _ in range(4 * count):
        if leaf.max() + 1 >= count:
            break
        row, attribute = random.integers(len(leaf)), random.integers(len(columns))
        line, here = values[attribute], leaf == leaf[row]
        moved = here & (line <= line[row] if columns[attribute].is_numeric else line == line[row])
        if 0 < moved.sum() < here.sum():
            leaf[moved] = leaf.max() + 1
    return leaf


def _faults(
    tree: Tree, misfit: int, to_beat: tuple[float, float, float], scored: Sequence[int]
) -> tuple[float, float, float]:
    """Gravest first: no clear winner, a tree of the wrong size, and answers that coincide."""
    if (0, misfit) > to_beat[:2]:
        return np.inf, misfit, np.inf
    if tree.root.is_leaf:
        return 2, misfit, 0
    contest, winner = Contest(tree.root), tree.root.split.attribute
    scale = tree.impurity[0] if tree.data.is_regression else 1
    rivals = [each.score for at, each in enumerate(contest.candidates) if at != winner]
    options = contest.options(winner)
    close = any(contest.candidates[winner].score - rival < CLEAR_LEAD * scale for rival in rivals)
    unclear = int(close or (options is not None and options.best.sum() > 1))
    if (unclear, misfit) > to_beat[:2]:
        return unclear, misfit, np.inf
    if faint := sum(not contest.candidates[attribute].gain >= TELLING_GAIN * scale for attribute in scored):
        return unclear, misfit, faint * MANY_CLASHES
    working = working_of(contest, scored[0] if scored else winner)
    goals: list[Goal] = ["after", "gain"]
    if tree.recipe.choice != "decrease":
        goals += "split_information", "gain_ratio"
    answers = [NumberAnswer(lines_for(working, goal), score_slips(working, goal)) for goal in goals]
    answers.append(NumberAnswer((node_impurity(tree.root),), node_slips(tree.root)))
    clashes = sum(_clashes(answer, min(scale, 1)) for answer in answers)
    # A slip that changes nothing is not listed, and these are worth catching.
    telling = {"averaged", "added", "children_as_gain"}
    if "gain_ratio" in goals:
        telling.add("over_class_entropy")
    clashes += len(telling - {slip.name for answer in answers for slip in answer.slips})
    clashes += int(np.ptp(tree.root.counts) == 0)
    return unclear, misfit, clashes or sum(_undiagnosed(answer) for answer in answers) / 100


def _clashes(answer: NumberAnswer, scale: float) -> int:
    values = [("", answer.lines[-1].value), *((slip.name, slip.value) for slip in answer.slips)]
    return sum(a != b and abs(x - y) < DISTINCT * scale for (a, x), (b, y) in combinations(values, 2))


def _undiagnosed(answer: NumberAnswer) -> int:
    """The finer and slower check: slips that could pass for the right answer, roughly worked."""
    return sum(answer.mark(f"{slip.value:.3f}").slip != slip.name for slip in answer.slips)


def _as_table(data: Dataset, title: str, language: Language) -> Table:
    def cells(each: Column, line: Floats) -> object:
        if each.is_numeric:
            return line
        return pd.Categorical.from_codes(np.nan_to_num(line, nan=-1).astype(int), pd.Index(each.levels))

    columns = zip((*data.attributes, data.target), (*data.values, data.y.astype(float)), strict=True)
    frame = pd.DataFrame({each.name: cells(each, line) for each, line in columns})
    if data.given_weights is None:
        return table_from_frame(frame, title)
    heading = area("rows", language)["count" if data.has_counts else "weight"]
    name = column_names([*frame.columns, heading])[0][-1]
    frame.insert(0, name, data.given_weights)
    return replace(table_from_frame(frame, title), declared=Declared(weight=name))
