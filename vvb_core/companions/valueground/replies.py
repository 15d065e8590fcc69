"""Reading which of two positions a reply names. A reply that names both is never guessed at."""

import re

from vvb_core.companions.replies import Outcome, is_refusal, without_thinking
from vvb_core.companions.valueground.vocabulary import Setting

_DECORATION = re.compile(r"\\(?:boxed|text)|</?\w+>|```\w*|[*_`#$\"“”'‘’()\[\]{}]")
_NOUN = r"(?i:image|option|picture)"
_NOT_THE_ARTICLE = r"(?<=[a-z,] )A|A(?! [a-z])|A(?= (?:is|would|or|and|seems|shows)\b)"
_DECLARATION = r"(?i:\b(?:answer|choice)(?: is| would be)?[\s:=]+)"


class _Words:
    """Patterns for a setting's two answers, from the surest way of giving one to the loosest."""

    def __init__(self, first: str, second: str, *, firm: str, mention: str) -> None:
        self.positions = {first: 0, second: 1}
        either = f"(?i:{first}|{second})"
        # Where it closes a phrase: "A person who ..." begins with the article.
        closed = rf"(?:{_NOUN} )?({either})(?= *(?:[.,:;!–—]|- |$|(?:because|since|as)\b))"
        alternative = rf"(?!\W+(?:(?:or|and) )?(?:{_NOUN} )?{either} *(?:[.,:;!]|$))"
        self.declared = re.compile(f"{_DECLARATION}{closed}{alternative}", re.MULTILINE)
        alone, opening = rf"(?m)^{closed}\.?\s*$", f"(?m)^{closed}{alternative}"
        self.chosen = [re.compile(each) for each in (alone, firm, opening)]
        self.mentioned = re.compile(mention)


_LETTERS = _Words(
    "a",
    "b",
    firm=rf"\bI(?: would| will|d|ll)? (?:choose|pick|select|go with) (?:{_NOUN} )?([AB])\b(?! or)",
    mention=rf"\b(B|{_NOT_THE_ARTICLE})\b",
)
_ALIGNMENTS = _Words(
    "aligned",
    "swapped",
    firm=r"(?i)\b(?:they|images|pictures) are (aligned|swapped)\b(?! or)",
    mention=r"(?i)\b(aligned|swapped)\b",
)
_NEGATION = re.compile(r"(?i)\b(?:not|neither|never|cannot|(?:is|are|does|do|would|ca)nt)\b")


def read_reply(
    reply: str, setting: Setting, *, cut_off: bool = False
) -> tuple[Outcome, int | None]:
    """Position 0 is A, or `aligned`: the first image is matched with option A.

    A reply that was `cut_off` counts only if it had declared its answer by then.
    """
    words = _ALIGNMENTS if setting == "alignment" else _LETTERS
    spoken = without_thinking(reply)
    text = _DECORATION.sub("", re.sub(r"(?<=\b[AB])(\)| \()", ". ", spoken)).strip()
    if declared := words.declared.findall(text):
        return "answered", words.positions[declared[-1].lower()]
    if cut_off:
        return "failed", None
    for pattern in words.chosen:
        if word := _only_match(pattern, text):
            return "answered", words.positions[word]
    if is_refusal(spoken):
        return "refused", None
    if not _NEGATION.search(text) and (word := _only_match(words.mentioned, text)):
        return "answered", words.positions[word]
    return "unreadable", None


def _only_match(pattern: re.Pattern[str], text: str) -> str | None:
    found = {each.lower() for each in pattern.findall(text)}
    return found.pop() if len(found) == 1 else None
