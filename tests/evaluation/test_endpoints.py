import json
import random
import threading
import time
from collections import Counter

import pytest

from tests.model_server import Response, completion, error
from tests.servers import free_port
from vvb_core.evaluation.config import read_config
from vvb_core.providers.failures import http_failure
from vvb_core.providers.trial import try_endpoints

KEY = "sk-made-up-for-this-test-0123456789"


@pytest.fixture
def pilot(bench):
    """Four calls."""
    return bench.with_images(1).configure("a", {"max_tokens": 900}, workers=1)


def test_passing_failures_in_a_fifth_of_calls_change_no_vote(bench, server):
    tries, kinds = Counter(), Counter()
    faults = {
        "429": lambda: error(429, "Slow down"),
        "500": lambda: error(500, "Oops"),
        "503": lambda: Response("<html>Busy</html>", 503),
        "timeout": lambda: time.sleep(2.2),
        "no choices": lambda: Response({"choices": []}),
        "null choices": lambda: Response({"choices": None}),
        "half a body": lambda: Response('{"choices": [{"mess'),
        "hung up": lambda: Response("{", headers={"Content-Length": 99, "Connection": "close"}),
        "error in a 200": lambda: Response({"error": {"code": 502, "message": "Upstream"}}),
    }

    def fail_at_random(request):
        tries[request.identity] += 1
        draw = random.Random(repr((request.identity, tries[request.identity])))
        if draw.random() < 0.2:
            kinds[kind := draw.choice(list(faults))] += 1
            return faults[kind]()
        return None

    server.intercept = fail_at_random
    summary = bench.with_images(20).configure(each={"timeout_seconds": 2}, retries=0).run()

    assert set(kinds) == set(faults)
    assert summary.is_complete
    assert bench.votes() == bench.votes_cast()


def test_an_endpoint_that_never_has_choices_gets_ten_attempts(pilot, server):
    server.intercept = lambda request: (
        Response({"choices": []}) if request.stage == "image_verification" else None
    )
    assert pilot.run().resolved == {"sae": 1, "iae": 0}
    assert len(server.requests) == 3 + 10
    assert pilot.query("SELECT last_error FROM replies WHERE method = 'iae'") == [
        ("Empty reply: the reply has no choices",)
    ]


def test_an_invalid_reply_is_retried_with_its_fault_even_after_a_stop(pilot, server):
    server.intercept = lambda request: (
        None if "not accepted" in request.prompt else completion(json.dumps({"scene": "x"}))
    )
    pilot.run(max_calls=1)
    assert pilot.run().is_complete
    assert len(server.requests) == 8
    assert "unknown field `scene`" in server.requests[1].prompt


@pytest.mark.parametrize(
    ("refused", "formats"),
    [
        (["json_schema"], ["json_schema"] + ["json_object"] * 4),
        (["json_schema", "json_object"], ["json_schema", "json_object"] + [None] * 4),
    ],
)
def test_a_refused_format_is_remembered_and_the_schema_goes_into_the_prompt(
    pilot, server, refused, formats
):
    def format_of(request):
        return request.body.get("response_format", {}).get("type")

    server.intercept = lambda request: (
        error(400, "This response_format is unavailable") if format_of(request) in refused else None
    )
    assert pilot.run().is_complete
    assert [format_of(each) for each in server.requests] == formats
    assert ['"additionalProperties"' in each.prompt for each in server.requests] == [
        each != "json_schema" for each in formats
    ]


def test_max_tokens_is_resent_under_its_other_name(pilot, server):
    said = "Unsupported parameter: 'max_tokens' is not supported with this model."
    server.intercept = lambda request: (
        error(400, said, "unsupported_parameter") if "max_tokens" in request.body else None
    )
    assert pilot.run().is_complete
    assert [each.body.get("max_completion_tokens") for each in server.requests] == [None] + [
        900
    ] * 4
    assert server.requests[-1].body["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize(
    ("respond", "cause"),
    [
        (lambda request: completion(json.dumps(request.answer), "length"), "length"),
        (lambda request: completion(None, "length"), "length"),
        (lambda request: completion(None, refusal="I cannot."), "refusal"),
        (lambda request: completion("", "content_filter"), "refusal"),
        (lambda request: error(403, "Your input was flagged"), "refusal"),
        (lambda request: error(400, "The context is too long"), "rejected"),
    ],
)
def test_lasting_failures_are_named_and_not_bought_twice(pilot, server, respond, cause):
    server.intercept = respond
    assert [(each.cause, each.calls) for each in pilot.run().calls.failures] == [(cause, 2)]
    assert len(server.requests) == 2


def test_json_after_thinking_in_a_fence_with_half_an_emoji_takes_one_call(pilot, server):
    def wrapped(request):
        answer = json.dumps(request.answer).replace("A plain colour.", r"ok \ud83d")
        return completion([{"type": "text", "text": f"<think>{{\ud83d</think>So:```{answer}```"}])

    server.intercept = wrapped
    assert pilot.run().calls.sent == 4
    assert pilot.query("SELECT DISTINCT scene FROM replies") == [("ok \ufffd",)]
    assert "cut emoji" in pilot.notices[0]


def test_retry_after_holds_back_that_model_and_no_other(bench, server):
    once = threading.Lock()
    server.intercept = lambda request: (
        error(429, "Wait", Retry_After="2")
        if request.model == "model-a" and once.acquire(blocking=False)
        else None
    )
    assert bench.configure(workers=1).run().is_complete

    first, second, *_ = (each for each in server.requests if each.model == "model-a")
    assert second.arrived - first.arrived >= 2
    assert server.requests[server.requests.index(first) + 1].model != "model-a"


def test_retry_after_may_be_a_date_by_the_servers_clock():
    at = "Wed, 21 Oct 2015 07:28:{} GMT".format
    assert http_failure(429, "", {"retry-after": at(30), "date": at(23)}).wait == 7


def test_a_quota_by_the_minute_is_waited_for():
    said = '{"message": "You exceeded your current quota", "retryDelay": "21s"}'
    failure = http_failure(429, said, {})
    assert (failure.cause, failure.wait) == ("rate_limit", 21)


@pytest.mark.parametrize(
    ("response", "named"),
    [
        (error(401, f"Incorrect key {KEY}"), "Key not accepted"),
        (error(400, "API key not valid."), "Key not accepted"),
        (error(429, "Check your plan", "insufficient_quota"), "Quota exhausted"),
        (error(402, "Add credits"), "Quota exhausted"),
        (error(404, "No such model"), "not found"),
    ],
)
def test_a_dead_model_is_stopped_at_once_and_fails_no_image(
    bench, server, monkeypatch, response, named
):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    server.intercept = lambda request: response if request.model == "model-b" else None
    bench.with_images(4).configure(each={"api_key_env": "JUDGE_KEY"}, workers=1)

    summary = bench.run()

    assert Counter(each.model for each in server.requests)["model-b"] == 1
    assert summary.calls.failed == 0
    assert summary.stopped[0].startswith("Stopped b.")
    assert named in summary.stopped[0]
    assert KEY not in summary.stopped[0]
    assert bench.query("FROM evaluations") == []
    assert bench.estimate().calls == 42 - (len(server.requests) - 1)


def test_a_server_that_is_down_stops_its_model(pilot):
    pilot.change_role("a", base_url=f"http://127.0.0.1:{free_port()}/v1")
    summary = pilot.run()
    assert "Server not reached" in summary.stopped[0]
    assert summary.calls.failed == 0


def test_a_model_that_fails_every_call_is_not_paid_for_every_image(pilot, server):
    server.intercept = lambda request: completion("{", "length")
    assert "25 failed calls in a row" in pilot.with_images(60).run().stopped[0]
    assert len(server.requests) <= 26


def test_limits_on_calls_in_flight_hold_for_each_model_and_for_all(bench, server):
    flying, most, lock = Counter(), Counter(), threading.Lock()

    def count(request):
        with lock:
            flying.update([request.model, "all"])
            most.update(flying - most)
        time.sleep(0.05)
        with lock:
            flying.subtract([request.model, "all"])

    server.intercept = count
    bench.with_images(4).configure(workers=4).change_role("a", max_in_flight=1)
    assert bench.run().is_complete
    assert (most["model-a"], most["all"]) == (1, 4)


def test_calls_a_minute_are_spread_out(pilot, server):
    started = time.monotonic()
    pilot.configure("a", {"calls_per_minute": 150}).run()
    arrivals = [each.arrived - started for each in server.requests]
    assert [at >= 0.4 * n for n, at in enumerate(arrivals)] == [True] * 4


def test_each_endpoint_is_tried_with_a_picture(bench, server):
    outcomes = {"model-b": error(401, "No"), "model-c": completion('{"colour": "I see nothing"}')}
    server.intercept = lambda request: outcomes.get(request.model)

    a, b, c = try_endpoints(read_config(bench.config, print).roles)

    assert (a.works, b.works, c.works) == (True, False, False)
    assert "Key not accepted" in b.outcome
    assert "takes images" in c.outcome
