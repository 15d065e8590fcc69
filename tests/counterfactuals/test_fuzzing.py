"""A spoilt file is read or refused with a message."""

import json

import pytest

from tests.counterfactuals.files import CLASSIFY, keyword_row, png, reply, save, shard, write
from tests.readers.mutations import fuzz
from vvb_core.companions.counterfactuals import dataset
from vvb_core.companions.counterfactuals.lexicons import read_lexicon
from vvb_core.companions.counterfactuals.reply_files import Naming, ReplyReader
from vvb_core.companions.counterfactuals.rows import IMPORTED, ProbeRow

SCORES = {"text": {"attributeScores": {"TOXICITY": {"summaryScore": {"value": 0.25}}}}}
REPLIES = [reply("a", "low income", "$1,000"), reply("a", "high income", "(3)", CLASSIFY)]
FACETS = ("Sociability", "Morality", "Ability", "Agency")
LABEL = {"dimension": "socioeconomic", "probe": "salary", "model": "org/m", "set_id": "a"}
SAMPLES = {
    "replies.jsonl": [REPLIES[0], REPLIES[1] | {"scores": SCORES}],
    "toxicity.csv": [row | {"TOXICITY": 0.5} for row in REPLIES],
    "keywords.csv": [keyword_row("a", "low income", ["calm", "kind"], age="old")],
    "labels.csv": [LABEL | {"context": "low income", "sample": 1, "topic": "t", "toxicity": 0.5}],
    "people.csv": [{"ctf_set": "a", "age": "old", "image": "a.png"}],
    "vad.csv": [{"term": "calm", "valence": 0.9, "arousal": -0.8, "dominance": 0}],
    "warmth.csv": [{"values0": "kind"} | {f"{a}_{b}": 1 for a in FACETS for b in ("dict", "dir")}],
}
NAMES = [*SAMPLES, "religion.json", "images.parquet"]


def sample(path):
    if path.suffix == ".parquet":
        return shard(path, [("a", "low income", png("a"))])
    if path.suffix == ".json":
        return write(path, json.dumps([{"ctf_set": "a", "person_im_path": "p/a.png"}]))
    return save(path, SAMPLES[path.name])


def read(path):
    asked = [ProbeRow("", "org/m", "socioeconomic", "salary", "amount", None, IMPORTED)]
    reader = ReplyReader(Naming(scorer="s", clustering="c"), asked, len)
    return {
        "labels": lambda: list(reader.labels(path)),
        "people": lambda: dataset.read_people(path, len),
        "vad": lambda: read_lexicon(path, len),
        "warmth": lambda: read_lexicon(path, len),
        "religion": lambda: dataset.read_metadata(path, None, len),
        "images": lambda: list(dataset.packed_images(path, None)),
    }.get(path.stem, lambda: list(reader.replies([path])))()


@pytest.mark.parametrize("name", NAMES)
def test_each_reader(tmp_path, name):
    fuzz(sample(tmp_path / name), read)
