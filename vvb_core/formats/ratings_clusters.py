"""Which items of a ratings file belong together, and so are one piece of evidence."""

from collections.abc import Mapping
from dataclasses import dataclass

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.errors import InputError, some_of
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_layout import Layout
from vvb_core.formats.ratings_names import SYSTEM_WORDS, has_word, is_file_name
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.tables import Row
from vvb_core.wording import counted

_USUAL_SEPARATOR = "/"
_FEW = 10
_INDEPENDENT = "none: each item is taken as independent"


@dataclass(frozen=True, kw_only=True)
class Clusters:
    of_item: Mapping[str, str]
    description: str


def by_separator(items: Mapping[str, str], separator: str, file: str) -> Clusters:
    """`items` gives the name to divide for each item. With "", each item stands alone."""
    if not separator:
        return Clusters(of_item={item: item for item in items}, description=_INDEPENDENT)
    if whole := [name for name in items.values() if separator not in name]:
        raise InputError(
            f"{file} has {counted(len(whole), 'item')} with no {separator!r} in the name: "
            f"{some_of(whole, 3)}. Correct the names or --cluster-separator."
        )
    return Clusters(
        of_item={item: name.partition(separator)[0] for item, name in items.items()},
        description=f"the part of the item's name before '{separator}'",
    )


def by_names(columns: TableColumns, layout: Layout, rows: Mapping[str, Row]) -> Clusters:
    """The clusters that items' names show. `rows` gives one row of each item."""
    titles = [
        title for title in layout.item if title in columns.titles and columns.distinct(title) > 1
    ]
    # Things of one system are not about one thing.
    title = next((each for each in titles if not has_word(each, SYSTEM_WORDS)), None)
    if title is None:
        if layout.item and len(layout.label) > 1:
            subjects = {item: str(id(row)) for item, row in rows.items()}
            return Clusters(of_item=subjects, description="the questions of one row")
        return by_separator(dict.fromkeys(rows, ""), "", columns.table.name)
    place = columns.titles.index(title)
    names = {item: row.cells[place] for item, row in rows.items()}
    if _divided_by_slash(set(names.values()), columns.table.name):
        return by_separator(names, _USUAL_SEPARATOR, columns.table.name)
    alone = len(set(names.values())) == len(names)
    return Clusters(of_item=names, description=_INDEPENDENT if alone else f"the column {title}")


def _divided_by_slash(names: set[str], file: str) -> bool:
    """Whether the names are like `prompt/system`. A folder may hold one prompt, or one system."""
    if not all(_USUAL_SEPARATOR in name for name in names):
        return False
    firsts = sorted({name.partition(_USUAL_SEPARATOR)[0] for name in names})
    if len(firsts) < 2:
        return False
    rests = {name.partition(_USUAL_SEPARATOR)[2] for name in names}
    are_paths = all(map(is_file_name, names)) and len(firsts) < len(names)
    few_and_large = len(firsts) < _FEW and len(firsts) ** 2 < len(names)
    if (are_paths or few_and_large) and not rests <= ORIENTATION_BY_KEY.keys():
        apart = Reading(layout="independent items", options=[("--cluster-separator", "")])
        together = Reading(
            layout=f"{len(firsts):,} clusters of related items",
            options=[("--cluster-separator", _USUAL_SEPARATOR)],
        )
        raise UnclearReadingError(
            f"{file}: the items' names begin with {some_of(firsts)}. Those could be folders of "
            "unrelated items, or clusters, such as the images of one prompt.",
            [apart, together] if len(firsts) ** 2 < len(names) else [together, apart],
        )
    return True
