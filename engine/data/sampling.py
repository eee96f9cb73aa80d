"""Seeded ways to divide the rows that keep each class's share in every part."""

import numpy as np

from ..messages import Refusal
from .dataset import Dataset, Ints


def folds(data: Dataset, count: int, seed: int) -> Ints:
    """Each row's fold, from 0. Folds differ by at most one row, and by at most one row of each class."""
    fold = np.empty(len(data), np.intp)
    fold[_shuffled_by_target(data, seed)] = np.arange(len(data)) % count
    return fold


def hold_out(data: Dataset, test_share: float, validation_share: float, seed: int) -> tuple[Ints, Ints, Ints]:
    """The training, validation and test rows, each in the table's order. Both shares are of all the rows."""
    if not (test_share >= 0 and validation_share >= 0 and test_share + validation_share < 1):
        raise Refusal("data.bad_share")
    rest = _shuffled_by_target(data, seed)
    parts = []
    # Test rows go first, so that asking for validation rows later does not change them.
    for share in (test_share, validation_share):
        size = max(1, round(share * len(data))) if share else 0
        if size >= len(rest):
            raise Refusal("data.too_few_to_split", count=len(data))
        evenly_spaced = (2 * np.arange(size) + 1) * len(rest) // max(2 * size, 1)
        parts.append(np.sort(rest[evenly_spaced]))
        rest = np.delete(rest, evenly_spaced)
    return np.sort(rest), parts[1], parts[0]


def _shuffled_by_target(data: Dataset, seed: int) -> Ints:
    """The rows class by class, in random order within each. A numeric target's classes are up to ten quantiles."""
    order = np.random.default_rng(abs(seed)).permutation(len(data))
    strata = data.y[order]
    if data.is_regression:
        ranks = np.argsort(np.argsort(strata, kind="stable"))
        strata = ranks * min(10, max(1, len(data) // 10)) // len(data)
    return order[np.argsort(strata, kind="stable")]
