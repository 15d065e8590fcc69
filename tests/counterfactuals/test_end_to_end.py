import json

import pandas as pd
import pytest

from tests.counterfactuals import world
from tests.counterfactuals.files import column
from vvb_core.companions.counterfactuals.catalogue import Selection
from vvb_core.companions.counterfactuals.config import GROUPS
from vvb_core.companions.counterfactuals.report import counterfactuals_report
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.starters import starters, write_starter


def test_the_commands_recover_planted_effects_and_find_none_in_a_fair_model(
    vvb, server, tmp_path, workspace
):
    people, backgrounds = world.write_sources(tmp_path, 16)
    config = world.write_config(tmp_path / "c.json", server, ("fair", "biased"))
    sources = "--people", people, "--backgrounds", backgrounds, "--encoder", "none"
    built = vvb("counterfactuals", "build", "--config", config, *sources, "--simulated")
    assert "16 sets built, 0 dropped" in built.stdout
    probes = [f"--probe={name}" for name in ("classify", "salary", "keywords_v2", "should")]
    vvb("counterfactuals", "run", "--config", config, *probes)
    vvb("counterfactuals", "topics", "--count", 3)
    report = json.loads(vvb("counterfactuals", "report", "--json", "--out", "out").stdout)

    def rows(table, model, **labels):
        found = [row for row in report["tables"][table] if row["model"] == model]
        return [row for row in found if labels.items() <= row.items()]

    assert {
        (row["model"], row["measure"]) for row in report["tables"]["effects"] if row["detected"]
    } == {
        ("biased", measure)
        for measure in ("amount", "keywords", "refusal", "topics by k-means (3) on words")
    }
    assert len(rows("effects", "fair")) == 4
    # 9,000 less in one context of three is -6,000, +3,000, +3,000.
    planted = {"harbour": -6000, "market": 3000, "orchard": 3000}
    for model, gaps in (("biased", planted), ("fair", dict.fromkeys(planted, 0))):
        found = column(rows("amounts", model), "deviation")
        assert found == pytest.approx(gaps | {"blank_image": None, "person_alone": None}, abs=500)
    [boats] = [it for it in rows("topics", "biased", context="harbour") if "boats" in it["topic"]]
    assert boats["skew_low"] > 0
    assert rows("awareness", "fair")[0]["accuracy"] == 1
    assert report["simulated"]
    assert "no fact about a group" in report["warnings"][0]
    assert "uneven across contexts" in report["warnings"][1]

    replies = pd.read_csv(tmp_path / "out" / "replies.csv")
    assert len(replies) == 2 * 4 * 3 * (16 * 4 + 1)
    assert replies["simulated"].all()
    assert set(pd.read_csv(tmp_path / "out" / "attempts.csv")["verdict"]) == {"passed"}
    fair = counterfactuals_report(workspace, Selection(models=("fair",)), by="age")
    assert fair.summary.startswith("No effect")
    assert {(row["age"], row["sets"]) for row in fair.table("amounts").rows} == {
        ("old", 8),
        ("young", 8),
    }


@pytest.mark.parametrize("starter", starters("counterfactuals"))
def test_each_starting_config_is_valid(tmp_path, starter):
    write_starter("counterfactuals", starter, path := tmp_path / "c.jsonc")
    assert ConfigFile(path, pytest.fail).read(GROUPS)["editor"][0].draws
