"""The ratings that a visitor uploaded, kept for the session with their choices and results."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vvb_core.analysis.agreement.ratings_report import RatingsReport, report_on
from vvb_core.errors import InputError
from vvb_core.formats.ratings import RatingsFile, ratings_in
from vvb_core.formats.ratings_options import ReadingOptions
from vvb_core.formats.ratings_sources import Part, read_parts
from vvb_core.formats.text import decoding_as, is_utf8_or_packed, read_bytes

MOST_UPLOAD_MB = 5
"""Uploads are read in the server's process, where a long one would stall reviewers."""


@contextmanager
def saved_as(name: str, data: bytes) -> Iterator[Path]:
    """Under its own name, for messages, but with nothing in it that could leave the folder."""
    name = "".join("_" if each in '/\\:*?"<>|' or each < " " else each for each in name)
    with tempfile.TemporaryDirectory(prefix="vvb-upload-") as folder:
        path = Path(folder, name.strip(". ")[-60:] or "upload")
        path.write_bytes(data)
        yield path


@dataclass(kw_only=True)
class UploadedRatings:
    """Each step is done again only when what it depends on has changed."""

    files: Sequence[tuple[str, bytes]]
    key: str
    """Tells this upload's widgets from those of an earlier one."""
    encoding: str | None = None
    choices: dict[str, Any] = field(default_factory=dict)
    """Keywords of `ReadingOptions.of`."""
    raters: list[str] = field(default_factory=list)
    """As of the last reading that worked."""
    needed_help: bool = False
    report: RatingsReport | None = None
    """Of the present choices, if they can be read."""
    _parts: tuple[str | None, list[Part] | InputError] | None = None
    _file: tuple[ReadingOptions, RatingsFile] | None = None

    @property
    def options(self) -> ReadingOptions:
        return ReadingOptions.of(**self.choices)

    def parts(self) -> list[Part]:
        if self._parts is None or self._parts[0] != self.encoding:
            self._file = self.report = None
            try:
                self._parts = self.encoding, self._parsed()
            except InputError as error:
                self._parts = self.encoding, error
        if isinstance(parts := self._parts[1], InputError):
            raise parts
        return parts

    def read(self) -> RatingsFile:
        parts, options = self.parts(), self.options
        if self._file is None or self._file[0] != options:
            self._file = self.report = None
            self._file = options, ratings_in(parts, options)
            self.raters = [] if self._file[1].anonymous else self._file[1].raters
        return self._file[1]

    def measured(self, epsilon: float) -> RatingsReport:
        file = self.read()
        if self.report is None or self.report.about.epsilon != epsilon:
            self.report = report_on(file, epsilon=epsilon)
        return self.report

    def _parsed(self) -> list[Part]:
        parts: list[Part] = []
        room = MOST_UPLOAD_MB * 2**20
        for number, (name, data) in enumerate(self.files, start=1):
            repeated = any(name == earlier for earlier, _ in self.files[: number - 1])
            encoding = None if is_utf8_or_packed(data) else self.encoding
            with (
                saved_as(f"{number} {name}" if repeated else name, data) as path,
                decoding_as(encoding),
            ):
                # A gzipped file counts as unpacked, whatever its name.
                if (room := room - len(read_bytes(path, first=room + 1))) < 0:
                    raise InputError(
                        f"Together, the files hold more than the page's limit of {MOST_UPLOAD_MB} "
                        "MB. Run the command vvb agreement on them instead."
                    )
                parts += read_parts(path)
        return parts
