import itertools
import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.made_up import evaluated_workspace, new_study
from tests.servers import Server, launch_chromium
from vvb_core.studies.record import load_study

PATIENCE_MS = 30_000
_STUDY_NUMBERS = itertools.count()


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error as error:
            stop = pytest.fail if os.environ.get("VVB_REQUIRE_BROWSER") else pytest.skip
            stop(f"Chromium cannot be started: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens pages at 1366 x 768, each in a browser profile of its own. A script error fails."""
    contexts, errors = [], []

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: errors.append(failure.error))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def demo_server(built_demo, tmp_path_factory):
    """One `vvb demo` for all the tests that only look."""
    cache = tmp_path_factory.mktemp("demo-server")
    shutil.copytree(built_demo, cache / built_demo.name)
    with Server("demo", env={"VVB_CACHE_DIR": cache}) as server:
        yield server


class Lab:
    """A served workspace in which each test makes studies of its own."""

    def __init__(self, workspace, server):
        self.workspace, self.server = workspace, server

    def study(self, **choices):
        self.name = f"study-{next(_STUDY_NUMBERS)}"
        return new_study(self.workspace, self.name, **choices)

    def link(self, reviewer=0):
        return f"{self.server.url}/r/{self.record.reviewers[reviewer].token}"

    @property
    def record(self):
        return load_study(self.workspace, self.name)

    def stored(self, reviewer=0):
        judgments = self.record.reviewers[reviewer].judgments
        return {question: each.answer for question, each in judgments.items() if each.answer}


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    workspace = evaluated_workspace(tmp_path_factory.mktemp("lab"), samples=14)
    with Server("serve", "-w", workspace.folder) as server:
        yield Lab(workspace, server)


@pytest.fixture
def lab_of(serve):
    """For a test that needs a workspace of its own."""
    return lambda workspace: Lab(workspace, serve("serve", "-w", workspace.folder))
