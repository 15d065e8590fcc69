import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import vvb_core
from tests.made_up import (
    HIGH,
    LOW,
    answer_all,
    evaluated_workspace,
    new_study,
    picture,
    write,
    write_votes,
)
from vvb_core.studies.management import close_study

ONE = "painter__tea__en_us__none"


def test_the_published_results_are_the_papers():
    table = vvb_core.profiles(published=True).set_index(["system", "method", "dimension"])
    assert table.loc[("mai26flash", "iae", "PDI"), "score"] == pytest.approx(-0.854406, abs=1e-6)
    assert set(table["source"]) == {"published"}
    assert len(vvb_core.shifts(published=True)) == 1512


def test_a_notebook_imports_votes_and_reads_their_profile(tmp_path):
    ends = [[HIGH], [HIGH], [LOW], [HIGH, LOW], []]
    votes = {f"g__s{number}__en_us__none": ([], each) for number, each in enumerate(ends)}
    vvb_core.import_files(tmp_path / "w", write_votes(tmp_path / "v.gz", votes), simulated=True)
    row = vvb_core.profiles(tmp_path / "w").query("method == 'iae' and dimension == 'PDI'").iloc[0]
    assert (row["score"], row["source"]) == ((2 - 1) / 4, "simulated")
    with pytest.raises(vvb_core.InputError, match="either a workspace or published"):
        vvb_core.profiles()


def test_reports_come_as_plain_data(tmp_path, built_demo):
    ratings = write(tmp_path / "r.csv", "item,rater,label\n1,a,yes\n1,b,yes\n2,a,yes\n2,b,no\n")
    assert vvb_core.agreement(ratings)["humans"]["pairwise_agreement"] == 0.5
    report = vvb_core.study_report(built_demo, "finished-example")
    assert list(report["references"]) == ["pooled", "sae", "iae"]


def test_the_command_line_starts_without_any_heavy_library():
    heavy = {"duckdb", "numpy", "pandas", "sqlalchemy", "streamlit", "scipy"}
    check = f"import sys, vvb_core.cli.main; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    """Two images; three reviewers accept only the cards for high power distance."""
    workspace = evaluated_workspace(
        tmp_path_factory.mktemp("api"), [ONE, f"{ONE}__seed{2**64 - 1}"]
    )
    for reviewer in new_study(workspace, dimensions=("PDI",)).reviewers:
        answer_all(workspace, reviewer, lambda _, q: "holds" if q.orientation == HIGH else "unsure")
    close_study(workspace, "pilot")
    return workspace.folder


def test_samples_come_with_their_seed_and_a_path_that_opens(studied):
    found = vvb_core.samples(studied)
    assert list(found.columns[:8]) == [
        *("sample_id", "system", "scenario_id", "language", "cue", "seed", "prompt", "path")
    ]
    assert found["seed"].tolist() == [pd.NA, 2**64 - 1]
    assert [Path(each).read_bytes() for each in found["path"]] == [picture(0), picture(1)]


def test_decisions_have_a_row_only_where_the_judge_knows(studied):
    everyone = vvb_core.decisions(studied)
    assert everyone.groupby("judge")["supported"].agg(["size", "sum"]).to_dict("index") == {
        "trial/sae": {"size": 24, "sum": 2},
        "trial/iae": {"size": 24, "sum": 0},
        "pilot": {"size": 4, "sum": 2},
    }
    people = vvb_core.decisions(studied, "pilot").query("sample_id == @ONE")
    assert people[["orientation", "supported"]].to_numpy().tolist() == [[HIGH, True], [LOW, False]]


def test_evidence_and_judgments_come_as_frames(studied):
    # Each image has four cards, with a verdict from each of three verifiers.
    evidence = vvb_core.evidence(studied)
    assert len(evidence) == 2 * 4 * 3
    assert set(evidence.query("method == 'iae'")["observation"]) == {
        *("stands above 0", "stands above 1")
    }
    cards = vvb_core.judgments(studied, "pilot").query("kind == 'card' and current")
    assert cards["answer"].value_counts().to_dict() == {"holds": 3 * 2 * 3, "unsure": 3 * 2}


def test_dir_lists_the_functions():
    assert {"samples", "decisions", "evidence", "judgments", "radar", "cdf"} <= set(dir(vvb_core))
    assert all(hasattr(vvb_core, name) for name in dir(vvb_core))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vvb_core.profiles(pd.DataFrame()), "workspace must be a path, .* DataFrame"),
        (lambda: vvb_core.profiles("w", judge=3), "judge must be text, or a list of texts"),
        (lambda: vvb_core.shifts("w", systems=["a", None]), "systems must be text, or a list"),
        (lambda: vvb_core.import_files("w", ["a", "b"]), "paths must be a path, .* list"),
        (lambda: vvb_core.radar("vvb-workspace"), "profiles must be a pandas DataFrame"),
        (lambda: vvb_core.study_report("w", "pilot", epsilon="0.1"), "epsilon must be a number"),
        (lambda: vvb_core.judgments("w", None), "study must be text"),
    ],
)
def test_a_wrong_type_gets_a_plain_error(call, message):
    with pytest.raises(vvb_core.InputError, match=message):
        call()


def test_a_missing_workspace_is_not_an_empty_frame(tmp_path):
    with pytest.raises(vvb_core.WorkspaceError, match="no workspace"):
        vvb_core.samples(tmp_path / "misspelt")


def test_frames_go_in_as_a_judge_and_as_ratings(tmp_path):
    for number, variant in enumerate(("plain", "varied")):
        write(tmp_path / "images" / variant / "tea.png", picture(number))
    folder, reading = tmp_path / "w", {"pattern": "{cue}/{scenario}.png", "fields": {"system": "g"}}
    vvb_core.import_files(folder, tmp_path / "images", baseline="varied", **reading)
    ids = vvb_core.samples(folder)["sample_id"].repeat(2)
    said = pd.DataFrame({"sample_id": ids, "orientation": [HIGH, LOW] * 2})
    vvb_core.import_judge(folder, said.assign(supported=[True, False, True, True]), "mine")
    # From both ends under "varied", which scores 0, to high alone under "plain".
    assert vvb_core.shifts(folder)["change"].dropna().tolist() == [1]

    ratings = pd.DataFrame(
        {"photo": [1, 1, 2, 2, 3, 3], "who": [*"ababab"], "said": [1, 1, 1, 0, 1, -99]}
    )
    columns = {"item_column": "photo", "rater_column": "who", "label_column": "said"}
    assert (
        vvb_core.agreement(ratings, missing=-99, **columns)["humans"]["pairwise_agreement"] == 0.5
    )
