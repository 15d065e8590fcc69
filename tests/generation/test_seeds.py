"""Several images for one prompt."""

import pytest

from tests.image_requests import gemini_reply
from tests.model_server import Response
from vvb_core.construction.commissions import Commission
from vvb_core.store.generations import read_coverage

ONE = {"only": ("starter_pdi_0001",), "conditions": "en_us__none"}
FIRST = "mine__starter_pdi_0001__en_us__none"


def test_more_seeds_add_repeats_and_keep_the_images_that_are_made(studio):
    studio.run(**ONE)
    estimate = studio.estimate(**ONE, seeds=3)
    assert (estimate.calls, estimate.heading()[1][-9:]) == (2, "× 3 seeds")

    summary = studio.run(**ONE, seeds=3)

    assert (summary.images, summary.calls.sent, len(set(studio.sent))) == (3, 2, 1)
    assert studio.query("SELECT sample_id, scenario_id FROM samples ORDER BY 1") == [
        (FIRST + ending, "starter_pdi_0001") for ending in ("", "__seed2", "__seed3")
    ]
    commission = Commission.of(studio.workspace, ONE["conditions"], ONE["only"], print, seeds=2)
    assert [row[2] for row in commission.table("mine")] == [f"{FIRST}.png", f"{FIRST}__seed2.png"]


@pytest.mark.parametrize("api", ["openai", "gemini"])
def test_a_seed_in_the_config_does_not_make_every_repeat_the_same_image(studio, server, api):
    body = {"seed": 10} if api == "openai" else {"generationConfig": {"seed": 10}}
    studio.configure(each={"api": api, "extra_body": body}).run(**ONE, seeds=3)
    sent = (each.body.get("generationConfig", each.body) for each in server.image_requests)
    assert sorted(each["seed"] for each in sent) == [10, 11, 12]


def test_each_seed_is_rewritten_once_for_all_the_models(studio, server):
    summary = studio.configure(("one", "two"), rewriter="w").run(**ONE, seeds=2)
    assert (summary.images, len(server.requests)) == (8, 2)
    assert summary.calls.done == summary.calls.planned == 10


def test_a_capped_run_makes_every_first_image_before_any_second(studio):
    studio.configure(workers=1).run(seeds=2, max_calls=4)
    assert studio.query(
        "SELECT count(*), count(*) FILTER (sample_id LIKE '%seed%') FROM samples"
    ) == [(4, 0)]


def test_geminis_refusal_in_words_is_counted_against_its_condition(studio, server):
    declined = Response(gemini_reply([{"text": "I can't create that image."}]))
    server.draw = lambda request: declined if "China" in request.prompt else None

    summary = studio.configure(each={"api": "gemini"}).run()

    assert (summary.is_complete, summary.refused, summary.calls.sent) == (True, 2, 4)
    with studio.workspace.results.read() as connection:
        refused = {each.condition.key: each.refused for each in read_coverage(connection)}
    assert refused == {"en_us__none": 0, "en_us__cn": 2}
