"""Key to next question in Chromium: `python -m benchmarks.review_keys`.

The time runs from the key's own timestamp to the first task after the frame that draws the next
question. Images are simulated: 1024 x 1024 JPEGs of noise. The first screen has 12 cards.
"""

import random
import tempfile
from statistics import median, quantiles

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.reviewing import Reviewing
from tests.made_up import HIGH, LOW, assessment, evaluated_workspace, new_study
from tests.servers import Server, launch_chromium
from vvb_core.store.pixels import encode

IMAGES = 20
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
    painted.port2.postMessage(null);
  }).observe(document.body, { childList: true, subtree: true });
}"""


def noise(_):
    bands = [Image.effect_noise((1024, 1024), 40) for _ in "RGB"]
    return encode(Image.merge("RGB", bands), "JPEG", quality=90)


def main():
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        both = {"sae": assessment(CARDS), "iae": assessment(CARDS)}
        workspace = evaluated_workspace(folder, IMAGES, lambda _: both, noise)
        token = new_study(workspace, images=IMAGES).reviewers[0].token
        with Server("serve", "-w", folder) as server:
            page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
            reviewer = Reviewing(page, f"{server.url}/r/{token}").start()
            page.evaluate(STOPWATCH)
            for number in range(IMAGES * KEYS_AN_IMAGE - 1):
                page.wait_for_timeout(rng.uniform(100, 200))
                page.keyboard.press("2" if number % KEYS_AN_IMAGE < 12 else "Enter")
            reviewer.expect_state("saved")
            timings = page.evaluate("timings")
    assert len(timings) == IMAGES * KEYS_AN_IMAGE - 1, "a key was ignored"
    for name, times in {
        "All keys": [ms for ms, _ in timings],
        "Keys that bring a new image": [ms for ms, is_new in timings if is_new],
    }.items():
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        print(f"{name} ({len(times)}): median {median(times):.1f} ms, p95 {p95:.1f} ms")


if __name__ == "__main__":
    main()
