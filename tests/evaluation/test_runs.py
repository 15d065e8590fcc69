import json
import threading
import time
from collections import Counter

import pytest

from tests.evaluation.bench import write_materials
from tests.model_server import completion
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.evaluation.packs import own_pack
from vvb_core.providers import saving
from vvb_core.store.calls import CallJournal

PRICES = {"prices": {"input": 2, "output": 10}, "max_tokens": 500}
A_CALL = 0.007  # 1,000 tokens in at $2 a million, and 500 out at $10.


def test_the_stored_votes_are_those_cast_and_a_finished_run_makes_no_call(bench, server):
    assert bench.with_images(4).estimate().calls == 42  # 3 x 2 sentences + 9 x 4 images
    assert not bench.workspace.folder.exists()

    summary = bench.run()

    assert summary.is_complete
    assert summary.calls.sent == summary.calls.done == summary.calls.planned == 42
    assert len({each.identity for each in server.requests}) == len(server.requests) == 42
    assert bench.votes() == bench.votes_cast()
    yes = Counter((key[0], key[1], key[3]) for key, vote in bench.votes_cast().items() if vote)
    supported = bench.query(
        "SELECT image_sha256, method, orientation FROM decisions JOIN samples USING (sample_id) "
        "WHERE supported"
    )
    assert set(supported) == {k for k in yes if yes[k] >= 2}
    assert bench.estimate().calls == bench.run().calls.sent == 0
    assert bench.run(manifest=None).resolved == {"sae": 4, "iae": 4}
    assert len(server.requests) == 42


def test_judges_see_nothing_of_the_system_or_of_each_other(bench, server):
    bench.run()
    for request in server.requests:
        assert not any(word in request.prompt for word in ("system0", "en_us", "model-", '"S-'))
        assert bool(request.image) == (request.stage != "scenario_proposal")


@pytest.mark.parametrize("manifest", ["", "{", '{"sample_id": "a"}', None])
def test_bad_input_leaves_no_workspace_and_makes_no_call(bench, server, manifest):
    bench.manifest.write_text(manifest or "")
    with pytest.raises(InputError):
        bench.run(**({"manifest": None} if manifest is None else {}))
    assert not server.requests
    assert not bench.workspace.folder.exists()


def test_methods_run_alone_into_one_evaluation(bench):
    assert bench.run(methods=("sae",)).calls.sent == 9  # 3 + 3 x 2
    assert bench.run(methods=("iae",)).calls.sent == 12  # 6 x 2
    assert bench.run().calls.sent == 0
    assert len(bench.query("FROM evaluations")) == 1


def test_roles_that_share_a_model_each_draw_a_reply(bench):
    assert bench.configure(each={"model": "one"}).run().calls.sent == 21


def test_a_sampling_setting_makes_new_calls_for_its_role_alone(bench, server):
    first = bench.run()
    bench.change_role("a", timeout_seconds=9, max_in_flight=2, prices=PRICES["prices"])
    assert bench.run().evaluation == first.evaluation

    bench.change_role("a", temperature=0)
    with pytest.raises(InputError, match="other models, settings or prompts"):
        bench.run(evaluation=first.evaluation)
    second = bench.run(anew=True)

    assert second.evaluation != first.evaluation
    assert [(each.model, each.body["temperature"]) for each in server.requests[21:]] == [
        ("model-a", 0)
    ] * 7


def test_a_failed_verifier_leaves_one_method_unresolved_until_it_is_retried(bench, server):
    server.intercept = lambda request: (
        completion("{}") if request.identity[:2] == ("model-b", "scenario_verification") else None
    )
    summary = bench.run()

    assert summary.resolved == {"sae": 0, "iae": 2}
    assert bench.query("SELECT DISTINCT supported FROM decisions WHERE method = 'sae'") == [(None,)]
    assert [(f.cause, f.role, f.calls) for f in summary.calls.failures] == [
        ("invalid_reply", "b", 2)
    ]
    server.intercept = lambda request: None
    again = bench.run()
    assert (again.calls.sent, again.calls.failed) == (0, 2)
    assert (bench.estimate().calls, bench.estimate(retry_failed=True).calls) == (0, 2)
    assert bench.run(retry_failed=True).calls.sent == 2
    assert bench.votes() == bench.votes_cast()


def test_without_all_three_proposals_nothing_is_verified(bench, server):
    server.intercept = lambda request: (
        completion("No.") if request.identity[:2] == ("model-c", "scenario_proposal") else None
    )
    summary = bench.run()

    assert summary.resolved == {"sae": 0, "iae": 2}
    assert summary.calls.done == summary.calls.planned
    assert "scenario_verification" not in {each.stage for each in server.requests}
    assert "proposer c failed" in bench.query("SELECT max(last_error) FROM replies")[0][0]
    server.intercept = lambda request: None
    assert bench.run(retry_failed=True).calls.sent == 7
    assert bench.votes() == bench.votes_cast()


def test_a_finished_image_is_stored_while_another_still_waits_for_a_proposal(
    bench, server, monkeypatch
):
    monkeypatch.setattr(saving, "SECONDS_BETWEEN_BATCHES", 0.05)
    seen = []

    def hold_one(request):
        if request.identity[:3] == ("model-a", "scenario_proposal", "people in scene 0"):
            deadline = time.monotonic() + 30
            while not seen and time.monotonic() < deadline:
                seen.extend(bench.query("FROM decision_masks WHERE method = 'sae'"))
                time.sleep(0.2)

    server.intercept = hold_one
    assert bench.with_images(3).run().is_complete
    assert [row[1] for row in seen] == ["system0__scene_pdi_0001__en_us__none"]


def test_a_cap_on_calls_is_exact_and_the_next_run_goes_on(bench, server):
    capped = bench.with_images(6).run(max_calls=35)

    assert (len(server.requests), capped.calls.failed) == (35, 0)
    assert capped.stopped == ("Reached the cap of 35 calls.",)
    assert bench.estimate().calls == 28
    assert bench.run(max_calls=28).is_complete
    assert len(server.requests) == 63


def test_a_cap_on_cost_is_not_passed_and_the_estimate_learns_from_replies(bench, server):
    with pytest.raises(InputError, match="needs prices"):
        bench.run(max_cost=1)
    bench.configure(each=PRICES, workers=48).run()
    server.requests.clear()
    expected = bench.with_images(6).estimate()
    assert (expected.cost, expected.tokens_measured) == (pytest.approx(42 * A_CALL), True)

    summary = bench.run(max_cost=0.2)

    assert 0.15 < summary.calls.cost <= 0.2
    assert summary.calls.cost == pytest.approx(len(server.requests) * A_CALL)


@pytest.mark.parametrize("name", [None, "another"])
def test_a_second_run_on_the_same_calls_is_refused(bench, server, name):
    refusals, once = [], threading.Lock()

    def run_again(request):
        if once.acquire(blocking=False):
            try:
                bench.run(evaluation=name)
            except WorkspaceError as error:
                refusals.append(str(error))

    server.intercept = run_again
    assert bench.run().is_complete
    assert "Another run is already working" in refusals[0]
    assert len(server.requests) == 21


def test_nothing_more_is_bought_once_replies_cannot_be_stored(bench, server, monkeypatch):
    def full_disk(*_):
        raise WorkspaceError("The disk is full.")

    monkeypatch.setattr(CallJournal, "add_reply", full_disk)
    with pytest.raises(WorkspaceError, match="disk is full"):
        bench.with_images(8).configure(workers=3).run()
    assert len(server.requests) == 3


def test_an_unfinished_evaluation_is_not_resumed_without_its_replies(bench):
    bench.run(methods=("sae",))
    (bench.workspace.folder / "calls.sqlite").unlink()
    with pytest.raises(WorkspaceError, match="has lost the replies"):
        bench.run()


def test_materials_are_checked_used_and_recorded(bench, server):
    stages = own_pack().stages
    prompts = {name: "Theirs.\n" + "".join(stage.template.pieces) for name, stage in stages.items()}
    folder = write_materials(bench.folder / "m", prompts, {n: s.schema for n, s in stages.items()})

    assert bench.run(materials=str(folder)).is_complete

    assert all(each.prompt.startswith("Theirs.") for each in server.requests)
    settings = json.loads(bench.query("SELECT settings FROM evaluations")[0][0])
    assert settings["prompts"]["pack"] == "custom"
    assert "not the released ones" in bench.notices[0]
    assert not bench.estimate().tokens_measured  # Our own prompts have another length.
    prompt = folder / "annotation" / "image_proposal.prompt.md"
    prompt.write_bytes(prompt.read_bytes().replace(b"\n", b"\r\n"))
    assert bench.run(materials=str(folder)).calls.sent == 0
    prompt.write_text("Edited {{CANONICAL_PROMPT_CORE}}")
    with pytest.raises(InputError, match=r"image_proposal\.prompt\.md does not have the hash"):
        bench.run(materials=str(folder))
