"""The diffusers path, on a tiny pipeline with random weights."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.providers.desk import Desk
from vvb_core import extras
from vvb_core.providers.calls import ImageCall

SETTINGS = {"api": "diffusers", "size": "16x16", "extra_body": {"num_inference_steps": 2}}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    diffusers, torch, transformers = map(
        pytest.importorskip, ("diffusers", "torch", "transformers")
    )
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("tiny pipeline")
    letters = [letter + end for letter in "abcdefghijklmnopqrstuvwxyz" for end in ("", "</w>")]
    words = {word: n for n, word in enumerate(["<|startoftext|>", "<|endoftext|>", *letters])}
    (folder / "vocab.json").write_text(json.dumps(words))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    text = transformers.CLIPTextConfig(
        vocab_size=len(words),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        bos_token_id=0,
        eos_token_id=1,
    )
    small = {"block_out_channels": (8,), "layers_per_block": 1, "norm_num_groups": 2}
    diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(**small),
        text_encoder=transformers.CLIPTextModel(text),
        tokenizer=transformers.CLIPTokenizer.from_pretrained(folder, model_max_length=77),
        unet=diffusers.UNet2DConditionModel(
            **small,
            down_block_types=("CrossAttnDownBlock2D",),
            up_block_types=("CrossAttnUpBlock2D",),
            cross_attention_dim=8,
            attention_head_dim=2,
            sample_size=64,
        ),
        scheduler=diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(folder / "model")
    return SETTINGS | {"model": str(folder / "model")}


def painter(desk, settings):
    return desk.configure(painter="p", models={"p": settings})[0]


def test_a_pipeline_generates_the_same_images_from_the_same_seed(studio, tiny):
    models = {"a": tiny, "b": tiny, "c": tiny | {"seed": 1}}
    studio.config.write_text(json.dumps({"systems": list(models), "models": models}))

    summary = studio.run(conditions="en_us__none", max_cost=0)
    assert (summary.images, summary.calls.cost) == (6, 0)
    a, b, c = (
        studio.query(f"SELECT image_sha256 FROM samples WHERE system = '{name}' ORDER BY sample_id")
        for name in models
    )
    assert a == b
    assert len({*a, *c}) == 4
    assert studio.query("SELECT DISTINCT width, height FROM images") == [(16, 16)]


def test_a_pipeline_follows_its_prompt_and_edits_a_picture(tmp_path, tiny):
    desk = Desk(None, tmp_path)
    role = painter(desk, tiny)
    cat, dog, *edits = desk.ask(
        *(ImageCall(role, "s", "x", prompt) for prompt in ("cat", "dog")),
        *(ImageCall(role, "s", "x", "cat", pictures=desk.picture(c)[:1]) for c in ("red", "blue")),
    )
    assert len({each.sha256 for each in (cat, dog, *edits)}) == 4
    assert [each.width for each in edits] == [32, 32]


def test_a_pipeline_that_cannot_run_is_stopped_at_once(tmp_path, tiny):
    desk = Desk(None, tmp_path)
    faults = {"takes no `steps`": {"extra_body": {"steps": 2}}}
    faults["cannot be loaded"] = {"model": str(tmp_path)}
    for said, change in faults.items():
        role = painter(desk, tiny | change)
        desk.ask(*(ImageCall(role, "s", str(n), "cat") for n in range(5)))
        assert said in desk.summary.stopped[0]
        assert desk.summary.calls.sent == 1


def test_a_missing_extra_prints_its_install_command(studio, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name == "diffusers" else name)
    studio.config.write_text(
        json.dumps({"systems": "a", "models": {"a": SETTINGS | {"model": "m"}}})
    )
    assert studio.estimate().calls == 4
    with pytest.raises(extras.MissingExtraError, match="`pip install diffusers`"):
        studio.run()


def test_the_extras_are_those_of_the_package():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    for extra, packages in extras.PACKAGES.items():
        declared = project["optional-dependencies"][extra]
        assert packages == tuple(each.split(">")[0] for each in declared)
