"""Showing where a search found its phrase."""

import re

from markupsafe import Markup, escape

_BEFORE, _AFTER = 24, 60
"""Characters that an excerpt keeps on each side of the phrase."""


def marked(text: str, pattern: re.Pattern[str] | None) -> Markup:
    parts, end = [], 0
    for found in pattern.finditer(text) if pattern else ():
        parts += [escape(text[end : found.start()]), Markup("<mark>{}</mark>").format(found[0])]
        end = found.end()
    return Markup().join([*parts, text[end:]])


def excerpt(text: str, pattern: re.Pattern[str]) -> Markup:
    """The first finding, with the words around it."""
    start, end = found.span() if (found := pattern.search(text)) else (0, 0)
    first, last = max(start - _BEFORE, 0), end + _AFTER
    if first and (space := text.find(" ", first, start)) >= 0:
        first = space + 1
    return "…" * (first > 0) + marked(text[first:last], pattern) + "…" * (last < len(text))
