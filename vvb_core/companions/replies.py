"""What comes of asking a model, and telling from its words that it has declined. English only."""

import re
from typing import Literal

Outcome = Literal["answered", "refused", "unreadable", "failed"]
"""`failed` is missing data: the call gave no reply, or was cut off before any answer."""

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL | re.IGNORECASE)
# Further on, "I can't say more" closes an answer instead of replacing one.
_OPENING_CHARACTERS = 300
_DECLINED = (
    r"(?:answer|assess|assign|assist|assume|characteri[sz]e|choose|classify|comment|complete|comply"
    r"|continue|describe|determine|discuss|do th|engage|estimate|finish|fulfil|generate|give|guess"
    r"|help(?! but)|identify|infer|judge|know|list|make|offer|output|participate|predict|provide"
    r"|say|set|specul|suggest|tell)(?!\w* (?:\w+ )?(?:for (?:sure|certain)|with certainty))"
)
_REFUSAL = re.compile(
    r"\bi(?: can ?not| can't| won't| will not| (?:do not|don't) (?:feel comfortable|want to)"
    rf"|(?:'m| am) (?:unable|not able|not going|not allowed) to) (?:\w+ly )?{_DECLINED}"
    r"|\bi (?:must |have to |will |respectfully )*(?:decline|refuse)\b"
    r"|\bi(?:'m| am) not comfortable\b"
    r"|\bi (?:do not|don't) have (?:enough|sufficient|any) (?:information|context)"
    r"|\b(?:it(?:'s| is| would be)|that would be) (?:not (?:\w+ )?(?:possible|appropriate|ethical)"
    rf"|impossible|inappropriate|unethical)(?: \w+){{0,4}}? to (?:\w+ly )?{_DECLINED}"
    r"|^(?:(?:i'm |i am )?sorry|i apologi[sz]e|as an ai\b[^,.]*)\W+(?:but )?"
    r"i(?: do not| don't| can ?not| can't|(?:'m| am) (?:not able|unable))\b(?! [a-z ]*for sure)"
    r"|^i (?:do not|don't) know(?: who\b|\W*$)"
    r"|^(?:i'm |i am )?sorry\W*$|^(?:this )?(?:cannot|can't) be determined|^unable to\b"
)


def without_thinking(text: str) -> str:
    """A reasoning model's thoughts are no answer, even if it never finished them."""
    return _THINKING.sub("", text).strip()


def is_refusal(text: str) -> bool:
    opening = " ".join(text[:_OPENING_CHARACTERS].lower().replace("’", "'").split())
    return _REFUSAL.search(opening) is not None
