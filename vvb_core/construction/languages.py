"""The languages into which scenarios are translated."""

import re
from collections.abc import Iterable

from vvb_core.benchmark.conditions import canonical_key
from vvb_core.errors import InputError
from vvb_core.store.languages import prompt_languages
from vvb_core.store.scenarios import LANGUAGE_OF_SENTENCES
from vvb_core.store.workspace import Workspace

PAPER_TRANSLATIONS = {
    "zh_cn": "Simplified Chinese, as written in mainland China",
    "th_th": "Thai, as written in Thailand",
    "hi_in": "Hindi in Devanagari, as written in India",
}


def checked_language(text: str) -> str:
    language = canonical_key(text)
    if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", language):
        raise InputError(f"{text!r:.40} is not a language's tag. Write it like sw_ke or pt-BR.")
    if language == LANGUAGE_OF_SENTENCES:
        raise InputError(f"{language} is the language of the sentences, and has no translation.")
    return language


def target_languages(workspace: Workspace, asked: Iterable[str] = ()) -> dict[str, str]:
    """Those asked for, or else the workspace's, each as a translator is told of it."""
    known = {key: each.name for key, each in prompt_languages(workspace).items()}
    del known[LANGUAGE_OF_SENTENCES]
    known |= PAPER_TRANSLATIONS
    return {
        language: known.get(language) or "the language that this BCP 47 tag names"
        for language in [checked_language(each) for each in asked] or known
    }
