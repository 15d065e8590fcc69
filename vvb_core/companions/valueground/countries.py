"""Countries go by name, since that is what a model is told.

The list has the three-letter codes of ISO 3166-1, with the survey's own for Northern Ireland and
Kosovo. The survey counts Great Britain apart from Northern Ireland.
"""

import unicodedata
from functools import cache

from vvb_core.formats.cells import label_key
from vvb_core.formats.tables import read_table
from vvb_core.resources import DATA


def country_name(text: str) -> str:
    """The listed name for a code or a name. Any other text is taken as a name."""
    return _names().get(label_key(text)) or " ".join(unicodedata.normalize("NFC", text).split())


def is_listed(name: str) -> bool:
    return label_key(name) in _names()


@cache
def _names() -> dict[str, str]:
    table = read_table(DATA / "valueground" / "countries.csv", lambda notice: None)
    return {label_key(text): row.cells[1] for row in table.rows for text in row.cells}
