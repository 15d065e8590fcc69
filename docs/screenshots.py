"""Takes the README's screenshots from a fresh demo: `python -m docs.screenshots`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.reviewing import Reviewing
from tests.servers import Server, launch_chromium
from vvb_core.demo.workspace import OPEN_STUDY
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study

IMAGES = Path(__file__).with_name("images")
PAGES = {"profiles": "[data-drawn]", "grid": ".vvb-tile img", "agreement": "[data-drawn]"}


def save(page, name):
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)
    Image.open(io.BytesIO(page.screenshot())).save(IMAGES / f"{name}.webp", quality=90)


def main():
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as cache,
        Server("demo", env={"VVB_CACHE_DIR": cache}) as server,
        sync_playwright() as playwright,
    ):
        page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
        for name, drawn in PAGES.items():
            page.goto(f"{server.url}/{name}")
            page.locator(drawn).first.wait_for()
            save(page, name)
        study = load_study(Workspace(next(Path(cache).glob("demo-*"))), OPEN_STUDY)
        reviewer = Reviewing(page, f"{server.url}/join/{study.open_token}").start()
        page.get_by_test_id("vvb-skip-practice").click()
        page.get_by_test_id("vvb-begin").click()
        while reviewer.showing() and page.locator(".question.card").count() < 4:
            reviewer.answer()
        save(page, "review")


if __name__ == "__main__":
    main()
