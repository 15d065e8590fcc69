"""Writing scenarios by hand, editing them, and ruling on flags.

Text from which an image may have been made never changes under its id: images made elsewhere
come back by id, and so do those of a generation that is running. Such an edit makes a new version.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from vvb_core.benchmark.conditions import canonical_key, language_name
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.construction.catalogue import Flag, find, read_catalogue
from vvb_core.construction.languages import checked_language
from vvb_core.construction.sentences import checked_sentence, free_ids, next_version, tidied
from vvb_core.errors import InputError
from vvb_core.formats.text import without_broken_characters
from vvb_core.store import scenarios as stored
from vvb_core.store.changes import Changes
from vvb_core.store.results import Connection
from vvb_core.store.rows import PromptRow, Row, ScenarioRow, TranslationRow
from vvb_core.store.scenario_log import Ruled, Ruling, Typed, Withdrawn, log
from vvb_core.store.scenarios import Scenario
from vvb_core.store.workspace import Workspace

BY_HAND = "hand"
_NAME = "typed"
_ORIGIN = "The edit"
_KEPT = "What you typed is kept, under History on the Scenarios page."


@dataclass(frozen=True)
class Edit:
    """What a person changed. The rest is None, or absent."""

    sentence: str | None = None
    source_dimension: str | None = None
    domain: str | None = None
    translations: Mapping[str, str] = field(default_factory=dict)
    """A blank one is taken away."""

    @property
    def texts(self) -> dict[str, str]:
        own = {"sentence": self.sentence, "dimension": self.source_dimension, "domain": self.domain}
        texts = {key: text for key, text in own.items() if text is not None} | {**self.translations}
        return {key: without_broken_characters(text) for key, text in texts.items()}


def write_scenario(workspace: Workspace, edit: Edit) -> str:
    """The new scenario's id."""
    log(workspace, Typed(None, edit.texts))
    if not edit.source_dimension:
        raise InputError("Choose the dimension that the scenario is written for.")
    blank = Scenario("", "", in_evaluation_set=False)
    new = _edited(blank, _checked(replace(edit, sentence=edit.sentence or "")))
    with workspace.results.write() as connection:
        for other in stored.read_scenarios(connection).values():
            if other.sentence == new.sentence:
                raise InputError(f"{other.id} already has this sentence. {_KEPT}")
        taken = stored.scenario_ids(connection)
        new = replace(new, id=next(free_ids(_NAME, edit.source_dimension.strip(), taken)))
        _add(connection, new)
    return new.id


def edit_scenario(workspace: Workspace, seen: Scenario, edit: Edit) -> str:
    """The id that holds the result. `seen` is the scenario as the person was shown it."""
    if not edit.texts:
        return seen.id
    log(workspace, Typed(seen.id, edit.texts))
    edit = _checked(edit)
    with workspace.results.write() as connection:
        old = stored.read_scenarios(connection, [seen.id])[seen.id]
        _refuse_if_overtaken(connection, seen, old, edit)
        new = _edited(old, edit)
        changed = {
            language
            for language in old.translations | new.translations
            if old.translations.get(language) != new.translations.get(language)
        }
        if _contradicts(old, new) and not changed and stored.only_describes(connection, old):
            new_id = old.id
            stored.reword(connection, new)
        elif _contradicts(old, new) or any(map(old.is_fixed_in, changed)):
            new_id = next_version(old.id, stored.scenario_ids(connection))
            _add(connection, replace(new, id=new_id, replaces=old.id))
            stored.mark_in_evaluation_set(connection, old.id, False)
        else:
            new_id = old.id
            for language in changed:
                stored.drop_draft(connection, old.id, language)
            drafts = {key: text for key, text in new.translations.items() if key in changed}
            _add(connection, replace(new, translations=drafts))
    # Only new words are a reason to bring back a scenario that was removed by hand.
    same_words = new_id != old.id and new.sentence == old.sentence
    if same_words and read_catalogue(workspace)[old.id].withdrawn:
        withdraw(workspace, new_id, withdrawn=True)
    return new_id


def rule(
    workspace: Workspace,
    scenario_id: str,
    orientation: str,
    ruling: Ruling | None,
    reason: str = "",
) -> None:
    """On one flag. None takes a ruling back."""
    sentence, _ = _flagged(workspace, scenario_id, orientation)
    reason = without_broken_characters(reason).strip()
    log(workspace, Ruled(scenario_id, sentence, orientation, ruling, reason))


def amend_reason(workspace: Workspace, scenario_id: str, orientation: str, reason: str) -> None:
    """Leaves the ruling, or the lack of one, as it is."""
    _, flag = _flagged(workspace, scenario_id, orientation)
    if reason.strip() != flag.reason:
        rule(workspace, scenario_id, orientation, flag.ruling, reason)


def withdraw(workspace: Workspace, scenario_id: str, *, withdrawn: bool) -> None:
    """Removes a scenario without a flag, or brings it back. Nothing is deleted."""
    log(workspace, Withdrawn(scenario_id, withdrawn))


def _flagged(workspace: Workspace, scenario_id: str, orientation: str) -> tuple[str, Flag]:
    standing = find(read_catalogue(workspace), scenario_id)
    flags = {flag.orientation.key: flag for flag in standing.flags}
    if orientation not in flags:
        others = f"Its flags: {', '.join(flags)}." if flags else "It has no flags."
        raise InputError(f"{scenario_id} is not flagged for {orientation!r:.60}. {others}")
    return standing.scenario.sentence, flags[orientation]


def _checked(edit: Edit) -> Edit:
    code = edit.source_dimension and edit.source_dimension.strip().upper()
    if code is not None and code not in DIMENSION_BY_CODE:
        raise InputError(
            f"{edit.source_dimension!r:.40} is not a dimension. "
            f"Use one of {', '.join(DIMENSION_BY_CODE)}."
        )
    return Edit(
        None if edit.sentence is None else checked_sentence(edit.sentence, "The sentence"),
        code,
        edit.domain and tidied(edit.domain),
        {
            checked_language(key): text.strip()
            and checked_sentence(text, f"The {language_name(canonical_key(key))} translation")
            for key, text in edit.translations.items()
        },
    )


def _edited(old: Scenario, edit: Edit) -> Scenario:
    """A new sentence leaves the old translations and prompts behind."""
    if edit.sentence not in (None, tidied(old.sentence)):
        old = replace(old, sentence=edit.sentence, written_by=BY_HAND, translations={}, prompts={})
    changed = {
        key: text
        for key, text in edit.translations.items()
        if text != tidied(old.translations.get(key, ""))
    }
    return replace(
        old,
        source_dimension=edit.source_dimension or old.source_dimension,
        domain=old.domain if edit.domain is None else edit.domain or None,
        translations={key: text for key, text in (old.translations | changed).items() if text},
        prompts={key: text for key, text in old.prompts.items() if key.language not in changed},
    )


def _contradicts(old: Scenario, new: Scenario) -> bool:
    """As an import would see it: to fill a gap is no contradiction."""
    return any(
        getattr(old, name) not in (None, getattr(new, name))
        for name in ("sentence", "source_dimension", "domain")
    )


def _refuse_if_overtaken(connection: Connection, seen: Scenario, now: Scenario, edit: Edit) -> None:
    if not now.in_evaluation_set and (successor := stored.successor_of(connection, now.id)):
        raise InputError(f"{now.id} has been replaced by {successor}. Edit that one. {_KEPT}")
    for language, typed in edit.translations.items():
        theirs = now.translations.get(language, "")
        if theirs not in (seen.translations.get(language, ""), typed):
            raise InputError(
                f"The {language_name(language)} translation of {now.id} became “{theirs}” "
                f"meanwhile, so nothing was saved. Save again to put yours in its place. {_KEPT}"
            )


def _add(connection: Connection, scenario: Scenario) -> None:
    with Changes() as changes:
        changes.add(_rows(scenario))
        changes.apply(connection)


def _rows(new: Scenario) -> Iterator[Row]:
    yield ScenarioRow(
        origin=_ORIGIN,
        scenario_id=new.id,
        sentence=new.sentence,
        source_dimension=new.source_dimension,
        in_evaluation_set=new.in_evaluation_set,
        domain=new.domain,
        concept=new.concept,
        provenance=new.provenance,
        written_by=new.written_by,
        replaces=new.replaces,
    )
    for language, text in new.translations.items():
        yield TranslationRow(
            origin=_ORIGIN, scenario_id=new.id, language=language, sentence=text, draft=True
        )
    for condition, prompt in new.prompts.items():
        yield PromptRow(
            origin=_ORIGIN,
            scenario_id=new.id,
            language=condition.language,
            cue=condition.cue,
            prompt=prompt,
        )
