import subprocess

from tests.evaluation.bench import Bench
from vvb_core.evaluation.plan import EvaluationRequest
from vvb_core.jobs.evaluations import EvaluationJob
from vvb_core.providers.budget import Limits
from vvb_core.store.workspace import Workspace


def test_a_state_that_a_power_cut_emptied_does_not_block_the_page(tmp_path):
    job = EvaluationJob.create(Workspace(tmp_path))
    (job.folder / "state.json").touch()
    assert EvaluationJob.latest(job.workspace) is None


def test_a_config_edited_since_the_estimate_is_estimated_again(server, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **options: None)
    bench = Bench(server, tmp_path).with_images(1).configure("a")
    request = EvaluationRequest(str(bench.config), str(bench.manifest))
    job = EvaluationJob.preview(bench.workspace, request, Limits())
    job.run()
    bench.change_role("a", max_tokens=2000)

    job.go(job.state().summary.left)
    job.run()

    assert not server.requests
    assert job.state().summary.estimate.calls == 4
    assert "changed since the estimate" in job.state().notices[0]
