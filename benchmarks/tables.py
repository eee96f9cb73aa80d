"""Seeded synthetic tables: a few informative columns that interact, many idle ones, and noise in the target."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.data.dataset import Column, Dataset


def numeric(rows: int, classes: int = 2, distinct: int = 0, columns: int = 20, seed: int = 0) -> Dataset:
    """Normal columns, or whole numbers with so many `distinct` values. With no classes the target is a number."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(columns, rows))
    signal = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + 0.5 * x[4] + rng.normal(0, 0.5, rows)
    values = np.floor((x / 4 + 0.5) * distinct).clip(0, distinct - 1) if distinct else x
    y = np.quantile(signal, np.arange(1, classes) / classes).searchsorted(signal) if classes else signal
    target = Column("y", tuple(f"c{number}" for number in range(classes)))
    return Dataset(tuple(Column(f"x{number}") for number in range(columns)), values, target, y, np.arange(1, rows + 1))


def mixed(rows: int, classes: int = 2, missing: float = 0.1, seed: int = 0) -> Dataset:
    """Ten columns of numbers, ten of 2 to 6 categories, and a share of the cells empty."""
    data, rng = numeric(rows, classes, seed=seed), np.random.default_rng(seed + 1)
    values, attributes = data.values.copy(), list(data.attributes)
    for index in range(1, len(attributes), 2):
        count = 2 + (index // 2 + 2) % 5
        values[index] = np.quantile(values[index], np.arange(1, count) / count).searchsorted(values[index])
        attributes[index] = Column(attributes[index].name, tuple(f"v{number}" for number in range(count)))
    values[rng.random(values.shape) < missing] = np.nan
    return replace(data, attributes=tuple(attributes), values=values)


def as_frame(data: Dataset) -> pd.DataFrame:
    columns = zip((*data.attributes, data.target), (*data.values, data.y), strict=True)
    return pd.DataFrame(
        {c.name: pd.Series(values).map(dict(enumerate(c.levels))) if c.levels else values for c, values in columns}
    )


def as_csv(data: Dataset) -> bytes:
    return as_frame(data).to_csv(index=False, float_format="%.6g").encode()
