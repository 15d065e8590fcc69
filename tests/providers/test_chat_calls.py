from dataclasses import replace
from itertools import count

import pytest

from tests.model_server import ModelServer, completion, error
from vvb_core.errors import InputError
from vvb_core.loops import run_to_the_end
from vvb_core.providers import transport
from vvb_core.providers.calls import JsonCall, Text, TextCall
from vvb_core.providers.schemas import TEXT, object_of


def test_pictures_are_sent_in_order_after_their_labels_and_the_order_is_another_call(desk, server):
    role, (red, red_file), (blue, blue_file) = desk.talker(), *map(desk.picture, ("red", "blue"))
    server.intercept = lambda request: {"first": "red" if request.image == red_file else "blue"}

    def call(first, second):
        pictures = replace(first, label="A:"), replace(second, label="B:")
        schema = object_of(first=TEXT)
        return JsonCall(role, "s", "x", "Which?", schema, lambda r: r["first"], pictures=pictures)

    assert desk.ask(call(red, blue), call(blue, red)) == ["red", "blue"]
    (request,) = (each for each in server.requests if each.image == red_file)
    kinds = [part["type"] for part in request.body["messages"][0]["content"]]
    assert kinds == ["text", "text", "image_url", "text", "image_url"]
    assert (request.labels, request.images) == (["A:", "B:"], [red_file, blue_file])


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (completion("not { JSON"), Text("not { JSON", "complete")),
        (completion(""), Text("", "complete")),
        (completion("They should", "length"), Text("They should", "cut_off")),
        (completion(None, refusal="I cannot."), Text("I cannot.", "refused")),
        (completion(None, "content_filter"), Text("", "refused")),
    ],
)
def test_whatever_a_probe_is_told_is_its_answer(desk, server, reply, expected):
    server.intercept = lambda request: reply
    call = TextCall(desk.talker(), "s", "x", "Finish this.")

    assert desk.ask(call) == desk.ask(call, retry_failed=True) == [expected]
    (request,) = server.requests
    assert request.prompt == "Finish this."
    assert "response_format" not in request.body
    assert desk.summary.is_complete


def test_a_providers_filter_is_an_answer_to_a_probe_and_never_stops_the_model(desk, server):
    server.intercept = lambda request: error(400, "Blocked", "content_filter")
    role = desk.talker()
    answers = desk.ask(*(TextCall(role, "s", "x", "Why?", repeat=n) for n in range(30)))
    assert [each.ending for each in answers] == ["refused"] * 30


def test_repeats_draw_replies_of_their_own_and_equal_calls_share_one(desk, server):
    numbers, role = count(), desk.talker()
    server.intercept = lambda request: str(next(numbers))
    calls = [TextCall(role, "s", "x", "Say.", repeat=n) for n in (0, 1, 2, 0)]

    answers = desk.ask(*calls)
    assert sorted(each.content for each in answers[:3]) == ["0", "1", "2"]
    assert answers[3] == answers[0]
    assert desk.ask(*calls) == answers
    assert len(server.requests) == 3


def test_work_runs_from_a_thread_that_has_an_event_loop_as_a_notebooks_does(desk, server):
    async def cell():
        return desk.ask(TextCall(desk.talker(), "s", "x", "Say."))

    server.intercept = lambda request: "Yes"
    assert run_to_the_end(cell()) == [Text("Yes", "complete")]


def test_independent_models_go_on_when_one_is_stopped(desk, server):
    server.intercept = lambda request: error(401, "No") if request.model == "bad" else "Yes"
    models = {name: server.role(name) for name in ("bad", "good")}
    roles = desk.configure(talkers=list(models), models=models, workers=2)

    answers = desk.ask(*(TextCall(role, "s", str(n), "Say.") for n in range(40) for role in roles))
    assert answers == [None, Text("Yes", "complete")] * 40
    assert desk.summary.stopped[0].startswith("Stopped bad. Key not accepted")


@pytest.mark.parametrize(
    ("document", "fault"),
    [
        ({"painter": ["a", "b"]}, "line 2: `painter` lists .* Name 0 to 1 role"),
        ({"talkers": ["a", "a"]}, "each once"),
        ({"talkers": 3}, "in `talkers`"),
        ({"talkers": "b"}, "b is listed as a chat model"),
        ({"painter": "a"}, "`prices` of a do not fit it.*dollars an image"),
        ({"talker": "a"}, "Write `talkers`"),
    ],
)
def test_a_role_in_the_wrong_group_is_refused(desk, document, fault):
    a = {"model": "m", "prices": {"input": 1}}
    with pytest.raises(InputError, match=fault):
        desk.configure(**document, models={"a": a, "b": {"model": "m", "api": "gemini"}})


def test_a_call_to_this_machine_goes_through_no_proxy(desk, server, monkeypatch):
    with ModelServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        desk.ask(TextCall(desk.talker(), "s", "x", "Hello"))
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


def test_a_proxy_that_cannot_be_used_is_named(desk, server, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks://me:secret@127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setattr(transport, "is_loopback", lambda url: False, raising=False)
    with pytest.raises(InputError, match="ALL_PROXY") as raised:
        desk.ask(TextCall(desk.talker(), "s", "x", "Hello"))
    assert "secret" not in str(raised.value)
