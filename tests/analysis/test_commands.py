import csv
import json
import os
import subprocess
import sys

import pytest

from tests.analysis.example import EN, EN_US, ZH, build, series
from vvb_core.analysis.evaluated import analyze
from vvb_core.errors import InputError
from vvb_core.reports.release_tables import write_release_tables
from vvb_core.store.exports import Destination
from vvb_core.store.systems import amend_system
from vvb_core.store.workspace import Workspace


def records(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_all_eight_tables_match_the_authors_row_by_row(vvb, reference, tmp_path):
    release = reference / "simulated-release"
    vvb("import", release / "votes.json.gz", "--simulated")
    assert "Simulated votes" in vvb("analyze", "--out", "out").stdout
    tables = sorted((release / "expected").glob("*.csv"))
    assert len(tables) == 8
    for table in tables:
        for ours, theirs in zip(
            records(tmp_path / "out" / table.name), records(table), strict=True
        ):
            assert list(ours) == list(theirs)
            for name in (name for name in theirs if ours[name] != theirs[name]):
                assert abs(float(ours[name]) - float(theirs[name])) < 1e-9, (table.name, theirs)


def test_a_run_with_a_failed_call_gives_each_method_its_own_counts(vvb, reference, tmp_path):
    vvb("import", reference / "sample-run" / "run")
    assert "SAE leaves out 1 sample of 8" in vvb("analyze", "--out", "out").stderr
    expected = records(reference / "sample-run" / "expected_counts.csv")
    ours = records(tmp_path / "out" / "profiles.csv")
    assert [{name: row[name] for name in expected[0]} for row in ours] == expected


def test_undefined_is_an_empty_cell_and_the_protocol_says_what_was_pooled(tmp_path):
    workspace = build(tmp_path / "w", series("模型", EN, "HL"), verifiers=("=1+1", "b", "c"))
    write_release_tables(analyze(workspace, replicates=50, seed=4), Destination(tmp_path))
    pdi, idv, *_ = records(tmp_path / "profiles.csv")
    assert (pdi["model"], pdi["method"], pdi["score"]) == ("模型", "scenario", "0.0")
    assert (idv["score"], idv["prevalence"], idv["ci_low"], idv["sim_low"]) == ("", "0.0", "", "")
    assert records(tmp_path / "verifier_diagnostics.csv")[0]["verifier"] == "'=1+1"
    assert (tmp_path / "refinement.csv").read_text().startswith("base_model,refined_model,")
    protocol = json.loads((tmp_path / "analysis_protocol.json").read_text())
    assert (protocol["source"], protocol["seed"], protocol["bootstrap_replicates"]) == (
        "real",
        4,
        50,
    )
    assert protocol["pooled_conditions"] == {"模型": [EN]}


@pytest.mark.parametrize(("other", "listed"), [([EN], False), ([EN_US, "th_th__us"], True)])
def test_thai_under_a_cue_is_tabulated_only_if_every_system_has_it(tmp_path, other, listed):
    samples = [s for c in (EN, EN_US, "th_th__us", "fr_fr__us") for s in series("a", c, "HL")]
    samples += [s for c in other for s in series("b", c, "HL")]
    write_release_tables(
        analyze(build(tmp_path / "w", samples), replicates=0), Destination(tmp_path)
    )
    ids = {row["id"] for row in records(tmp_path / "paired_effects.csv")}
    assert ("a__language__us__th_th-minus-en_us" in ids) == listed
    assert "a__language__us__fr_fr-minus-en_us" in ids


def test_the_seed_alone_decides_the_intervals(irregular, tmp_path):
    def tables(name, seed):
        analysis = analyze(irregular, replicates=100, seed=seed, always_bootstrap=True)
        paths = write_release_tables(analysis, Destination(tmp_path / name))
        return [path.read_bytes() for path in paths if path.suffix == ".csv"]

    assert tables("first", 1) == tables("again", 1) != tables("other", 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "--out", "out"], "holds no evaluation"),
        (["analyze", "--out", "out", "--seed", "-1"], "a seed of 0 or more"),
        (["findings", "--published", "--evaluation", "x"], "not both"),
        (["systems", "set", "a", "--control"], "There is no system a"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(vvb, tmp_path, arguments, message):
    assert message in vvb(*arguments, expect=2).stderr
    assert not list(tmp_path.iterdir())


def test_analyze_does_not_pay_for_pandas_or_plotly(irregular, tmp_path):
    command = ["-X", "importtime", "-m", "vvb_core", "analyze", "-w", irregular.folder]
    done = subprocess.run(
        [sys.executable, *command, "--out", tmp_path, "--always-bootstrap"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert imported & {"numpy", "pandas", "plotly", "scipy", "streamlit"} == {"numpy"}


def test_systems_are_declared_one_fact_at_a_time(vvb, tmp_path):
    build(tmp_path / "vvb-workspace", series("a", EN, "H") + series("b", EN, "L"))
    vvb("systems", "set", "a", "--name", "It's [A]", "--refines", "b")
    assert "It's [A]" in vvb("systems", "set", "a", "--control").stdout
    assert json.loads(vvb("systems", "list", "--json").stdout) == [
        {"id": "a", "name": "It's [A]", "is_control": True, "refines": "b"},
        {"id": "b", "name": "b", "is_control": False, "refines": None},
    ]
    assert amend_system(Workspace(tmp_path / "vvb-workspace"), "a", refines="").refines is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"refines": "wide2"}, "no system wide2"),
        ({"refines": "bare"}, "refine itself"),
        ({"refines": "refined"}, "refine itself"),
        ({"name": " "}, "one line"),
        ({"name": "wide"}, "already named"),
    ],
)
def test_impossible_declarations_are_refused(irregular, change, message):
    before = irregular.results.revision
    with pytest.raises(InputError, match=message):
        amend_system(irregular, "bare", **change)
    assert irregular.results.revision == before


def test_without_a_browser_the_export_keeps_the_data_and_says_what_to_install(
    vvb, tmp_path, monkeypatch
):
    build(tmp_path / "vvb-workspace", series("a", EN, "HL") + series("a", ZH, "HH"), simulated=True)
    monkeypatch.setitem(os.environ, "BROWSER_PATH", str(tmp_path / "no-browser"))
    assert "kaleido" in vvb("export", "figures", "--out", "out", expect=1).stderr
    rows = records(tmp_path / "out" / "shifts-cdf-iae.csv")
    assert (rows[0]["change"], rows[0]["source"]) == ("1.0", "Simulated votes, evaluation trial")
    page = (tmp_path / "out" / "figures.html").read_text(encoding="utf-8")
    assert "English to Chinese, no cue" in page
    assert "//" not in page.replace("// Draws", "")
    assert (tmp_path / "out" / "plotly.min.js").is_file()
