"""A Qualtrics export: two or three header rows, then a row for each response."""

import re
from dataclasses import replace

from vvb_core.formats.cells import column_key
from vvb_core.formats.ratings_exports.export import Export, without
from vvb_core.formats.ratings_names import ROW
from vvb_core.formats.tables import Table

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_QUESTION_ID = re.compile(r"(\w+_)?QID\d")
_NO_ANSWER = re.compile(r"_DO(_|$)|(first|last)[ _]click|page[ _]submit|click[ _]count", re.I)
_ABOUT_THE_RESPONSE = re.compile(
    "(start|end|recorded)date|status|ipaddress|progress|duration.*|finished|responseid|recipient.*"
    "|external(data)?reference|location(lat|long)itude|distributionchannel|userlanguage"
)
# Status is a number or a text, as the export was asked for.
_NOT_COUNTED = {
    "preview response": (
        "1",
        "9",
        "17",
        "survey preview",
        "preview spam",
        "offline survey preview",
    ),
    "test response": ("2", "survey test"),
    "spam response": ("8", "12", "spam", "imported spam"),
}


def from_table(table: Table) -> Export | None:
    header, top = table.header, [row.cells for row in table.rows[:2]]
    ids = next((cells for cells in top if all(map(_IMPORT_ID.match, cells))), None)
    rater = next((title for title in header if column_key(title) == "responseid"), None)
    worded = bool(top and rater and column_key(top[0][header.index(rater)]) == "responseid")
    if ids is None and not worded and not {"StartDate", "EndDate", rater} <= set(header):
        return None
    header_rows = top.index(ids) + 1 if ids else int(worded)
    wording = dict(zip(header, top[0], strict=True)) if header_rows and top[0] != ids else {}
    if ids:
        asked = {
            title: _IMPORT_ID.findall(cell)[0] for title, cell in zip(header, ids, strict=True)
        }
        asked = {title: name for title, name in asked.items() if _QUESTION_ID.match(name)}
    else:
        asked = {
            each: each for each in header if not _ABOUT_THE_RESPONSE.fullmatch(column_key(each))
        }
    table, left_out = without(replace(table, rows=table.rows[header_rows:]), _no_real_response)
    return Export(
        table=table,
        tool="a Qualtrics export",
        items=[()],
        rater=rater or ROW,
        questions=[title for title, name in asked.items() if not _NO_ANSWER.search(name)],
        wording=wording,
        left_out=left_out,
    )


def _no_real_response(row: dict[str, str]) -> str | None:
    if (channel := row.get("DistributionChannel", "")) in ("preview", "test"):
        return f"{channel} response"
    status = row.get("Status", "").lower()
    return next((why for why, statuses in _NOT_COUNTED.items() if status in statuses), None)
