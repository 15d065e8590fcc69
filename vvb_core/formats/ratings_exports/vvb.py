"""The `ratings_REFERENCE.csv` of a study's report."""

from vvb_core.formats.ratings_exports.export import Export, named_cells
from vvb_core.formats.tables import Table

TOOL = "a vvb study's ratings"

_MARKS = {"item", "rater", "label", "cluster", "orientation", "reviewers_assigned", "simulated"}
_METHODS = ("sae", "iae")


def from_table(table: Table) -> Export | None:
    if not set(table.header) >= _MARKS:
        return None
    # The first release did not mark the judges, and had no others than the two methods.
    judges = {
        row["rater"]: None
        for _, row in named_cells(table)
        if row.get("rater_kind", "judge" if row["rater"] in _METHODS else "") == "judge"
    }
    return Export(
        table=table,
        tool=TOOL,
        items=[("item",)],
        rater="rater",
        questions=["label"],
        models=list(_METHODS) if judges.keys() == set(_METHODS) else list(judges),
    )
