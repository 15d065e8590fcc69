from playwright.sync_api import expect

from tests.generation.studio import Studio
from tests.model_server import ModelServer, refusal
from vvb_core.construction.starter import load_starter_set
from vvb_core.store.workspace import Workspace


def click(page, name):
    page.get_by_role("button", name=name).click()


def test_images_are_generated_refused_shown_and_asked_of_another_generator(page, serve, tmp_path):
    load_starter_set(workspace := Workspace(tmp_path / "workspace"))
    with ModelServer() as models:
        models.draw = lambda request: refusal() if "China" in request.prompt else None
        studio = Studio(models, workspace).configure(rewriter="w")
        server = serve("serve", "-w", workspace.folder)
        page.request.get(server.link)
        page.goto(f"{server.url}/generate")
        page.get_by_label("Config file").fill(str(studio.config))
        page.get_by_role("textbox", name="Scenarios").fill("starter_pdi_0001")
        page.get_by_role("spinbutton", name="Seeds").fill("2")
        click(page, "Estimate")
        expect(page.get_by_text("36 calls to make for 24 samples")).to_be_visible()
        assert not studio.sent
        click(page, "Start")
        expect(page.get_by_text("Of 24 samples: 20 images, 4 refused")).to_be_visible()

    page.goto(f"{server.url}/generate?tab=coverage")
    expect(page.get_by_role("cell", name="0 images, 2 refused")).to_have_count(2)
    page.goto(f"{server.url}/grid?sample=mine_refined__starter_pdi_0001__en_us__cn")
    expect(page.get_by_test_id("vvb-rewritten")).to_contain_text("In detail: Generate an image")
    expect(page.get_by_test_id("vvb-refusal")).to_contain_text("safety system")
    page.goto(f"{server.url}/generate?tab=prompts")
    with page.expect_download() as download:
        click(page, "Download 360 prompts")
    assert download.value.path().read_text("utf-8-sig").startswith("sample_id,prompt,file_name")
    assert studio.query("SELECT count(*) FROM prompts") == [(360,)]
