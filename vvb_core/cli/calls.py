"""Following and stopping a run of model calls from a terminal."""

import signal
import sys
import time
from contextlib import ExitStack, suppress
from types import FrameType
from typing import TYPE_CHECKING, Self

from vvb_core.cli.console import note, progress_bar

if TYPE_CHECKING:
    from vvb_core.providers.tally import CallProgress

_SECONDS_BETWEEN_LOG_LINES = 10
_MOST_NOTICES = 20


class Terminal:
    def __init__(self) -> None:
        self._stack = ExitStack()
        self._notices: set[str] = set()
        self._calling = self._stopping = False
        self._logged = time.monotonic()
        self._has_bar = sys.stderr.isatty()

    def __enter__(self) -> Self:
        self.progress = self._stack.enter_context(progress_bar())
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def notify(self, notice: str) -> None:
        if notice not in self._notices and len(self._notices) < _MOST_NOTICES:
            self._notices.add(notice)
            note(notice)

    def wants_stop(self) -> bool:
        return self._stopping

    def calls(self, calls: "CallProgress") -> None:
        if not self._calling:
            self._calling = True
            for number in (signal.SIGINT, signal.SIGTERM):
                self._stack.callback(signal.signal, number, signal.signal(number, self._stop))
        rate, left, spent, failed = calls.figures().values()
        figures = f"{rate}/min · {spent} · {failed} failed"
        if self._has_bar:
            self.progress(figures, calls.done, calls.planned)
        elif time.monotonic() - self._logged > _SECONDS_BETWEEN_LOG_LINES:
            self._logged = time.monotonic()
            note(f"{calls.done:,} of {calls.planned:,} calls · {figures} · {left} left")

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self._stopping = True
        signal.signal(number, signal.SIG_DFL)
        # The signal may have come in the middle of a write, or have ended the reader of a pipe.
        with suppress(RuntimeError, OSError):
            note("Waiting for the calls in flight, which are paid for. Ctrl-C again drops them.")
