"""Who a link belongs to: personal links, and the open link that hands out seats."""

import hmac
from collections.abc import Collection

import msgspec
from sqlalchemy import bindparam
from sqlmodel import col, select

from vvb_core.errors import VvbError
from vvb_core.store.settings import new_token
from vvb_core.store.study_tables import (
    AssignmentRow,
    ReviewerRow,
    StudyImageRow,
    StudyRow,
    now,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.questions import Subject

_TOKEN_OF = select(ReviewerRow.id, ReviewerRow.token).where(ReviewerRow.key == bindparam("key"))


class NoSeatError(VvbError):
    """This person cannot be let in. The message is written for them."""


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
        select(StudyImageRow.content if is_photo else StudyImageRow.image_sha256)
        .join(AssignmentRow)
        .where(StudyImageRow.key == key, AssignmentRow.reviewer_id == reviewer_id)
    )
    if is_photo:
        own = own.join(StudyRow).where(StudyRow.kind == "rating")
    with workspace.studies.read() as session:
        found = session.exec(own).first()
    if found is None or not is_photo:
        return found
    photos = msgspec.json.decode(found, type=Subject).photos
    return {str(number): sha256 for number, sha256 in enumerate(photos)}.get(place)


def mark_seated(workspace: Workspace, reviewer_id: int) -> None:
    """Someone has opened this seat's personal link, so the open link must not hand it out."""
    with workspace.studies.write() as session:
        reviewer = session.get_one(ReviewerRow, reviewer_id)
        reviewer.seated_at = reviewer.seated_at or now()


def mark_started(
    workspace: Workspace, reviewer_id: int, *, consented: bool, region: str | None = None
) -> None:
    """`region` is the one that a rater has confirmed as their own."""
    with workspace.studies.write() as session:
        reviewer = session.get_one(ReviewerRow, reviewer_id)
        if region != reviewer.region:
            raise NoSeatError("To start, confirm that this place is meant for your region.")
        if region:
            reviewer.region_confirmed_at = reviewer.region_confirmed_at or now()
        reviewer.started_at = reviewer.started_at or now()
        if consented:
            reviewer.consented_at = reviewer.consented_at or now()


def take_seat(
    workspace: Workspace,
    open_token: str,
    *,
    participant_id: str | None = None,
    held_tokens: Collection[str] = (),
    region: str | None = None,
) -> ReviewerRow:
    """The seat that this participant or this browser already has, or else a free one.

    A rating study hands out only the seats of `region`.
    """
    with workspace.studies.write() as session:
        study = session.exec(select(StudyRow).where(StudyRow.open_token == open_token)).first()
        if study is None:
            raise NoSeatError("This link is not valid. Ask the organiser for a new one.")
        seats = session.exec(
            select(ReviewerRow)
            .where(ReviewerRow.study_id == study.id)
            .order_by(col(ReviewerRow.number))
        ).all()
        if participant_id:
            own = [seat for seat in seats if seat.participant_id == participant_id]
        else:
            held = (seat for seat in seats if seat.token in held_tokens)
            own = [seat for seat in held if seat.region in (None, region)]
        if own and own[0].token is None:
            raise NoSeatError("Your place in this study has been withdrawn.")
        if own:
            return own[0]
        if study.closed_at:
            raise NoSeatError("This study is closed, and takes no new reviewers.")
        if study.kind == "rating":
            seats = [seat for seat in seats if seat.region == region]
            if not seats:
                raise NoSeatError("This link names no region of the study. Ask for the whole link.")
        seat = next(filter(_is_free, seats), None)
        if seat is None:
            where = f"for {region}" if study.kind == "rating" else "in this study"
            raise NoSeatError(f"Every place {where} has been taken.")
        # A new token, in case the seat's personal link has been sent to someone else.
        seat.seated_at, seat.participant_id, seat.token = now(), participant_id, new_token()
        return seat


def _is_free(seat: ReviewerRow) -> bool:
    """A seat with a name is kept for that person."""
    in_use = seat.seated_at or seat.started_at or seat.name or seat.excluded_reason
    return seat.token is not None and not in_use and not seat.simulated
