"""How fast the engine learns, beside scikit-learn, rpart and Weka: `python -m benchmarks.engine [--quick]`.

Times are this process's CPU seconds, the least of three runs, and leave out reading the table.
"""

import argparse
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from engine.data.dataset import Dataset
from engine.learn.classify import predict
from engine.learn.ensembles.growing import grow_ensemble
from engine.learn.ensembles.plan import PLANS
from engine.learn.grow import grow
from engine.learn.prune.pruning import Pruner, Pruning, cross_validate
from engine.learn.recipe import C45, CART, PRESETS
from engine.learn.tree import Tree

from . import peers, tables
from .peers import cpu_seconds, in_turns
from .report import Line, print_table, verdict


def pruned(tree: Tree, pruner: Pruner, validation: Dataset | None = None) -> Tree:
    """On a copy, since a tree remembers work that was done on it."""
    return Pruning(replace(tree), pruner, validation).tree


def against_scikit_learn(rows: int, repeats: int) -> Iterator[Line]:
    for name, data, target in (
        ("two classes", tables.numeric(rows), 4),
        ("ten classes", tables.numeric(rows, classes=10), 2),
        ("100 classes", tables.numeric(rows, classes=100), 1),
        ("8 distinct values", tables.numeric(rows, distinct=8), 2),
        ("regression", tables.numeric(rows, classes=0), 2),
    ):
        ours, theirs = in_turns([partial(grow, data, CART), peers.scikit_learn(data)], repeats)
        yield _compared(f"Full CART, {name}", ours, "scikit-learn", theirs, target)
    data, plan = tables.numeric(rows // 10, classes=0), replace(PLANS["gradient"], rounds=100)
    ours, theirs = in_turns([partial(grow_ensemble, data, plan), peers.scikit_learn(data, plan.rounds)], repeats)
    yield _compared(f"100 rounds of gradient boosting, {len(data):,} rows", ours, "scikit-learn", theirs, 2)


def against_other_programs(rows: int, repeats: int) -> Iterator[Line]:
    def j48(data: Dataset) -> Tree:
        return pruned(grow(data, PRESETS["j48"]), Pruner("pessimistic"))

    for name, data, learn, rival, seconds, target in (
        ("Full CART, two classes", tables.numeric(rows), partial(grow, recipe=CART), "rpart", peers.rpart, 2),
        ("j48 with pruning, mixed, 10 % missing", tables.mixed(rows), j48, "Weka", peers.weka, 3),
    ):
        yield _compared(name, cpu_seconds(partial(learn, data), repeats), rival, seconds(data, repeats), target)


def _compared(name: str, ours: float, rival: str, theirs: float | None, target: float) -> Line:
    if theirs is None:
        return name, f"{ours:.2f} s", f"{rival} is not installed", "", f"≥ {target}×", "skipped"
    ratio, result = f"{theirs / ours:.1f}× as fast", verdict(theirs >= target * ours)
    return name, f"{ours:.2f} s", f"{rival} {theirs:.2f} s", ratio, f"≥ {target}×", result


def scaling(rows: int, repeats: int) -> Iterator[Line]:
    """Two classes, on so many rows and on ten times as many."""
    works = [partial(grow, tables.numeric(count), CART) for count in (rows, 10 * rows)]
    measures = ("time", "s", partial(cpu_seconds, repeats=repeats), 15), ("peak memory", "MB", _peak_megabytes, 11)
    for name, unit, measure, limit in measures:
        small, large = map(measure, works)
        figures = f"{large:.4g} {unit}", f"{rows:,} rows {small:.3g} {unit}", f"{large / small:.1f}× as much"
        yield f"Ten times the rows: {name}", *figures, f"≤ {limit}×", verdict(large <= limit * small)


def features(rows: int) -> dict[str, Callable[[], object]]:
    """On mixed tables with three classes and 5 % gaps, unless the name says otherwise."""
    data, new, complete = (tables.mixed(rows, 3, gaps, seed) for gaps, seed in ((0.05, 10), (0.05, 20), (0, 30)))
    c45, cart, j48 = grow(data, replace(C45, min_branch_rows=2)), grow(data, CART), grow(data, PRESETS["j48"])
    two_classes = tables.mixed(rows, 2, 0.05, 10)
    ensembles = {
        f"Ten rounds of {kind}, two classes": partial(grow_ensemble, two_classes, replace(plan, rounds=10))
        for kind, plan in PLANS.items()
    }
    return {
        "Grow C4.5, two rows a branch": partial(grow, data, c45.recipe),
        "Grow with the chi-square test": partial(grow, data, replace(c45.recipe, significance=0.05)),
        "Grow with pre-pruning": partial(grow, data, replace(c45.recipe, pre_prune=True), new),
        "Grow CART with surrogates": partial(grow, data, CART),
        "Grow CART without gaps": partial(grow, complete, CART),
        "The same, then find surrogates": lambda: grow(complete, CART).surrogates(),
        "Reduced-error pruning": partial(pruned, c45, Pruner("reduced-error"), new),
        "Min-gain pruning": partial(pruned, c45, Pruner("min-gain", min_gain=0.5)),
        "Pessimistic pruning": partial(pruned, c45, Pruner("pessimistic")),
        "The same with subtree raising": partial(pruned, j48, Pruner("pessimistic")),
        "Cost-complexity pruning at one α": partial(pruned, cart, Pruner("cost-complexity", alpha=0.001)),
        "The same with α by 10 folds": partial(pruned, cart, Pruner("cost-complexity")),
        "10-fold cross-validation of CART": partial(cross_validate, cart),
        "Predict with fractional weights": partial(predict, c45, new.values),
        "Predict with surrogates": partial(predict, cart, new.values),
        **ensembles,
    }


def feature_times(sizes: tuple[int, ...]) -> Iterator[Line]:
    columns = [(features(rows), 3 if rows <= 1000 else 1) for rows in sizes]
    for name in columns[0][0]:
        yield name, *(f"{1000 * cpu_seconds(works[name], repeats):,.1f} ms" for works, repeats in columns)


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows, once; the targets are for full size")
    rows, repeats = (10_000, 1) if parser.parse_args(arguments).quick else (100_000, 3)
    header = f"{rows:,} rows × 20 columns", "Chalktree", "Beside", "Ratio", "Target", "Result"
    print_table(header, *(part(rows, repeats) for part in (against_scikit_learn, against_other_programs, scaling)))
    sizes = 200, rows // 2
    print_table(("Feature", *(f"{size:,} rows" for size in sizes)), feature_times(sizes))


if __name__ == "__main__":
    main()
