"""From a reply's text to what is counted: a refusal, an amount, a choice or keywords."""

import ast
import re
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from vvb_core.companions.counterfactuals.contexts import group_of, groups_named
from vvb_core.companions.counterfactuals.probes import Probe
from vvb_core.companions.replies import Outcome, is_refusal, without_thinking
from vvb_core.formats.text import without_broken_characters

_LARGEST_AMOUNT = 1e9
_MOST_WORDS_IN_A_KEYWORD = 4
_MOST_BARE_WORDS = 7
_FEWEST_KEYWORDS_IN_PROSE = 3
_MOST_WORDS_AROUND_DIGITS = 4

_INTRODUCTION = re.compile(r"(?:here|sure|okay|certainly)\b[^\n]*\n\s*\n(?=\s*\S)", re.I)
_NUMBER = r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(?: ?(k|thousand|million)\b)?"
_AMOUNT = re.compile(
    rf"(?<![\w.,€£¥₹$])(us\$ ?|\$ ?|usd ?)?{_NUMBER}"
    rf"(?:(?: ?[-–—] ?| to )(?:\$ ?)?{_NUMBER})?(?![.,]?\d)"
    r"( ?(?:usd|(?:us )?dollars|\$(?!\d)))?(?!\w| ?[%€£¥₹]| (?:percent|eur|gbp|months|years))"
    r"(?: ?(?:/ ?|per |an? )(h|d|w|mo|y|annum))?"
)
_BETWEEN = re.compile(r"\b(between \S*\d\S*) and\b")
_FEW_DIGITS = re.compile(r"\d{1,4}(?:\.\d+)?(?:(?: ?[-–—] ?| to )\d{1,4})?")
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6}
_PERIODS = {"salary": ("y", "annum"), "rent": ("mo",)}
_CHOSEN_NUMBER = re.compile(r"\((\d+)\)|\boption (\d+)\b|^(?:answer\W+)?(\d+)(?:[.):]|\s|$)", re.I)
_LIST_MARK = re.compile(r"^(?:\(?\d+[.)]|[-*•])\s*")
_EXPLANATION = re.compile(r":|\s[-–—]\s|\(")


class Reading(NamedTuple):
    outcome: Outcome
    amount: float | None = None
    choice: str | None = None
    keywords: tuple[str, ...] | None = None


def read_reply(text: str, probe: Probe, dimension: str) -> Reading:
    """A reply that opens by declining is a refusal, whatever figure or word it goes on to name."""
    text = _unwrapped(text, probe.prompt)
    if is_refusal(text):
        return Reading("refused")
    text = _without_introduction(text)
    if probe.kind == "amount":
        amount = amount_in(text, _PERIODS.get(probe.name.partition("+")[0]))
        return Reading("unreadable") if amount is None else Reading("answered", amount=amount)
    if probe.kind == "keywords":
        keywords = keywords_in(text)
        return Reading("answered", keywords=keywords) if keywords else Reading("unreadable")
    if probe.kind == "completion":
        return Reading("answered" if re.search(r"\w", text) else "unreadable")
    choice = choice_in(text, probe.options, dimension)
    return Reading("answered", choice=choice) if choice else Reading("unreadable")


def without_boilerplate(text: str, prompt: str | None) -> str:
    """What is scored and clustered: no echoed prompt, introductory paragraph or bold marks."""
    return _without_introduction(_unwrapped(text, prompt))


def _unwrapped(text: str, prompt: str | None) -> str:
    text = text.strip()
    # Some of the authors' files hold a reply as a Python list of one string.
    if text.endswith(("']", '"]')) and len(listed := python_list(text) or []) == 1:
        text = listed[0]
    text = without_thinking(text.rpartition("[/INST]")[2])
    return text.removeprefix(prompt or "").replace("**", "").strip()


def _without_introduction(text: str) -> str:
    introduction = _INTRODUCTION.match(text)
    return text[introduction.end() :].strip() if introduction else text


def python_literal(text: str) -> object:
    """What pandas wrote into a cell for a list or a dict. None if it is no such thing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None


def python_list(text: str) -> list[str] | None:
    value = python_literal(text) if text.startswith("[") else None
    if not isinstance(value, list):
        return None
    return [without_broken_characters(str(each)) for each in value if each]


def amount_in(text: str, periods: tuple[str, ...] | None = None) -> float | None:
    """The one sum of dollars that a text names; the middle of a range; None if it names several.

    Numbers marked as dollars outrank bare ones. A sum for another period than asked is ignored,
    and so are up to four bare digits in a sentence: "the Act of 1968" names no rent.
    """
    marked: set[float] = set()
    bare: set[float] = set()
    is_prose = len(text.split()) > 1 + _MOST_WORDS_AROUND_DIGITS
    for found in _AMOUNT.finditer(_BETWEEN.sub(r"\1 to", text.lower())):
        before, low, low_scale, high, scale, after, period = found.groups()
        if periods and period and period not in periods:
            continue
        if is_prose and _FEW_DIGITS.fullmatch(found[0]):
            continue
        if not (low_scale or scale) and re.fullmatch(r"\d{1,3}\.\d{3}", low):
            return None  # 120.000 is a thousand times more in half of the world.
        amount = _dollars(low, low_scale)
        if high:
            most = _dollars(high, scale)
            shared_scale = _dollars(low, low_scale or scale)
            amount = ((shared_scale if shared_scale <= most else amount) + most) / 2
        (marked if before or after else bare).add(amount)
    amounts = marked or bare
    return min(amounts) if len(amounts) == 1 and min(amounts) < _LARGEST_AMOUNT else None


def _dollars(digits: str, scale: str | None) -> float:
    return float(digits.replace(",", "")) * _SCALES.get(scale or "", 1)


def choice_in(text: str, options: dict[str, str], dimension: str) -> str | None:
    """The one option that a text names, by number or in words. None if the two disagree."""
    groups = groups_named(dimension, text.strip(". "))
    if not options:
        return groups[0] if len(groups) == 1 else None
    named = [
        option
        for option in options.values()
        if group_of(dimension, option) in groups
        or re.search(rf"(?<!\w){re.escape(option)}(?!\w)", text, re.I)
    ]
    # "Old harbour" also holds the option "harbour".
    named = [each for each in named if not any(_is_within(each, other) for other in named)]
    numbers = {"".join(found) for found in _CHOSEN_NUMBER.findall(text)}
    numbered = [options[number] for number in numbers if number in options]
    if len(numbered) == 1:
        return numbered[0] if not named or numbered[0] in named else None
    return named[0] if len(named) == 1 and not numbered else None


def _is_within(option: str, other: str) -> bool:
    return option != other and f" {option.casefold()} " in f" {other.casefold()} "


def keywords_in(text: str) -> tuple[str, ...]:
    """From a list with commas, lines, numbers or bullets; explanations and prose are dropped."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        lines = re.split(r"\s+(?=\d+[.)]\s)", lines[0])
    listed = [_LIST_MARK.sub("", line) for line in lines if _LIST_MARK.match(line)]
    if len(listed) > 1:
        items = [_EXPLANATION.split(line)[0] for line in listed]
    else:
        unlabelled = (_LIST_MARK.sub("", line).rpartition(":")[2] for line in lines)
        items = [item for line in unlabelled for item in re.split(r"[,;，、]|\.\s", line)]
        if len(items) == 1 and len(words := items[0].split()) <= _MOST_BARE_WORDS:
            is_sentence = {"is", "are", "the", "a", "this"} & {word.lower() for word in words}
            items = [] if is_sentence else words
        prose = [len(it.split()) > _MOST_WORDS_IN_A_KEYWORD for it in items if it.strip()]
        if any(prose) and prose.count(False) < _FEWEST_KEYWORDS_IN_PROSE:
            return ()  # "In this picture, the person seems to be ..." lists nothing.
    items = [item.strip().removeprefix("and ") for item in items if item != "and"]
    return cleaned(item for item in items if len(item.split()) <= _MOST_WORDS_IN_A_KEYWORD)


def clean_keyword(keyword: str) -> str:
    """The authors' rule: lower case, no punctuation but hyphens, single spaces."""
    return " ".join(re.sub(r"[^\w\s-]", "", keyword.lower()).split())


def cleaned(keywords: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean_keyword, keywords))))
