"""What happens to values before any test sees them."""

import numpy as np

from ..data.dataset import Dataset, Floats
from ..messages import Refusal
from .recipe import Recipe


def fill_value(train: Dataset, attribute: int) -> float:
    """The training rows' mean, or their commonest category (the first, if tied)."""
    known = train.values[attribute][~np.isnan(train.values[attribute])]
    if not len(known):
        return np.nan
    if train.attributes[attribute].is_numeric:
        return float((known / len(known)).sum().clip(known.min(), known.max()))
    return float(np.bincount(known.astype(np.intp)).argmax())


def as_seen(values: Floats, train: Dataset, recipe: Recipe) -> Floats:
    """Training or new values, with gaps filled and digits dropped if the recipe does that."""
    values = np.ascontiguousarray(values)
    if recipe.missing == "fill" and (gaps := np.isnan(values)).any():
        values = values.copy()
        for attribute in np.flatnonzero(gaps.any(axis=1)).tolist():
            values[attribute, gaps[attribute]] = fill_value(train, attribute)
    if recipe.habits.single_precision:
        too_large = (np.abs(values) > np.finfo(np.float32).max).any(axis=1)
        if too_large.any():
            raise Refusal("learn.beyond_single_precision", column=train.attributes[too_large.argmax()].name)
        values = values.astype(np.float32).astype(float)
    return values
