"""Sheets of decisions: the blank one that a study hands out, and reading one that is filled."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, ORIENTATIONS, Orientation
from vvb_core.benchmark.methods import METHODS
from vvb_core.errors import InputError
from vvb_core.formats.cells import NO, NO_ANSWER, YES, as_yes_or_no, column_key, label_key
from vvb_core.formats.tables import Row, Table, read_table
from vvb_core.formats.text import Notify
from vvb_core.studies.kinds import require_decisions
from vvb_core.studies.questions import JUDGED_KINDS
from vvb_core.studies.record import StudyRecord
from vvb_core.wording import counted

HEADER = ("reviewer", "sample_id", "scenario", "orientation", "decision")

_JUDGMENTS_COLUMNS = frozenset(
    ("reviewer", "kind", "sample_id", "dimension", "orientation", "answer", "purpose", "current")
)
_ENDS = {
    column_key(name): end for end in ORIENTATIONS for name in (end.short_name, end.name, end.key)
}
_SAMPLE_NAMES = ("sample_id", "item", "image")
_REVIEWER_NAMES = tuple(
    f"{person}{suffix}"
    for person in ("reviewer", "rater", "annotator", "worker", "coder", "observer", "user")
    for suffix in ("", "_id")
)
_DECISION_NAMES = ("decision", "label", "rating", "answer", "score", "value", "choice")
_NEVER_REVIEWERS = (
    *(*_SAMPLE_NAMES, "id", "scenario", "prompt", "seed", "dimension", "orientation", "system"),
    *("condition", "reference", "group", "simulated", "note", "notes", "comment", "comments"),
)
_NOBODYS_WORDS = frozenset(
    (
        *("majority", "consensus", "final", "agreed", "agreement", "adjudicated", "gold", "truth"),
        *("expected", "correct", "total", "sum", "mean", "average", "votes", "model", *METHODS),
    )
)
"""In a column's title, these mark what was worked out or known beforehand."""
_ANSWERS = {
    **dict.fromkeys((*YES, "supported", "holds"), "yes"),
    **dict.fromkeys((*NO, "not supported", "not_supported"), "no"),
    **dict.fromkeys(("unsure", "?", "can't tell", "can’t tell"), "unsure"),
}


@dataclass(frozen=True, kw_only=True, slots=True)
class SheetEntry:
    where: str
    sample_id: str
    orientation: Orientation
    reviewer: str
    answer: str
    reference: str = ""
    group: str = ""
    simulated: bool = False


def blank_rows(record: StudyRecord) -> list[tuple[str | None, ...]]:
    """A row under `HEADER` for each decision that the study asks for."""
    require_decisions(record)
    return [
        (each.pseudonym, image.sample.sample_id, image.sentence, key, None)
        for each in record.reviewers
        for image in each.images
        if each.counts and image.repeat_of is None
        for key in image.asked
    ]


def read_sheet(path: Path, notify: Notify) -> Iterator[SheetEntry]:
    """The decisions of a sheet in any of its layouts, or of a direct study's judgments."""
    table = read_table(path, notify, [*HEADER, *_SAMPLE_NAMES, *_REVIEWER_NAMES, *_ENDS])
    if set(table.header) >= _JUDGMENTS_COLUMNS:
        yield from _exported_judgments(table, notify)
        return
    sample, orientation = table.require(*_SAMPLE_NAMES), table.find("orientation")
    reviewer = _only_column(table, _REVIEWER_NAMES, "reviewer")
    reference, group = table.find("reference"), table.find("group")
    simulated = table.find("simulated")
    deciding = _reviewers_columns(table) if reviewer is None else _decision_columns(table)
    for row in table.rows:
        where = table.where(row)
        sample_id, _, in_item = _cell(row, sample).partition("/")
        for place in deciding:
            label, title = row.cells[place], table.header[place]
            if label_key(label) in NO_ANSWER:
                continue
            if label_key(label) not in _ANSWERS:
                raise InputError(
                    f"{where}: {label!r:.80} is not a decision. Write yes, no or unsure."
                )
            named = title if column_key(title) in _ENDS else _cell(row, orientation) or in_item
            if (end := _ENDS.get(column_key(label_key(named)))) is None:
                raise InputError(
                    f"{where}: {named!r:.200} names no orientation. The column `orientation` "
                    f"takes one of: {', '.join(ORIENTATION_BY_KEY)}."
                )
            who = title if reviewer is None else row.cells[reviewer]
            if not who:
                raise InputError(f"{where} names no reviewer. Fill in whose decision it is.")
            yield SheetEntry(
                where=where,
                sample_id=sample_id,
                orientation=end,
                reviewer=who,
                answer=_ANSWERS[label_key(label)],
                reference=_cell(row, reference).lower(),
                group="" if reviewer is None else _cell(row, group),
                simulated=bool(as_yes_or_no(_cell(row, simulated))),
            )


def _cell(row: Row, place: int | None) -> str:
    return "" if place is None else row.cells[place]


def _is_named(title: str, names: Iterable[str]) -> bool:
    return column_key(title) in map(column_key, names)


def _only_column(table: Table, names: tuple[str, ...], usual: str) -> int | None:
    """The column with the usual name, or else the only one with any of the names."""
    if (place := table.find(usual)) is not None:
        return place
    found = [place for place, title in enumerate(table.header) if _is_named(title, names)]
    if len(found) > 1:
        titles = " and ".join(table.header[place] for place in found)
        raise InputError(
            f"{table.name} has the columns {titles}, and any could be the {usual}. "
            f"Rename the one that is meant to `{usual}`."
        )
    return found[0] if found else None


def _decision_columns(table: Table) -> list[int]:
    """Those of a sheet that names the reviewer in each row: one, or one for each orientation."""
    across = [place for place, title in enumerate(table.header) if column_key(title) in _ENDS]
    if across:
        return across
    place = _only_column(table, _DECISION_NAMES, "decision")
    return [table.require("decision") if place is None else place]


def _reviewers_columns(table: Table) -> list[int]:
    """Those of a sheet with a column for each reviewer."""
    deciding = [
        place
        for place, title in enumerate(table.header)
        if title and not _is_named(title, _NEVER_REVIEWERS)
        if any(label_key(row.cells[place]) in _ANSWERS for row in table.rows)
    ]
    titles = [table.header[place] for place in deciding]
    if len(titles) < 2 or any(_is_named(title, (*_DECISION_NAMES, *_ENDS)) for title in titles):
        table.require("reviewer")
    for title in titles:
        if not _NOBODYS_WORDS.isdisjoint(re.split(r"[\W_]+", title.casefold())):
            raise InputError(
                f"{table.name} has a column {title}, which would count as one more reviewer. If "
                "it is no person's, delete it. If it is, head it with their pseudonym, such as R2."
            )
    return deciding


def _exported_judgments(table: Table, notify: Notify) -> Iterator[SheetEntry]:
    """The answers that made decisions in the study that was exported, and no others."""
    rows = [
        (table.where(row), dict(zip(table.header, row.cells, strict=True))) for row in table.rows
    ]
    standing = [
        (where, row)
        for where, row in rows
        if as_yes_or_no(row["current"]) and row["answer"] != "withdrawn"
        if row["purpose"] in ("main", "imported")
    ]
    done = {(r["reviewer"], r["sample_id"], r["kind"], r["dimension"]) for _, r in standing}
    uncounted = 0
    for where, row in standing:
        if row["kind"] != "orientation":
            if row["kind"] in JUDGED_KINDS:
                raise InputError(
                    f"{where} answers a question of the kind {row['kind']}. Only the judgments of "
                    "a direct study can be imported as decisions."
                )
            continue
        showing = row["reviewer"], row["sample_id"]
        confirmed = (*showing, "confirm", row["dimension"]) in done
        finished = confirmed and (*showing, "flag", "") not in done
        # A finished screen counts in place of what was imported for it.
        if finished != (row["purpose"] == "main") or as_yes_or_no(row.get("excluded", "")):
            uncounted += 1
            continue
        end, answer = ORIENTATION_BY_KEY.get(row["orientation"]), label_key(row["answer"])
        if end is None or answer not in _ANSWERS:
            raise InputError(
                f"{where} has an orientation or an answer that vvb does not write. "
                "Export the judgments again."
            )
        yield SheetEntry(
            where=where,
            sample_id=row["sample_id"],
            orientation=end,
            reviewer=row["reviewer"],
            answer=_ANSWERS[answer],
            reference=row.get("method", ""),
            group=row.get("group", ""),
            simulated=bool(as_yes_or_no(row.get("simulated", ""))),
        )
    if uncounted:
        notify(
            f"{counted(uncounted, 'answer')} did not count in the exported study, and will not "
            "here: the reviewer or image was excluded, or the screen was unfinished or flagged."
        )
