"""The other cuts or groupings of one attribute, beside the one that it puts forward."""

from dataclasses import replace

import numpy as np

from ...data.dataset import Floats
from ...learn.search.contest import Contest, Options
from ...learn.splits import Kind, Split
from ...messages import Message
from ..blocks import Curve, Equation, Grid, Inline, Line, Link
from ..names import branch_label, cut, score
from ..row_tables import around, left_out
from ..terms import Symbol
from ..working import Working

CURVE_POINTS = 150


def options_grid(contest: Contest, working: Working, options: Options) -> Grid:
    tree, numeric = contest.node.tree, working.split.kind == Kind.THRESHOLD
    symbol, scores = _listed_score(working, options)
    chosen = options.place_of(working.split)
    window = around(chosen, len(scores))
    splits = contest.placed(options, list(window))
    may_switch = contest.candidates[working.split.attribute].tied and not (contest.node.is_leaf or tree.in_ensemble)

    def line(place: int, split: Split) -> Line:
        test: Inline = cut(split, tree.data.attributes[split.attribute])
        if not numeric:
            first, second = (branch_label(tree.data, split, branch) for branch in (0, 1))
            test = Message("test.against", first=first, second=second)
        if np.isnan(scores[place]):
            return Line((test, Message("grow.too_small")), "faint")
        shown = score(tree.data, scores[place])
        if options.best[place] and place != chosen and options.best[chosen]:
            take = Link(Message("grow.take"), action=("pick", contest.node.index, split.attribute, place))
            shown = Message("grow.tied_option", score=shown, take=take if may_switch else "")
        return Line((test, shown), "best" if place == chosen else "")

    lines = (line(place, splits[at]) for at, place in enumerate(window))
    header = Message("grow.threshold" if numeric else "grow.division"), symbol
    return Grid(header, (*left_out(window.start), *lines, *left_out(len(scores) - window.stop)), role="aside")


def score_curve(contest: Contest, working: Working, options: Options) -> Curve:
    symbol, scores = _listed_score(working, options)
    chosen = options.place_of(working.split)
    places = options.thinned(CURVE_POINTS, keep=chosen)
    x, y = contest.placed(options, places).records["threshold"].tolist(), np.nan_to_num(scores[places]).tolist()
    mark = places.index(chosen), cut(working.split, working.column)
    return Curve(working.column.name, symbol, tuple(x), tuple(y), (mark,), role="aside")


def listed_score(working: Working) -> Equation:
    """The score that books list for rival tests under this criterion."""
    lines = {"gain": working.gain, "squared_error": working.squared_error, "after": working.after}
    return lines[working.criterion.listed_by]()


def _listed_score(working: Working, options: Options) -> tuple[Symbol, Floats]:
    """The same for every option."""
    scores = {"gain": options.gain, "squared_error": options.after * working.known.weight[0], "after": options.after}
    return listed_score(replace(working, cuts=None)).symbol, scores[working.criterion.listed_by]
