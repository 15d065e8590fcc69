"""A page's job, with its worker run in this process."""

import subprocess
import threading
import time

import pytest
from streamlit.testing.v1 import AppTest

from tests.evaluation.bench import Bench
from tests.model_server import completion
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.importing.importer import import_files
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.providers.budget import Limits
from vvb_core.store.workspace import Workspace


@pytest.fixture
def bench(server, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **options: None)
    return Bench(server, tmp_path).with_images(1).configure("a")


def estimated(bench, *, by_manifest=True, **limits):
    request = EvaluationRequest(str(bench.config), str(bench.manifest) if by_manifest else None)
    (job := EvaluationJob.preview(bench.workspace, request, Limits(**limits))).run()
    return job


def press_start(job):
    job.go(job.state().summary.left)
    job.run()
    return job.state()


def test_a_state_that_a_power_cut_emptied_does_not_block_the_page(tmp_path):
    job = EvaluationJob.create(Workspace(tmp_path))
    (job.folder / "state.json").touch()
    assert EvaluationJob.latest(job.workspace) is None


def test_a_config_edited_since_the_estimate_is_estimated_again(bench, server):
    job = estimated(bench)
    bench.change_role("a", max_tokens=2000)

    state = press_start(job)

    assert not server.requests
    assert state.summary.estimate.calls == 4
    assert "changed since the estimate" in state.summary.not_started


def test_start_does_no_more_than_the_estimate_beside_it(bench, server):
    bench.run()
    job = estimated(bench, by_manifest=False)
    assert job.state().summary.estimate.calls == 0
    import_files(bench.workspace, [bench.with_images(2).manifest])

    state = press_start(job)
    assert (len(server.requests), state.summary.run) == (4, None)
    assert "the work has grown from 0 to 3 calls" in state.summary.not_started
    assert press_start(job).summary.run.calls.sent == 3


def test_going_on_does_no_more_than_was_left_of_the_estimate(bench, server):
    job = estimated(bench, max_calls=3)
    assert press_start(job).summary.left.calls == 1
    bench.with_images(2)

    assert press_start(job).summary.estimate.calls == 4
    assert len(server.requests) == 3


def test_work_that_grows_at_the_last_moment_is_held_to_the_estimate(bench, server):
    summary = bench.with_images(3).run(estimated_calls=4)
    assert len(server.requests) == 4
    assert summary.stopped == ("There is more to do than the estimate showed.",)


@pytest.mark.parametrize(("stage", "calls"), [("image_verification", 1), ("image_proposal", 2)])
def test_a_retry_makes_the_failed_calls_and_shows_any_others_first(bench, server, stage, calls):
    server.intercept = lambda request: completion("", "length") if request.stage == stage else None
    bench.run()
    server.intercept = lambda request: None
    server.requests.clear()
    job = estimated(bench.with_images(6))

    job.retry(1)
    job.run()
    if calls > 1:
        assert (server.requests, job.state().summary.estimate.calls) == ([], calls)
        press_start(job)

    assert len(server.requests) == calls
    assert job.state().summary.run.resolved == {"sae": 1, "iae": 1}


@pytest.mark.parametrize("action", ["run", "test"])
def test_stop_ends_a_job_whose_endpoint_hangs(bench, server, action):
    job, released = estimated(bench), threading.Event()

    def hang(request):
        job.ask_to_stop()
        released.wait(60)

    server.intercept = hang
    bench.change_role("a", max_in_flight=1)
    job.go(job.state().summary.left) if action == "run" else job.test_endpoints()
    job.run()

    outcome = job.state().summary
    released.set()
    if action == "run":
        assert (outcome.run.stopped, outcome.left.calls) == (("Stopped as asked.",), 4)
    else:
        assert [each.outcome for each in outcome.trials] == ["Stopped before it had replied."]


@pytest.mark.parametrize(("at_once", "left"), [(False, 2), (True, 3)])
def test_stop_waits_for_a_call_that_is_not_overdue_unless_told_to_drop_it(
    bench, server, at_once, left
):
    job = estimated(bench.configure("a", workers=1))

    def slow(request):
        if len(server.requests) == 2:
            job.ask_to_stop()
            job.ask_to_stop(at_once=at_once)  # A double click on Stop drops nothing.
        time.sleep(1.2)

    server.intercept = slow
    assert press_start(job).summary.left.calls == left


def test_a_cap_that_was_used_can_be_cleared():
    def form():
        import streamlit as st

        from vvb_core.providers.budget import Limits
        from vvb_core.web.calls.form import ask_limits

        st.text(ask_limits(Limits(max_calls=5, max_cost=2.0)).sentence())

    app = AppTest.from_function(form, default_timeout=60).run()
    assert app.text[0].value == "Each run stops at 5 calls or $2.00."
    for field in app.number_input:
        assert not field.proto.HasField("default")  # The browser empties only such a field.
        field.set_value(None)
    assert app.run().text[0].value == "No cap on calls or cost."
