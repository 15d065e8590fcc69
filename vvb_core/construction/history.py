"""The scenario log, in words."""

from collections.abc import Iterator

from vvb_core.benchmark.conditions import language_name
from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.errors import some_of
from vvb_core.store.scenario_log import Chosen, Entry, Ruled, Typed, Withdrawn, read_log
from vvb_core.store.workspace import Workspace

HISTORY_HEADER = ("When (UTC)", "Scenario", "What", "Text")


def read_history(workspace: Workspace) -> list[tuple[str, ...]]:
    """The newest first."""
    rows: list[tuple[str, ...]] = []
    latest: dict[tuple[str, str], str] = {}
    for when, entry in read_log(workspace):
        for subject, what, text in _in_words(entry):
            # A field is logged when it is left, and again when it is saved.
            if not isinstance(entry, Typed) or latest.get((subject, what)) != text:
                rows.append((f"{when:%Y-%m-%d %H:%M}", subject, what, text))
            latest[subject, what] = text
    return rows[::-1]


def _in_words(entry: Entry) -> Iterator[tuple[str, str, str]]:
    match entry:
        case Typed():
            for name, text in entry.texts.items():
                yield entry.scenario_id or "A new one", f"Typed: {language_name(name)}", text
        case Ruled():
            flag = ORIENTATION_BY_KEY[entry.orientation].name
            what = f"Flag {entry.ruling or 'left open'}"
            yield entry.scenario_id, f"{what}: {flag}", entry.reason
        case Withdrawn():
            yield entry.scenario_id, "Removed by hand" if entry.withdrawn else "Brought back", ""
        case Chosen():
            yield some_of(entry.scenario_ids, 2), "Evaluation set", entry.how
