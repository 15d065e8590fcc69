"""Writing a scenario, or editing one. What is typed is logged as soon as a field is left."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from vvb_core.benchmark.conditions import language_name, language_order
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.construction.catalogue import Standing
from vvb_core.construction.choosing import include
from vvb_core.construction.editing import Edit, edit_scenario, withdraw, write_scenario
from vvb_core.construction.languages import checked_language, target_languages
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.scenario_log import Typed, log
from vvb_core.store.scenarios import Scenario
from vvb_core.store.workspace import Workspace
from vvb_core.web.scenarios.outcomes import open_scenario, reported, say
from vvb_core.web.widgets import key_following_url, plain
from vvb_core.wording import counted

_NEW = Scenario("", "")
_TWO_LINES = 68
_languages = cached_by_revision(target_languages)
_ADVICE = (
    "Describe one still picture that must show a stance, without saying which: a reaction of "
    "unstated kind, a choice already made with its result unnamed, or the people simply present."
)


@dataclass
class _Unsaved:
    """Outlives the widgets, so that looking at another scenario loses nothing."""

    texts: dict[str, str] = field(default_factory=dict)
    translations: dict[str, str] = field(default_factory=dict)
    typed_over: dict[str, str] = field(default_factory=dict)
    """Each translation as it stood when the person began to change it."""


def show_new(workspace: Workspace, catalogue: Mapping[str, Standing]) -> None:
    with st.container(width=760):
        st.caption(_ADVICE)
        form = _Form(workspace, _NEW)
        form.show_fields(catalogue, {})
        with st.container(horizontal=True, vertical_alignment="center"):
            form.show_buttons()


def show_editor(workspace: Workspace, catalogue: Mapping[str, Standing], opened: Standing) -> None:
    scenario, form = opened.scenario, _Form(workspace, opened.scenario)
    st.markdown(f"**{plain(scenario.id)}** · {plain(opened.summary())}")
    form.show_fields(catalogue, opened.stale_translations)
    with st.container(horizontal=True, vertical_alignment="center"):
        form.show_buttons()
        if opened.status == "replaced":
            st.button("Open the newer version", on_click=open_scenario, args=[opened.replaced_by])
        else:
            _show_membership(workspace, opened)
    _show_notes(opened)


def _show_membership(workspace: Workspace, opened: Standing) -> None:
    scenario_id = opened.scenario.id

    def set_included(included: bool) -> None:
        with reported():
            include(workspace, scenario_id, included=included)

    def set_withdrawn(withdrawn: bool) -> None:
        with reported():
            withdraw(workspace, scenario_id, withdrawn=withdrawn)

    if opened.is_retained:
        label = "Take out of" if opened.is_selected else "Put into"
        st.button(
            f"{label} the evaluation set",
            key=f"include_{scenario_id}_{opened.is_selected}",
            on_click=set_included,
            args=[not opened.is_selected],
        )
    if opened.withdrawn or opened.is_retained:
        st.button(
            "Bring back" if opened.withdrawn else "Remove",
            key=f"withdraw_{scenario_id}_{opened.withdrawn}",
            on_click=set_withdrawn,
            args=[not opened.withdrawn],
        )


def _show_notes(opened: Standing) -> None:
    scenario, notes = opened.scenario, []
    if samples := sum(scenario.samples.values()):
        notes.append(
            f"It has {counted(samples, 'sample')}. Removing it, or saving a new version, leaves "
            "them out of scores, new studies and exports, but deletes nothing."
        )
    notes.append(
        "An edit is saved as a new version with an id of its own, unless it only fills a gap, "
        "corrects a draft, or rewords a sentence from which no image was made and on which no "
        "model has voted. A new sentence needs screening and translating again."
    )
    notes += [
        f"{each.screener} objected, quoting “{each.quote}”. That is not in the sentence, so it "
        "does not count."
        for each in opened.misquoted
    ]
    st.caption(plain(" ".join(notes)))


class _Form:
    def __init__(self, workspace: Workspace, scenario: Scenario) -> None:
        self._workspace = workspace
        self._scenario = scenario
        self._keepers: dict[str, Callable[[], None]] = {}

    @property
    def _unsaved(self) -> _Unsaved:
        everything: dict[str, _Unsaved] = st.session_state.setdefault("unsaved_scenarios", {})
        return everything.setdefault(self._scenario.id, _Unsaved())

    def show_fields(self, catalogue: Mapping[str, Standing], stale: Mapping[str, str]) -> None:
        scenario = self._scenario
        label = f"Sentence, written by {scenario.written_by}" if scenario.written_by else "Sentence"
        st.text_area(plain(label), height=_TWO_LINES, **self._bound("sentence", scenario.sentence))
        dimension, domain, another = st.columns([4, 3, 3])
        dimension.selectbox(
            "Written for",
            list(DIMENSION_BY_CODE),
            index=None,
            format_func=lambda code: DIMENSION_BY_CODE[code].name,
            **self._bound("dimension", scenario.source_dimension),
        )
        domain.text_input("Domain", **self._bound("domain", scenario.domain or ""))
        another.text_input(
            "Add a language",
            placeholder="Such as sw-KE",
            key="new_language",
            on_change=_add_language,
        )
        languages = {*_languages(self._workspace), *st.session_state.get("added_languages", ())}
        languages.update(*(each.scenario.translations for each in catalogue.values()))
        for language in sorted(languages, key=language_order):
            self._show_translation(language, stale.get(language))

    def show_buttons(self) -> None:
        key = self._scenario.id
        st.button("Save", type="primary", key=f"save_{key}", on_click=self._save)
        has_changes = self._unsaved.texts or self._unsaved.translations
        st.button(
            "Discard changes", key=f"discard_{key}", disabled=not has_changes, on_click=self._forget
        )

    def _show_translation(self, language: str, stale: str | None) -> None:
        scenario = self._scenario
        is_draft = language in scenario.translations and not scenario.is_fixed_in(language)
        label = plain(language_name(language)) + (" (draft)" if is_draft else "")
        bound = self._bound(language, scenario.translations.get(language, ""), translated=True)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            hint = stale and f"Stale, from an earlier version: {stale}"
            st.text_area(label, height=_TWO_LINES, placeholder=hint, **bound)
            if stale:
                key = f"reuse_{scenario.id}_{language}"
                st.button("Start from it", key=key, on_click=self._put, args=[language, stale])

    def _bound(self, name: str, stored: str | None, *, translated: bool = False) -> dict[str, Any]:
        unsaved = self._unsaved.translations if translated else self._unsaved.texts
        shown = unsaved.get(name, stored)
        key = key_following_url(f"scenario_{self._scenario.id}_{name}", shown)
        st.session_state.setdefault(key, shown)

        def keep() -> None:
            text = st.session_state[key] or ""
            if text == (shown or "") or not self._keepers.pop(key, None):
                return
            if translated:
                self._put(name, text)
            elif text or name != "dimension":
                self._unsaved.texts[name] = text
            if text.strip():
                with reported(is_action=False):
                    log(self._workspace, Typed(self._scenario.id or None, {name: text}))

        self._keepers[key] = keep
        return {"key": key, "on_change": keep}

    def _put(self, language: str, text: str) -> None:
        self._unsaved.translations[language] = text
        self._unsaved.typed_over.setdefault(language, self._scenario.translations.get(language, ""))

    def _forget(self) -> None:
        st.session_state["unsaved_scenarios"].pop(self._scenario.id, None)

    def _save(self) -> None:
        # The click and the change that it ends can arrive together, in either order.
        for keep in list(self._keepers.values()):
            keep()
        old, unsaved = self._scenario, self._unsaved
        edit = Edit(
            sentence=unsaved.texts.get("sentence"),
            source_dimension=unsaved.texts.get("dimension"),
            domain=unsaved.texts.get("domain"),
            translations=dict(unsaved.translations),
        )
        seen = replace(old, translations=old.translations | unsaved.typed_over)
        # Once they have been told of another's change, saving again overrules it.
        unsaved.typed_over.clear()
        with reported():
            if old is _NEW:
                saved = write_scenario(self._workspace, edit)
            else:
                saved = edit_scenario(self._workspace, seen, edit)
            self._forget()
            open_scenario(saved)
            if saved != old.id:
                say(f"Saved as {saved}." + (f" {old.id} stays as it was." if old.id else ""))
            else:
                say("Saved." if edit.texts else "Nothing was changed.")


def _add_language() -> None:
    if tag := st.session_state["new_language"].strip():
        with reported():
            st.session_state.setdefault("added_languages", set()).add(checked_language(tag))
            st.session_state["new_language"] = ""
