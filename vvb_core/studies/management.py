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
from vvb_core.formats.cells import name_key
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
from vvb_core.studies.design import Design, check_group_name, tidy_group_name
from vvb_core.studies.exclusions import CATEGORIES
from vvb_core.studies.record import find_study, pseudonym

ReviewerAction = Literal["add", "replace", "exclude", "include", "revoke", "reissue"]


def close_study(workspace: Workspace, name: str) -> None:
    with _changing(workspace, name) as (session, study):
        if study.closed_at is None:
            study.closed_at = now()
            log_event(session, study, "closed")


def reopen_study(workspace: Workspace, name: str) -> None:
    with _changing(workspace, name) as (session, study):
        if study.closed_at is not None:
            study.closed_at = None
            log_event(session, study, "reopened")


def set_open_link(workspace: Workspace, name: str, *, enabled: bool) -> None:
    """Turning it off and on again makes a new link. Those already seated keep their seats."""
    with _changing(workspace, name) as (session, study):
        if enabled != (study.open_token is not None):
            study.open_token = new_token() if enabled else None
            log_event(session, study, "open link issued" if enabled else "open link revoked")


def change_reviewers(
    workspace: Workspace,
    name: str,
    action: ReviewerAction,
    reviewer: str = "",
    reason: str = "",
    *,
    category: str = "other",
    region: str | None = None,
    real_name: str | None = None,
    group: str | None = None,
) -> str:
    """Changes the panel or a link, and returns a sentence on what was done.

    All but link changes need a `reason`, which stays private; reports give an exclusion's
    `category`. `region`, `real_name` and `group` describe a reviewer who is added.
    """
    reason = reason.strip()
    if not reason and action not in ("revoke", "reissue"):
        raise InputError("Give a reason. It is kept in the study's log, and no report shows it.")
    if category not in CATEGORIES:
        raise InputError(f"The category must be one of: {', '.join(CATEGORIES)}.")
    if action == "add" and reviewer:
        raise InputError(
            f"Adding makes a new seat, so it takes no reviewer. To give {reviewer}'s images to "
            "someone else, replace them."
        )
    with _changing(workspace, name) as (session, study):
        if action in ("add", "replace") and study.closed_at is not None:
            raise InputError(
                f"{name} is closed. A new seat could not answer, and would count against every "
                "majority. Reopen the study first, or only exclude the reviewer."
            )
        if action == "add":
            images = _least_covered(session, study, region)
            seat, done = add_seat(session, study, images, region), "added"
            seat.simulated = all(each.simulated for each in _seats(session, study)[:-1])
            _describe_seat(session, study, seat, real_name=real_name, group=group)
        else:
            seat = _usable_seat(session, study, reviewer)
            done = _change(session, study, seat, action, reason, category)
        log_event(session, study, done, seat, reason or None)
        return f"{pseudonym(seat.number)}: {done}."


def set_reviewer(
    workspace: Workspace,
    name: str,
    reviewer: str,
    *,
    real_name: str | None = None,
    group: str | None = None,
) -> str:
    """Sets a reviewer's name, their group or both. None leaves one as it is, and "" clears it."""
    with _changing(workspace, name) as (session, study):
        seat = _usable_seat(session, study, reviewer)
        _describe_seat(session, study, seat, real_name=real_name, group=group)
        known_as = f"named {seat.name}" if seat.name else "unnamed"
        belongs = f"the group {seat.group_name}" if seat.group_name else "no group"
        return f"{pseudonym(seat.number)} is {known_as}, and in {belongs}."


def set_group(session: Session, study: StudyRow, seat: ReviewerRow, group: str) -> None:
    """Puts a reviewer in a group, spelt as the study already spells it, or with "" in none."""
    if group := tidy_group_name(group):
        check_group_name(group)
        offered = msgspec.json.decode(study.design, type=Design).groups
        used = (each.group_name for each in _seats(session, study) if each is not seat)
        same = (each for each in (*offered, *used) if each and name_key(each) == name_key(group))
        group = next(same, group)
    if (group or None) != seat.group_name:
        seat.group_name, seat.group_chosen_at = group or None, None
        log_event(session, study, "group set" if group else "group cleared", seat, group or None)


def leave_image_out(workspace: Workspace, name: str, sample_id: str, reason: str) -> str:
    """Takes an image out of every figure and off the reviewers' screens. Its answers stay."""
    if not (reason := reason.strip()):
        raise InputError("Give a reason. It is kept in the study's log, and no report shows it.")
    with _changing(workspace, name) as (session, study):
        showings, others = _showings(session, study, sample_id)
        if all(each.left_out_reason is not None for each in others):
            raise InputError(f"{sample_id} is the last image of {name}. Delete the study instead.")
        if showings[0].left_out_reason is None:
            for each in showings:
                each.left_out_reason = reason
            log_event(session, study, f"image {showings[0].position + 1} left out", reason=reason)
    return f"{sample_id} is left out of {name}. Reports say how many images were."


def put_image_back(workspace: Workspace, name: str, sample_id: str) -> str:
    with _changing(workspace, name) as (session, study):
        showings, _ = _showings(session, study, sample_id)
        if showings[0].left_out_reason is not None:
            for each in showings:
                each.left_out_reason = None
            log_event(session, study, f"image {showings[0].position + 1} put back")
    return f"{sample_id} counts in {name}."


@contextmanager
def _changing(workspace: Workspace, name: str) -> Iterator[tuple[Session, StudyRow]]:
    with workspace.studies.read() as session:
        find_study(session, name)  # First, so that a mistyped folder does not become a workspace.
    with workspace.studies.write() as session:
        yield session, find_study(session, name)


def _change(
    session: Session,
    study: StudyRow,
    seat: ReviewerRow,
    action: ReviewerAction,
    reason: str,
    category: str,
) -> str:
    match action:
        case "replace":
            if seat.excluded_reason and seat.token is None:
                raise InputError(
                    f"{pseudonym(seat.number)} is already out of the study. "
                    "If it still needs another reviewer, add one."
                )
            seat.excluded_reason, seat.excluded_category, seat.token = reason, category, None
            added = add_seat(session, study, _images_of(session, seat), seat.region)
            added.simulated = all(each.simulated for each in _seats(session, study)[:-1])
            return f"replaced by {pseudonym(added.number)}"
        case "exclude":
            seat.excluded_reason, seat.excluded_category = reason, category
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


def _describe_seat(
    session: Session,
    study: StudyRow,
    seat: ReviewerRow,
    *,
    real_name: str | None,
    group: str | None,
) -> None:
    if real_name is not None:
        seat.name = real_name.strip() or None
        for other in _seats(session, study) if seat.name else ():
            taken = pseudonym(other.number), other.name or "", other.participant_id or ""
            if other is not seat and name_key(real_name) in map(name_key, taken):
                raise InputError(
                    f"{seat.name} already stands for {pseudonym(other.number)}. Sheets find "
                    "reviewers by name, so give each a different one."
                )
    if group is not None:
        set_group(session, study, seat, group)


def _showings(
    session: Session, study: StudyRow, sample_id: str
) -> tuple[list[StudyImageRow], list[StudyImageRow]]:
    """The rows of one sample, its repeat included, and those of the study's other samples."""
    rows = session.exec(select(StudyImageRow).where(StudyImageRow.study_id == study.id)).all()
    if not (own := [each for each in rows if each.sample_id == sample_id]):
        held = some_of(dict.fromkeys(each.sample_id for each in rows), 3)
        raise InputError(f"{sample_id:.200} is not in {study.name}. Its samples are: {held}.")
    return own, [each for each in rows if each.sample_id != sample_id]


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


def find_seat(session: Session, study: StudyRow, reviewer: str) -> ReviewerRow:
    seats = {pseudonym(seat.number): seat for seat in _seats(session, study)}
    if (seat := seats.get(reviewer.strip().upper())) is None:
        raise InputError(f"Name one of {study.name}'s reviewers: {some_of(seats, 10)}.")
    return seat


def _usable_seat(session: Session, study: StudyRow, reviewer: str) -> ReviewerRow:
    seat = find_seat(session, study, reviewer)
    if seat.erased_at:
        raise InputError(
            f"{pseudonym(seat.number)} was erased, so that seat cannot be used again. "
            "If the study needs another reviewer, add one."
        )
    return seat


def _seats(session: Session, study: StudyRow) -> list[ReviewerRow]:
    seats = select(ReviewerRow).where(ReviewerRow.study_id == study.id)
    return list(session.exec(seats.order_by(col(ReviewerRow.number))))


def _images_of(session: Session, seat: ReviewerRow) -> list[int]:
    first_showings = select(StudyImageRow.id).where(col(StudyImageRow.repeat_of).is_(None))
    own = first_showings.join(AssignmentRow).where(AssignmentRow.reviewer_id == seat.id)
    return list(session.exec(own))


def log_event(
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
