"""The formulas of boosting. Like those of `criteria.py`, they work on arrays and on numbers that keep a record."""

from ..criteria import Number, exp, log


def say_of(error: Number) -> Number:
    """AdaBoost's α: 0 for a tree that is wrong half the time, and more the less it errs."""
    return 0.5 * log((1 - error) / error, "e")


def reweighting(say: Number, is_wrong: bool) -> Number:
    """What a row's weight is multiplied by."""
    return exp(say if is_wrong else -say)


def reweighted(weight: Number, factor: Number, total: Number) -> Number:
    """Dividing by the total makes the weights add up to 1 again."""
    return weight * factor / total


def log_odds(positive: Number, negative: Number) -> Number:
    return log(positive / negative, "e")


def probability(log_odds: Number) -> Number:
    return 1 / (1 + exp(-log_odds))


def residual(truth: Number, prediction: Number) -> Number:
    """What is still to be learnt about a row. A class counts as 1 or 0, and its prediction is a probability."""
    return truth - prediction


def cover(probability: Number) -> Number:
    """How fast a row's probability follows its log-odds. For a numeric target it is 1."""
    return probability * (1 - probability)


def leaf_output(residuals: Number, cover: Number, reg_lambda: Number = None) -> Number:
    """The step that does most for a leaf's rows, from the sums of their residuals and covers. λ holds it back."""
    return residuals / (cover if reg_lambda is None else cover + reg_lambda)


def boosted(score: Number, say: Number, output: Number) -> Number:
    """A row's score with one more tree."""
    return score + say * output


def log_loss(probability_of_truth: Number) -> Number:
    return -log(probability_of_truth, "e")


def chance_left_out(rows: Number) -> Number:
    """That so many draws all miss one of so many rows. It tends to 1/e."""
    return (1 - 1 / rows) ** rows
