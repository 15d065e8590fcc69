"""Deleting a study, and erasing a reviewer who withdraws consent. Neither can be undone."""

import re
import secrets
from collections.abc import Callable

from sqlmodel import Session, col, delete, func, or_, select

from vvb_core.formats.cells import name_key
from vvb_core.store.evaluations import list_evaluations
from vvb_core.store.meta import read_meta, write_meta
from vvb_core.store.removal_log import logged_removals
from vvb_core.store.scrubbing import STILL_HELD_ELSEWHERE, erasing, finish_erasing
from vvb_core.store.study_tables import (
    AdjudicationRow,
    AssignmentRow,
    JudgmentRow,
    QuestionRow,
    ReviewerRow,
    StudyEventRow,
    StudyImageRow,
    StudyRow,
    now,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.management import find_seat, log_event
from vvb_core.studies.record import find_study, load_study, pseudonym
from vvb_core.wording import counted

_ERASED = "(erased)"
_NAME_OF_A_SHEET = re.compile(r"^.*: (?=Added )", re.DOTALL)
_COPIES_GO = "The copies of the studies in before-migration/ go too."


def what_deleting_takes(workspace: Workspace, name: str) -> str:
    """What `delete_study` would take, and what depends on it."""
    record = load_study(workspace, name)
    with workspace.studies.read() as session:
        answers = _count_answers(session, [each.id for each in record.reviewers])
    sentences = [
        f"Deleting {name} takes {counted(answers, 'stored answer')} of "
        f"{counted(len(record.reviewers), 'reviewer')}, their names and links, "
        f"{counted(len(record.adjudications), 'ruling')} and the study's log, for good."
    ]
    if record.closed_at is None:
        sentences.append("It is still open: answers that reviewers have not yet sent are refused.")
    elif kind_of(record).decides:
        sentences.append("Its reviewers stop being a judge, in saved steps and links too.")
    if _is_the_default(workspace, name):
        sentences.append("It is the default judge. Afterwards, none is chosen.")
    return " ".join([*sentences, _COPIES_GO, "The workspace's samples and evaluations stay."])


def delete_study(workspace: Workspace, name: str) -> str:
    """Deletes a study with all its answers. Run again after a kill, it finishes the deletion."""
    done = f"Deleted the study {name}. {STILL_HELD_ELSEWHERE}"
    if _was_deleted(workspace, name):
        finish_erasing(workspace)
        return done
    record = load_study(workspace, name)
    shown = {
        sha256
        for image in (*record.images, *record.left_out)
        for sha256 in (image.sha256, *kind_of(record).photos(image.content))
    }
    summary = f"a study with {counted(len(record.reviewers), 'reviewer')}"
    if _is_the_default(workspace, name):  # Else the next judge of this name would inherit that.
        with workspace.results.write() as connection:
            write_meta(connection, "default_source", None)
    with erasing(workspace, "study", name, summary=summary, images=shown) as session:
        study = find_study(session, name)
        seats = select(ReviewerRow.id).where(ReviewerRow.study_id == study.id)
        images = select(StudyImageRow.id).where(StudyImageRow.study_id == study.id)
        # Checked at the commit instead, so that no row has to be searched for its dependants.
        session.connection().exec_driver_sql("PRAGMA defer_foreign_keys = ON")
        for rows in (
            delete(JudgmentRow).where(col(JudgmentRow.reviewer_id).in_(seats)),
            delete(AssignmentRow).where(col(AssignmentRow.reviewer_id).in_(seats)),
            delete(StudyEventRow).where(col(StudyEventRow.study_id) == study.id),
            delete(ReviewerRow).where(col(ReviewerRow.study_id) == study.id),
            delete(AdjudicationRow).where(col(AdjudicationRow.image_id).in_(images)),
            delete(QuestionRow).where(col(QuestionRow.image_id).in_(images)),
            delete(StudyImageRow).where(col(StudyImageRow.study_id) == study.id),
            delete(StudyRow).where(col(StudyRow.id) == study.id),
        ):
            session.connection().execute(rows)
    return done


def what_erasing_takes(workspace: Workspace, name: str, reviewer: str) -> str:
    """What `erase_reviewer` would take, and what depends on it."""
    with workspace.studies.read() as session:
        seat = find_seat(session, find_study(session, name), reviewer)
        answers, elsewhere = _count_answers(session, [seat.id]), _other_studies(session, seat)
        who = pseudonym(seat.number) + (f" ({seat.name})" if seat.name else "")
    return (
        f"Erasing {who} takes their {counted(answers, 'stored answer')} and notes, their name, "
        "participant id, group and link, and the reasons logged about them, for good. The study's "
        f"figures are then those of the other reviewers. {_COPIES_GO}{elsewhere}"
    )


def erase_reviewer(workspace: Workspace, name: str, reviewer: str) -> str:
    """Leaves an empty seat, which reports count as withdrawn. Run again, it finishes the job."""
    with workspace.studies.read() as session:
        seat = find_seat(session, find_study(session, name), reviewer)
        who, elsewhere = pseudonym(seat.number), _other_studies(session, seat)
        was_erased = seat.erased_at is not None
    if was_erased:
        finish_erasing(workspace)
    else:
        with erasing(workspace, "reviewer", f"{name}/{who}", summary="a reviewer") as session:
            study = find_study(session, name)
            seat = find_seat(session, study, reviewer)
            answers = delete(JudgmentRow).where(col(JudgmentRow.reviewer_id) == seat.id)
            session.connection().execute(answers)
            _erase_reasons(session, study, seat)
            _empty(seat)
            log_event(session, study, "erased", seat)
    return f"Erased {who} from {name}. {STILL_HELD_ELSEWHERE}{elsewhere}"


def _was_deleted(workspace: Workspace, name: str) -> bool:
    if workspace.studies.value("SELECT 1 FROM studies WHERE name = ?", name):
        return False
    return any((each.kind, each.name) == ("study", name) for each in logged_removals(workspace))


def _is_the_default(workspace: Workspace, name: str) -> bool:
    """Whether the study's reviewers, or a group of them, are the chosen source."""
    with workspace.results.read() as connection:
        chosen = read_meta(connection, "default_source") or ""
        is_an_evaluation = any(each.name == chosen for each in list_evaluations(connection))
    return not is_an_evaluation and (chosen == name or chosen.startswith(f"{name}/"))


def _count_answers(session: Session, reviewer_ids: list[int]) -> int:
    own = col(JudgmentRow.reviewer_id).in_(reviewer_ids)
    return session.exec(select(func.count()).where(own)).one()


def _other_studies(session: Session, seat: ReviewerRow) -> str:
    """A sentence on the seats that the same person seems to hold elsewhere, or nothing."""
    same = [
        column == value
        for column, value in (
            (col(ReviewerRow.name), seat.name),
            (col(ReviewerRow.participant_id), seat.participant_id),
        )
        if value
    ]
    seats = select(StudyRow.name, ReviewerRow.number).join(ReviewerRow)
    found = session.exec(seats.where(or_(False, *same), ReviewerRow.id != seat.id)).all()
    listed = ", ".join(f"{pseudonym(number)} of {study}" for study, number in found)
    return f" The same name or participant id also has {listed}: erase each too." if found else ""


def _erase_reasons(session: Session, study: StudyRow, seat: ReviewerRow) -> None:
    """Those logged under the reviewer, and any other of the study that names them."""
    names_them = _mentions(seat)
    for event in session.exec(select(StudyEventRow).where(StudyEventRow.study_id == study.id)):
        if event.reason and event.action == "decisions imported":
            # Version 0.1.0 logged the sheet's file name, which can hold a name in any spelling.
            event.reason = _NAME_OF_A_SHEET.sub("", event.reason)
        if event.reason and (event.reviewer_id == seat.id or names_them(event.reason)):
            event.reason = _ERASED
    for other in session.exec(select(ReviewerRow).where(ReviewerRow.study_id == study.id)):
        if other.excluded_reason and names_them(other.excluded_reason):
            other.excluded_reason = _ERASED
    own_images = StudyImageRow.study_id == study.id
    for image in session.exec(select(StudyImageRow).where(own_images)):
        if image.left_out_reason and names_them(image.left_out_reason):
            image.left_out_reason = _ERASED
    for ruling in session.exec(select(AdjudicationRow).join(StudyImageRow).where(own_images)):
        if names_them(ruling.reason):
            ruling.reason = _ERASED


def _mentions(seat: ReviewerRow) -> Callable[[str], bool]:
    """Whether a text holds the reviewer's pseudonym, participant id, name or a part of the name."""
    name = name_key(seat.name or "")
    pieces = re.split(r"[\s,.]+", name)
    parts = (part for part in (*pieces, "".join(pieces)) if len(part) > 2)
    words = {pseudonym(seat.number).lower(), name_key(seat.participant_id or ""), name, *parts}
    # Not \b, since Chinese and Thai put no space around a name, and file names put a "_".
    pattern = re.compile(f"(?<![a-z0-9])({'|'.join(map(re.escape, words - {''}))})(?![a-z0-9])")
    return lambda text: pattern.search(name_key(text)) is not None


def _empty(seat: ReviewerRow) -> None:
    """Clears all that is not needed to keep the seat's place, so that no later column is missed."""
    kept = {"id", "study_id", "number", "key", "simulated", "region", "completion_code"}
    for column in ReviewerRow.model_fields.keys() - kept:
        setattr(seat, column, None)
    # The old code stands beside their participant id in the crowd platform's records.
    seat.completion_code = secrets.token_hex(4).upper()
    seat.erased_at, seat.excluded_reason, seat.excluded_category = now(), _ERASED, "withdrew"
