"""What an evaluation pays for, and what a refused one leaves behind."""

import json

import pytest
from PIL import Image

from tests.made_up import new_study, picture, write
from tests.model_server import completion
from vvb_core.cli.materials import materials
from vvb_core.construction.describing import describe_scenario
from vvb_core.construction.editing import withdraw
from vvb_core.construction.prompts import load_prompt
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files
from vvb_core.studies.record import load_study


def files_of(bench):
    found = bench.workspace.folder.rglob("*")
    return {path: path.read_bytes() for path in found if path.suffix in (".duckdb", ".png")}


def evaluated(bench):
    return {sample for (sample,) in bench.query("SELECT sample_id FROM votes")}


def test_a_study_is_evaluated_on_its_own_images_only(bench, server):
    import_files(bench.workspace, [bench.with_images(8).configure("a").manifest])
    new_study(bench.workspace, "few", images=3)
    shown = {each.sample.sample_id for each in load_study(bench.workspace, "few").images}
    only = {"manifest": None, "study": "few", "methods": ("iae",)}

    assert bench.estimate(**only).calls == 6
    assert bench.run(**only).is_complete
    assert (evaluated(bench), len(shown), len(server.requests)) == (shown, 3, 6)
    assert bench.run(manifest=None, methods=("iae",)).calls.sent == 10
    with pytest.raises(InputError, match="no study named other"):
        bench.run(manifest=None, study="other")


def test_images_from_a_folder_are_evaluated_once_their_scenario_has_a_sentence(bench, server):
    image = write(bench.folder / "own" / "mine__lecture__en_us__none__seed2.png", picture(1))
    import_files(bench.workspace, [image.parent])
    with pytest.raises(InputError, match=r"scenario has no sentence.*Scenarios page"):
        bench.run(manifest=None)

    describe_scenario(bench.workspace, "lecture", "students at a lecture")
    assert bench.configure("a").run(manifest=None).resolved == {"sae": 1, "iae": 1}
    assert {each.sentence for each in server.requests} == {"students at a lecture"}


@pytest.mark.parametrize("by_manifest", [True, False])
def test_a_removed_scenario_is_not_paid_for_unless_asked(bench, server, by_manifest):
    import_files(bench.workspace, [bench.with_images(4).configure("a").manifest])
    withdraw(bench.workspace, "scene_pdi_0001", withdrawn=True)
    scope = {} if by_manifest else {"manifest": None}

    assert bench.estimate(**scope).calls == 7
    assert bench.run(**scope).is_complete
    assert {each.sentence for each in server.requests} == {"people in scene 0"}
    assert "2 samples of removed or replaced scenarios" in bench.notices[-1]
    assert bench.run(**scope, include_retired=True).calls.sent == 7


def test_a_manifest_whose_images_are_missing_leaves_nothing(bench):
    for image in (bench.folder / "images").iterdir():
        image.unlink()
    with pytest.raises(InputError, match=r"nothing to evaluate.*readable image"):
        bench.run()
    assert not bench.workspace.folder.exists()


@pytest.mark.parametrize("changed", ["image", "sentence"])
def test_a_dry_run_refuses_the_manifest_that_the_run_would_refuse(bench, changed):
    bench.run(max_calls=0)
    if changed == "image":
        Image.new("RGB", (16, 16), "teal").save(next((bench.folder / "images").iterdir()))
    else:
        bench.manifest.write_text(bench.manifest.read_text().replace("people", "robots"))
    for action in (bench.estimate, bench.run):
        with pytest.raises(InputError, match=f"differs from the workspace in its {changed}"):
            action()


def test_a_changed_address_pays_again_only_when_told_to(bench, server):
    first = bench.run()
    for role in "abc":
        bench.change_role(role, base_url=server.url.replace("127.0.0.1", "localhost"))
    bench.with_images(3)
    before = files_of(bench)

    assert (bench.estimate().calls, bench.estimate().paid_again) == (33, 21)
    for name in (None, "second"):
        with pytest.raises(InputError) as raised:
            bench.run(evaluation=name)
        said = str(raised.value)
        assert all(part in said for part in ("21 of the 33 calls", "`base_url` of a", "--anew"))
        assert first.evaluation in said
    assert (len(server.requests), files_of(bench)) == (21, before)
    assert bench.run(anew=True).calls.sent == 33
    assert bench.run().calls.sent == 0


def test_replies_that_were_no_answers_do_not_count_as_paid_again(bench, server):
    server.intercept = lambda request: completion("{", "length")
    bench.configure("a", {"max_tokens": 10}).run()
    server.intercept = lambda request: None
    assert bench.configure("a", {"max_tokens": 9000}).run().is_complete


def test_our_materials_come_back_as_they_were_or_as_edited(bench, server):
    first = bench.configure("a").run()
    materials(folder := bench.folder / "ours")
    prompt = folder / "annotation" / "image_verification.prompt.md"
    prompt.write_text(prompt.read_text("utf-8"), "utf-8-sig", newline="\r\n")

    same = bench.run(materials=str(folder))
    assert (same.evaluation, same.pack, same.calls.sent) == (first.evaluation, "vvb", 0)
    for stage in ("concept", "scenario", "screening", "translation"):
        assert load_prompt(stage, folder, pytest.fail) == load_prompt(stage, None, pytest.fail)

    prompt.write_text("Be strict.\n" + prompt.read_text("utf-8-sig"), "utf-8")
    with pytest.raises(InputError, match="the prompt pack is not as in"):
        bench.run(materials=str(folder))
    edited = bench.run(materials=str(folder), anew=True)
    assert (edited.pack, edited.calls.sent) == ("custom", 2)
    assert [each.prompt[:10] for each in server.requests[-2:]] == ["Be strict."] * 2
    with pytest.raises(InputError, match="has changed since vvb wrote it"):
        materials(folder)
    prompt.write_text("No placeholder")
    with pytest.raises(InputError, match=r"image_verification\.prompt\.md has the placeholders"):
        bench.run(materials=str(folder))
    assert json.loads((folder / "manifest.json").read_text())["editable"]
