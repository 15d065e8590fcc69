"""Key to next question in Chromium: `python -m benchmarks.review_keys [link] [pack]`.

The time runs from the key's own timestamp to the first task after the frame that draws the next
question. Images are simulated: 1024 x 1024 JPEGs of noise. The first screen has 12 cards.
"""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.reviewing import Reviewing, pack_urls
from tests.made_up import HIGH, LOW, assessment, evaluated_workspace, new_study
from tests.servers import Server, launch_chromium
from vvb_core.store.pixels import encode

IMAGES = 20
LAPTOP = {"width": 1366, "height": 768}
CARDS = {
    end: [f"Someone leans over the table and points ({n})." for n in range(3)]
    for end in (HIGH, LOW)
}
KEYS_AN_IMAGE = 12 + 6

STOPWATCH = """() => {
  window.timings = [];
  const state = () => [
    document.querySelector('[data-testid=vvb-question]')?.dataset.question,
    document.querySelector('[data-testid=vvb-picture] img'),
  ];
  let pressed;
  addEventListener('keydown', (event) => (pressed = [event.timeStamp, ...state()]), true);
  new MutationObserver(() => {
    const [question, picture] = state();
    if (!pressed || !question || question === pressed[1]) return;
    const [at, , before] = pressed;
    pressed = null;
    const painted = new MessageChannel();
    painted.port1.onmessage = () => timings.push([performance.now() - at, picture !== before]);
    requestAnimationFrame(() => painted.port2.postMessage(null));
  }).observe(document.body, { childList: true, subtree: true });
}"""


def noise(_):
    bands = [Image.effect_noise((1024, 1024), 40) for _ in "RGB"]
    return encode(Image.merge("RGB", bands), "JPEG", quality=90)


def time_keys(page, url, rng):
    """For each key: the milliseconds, and whether it brought a new image."""
    Reviewing(page, url).start()
    page.evaluate(STOPWATCH)
    for number in range(IMAGES * KEYS_AN_IMAGE - 1):
        page.wait_for_timeout(rng.uniform(60, 110))
        page.keyboard.press("2" if number % KEYS_AN_IMAGE < 12 else "Enter")
    page.wait_for_timeout(200)
    timings = page.evaluate("timings")
    assert len(timings) == IMAGES * KEYS_AN_IMAGE - 1, "a key was ignored"
    return timings


def show(way, timings):
    for name, times in {
        "all keys": [ms for ms, _ in timings],
        "keys that bring a new image": [ms for ms, is_new in timings if is_new],
    }.items():
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        print(f"{way}, {name} ({len(times)}): median {median(times):.1f} ms, p95 {p95:.1f} ms")


def main():
    ways, rng = sys.argv[1:] or ["link", "pack"], random.Random(1)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, both = Path(name), {"sae": assessment(CARDS), "iae": assessment(CARDS)}
        workspace = evaluated_workspace(folder / "workspace", IMAGES, lambda _: both, noise)
        study = new_study(workspace, images=IMAGES, reviewers=1)
        new_page = partial(launch_chromium(playwright).new_page, viewport=LAPTOP)
        if "pack" in ways:
            (url,) = pack_urls(workspace, study, folder)
            print(f"Pack of {IMAGES} images: {(folder / 'R1.html').stat().st_size / 1e6:.1f} MB")
            with new_page() as page:
                show("Pack", time_keys(page, url, rng))
        if "link" in ways:
            with Server("serve", "-w", workspace.folder) as server, new_page() as page:
                show("Link", time_keys(page, f"{server.url}/r/{study.reviewers[0].token}", rng))


if __name__ == "__main__":
    main()
