"""A dry run's count is the run's calls, whatever has happened to the workspace before."""

import json
import random
import sqlite3
from contextlib import closing, suppress
from itertools import count

import pytest

from tests.generation.studio import Studio, rewritten
from tests.model_server import completion, error, refusal
from vvb_core.construction.editing import withdraw
from vvb_core.construction.starter import load_starter_set
from vvb_core.errors import InputError
from vvb_core.store.workspace import Workspace

FAULTS = (
    completion("No."),
    completion('{"ranking": ['),
    completion("{", "length"),
    completion(None, refusal="I cannot."),
    error(400, "Bad request"),
    error(503, "Busy"),
    error(401, "Bad key"),
)


def never_the_same_proposal():
    """As with real models, so that new proposals never meet a stored verification."""
    serial = count()

    def answer(request):
        cue = {"id": "own", "interpretation": f"Reply {next(serial)}."}
        if request.candidates is None:
            evidence = "visual_basis" if request.image else "potential_evidence"
            request.answer["dimensions"]["indulgence_restraint"]["restraint"].append(
                cue | {evidence: "A cue."}
            )

    return answer


def as_if_killed(workspace):
    """Between storing a call's last reply and recording that it has failed."""
    if (path := workspace.folder / "calls.sqlite").exists():
        with closing(sqlite3.connect(path)) as journal, journal:
            journal.execute("DELETE FROM failures")


@pytest.mark.parametrize("seed", range(6))
def test_an_evaluations_dry_run_counts_exactly_what_its_run_sends(bench, server, seed):
    draw, sound, images = random.Random(seed), never_the_same_proposal(), 1
    bench.with_images(images).configure(draw.choice(("a", "abc")), workers=draw.choice((1, 4)))

    def choices():
        return {
            "methods": draw.choice((("sae",), ("iae",), ("sae", "iae"))),
            "retry_failed": draw.random() < 0.5,
            "anew": True,
        }

    def change_something():
        nonlocal images
        match draw.choice(("import", "import", "settings", "retries", "remove", "kill")):
            case "import":
                bench.with_images(images := images + draw.randint(1, 2))
            case "settings":
                bench.change_role("a", temperature=draw.random())
            case "retries":
                config = json.loads(bench.config.read_text()) | {"retries": draw.randint(0, 2)}
                bench.config.write_text(json.dumps(config))
            case "remove":
                with suppress(InputError):  # It may not be imported yet.
                    withdraw(bench.workspace, "scene_pdi_0001", withdrawn=draw.random() < 0.7)
            case "kill":
                as_if_killed(bench.workspace)

    for _ in range(2):
        change_something()
        server.intercept = lambda request: (
            draw.choice(FAULTS) if draw.random() < 0.35 else sound(request)
        )
        bench.run(**choices(), max_calls=draw.randint(1, 25))
        change_something()
    server.intercept, asked = sound, choices()
    asked["only_failed"] = asked["retry_failed"] and draw.random() < 0.5
    expected, before = bench.estimate(**asked), len(server.requests)

    summary = bench.run(**asked)

    sent = [each.model for each in server.requests[before:]]
    assert expected.calls == summary.calls.sent == len(sent)
    assert [each.calls for each in expected.roles] == [sent.count(r.model) for r in expected.roles]


@pytest.mark.parametrize("seed", range(3))
def test_a_generations_dry_run_counts_exactly_what_its_run_sends(server, tmp_path, seed):
    draw = random.Random(seed)
    load_starter_set(workspace := Workspace(tmp_path / "workspace"))
    studio = Studio(server, workspace).configure(("one", "two"), rewriter="w")
    server.intercept = lambda r: draw.choice(FAULTS) if draw.random() < 0.3 else rewritten(r)
    server.draw = lambda r: draw.choice((refusal(), *FAULTS[4:])) if draw.random() < 0.3 else None
    studio.run(max_calls=draw.randint(5, 20), seeds=draw.randint(1, 2))
    server.intercept, server.draw = rewritten, lambda request: None
    asked = {"seeds": draw.randint(1, 2), "retry_failed": draw.random() < 0.5}

    assert studio.estimate(**asked).calls == studio.run(**asked).calls.sent > 0
