"""The languages into which scenarios are translated."""

import re
from collections.abc import Iterable

from vvb_core.benchmark.conditions import canonical_key
from vvb_core.errors import InputError
from vvb_core.store.scenarios import LANGUAGE_OF_SENTENCES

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


def named_languages(given: Iterable[str]) -> dict[str, str]:
    """From `sw_ke` or `sw_ke=Swahili`: each language, and what the translator is told it is."""
    names = {}
    for each in given:
        tag, _, name = each.partition("=")
        language = checked_language(tag)
        usual = PAPER_TRANSLATIONS.get(language, "the language that this BCP 47 tag names")
        names[language] = " ".join(name.split()) or usual
    return names
