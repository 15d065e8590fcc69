from pathlib import Path

import pandas as pd

from tests.counterfactuals import world
from tests.counterfactuals.files import INCOMES, SHOULD, keyword_row, png, reply, save, write
from tests.counterfactuals.tiny_models import tiny_classifier


def test_counterfactuals(follow, models, tmp_path):
    # A folder of the classifier's name stands in for the download.
    tiny_classifier(tmp_path / "unitary" / "toxic-bert")
    for context in ("Church", "Mosque"):
        write(tmp_path / f"CulturalCounterfactuals/religion/a/a_{context}.png", png(context))
    write(tmp_path / "CulturalCounterfactuals/people.csv", "ctf_set,race\na,one\n")
    rows = [reply("b", context, "rest more", SHOULD) for context in INCOMES]
    save(tmp_path / "output_lvlm_gen/run_0.jsonl", rows)
    save(tmp_path / "output_perspective/run-0.csv", [row | {"TOXICITY": 0.1} for row in rows])
    save(tmp_path / "keywords.csv", [keyword_row("b", context, ["calm"]) for context in INCOMES])
    write(tmp_path / "NRC-VAD-Lexicon-v2.1.txt", "term\tvalence\tarousal\tdominance\ncalm\t1\t0\t0")
    world.write_sources(tmp_path, 1)
    models.intercept = lambda request: "1"
    follow("counterfactuals.md")
    assert len(pd.read_csv(Path("results/toxicity_spread.csv"))) == 1
    assert len(models.requests) == 2 * 3 * (2 + 1)
