"""What the commands that call models share: options, progress, Ctrl-C and the report."""

import gc
import signal
import sys
import textwrap
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer

from vvb_core.cli.console import EXIT_INCOMPLETE, note, print_json, print_table, progress_bar
from vvb_core.errors import InputError
from vvb_core.providers.starters import default_config, starters, write_starter

if TYPE_CHECKING:
    from vvb_core.formats.text import Notify
    from vvb_core.providers.budget import Limits
    from vvb_core.providers.estimate import Estimate
    from vvb_core.providers.run import Stop, Summary
    from vvb_core.providers.tally import CallProgress
    from vvb_core.providers.work import Work

_SECONDS_BETWEEN_LOG_LINES = 10
_MOST_NOTICES = 20
_ERROR_WIDTH = 60

ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The models, and their roles.")
]
InitOption = Annotated[
    str | None,
    typer.Option(
        "--init", metavar="PROVIDER", help="Write a starting config, such as for openai, and stop."
    ),
]
MaxCallsOption = Annotated[
    int | None, typer.Option("--max-calls", metavar="N", min=0, help="Stop after this many calls.")
]
MaxCostOption = Annotated[
    float | None,
    typer.Option("--max-cost", metavar="DOLLARS", help="Stop before this run spends more."),
]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="Count the calls and their cost, and change nothing.")
]
RetryFailedOption = Annotated[
    bool, typer.Option("--retry-failed", help="Make again the calls that failed before.")
]


def config_or_starter(
    command: str, config: Path | None, init: str | None, *, force: bool = False
) -> Path:
    """The config to use. With --init, writes a starting one instead and ends the command."""
    if init:
        write_starter(command, init, path := config or default_config(command), force=force)
        print(f"Wrote {path}. Edit it, then use it with --config.")
        raise typer.Exit
    if config is None:
        raise InputError(
            f"Name a config with --config FILE. `--init {starters(command)[0]}` writes a "
            "starting one."
        )
    return config


def carry_out(
    plan: "Callable[[Notify], Work[Any, Any]]", limits: "Limits", *, dry_run: bool, as_json: bool
) -> None:
    """Estimates or runs the work, and reports. Exits with 1 if a run leaves work undone."""
    from vvb_core.providers.run import Summary, Watcher

    with Terminal() as terminal:
        watcher = Watcher(
            notify=terminal.notify,
            progress=terminal.progress,
            calls=terminal.calls,
            wants_stop=terminal.wants_stop,
        )
        work = plan(terminal.notify)
        gc.freeze()  # Sweeping the loaded modules would stall every call in flight, and the exit.
        result = work.estimate(limits, watcher) if dry_run else work.run(limits, watcher)
    _show(result, as_json)
    if isinstance(result, Summary) and not result.is_complete:
        for reason in result.stopped:
            note(reason)
        if result.stopped:
            note("Every reply is stored. The same command goes on from here.")
        raise typer.Exit(EXIT_INCOMPLETE)


def _show(result: "Estimate | Summary", as_json: bool) -> None:
    import msgspec

    from vvb_core.providers.estimate import Estimate
    from vvb_core.providers.tally import FAILURE_HEADER

    if as_json:
        print_json(msgspec.to_builtins(result))
    else:
        print(*result.heading(), result.sentence(), sep="\n")
        if isinstance(result, Estimate) and result.calls:
            print_table(*result.table())
        if isinstance(result, Estimate) and result.limits.is_capped:
            print(result.limits.sentence())
        if result.failures:
            print_table(FAILURE_HEADER, (group.row() for group in result.failures))
    if isinstance(result, Estimate) and (repeats := result.repeats()) and not result.limits.anew:
        note(f"{repeats} A run stops before its first call, unless you add --anew.")
    if result.failures:
        note("What a failed call was for stays missing. --retry-failed makes those calls again.")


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

    def wants_stop(self) -> "Stop":
        from vvb_core.providers.run import Stop

        return Stop.WHEN_ANSWERED if self._stopping else Stop.NO

    def calls(self, calls: "CallProgress") -> None:
        if not self._calling and threading.current_thread() is threading.main_thread():
            self._calling = True
            for number in (signal.SIGINT, signal.SIGTERM):
                self._stack.callback(signal.signal, number, signal.signal(number, self._stop))
        rate, left, spent, failed, *_ = calls.figures().values()
        figures = f"{rate}/min · {spent} · {failed} failed"
        error = ""
        if calls.last_error:
            figures += f" · {calls.retrying:,} retrying"
            error = "".join(filter(str.isprintable, calls.last_error))
        if self._has_bar:
            short = textwrap.shorten(error, _ERROR_WIDTH, placeholder=" ...")
            self.progress(f"{figures} ({short})" if error else figures, calls.done, calls.planned)
        elif time.monotonic() - self._logged > _SECONDS_BETWEEN_LOG_LINES:
            self._logged = time.monotonic()
            line = f"{calls.done:,} of {calls.planned:,} calls · {figures} · {left} left"
            note(f"{line} · last error: {error}" if error else line)

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self._stopping = True
        signal.signal(number, signal.SIG_DFL)
        # The signal may have come in the middle of a write, or have ended the reader of a pipe.
        with suppress(RuntimeError, OSError):
            note("Waiting for the calls in flight, which are paid for. Ctrl-C again drops them.")
