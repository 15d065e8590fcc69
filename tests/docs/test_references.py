"""What the manual names exists, and every command is in it."""

import re

import pytest
from typer.main import get_command

from tests.docs.manual import PAGES, commands, mentions, prose
from vvb_core.cli.main import app
from vvb_core.resources import APP_ROOT

ROOT = get_command(app)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def every_command(group=ROOT, path=()):
    for name, command in getattr(group, "commands", {}).items():
        yield (*path, name), command
        yield from every_command(command, (*path, name))


def options_of(command):
    return {"--help", *(o for each in command.params for o in each.opts + each.secondary_opts)}


@each_page
def test_each_command_and_option_that_is_mentioned_exists(page):
    for words in mentions(page):
        command = ROOT
        for word in words:
            if hasattr(command, "commands") and re.fullmatch(r"[a-z][a-z-]*", word):
                assert word in command.commands, words
                command = command.commands[word]
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= options_of(command), words
    known = options_of(ROOT).union(*(options_of(command) for _, command in every_command()))
    assert set(re.findall(r"`(--[a-z-]+)", prose(page))) <= known


@each_page
def test_each_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings}


def test_the_reference_lists_every_command():
    listed = (APP_ROOT / "docs" / "api.md").read_text(encoding="utf-8").splitlines()
    for path, _ in every_command():
        rows = [row for row in listed if f"`vvb {path[0]}" in row]
        assert any(re.search(rf"[ `]{path[-1]}[ `]", row) for row in rows), path


def test_every_page_with_commands_is_followed_by_a_test():
    tests = "".join(path.read_text("utf-8") for path in APP_ROOT.glob("tests/docs/test_*.py"))
    followed = set(re.findall(r'follow\(\s*"([\w.-]+)"', tests))
    assert {page.name for page in PAGES if commands(page)} <= followed
