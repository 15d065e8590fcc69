"""The assignments of a Toloka pool: a row for each task that a worker did."""

from vvb_core.formats.ratings_exports.export import Export, without
from vvb_core.formats.tables import Table

_WORKER = "ASSIGNMENT:worker_id"
_TASK = "ASSIGNMENT:task_id"
_NOT_COUNTED = {
    "REJECTED": "rejected answer",
    "SKIPPED": "skipped task",
    "EXPIRED": "expired task",
    "ACTIVE": "unfinished task",
}


def from_table(table: Table) -> Export | None:
    header = table.header
    if _WORKER not in header:
        return None
    table, left_out = without(
        table, lambda row: _NOT_COUNTED.get(row.get("ASSIGNMENT:status", "").upper())
    )
    inputs = tuple(title for title in header if title.startswith("INPUT:"))
    return Export(
        table=table,
        tool="a Toloka export",
        items=[each for each in (inputs, (_TASK,) if _TASK in header else ()) if each],
        rater=_WORKER,
        questions=[title for title in header if title.startswith("OUTPUT:")],
        left_out=left_out,
    )
