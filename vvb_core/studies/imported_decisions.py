"""Decisions that reviewers made in a spreadsheet, added to a study as judgments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, ORIENTATIONS, Orientation
from vvb_core.benchmark.samples import parse_sample_id
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO, NO_ANSWER, YES, column_key, label_key, name_key
from vvb_core.formats.ratings import read_export
from vvb_core.formats.ratings_layout import RATER_NAMES, Columns, rating_cells
from vvb_core.formats.tables import Table, csv_bytes
from vvb_core.formats.text import Notify
from vvb_core.store.files import write_whole
from vvb_core.store.settings import new_key
from vvb_core.store.study_tables import JudgmentRow, ReviewerRow, StudyEventRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.completion import finished_screens
from vvb_core.studies.creation import add_questions
from vvb_core.studies.decisions import Reference, decide_image, references
from vvb_core.studies.kinds import require_decisions
from vvb_core.studies.questions import Question
from vvb_core.studies.record import (
    Reviewer,
    StudyImage,
    StudyRecord,
    find_study,
    load_study,
    read_study,
)
from vvb_core.wording import counted

_PSEUDONYM = re.compile(r"r\d+")
_ANSWERS = {
    **dict.fromkeys((*YES, "supported", "holds"), "yes"),
    **dict.fromkeys((*NO, "not supported", "not_supported"), "no"),
    **dict.fromkeys(("unsure", "?", "can't tell", "can’t tell"), "unsure"),
}


@dataclass(frozen=True)
class Imported:
    added: int
    changed: int
    unchanged: int

    @property
    def sentence(self) -> str:
        return (
            f"Added {counted(self.added, 'decision')}, changed {self.changed:,}, "
            f"and found {self.unchanged:,} already there."
        )


class _Entry(NamedTuple):
    where: str
    sample_id: str
    orientation: Orientation
    reviewer: str
    reference: str
    answer: str


def blank_sheet(record: StudyRecord) -> bytes:
    """A row for each decision that the study expects. Sample ids tell the system and condition."""
    require_decisions(record)
    rows = (
        (each.pseudonym, image.sample.sample_id, image.sentence, key, None)
        for each in record.reviewers
        for image in each.images
        if each.counts and image.repeat_of is None
        for key in image.asked
    )
    return csv_bytes(("reviewer", "sample_id", "scenario", "orientation", "decision"), rows)


def write_blank_sheet(workspace: Workspace, name: str, path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may hold decisions. Choose another name.")
    write_whole(path, blank_sheet(load_study(workspace, name)))


def import_decisions(workspace: Workspace, name: str, path: Path, notify: Notify) -> Imported:
    """All or nothing. A changed decision replaces the imported one, which stays in the history."""
    entries = list(_read(path, notify))
    if not entries:
        raise InputError(f"{path.name} holds no decisions. Fill in yes, no or unsure.")
    require_decisions(load_study(workspace, name))  # Before a write would create a workspace.
    with workspace.studies.write() as session:
        study = find_study(session, name)
        if study.closed_at is not None:
            raise InputError(f"The study {name} is closed. Reopen it to add decisions.")
        record = read_study(session, study)
        reviewers = _match_reviewers(record, entries)
        imported = _store(session, record, entries, reviewers)
        named = {given: each for given, each in reviewers.items() if given not in _names(each)}
        for entry in {name_key(entry.reviewer): entry for entry in entries}.values():
            if reviewer := named.get(name_key(entry.reviewer)):
                session.get_one(ReviewerRow, reviewer.id).name = entry.reviewer
                notify(f"{entry.reviewer} took the unused seat {reviewer.pseudonym}.")
        if imported.added or imported.changed:
            reason = f"{path.name}: {imported.sentence}"
            session.add(
                StudyEventRow(study_id=study.id, action="decisions imported", reason=reason)
            )
    return imported


def _read(path: Path, notify: Notify) -> Iterator[_Entry]:
    ends = {
        column_key(name): end
        for end in ORIENTATIONS
        for name in (end.short_name, end.name, end.key)
    }
    export = read_export(path, notify, [*ends, "orientation"])
    table = export.table
    across = [title for title in table.header if column_key(title) in ends]
    sample = table.header[table.require("sample_id", "item", "image")]
    whole = across or (column_key(sample) == "item" and table.find("orientation") is None)
    item = [sample] if whole else [sample, table.header[table.require("orientation")]]
    columns = Columns(item, _reviewer_columns(table), across, other=["reference"])
    reference = table.find("reference")
    for row, item_name, reviewer, label in rating_cells(export, columns, notify):
        if label_key(label) in NO_ANSWER:
            continue
        where = table.where(row)
        if label_key(label) not in _ANSWERS:
            raise InputError(f"{where}: {label!r:.80} is not a decision. Write yes, no or unsure.")
        sample_id, *named = item_name.split("/")
        end = ends.get(column_key(named[-1] if named else across[0] if across else ""))
        if end is None:
            raise InputError(
                f"{where}: {item_name!r:.200} names no orientation. "
                f"Use one of: {', '.join(ORIENTATION_BY_KEY)}."
            )
        basis = "" if reference is None else row.cells[reference].lower()
        yield _Entry(where, sample_id, end, reviewer, basis, _ANSWERS[label_key(label)])


def _reviewer_columns(table: Table) -> list[str]:
    """Those of a sheet with a column for each reviewer, who may each write yes their own way."""
    if table.find(*RATER_NAMES) is not None:
        return []
    deciding = [
        title
        for place, title in enumerate(table.header)
        if column_key(title) not in ("", "id", "simulated")
        if any(label_key(row.cells[place]) in _ANSWERS for row in table.rows)
    ]
    return deciding if len(deciding) > 1 else []


def _names(reviewer: Reviewer) -> set[str]:
    known = reviewer.pseudonym, reviewer.name, reviewer.participant_id
    return {name_key(name) for name in known if name}


def _match_reviewers(record: StudyRecord, entries: list[_Entry]) -> dict[str, Reviewer]:
    """By pseudonym or name. A new name takes a seat that nobody has used or been named for."""
    first = {name_key(entry.reviewer): entry for entry in reversed(entries)}
    matched = {name: each for each in record.reviewers for name in _names(each) if name in first}
    taken = {each.id for each in matched.values()}
    free = [
        each
        for each in record.reviewers
        if each.counts and each.id not in taken
        if not (each.name or each.seated_at or each.started_at or each.judgments)
    ]
    for name in sorted(first.keys() - matched.keys()):
        if not free or _PSEUDONYM.fullmatch(name):
            known = some_of((each.name or each.pseudonym for each in record.reviewers), 10)
            raise InputError(
                f"{first[name].where}: the study has no reviewer {first[name].reviewer}, and no "
                f"unused seat for them. It has: {known}. Correct the name, or add a reviewer."
            )
        matched[name] = free.pop(0)
    return matched


def _store(
    session: Session, record: StudyRecord, entries: list[_Entry], reviewers: dict[str, Reviewer]
) -> Imported:
    questions = {
        (image.id, question.orientation, question.method): question
        for image in record.images
        for question in image.questions
        if question.purpose == "imported"
    }
    new_questions: dict[int, list[Question]] = defaultdict(list)
    judgments = []
    changed = unchanged = 0
    for entry, reviewer, image, reference in _placed(record, entries, reviewers):
        if _was_answered_on_screen(record, entry, reviewer, image, reference):
            unchanged += 1
            continue
        end = entry.orientation
        method = next((each for each in record.methods if each == reference), None)
        question = questions.get((image.id, end.key, method))
        if question is None:
            question = Question(
                new_key(), "orientation", "imported", end.dimension, end.key, method
            )
            questions[image.id, end.key, method] = question
            new_questions[image.id].append(question)
        if (before := reviewer.answer(question)) == entry.answer:
            unchanged += 1
            continue
        changed += before is not None
        judgments.append(
            JudgmentRow(
                reviewer_id=reviewer.id,
                question_id=question.id,
                entry_id=new_key(),
                answer=entry.answer,
            )
        )
    for image_id, asked in new_questions.items():
        add_questions(session, image_id, asked)
    session.add_all(judgments)
    return Imported(len(judgments) - changed, changed, unchanged)


def _placed(
    record: StudyRecord, entries: list[_Entry], reviewers: dict[str, Reviewer]
) -> Iterator[tuple[_Entry, Reviewer, StudyImage, Reference]]:
    """Each distinct decision, with whose it is and what it is about."""
    images = {image.sample.sample_id: image for image in record.images}
    assigned = {(each.id, image.id) for each in record.reviewers for image in each.images}
    known: dict[str, Reference] = {"": references(record)[0]} | {r: r for r in references(record)}
    seen: dict[tuple[int, int, str, Reference], _Entry] = {}
    for entry in entries:
        reviewer, parsed = reviewers[name_key(entry.reviewer)], parse_sample_id(entry.sample_id)
        image = images.get(entry.sample_id) or (parsed and images.get(parsed.sample_id))
        if not image:
            raise InputError(
                f"{entry.where}: {entry.sample_id:.200} is not in the study. "
                f"Its samples are: {some_of(images, 3)}. Correct or remove the row."
            )
        if (reviewer.id, image.id) not in assigned:
            raise InputError(
                f"{entry.where}: {entry.sample_id} is not assigned to {reviewer.pseudonym}. "
                "The blank sheet lists each reviewer's images."
            )
        if entry.reference not in known:
            raise InputError(
                f"{entry.where}: the study has no reference {entry.reference!r:.80}. "
                f"Use one of: {', '.join(references(record))}."
            )
        reference = known[entry.reference]
        earlier = seen.setdefault((reviewer.id, image.id, entry.orientation.key, reference), entry)
        if earlier.answer != entry.answer:
            raise InputError(
                f"{entry.where} says {entry.answer}, but {earlier.where} says {earlier.answer} "
                "for the same reviewer, image and orientation. Keep one."
            )
        if earlier is entry:
            yield entry, reviewer, image, reference


def _was_answered_on_screen(
    record: StudyRecord, entry: _Entry, reviewer: Reviewer, image: StudyImage, reference: Reference
) -> bool:
    end = entry.orientation
    if end.dimension not in finished_screens(image, reviewer, record.design.depth):
        return False
    if decide_image(record, image, reviewer)[reference, end.key] != (entry.answer == "yes"):
        raise InputError(
            f"{entry.where}: {reviewer.pseudonym} decided this otherwise on the review screen. "
            "Remove the row, or have them change their answer there."
        )
    return True
