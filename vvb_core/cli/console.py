"""What commands share: results on standard output, everything else on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from vvb_core.progress import Progress

if TYPE_CHECKING:
    from vvb_core.reports.tables import Entry, Presentable

EXIT_INCOMPLETE = 1
EXIT_BAD_INPUT = 2

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def note(message: str) -> None:
    print(_inert(message), file=sys.stderr, flush=True)


def print_line(message: str) -> None:
    """A result that holds users' text."""
    print(_inert(message))


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*map(_inert, row))
    # Users' text must not be read as markup, and a pipe has no width to wrap at.
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def print_statistics(table: "Presentable") -> None:
    """Caveats follow the table, since in its cells they would make it too wide to read."""
    from vvb_core.reports.tables import Footnotes

    grid, footnotes = table.grid, Footnotes()

    def text(cell: "Entry") -> str:
        mark = cell.caveat and f"({footnotes.mark(cell.caveat)})"
        return " ".join(filter(None, (cell.text, cell.interval_text, mark)))

    print(f"\n{table.caption}")
    print_table(
        [*grid.label_titles, *grid.titles],
        (
            [*labels, *(text(cell) if cell else "" for cell in cells)]
            for labels, cells in zip(grid.labels, grid.cells, strict=True)
        ),
    )
    for footnote in footnotes.texts:
        print(f"({footnotes.mark(footnote)}) {footnote}.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line for each tenth of a long step."""
    if not sys.stderr.isatty():
        yield _log_progress
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.TextColumn("{task.description}", markup=False), rich.BarColumn())
    counters = (rich.MofNCompleteColumn(), rich.TimeRemainingColumn())
    with rich.Progress(*columns, *counters, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(
            task, description=step, completed=done, total=total
        )


def _inert(text: object) -> str:
    """A terminal would obey the control characters in a model's or a file's text."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", str(text))


def _log_progress(step: str, done: int, total: int) -> None:
    if total >= 200 and done % (total // 10) == 0:
        note(f"{step}: {done:,} of {total:,}")
