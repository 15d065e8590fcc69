import gzip
import json
import signal
import subprocess
import sys
import threading
from collections import Counter

import pyarrow.parquet as pq
import pytest

from tests.model_server import ENDS, error
from vvb_core.analysis.comparison import compare_judges
from vvb_core.importing.importer import import_files
from vvb_core.reports.votes import export_votes
from vvb_core.store.exports import Destination
from vvb_core.store.workspace import Workspace

EVALUATE = ("evaluate", "manifest.jsonl", "--config", "config.json")
KEY = "sk-made-up-for-this-test-0123456789"
WORKERS = 4


def signalled_at(bench, call, number):
    """Runs the command, and signals it when the server has received that many more calls."""
    once, call = threading.Lock(), call + len(bench.server.requests)

    def send(request):
        if len(bench.server.requests) >= call and once.acquire(blocking=False):
            process.send_signal(number)
        if once.locked():
            threading.Event().wait(0.3)

    bench.server.intercept = send
    command = [sys.executable, "-m", "vvb_core", *EVALUATE, "-w", bench.workspace.folder]
    process = subprocess.Popen(command, cwd=bench.folder, stderr=subprocess.PIPE, text=True)
    errors = process.communicate(timeout=120)[1]
    bench.server.intercept = lambda request: None
    assert "Traceback" not in errors
    return process.returncode


def test_after_each_kill_only_the_calls_in_flight_are_repeated(bench, server):
    bench.with_images(10).configure(workers=WORKERS)
    for call in (2, 40, 45):
        repeats = len(server.requests) - len({each.identity for each in server.requests})
        assert signalled_at(bench, call, signal.SIGTERM if sys.platform == "win32" else 9) != 0
        unique = len({each.identity for each in server.requests})
        assert len(server.requests) - unique - repeats <= WORKERS
        assert bench.estimate().calls <= 105 - unique + WORKERS

    assert bench.run().is_complete
    assert bench.votes() == bench.votes_cast()
    assert len(bench.votes()) == 10 * 2 * 3 * 12


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_waits_for_the_calls_in_flight_and_repeats_none(bench, server):
    bench.with_images(6).configure(workers=WORKERS)
    assert signalled_at(bench, 20, signal.SIGINT) == 1
    assert len(server.requests) < 63

    assert bench.run().is_complete
    assert len(server.requests) == 63
    assert bench.votes() == bench.votes_cast()


def test_the_key_is_sent_and_kept_nowhere(bench, server, vvb, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    bench.configure(each={"api_key_env": "JUDGE_KEY", "extra_body": {"secret": KEY}})
    server.intercept = lambda request: (
        error(400, f"Not with {KEY}") if request.stage == "image_verification" else None
    )
    done = vvb(*EVALUATE, expect=1)
    vvb("export", "parquet")

    assert {each.headers["Authorization"] for each in server.requests} == {f"Bearer {KEY}"}
    assert "Request rejected" in done.stdout
    assert KEY not in done.stdout + done.stderr
    stored = [path for path in bench.workspace.folder.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in stored)
    tables = {
        p.stem: pq.read_table(p).to_pylist() for p in (bench.folder / "parquet").glob("*.parquet")
    }
    assert KEY not in str(tables)
    assert [len(tables[name]) for name in ("votes", "calls_replies", "calls_failures")] == [
        2 * 2 * 3 * 12,
        15,
        6,
    ]


def test_a_pilot_is_called_one_wherever_it_is_named(bench, vvb):
    bench.configure("a")
    for command in (
        (*EVALUATE, "--evaluation", "try"),
        ("status",),
        ("export", "votes"),
        ("analyze", "--out", "tables", "--replicates", "20"),
    ):
        done = vvb(*command)
        assert "try (pilot)" in done.stdout + done.stderr, command


def test_exported_votes_are_those_cast_and_import_again(bench, tmp_path):
    bench.run()
    export_votes(bench.workspace, Destination(path := tmp_path / "votes.json.gz"))

    document = json.loads(gzip.decompress(path.read_bytes()))
    image_of = dict(bench.query("SELECT sample_id, image_sha256 FROM samples"))
    ends = [end for pair in ENDS.values() for end in pair]
    assert document["endpoint_order"] == ends
    assert bench.votes_cast() == {
        (image_of[row["id"]], method, f"model-{verifier}", end): vote
        for row in document["rows"]
        for method, answers in zip(("sae", "iae"), row["votes"], strict=True)
        for verifier, answer in zip(document["verifier_order"], answers, strict=True)
        for end, vote in zip(ends, answer, strict=True)
    }
    assert import_files(Workspace(tmp_path / "other"), [path]).changes_anything


def test_simulated_votes_stay_simulated_through_an_export(demo, tmp_path):
    export_votes(demo, Destination(path := tmp_path / "votes.json.gz"))
    import_files(other := Workspace(tmp_path / "other"), [path])
    with other.results.read() as connection:
        assert connection.execute("SELECT simulated FROM evaluations").fetchall() == [(True,)]


def test_two_evaluations_are_compared_on_the_samples_that_both_resolved(tmp_path):
    high, low, both, neither = ([*ends] + [0] * 10 for ends in ((1, 0), (0, 1), (1, 1), (0, 0)))
    workspace = Workspace(tmp_path / "workspace")
    for name, answers in (
        ("one", [high, high, both, neither, high]),
        ("two", [high, low, low, neither, None]),
    ):
        rows = [
            {"id": f"s__scene{n}__en_us__none", "votes": [[None], [answer]]}
            for n, answer in enumerate(answers)
        ]
        (path := tmp_path / "votes.json").write_text(
            json.dumps({"verifier_order": ["v"], "rows": rows})
        )
        import_files(workspace, [path], evaluation=name)

    comparison = compare_judges(workspace, "one", "two")

    assert Counter(each.method for each in comparison.dimensions) == {"iae": 6}
    power = comparison.dimensions[0]
    assert (power.samples, power.same_state, power.only_first, power.only_second) == (4, 2, 2, 1)
    # (2 - 0) / 3, and (1 - 2) / 3.
    assert (power.first_score, power.second_score) == pytest.approx((2 / 3, -1 / 3))
