"""The responses to a Google form: a timestamp, then a column for each question."""

import re
from collections import Counter
from dataclasses import replace

from vvb_core.formats.cells import column_key
from vvb_core.formats.ratings_exports.export import Export
from vvb_core.formats.ratings_names import (
    ITEM_NAMES,
    LABEL_NAMES,
    RATER_NAMES,
    ROW,
    is_named,
    look_like_raters,
)
from vvb_core.formats.tables import Table

# The first column's title, in the language of the form's owner.
_TIMESTAMP = (
    *("Timestamp", "Marca temporal", "Horodateur", "Zeitstempel", "Carimbo de data/hora"),
    *("Informazioni cronologiche", "Tijdstempel", "Zaman damgası", "Отметка времени"),
    *("时间戳记", "時間戳記", "タイムスタンプ", "타임스탬프", "ประทับเวลา"),
)
_WHO = ("email address", "username", "email")
_QUIZ_MARKS = re.compile(r"(Total score|Score)$|.* \[(Score|Feedback)\]$")


def from_table(table: Table) -> Export | None:
    first, *others = table.header or [""]
    if first not in _TIMESTAMP or not all(
        re.search(r"\d:\d\d", row.cells[0]) for row in table.rows
    ):
        return None
    questions = [title for title in others if not _QUIZ_MARKS.match(title)]
    # A log with a row for each rating or item may begin with a timestamp too.
    if look_like_raters(questions) or any(
        is_named(title, (*ITEM_NAMES, *LABEL_NAMES)) for title in questions
    ):
        return None
    header = _numbered(table.header)
    who = [title for title in header if is_named(title, (*_WHO, *RATER_NAMES))]
    named = [title for title in who if all(row.cells[header.index(title)] for row in table.rows)]
    return Export(
        table=replace(table, header=header),
        tool="a Google Forms export",
        items=[()],
        rater=named[0] if named else ROW,
        questions=[each for each in header[1:] if each not in who and not _QUIZ_MARKS.match(each)],
    )


def _numbered(header: list[str]) -> list[str]:
    """A form may ask the same question under each image."""
    uses, seen = Counter(map(column_key, header)), Counter[str]()
    titles = []
    for title in header:
        seen[key := column_key(title)] += 1
        titles.append(f"{title} ({seen[key]})" if uses[key] > 1 else title)
    return titles
