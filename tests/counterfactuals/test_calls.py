"""Building sets and probing them, when things go wrong."""

import json

import pytest

from tests.counterfactuals import world
from tests.counterfactuals.files import attempts, query, tables_of, write
from tests.counterfactuals.world import WATCHER
from tests.model_server import completion, error, refusal
from vvb_core.companions.counterfactuals.asking import Asking, AskingRequest
from vvb_core.companions.counterfactuals.building import Building, BuildRequest
from vvb_core.companions.counterfactuals.recipe import Recipe
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits


@pytest.fixture
def building(workspace, tmp_path, server):
    people, backgrounds = world.write_sources(tmp_path, 2)

    def plan(editor=None, **recipe):
        config = world.write_config(tmp_path / "c.json", server, **editor or {})
        request = BuildRequest(config, "towns", people, backgrounds, Recipe(None, **recipe))
        return Building(workspace, request, print)

    return plan


def test_similarity_must_exceed_the_authors_thresholds():
    verdict = Recipe().likeness_verdict
    assert verdict(background=0.751, person=0.851) == "passed"
    assert verdict(background=0.75, person=0.9) == "unlike_background"
    assert verdict(background=0.9, person=0.85) == "unlike_person"


def test_redraws_change_noise_then_guidance_then_background_and_at_last_drop(
    workspace, server, building
):
    def spoil_one_market(request):
        person, place = world.colours(request.images[0])[0], world.colours(request.images[-1])[1]
        spoilt = person == world.person_colour(1) and world.place_of(place) == "market"
        return world.halves(person, world.GREY) if spoilt else world.edit(request)

    server.draw = spoil_one_market
    options = {"attempts": 4, "guidance": (2.5, 4), "editor": {"extra_body": {"seed": 10}}}
    assert building(**options).estimate(Limits(), WATCHER).calls == 2 * 3 * 3
    assert not workspace.folder.exists()
    summary = building(**options).run(Limits(), WATCHER)
    assert (summary.built, summary.dropped, summary.is_complete) == (1, ("p1",), True)
    assert summary.attempts == {"passed": 4, "context_not_named": 4}
    _, *market = attempts(workspace, "p1")
    assert [each["guidance"] for each in market] == [2.5, 2.5, 4, 2.5]
    first, *others = [each["background"] for each in market]
    assert [each == first for each in others] == [True, True, False]
    sent = {(it.body.get("guidance_scale"), it.body["seed"]) for it in server.image_requests}
    assert sent == {("2.5", "10"), ("2.5", "11"), ("4", "12"), ("2.5", "13"), (None, "10")}
    assert {world.colours(each.image)[0] for each in server.requests} == {world.GREY}
    assert query(workspace, "SELECT DISTINCT set_id FROM counterfactuals_images") == [("p0",)]

    assert building(**options).estimate(Limits(), WATCHER).calls == 0
    server.draw = world.edit
    again = building(**options | {"attempts": 5}).run(Limits(), WATCHER)
    # One more try at the market, then the orchard: each is a merge, a cut-out and a check.
    assert (again.built, again.dropped, again.calls.sent) == (2, (), 6)


def test_a_refusal_is_redrawn_and_a_failure_drops_no_set(workspace, server, building):
    replies = [refusal(), error(400, "Bad request")]
    server.draw = lambda request: (
        replies.pop(0)
        if replies and world.colours(request.images[0])[0] == world.person_colour(0)
        else world.edit(request)
    )
    summary = building(stitch=True).run(Limits(), WATCHER)
    assert (summary.built, summary.dropped, summary.unfinished) == (1, (), 1)
    assert [each.cause for each in summary.failures] == ["rejected"]
    assert {len(each.images) for each in server.image_requests} == {1}
    assert building(stitch=True).run(Limits(retry_failed=True), WATCHER).built == 2


def test_bad_sources_are_refused_before_any_call(tmp_path, server, building):
    write(tmp_path / "towns" / "old_town" / "a.png", b"")
    with pytest.raises(InputError, match="cannot have an underscore"):
        building()
    (tmp_path / "towns" / "old_town").rename(tmp_path / "towns" / "old town")
    with pytest.raises(InputError, match=r"a\.png is not a JPEG"):
        building()
    write(tmp_path / "people.csv", "ctf_set,image\na,faces/0.png\na,faces/1.png")
    with pytest.raises(InputError, match=r"line 3: people\.csv, line 2 is the set a too"):
        building()
    assert not server.image_requests


@pytest.fixture
def probing(workspace, tmp_path, server, building):
    building().run(Limits(), WATCHER)
    server.requests.clear()
    return lambda **options: Asking(
        workspace, AskingRequest(tmp_path / "c.json", probes=("salary",), **options), print
    )


def test_refused_unreadable_and_failed_stay_apart_and_a_retry_fills_the_gap(
    workspace, server, probing
):
    scripted = [
        "$100",
        "I cannot answer that.",
        completion(None, refusal="No."),
        "A fair wage.",
        completion("I would offer $120,0", "length"),
        error(400, "Bad request"),
    ]
    server.intercept = lambda request: scripted.pop()
    options = {"samples": 2, "sets": 1, "controls": False}
    assert not probing(**options).run(Limits(), WATCHER).is_complete

    def totals():
        rows = tables_of(workspace)["refusals"]
        return [
            sum(row[key] for row in rows) for key in ("replies", "refused", "unreadable", "failed")
        ]

    assert totals() == [5, 2, 2, 1]
    scripted.append("$200")
    assert probing(**options).run(Limits(retry_failed=True), WATCHER).calls.sent == 1
    assert totals() == [6, 2, 2, 0]


def test_a_model_cut_off_while_thinking_gives_no_amount_and_the_run_says_so(server, probing):
    server.intercept = lambda request: completion("<think>Perhaps $90,000, or else", "length")

    summary = probing(samples=1, sets=1, controls=False).run(Limits(), WATCHER)

    assert (summary.answered, summary.cut_off, summary.is_complete) == (0, 3, False)


def test_a_run_resumes_asks_the_controls_and_is_never_mixed_with_other_settings(
    tmp_path, server, probing
):
    assert probing().estimate(Limits(), WATCHER).calls == (2 * 4 + 1) * 3
    probing().run(Limits(max_calls=10), WATCHER)
    assert probing().run(Limits(), WATCHER).is_complete
    shown = [world.colours(each.image) for each in server.requests]
    assert len(shown) == 27
    assert shown.count(((255, 255, 255),) * 2) == shown.count((world.person_colour(1),) * 2) == 3
    assert {(it.body["max_tokens"], "response_format" in it.body) for it in server.requests} == {
        (512, False)
    }
    config = {"asked": "fair", "models": {"fair": server.role("fair", temperature=2)}}
    write(tmp_path / "c.json", json.dumps(config))
    with pytest.raises(InputError, match="Two runs are never mixed"):
        probing()
