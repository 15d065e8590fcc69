import json
import re
from datetime import date

import pytest

from vvb_core.formats.json_with_comments import without_comments
from vvb_core.providers.starters import starters, write_starter
from vvb_core.resources import DATA

CATALOGUE = json.loads((DATA / "configs" / "models.json").read_text())
NAMES = {each["name"] for each in CATALOGUE["models"].values()}
COMMANDS = [path.name for path in (DATA / "configs").iterdir() if path.is_dir()]
A_HOSTED_MODEL = re.compile(r"\b(gpt-(\d|image)|gemini-(\d|nano)|muse-spark-\d)[\w.-]*")


@pytest.mark.parametrize(
    ("command", "starter"), [(each, name) for each in COMMANDS for name in starters(each)]
)
def test_a_starter_takes_its_hosted_models_from_the_dated_list(tmp_path, command, starter):
    write_starter(command, starter, commented := tmp_path / "c.jsonc")
    write_starter(command, starter, plain := tmp_path / "c.json")

    config = json.loads(plain.read_text())
    assert config == json.loads(without_comments(commented.read_text()))
    if starter not in ("local", "diffusers"):
        assert {each["model"] for each in config["models"].values()} <= NAMES
        assert str(date.fromisoformat(CATALOGUE["checked"])) in commented.read_text()


def test_no_other_file_of_the_starters_or_the_manual_names_a_hosted_model():
    files = [*DATA.glob("configs/*/*"), *DATA.parent.glob("docs/**/*.md")]
    files.append(DATA.parent / "README.md")
    found = [(path.name, A_HOSTED_MODEL.search(path.read_text("utf-8"))) for path in files]
    assert [(name, match[0]) for name, match in found if match] == []


def test_no_listed_model_is_shut_down_or_trains_on_its_inputs():
    retired = ("gpt-4.1", "gpt-image-1", "gemini-2.5")
    assert not [name for name in NAMES if name.startswith(retired) or "contributor" in name]
    assert "gpt-image-2" not in NAMES
