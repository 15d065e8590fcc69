import threading

import pytest
from playwright.sync_api import expect

from tests.model_server import ModelServer, completion, error, write_manifest
from vvb_core.importing.importer import import_files
from vvb_core.reports.votes import export_votes
from vvb_core.store.exports import Destination

PRICES = {"prices": {"input": 2, "output": 10}}


def click(page, name):
    page.get_by_role("button", name=name).click()


def test_a_run_is_estimated_tested_capped_left_stopped_and_retried(new_page, serve, tmp_path):
    released = threading.Event()

    def refuse_one_and_hang_on_the_image_proposals(request):
        if request.identity[:2] == ("model-b", "scenario_verification"):
            return completion(None, refusal="<b>No</b> for $5 and $6")
        if request.identity[:2] == ("model-c", "scenario_verification") and not released.is_set():
            return error(503, "Overloaded")
        if request.stage == "image_proposal" and request.sentence:
            released.wait(120)
        return None

    with ModelServer() as models:
        models.intercept = refuse_one_and_hang_on_the_image_proposals
        config = models.write_config(tmp_path / "config.json", each=PRICES, workers=32)
        server, page = serve("serve", "-w", tmp_path / "workspace"), new_page()
        page.request.get(server.link)
        page.goto(f"{server.url}/evaluate")
        page.get_by_label("Config file").fill(str(config))
        page.get_by_label("Manifest").fill(str(write_manifest(tmp_path, 4, a_scenario=4)))
        page.get_by_label("Cap on calls").fill("1")
        click(page, "Estimate")
        expect(page.get_by_text("Each run stops at 1 call")).to_be_visible()
        click(page, "Change")
        expect(page.get_by_label("Cap on calls")).to_have_value("1")
        page.get_by_label("Cap on calls").fill("")
        click(page, "Estimate")
        expect(page.get_by_text("No cap on calls or cost")).to_be_visible()
        expect(page.get_by_text("39 calls to make for 4 samples")).to_be_visible()
        assert not models.requests
        click(page, "Test the endpoints")
        expect(page.get_by_role("cell", name="Works")).to_have_count(3)
        click(page, "Start")
        expect(page.get_by_text("of 39 calls")).to_be_visible()
        page.close()

        page = new_page()
        page.request.get(server.link)
        page.goto(f"{server.url}/evaluate")
        expect(page.get_by_role("cell", name="<b>No</b> for $5 and $6")).to_be_visible()
        expect(page.get_by_text("Trying again after this error. c: Server error")).to_be_visible()
        click(page, "Stop")
        expect(page.get_by_text("Stopped as asked")).to_be_visible()
        # Three proposals and the verifications of a and b are done.
        expect(page.get_by_text("Going on makes at most 28 calls")).to_be_visible()
        released.set()
        models.requests.clear()
        click(page, "Go on")
        expect(page.get_by_text("Of 4 samples, resolved: SAE 0, IAE 4")).to_be_visible()
        models.intercept = lambda request: None
        click(page, "Retry the failed calls")
        expect(page.get_by_text("Of 4 samples, resolved: SAE 4, IAE 4")).to_be_visible()

        assert len(models.requests) == 28 + 4


@pytest.mark.slow
def test_the_demo_calls_no_models(page, demo_server):
    page.goto(f"{demo_server.url}/evaluate")
    expect(page.get_by_text("serve --workspace")).to_be_visible()
    expect(page.get_by_role("button", name="Estimate")).to_have_count(0)


@pytest.mark.slow
def test_two_evaluations_are_compared(page, serve, demo, tmp_path):
    export_votes(demo, Destination(tmp_path / "votes.json.gz"))
    import_files(demo, [tmp_path / "votes.json.gz"], evaluation="copy")
    server = serve("serve", "-w", demo.folder)
    page.request.get(server.link)
    page.goto(f"{server.url}/evaluate?tab=compare")
    expect(page.get_by_role("cell", name="100.0%")).to_have_count(12)
