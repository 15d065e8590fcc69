"""What an organiser does to a running study. Each step is logged, and no answer is deleted."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from sqlmodel import Session, col, select

from vvb_core.errors import InputError, some_of
from vvb_core.store.settings import new_token
from vvb_core.store.study_tables import (
    AssignmentRow,
    ReviewerRow,
    StudyEventRow,
    StudyImageRow,
    StudyRow,
    now,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.creation import add_seat
from vvb_core.studies.design import Design
from vvb_core.studies.record import find_study, pseudonym


def close_study(workspace: Workspace, name: str) -> None:
    with workspace.studies.write() as session:
        study = find_study(session, name)
        if study.closed_at is None:
            study.closed_at = now()
            _log(session, study, "closed")


def reopen_study(workspace: Workspace, name: str) -> None:
    with workspace.studies.write() as session:
        study = find_study(session, name)
        if study.closed_at is not None:
            study.closed_at = None
            _log(session, study, "reopened")


def set_open_link(workspace: Workspace, name: str, *, enabled: bool) -> None:
    """Turning it off and on again makes a new link. Those already seated keep their seats."""
    with workspace.studies.write() as session:
        study = find_study(session, name)
        if enabled != (study.open_token is not None):
            study.open_token = new_token() if enabled else None
            _log(session, study, "open link issued" if enabled else "open link revoked")


def add_reviewer(workspace: Workspace, name: str, reason: str) -> str:
    """Returns their pseudonym. They get a usual load, of the images with the fewest reviewers."""
    with workspace.studies.write() as session:
        study = find_study(session, name)
        design = msgspec.json.decode(study.design, type=Design)
        seats = _seats(session, study)
        covered = Counter(
            image_id
            for seat in seats
            if seat.excluded_reason is None
            for image_id in _images_of(session, seat)
        )
        images = sorted({image_id for seat in seats for image_id in _images_of(session, seat)})
        random.Random(f"{design.seed}/added/{len(seats)}").shuffle(images)
        images.sort(key=covered.__getitem__)
        added = add_seat(session, study, images[: design.most_images_per_reviewer])
        _log(session, study, "added", added, _required(reason))
        return pseudonym(added.number)


def replace_reviewer(workspace: Workspace, name: str, reviewer: str, reason: str) -> str:
    """Excludes a reviewer, revokes their link and gives their images to a new one."""
    with _changing(workspace, name, reviewer) as (session, study, seat):
        added = add_seat(session, study, _images_of(session, seat))
        seat.excluded_reason, seat.token = _required(reason), None
        _log(session, study, f"replaced by {pseudonym(added.number)}", seat, seat.excluded_reason)
        return pseudonym(added.number)


def exclude_reviewer(workspace: Workspace, name: str, reviewer: str, reason: str) -> None:
    with _changing(workspace, name, reviewer) as (session, study, seat):
        seat.excluded_reason = _required(reason)
        _log(session, study, "excluded", seat, seat.excluded_reason)


def include_reviewer(workspace: Workspace, name: str, reviewer: str, reason: str) -> None:
    with _changing(workspace, name, reviewer) as (session, study, seat):
        seat.excluded_reason = None
        _log(session, study, "included again", seat, _required(reason))


def revoke_link(workspace: Workspace, name: str, reviewer: str) -> None:
    with _changing(workspace, name, reviewer) as (session, study, seat):
        seat.token = None
        _log(session, study, "link revoked", seat)


def reissue_link(workspace: Workspace, name: str, reviewer: str) -> None:
    """The old link stops working. Answers waiting in the browser arrive through the new one."""
    with _changing(workspace, name, reviewer) as (session, study, seat):
        seat.token = new_token()
        _log(session, study, "link reissued", seat)


def name_reviewer(workspace: Workspace, name: str, reviewer: str, real_name: str) -> None:
    with _changing(workspace, name, reviewer) as (_, _, seat):
        seat.name = real_name.strip() or None


@contextmanager
def _changing(
    workspace: Workspace, name: str, reviewer: str
) -> Iterator[tuple[Session, StudyRow, ReviewerRow]]:
    with workspace.studies.write() as session:
        study = find_study(session, name)
        seats = {pseudonym(seat.number): seat for seat in _seats(session, study)}
        seat = seats.get(reviewer.strip().upper())
        if seat is None:
            raise InputError(f"{name} has no reviewer {reviewer}. It has: {some_of(seats, 10)}.")
        yield session, study, seat


def _seats(session: Session, study: StudyRow) -> list[ReviewerRow]:
    return list(session.exec(select(ReviewerRow).where(ReviewerRow.study_id == study.id)))


def _images_of(session: Session, seat: ReviewerRow) -> list[int]:
    first_showings = select(StudyImageRow.id).where(col(StudyImageRow.repeat_of).is_(None))
    own = first_showings.join(AssignmentRow).where(AssignmentRow.reviewer_id == seat.id)
    return list(session.exec(own))


def _required(reason: str) -> str:
    if not reason.strip():
        raise InputError("Give a reason. It is kept in the study's log and in its reports.")
    return reason.strip()


def _log(
    session: Session,
    study: StudyRow,
    action: str,
    seat: ReviewerRow | None = None,
    reason: str | None = None,
) -> None:
    reviewer_id = seat.id if seat else None
    session.add(
        StudyEventRow(study_id=study.id, reviewer_id=reviewer_id, action=action, reason=reason)
    )
