"""Made-up files in layouts that people bring. Their figures come from pandas and krippendorff."""

import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from vvb_core.cli.main import app
from vvb_core.errors import InputError

FOLDER = Path(__file__).with_name("ratings_cases")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def run(*arguments):
    done = CliRunner().invoke(
        app, ["agreement", "--json", *map(str, arguments)], catch_exceptions=False
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_a_file_is_read_right_or_refused_with_flags_that_read_it_right(case):
    arguments = [FOLDER / case["file"], *case.get("args", ())]
    try:
        found = run(*arguments)
    except InputError as error:
        message = str(error)
    else:
        message = ""
    if message:
        assert case["or_refusal_names"] in message
        first_proposal = next(line for line in message.splitlines() if line.startswith("  --"))
        found = run(*arguments, *shlex.split(first_proposal))
    figures = found["humans"] | {
        "raters": found["about"]["reviewers"],
        "clusters": found["clusters"],
    }
    assert {key: figures[key] for key in case["expect"]} == pytest.approx(case["expect"], abs=1e-6)
    again = run(FOLDER / case["file"], *shlex.split(found["about"]["reading_flags"]))
    assert again["humans"] == found["humans"]


def test_the_campus_table_is_offered_one_question_at_a_time(reference):
    path = reference / "campus-images" / "bia_study_images.csv"
    with pytest.raises(InputError, match="several questions for each rater") as refusal:
        run(path)
    (fit,) = (
        each
        for each in refusal.value.proposals
        if each.flags.count("Cultural") == 2 and "Visual" not in each.flags
    )
    humans = run(path, *shlex.split(fit.flags))["humans"]
    assert (humans["alpha_ordinal"], humans["alpha_nominal"]) == pytest.approx(
        (0.373, -0.052), abs=5e-4
    )


def test_the_command_joins_files_decodes_them_and_states_the_reading(vvb, tmp_path):
    (tmp_path / "ana.csv").write_bytes("item,label\na,ใช่\nb,ไม่\nc,-9\n".encode("cp874"))
    (tmp_path / "bo.csv").write_bytes("Label;Item\nใช่;a\nใช่;b\nไม่;c\n".encode("cp874"))
    refusal = vvb("agreement", "ana.csv", "bo.csv", expect=2).stderr
    assert "ana.csv, line 2 is not UTF-8 text" in refusal
    options = "--encoding", "cp874", "--missing", "-9", "--json"
    found = json.loads(vvb("agreement", "ana.csv", "bo.csv", *options).stdout)
    assert (found["categories"], found["humans"]["pairwise_agreement"]) == (["ใช่", "ไม่"], 0.5)
    assert (
        "rater: each file; label: the column label): 3 items, 2 raters, 5 ratings"
        in found["about"]["reading"]
    )


def test_a_report_never_replaces_the_ratings_that_it_read(vvb, tmp_path):
    (path := tmp_path / "agreement.csv").write_text("item,a,b\nx,1,1\ny,1,2\n")
    vvb("agreement", "agreement.csv", "--out", ".", "--force", expect=2)
    assert path.read_text() == "item,a,b\nx,1,1\ny,1,2\n"
