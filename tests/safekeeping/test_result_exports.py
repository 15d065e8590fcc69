"""`vvb export votes` and `vvb export parquet`."""

import gzip
import json

import pyarrow.parquet as pq

from tests.made_up import write
from tests.safekeeping.contents import contents
from vvb_core.store.scenario_log import Withdrawn, log
from vvb_core.store.systems import amend_system


def test_plain_export_votes_spares_the_users_file_and_can_be_repeated(vvb, workspace, tmp_path):
    own = write(tmp_path / "votes.json.gz", b"the authors' release")
    assert "--force" in vvb("export", "votes", expect=2).stderr
    assert own.read_bytes() == b"the authors' release"
    vvb("export", "votes", "--force")
    amend_system(workspace, "painter", name="The Painter")
    vvb("export", "votes")
    assert json.loads(gzip.decompress(own.read_bytes()))["system_names"] == {
        "painter": "The Painter"
    }


def test_no_export_replaces_a_database_or_a_backup(vvb, workspace, tmp_path):
    vvb("backup", "backup.zip")
    before = contents(workspace.folder), (tmp_path / "backup.zip").read_bytes()
    for out in ("vvb-workspace/studies.sqlite", "vvb-workspace/results.duckdb", "backup.zip"):
        for flags in ((), ("--force",)):
            assert out in vvb("export", "votes", *flags, "--out", out, expect=2).stderr
    assert (contents(workspace.folder), (tmp_path / "backup.zip").read_bytes()) == before


def test_retired_scenarios_are_exported_only_when_asked(vvb, workspace, tmp_path):
    log(workspace, Withdrawn("s001", withdrawn=True))
    amend_system(workspace, "painter", name="The Painter")
    for flags, samples in (((), 3), (("--include-retired",), 4)):
        vvb("export", "votes", "--out", "votes.json", *flags)
        vvb("export", "parquet", *flags)
        assert len(json.loads((tmp_path / "votes.json").read_text())["rows"]) == samples
        states, votes, scenarios = (
            pq.read_table(tmp_path / "parquet" / f"{name}.parquet")
            for name in ("states", "votes", "scenarios")
        )
        # 2 methods x 6 dimensions, and 2 methods x 3 verifiers x 12 orientations.
        assert (len(states), len(votes), len(scenarios)) == (12 * samples, 72 * samples, samples)
        assert set(states["system_name"].to_pylist()) == {"The Painter"}


def test_a_command_that_reads_a_missing_workspace_says_so_once(vvb, tmp_path):
    for command, code in (("systems list", 0), ("study links pilot", 2), ("export votes", 2)):
        said = vvb(*command.split(), "-w", "misspelt", expect=code).stderr
        assert said.count(f"There is no workspace in {tmp_path / 'misspelt'}") == 1
    assert list(tmp_path.iterdir()) == []


def test_backing_up_and_restoring_report_no_missing_workspace(vvb, workspace):
    for command in ("backup backup.zip", "backup backup.zip", "restore backup.zip -w copy"):
        assert "no workspace" not in vvb(*command.split()).stderr
