"""The spend follows the bill. Each server keeps its own account, by the provider's price rules."""

import base64

import pytest
from PIL import Image

from tests.image_requests import gemini_reply, png
from tests.model_server import Response, completion, error
from vvb_core.errors import InputError
from vvb_core.providers.calls import ImageCall, TextCall

IMAGE = base64.b64encode(png(Image.new("RGB", (8, 8)))).decode()
INSTRUCTIONS = "Judge with care. " * 400
CHAT_PRICES = {"input": 2, "cached_input": 0.2, "output": 10}
IMAGE_PRICES = {"input": 5, "image_input": 8, "output": 30}
A_HIGH_QUALITY_IMAGE = (20 * 5 + 7024 * 30) / 1e6  # $0.21082


def always_high_quality(request):
    usage = {"input_tokens": 20, "output_tokens": 7024, "total_tokens": 7044}
    return Response({"data": [{"b64_json": IMAGE}], "quality": "high", "usage": usage})


def drawings(role, count):
    return [ImageCall(role, "s", "x", "A cat", repeat=n) for n in range(count)]


def questions(role, count, instructions=INSTRUCTIONS):
    return [TextCall(role, "s", str(n), (instructions, f"Case {n}.")) for n in range(count)]


def with_usage(usage, **more):
    reply = completion("Yes")
    return Response(reply.body | {"usage": usage} | more)


def test_a_cap_holds_for_images_that_are_billed_by_the_token(desk, server):
    server.draw = always_high_quality
    calls = drawings(desk.painter(prices=IMAGE_PRICES), 20)
    assert desk.estimate(*calls).cost >= 20 * A_HIGH_QUALITY_IMAGE

    desk.ask(*calls, max_cost=1)

    assert len(server.image_requests) == 4
    assert desk.summary.calls.cost == pytest.approx(4 * A_HIGH_QUALITY_IMAGE)
    assert desk.estimate(*calls).cost == pytest.approx(16 * A_HIGH_QUALITY_IMAGE)


def test_one_price_is_not_believed_of_a_model_that_chooses_its_quality(desk, server):
    calls = drawings(desk.painter(model="gpt-image-2", prices={"image": 0.05}), 20)

    estimate = desk.estimate(*calls)
    assert estimate.cost is None
    assert "billed by the token" in estimate.sentence()
    with pytest.raises(InputError, match="billed by the token"):
        desk.ask(*calls, max_cost=1)
    assert not server.image_requests


def test_a_capped_run_ends_at_the_first_reply_that_belies_its_one_price(desk, server):
    server.draw = always_high_quality
    calls = drawings(desk.painter(model="a-deployment", prices={"image": 0.05}), 20)

    desk.ask(*calls, max_cost=1)

    assert len(server.image_requests) == 1
    assert "billed by the token" in desk.summary.stopped[0]
    assert desk.summary.calls.cost is desk.estimate(*calls).cost is None


def test_one_price_holds_at_a_fixed_quality(desk, server):
    server.draw = always_high_quality
    role = desk.painter(model="gpt-image-2", quality="high", prices={"image": 0.21})
    desk.ask(*drawings(role, 20), max_cost=1)
    assert desk.summary.calls.cost == pytest.approx(4 * 0.21)


def test_geminis_thinking_is_billed_beside_its_image(desk, server):
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 1140, "thoughtsTokenCount": 860}
    usage |= {"totalTokenCount": 2010}
    usage |= {"candidatesTokensDetails": [{"modality": "IMAGE", "tokenCount": 1120}]}
    reply = gemini_reply([{"inlineData": {"mimeType": "image/png", "data": IMAGE}}])
    server.draw = lambda request: Response(reply | {"usageMetadata": usage})
    role = desk.painter(api="gemini", prices={"input": 1.5, "text_output": 7.5, "output": 30})

    desk.ask(*drawings(role, 1))

    assert desk.summary.calls.cost == pytest.approx((10 * 1.5 + 880 * 7.5 + 1120 * 30) / 1e6)


def test_cached_written_and_reasoning_tokens_each_have_their_price(desk, server):
    usage = {"prompt_tokens": 2000, "completion_tokens": 100, "total_tokens": 2500}
    usage["prompt_tokens_details"] = {"cached_tokens": 600, "cache_write_tokens": 1000}
    server.intercept = lambda request: with_usage(usage)

    desk.ask(*questions(desk.talker(prices=CHAT_PRICES), 1))

    expected = 400 * 2 + 600 * 0.2 + 1000 * 2.5 + 500 * 10
    assert desk.summary.calls.cost == pytest.approx(expected / 1e6)


class PromptCache:
    """As OpenAI's from GPT-5.6: without explicit breakpoints, each whole prompt is written."""

    def __init__(self):
        self.prefixes, self.written, self.read = set(), 0, 0

    def __call__(self, request):
        parts = request.body["messages"][0]["content"]
        explicit = request.body.get("prompt_cache_options") == {"mode": "explicit"}
        marked = [part["text"] for part in parts if "prompt_cache_breakpoint" in part]
        prefix = "".join(marked) if explicit else request.prompt
        read = len(prefix) // 4 * (prefix in self.prefixes)
        written = len(prefix) // 4 - read
        self.prefixes.add(prefix)
        self.read, self.written = self.read + read, self.written + written
        details = {"cached_tokens": read, "cache_write_tokens": written}
        return with_usage(
            {"prompt_tokens": len(request.prompt) // 4, "prompt_tokens_details": details}
        )


@pytest.mark.parametrize(("model", "writes"), [("gpt-5.6-luna", 1), ("my-deployment", 2)])
def test_shared_instructions_are_written_to_the_cache_once_and_then_read(
    desk, server, model, writes
):
    server.intercept = cache = PromptCache()
    (role,) = desk.configure(talkers="t", models={"t": server.role(model)}, workers=1)

    desk.ask(*questions(role, 10))

    assert {each.prompt for each in server.requests} == {each.text for each in questions(role, 10)}
    assert cache.written // 1700 == writes  # The instructions are 1,700 tokens.
    assert cache.read == (10 - writes) * 1700


def test_a_prompt_that_shares_nothing_is_not_written_to_the_cache(desk, server):
    server.intercept = cache = PromptCache()
    desk.ask(TextCall(desk.talker(model="gpt-6-luna"), "s", "x", INSTRUCTIONS))
    assert (len(server.requests), cache.written) == (1, 0)


def test_cache_marks_are_dropped_where_they_are_refused_and_not_sent_to_others(desk, server):
    said = "Unknown parameter: 'prompt_cache_options'."
    server.intercept = lambda request: (
        error(400, said) if "prompt_cache" in str(request.body) else with_usage(None)
    )
    assert desk.ask(*questions(desk.talker(model="gpt-6-luna"), 1))[0].content == "Yes"
    assert len(server.requests) == 2
    desk.ask(*questions(desk.talker(model="gpt-oss:20b"), 1))
    assert len(server.requests) == 3


@pytest.mark.parametrize("prices", [None, CHAT_PRICES])
def test_the_providers_own_figure_is_the_cost(desk, server, prices):
    usage = {"prompt_tokens": 1700, "completion_tokens": 5, "cost": 0.0123}
    server.intercept = lambda request: with_usage(usage)
    calls = questions(desk.talker(prices=prices), 5)

    desk.ask(*calls[:2])

    assert desk.summary.calls.cost == pytest.approx(2 * 0.0123)
    assert desk.estimate(*calls).cost == pytest.approx(3 * 0.0123)


def test_the_flex_tier_halves_the_cost_and_keeps_the_stored_replies(desk, server):
    usage = {"prompt_tokens": 2000, "completion_tokens": 100}
    server.intercept = lambda request: with_usage(
        usage, service_tier=request.body.get("service_tier", "default")
    )
    desk.ask(*questions(desk.talker(prices=CHAT_PRICES), 1))
    assert desk.summary.calls.cost == pytest.approx(0.005)

    calls = questions(desk.talker(prices=CHAT_PRICES, service_tier="flex"), 2)
    assert desk.estimate(*calls).cost == pytest.approx(0.0025)
    desk.ask(*calls)
    assert (desk.summary.calls.sent, desk.summary.calls.cost) == (1, pytest.approx(0.0025))


@pytest.mark.parametrize(
    ("in_config", "given", "made"),
    [
        ({"max_calls": 3}, {}, 3),
        ({"max_calls": 3}, {"max_calls": 8}, 3),
        ({"max_calls": 3}, {"max_calls": 2}, 2),
        ({"max_cost": 0.1}, {}, 2),
    ],
)
def test_the_caps_of_a_config_hold(desk, server, in_config, given, made):
    models = {"p": server.role("m", prices={"image": 0.04})}
    (role,) = desk.configure(painter="p", models=models, **in_config)

    desk.ask(*drawings(role, 10), **given)

    assert len(server.image_requests) == made
    assert desk.estimate(*drawings(role, 10), **given).limits.is_capped
    assert not desk.notices
