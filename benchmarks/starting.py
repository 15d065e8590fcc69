"""How soon vvb answers: `python -m benchmarks.starting`.

`vvb demo` is timed from the start of its process until Chromium, already running but with an empty
cache, shows the home page's button. The first time includes drawing the demo.
"""

import tempfile
import time
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.analysis_speed import run
from tests.servers import Server, launch_chromium

RUNS = 5


def first_page(browser, cache):
    page, start = browser.new_page(), time.perf_counter()
    with Server("demo", env={"VVB_CACHE_DIR": cache}) as server:
        page.goto(server.link)
        page.wait_for_function("document.body.innerText.includes('Try reviewing')", polling=50)
        seconds = time.perf_counter() - start
    page.close()
    return seconds


def main():
    helped = [run("-m", "vvb_core", "--help").seconds for _ in range(3 * RUNS)]
    print(f"vvb --help: median {median(helped):.2f} s, slowest {max(helped):.2f} s")
    times = {"the first time": [], "after that": []}
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as cache:
                for each in times.values():
                    each.append(first_page(browser, cache))
    for name, each in times.items():
        print(f"vvb demo, {name}: median {median(each):.1f} s, slowest {max(each):.1f} s")


if __name__ == "__main__":
    main()
