"""The commands that the manual shows."""

import re
import shlex

from vvb_core.resources import APP_ROOT

PAGES = [APP_ROOT / "README.md", *sorted(APP_ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    found = _BLOCK.findall(page.read_text(encoding="utf-8"))
    return [text for kind, text in found if kind == language]


def commands(page):
    """The arguments of each `vvb` line in the page's bash blocks."""
    lines = "\n".join(blocks(page, "bash")).replace("\\\n", " ").splitlines()
    split = (shlex.split(line, comments=True) for line in lines)
    return [words[1:] for words in split if words[:1] == ["vvb"]]


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def mentions(page):
    """The words after `vvb` in each piece of code within a sentence or a table."""
    return [found.split() for found in re.findall(r"`vvb ([^`]+)`", prose(page))]
