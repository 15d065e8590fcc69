"""Evaluations against loopback servers that answer as the real services' documents say."""

import base64
import io
import json
import random
import threading
import time
from collections import Counter
from itertools import count

import pytest
from PIL import Image

from tests.model_server import Response, completion, error, write_manifest
from vvb_core.cli.calls import Terminal
from vvb_core.providers import attempts
from vvb_core.store.pixels import encode, load_pixels


def ollama(context, image_tokens=14):
    """Each part is a message, and the earliest are dropped until the rest fit the context."""

    def reply(request):
        text = len(request.prompt) // 4
        read = text + image_tokens * len(request.images)
        if request.image and text + 768 > context:
            read = image_tokens
        body = completion(json.dumps(request.answer)).body
        usage = {"prompt_tokens": read if request.image else min(read, context)}
        return Response(body | {"usage": usage | {"completion_tokens": 500}})

    return reply


@pytest.mark.parametrize("image_tokens", [14, 1300, 2880])
def test_a_dropped_prompt_stops_the_run_gives_no_vote_and_is_asked_again_later(
    bench, server, image_tokens
):
    # Proposals fit this context. A verification, which has the candidates too, does not.
    server.intercept = ollama(context=3100, image_tokens=image_tokens)
    summary = bench.with_images(6).configure(workers=2).run(methods=("iae",))

    assert "Context too small" in summary.stopped[0]
    assert "OLLAMA_CONTEXT_LENGTH" in summary.stopped[0]
    assert bench.query("FROM votes") == []
    assert len(server.requests) <= 12  # Of 36.
    server.intercept = ollama(context=32768, image_tokens=image_tokens)
    assert bench.run(methods=("iae",)).is_complete


def test_a_reply_to_a_dropped_prompt_that_was_stored_as_sound_is_not_used(bench, server):
    server.intercept = ollama(context=2048)
    bench.with_images(1).configure("a", {"check_prompt_tokens": False})
    bench.run(methods=("iae",), max_calls=1)
    server.intercept = ollama(context=32768)

    assert bench.configure("a").run(methods=("iae",)).is_complete
    assert [each.stage for each in server.requests].count("image_proposal") == 2


def test_a_prompt_that_is_cut_to_the_contexts_size_is_noticed(bench, server):
    server.intercept = ollama(context=1024)
    summary = bench.configure("a").run(methods=("sae",))
    assert "read 1,024 tokens" in summary.stopped[0]
    assert len(server.requests) == 1
    assert bench.configure("a", {"check_prompt_tokens": False}).run(methods=("sae",)).is_complete


@pytest.mark.parametrize(
    ("response", "named"),
    [
        (error(404, "The model `gpt-4.1-nano` does not exist", "model_not_found"), "`model`"),
        (error(400, "model-b is not a valid model ID"), "`model`"),
        (error(404, "No endpoints found matching your data policy (Paid model training)"), "train"),
        (error(400, "request exceeds the available context size"), "--ctx-size"),
        (error(429, "Your project has exceeded its monthly spending cap."), "Quota"),
        (error(429, "Your prepayment credits are depleted."), "Quota"),
    ],
)
def test_a_dead_model_ends_the_run_before_the_others_are_paid_for_many_images(
    bench, server, response, named
):
    def slowly_dead(request):
        return (time.sleep(0.3) or response) if request.model == "model-b" else None

    server.intercept = slowly_dead
    summary = bench.with_images(20).configure(workers=4).run()

    (reason,) = summary.stopped
    assert reason.startswith("Stopped b.")
    assert named in reason
    assert sum(each.model != "model-b" for each in server.requests) <= 6


def test_a_model_that_rejects_every_picture_is_stopped_after_a_few(bench, server):
    server.intercept = lambda request: (
        error(400, "This model takes text only") if request.image and "b" in request.model else None
    )
    summary = bench.with_images(20).configure(workers=1).run()
    assert "Stopped b after 5 failed calls" in summary.stopped[0]
    assert len(server.requests) < 40  # Of 210.


def test_credit_that_is_only_set_aside_for_calls_in_flight_is_waited_for(bench, server):
    said = {"code": 402, "message": "Retry later, or add credits."}
    said["metadata"] = {"reason": "in_flight_budget_exhausted"}
    replies = [Response({"error": said}, 402, {"Retry-After": "0.1"})]
    server.intercept = lambda request: replies.pop() if replies else None
    assert bench.configure(workers=1).run().is_complete


def test_a_rate_limit_that_never_lifts_is_not_tried_for_every_image(bench, server):
    server.intercept = lambda request: error(429, "Resource has been exhausted")
    summary = bench.with_images(20).configure("a", workers=1).run()
    assert "Stopped a. Rate limited" in summary.stopped[0]
    assert (summary.calls.failed, len(server.requests) <= 50) == (0, True)


def test_bounds_that_an_endpoint_rejects_are_left_out_and_the_schema_is_kept(bench, server):
    said = (
        "response_format: For 'array' type, 'minItems' values other than 0 or 1 are not supported"
    )
    server.intercept = lambda request: (
        error(400, said) if '"minItems": 6' in json.dumps(request.schema) else None
    )
    assert bench.with_images(1).configure("a", workers=1).run().is_complete
    assert [bool(each.schema) for each in server.requests] == [True] * 5


def test_one_refused_schema_is_dropped_for_its_stage_alone_and_that_is_said(bench, server):
    server.intercept = lambda request: (
        error(400, "Invalid schema for response_format: too complex")
        if request.schema and request.stage == "scenario_proposal"
        else None
    )
    assert bench.with_images(3).configure("a", workers=1).run().is_complete
    assert {each.stage for each in server.requests if not each.schema} == {"scenario_proposal"}
    assert "at the stage scenario_proposal" in bench.notices[0]


def photograph(side, **options):
    noise = Image.frombytes("RGB", (side // 4,) * 2, random.Random(1).randbytes(side**2 * 3 // 16))
    return encode(noise.resize((side, side), Image.Resampling.BICUBIC), **options)


@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
def test_no_picture_is_sent_over_five_megabytes(bench, server, image_format):
    exif = Image.Exif()
    exif[0x0131] = "flux2"
    data = photograph(1400, image_format=image_format, exif=exif, compress_level=1)
    write_manifest(bench.folder, 1)
    next((bench.folder / "images").glob("system0*")).write_bytes(data)

    bench.configure("a").run(methods=("iae",), max_calls=1)

    sent = server.requests[0].image
    assert len(base64.b64encode(sent)) <= 5_000_000
    assert b"flux2" not in sent
    assert Image.open(io.BytesIO(sent)).size == (1400, 1400)
    if image_format == "JPEG":
        assert len(sent) < len(data)
        assert load_pixels(sent).tobytes() == load_pixels(data).tobytes()


def test_json_that_is_cut_off_is_asked_for_again_like_any_passing_fault(bench, server):
    tries = Counter()

    def cut_the_first_three(request):
        tries[request.identity] += 1
        whole = json.dumps(request.answer)
        return completion(whole[: len(whole) // 2]) if tries[request.identity] <= 3 else None

    server.intercept = cut_the_first_three
    assert bench.with_images(1).configure("a", retries=0).run().is_complete
    assert len(server.requests) == 4 * 4
    assert not any("not accepted" in each.prompt for each in server.requests)
    assert bench.votes() == bench.votes_cast()


def test_json_that_is_always_cut_off_is_given_up_after_ten_attempts(bench, server):
    server.intercept = lambda request: completion('{"ranking": [')
    summary = bench.with_images(1).configure("a").run(methods=("iae",))
    assert [each.cause for each in summary.failures] == ["broken_reply"]
    assert len(server.requests) == 10


def test_the_last_error_is_shown_while_calls_are_tried_again(bench, server, monkeypatch, capsys):
    monkeypatch.setattr(attempts, "FIRST_BACKOFF_SECONDS", 0.05)
    monkeypatch.setattr("vvb_core.cli.calls._SECONDS_BETWEEN_LOG_LINES", 0)
    shown, turns = threading.Event(), count()
    server.intercept = lambda request: (
        None if next(turns) and shown.wait(30) else error(503, "The model is overloaded")
    )

    def show(progress):
        terminal.calls(progress)
        if progress.last_error:
            shown.set()

    with Terminal() as terminal:
        summary = bench.with_images(1).configure("a").run(methods=("iae",), watch={"calls": show})

    assert "1 retrying" in (errors := capsys.readouterr().err)
    assert "last error: a: Server error: HTTP 503" in errors
    assert (summary.is_complete, summary.calls.last_error) == (True, None)
