"""What version 0.1.0 stored is not paid for again, and gives the figures that it gave then.

`figures-0.1.0.json` was written by that version. It leaves out sentences and intervals, which
later versions may correct.
"""

import json
import shutil
from pathlib import Path

import pytest

import vvb_core
from tests.formats.released.__main__ import COMMANDS, write_inputs
from tests.safekeeping.contents import contents
from vvb_core.store.restore import restore
from vvb_core.store.workspace import Workspace

RELEASED = Path(__file__).with_name("released")
RECORDED = json.loads((RELEASED / "figures-0.1.0.json").read_text(encoding="utf-8"))


@pytest.fixture
def stored(tmp_path):
    restore(RELEASED / "calls1-results1-studies1.zip", restored := Workspace(tmp_path / "stored"))
    return restored.folder


def test_the_stored_replies_do_all_the_work_again_with_no_call(stored, tmp_path, vvb):
    before = contents(stored)
    (generated,) = before["results.generations"]
    base_url = json.loads(generated["settings"])["base_url"]
    write_inputs(tmp_path, lambda name: {"base_url": base_url, "model": name, "api_key_env": None})
    # Nothing but the replies and the image that one of them names: every step must find its own.
    empty = tmp_path / "vvb-workspace"
    shutil.copytree(stored / "image-store", empty / "image-store")
    shutil.copy(stored / "calls.sqlite", empty)

    for command in COMMANDS:
        vvb(*command.split(), *["--max-calls", "0"] * ("--config" in command))

    after = contents(empty)
    assert [row["call"] for row in after["calls.replies"]] == [
        row["call"] for row in before["calls.replies"]
    ]
    for table, column in {
        "scenarios": "sentence",
        "translations": "sentence",
        "screenings": "reasoning",
        "samples": "image_sha256",
    }.items():
        made = {row[column] for row in after[f"results.{table}"]}
        assert made <= {row[column] for row in before[f"results.{table}"]}, table
    assert [row["sample_id"] for row in after["results.samples"]] == [generated["sample_id"]]
    assert len(after["results.screenings"]) == len(before["results.screenings"])


def differences(then, now, path=""):
    """Where today's value is not the recorded one. Today's may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "missing"), f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{path}[{place}]")
    elif now != (pytest.approx(then) if isinstance(then, float) else then):
        yield path, then, now


def test_the_study_report_has_the_recorded_figures(stored):
    found = differences(RECORDED["report"], vvb_core.study_report(stored, "pilot"))
    # The study's two scenarios have one sentence, so they are now one cluster, and were two.
    assert {(path.rsplit(".", 1)[1], then, now) for path, then, now in found} <= {
        ("scenarios", 2, 1),
        ("clusters", 2, 1),
        ("differing_clusters", 2, 1),
        ("differing_clusters", 2, 0),
        ("cluster_sign_flip_exact_p", 0.5, 1),
    }


def test_the_profiles_have_the_recorded_counts_and_scores(stored):
    profiles = json.loads(vvb_core.profiles(stored).to_json(orient="records"))
    assert list(differences(RECORDED["profiles"], profiles)) == []
