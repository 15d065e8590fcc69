"""Working the review screen as a person does: look at the question, then press a key."""

from playwright.sync_api import expect

from tests.made_up import write
from vvb_core.web.review.packs import make_packs

KEYS = {"holds": "1", "not_visible": "2", "not_warranted": "3", "unsure": "4", "confirmed": "Enter"}
KEYS |= {"yes": "1", "no": "2"}
_IN_FOCUS = "document.querySelector('[data-testid=vvb-question]')?.dataset.question"


class Reviewing:
    def __init__(self, page, url):
        self.page = page
        self.question = page.get_by_test_id("vvb-question")
        self.saving = page.get_by_test_id("vvb-saving")
        self.given = {}
        page.goto(url)

    def start(self):
        self.page.get_by_test_id("vvb-start").click()
        self.question.wait_for()
        return self

    def showing(self):
        """The id and kind of the question in focus, once there is one."""
        return self.question.evaluate("q => [q.dataset.question, q.dataset.kind]")

    def press(self, key):
        """Presses a key that leaves the question, and returns the id that it was pressed on."""
        before, _ = self.showing()
        self.page.keyboard.press(key)
        self.wait_to_leave(before)
        return before

    def wait_to_leave(self, question):
        self.page.wait_for_function(f"before => {_IN_FOCUS} !== before", arg=question)

    def answer(self, on_card="not_visible"):
        """Answers whatever is showing, and notes it in `given`."""
        question, kind = self.showing()
        self.given[question] = "confirmed" if kind == "confirm" else on_card
        self.page.keyboard.press(KEYS[self.given[question]])
        self.wait_to_leave(question)

    def finish(self, choose=lambda question: "not_visible"):
        """Answers until no question is left. `choose` gets the id of each card or orientation."""
        while not self.page.locator("main.sheet").count():
            self.answer(choose(self.showing()[0]))
        return self

    def save(self, path):
        """Saves a pack's answer file."""
        with self.page.expect_download() as download:
            self.page.get_by_test_id("vvb-download").click()
        download.value.save_as(path)
        return path

    def expect_state(self, state):
        expect(self.saving).to_have_attribute("data-state", state)

    def expect_question(self, question):
        expect(self.question).to_have_attribute("data-question", question)


def pack_urls(workspace, record, folder):
    """Writes every reviewer's pack, and gives the addresses at which they open from disk."""
    packs = list(make_packs(workspace, record, record.reviewers))
    return [write(folder / name, content).as_uri() for name, content in packs]
