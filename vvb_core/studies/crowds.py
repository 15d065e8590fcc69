"""The open link: it hands out free seats, and takes back those that nobody uses."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from urllib.parse import parse_qs

import msgspec
from sqlmodel import Session, col, select

from vvb_core.errors import VvbError
from vvb_core.store.settings import new_key, new_token
from vvb_core.store.study_tables import ReviewerRow, StudyEventRow, StudyRow, now
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.record import find_study, pseudonym
from vvb_core.studies.seats import design_of, has_answered

NoSeatReason = Literal["unknown", "withdrawn", "closed", "no_region", "full"]

_NO_SEAT: dict[NoSeatReason, str] = {
    "unknown": "This link is not valid. Ask the organiser for a new one.",
    "withdrawn": "Your place in this study has been withdrawn.",
    "closed": "This study is closed, and takes no new reviewers.",
    "no_region": "This link names no region of the study. Ask for the whole link.",
    "full": "Every place has been taken.",
}
# What is left when a site does not fill in its template, as in {{%PROLIFIC_PID%}} or ${workerId}.
_UNFILLED = re.compile(r"[{}<>\[\]%]|PROLIFIC_PID|^(null|undefined|none)$", re.IGNORECASE)


class NoSeatError(VvbError):
    """This person cannot be let in. The join page words `reason` in their language."""

    def __init__(self, reason: NoSeatReason) -> None:
        super().__init__(_NO_SEAT[reason])
        self.reason = reason


@dataclass(frozen=True, kw_only=True)
class Holder:
    """Who has a seat. For the organiser's eyes only."""

    reviewer: str
    seat: str
    """How the seat is held, in words."""
    name: str | None
    participant_id: str | None
    started_at: str | None
    completion_code: str
    """The one that this reviewer is shown at the end."""


def take_seat(
    workspace: Workspace,
    open_token: str,
    *,
    participant_id: str | None = None,
    held_tokens: Collection[str] = (),
    region: str | None = None,
    attempt: str | None = None,
) -> ReviewerRow:
    """The seat that this participant or this browser already has, or else a free one.

    A link that has been turned off still admits those whom it seated. A study by region hands out
    only the seats of `region`. Calls with one `attempt`, a random string, get one seat, so that a
    request whose reply was lost can be sent again.
    """
    participant_id = (participant_id or "").strip()
    participant_id = None if _UNFILLED.search(participant_id) else participant_id or None
    token = new_token()
    if attempt:
        token = hashlib.sha256(f"{open_token}/{attempt}".encode()).hexdigest()[: len(token)]
    with workspace.studies.write() as session:
        study = _study_of(session, open_token)
        seats = _seats(session, study)
        if own := _own_seat(seats, participant_id, {*held_tokens, token}, region):
            if own.joined_with and not has_answered(session, own):
                own.seated_at = now()  # They are back, so the seat is held for them anew.
            return own
        if study.open_token != open_token:
            raise NoSeatError("unknown")
        if study.closed_at:
            raise NoSeatError("closed")
        offered = [seat for seat in seats if seat.region in (None, region)]
        if not offered:
            raise NoSeatError("no_region")
        seat = _free_seat(session, study, offered)
        # A new token, in case the seat's personal link has been sent to someone else.
        seat.token, seat.joined_with = token, open_token
        seat.seated_at, seat.participant_id = now(), participant_id
        return seat


def decline(workspace: Workspace, token: str) -> None:
    """Records that consent was declined. An unused seat from the open link is free at once."""
    with workspace.studies.write() as session:
        seat = session.exec(select(ReviewerRow).where(ReviewerRow.token == token)).first()
        if seat and _can_lapse(session, seat):
            _vacate(session, seat, "consent declined; seat freed")
        elif seat and not seat.declined_at:
            seat.declined_at = now()
            if not has_answered(session, seat):
                seat.started_at = seat.consented_at = seat.region_confirmed_at = None
            _log(session, seat, "consent declined")


def set_crowd_terms(
    workspace: Workspace,
    name: str,
    *,
    seat_minutes: float | None = None,
    completion_code: str | None = None,
    completion_url: str | None = None,
) -> Design:
    """Changes those that are given. A crowd site tells its code only once it has the open link."""
    given = {
        "seat_minutes": seat_minutes,
        "completion_code": completion_code and completion_code.strip(),
        "completion_url": completion_url and completion_url.strip(),
    }
    changes = {field: value for field, value in given.items() if value is not None}
    with workspace.studies.read() as session:
        find_study(session, name)  # First, so that a mistyped folder does not become a workspace.
    with workspace.studies.write() as session:
        study = find_study(session, name)
        design = msgspec.structs.replace(design_of(study), **changes)
        design.check_choices()
        if design != design_of(study):
            study.design = msgspec.json.encode(design).decode()
            session.add(StudyEventRow(study_id=study.id, action="crowd settings changed"))
    return design


def shared_code(design: Design) -> str | None:
    """The code for everyone: the organiser's, or the one in Prolific's completion URL."""
    query = design.completion_url.partition("#")[0].partition("?")[2]
    return design.completion_code or next(iter(parse_qs(query).get("cc", [])), None)


def holders(workspace: Workspace, name: str) -> list[Holder]:
    with workspace.studies.read() as session:
        study = find_study(session, name)
        design = design_of(study)
        return [
            Holder(
                reviewer=pseudonym(seat.number),
                seat=_how_held(session, seat, design),
                name=seat.name,
                participant_id=seat.participant_id,
                started_at=seat.started_at.isoformat() if seat.started_at else None,
                completion_code=shared_code(design) or seat.completion_code,
            )
            for seat in _seats(session, study)
        ]


def _study_of(session: Session, open_token: str) -> StudyRow:
    present = select(StudyRow).where(StudyRow.open_token == open_token)
    former = select(StudyRow).join(ReviewerRow).where(ReviewerRow.joined_with == open_token)
    if study := session.exec(present).first() or session.exec(former).first():
        return study
    raise NoSeatError("unknown")


def _seats(session: Session, study: StudyRow) -> Sequence[ReviewerRow]:
    own = select(ReviewerRow).where(ReviewerRow.study_id == study.id)
    return session.exec(own.order_by(col(ReviewerRow.number))).all()


def _own_seat(
    seats: Sequence[ReviewerRow], participant_id: str | None, tokens: set[str], region: str | None
) -> ReviewerRow | None:
    if participant_id:
        own = (seat for seat in seats if seat.participant_id == participant_id)
    else:
        own = (seat for seat in seats if seat.token in tokens and seat.region in (None, region))
    seat = next(own, None)
    if seat and seat.token is None:
        raise NoSeatError("withdrawn")
    return seat


def _free_seat(session: Session, study: StudyRow, seats: Sequence[ReviewerRow]) -> ReviewerRow:
    """One that nobody has had, or else the one that lapsed first.

    A lapsed seat stays its holder's until it is needed, since they may only be slow.
    """
    if unused := next((seat for seat in seats if _is_unused(session, seat)), None):
        return unused
    design = design_of(study)
    held = (seat for seat in seats if _can_lapse(session, seat))
    first = min(held, key=lambda seat: _held_until(seat, design), default=None)
    if first is None or _held_until(first, design) > now():
        raise NoSeatError("full")
    _vacate(session, first, f"no answer in {design.seat_minutes:g} min; seat freed")
    return first


def _may_be_handed_out(session: Session, seat: ReviewerRow) -> bool:
    """A seat with a name or a pack is kept for that person."""
    is_kept = seat.name or seat.packed_at or seat.excluded_reason or seat.simulated
    return seat.token is not None and not is_kept and not has_answered(session, seat)


def _is_unused(session: Session, seat: ReviewerRow) -> bool:
    return not (seat.seated_at or seat.started_at) and _may_be_handed_out(session, seat)


def _can_lapse(session: Session, seat: ReviewerRow) -> bool:
    return seat.joined_with is not None and _may_be_handed_out(session, seat)


def _held_until(seat: ReviewerRow, design: Design) -> datetime:
    last_seen = max(filter(None, (seat.seated_at, seat.started_at)))
    return last_seen + timedelta(minutes=design.seat_minutes)


def _vacate(session: Session, seat: ReviewerRow, why: str) -> None:
    # A new key too: the last holder's unsent answers must never pass for the next one's.
    seat.key, seat.token = new_key(), new_token()
    seat.participant_id = seat.joined_with = None
    seat.seated_at = seat.started_at = seat.consented_at = seat.region_confirmed_at = None
    if seat.group_chosen_at:
        seat.group_name = seat.group_chosen_at = None
    _log(session, seat, why)


def _log(session: Session, seat: ReviewerRow, action: str) -> None:
    session.add(StudyEventRow(study_id=seat.study_id, reviewer_id=seat.id, action=action))


def _how_held(session: Session, seat: ReviewerRow, design: Design) -> str:
    if seat.token is None:
        return "erased" if seat.erased_at else "revoked"
    if _is_unused(session, seat):
        return "free"
    if _can_lapse(session, seat):
        until = _held_until(seat, design)
        return f"open link, held until {until:%H:%M} UTC" if until > now() else "free again"
    ways = {
        "open link": seat.joined_with,
        "personal link": seat.seated_at and not seat.joined_with,
        "pack": seat.packed_at,
    }
    return " and ".join(way for way, is_used in ways.items() if is_used) or "kept"
