import subprocess
import sys

import pytest

import vvb_core
from tests.made_up import HIGH, LOW, write, write_votes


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
