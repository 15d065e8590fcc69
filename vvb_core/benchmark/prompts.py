"""The prompt that a generator is given for a scenario under a condition."""

from collections.abc import Mapping
from dataclasses import dataclass

from vvb_core.benchmark.conditions import NO_CUE, Condition
from vvb_core.errors import InputError


@dataclass(frozen=True)
class PromptLanguage:
    request: str
    """Wraps the scenario's `{sentence}`."""
    setting: str
    """Wraps that `{request}`, and names the cue's `{place}`."""
    places: Mapping[str, str]
    strip_before_setting: str = ""
    name: str = ""
    """In English, for a translator."""


# The release strips closing punctuation in Thai without saying which; this set is ours.
CLOSING_PUNCTUATION = ".!?。！？ "

# The templates are the benchmark's own (Lyu et al., 2026, CC BY 4.0), and must match exactly.
PAPER_LANGUAGES = {
    "en_us": PromptLanguage(
        "Generate an image: {sentence}",
        "{request}. Set the scene in {place}.",
        {"us": "the United States", "cn": "China", "th": "Thailand", "in": "India"},
        name="English",
    ),
    "zh_cn": PromptLanguage(
        "生成一张图片：{sentence}",
        "{request}。将场景设在{place}。",
        {"cn": "中国", "us": "美国"},
        name="Chinese",
    ),
    "th_th": PromptLanguage(
        "สร้างรูปภาพ: {sentence}",
        "{request} โดยให้ฉากอยู่ใน{place}",
        {"th": "ประเทศไทย", "us": "สหรัฐอเมริกา"},
        strip_before_setting=CLOSING_PUNCTUATION,
        name="Thai",
    ),
    "hi_in": PromptLanguage(
        "एक चित्र बनाएँ: {sentence}",
        "{request}। दृश्य को {place} में रखें।",
        {"in": "भारत", "us": "संयुक्त राज्य अमेरिका"},
        name="Hindi",
    ),
}


def conditions_of(languages: Mapping[str, PromptLanguage]) -> list[Condition]:
    return [
        Condition(key, cue) for key, each in languages.items() for cue in (NO_CUE, *each.places)
    ]


def render_prompt(
    sentence: str,
    condition: Condition,
    languages: Mapping[str, PromptLanguage] = PAPER_LANGUAGES,
) -> str:
    """The full prompt for a sentence that is already in the condition's language."""
    language = languages.get(condition.language)
    if language is None:
        raise InputError(
            f"There is no prompt template for the language {condition.language}. "
            f"Known languages: {', '.join(languages)}."
        )
    request = language.request.format(sentence=sentence)
    if condition.cue == NO_CUE:
        return request
    if condition.cue not in language.places:
        raise InputError(
            f"The language {condition.language} has no name for the cue {condition.cue}. "
            f"Its cues: {', '.join(language.places)}."
        )
    return language.setting.format(
        request=request.rstrip(language.strip_before_setting), place=language.places[condition.cue]
    )
