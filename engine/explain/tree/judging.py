"""How good a tree is: accuracy beside its baseline, the confusion matrix, and trees side by side."""

from collections.abc import Mapping

import numpy as np

from ...data.dataset import Dataset
from ...learn.evaluate import Evaluation, evaluate, importance
from ...learn.tree import Tree
from ...messages import Message
from ..blocks import Block, Grid, Inline, Line, Link, Say, Share
from ..names import labels, target_value
from ..row_tables import left_out, own_weight, weight_heading
from ..terms import count, fine

LISTED_MISTAKES = 200


def evaluation_of(tree: Tree, data: Dataset) -> Evaluation:
    return tree.remembered(("evaluation", data), lambda: evaluate(tree, data))


def headline(evaluation: Evaluation) -> Inline:
    return fine(evaluation.rmse) if evaluation.data.is_regression else Share(evaluation.accuracy)


def held_out(
    train: Dataset, validation: Dataset | None, test: Dataset | None, validation_used: bool
) -> dict[Message, Dataset]:
    """The sets of rows that a tree can be tried on. Rows that shaped it are never called a test."""
    names = "training", "validation_used" if validation_used else "validation", "test"
    # A given tree may have no counts, or have taken them from the other rows.
    own = train if len(train) and train not in (validation, test) else None
    sets = zip(names, (own, validation, test), strict=True)
    return {Message(f"judge.{name}", count=data.n_rows): data for name, data in sets if data is not None}


def comparison_grid(
    trees: Mapping[Message, Tree], validation: Dataset | None, test: Dataset | None, validation_used: bool = False
) -> Grid:
    train = next(iter(trees.values())).data
    lines = [Line((Message("judge.leaves"), *(tree.n_leaves for tree in trees.values())))]
    lines.append(Line((Message("judge.depth"), *(tree.depth for tree in trees.values()))))
    measure = "judge.rmse_on" if train.is_regression else "judge.accuracy_on"
    for name, data in held_out(train, validation, test, validation_used).items():
        scores = (headline(evaluation_of(tree, data)) for tree in trees.values())
        lines.append(Line((Message(measure, rows=name), *scores)))
    return Grid(("", *trees), tuple(lines), role="result")


def scores_grid(evaluations: Mapping[Message, Evaluation]) -> Grid:
    regression = next(iter(evaluations.values())).data.is_regression

    def line(name: Message, result: Evaluation) -> Line:
        if regression:
            return Line((name, fine(result.rmse), fine(result.baseline_rmse), result.r_squared))
        return Line((name, Share(result.accuracy), Share(result.baseline_accuracy)))

    columns = ("rmse", "mean_baseline", "r_squared") if regression else ("accuracy", "majority_baseline")
    header: tuple[Inline, ...] = "", *(Message(f"judge.{column}") for column in columns)
    return Grid(header, tuple(line(*item) for item in evaluations.items()), 1, role="result")


def confusion_grid(evaluation: Evaluation) -> Grid:
    classes = labels(evaluation.data)
    lines = (
        Line((label, *map(count, counts))) for label, counts in zip(classes, evaluation.confusion.tolist(), strict=True)
    )
    return Grid((Message("judge.true_by_predicted"), *classes), tuple(lines), caption=Message("judge.confusion"))


def mistakes_grid(evaluation: Evaluation) -> Block:
    """The worst rows, each with a link to its way down the tree."""
    data, wrong = evaluation.data, evaluation.wrong
    if not len(wrong):
        return Say(Message("judge.no_mistakes"), "result")
    if data.only_counts:
        return Say(Message("given.no_rows_to_list"), "aside")

    def line(row: int) -> Line:
        number, said = int(data.row_numbers[row]), float(evaluation.predicted[row])
        answers = target_value(data, data.y[row]), fine(said) if data.is_regression else target_value(data, said)
        return Line((number, *answers, *own_weight(data, row), Link(Message("judge.why"), action=("classify", number))))

    worst = wrong[np.argsort(-evaluation.loss[wrong], kind="stable")[:LISTED_MISTAKES]].tolist()
    header: tuple[Inline, ...] = Message("rows.number"), data.target.name, Message("judge.predicted")
    header += *weight_heading(data), ""
    caption = Message("judge.largest_errors" if data.is_regression else "judge.misclassified")
    return Grid(header, (*map(line, worst), *left_out(len(wrong) - len(worst))), caption=caption)


def importance_grid(tree: Tree) -> Grid:
    shares = importance(tree)
    order = np.argsort(-shares, kind="stable")
    lines = (Line((tree.data.attributes[at].name, Share(shares[at])), "" if shares[at] else "faint") for at in order)
    return Grid((Message("grow.attribute"), Message("judge.importance")), tuple(lines))
