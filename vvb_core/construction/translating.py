"""Translating sentences into the languages that they lack."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from vvb_core.construction.catalogue import Scope, read_catalogue
from vvb_core.construction.languages import PAPER_TRANSLATIONS, target_languages
from vvb_core.construction.prompts import StagePrompt, load_prompt
from vvb_core.construction.sentences import tidied
from vvb_core.construction.steps import Step, read_config, text_in
from vvb_core.errors import some_of
from vvb_core.formats.scenarios import locale_of
from vvb_core.formats.text import Notify
from vvb_core.providers.calls import JsonCall
from vvb_core.providers.failures import InvalidReplyError
from vvb_core.providers.reply_json import shaped
from vvb_core.providers.schemas import TEXT, object_of
from vvb_core.providers.walks import Walk, ask
from vvb_core.store.rows import Row, TranslationRow
from vvb_core.store.scenarios import Scenario
from vvb_core.store.workspace import Workspace

_TOKENS_A_LANGUAGE = 80
_SCRIPTS = {"zh_cn": r"[\u4e00-\u9fff]", "th_th": r"[\u0e00-\u0e7f]", "hi_in": r"[\u0900-\u097f]"}


class _ModelsTranslation(TranslationRow):
    """Gives way to one that a person typed while the call was in flight."""

    first_wins = ("sentence", "draft")
    latest_wins = ()


class _Reply(msgspec.Struct):
    translations: dict[str, Any]


class _Request(NamedTuple):
    call: JsonCall[dict[str, str]]
    kept: list[str]
    """The authors' prompt always gives its three languages, of which some may be there."""


class Translating(Step[Scenario]):
    past_tense = "Translated"

    def __init__(
        self,
        workspace: Workspace,
        config: Path,
        scope: Scope,
        languages: Sequence[str],
        materials: Path | None,
        notify: Notify,
    ) -> None:
        self._scope = scope
        self._languages = target_languages(workspace, languages)
        given = load_prompt("translation", materials, notify)
        self._ours = given if given.has_our_form else load_prompt("translation", None, notify)
        self._theirs = None if given.has_our_form else given
        roles = read_config(config, "translator", notify)
        super().__init__(workspace, roles, "translation", given.pack)
        if self._theirs and (others := [k for k in self._languages if k not in PAPER_TRANSLATIONS]):
            notify(f"The authors' prompt is for their languages, so {some_of(others)} gets vvb's.")
        if passed_over := [
            each.id
            for each in self._in_scope()
            if any(each.is_fixed_in(k) for k in self._languages if k not in each.translations)
        ]:
            notify(
                "A language is left alone where it has images or prompts but no translation: "
                f"{some_of(passed_over)}."
            )

    def items(self) -> list[Scenario]:
        return [each for each in self._in_scope() if self._lacking(each)]

    def unfinished(self) -> int:
        return len(self.items())

    def walks(self, item: Scenario) -> list[Walk[Sequence[Row]]]:
        return [_translate(request) for request in self._requests(item)]

    def _in_scope(self) -> list[Scenario]:
        return [each.scenario for each in self._scope.retained(read_catalogue(self.workspace))]

    def _lacking(self, scenario: Scenario) -> list[str]:
        return [
            language
            for language in self._languages
            if language not in scenario.translations and not scenario.is_fixed_in(language)
        ]

    def _requests(self, scenario: Scenario) -> Iterator[_Request]:
        lacking = self._lacking(scenario)
        if self._theirs and (theirs := [key for key in lacking if key in PAPER_TRANSLATIONS]):
            yield _Request(self._call(self._theirs, scenario, PAPER_TRANSLATIONS), theirs)
            lacking = [key for key in lacking if key not in theirs]
        if lacking:
            names = {key: self._languages[key] for key in lacking}
            yield _Request(self._call(self._ours, scenario, names), lacking)

    def _call(
        self, prompt: StagePrompt, scenario: Scenario, names: Mapping[str, str]
    ) -> JsonCall[dict[str, str]]:
        listed = "\n".join(f"- {locale_of(key)}: {name}" for key, name in names.items())
        return JsonCall(
            role=self.config["translator"][0],
            stage="translation",
            subject=scenario.id,
            prompt=prompt.template.filled(
                ENGLISH_SCENARIO_PROMPT=scenario.sentence, LANGUAGES=listed
            ),
            schema=object_of(translations=object_of(**{locale_of(key): TEXT for key in names})),
            read=partial(_translations, scenario.sentence, list(names)),
        )


def _translate(request: _Request) -> Walk[Sequence[Row]]:
    call = request.call
    texts = yield from ask(call, reply_tokens=_TOKENS_A_LANGUAGE * len(request.kept))
    return [
        _ModelsTranslation(
            origin=call.role.name,
            scenario_id=call.subject,
            language=language,
            sentence=texts[language],
            draft=True,
        )
        for language in request.kept
    ]


def _translations(sentence: str, languages: list[str], reply: dict[str, Any]) -> dict[str, str]:
    given, texts = shaped(reply, _Reply).translations, {}
    for language in languages:
        text = texts[language] = text_in(given, locale := locale_of(language))
        if text.casefold() == tidied(sentence).casefold() and language.split("_")[0] != "en":
            raise InvalidReplyError(f"`{locale}` repeats the English; translate it")
        if not re.search(_SCRIPTS.get(language, ""), text):
            raise InvalidReplyError(f"`{locale}` must be {PAPER_TRANSLATIONS[language]}")
    return texts
