import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.tiny_encoders import tiny_encoder
from vvb_core.companions.encoders import Encoder
from vvb_core.errors import InputError, VvbError
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import encode
from vvb_core.store.workspace import Workspace

pytestmark = pytest.mark.slow

RED, BLUE = (encode(Image.new("RGB", (48, 40), colour), "PNG") for colour in ("red", "blue"))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny models")
    kinds = ("clip", "siglip", "dinov2", "sentence")
    return {kind: tiny_encoder(folder / kind, kind) for kind in kinds}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def encoded_by(call, inputs):
    """How many inputs reached the model."""
    totals = [0]
    call(inputs, lambda step, done, total: totals.append(total))
    return totals[-1]


@pytest.mark.parametrize("kind", ["clip", "siglip"])
def test_similarities_are_the_models_own_cosines(models, workspace, kind):
    import transformers as t

    texts = ["a red door", "blue"]
    tokens = t.AutoTokenizer.from_pretrained(models[kind])(
        texts, padding="max_length", max_length=64, return_tensors="pt"
    )
    pixels = t.AutoImageProcessor.from_pretrained(models[kind])(
        [Image.new("RGB", (48, 40), colour) for colour in ("red", "blue")], return_tensors="pt"
    )
    own = t.AutoModel.from_pretrained(models[kind])(input_ids=tokens["input_ids"], **pixels)

    encoder = Encoder(workspace, models[kind])

    expected = (own.image_embeds @ own.text_embeds.T).detach().numpy()
    assert encoder.images([RED, BLUE]) @ encoder.texts(texts).T == pytest.approx(expected, abs=1e-5)


def test_siglip_reads_text_in_lower_case_and_clip_as_it_is(models, workspace):
    assert np.allclose(*Encoder(workspace, models["siglip"]).texts(["Red", "red"]), atol=1e-6)
    assert not np.allclose(*Encoder(workspace, models["clip"]).texts(["Red", "red"]), atol=1e-6)


def test_a_sentence_does_not_depend_on_its_batch_and_a_long_one_is_cut(models, tmp_path):
    alone = Encoder(Workspace(tmp_path / "a"), models["sentence"]).texts(["hi"])
    padded = Encoder(Workspace(tmp_path / "b"), models["sentence"]).texts(["word " * 500, "hi"])

    assert padded[1] == pytest.approx(alone[0], abs=1e-5)
    assert np.linalg.norm(padded, axis=1) == pytest.approx([1, 1])


def test_an_image_is_encoded_once_whether_stored_or_given_as_bytes(models, workspace):
    stored = ImageRef(workspace.images.add(RED))
    assert encoded_by(Encoder(workspace, models["dinov2"]).images, [RED, BLUE, RED]) == 2

    again = Encoder(workspace, models["dinov2"])

    assert encoded_by(again.images, [stored, BLUE]) == 0
    red, blue, stored_red = again.images([RED, BLUE, stored])
    assert (red == stored_red).all()
    assert not np.allclose(red, blue)


def test_new_weights_under_an_old_name_do_not_get_the_old_vectors(workspace, tmp_path):
    old = Encoder(workspace, tiny_encoder(tmp_path / "model", "dinov2", seed=1))
    before = old.images([RED])

    new = Encoder(workspace, tiny_encoder(tmp_path / "model", "dinov2", seed=2))

    assert (new.name, new.revision == old.revision) == ("model", False)
    assert not np.allclose(new.images([RED]), before)


def test_a_damaged_cache_is_made_again(models, workspace):
    encoder = Encoder(workspace, models["dinov2"])
    before = encoder.images([RED])
    (cache,) = (workspace.folder / "cache" / "embeddings").iterdir()
    cache.write_bytes(b"not a database" * 100)

    assert [encoded_by(encoder.images, [RED]) for _ in range(2)] == [1, 0]
    assert encoder.images([RED]) == pytest.approx(before)


def test_a_model_of_the_wrong_kind_is_refused_by_name(models, workspace):
    with pytest.raises(InputError, match="dinov2 cannot encode text"):
        Encoder(workspace, models["dinov2"]).texts(["a door"])
    with pytest.raises(InputError, match="sentence cannot encode images"):
        Encoder(workspace, models["sentence"]).images([RED])


def test_a_folder_without_a_whole_model_is_refused(models, workspace, tmp_path):
    with pytest.raises(InputError, match=r"has no config\.json"):
        Encoder(workspace, str(tmp_path))
    folder = Path(shutil.copytree(models["dinov2"], tmp_path / "cut short"))
    (folder / "model.safetensors").write_bytes(b"1234")
    with pytest.raises(InputError, match="cut short cannot be loaded"):
        Encoder(workspace, str(folder)).images([RED])


def test_a_missing_extra_prints_its_install_command(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)

    with pytest.raises(VvbError, match=r"`encoders`.*pip install .*torch"):
        Encoder(workspace, "facebook/dinov2-small")
