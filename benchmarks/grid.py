"""How quickly the grid answers in Chromium, at the paper's size and at multiples of it.

python -m benchmarks.grid --scale 1 10 --keep FOLDER

Medians, timed in the browser from the click or key: to the frame after the result is drawn, and to
the frame after the images on screen have loaded. Opened evidence shows the thumbnail until its
large image is there. Memory is read from /proc, so it is shown on Linux only.
"""

import argparse
import re
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.grid_workspace import build_workspace
from tests.servers import Server, launch_chromium
from vvb_core.benchmark.conditions import SHARED_CONDITIONS
from vvb_core.benchmark.systems import PAPER_SYSTEMS
from vvb_core.store.search_index import build_index, delete_indexes
from vvb_core.store.workspace import Workspace

REPEATS = 15
SIX_BY_SIX = "&".join(
    [
        *(f"system={system}" for system in list(PAPER_SYSTEMS)[:6]),
        *(f"condition={condition.key}" for condition in SHARED_CONDITIONS),
    ]
)
SEARCHES = (
    ("a word", ["teacher", "12345", "prize", "999", "neighbour"]),
    ("a phrase", [f"at table {number}" for number in range(11, 16)]),
    (
        "a phrase that every sample has",
        ["others look", "the others", "while the", "others look on"],
    ),
)

_WATCH = """(grid, id) => {
  const part = grid.querySelector(`#${id}`);
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  let start;
  for (const kind of ["click", "keydown"]) {
    addEventListener(kind, (event) => (start ??= event.timeStamp), { capture: true, once: true });
  }
  window.elapsed = new Promise((done) => {
    const changes = new MutationObserver(async () => {
      changes.disconnect();
      await frame();
      const drawn = performance.now() - start;
      const images = [...part.querySelectorAll("img")].filter((image) => {
        const box = image.getBoundingClientRect();
        return box.width > 0 && box.top < innerHeight && box.left < innerWidth;
      });
      const loading = images.filter((image) => !image.complete);
      await Promise.all(loading.map((image) => new Promise((loaded) => (image.onload = loaded))));
      if (loading.length) await frame();
      done([drawn, performance.now() - start, images.length]);
    });
    changes.observe(part, { childList: true });
  });
}"""


def timed(page, part, act):
    page.wait_for_timeout(800)
    page.get_by_test_id("vvb-grid").evaluate(_WATCH, part)
    act()
    return page.evaluate("window.elapsed")


def filter_changes(page):
    page.get_by_role("button", name="Filters").click()
    box = page.get_by_text("Judges disagree")
    times = [timed(page, "scroller", box.click) for _ in range(REPEATS + 1)]
    page.keyboard.press("Escape")
    return times


def state_changes(page):
    count = page.locator("[data-filter=first_only]")
    return [timed(page, "scroller", count.click) for _ in range(REPEATS + 1)]


def page_turns(page):
    """Every page is new to the browser. A tall window has a whole 6 x 6 table on screen."""
    page.set_viewport_size({"width": 1366, "height": 1500})
    turn = page.get_by_role("button", name="Next page")
    times = [timed(page, "scroller", turn.click) for _ in range(REPEATS)]
    page.set_viewport_size({"width": 1366, "height": 768})
    return times


def evidence_openings(page, *, rests=True):
    """Each image is opened for the first time, so the server also encodes its large version."""
    times = []
    for number in range(REPEATS):
        tile = page.locator(".vvb-open").nth(number if rests else REPEATS + number)
        if rests:
            tile.hover()
        times.append(timed(page, "viewer-body", tile.click))
        page.keyboard.press("Escape")
    return times


def searches(page, phrases):
    box, times = page.get_by_role("textbox", name="Search"), []
    for phrase in phrases:
        box.fill(phrase)
        times.append(timed(page, "scroller", lambda: box.press("Enter")))
    return times


def peak_memory(server):
    status = Path(f"/proc/{server.process.pid}/status")
    found = status.exists() and re.search(r"VmHWM:\s+(\d+)", status.read_text())
    return f"{int(found[1]) / 1024:.0f} MiB" if found else "unknown"


def measure(browser, folder):
    start = time.perf_counter()
    delete_indexes(Workspace(folder))
    build_index(Workspace(folder))
    print(f"The search index was made in {time.perf_counter() - start:.0f} s")
    with Server("serve", "-w", folder) as server:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        page.goto(server.link)
        page.get_by_role("link", name="Image grid").first.wait_for()
        start = time.perf_counter()
        page.goto(f"{server.url}/grid")
        page.locator(".vvb-tile").first.wait_for()
        print(page.locator("#summary").inner_text())
        print(f"  First visit after a start: {time.perf_counter() - start:.1f} s")
        for name, query, run in (
            ("Filter change, in the filters", "", filter_changes),
            ("Filter change, on a count", "", state_changes),
            ("6 x 6 grid, cached thumbnails", SIX_BY_SIX, page_turns),
            ("Evidence opens, after the pointer rests on it", "", evidence_openings),
            ("Evidence opens, on a sudden click", "", partial(evidence_openings, rests=False)),
            *((f"New search, {kind}", "", partial(searches, phrases=p)) for kind, p in SEARCHES),
        ):
            page.goto(f"{server.url}/grid?{query}")
            page.locator(".vvb-tile").first.wait_for()
            drawn, loaded, images = zip(*run(page), strict=True)
            print(
                f"  {name}: drawn in {median(drawn):.0f} ms, with {min(images)} images in "
                f"{median(loaded):.0f} ms (slowest {max(loaded):.0f})",
                flush=True,
            )
        print(f"  Server's peak memory: {peak_memory(server)}")
        page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--keep", type=Path, help="Keep the workspaces here, and reuse them.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for scale in arguments.scale:
            folder = (arguments.keep or Path(scratch)) / f"x{scale}"
            if not (folder / "results.revision").exists():
                build_workspace(folder, scale)
            measure(browser, folder)


if __name__ == "__main__":
    main()
