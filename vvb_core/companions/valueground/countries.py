"""Countries go by name, since that is what a model is told."""

from functools import cache

from vvb_core.formats.tables import read_table
from vvb_core.resources import DATA


def country_name(text: str) -> str:
    """The name for a three-letter code. Any other text is taken as a name already."""
    name = " ".join(text.split())
    return _names().get(name.casefold(), name)


def is_unknown_code(name: str) -> bool:
    return name.isascii() and (name.isdigit() or (len(name) <= 3 and name.isupper()))


@cache
def _names() -> dict[str, str]:
    table = read_table(DATA / "valueground" / "countries.csv", lambda notice: None)
    return {text.casefold(): row.cells[1] for row in table.rows for text in row.cells}
