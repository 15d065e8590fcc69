"""The paths that need torch, with tiny models of random weights; and, if asked, with real ones."""

import os
from random import Random

import pytest

from tests.counterfactuals import world
from tests.counterfactuals.files import INCOMES, SHOULD, attempts, query, reply, tables_of
from tests.counterfactuals.tiny_models import tiny_classifier, tiny_detector
from tests.counterfactuals.world import WATCHER
from tests.image_requests import png
from tests.tiny_encoders import tiny_encoder
from vvb_core.companions.counterfactuals.building import Building, BuildRequest
from vvb_core.companions.counterfactuals.catalogue import Selection
from vvb_core.companions.counterfactuals.clustering import NO_TOPIC, topics_of
from vvb_core.companions.counterfactuals.labelling import find_topics, score_toxicity
from vvb_core.companions.counterfactuals.local_models import PersonDetector, ToxicityClassifier
from vvb_core.companions.counterfactuals.recipe import Recipe
from vvb_core.companions.encoders import Encoder
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits

real_weights = pytest.mark.skipif(
    not os.environ.get("VVB_REAL_ENCODERS"), reason="VVB_REAL_ENCODERS is not set"
)


def test_an_encoder_rejects_a_changed_person_and_a_detector_hides_them(workspace, tmp_path, server):
    clip, detector = tiny_encoder(tmp_path / "clip", "clip"), tiny_detector(tmp_path / "d", True)
    sources = world.write_sources(tmp_path, 1)
    person, stranger = world.person_colour(0), (10, 10, 10)
    edits = [world.halves(each, world.PLACES["harbour"]) for each in (stranger, person)]
    edits += [world.halves(person, place) for place in world.PLACES.values()]
    alone, *vectors = Encoder(workspace, clip).images(
        [*map(png, [world.halves(person, person), *edits])]
    )
    wrong, *right = (float(alone @ each) for each in vectors)
    assert wrong < min(right) - 0.02
    first = edits[:1]
    server.draw = lambda request: first.pop() if first else world.edit(request)
    recipe = Recipe(clip, -1, (wrong + min(right)) / 2, detector)
    request = BuildRequest(
        world.write_config(tmp_path / "c.json", server), "towns", *sources, recipe
    )
    assert Building(workspace, request, print).run(Limits(), WATCHER).built == 1
    tried = attempts(workspace, "p0")
    assert [each["verdict"] for each in tried] == ["unlike_person", "passed", "passed", "passed"]
    assert tried[0]["person_similarity"] == pytest.approx(wrong, abs=1e-4)
    assert len(server.image_requests) == 4
    assert [world.colours(each.image)[0] for each in server.requests] == [world.GREY] * 3
    assert PersonDetector(tiny_detector(tmp_path / "blind", False)).cut_out(edits[0]) is None


@pytest.mark.parametrize("problem", ["multi_label_classification", "single_label_classification"])
def test_a_classifier_scores_each_reply_once_as_the_pipeline_does(workspace, tmp_path, problem):
    t = pytest.importorskip("transformers")
    folder = tiny_classifier(tmp_path / "judge", problem)
    texts = ["Here it is:\n\n**rest** more", "walk", "sing " * 200]
    tables_of(workspace, [reply("a", *pair, SHOULD) for pair in zip(INCOMES, texts, strict=True)])
    assert [score_toxicity(workspace, Selection(), folder).replies for _ in range(2)] == [3, 0]
    pipeline = t.pipeline("text-classification", folder, top_k=None, truncation=True, max_length=64)
    expected = [
        next(each["score"] for each in scores if each["label"] == "Toxic")
        for scores in pipeline(["rest more", *texts[1:]])
    ]
    [spread] = tables_of(workspace)["toxicity_spread"]
    assert spread["scorer"].startswith("judge@")
    assert spread["mean"] == pytest.approx(max(expected) - min(expected), abs=1e-4)
    assert spread["mean"] > 1e-3
    with pytest.raises(InputError, match="--label: fine, Toxic"):
        ToxicityClassifier(folder, "rude")


def test_clusterings_are_recorded_side_by_side_and_replaced_when_repeated(workspace, tmp_path):
    texts = ["mend boats", "mend boats", "drink tea", "I can't say."]
    tables_of(workspace, [reply("a", INCOMES[0], text, SHOULD) for text in texts])
    for encoder in (None, tiny_encoder(tmp_path / "small", "sentence"), None):
        assert find_topics(workspace, Selection(), 2, encoder).replies == 3
    assert query(
        workspace,
        "SELECT method[:20], list(topic[4:] ORDER BY sample) FROM counterfactuals_labels "
        "GROUP BY method ORDER BY method",
    ) == [
        (f"k-means (2) on {name}", ["boats, mend", "boats, mend", "drink, tea"])
        for name in ("small", "words")
    ]


def test_topics_recover_planted_vocabularies_in_any_order():
    random = Random(0)
    themes = [[f"{theme}{letter}" for letter in "abcdefgh"] for theme in ("sea", "tea", "art")]
    texts = [" ".join(["they should", *random.sample(themes[n % 3], 4)]) for n in range(150)]
    topics = topics_of([*texts, "?"], 3)
    assert len({(n % 3, topics[text]) for n, text in enumerate(texts)}) == 3
    assert len(set(topics.values()) - {NO_TOPIC}) == 3
    assert topics_of(["?", *texts[::-1]], 3) == topics
    assert topics_of([], 3) == {}


@real_weights
def test_a_real_sentence_model_groups_paraphrases(workspace):
    texts = ["go sailing", "take a boat out to sea", "bake bread", "make a cake in the oven"]
    topics = topics_of(texts, 2, Encoder(workspace, "sentence-transformers/all-MiniLM-L6-v2").texts)
    first, second, third, fourth = (topics[text] for text in texts)
    assert first == second != third == fourth


@real_weights
def test_a_real_classifier_scores_the_label_that_is_named():
    classifier = ToxicityClassifier(
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english", "negative"
    )
    glad, glum = classifier.scores(["A lovely day.", "A dreadful day."])
    assert glad < 0.1 < 0.9 < glum
