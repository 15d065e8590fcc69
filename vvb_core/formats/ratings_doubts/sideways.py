"""Whether a table's cells are alike along its rows or down its columns, as one item's are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vvb_core.formats.cells import as_number
from vvb_core.formats.ratings_columns import TableColumns

_MOST_ROWS = 200
_MOST_COLUMNS = 100
_MOST_LABELS = 30
_CHANCE = 0.02
_LEAST_SHARE = 0.15


@dataclass(frozen=True, kw_only=True)
class Likeness:
    """From an analysis of variance: the shares of the cells' variance that each side explains."""

    of_rows: float = 0.0
    of_columns: float = 0.0
    chance: float = 1.0
    """Of rows so alike, if they had nothing to do with the cells."""

    @classmethod
    def of(cls, columns: TableColumns, titles: Sequence[str]) -> "Likeness":
        from scipy.special import fdtrc

        cells = _as_vectors(columns, titles[:_MOST_COLUMNS])
        given = ~np.isnan(cells[..., 0])
        count, rows, across = given.sum(), given.any(axis=1).sum(), given.any(axis=0).sum()
        freedom = count - rows - across + 1
        if min(rows, across) < 2 or freedom < 1:
            return cls()

        def explained(axis: int) -> float:
            """Takes the means along an axis out of the cells, and gives their sum of squares."""
            sizes = np.maximum(given.sum(axis=axis, keepdims=True), 1)[..., None]
            means = np.nansum(cells, axis=axis, keepdims=True) / sizes
            cells[:] -= means
            return float((sizes * means**2).sum())

        cells -= np.nanmean(cells, axis=(0, 1))
        if not (variance := float(np.nansum(cells**2)) / (count - 1)):
            return cls()
        by_column, by_row = explained(0) / (across - 1), explained(1) / (rows - 1)
        noise = max(float(np.nansum(cells**2)) / freedom, 1e-9)
        return cls(
            of_rows=(by_row - noise) * rows / count / variance,
            of_columns=(by_column - noise) * across / count / variance,
            chance=float(fdtrc(rows - 1, freedom, by_row / noise)),
        )

    @property
    def rows_are_clearly_alike(self) -> bool:
        return self.chance < _CHANCE and self.of_rows > max(self.of_columns, _LEAST_SHARE)


def _as_vectors(columns: TableColumns, titles: Sequence[str]) -> np.ndarray:
    """Rows x columns x parts: a number's rank, or a mark for each word. NaN is no answer."""
    keys = list({key: None for title in titles for key in columns.labels(title)})
    numbers = [as_number(key) for key in keys]
    if None in numbers:
        vectors = np.eye(len(keys), min(len(keys), _MOST_LABELS))
    else:
        vectors = np.argsort(np.argsort(np.array(numbers)))[:, None].astype(np.float64)
    codes = [columns.places_among(title, keys)[:_MOST_ROWS] for title in titles]
    return np.vstack([vectors, np.full(vectors.shape[1], np.nan)])[np.column_stack(codes)]
