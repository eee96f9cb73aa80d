"""The cuts of a number that a learner can drag to, with the rows on either side of each."""

from dataclasses import dataclass

import numpy as np

from ..data.dataset import Floats
from ..learn.criteria import squared_error
from ..learn.rows import Rows, Summary, summarise
from ..learn.search.contest import Contest, Options
from ..learn.splits import Split
from ..learn.tree import Node


@dataclass(frozen=True, eq=False)
class Cuts:
    splits: list[Split]
    own: int
    """The place of the cut that was put forward."""
    tables: Summary
    """Of the two branches, with a last axis for the cuts."""


def cuts_around(contest: Contest, options: Options, own: int, most: int) -> Cuts:
    """So many of the allowed cuts, evenly spread, and the option at the place `own`."""
    places = options.thinned(most, keep=own)
    placed = contest.placed(options, places)
    splits = [placed[at] for at in range(len(places))]
    values = contest.node.tree.seen.values[splits[0].attribute, contest.rows.row]
    stretch = placed.records["below"].searchsorted(values)
    known = contest.rows._replace(node=stretch).take(~np.isnan(values))
    return Cuts(splits, places.index(own), _either_side(contest.node, known, len(places) + 1))


def _either_side(node: Node, rows: Rows, n_stretches: int) -> Summary:
    """`rows` are at the stretches between neighbouring cuts, so that running totals give the branches."""
    parts = summarise(node.tree.data, rows, n_stretches)
    if not node.tree.data.is_regression:
        tally = _running(parts.tally)
        weight = tally.sum(axis=0)
        return Summary(tally, weight, np.zeros_like(weight), weight - tally.max(axis=0))
    below, above = _merged(parts), _merged(parts.take(np.arange(n_stretches)[::-1]))
    weight, mean, errors = np.stack([below[:, :-1], above[:, -2::-1]], axis=1)
    centred = np.stack([weight, np.zeros_like(weight), errors])
    return Summary(centred if node.tree.data.covers is None else _running(parts.tally), weight, mean, errors)


def _merged(parts: Summary) -> Floats:
    """The weight, mean and squared error of the first 1, 2, 3… parts. Each joins the mean so far, as Chan et al. do.

    Plain sums of squares would lose a small spread beside an outlier.
    """
    weight, offset = parts.weight.cumsum(), parts.mean - parts.mean[0]
    mean = (parts.weight * offset).cumsum() / weight
    joining = parts.weight[1:] * weight[:-1] / weight[1:] * squared_error(offset[1:], mean[:-1])
    return np.stack([weight, parts.mean[0] + mean, (parts.errors + np.append(0, joining)).cumsum()])


def _running(parts: Floats) -> Floats:
    below, above = parts.cumsum(axis=1)[:, :-1], parts[:, ::-1].cumsum(axis=1)[:, -2::-1]
    return np.stack([below, above], axis=1)
