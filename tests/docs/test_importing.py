"""The guide to importing, followed with the files that it shows."""

import shlex
import shutil
from itertools import product

from tests.docs.manual import blocks, commands
from tests.made_up import HIGH, picture, write, write_votes
from tests.safekeeping.contents import contents
from vvb_core.resources import APP_ROOT

PAGE = APP_ROOT / "docs" / "importing.md"


def test_importing(follow, vvb, tmp_path):
    prompts, decisions = blocks(PAGE, "csv")
    write(tmp_path / "pictures" / "prompts.csv", prompts)
    write(tmp_path / "decisions.csv", decisions)
    cells = product(("flux", "sdxl"), ("neutral", "inclusive"), (1, 2))
    for number, (system, cue, scene) in enumerate(cells):
        write(tmp_path / "pictures" / system / cue / f"scene {scene}.png", picture(number))
    votes = {"mine__s1__en_us__none": ([HIGH], [])}
    shutil.copy(write_votes(tmp_path / "path" / "to" / "run" / "votes.json.gz", votes), tmp_path)

    proposed = shlex.split(vvb("import", "pictures", expect=2).stderr.splitlines()[-1])
    assert sorted(proposed) == sorted(commands(PAGE)[0][2:])
    follow("importing.md")
    stored = contents(tmp_path / "vvb-workspace")
    assert (len(stored["results.images"]), len(stored["results.judge_decisions"])) == (8, 2)
