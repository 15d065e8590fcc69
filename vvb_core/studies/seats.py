"""Whose a seat is, and what its holder has agreed to."""

import hmac
from datetime import datetime

import msgspec
from sqlalchemy import bindparam
from sqlmodel import Session, select

from vvb_core.errors import InputError
from vvb_core.store.study_tables import (
    AssignmentRow,
    JudgmentRow,
    ReviewerRow,
    StudyImageRow,
    StudyRow,
    now,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design, StudyKind
from vvb_core.studies.kinds import KINDS

_TOKEN_OF = select(ReviewerRow.id, ReviewerRow.token).where(ReviewerRow.key == bindparam("key"))


class Agreed(msgspec.Struct, frozen=True, kw_only=True):
    """What a reviewer ticked and chose on the welcome page."""

    consented: bool = False
    region: str | None = None
    """The one that a rater has confirmed as their own."""
    group: str | None = None


def reviewer_with_token(workspace: Workspace, token: str) -> ReviewerRow | None:
    with workspace.studies.read() as session:
        return session.exec(select(ReviewerRow).where(ReviewerRow.token == token)).first()


def signed_in_reviewer(workspace: Workspace, key: str, token: str) -> int | None:
    """The id of the reviewer that `key` names, if `token` is their present link."""
    with workspace.studies.read() as session:
        found = session.connection().execute(_TOKEN_OF, {"key": key}).first()
    reviewer_id, expected = found or (None, None)
    matches = expected is not None and hmac.compare_digest(expected.encode(), token.encode())
    return reviewer_id if matches else None


def own_image(workspace: Workspace, reviewer_id: int, image_key: str) -> str | None:
    """The content hash of an image, if it is one of this reviewer's. KEY-0 is KEY's first photo."""
    key, is_photo, place = image_key.partition("-")
    own = (
        select(StudyImageRow, StudyRow.kind)
        .join(StudyRow)
        .join(AssignmentRow)
        .where(StudyImageRow.key == key, AssignmentRow.reviewer_id == reviewer_id)
    )
    with workspace.studies.read() as session:
        image, kind = session.exec(own).first() or (None, None)
    if image is None or not is_photo:
        return image.image_sha256 if image else None
    photos = KINDS[msgspec.convert(kind, StudyKind)].photos(image.content)
    return {str(number): sha256 for number, sha256 in enumerate(photos)}.get(place)


def design_of(study: StudyRow) -> Design:
    return msgspec.json.decode(study.design, type=Design)


def has_answered(session: Session, seat: ReviewerRow) -> bool:
    answers = select(JudgmentRow.id).where(JudgmentRow.reviewer_id == seat.id)
    return session.exec(answers.limit(1)).first() is not None


def mark_seated(workspace: Workspace, reviewer_id: int) -> None:
    """Notes that this seat's personal link was opened, so that the open link leaves it alone."""
    with workspace.studies.write() as session:
        reviewer = session.get_one(ReviewerRow, reviewer_id)
        reviewer.seated_at = reviewer.seated_at or now()


def mark_started(
    workspace: Workspace,
    reviewer_id: int,
    *,
    consented: bool,
    region: str | None = None,
    group: str | None = None,
) -> None:
    agreed = Agreed(consented=consented, region=region, group=group)
    with workspace.studies.write() as session:
        record_start(session, session.get_one(ReviewerRow, reviewer_id), agreed, now())


def record_start(session: Session, seat: ReviewerRow, agreed: Agreed, at: datetime) -> None:
    """Stores a press of Start.

    Until the first answer each press replaces the last, which may have been the organiser's,
    trying the link. A group that the organiser has set is never replaced.
    """
    if agreed.region != seat.region:
        raise InputError("To start, confirm that this place is meant for your region.")
    if agreed.group not in (None, *design_of(session.get_one(StudyRow, seat.study_id)).groups):
        raise InputError(f"The study has no group named {agreed.group!r:.100}.")
    if not has_answered(session, seat):
        seat.started_at = seat.consented_at = seat.region_confirmed_at = None
    seat.started_at = seat.started_at or at
    if agreed.consented:
        seat.consented_at = seat.consented_at or at
    if agreed.region:
        seat.region_confirmed_at = seat.region_confirmed_at or at
    if seat.declined_at and seat.declined_at <= at:
        seat.declined_at = None
    may_choose = seat.group_chosen_at <= at if seat.group_chosen_at else seat.group_name is None
    if agreed.group and may_choose:
        seat.group_name, seat.group_chosen_at = agreed.group, at
