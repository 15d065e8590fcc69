"""The prompt languages and cues of a workspace: the paper's, and those that the user added."""

import json
from collections.abc import Mapping, Sequence

from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.prompts import PAPER_LANGUAGES, PromptLanguage
from vvb_core.store.meta import read_meta, write_meta
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace


def prompt_languages(workspace: Workspace) -> dict[str, PromptLanguage]:
    with workspace.results.read() as connection:
        return read_languages(connection)


def read_languages(connection: Connection) -> dict[str, PromptLanguage]:
    rows = connection.execute(
        "SELECT language, request, setting, places, strip_before_setting, name FROM languages "
        "ORDER BY language"
    ).fetchall()
    return PAPER_LANGUAGES | {
        key: PromptLanguage(request, setting, json.loads(places), strip, name)
        for key, request, setting, places, strip, name in rows
    }


def write_languages(connection: Connection, languages: Mapping[str, PromptLanguage]) -> None:
    for key, each in languages.items():
        places = json.dumps(each.places, ensure_ascii=False)
        values = (key, each.name, each.request, each.setting, places, each.strip_before_setting)
        connection.execute("DELETE FROM languages WHERE language = ?", [key])
        connection.execute(
            "INSERT INTO languages (language, name, request, setting, places, "
            "strip_before_setting) VALUES (?, ?, ?, ?, ?, ?)",
            values,
        )


def read_cue_order(connection: Connection) -> tuple[str, ...]:
    """The order that the user gave to cues and prompt variants. The first is the baseline."""
    return tuple(json.loads(read_meta(connection, "cue_order") or "[]"))


def write_cue_order(connection: Connection, cues: Sequence[str]) -> None:
    write_meta(connection, "cue_order", json.dumps(list(cues), ensure_ascii=False))


def prompted_conditions(connection: Connection) -> set[Condition]:
    """Those whose prompts have gone to a generator, or may have."""
    rows = connection.execute("SELECT DISTINCT language, cue FROM prompts").fetchall()
    return {Condition(language=language, cue=cue) for language, cue in rows}
