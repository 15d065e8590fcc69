"""What is known of a table while its layout is worked out."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from vvb_core.errors import InputError
from vvb_core.formats.cells import column_key, name_key
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_exports.export import Export
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import NEVER_RATINGS, NONE, is_named
from vvb_core.formats.ratings_options import ReadingOptions

Titles = tuple[str, ...]


class DoubtError(Exception):
    """`layouts` are the likeliest, best first."""

    def __init__(self, problem: str, layouts: Iterable[Layout] = ()) -> None:
        super().__init__(problem)
        self.problem = problem
        self.layouts = list(layouts)


@dataclass(frozen=True, kw_only=True)
class Clues:
    """`item` and `rater` are None where the user has not said, and empty for `(none)`."""

    export: Export
    columns: TableColumns
    item: Titles | None
    rater: Titles | None
    label: Titles
    count: Titles
    models: frozenset[str]
    """The titles that are the names of models."""
    reserved: frozenset[str]
    """The titles that give clusters or groups."""

    @classmethod
    def of(cls, export: Export, columns: TableColumns, options: ReadingOptions) -> "Clues":
        def titles(names: Sequence[str]) -> Titles:
            return tuple(dict.fromkeys(columns.title(name) for name in names if name != NONE))

        models = set(map(name_key, options.models))
        others = [name for name in (options.cluster_column, options.group_column) if name]
        return cls(
            export=export,
            columns=columns,
            item=titles(options.item_column) if options.item_column else None,
            rater=titles(options.rater_column) if options.rater_column else None,
            label=titles(options.label_column),
            count=titles(options.count_column),
            models=frozenset(title for title in columns.titles if name_key(title) in models),
            reserved=frozenset(titles(others)),
        )

    def unclaimed(self, *claimed: str) -> list[str]:
        taken = {*claimed, *(self.item or ()), *(self.rater or ()), *self.label, *self.count}
        return [title for title in self.columns.titles if title not in taken]

    def named(self, names: Titles) -> list[str]:
        """The unclaimed titles that are among the names, in the names' order."""
        order = {column_key(name): place for place, name in enumerate(names)}
        found = [title for title in self.unclaimed() if is_named(title, names)]
        return sorted(found, key=lambda title: order[column_key(title)])

    def open_titles(self, *claimed: str) -> list[str]:
        """The columns that could still hold ratings."""
        return [
            title
            for title in self.unclaimed(*claimed, *self.reserved, *self.columns.untitled)
            if not is_named(title, NEVER_RATINGS) and any(self.columns.values(title))
        ]

    def attempts(
        self, settle: Callable[["Clues"], Layout], guesses: Iterable[dict[str, Any]]
    ) -> list[Layout]:
        """The layouts that would follow if the user said each of these things."""
        layouts = []
        for guess in guesses:
            with suppress(InputError):
                try:
                    layouts.append(settle(replace(self, **guess)))
                except DoubtError as doubt:
                    layouts += doubt.layouts[:3]
        return layouts
