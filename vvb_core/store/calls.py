"""`calls.sqlite`: every model reply as it arrived, so that none is paid for twice."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from vvb_core.store.images import content_hash
from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.sqlite_file import SqliteFile

PROMPT_DROPPED = "prompt_dropped"
"""The finish reason of a reply to a prompt that the server did not read whole. It is no answer."""

_RECENT_REPLIES = 2000


class ReplyRecord(NamedTuple):
    call: str
    role: str
    role_sha256: str
    stage: str
    subject: str
    image_sha256: str | None
    model: str
    response_format: str
    content: str
    finish_reason: str
    input_tokens: int | None
    cached_tokens: int | None
    cache_write_tokens: int | None
    image_input_tokens: int | None
    output_tokens: int | None
    image_output_tokens: int | None
    billed: float | None
    cost: float | None


class MeanUsage(NamedTuple):
    input_tokens: float
    cached_tokens: float
    cache_write_tokens: float
    image_input_tokens: float
    output_tokens: float
    image_output_tokens: float
    billed: float | None
    """None unless the provider named its figure for every one of the replies."""


class StoredReply(NamedTuple):
    content: str
    finish_reason: str
    superseded: bool = False
    input_tokens: int | None = None


class CallJournal:
    """One thread may read while another writes. Reading never creates the file."""

    def __init__(self, folder: Path, *, writable: bool = False) -> None:
        self.path = folder / "calls.sqlite"
        self._file = SqliteFile(self.path, Migrations(SCHEMA / "calls"))
        with self._explained():
            on_disk = writable or self.path.exists()
            if on_disk:
                self._file.bring_up_to_date()
            self._reader = self._file.connect() if on_disk else self._file.empty()
            self._writer = self._file.connect() if writable else self._reader

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def is_empty(self) -> bool:
        return not self._rows("SELECT 1 FROM replies LIMIT 1")

    def replies(self, call: str) -> list[StoredReply]:
        """Oldest first."""
        rows = self._rows(
            "SELECT content, finish_reason, superseded, input_tokens FROM replies "
            "WHERE call = ? AND finish_reason <> ? ORDER BY id",
            call,
            PROMPT_DROPPED,
        )
        return [
            StoredReply(content=text, finish_reason=ending, superseded=old, input_tokens=tokens)
            for text, ending, old, tokens in rows
        ]

    def knows(self, role: str) -> bool:
        """Whether a role of this name has replied, in any settings."""
        return bool(self._rows("SELECT 1 FROM replies WHERE role = ? LIMIT 1", role))

    def has_another_answer(
        self, *, role: str, stage: str, subject: str, image_sha256: str | None, other_than: str
    ) -> bool:
        """Whether a role of this name has answered about the same thing, in another call."""
        return bool(
            self._rows(
                "SELECT 1 FROM replies WHERE role = ? AND subject = ? AND stage = ? "
                "AND image_sha256 IS ? AND call <> ? AND finish_reason <> ? AND NOT superseded "
                "AND NOT EXISTS (SELECT 1 FROM failures WHERE failures.call = replies.call)",
                *(role, subject, stage, image_sha256, other_than, PROMPT_DROPPED),
            )
        )

    def failure(self, call: str) -> tuple[Any, str] | None:
        """Its cause and message."""
        rows = self._rows("SELECT cause, message FROM failures WHERE call = ?", call)
        return rows[0] if rows else None

    def mean_usage(self, role_sha256: str, stage: str, instructions: str) -> MeanUsage | None:
        """Of a role's recent replies at one stage. Refusals to draw are left out, being cheap.

        With `instructions`, only of replies to prompts that have them as their first piece.
        """
        # A reply of the first release has no count of image tokens: all its output is the image.
        drawn = "iif(finish_reason = 'image', output_tokens, 0)"
        (row,) = self._rows(
            "SELECT avg(input_tokens), avg(cached_tokens), avg(coalesce(cache_write_tokens, 0)), "
            "avg(coalesce(image_input_tokens, 0)), avg(output_tokens), "
            f"avg(coalesce(image_output_tokens, {drawn})), "
            "iif(count(billed) = count(*), avg(billed), NULL) FROM ("
            "SELECT * FROM replies WHERE role_sha256 = ? AND stage = ? AND input_tokens > 0 "
            "AND finish_reason <> ? AND (response_format <> 'image' OR finish_reason = 'image') "
            f"AND prompt LIKE ? ORDER BY id DESC LIMIT {_RECENT_REPLIES})",
            role_sha256,
            stage,
            PROMPT_DROPPED,
            f'["{content_hash(instructions.encode())}"%' if instructions else "%",
        )
        sent, cached, written, pictures, output, drawing, billed = row
        if sent is None:
            return None
        return MeanUsage(
            input_tokens=sent,
            cached_tokens=cached,
            cache_write_tokens=written,
            image_input_tokens=pictures,
            output_tokens=output,
            image_output_tokens=drawing,
            billed=billed,
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Around any number of the three changes below."""
        with self._explained(), self._file.writing(self._writer), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield

    def add_reply(self, record: ReplyRecord, prompt: Sequence[str]) -> None:
        texts = [(content_hash(text.encode()), text) for text in prompt if text]
        texts = texts or [(content_hash(b""), "")]
        # One statement: each lets go of the interpreter, and must then wait to get it back.
        self._writer.execute(
            f"INSERT OR IGNORE INTO texts VALUES {', '.join(['(?, ?)'] * len(texts))}",
            [value for pair in texts for value in pair],
        )
        self._writer.execute(
            f"INSERT INTO replies (prompt, {', '.join(record._fields)}) "
            f"VALUES (?{', ?' * len(record)})",
            (json.dumps([sha256 for sha256, _ in texts]), *record),
        )

    def add_failure(self, call: str, cause: str, message: str) -> None:
        self._writer.execute("REPLACE INTO failures VALUES (?, ?, ?)", (call, cause, message))

    def start_anew(self, call: str) -> None:
        self._writer.execute("DELETE FROM failures WHERE call = ?", (call,))
        self._writer.execute("UPDATE replies SET superseded = 1 WHERE call = ?", (call,))

    def tables(self) -> Iterator[tuple[str, dict[str, str], sqlite3.Cursor]]:
        """Each table's name, its columns' types, and its rows."""
        for (name,) in self._rows("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            types = dict(self._rows("SELECT name, type FROM pragma_table_info(?)", name))
            yield name, types, self._reader.execute(f"SELECT * FROM {name}")

    def _rows(self, query: str, *values: str | None) -> list[Any]:
        with self._explained():
            return self._reader.execute(query, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._file.unusable(error) from error
