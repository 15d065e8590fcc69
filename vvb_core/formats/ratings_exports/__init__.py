"""The registry of exports that vvb knows. Each is recognised by marks that only it has.

A recogniser gives None for what is not its tool's. To add a tool, write its file and list it here.
"""

from collections.abc import Callable

from vvb_core.formats.ratings_exports import (
    argilla,
    google_forms,
    label_studio,
    mturk,
    potato,
    qualtrics,
    toloka,
    vvb,
)
from vvb_core.formats.ratings_exports.export import Export, Records
from vvb_core.formats.tables import Table

FROM_RECORDS: tuple[Callable[[str, str, Records], Export | None], ...] = (
    label_studio.from_records,
    potato.from_records,
    argilla.from_records,
)
"""Each takes a file's name, what its numbers count, and its JSON objects."""

FROM_TABLE: tuple[Callable[[Table], Export | None], ...] = (
    vvb.from_table,
    label_studio.from_table,
    argilla.from_table,
    mturk.from_table,
    toloka.from_table,
    qualtrics.from_table,
    potato.from_table,
    google_forms.from_table,
)


def recognised(table: Table) -> Export:
    return next(filter(None, (each(table) for each in FROM_TABLE)), Export(table=table))
