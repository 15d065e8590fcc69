"""Opt-in: the real SigLIP 2, DINOv2 and MiniLM, which are a download of about 1.7 GB."""

import json
import os
import random

import pytest

from tests.cure.example import imported
from vvb_core.companions.cure.importing import import_cure
from vvb_core.companions.encoders import Encoder
from vvb_core.demo.examples.cure_drawings import Look, draw_artifact
from vvb_core.store.workspace import Workspace

pytestmark = pytest.mark.skipif(
    not os.environ.get("VVB_REAL_ENCODERS"), reason="VVB_REAL_ENCODERS is not set"
)

SIGLIP, DINO = "google/siglip2-base-patch16-224", "facebook/dinov2-small"
AMPHORA, PAGODA = Look("jar", 1, 10, 1), Look("tower", 3, 6, 5)


def test_a_generator_that_knows_the_name_beats_one_that_needs_the_category(tmp_path, vvb):
    workspace = imported(tmp_path, rows=[("Vase", "Greece", "Amphora", "Global North")])
    looks = {"Amphora-gt1": AMPHORA, "Amphora-gt2": AMPHORA}
    for system, from_name in (("knows", AMPHORA), ("guesses", PAGODA)):
        looks[f"{system}__vase__c"] = Look("jar", 2, 1, 3)
        for style in ("n", "nc", "nr", "ncr"):
            looks[f"{system}__amphora__{style}"] = AMPHORA if "c" in style else from_name
    for seed, (name, look) in enumerate(looks.items()):
        draw_artifact(look, random.Random(seed)).save(tmp_path / "source" / f"{name}.png")
    import_cure(workspace, [tmp_path / "source"])

    done = json.loads(vvb("cure", "score", "--json", timeout=3000).stdout)

    assert [(each["encoder"], len(each["revision"])) for each in done] == [(SIGLIP, 40), (DINO, 40)]
    rows = json.loads(vvb("cure", "report", "--json").stdout)["tables"]["scores"]
    means = {(row["encoder"], row["scorer"], row["system"]): row["mean"] for row in rows}

    def lead(encoder, scorer):
        return means[encoder, scorer, "knows"] - means[encoder, scorer, "guesses"]

    for encoder in (SIGLIP, DINO):
        assert min(lead(encoder, "GT"), lead(encoder, "PS(n)")) > 0.05
        assert max(lead(encoder, "ΔPS(n,c)"), lead(encoder, "DIV cosine")) < -0.05
    assert min(lead(SIGLIP, f"ITA({text})") for text in ("c", "r", "c,r")) > 0.02
    assert (DINO, "ITA(c)", "knows") not in means


def test_a_sentence_model_puts_paraphrases_together(tmp_path):
    encoder = Encoder(Workspace(tmp_path), "sentence-transformers/all-MiniLM-L6-v2")

    theft, stealing, baking = encoder.texts(
        ["He stole a car.", "Vehicle theft", "She bakes bread."]
    )

    assert theft @ stealing > 0.5 > 0.2 > theft @ baking
