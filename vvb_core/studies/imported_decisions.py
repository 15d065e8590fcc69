"""Decisions that reviewers made in a spreadsheet, added to a study as judgments."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from sqlmodel import Session

from vvb_core.benchmark.samples import parse_sample_id
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import name_key
from vvb_core.formats.tables import csv_bytes
from vvb_core.formats.text import Notify
from vvb_core.store.settings import new_key
from vvb_core.store.study_tables import JudgmentRow, ReviewerRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.completion import finished_screens
from vvb_core.studies.creation import add_questions
from vvb_core.studies.decision_sheets import HEADER, SheetEntry, blank_rows, read_sheet
from vvb_core.studies.decisions import Reference, decide_image, references
from vvb_core.studies.kinds import require_decisions
from vvb_core.studies.management import log_event, set_group
from vvb_core.studies.questions import Question, question_on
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


class NewNamesError(InputError):
    """A sheet has names that may be new people, or slips of the pen for people already seated."""

    def __init__(self, problem: str, names: Sequence[str]) -> None:
        flags = " ".join(f"--new-reviewer {shlex.quote(name)}" for name in names)
        super().__init__(f"{problem} Correct the sheet, or say that they are new with: {flags}")
        self.problem, self.names = problem, names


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


def blank_sheet(record: StudyRecord) -> bytes:
    """A CSV file with a row for each decision that the study asks for."""
    return csv_bytes(HEADER, blank_rows(record))


def import_decisions(
    workspace: Workspace,
    name: str,
    path: Path,
    notify: Notify,
    *,
    new_reviewers: Collection[str] = (),
    simulated: bool = False,
) -> Imported:
    """Adds a sheet's decisions, all or none. A changed one stays in the history.

    Once any seat has a name, only the names in `new_reviewers` can take a free seat.
    """
    require_decisions(load_study(workspace, name))  # Before a write would create a workspace.
    entries = list(read_sheet(path, notify))
    if not entries:
        raise InputError(f"{path.name} holds no decisions. Fill in yes, no or unsure.")
    with workspace.studies.write() as session:
        study = find_study(session, name)
        if study.closed_at is not None:
            raise InputError(f"The study {name} is closed. Reopen it to add decisions.")
        record = read_study(session, study)
        left_out = {image.sample.sample_id for image in record.left_out}
        kept = [each for each in entries if _canonical(each.sample_id) not in left_out]
        reviewers = _match_reviewers(record, kept, set(map(name_key, new_reviewers)))
        imported = _store(session, record, kept, reviewers)
        notices = list(_describe_seats(session, study, kept, reviewers, simulated=simulated))
        if imported.added or imported.changed:
            # Not the file's name, which is often a reviewer's.
            log_event(session, study, "decisions imported", reason=imported.sentence)
    if passed_over := len(entries) - len(kept):
        notices.append(f"Skipped {counted(passed_over, 'decision')} on images that are left out.")
    for notice in notices:
        notify(notice)
    return imported


def _canonical(sample_id: str) -> str:
    return parsed.sample_id if (parsed := parse_sample_id(sample_id)) else sample_id


def _names(reviewer: Reviewer) -> set[str]:
    known = reviewer.pseudonym, reviewer.name, reviewer.participant_id
    return {name_key(name) for name in known if name}


def _match_reviewers(
    record: StudyRecord, entries: list[SheetEntry], declared_new: set[str]
) -> dict[str, Reviewer]:
    """By pseudonym or name. A new name takes a seat that nobody has used or been named for."""
    first = {name_key(entry.reviewer): entry for entry in reversed(entries)}
    matched = {name: each for each in record.reviewers for name in _names(each) if name in first}
    for name, each in matched.items():
        if each.erased_at:
            raise InputError(
                f"{first[name].where}: {each.pseudonym} was erased. Remove their rows."
            )
    taken = {each.id for each in matched.values()}
    free = [
        each
        for each in record.reviewers
        if each.counts and each.id not in taken
        if not (each.name or each.seated_at or each.started_at or each.packed_at or each.judgments)
    ]
    known = some_of((each.name or each.pseudonym for each in record.reviewers), 10)
    new = sorted(first.keys() - matched.keys())
    for name in new:
        if not free or _PSEUDONYM.fullmatch(name):
            raise InputError(
                f"{first[name].where}: the study has no reviewer {first[name].reviewer}, and no "
                f"unused seat for them. It has: {known}. Correct the name, or add a reviewer."
            )
        matched[name] = free.pop(0)
    if any(each.name or each.participant_id for each in record.reviewers):
        doubted, why = [n for n in new if n not in declared_new], f"The study has: {known}."
    else:
        doubted = [name for name in _likely_slips(new, entries) if name not in declared_new]
        why = "They are spelt almost alike and share no item, so they may be one person."
    if doubted:
        names = [first[name].reviewer for name in doubted]
        raise NewNamesError(
            f"{first[doubted[0]].where}: {some_of(names, 10)} would "
            f"{'each ' * (len(names) > 1)}take a free seat, and count as one more vote. {why}",
            names,
        )
    return matched


def _likely_slips(names: list[str], entries: list[SheetEntry]) -> list[str]:
    """Names that differ by a letter or two, not only by a number, and never share an item."""
    items = defaultdict(set)
    for entry in entries:
        items[name_key(entry.reviewer)].add((entry.sample_id, entry.orientation.key))
    letters = {name: re.sub(r"\d", "", name) for name in names}
    return [
        name
        for name in names
        if any(
            letters[other] != letters[name] and items[other].isdisjoint(items[name])
            for other in get_close_matches(name, names, n=len(names), cutoff=0.8)
        )
    ]


def _describe_seats(
    session: Session,
    study: StudyRow,
    entries: list[SheetEntry],
    reviewers: dict[str, Reviewer],
    *,
    simulated: bool,
) -> Iterator[str]:
    """Stores what the sheet says of its reviewers: names, groups, and whether they are scripted."""
    by_reviewer = defaultdict(list)
    for entry in entries:
        by_reviewer[reviewers[name_key(entry.reviewer)].id].append(entry)
    for reviewer_id, own in by_reviewer.items():
        given, seat = own[0].reviewer, session.get_one(ReviewerRow, reviewer_id)
        reviewer = reviewers[name_key(given)]
        if name_key(given) not in _names(reviewer):
            seat.name = given
            yield f"{given} took the unused seat {reviewer.pseudonym}."
        # An export of a study of simulated images says so in every row, whoever answered.
        marked = any(each.simulated for each in own) and not study.simulated
        if (simulated or marked) and not seat.simulated:
            seat.simulated = True
            log_event(session, study, "marked as simulated", seat)
        for entry in {name_key(each.group): each for each in own if each.group}.values():
            if seat.group_name and name_key(seat.group_name) != name_key(entry.group):
                raise InputError(
                    f"{entry.where} puts {given} in the group {entry.group:.80}, but they are in "
                    f"{seat.group_name}. Correct the sheet, or change their group first."
                )
            set_group(session, study, seat, seat.group_name or entry.group)


def _store(
    session: Session, record: StudyRecord, entries: list[SheetEntry], reviewers: dict[str, Reviewer]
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
            question = question_on(end, "orientation", method)._replace(purpose="imported")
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
    return Imported(added=len(judgments) - changed, changed=changed, unchanged=unchanged)


def _placed(
    record: StudyRecord, entries: list[SheetEntry], reviewers: dict[str, Reviewer]
) -> Iterator[tuple[SheetEntry, Reviewer, StudyImage, Reference]]:
    """Each distinct decision, with whose it is and what it is about."""
    images = {image.sample.sample_id: image for image in record.images}
    assigned = {(each.id, image.id) for each in record.reviewers for image in each.images}
    known: dict[str, Reference] = {"": references(record)[0]} | {r: r for r in references(record)}
    seen: dict[tuple[int, int, str, Reference], SheetEntry] = {}
    for entry in entries:
        reviewer = reviewers[name_key(entry.reviewer)]
        image = images.get(entry.sample_id) or images.get(_canonical(entry.sample_id))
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
        if entry.orientation.key not in image.asked:
            raise InputError(
                f"{entry.where}: the study does not ask about {entry.orientation.key} on "
                f"{entry.sample_id}. Remove the row. The blank sheet lists what is asked."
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
    record: StudyRecord,
    entry: SheetEntry,
    reviewer: Reviewer,
    image: StudyImage,
    reference: Reference,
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
