"""Error against depth, as a table, a picture and what they show."""

import numpy as np

from ...data.dataset import Floats
from ...learn.depths import DepthErrors
from ...messages import Message
from ..blocks import Beside, Block, Grid, Inline, Line, Plot, Say, Share, Trace
from ..terms import fine


def depths_grid(found: DepthErrors, regression: bool) -> Grid:
    curves = _curves(found)
    errors = ([_error(error, regression) for error in curve] for curve in curves.values())
    rows = zip(found.depths, found.leaves, *errors, strict=True)
    lines = (Line(cells, "best" if at == found.best else "") for at, cells in enumerate(rows))
    names = (Message("scores.measured", measure=_measure(regression), rows=name) for name in curves)
    return Grid((Message("scores.depth_limit"), Message("judge.leaves"), *names), tuple(lines), role="result")


def depths_verdict(found: DepthErrors, regression: bool) -> list[Say]:
    errors, best = found.judge, found.best
    if errors is None or best is None:
        return [Say(Message("scores.nothing_held_out"), "aside")]
    rows = next(name for name, own in _curves(found).items() if own is errors)
    facts = {"rows": rows, "depth": found.depths[best], "error": _error(errors[best], regression)}
    said = [Say(Message("scores.best_depth", **facts), "verdict")]
    if errors[-1] > errors[best] * (1 + 1e-9) and found.training[-1] < found.training[best]:
        facts = {"depth": found.depths[-1], "error": _error(errors[-1], regression)}
        said.append(Say(Message("scores.overfits", **facts), "aside"))
    if errors is found.test:
        said.append(Say(Message("scores.test_spent"), "aside"))
    return said


def depths_blocks(found: DepthErrors, regression: bool) -> list[Block]:
    depths, curves = tuple(found.depths), _curves(found)
    traces = tuple(
        Trace(name, depths, tuple(errors.tolist()), marked=found.best if errors is found.judge else None)
        for name, errors in curves.items()
    )
    top = float(f"{1.05 * max(map(np.max, curves.values())):.2g}") or 1
    across = tuple(range(0, max(depths[-1], 1) + 1, -(-max(depths[-1], 1) // 10)))
    plot = Plot(Message("scores.depth_limit"), _measure(regression), traces, across, (0, top / 2, top))
    rule = Say(Message("scores.rule_depths"), "rule")
    return [rule, *depths_verdict(found, regression), Beside((plot, depths_grid(found, regression)))]


def _curves(found: DepthErrors) -> dict[Message, Floats]:
    curves = {
        Message("scores.training"): found.training,
        Message("scores.validation"): found.validation,
        Message("scores.test"): found.test,
        Message("judge.folds", count=found.folds): found.cross_validated,
    }
    return {name: errors for name, errors in curves.items() if errors is not None}


def _measure(regression: bool) -> Message:
    return Message("judge.rmse" if regression else "scores.error_rate")


def _error(error: float, regression: bool) -> Inline:
    return fine(error) if regression else Share(float(error))
