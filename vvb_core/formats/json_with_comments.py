"""JSON as people write configs: with `//` comments, and commas before a closing bracket."""

import re

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\r\n]*")
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")


def without_comments(text: str) -> str:
    """Plain JSON, in which everything keeps its line."""
    for dropped in (_COMMENT, _LAST_COMMA):
        text = dropped.sub(lambda found: found[1] or " ", text)
    return text
