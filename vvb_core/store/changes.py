"""Rows staged on disk, then merged into the results in one transaction.

Merging only adds facts and fills gaps, so inputs can come in any order, and again.
"""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from types import TracebackType
from typing import Self

import msgspec

from vvb_core.errors import InputError
from vvb_core.store.results import Connection
from vvb_core.store.rows import ROW_TYPES, Row
from vvb_core.store.scratch import scratch_folder

_ROWS_AT_A_TIME = 10_000
_FIELD_NAMES = {
    "image_sha256": "image (by content hash)",
    "yes_1": "first verifier's votes",
    "yes_2": "second verifier's votes",
    "yes_3": "third verifier's votes",
}


@dataclass(frozen=True)
class TableChange:
    table: str
    noun: str
    new: int
    updated: int
    unchanged: int


class Changes:
    def __init__(self) -> None:
        self._stack = ExitStack()
        self._folder = self._stack.enter_context(scratch_folder(Path(tempfile.gettempdir())))
        self._overruled: dict[type[Row], dict[str, str]] = {}
        self._encoder = msgspec.json.Encoder()
        self._kinds = dict.fromkeys(ROW_TYPES)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def add(self, rows: Iterable[Row]) -> None:
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_AT_A_TIME)):
            by_kind: dict[type[Row], list[Row]] = {}
            for kind, run in groupby(batch, type):
                by_kind.setdefault(kind, []).extend(run)
            for kind, of_kind in by_kind.items():
                self._kinds.setdefault(kind)
                with self._file(kind).open("ab") as file:
                    file.write(self._encoder.encode_lines(of_kind))

    def overrule(self, kind: type[Row], *fields: str, with_blanks: bool = False) -> None:
        """Lets staged values of these fields replace stored ones. Staged rows must still agree."""
        merged = "s.{0}" if with_blanks else "coalesce(s.{0}, t.{0})"
        self._overruled[kind] = {name: merged.format(name) for name in fields}

    def preview(self, connection: Connection) -> list[TableChange]:
        """What `apply` would do. Raises InputError where two sources disagree."""
        return [merge.compare() for merge in self._merges(connection)]

    def apply(self, connection: Connection) -> list[TableChange]:
        done = []
        for merge in self._merges(connection):
            done.append(merge.compare())
            merge.write(done[-1])
        return done

    def _file(self, kind: type[Row]) -> Path:
        return self._folder / f"{kind.table}-{kind.__name__}.jsonl"

    def _merges(self, connection: Connection) -> Iterable["_Merge"]:
        for kind in self._kinds:
            if self._file(kind).exists():
                yield _Merge(connection, kind, self._file(kind), self._overruled.get(kind, {}))


class _Merge:
    """One table's staged rows, against what is stored."""

    def __init__(
        self, connection: Connection, kind: type[Row], staged: Path, overruled: Mapping[str, str]
    ) -> None:
        """`overruled` gives, as SQL, the new value of each field that may be replaced."""
        self._overruled = overruled
        self._run = connection.execute
        self._kind = kind
        types = {name: type_ for name, type_, *_ in self._run(f"DESCRIBE {kind.table}").fetchall()}
        self._key = ", ".join(kind.key)
        self._same_key = " AND ".join(f"s.{name} = t.{name}" for name in kind.key)
        self._values = [name for name in types if name not in kind.key]
        loose = kind.latest_wins + kind.first_wins
        self._strict = [name for name in self._values if name not in loose]
        columns = ", ".join(f"{name}: '{type_}'" for name, type_ in types.items())
        self._rows: int = self._run(
            f"CREATE OR REPLACE TEMP TABLE staged AS FROM read_json(?, "
            f"format = 'newline_delimited', columns = {{origin: 'VARCHAR', {columns}}})",
            [str(staged)],
        ).fetchall()[0][0]
        self._fold_repeats()

    def compare(self) -> TableChange:
        known = f"staged s JOIN {self._kind.table} t ON {self._same_key}"
        total, matched = self._rows, self._count(known)
        updated = 0
        if matched and self._values:
            strict = [name for name in self._strict if name not in self._overruled]
            self._refuse_conflicts(known, "'the workspace'", strict)
            updated = self._count(f"{known} WHERE {self._differs()}")
        return TableChange(
            self._kind.table, self._kind.noun, total - matched, updated, matched - updated
        )

    def write(self, change: TableChange) -> None:
        table = self._kind.table
        if change.updated:
            assignments = ", ".join(f"{name} = {self._merged(name)}" for name in self._values)
            self._run(
                f"UPDATE {table} t SET {assignments} FROM staged s "
                f"WHERE {self._same_key} AND ({self._differs()})"
            )
        if change.new:
            # In key order, one image's evidence lies together, and is read from few blocks.
            self._run(
                f"INSERT INTO {table} BY NAME SELECT * EXCLUDE (origin) FROM staged "
                f"ANTI JOIN {table} USING ({self._key}) ORDER BY {self._key}"
            )

    def _fold_repeats(self) -> None:
        if not self._count(f"(SELECT 1 FROM staged GROUP BY {self._key} HAVING count(*) > 1)"):
            return
        firsts = "".join(
            f"arg_min({name}, rowid) FILTER ({name} IS NOT NULL) AS {name}, "
            f"arg_min(origin, rowid) FILTER ({name} IS NOT NULL) AS {name}_origin, "
            for name in self._values
        )
        self._run(
            f"CREATE OR REPLACE TEMP TABLE folded AS SELECT {self._key}, {firsts}"
            f"string_agg(DISTINCT origin, ' or ' ORDER BY origin) AS origin "
            f"FROM staged GROUP BY {self._key}"
        )
        self._refuse_conflicts(
            f"staged s JOIN folded t ON {self._same_key}", "t.{name}_origin", self._strict
        )
        kept = ", ".join([self._key, *self._values, "origin"])
        folded = self._run(f"CREATE OR REPLACE TEMP TABLE staged AS SELECT {kept} FROM folded")
        self._rows = folded.fetchall()[0][0]

    def _refuse_conflicts(self, pairs: str, other_origin: str, fields: Iterable[str]) -> None:
        key = ", ".join(f"s.{name}" for name in self._kind.key)
        names = list(fields)
        differs = " OR ".join(f"s.{name} <> t.{name}" for name in names)
        for name in names if names and self._count(f"{pairs} WHERE {differs}") else ():
            found = self._run(
                f"SELECT s.origin, {other_origin.format(name=name)}, concat_ws(' / ', {key}) AS k, "
                f"s.{name}, t.{name} FROM {pairs} WHERE s.{name} <> t.{name} ORDER BY k LIMIT 1"
            ).fetchone()
            if found:
                here, there, which, ours, theirs = found
                values = "" if name.startswith("yes_") else f" ({ours!r:.100}, not {theirs!r:.100})"
                raise InputError(
                    f"{here[:200]}: {self._kind.noun} {which} differs from {there} in its "
                    f"{_FIELD_NAMES.get(name, name.replace('_', ' '))}{values}. {self._kind.remedy}"
                )

    def _merged(self, name: str) -> str:
        first, second = ("s", "t") if name in self._kind.latest_wins else ("t", "s")
        return self._overruled.get(name, f"coalesce({first}.{name}, {second}.{name})")

    def _differs(self) -> str:
        return " OR ".join(
            f"{self._merged(name)} IS DISTINCT FROM t.{name}" for name in self._values
        )

    def _count(self, source: str) -> int:
        return int(self._run(f"SELECT count(*) FROM {source}").fetchall()[0][0])
