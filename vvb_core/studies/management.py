"""What an organiser does to a running study. Each step is logged, and no answer is deleted."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Literal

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

ReviewerAction = Literal["add", "replace", "exclude", "include", "revoke", "reissue"]


def close_study(workspace: Workspace, name: str) -> None:
    with _changing(workspace, name) as (session, study):
        if study.closed_at is None:
            study.closed_at = now()
            _log(session, study, "closed")


def reopen_study(workspace: Workspace, name: str) -> None:
    with _changing(workspace, name) as (session, study):
        if study.closed_at is not None:
            study.closed_at = None
            _log(session, study, "reopened")


def set_open_link(workspace: Workspace, name: str, *, enabled: bool) -> None:
    """Turning it off and on again makes a new link. Those already seated keep their seats."""
    with _changing(workspace, name) as (session, study):
        if enabled != (study.open_token is not None):
            study.open_token = new_token() if enabled else None
            _log(session, study, "open link issued" if enabled else "open link revoked")


def change_reviewers(
    workspace: Workspace,
    name: str,
    action: ReviewerAction,
    reviewer: str = "",
    reason: str = "",
    *,
    region: str | None = None,
) -> str:
    """Returns a sentence on what was done. All but link changes need a reason.

    Adding someone to a rating study needs their `region`.
    """
    reason = reason.strip()
    if not reason and action not in ("revoke", "reissue"):
        raise InputError("Give a reason. It is kept in the study's log and in its reports.")
    with _changing(workspace, name) as (session, study):
        if action == "add":
            images = _least_covered(session, study, region)
            seat, done = add_seat(session, study, images, region), "added"
        else:
            seat = _seat(session, study, reviewer)
            done = _change(session, study, seat, action, reason)
        _log(session, study, done, seat, reason or None)
        return f"{pseudonym(seat.number)}: {done}."


@contextmanager
def _changing(workspace: Workspace, name: str) -> Iterator[tuple[Session, StudyRow]]:
    with workspace.studies.read() as session:
        find_study(session, name)  # First, so that a mistyped folder does not become a workspace.
    with workspace.studies.write() as session:
        yield session, find_study(session, name)


def _change(
    session: Session, study: StudyRow, seat: ReviewerRow, action: ReviewerAction, reason: str
) -> str:
    match action:
        case "replace":
            if seat.excluded_reason and seat.token is None:
                raise InputError(
                    f"{pseudonym(seat.number)} is already out of the study. "
                    "If it still needs another reviewer, add one."
                )
            seat.excluded_reason, seat.excluded_category, seat.token = reason, "other", None
            added = add_seat(session, study, _images_of(session, seat), seat.region)
            return f"replaced by {pseudonym(added.number)}"
        case "exclude":
            seat.excluded_reason, seat.excluded_category = reason, "other"
            return "excluded"
        case "include":
            seat.excluded_reason = seat.excluded_category = None
            return "included again"
        case "revoke":
            seat.token = None
            return "link revoked"
        case _:
            seat.token = new_token()
            return "link reissued"


def _least_covered(session: Session, study: StudyRow, region: str | None) -> list[int]:
    """A usual load, made of the images that have the fewest reviewers."""
    design = msgspec.json.decode(study.design, type=Design)
    seats = _seats(session, study)
    loads = [(seat, _images_of(session, seat)) for seat in seats if seat.region == region]
    if not loads:
        regions = some_of(sorted({seat.region for seat in seats if seat.region}), 70)
        raise InputError(
            f"Give the new rater's region, one of: {regions}."
            if regions
            else f"{study.name} does not match its reviewers by region. Leave the region out."
        )
    covered: Counter[int] = Counter()
    for seat, load in loads:
        for image_id in load:
            covered[image_id] += seat.excluded_reason is None
    if region:
        # Whole subjects, as the other raters have, so that systems meet the same raters.
        return min(
            (load for _, load in loads), key=lambda load: fmean(map(covered.__getitem__, load))
        )
    images = random.Random(f"{design.seed}/added/{len(seats)}").sample(
        sorted(covered), len(covered)
    )
    return sorted(images, key=covered.__getitem__)[: design.most_images_per_reviewer]


def name_reviewer(workspace: Workspace, name: str, reviewer: str, real_name: str) -> None:
    with _changing(workspace, name) as (session, study):
        _seat(session, study, reviewer).name = real_name.strip() or None


def _seat(session: Session, study: StudyRow, reviewer: str) -> ReviewerRow:
    seats = {pseudonym(seat.number): seat for seat in _seats(session, study)}
    if (seat := seats.get(reviewer.strip().upper())) is None:
        raise InputError(f"Name one of {study.name}'s reviewers: {some_of(seats, 10)}.")
    return seat


def _seats(session: Session, study: StudyRow) -> list[ReviewerRow]:
    return list(session.exec(select(ReviewerRow).where(ReviewerRow.study_id == study.id)))


def _images_of(session: Session, seat: ReviewerRow) -> list[int]:
    first_showings = select(StudyImageRow.id).where(col(StudyImageRow.repeat_of).is_(None))
    own = first_showings.join(AssignmentRow).where(AssignmentRow.reviewer_id == seat.id)
    return list(session.exec(own))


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
