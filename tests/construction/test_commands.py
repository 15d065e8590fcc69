import json

from tests.made_up import write
from vvb_core.construction.steps import read_config
from vvb_core.providers.starters import starters, write_starter


def test_every_starting_config_has_the_roles_of_all_three_steps(tmp_path):
    notices = []
    for name in starters("scenarios"):
        write_starter("scenarios", name, path := tmp_path / name)
        groups = ("writer", "screeners", "translator")
        assert [len(read_config(path, each, notices.append).roles) for each in groups] == [1, 2, 1]
    assert (starters("scenarios")[0], notices) == ("openai", [])


def test_scenarios_are_loaded_added_edited_selected_and_exported(vvb, tmp_path):
    assert "model-written, and not the paper's" in vvb("scenarios", "starter").stdout
    write(tmp_path / "my table.csv", "dimension,scenario\nIDV,a cook\n")
    assert "mine_idv_0001" in vvb("scenarios", "add", "my table.csv", "--name", "mine").stdout
    vvb(
        "scenarios",
        "edit",
        "mine_idv_0001",
        "--sentence",
        "a baker",
        "--translation",
        "zh-CN=师=傅",
    )
    assert "1 added, 60 dropped" in vvb("scenarios", "select", "--only", "mine_*").stdout
    (listed,) = json.loads(vvb("scenarios", "list", "--selected", "--json").stdout)
    assert (listed["scenario_id"], listed["translations"]) == (
        "mine_idv_0001-v2",
        {"zh_cn": "师=傅"},
    )
    assert "Without all 14 prompts: 1." in vvb("scenarios", "export").stderr
    assert len((tmp_path / "scenarios.jsonl").read_bytes().splitlines()) == 61


def test_a_bad_table_names_its_line_and_leaves_no_workspace(vvb, tmp_path):
    write(tmp_path / "t.csv", "dimension,scenario\nIDV,a cook\nIDV,?\n")
    assert "t.csv, line 3" in vvb("scenarios", "add", "t.csv", expect=2).stderr
    assert not (tmp_path / "vvb-workspace").exists()
