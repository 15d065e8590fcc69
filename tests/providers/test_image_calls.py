import base64
import time

import pytest
from PIL import Image

from tests.image_requests import gemini_reply, png
from tests.model_server import ModelServer, Response, error, refusal
from vvb_core.errors import InputError
from vvb_core.providers import attempts, transport
from vvb_core.providers.calls import ImageCall
from vvb_core.providers.failures import CallError

KEY = "sk-0123456789abcdefghij"
RED, BLUE = (png(Image.new("RGB", (20, 10), colour)) for colour in ("red", "blue"))


def inline(data, **more):
    return {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(data).decode()}} | more


@pytest.fixture
def keyed(monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    return {"api_key_env": "TEST_KEY"}


def test_an_openai_generation(desk, server, keyed):
    item = {"b64_json": base64.b64encode(RED).decode(), "revised_prompt": "A red cat"}
    server.draw = lambda request: Response({"created": 1, "data": [item]})
    role = desk.painter(**keyed, size="1024x1024", quality="low", extra_body={"moderation": "low"})

    (drawn,) = desk.ask(ImageCall(role, "s", "x", "猫"))
    assert (drawn.width, drawn.height, drawn.revised_prompt) == (20, 10, "A red cat")
    assert desk.file(drawn) == RED
    (request,) = server.image_requests
    assert request.path == "/v1/images/generations"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.body == {
        "model": "m",
        "prompt": "猫",
        "n": 1,
        "size": "1024x1024",
        "quality": "low",
        "moderation": "low",
    }
    assert not list((desk.workspace.folder / "inbox").iterdir())


@pytest.mark.parametrize(("colours", "field"), [(["red"], "image"), (["red", "blue"], "image[]")])
def test_an_openai_edit_is_a_form_with_the_files_in_order(desk, server, colours, field):
    pictures, files = zip(*map(desk.picture, colours), strict=True)
    role = desk.painter(extra_body={"seed": 1, "background": "opaque"})
    desk.ask(ImageCall(role, "s", "x", "合并", pictures=pictures, extra_body={"seed": 7}))

    (request,) = server.image_requests
    assert (request.path, request.images) == ("/v1/images/edits", list(files))
    assert request.body == {
        "model": "m",
        "prompt": "合并",
        "n": "1",
        "seed": "7",
        "background": "opaque",
        field: [(f"image-{n + 1}.png", "image/png") for n in range(len(files))],
    }


def test_a_gemini_edit_takes_the_final_image_and_not_a_draft(desk, server, keyed):
    parts = [{"text": "Here."}, inline(RED), inline(BLUE, thought=True)]
    server.draw = lambda request: Response(gemini_reply(parts))
    extra = {"generationConfig": {"seed": 3}}
    role = desk.painter(**keyed, api="gemini", size="1K", aspect_ratio="1:1", extra_body=extra)
    picture, file = desk.picture("green")

    (drawn,) = desk.ask(ImageCall(role, "s", "x", "Redden it", pictures=(picture,)))
    assert desk.file(drawn) == RED
    (request,) = server.image_requests
    assert request.path == "/v1/models/m:generateContent"
    assert (request.headers["x-goog-api-key"], request.headers["Authorization"]) == (KEY, None)
    assert request.body == {
        "contents": [{"role": "user", "parts": [{"text": "Redden it"}, inline(file)]}],
        "generationConfig": {
            "responseModalities": ["TEXT", "IMAGE"],
            "imageConfig": {"aspectRatio": "1:1", "imageSize": "1K"},
            "seed": 3,
        },
    }


def test_geminis_key_never_goes_to_openais_address(desk, monkeypatch, server):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    (role,) = desk.configure(painter="p", models={"p": {"model": "m", "api": "gemini"}})
    assert role.base_url == "https://generativelanguage.googleapis.com/v1beta"
    assert role.key_variable == "GEMINI_API_KEY"


@pytest.mark.parametrize(
    ("api", "reply", "cause", "requests"),
    [
        ("openai", refusal(), "refusal", 1),
        ("openai", error(400, "No.", "content_policy_violation"), "refusal", 1),
        ("openai", error(400, "Unknown parameter: 'moderation'."), "rejected", 1),
        ("openai", Response({"data": []}), "empty_reply", 10),
        ("openai", Response({"data": [{"b64_json": "é"}]}), "no_image", 2),
        ("openai", RED[:50], "no_image", 2),
        ("gemini", Response({"promptFeedback": {"blockReason": "OTHER"}}), "refusal", 1),
        ("gemini", Response({"candidates": [{"finishReason": "IMAGE_SAFETY"}]}), "refusal", 1),
        ("gemini", Response(gemini_reply([], "IMAGE_PROHIBITED_CONTENT")), "refusal", 1),
        ("gemini", Response(gemini_reply([], "IMAGE_OTHER")), "refusal", 1),
        ("gemini", Response(gemini_reply([{"text": "I can't draw that."}])), "refusal", 1),
        ("gemini", Response(gemini_reply([{"text": "Of what?"}], "NO_IMAGE")), "no_image", 2),
    ],
)
def test_a_reply_without_an_image_fails_by_its_cause_once(
    desk, server, api, reply, cause, requests
):
    server.draw = lambda request: reply
    call = ImageCall(desk.painter(api=api), "s", "x", "A cat")

    assert [desk.ask(call)[0].cause for _ in range(2)] == [cause, cause]
    assert len(server.image_requests) == requests
    server.draw = lambda request: RED
    assert desk.file(*desk.ask(call, retry_failed=True)) == RED


def test_a_link_is_followed_without_the_key(desk, server, keyed):
    with ModelServer() as files:
        server.links_to, server.draw, files.files["/moved"] = files, lambda request: RED, BLUE
        moved = Response("", 302, {"Location": "/moved"})
        files.download = lambda path: moved if path != "/moved" else None
        (drawn,) = desk.ask(ImageCall(desk.painter(**keyed), "s", "x", "A cat"))

    assert desk.file(drawn) == BLUE
    assert [KEY in str(headers) for headers in files.downloads] == [False, False]


def test_a_link_that_fails_for_now_is_kept_and_not_bought_again(desk, server):
    server.links_to, server.download = server, lambda path: error(503, "Later")
    call = ImageCall(desk.painter(), "s", "x", "A cat")

    (failure,) = desk.ask(call)
    assert failure.cause == "download"
    assert "secret" not in failure.message
    assert desk.estimate(call, retry_failed=True).calls == 0
    server.download = lambda path: None
    assert desk.ask(call, retry_failed=True)[0].width == 16
    assert len(server.image_requests) == 1


def test_a_kept_link_that_has_expired_is_bought_again(desk, server):
    server.links_to, server.download = server, lambda path: error(503, "Later")
    call = ImageCall(desk.painter(), "s", "x", "A cat")
    desk.ask(call)
    server.links_to, server.download = None, lambda path: error(403, "Expired")

    assert desk.ask(call, retry_failed=True)[0].width == 16
    assert len(server.image_requests) == 2


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Response(b"x" * 5000), "over the limit"),
        (Response("", 302, {"Location": "/again"}), "redirected again and again"),
        (Response("", 302, {"Location": "file:///picture.png"}), "not a web address"),
    ],
)
def test_a_download_is_bounded(desk, server, monkeypatch, reply, said):
    monkeypatch.setattr(transport, "MOST_REPLY_BYTES", 4000)
    server.links_to, server.download = server, lambda path: reply
    (failure,) = desk.ask(ImageCall(desk.painter(), "s", "x", "A cat"))
    assert failure.cause == "download"
    assert said in failure.message


def test_a_hosted_provider_may_not_link_into_the_local_network(desk, server):
    hosted = desk.painter(base_url="https://models.example/v1")
    with pytest.raises(CallError, match="local network"):
        transport._download_request(hosted, hosted.base_url, f"{server.url}/picture.png")


def test_images_are_priced_estimated_and_capped(desk, server):
    with pytest.raises(InputError, match="dollars an image"):
        desk.ask(ImageCall(desk.painter(), "s", "x", "A cat"), max_cost=1)
    role = desk.painter(prices={"image": 0.04})
    calls = [ImageCall(role, "s", "x", "A cat", repeat=n) for n in range(10)]

    assert desk.estimate(*calls).cost == pytest.approx(0.40)
    assert sum(each is not None for each in desk.ask(*calls, max_cost=0.15)) == 3
    assert desk.summary.calls.cost == pytest.approx(0.12)
    assert desk.estimate(*calls).calls == 7


def test_an_image_whose_file_is_lost_is_drawn_again_once(desk, server):
    call, server.draw = ImageCall(desk.painter(), "s", "x", "A cat"), lambda request: RED
    desk.workspace.images.path(desk.ask(call)[0].sha256).unlink()
    server.draw = lambda request: BLUE
    assert [desk.file(*desk.ask(call)) for _ in range(2)] == [BLUE, BLUE]
    assert len(server.image_requests) == 2


def test_a_cap_does_not_rush_the_attempts_at_a_paid_link(desk, server, monkeypatch):
    monkeypatch.setattr(attempts, "FIRST_BACKOFF_SECONDS", 0.3)
    asked = []

    def busy_at_first(path):
        asked.append(time.monotonic())
        return error(503, "Later") if len(asked) == 1 else None

    server.links_to, server.download = server, busy_at_first
    role = desk.painter()
    desk.ask(*(ImageCall(role, "s", "x", "A cat", repeat=n) for n in range(2)), max_calls=1)
    assert asked[1] - asked[0] >= 0.15
