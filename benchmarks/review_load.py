"""Fifty reviewers answering during a full-size import: `python -m benchmarks.review_load`.

Each posts one answer a second, from the moment the organiser presses Preview on the Import page
until the import has finished, three times over. The votes are simulated.
"""

import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.analysis_release import write_votes
from tests.made_up import evaluated_workspace, new_study
from tests.servers import Server, launch_chromium
from vvb_core.store.settings import new_key
from vvb_core.studies.record import load_history

REVIEWERS = 50
IMPORTS = 3
MOST_SECONDS = 300


def answer_until(stop, client, reviewer):
    """The id and the milliseconds to its receipt, for each answer."""
    cards = [q for image in reviewer.images for q in image.questions if q.kind == "card"]
    saves, due = {}, time.monotonic() + random.Random(reviewer.number).random()
    for card in islice(cycle(cards), MOST_SECONDS):
        if stop.wait(max(0, due - time.monotonic())):
            break
        due += 1
        entry = {"id": new_key(), "question": card.id, "answer": "holds"}
        started = time.perf_counter()
        outbox = {"reviewer": reviewer.key, "entries": [entry]}
        receipt = client.post(f"/review/{reviewer.key}/judgments", json=outbox).json()
        assert receipt["stored"] == [entry["id"]]
        saves[entry["id"]] = 1000 * (time.perf_counter() - started)
    return saves


def import_from_page(page, votes, name):
    page.get_by_role("textbox", name="Paths on the server").fill(str(votes))
    page.get_by_role("textbox", name="Name for the evaluation").fill(name)
    for label in ("Preview", "Import", "Import more"):
        page.get_by_role("button", name=label, exact=True).click(timeout=120_000)


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        votes = Path(scratch, "votes.json.gz")
        write_votes(votes, 1)
        workspace = evaluated_workspace(Path(scratch, "workspace"), 20)
        study = new_study(workspace, images=20, reviewers=REVIEWERS)
        with (
            Server("serve", "-w", workspace.folder) as server,
            ThreadPoolExecutor(REVIEWERS) as pool,
        ):
            page = launch_chromium(playwright).new_page()
            page.goto(server.link)
            page.goto(f"{server.url}/import")
            page.get_by_role("button", name="Preview").wait_for()
            clients = [httpx.Client(base_url=server.url, trust_env=False) for _ in study.reviewers]
            for client, reviewer in zip(clients, study.reviewers, strict=True):
                client.get(f"/r/{reviewer.token}")
            stop, started = threading.Event(), time.monotonic()
            answering = pool.map(answer_until, [stop] * REVIEWERS, clients, study.reviewers)
            try:
                for number in range(IMPORTS):
                    import_from_page(page, votes, f"import-{number}")
            finally:
                stop.set()
            seconds = time.monotonic() - started
            saves = {key: ms for each in answering for key, ms in each.items()}
        stored = {
            each.entry_id for given in load_history(workspace, study).values() for each in given
        }
        with workspace.results.read() as connection:
            samples = len(connection.table("samples"))
    times = list(saves.values())
    print(f"{IMPORTS} previews and imports in {seconds:.0f} s, leaving {samples:,} samples")
    print(f"{len(saves)} answers, {len(saves.keys() - stored)} lost")
    p95 = quantiles(times, n=20)[-1]
    print(f"Save: median {median(times):.0f} ms, p95 {p95:.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
