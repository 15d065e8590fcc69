"""A choice of scenarios: the release's `eval_960.txt`, or the marks in a `scenarios.jsonl`."""

from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.formats.scenarios import read_scenarios
from vvb_core.formats.text import Notify, read_text
from vvb_core.store.rows import ScenarioRow


def read_selection(path: Path, notify: Notify) -> dict[str, str]:
    """Each id, with the words that say where it stands."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        rows = (row for row in read_scenarios(path, notify) if isinstance(row, ScenarioRow))
        found = {row.scenario_id: row.origin for row in rows if row.in_evaluation_set}
    else:
        lines = enumerate((line.strip(' \t\ufeff\x1a",') for line in text.splitlines()), start=1)
        found = {line: f"{path.name}, line {number}" for number, line in lines if line}
    if not found:
        raise InputError(
            f"{path.name} selects no scenario. It needs one id a line, or scenarios whose "
            "`in_evaluation_set` is true."
        )
    return found
