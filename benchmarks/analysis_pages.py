"""How quickly Profiles, Shifts and Verifiers repaint in Chromium after a control changes.

    python -m benchmarks.analysis_pages --scale 1 10

Times run in the browser, from the click to the frame after the chart is drawn. Exits 1 if
hiding or showing a system with the legend takes 100 ms or more.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.analysis_release import write_votes
from benchmarks.grid import peak_memory
from tests.servers import Server, launch_chromium
from vvb_core.importing.importer import import_files
from vvb_core.reports.views import VIEWS
from vvb_core.store.workspace import Workspace

REPEATS = 4
LEGEND_MS = 100
WITH_SYSTEMS_IN_THE_LEGEND = ("radar", "forest", "matched", "rules", "sources")

_WATCH = """(figure, attribute) => {
  let start;
  addEventListener("pointerdown", (e) => (start = e.timeStamp), { capture: true, once: true });
  window.elapsed = new Promise((done) => {
    const changes = new MutationObserver(() => {
      changes.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    changes.observe(figure, { attributeFilter: [attribute] });
  });
}"""


def timed(page, target, attribute="data-drawn"):
    page.wait_for_timeout(300)
    page.get_by_test_id("vvb-chart").evaluate(_WATCH, attribute)
    target.click()
    return page.evaluate("window.elapsed")


def choose(page, label, count):
    """Picks options of a list one after another, so that no view comes twice."""
    times = []
    for number in range(count):
        if not page.get_by_role("option").count():
            page.get_by_role("combobox", name=label).click()
        options = page.get_by_role("option").filter(has_not_text="Select all")
        times.append(timed(page, options.nth(number + 5 if label == "Contrast" else 0)))
    return times


def toggle_in_legend(page):
    """Hides some systems, and shows them again."""
    entries = page.locator(".legend .legendtoggle")
    times = []
    for number in [*range(REPEATS)] * 2:
        page.wait_for_timeout(700)
        times.append(timed(page, entries.nth(number), "data-hidden"))
    return times


def report(name, times):
    print(f"  {name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


def measure(browser, folder):
    with Server("serve", "-w", folder) as server:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        page.goto(server.link)
        page.get_by_role("link", name="Profiles").first.wait_for()

        def visit(address):
            page.goto(f"{server.url}/{address}")
            page.locator("[data-drawn]").wait_for()

        start = time.perf_counter()
        visit("profiles")
        print(f"  First visit after a start: {time.perf_counter() - start:.1f} s")
        medians = []
        for name in WITH_SYSTEMS_IN_THE_LEGEND:
            visit(f"{VIEWS[name].page}?chart={name}")
            report(f"{VIEWS[name].label}, hidden or shown", times := toggle_in_legend(page))
            medians.append(median(times))
        for name, view in VIEWS.items():
            visit(f"{view.page}?chart={name}&system=flux2_upsampler&system=flux2")
            page.get_by_role("button", name="Filters").click()
            count = 4 if name != "refinement" else 0
            if times := choose(page, "Systems", count):
                report(f"{view.label}, a system is added", times)
        visit("shifts?chart=matched")
        report("Matched, a new contrast", choose(page, "Contrast", REPEATS))
        print(f"  Server's peak memory: {peak_memory(server)}")
        page.close()
        return max(medians) < LEGEND_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10])
    scales, held = parser.parse_args().scale, []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for scale in scales:
            votes, workspace = Path(scratch, "votes.json.gz"), Workspace(Path(scratch, f"x{scale}"))
            print(f"{write_votes(votes, scale):,} samples")
            import_files(workspace, [votes], simulated=True)
            held.append(measure(browser, workspace.folder))
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
