"""The files in which answers come back from packs. The browser's answer-file.js writes them."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from sqlmodel import Session, func, select

from vvb_core.errors import InputError
from vvb_core.formats.text import decode, read_bytes
from vvb_core.store.study_tables import JudgmentRow, ReviewerRow, StudyEventRow, StudyRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.judgments import Entry, store_entries
from vvb_core.studies.record import find_study, pseudonym
from vvb_core.studies.seats import Agreed, record_start
from vvb_core.wording import counted

MAX_ANSWER_FILE_BYTES = 50_000_000
_VERSION = 1
_ENTRIES_A_QUERY = 2000
_ASK_AGAIN = "Ask the reviewer to save their answers again, and to send that file unchanged."

_Time = Annotated[int, msgspec.Meta(ge=0, le=10**14)]
"""Milliseconds since 1970, by the reviewer's clock."""


class _Entry(Entry, frozen=True, kw_only=True):
    at: _Time


class _Start(Agreed, frozen=True, kw_only=True):
    at: _Time


class _Header(msgspec.Struct, frozen=True):
    format: Literal["vvb-answers"]
    version: int


class _Contents(msgspec.Struct, frozen=True):
    reviewer: str
    start: _Start | None
    entries: list[_Entry]
    checksum: int


class AnswerFile(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True, kw_only=True)
class Imported:
    file: str
    reviewer: str
    new: int
    """Entries that were stored now. Changed and withdrawn answers are entries too."""
    already_stored: int

    def __str__(self) -> str:
        return (
            f"{self.file}: {self.reviewer}, {counted(self.new, 'new answer')}, "
            f"{self.already_stored:,} already stored."
        )


def read_answer_files(paths: Iterable[Path]) -> list[AnswerFile]:
    """A folder stands for the .json files in it."""
    files = []
    for path in paths:
        inside = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"{path} holds no answer file. Their names end in .json.")
        files += [
            AnswerFile(name=str(each), data=read_bytes(each, first=MAX_ANSWER_FILE_BYTES + 1))
            for each in inside
        ]
    return files


def import_answers(workspace: Workspace, name: str, files: Sequence[AnswerFile]) -> list[Imported]:
    """Stores all the files or, if any is refused, none.

    The answers that count do not depend on the files' order, or on how often each is imported.
    """
    with workspace.studies.read() as session:
        find_study(session, name)  # First, so that a mistyped folder does not become a workspace.
    parsed, imported, refusals = [], [], []
    for file in files:
        try:
            parsed.append((file.name, _parse(file)))
        except InputError as error:
            refusals.append(str(error))
    with workspace.studies.write() as session:
        study = find_study(session, name)
        for file_name, contents in parsed:
            try:
                imported.append(_store(session, study, file_name, contents))
            except InputError as error:
                refusals.append(str(error))
        if refusals:
            rest = " Import the other files without those named." * bool(imported)
            raise InputError("\n".join([*refusals, f"Nothing was imported.{rest}"]))
    return imported


def _parse(file: AnswerFile) -> _Contents:
    if file.data.lstrip()[:15].lower() == b"<!doctype html>":
        raise InputError(
            f"{file.name} is a web page, not an answer file. A pack itself holds no answers: "
            "the reviewer must choose “Save answers” in it, and send the .json file."
        )
    if len(file.data) > MAX_ANSWER_FILE_BYTES:
        limit = MAX_ANSWER_FILE_BYTES // 10**6
        raise InputError(f"{file.name} is over the limit of {limit} MB for an answer file.")
    try:
        text = decode(file.data, file.name)
        is_newer = msgspec.json.decode(text, type=_Header).version > _VERSION
        contents = None if is_newer else msgspec.json.decode(text, type=_Contents)
    except (msgspec.DecodeError, InputError, RecursionError) as error:
        raise InputError(f"{file.name} is damaged, or is no answer file. {_ASK_AGAIN}") from error
    if contents is None:
        raise InputError(f"{file.name} was saved from a newer vvb's pack. Upgrade vvb.")
    if contents.checksum != _checksum(contents):
        raise InputError(f"{file.name} is damaged: it has changed since it was saved. {_ASK_AGAIN}")
    return contents


def _checksum(contents: _Contents) -> int:
    """CRC-32 of the values, so that a program that only lays the file out anew does no harm."""
    start = contents.start
    values = [
        contents.reviewer,
        start and [start.at, start.consented, start.region, start.group],
        [
            [
                each.id,
                each.question,
                each.answer,
                each.text,
                each.replaces,
                each.elapsed_ms,
                each.at,
            ]
            for each in contents.entries
        ],
    ]
    return zlib.crc32(msgspec.json.encode(values))


def _store(session: Session, study: StudyRow, name: str, contents: _Contents) -> Imported:
    seat = _seat_of(session, study, name, contents.reviewer)
    who, before = pseudonym(seat.number), _entries_of(session, seat)
    if contents.start and not study.closed_at:
        try:
            record_start(session, seat, contents.start, _time(contents.start.at))
        except InputError as error:
            raise InputError(f"{name} does not fit {who}'s seat. {error}") from error
    entries = [(each, _time(each.at)) for each in sorted(contents.entries, key=lambda e: e.at)]
    for first in range(0, len(entries), _ENTRIES_A_QUERY):
        refused = store_entries(session, seat.id, entries[first : first + _ENTRIES_A_QUERY]).refused
        if "closed" in refused.values():
            raise InputError(
                f"{name} holds new answers, but {study.name} is closed. Reopen the study first."
            )
        if refused:
            raise InputError(f"{name} holds answers that fit none of {who}'s questions.")
    if new := _entries_of(session, seat) - before:
        action = f"{counted(new, 'answer')} imported from a file"
        session.add(StudyEventRow(study_id=study.id, reviewer_id=seat.id, action=action))
    return Imported(file=name, reviewer=who, new=new, already_stored=len(entries) - new)


def _seat_of(session: Session, study: StudyRow, name: str, key: str) -> ReviewerRow:
    seat = session.exec(select(ReviewerRow).where(ReviewerRow.key == key)).first()
    if seat is None:
        raise InputError(
            f"{name} is from another study: no reviewer of {study.name}, or of any other study "
            "in this workspace, saved it."
        )
    if seat.study_id != study.id:
        other = session.get_one(StudyRow, seat.study_id).name
        raise InputError(f"{name} is from another study, {other}. Import it there.")
    who = pseudonym(seat.number)
    if seat.erased_at:
        raise InputError(f"{name} is from {who}, who has been erased. Delete the file.")
    if seat.token is None:
        raise InputError(
            f"{name} is from {who}, whose link has been revoked. "
            "To take these answers, reissue the link first."
        )
    return seat


def _entries_of(session: Session, seat: ReviewerRow) -> int:
    return session.exec(select(func.count()).where(JudgmentRow.reviewer_id == seat.id)).one()


def _time(milliseconds: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds)
