"""A table by its columns, with the counts that show which of them can be items or raters."""

from collections import Counter
from operator import itemgetter

import numpy as np

from vvb_core.errors import InputError
from vvb_core.formats.cells import NO_ANSWER, label_key
from vvb_core.formats.ratings_names import FILE, ROW, SHEET
from vvb_core.formats.tables import Table
from vvb_core.stats.undefined import Integers


class TableColumns:
    """A column with no title is `(column 1)`, and `(row)` stands for a column of row numbers."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.titles = [title or f"(column {at})" for at, title in enumerate(table.header, start=1)]
        self.untitled = set(self.titles) - set(table.header)
        self.part = next((title for title in (FILE, SHEET) if title in self.titles), None)
        """The column that names each row's file or sheet, if several were joined."""
        self._uses = Counter(self.titles)
        self._places = {title: place for place, title in enumerate(self.titles)}
        self._values: dict[str, list[str]] = {}
        self._codes: dict[tuple[str, ...], Integers] = {}
        self._labels: dict[str, Counter[str]] = {}

    def __len__(self) -> int:
        return len(self.table.rows)

    def title(self, name: str) -> str:
        """The title that the user means by `name`, in any case or spacing."""
        if name == ROW or name in self._places:
            return name
        return self.titles[self.table.require(name)]

    def require_one(self, title: str) -> None:
        if (uses := self._uses[title]) > 1:
            raise InputError(f"{self.table.name} has {uses} columns named {title}. Keep one.")

    def values(self, title: str) -> list[str]:
        if title not in self._values:
            rows = self.table.rows
            if title == ROW:
                found = [f"row {number}" for number in range(1, len(rows) + 1)]
            else:
                found = list(map(itemgetter(self._places[title]), map(itemgetter(1), rows)))
            self._values[title] = found
        return self._values[title]

    def labels(self, title: str) -> Counter[str]:
        """How often the column holds each answer, however it is spelled."""
        if title not in self._labels:
            found = self._labels[title] = Counter[str]()
            for text, count in Counter(self.values(title)).items():
                if (key := label_key(text)) not in NO_ANSWER:
                    found[key] += count
        return self._labels[title]

    def places_among(self, title: str, keys: list[str]) -> Integers:
        """For each row, the place of its answer among the keys, or -1."""
        place = {key: at for at, key in enumerate(keys)}
        spellings = dict.fromkeys(self.values(title))
        return np.array([place.get(label_key(text), -1) for text in spellings])[self.codes(title)]

    def codes(self, *titles: str) -> Integers:
        """For each row, a number from 0 that is the same where all these columns are."""
        if titles not in self._codes:
            if len(titles) > 1:
                pairs = self.codes(*titles[:-1]) * len(self) + self.codes(titles[-1])
                found = np.unique(pairs, return_inverse=True)[1]
            else:
                values = self.values(titles[0]) if titles else [""] * len(self)
                number = {value: at for at, value in enumerate(dict.fromkeys(values))}
                found = np.fromiter(map(number.__getitem__, values), np.int64, len(values))
            self._codes[titles] = found
        return self._codes[titles]

    def distinct(self, *titles: str) -> int:
        return int(self.codes(*titles).max(initial=-1)) + 1

    def unique(self, *titles: str) -> bool:
        """Whether no two rows are the same in these columns."""
        return self.distinct(*titles) == len(self)

    def varies(self, title: str, within: tuple[str, ...]) -> bool:
        return self.distinct(*within, title) > self.distinct(*within)

    def same_partition(self, first: tuple[str, ...], second: tuple[str, ...]) -> bool:
        return self.distinct(*first) == self.distinct(*second) == self.distinct(*first, *second)

    def shared(self, *titles: str) -> float:
        """The share of the rows that have a twin in these columns."""
        codes = self.codes(*titles)
        return float((np.bincount(codes)[codes] > 1).mean())
