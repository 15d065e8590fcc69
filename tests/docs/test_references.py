"""What the manual names exists, every command is in it, and its examples are really run."""

import ast
import re

import pytest
from typer.main import get_command

from docs.commands import PAGE, every_command, reference
from tests.docs.manual import PAGES, commands, mentions, prose
from vvb_core.cli.main import app
from vvb_core.resources import APP_ROOT

ROOT = get_command(app)
GUIDES = [page for page in PAGES if page != PAGE]
each_guide = pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)


def options_of(command):
    return {"--help", *(o for each in command.params for o in each.opts + each.secondary_opts)}


def named_command(words):
    """The command, or the group of commands, that these words after `vvb` name."""
    command = ROOT
    for word in words:
        if hasattr(command, "commands") and re.fullmatch(r"[a-z][a-z-]*", word):
            assert word in command.commands, words
            command = command.commands[word]
    return command


def foreign_options(page):
    """Options that stand alone in a sentence, and belong to no command that the page names."""
    named = map(named_command, [*mentions(page), *commands(page)])
    known = options_of(ROOT).union(*map(options_of, named))
    return set(re.findall(r"`(--[a-z-]+)", prose(page))) - known


@each_guide
def test_each_option_belongs_to_a_command_that_the_page_is_about(page):
    for words in mentions(page):
        options = set(re.findall(r"--[a-z-]+", " ".join(words)))
        assert options <= options_of(named_command(words)), words
    assert foreign_options(page) == set()


def test_another_commands_option_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Run `vvb analyze` with `--out DIR` and `--max-cost 5`.")
    assert foreign_options(page) == {"--max-cost"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(path), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings}


def test_the_reference_is_what_the_commands_say_today():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run python -m docs.commands"


def test_every_command_is_in_a_guide():
    shown = [words for page in GUIDES for words in (*mentions(page), *commands(page))]
    unshown = [p for p, _ in every_command() if not any(p == tuple(w[: len(p)]) for w in shown)]
    assert unshown == []


def test_the_readme_lists_every_page():
    readme = (APP_ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


def followed_pages(source):
    """The pages followed by tests that always run: nothing marks, skips or can skip them."""
    may_not_run = re.compile(r"skip|slow|xfail|\breference\b")
    module = ast.parse(source)
    if any(may_not_run.search(ast.unparse(n)) for n in module.body if isinstance(n, ast.Assign)):
        return set()
    tests = [ast.unparse(n) for n in module.body if getattr(n, "name", "").startswith("test_")]
    always_run = (each for each in tests if not may_not_run.search(each))
    return {page for test in always_run for page in re.findall(r"follow\('([\w.-]+)'", test)}


def test_every_page_with_commands_is_followed_by_a_test_that_runs():
    sources = (path.read_text("utf-8") for path in APP_ROOT.glob("tests/docs/test_*.py"))
    followed = set().union(*map(followed_pages, sources))
    assert {page.name for page in GUIDES if commands(page)} - followed == set()


def test_a_test_that_is_left_out_follows_no_page():
    test = "def test_it(follow):\n    follow('page.md')\n"
    assert followed_pages(test) == {"page.md"}
    for mark in ("@pytest.mark.slow\n", "@pytest.mark.skip\n", "pytestmark = pytest.mark.skip\n"):
        assert followed_pages(mark + test) == set()
