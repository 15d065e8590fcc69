"""The conditions of a workspace: adding to them, and choosing among them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from vvb_core.benchmark.conditions import (
    PAPER_CONDITIONS,
    SHARED_CONDITIONS,
    Condition,
    canonical_key,
    cue_order,
)
from vvb_core.benchmark.prompts import (
    PromptLanguage,
    conditions_of,
    render_prompt,
)
from vvb_core.errors import InputError, some_of
from vvb_core.formats.rendering import read_rendering
from vvb_core.formats.text import Notify
from vvb_core.store.languages import (
    prompt_languages,
    prompted_conditions,
    read_cue_order,
    read_languages,
    write_cue_order,
    write_languages,
)
from vvb_core.store.results import Connection
from vvb_core.store.workspace import Workspace

# With a full stop, which a language may strip before its cue.
_ANY_SENTENCE = "..."


def add_conditions(workspace: Workspace, path: Path, notify: Notify) -> list[Condition]:
    """Returns the new ones. A template or a name can be corrected until it has been used."""

    def changes(connection: Connection) -> tuple[dict[str, PromptLanguage], list[Condition]]:
        old = read_languages(connection)
        given = read_rendering(path, old, notify)
        before, used = conditions_of(old), prompted_conditions(connection)
        for each in before:
            was, now = (render_prompt(_ANY_SENTENCE, each, one) for one in (old, old | given))
            if was != now and (each in PAPER_CONDITIONS or each in used):
                why = "is the benchmark's" if each in PAPER_CONDITIONS else "has been used"
                raise InputError(
                    f"{path.name} would change the prompt of {each.key}, which {why}: {was!r:.120} "
                    f"to {now!r:.120}. Give the new wording a language or a cue of its own."
                )
        changed = {key: each for key, each in given.items() if each != old.get(key)}
        return changed, [each for each in conditions_of(old | given) if each not in before]

    # Tried under the read lock first, so that a mistake never creates a workspace.
    with workspace.results.read() as connection:
        if not changes(connection)[0]:
            return []
    with workspace.results.write() as connection:
        changed, added = changes(connection)
        write_languages(connection, changed)
    return added


def choose_conditions(asked: str, languages: Mapping[str, PromptLanguage]) -> list[Condition]:
    """`all`, `shared` and keys, with commas between them."""
    known = conditions_of(languages)
    named = {"all": known, "shared": SHARED_CONDITIONS} | {each.key: [each] for each in known}
    chosen: set[Condition] = set()
    if not (words := re.findall(r"[^,;\s]+", asked)):
        raise InputError("Choose at least one condition.")
    for word in words:
        if (key := canonical_key(word)) not in named:
            raise InputError(
                f"There is no condition {word!r:.60}. Use {some_of(named, 20)}. "
                "`vvb conditions --add FILE` adds your own."
            )
        chosen.update(named[key])
    return sorted(chosen)


def cues_in_order(workspace: Workspace) -> list[str]:
    """The cues and prompt variants that samples have. The first is the baseline of shifts."""
    with workspace.results.read() as connection:
        chosen = read_cue_order(connection)
        used = connection.execute("SELECT DISTINCT cue FROM samples").fetchall()
    return sorted((cue for (cue,) in used), key=lambda cue: cue_order(cue, chosen))


def set_cue_order(workspace: Workspace, cues: Iterable[str]) -> None:
    """Those not named follow in the usual order. With none at all, the usual order returns."""
    asked = [canonical_key(each) for each in cues if each.strip()]
    known = cues_in_order(workspace)
    known += [e.cue for e in conditions_of(prompt_languages(workspace)) if e.cue not in known]
    if unknown := [each for each in asked if each not in known]:
        raise InputError(
            f"There is no cue or prompt variant {some_of(unknown)}. Import its images first, or "
            f"choose among: {some_of(dict.fromkeys(known), 20)}."
        )
    if repeated := {each for each in asked if asked.count(each) > 1}:
        raise InputError(f"The order names {some_of(sorted(repeated))} twice. Name each once.")
    with workspace.results.write() as connection:
        write_cue_order(connection, asked)
