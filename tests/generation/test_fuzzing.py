"""A spoilt file or reply is read, or refused with a message."""

import json

import pytest

from tests.generation.test_conditions import BRAZIL, PORTUGUESE
from tests.image_requests import ImageRequest
from tests.model_server import Response
from tests.providers.desk import Desk
from tests.readers.mutations import fuzz
from vvb_core.benchmark.prompts import PAPER_LANGUAGES, conditions_of, render_prompt
from vvb_core.construction.generators import GROUPS, generators_of
from vvb_core.errors import InputError
from vvb_core.formats.rendering import read_rendering
from vvb_core.providers.calls import ImageCall
from vvb_core.providers.config import ConfigFile
from vvb_core.providers.failures import CallError


def written(folder, document):
    (path := folder / "spoilt.json").write_text(json.dumps(document))
    return path


def test_languages_and_cues(tmp_path):
    def read(path):
        languages = read_rendering(path, PAPER_LANGUAGES, print)
        for each in conditions_of(languages):
            assert "tea" in render_prompt("tea", each, languages)

    language = PORTUGUESE | {"cue_cultures": ["BR"]}
    fuzz(written(tmp_path, {"languages": {"pt-BR": language}, "cultures": BRAZIL}), read)


def test_a_config(tmp_path):
    def read(path):
        for each in generators_of(ConfigFile(path, print).read(GROUPS)["systems"], None):
            assert json.loads(each.settings)["model"]

    models = {
        "a": {"api": "openai", "model": "m", "prices": {"image": 1}, "extra_body": {"k": 1}},
        "b": {"api": "diffusers", "model": "m", "size": "8x8", "seed": 1},
    }
    fuzz(written(tmp_path, {"systems": ["a", "b"], "models": models}), read)


@pytest.mark.parametrize("api", ["openai", "gemini"])
def test_a_reply(server, tmp_path, api):
    def read(path):
        server.draw = lambda request: Response(path.read_bytes())
        (outcome,) = desk.ask(ImageCall(role, "s", str(len(server.image_requests)), "A cat"))
        if isinstance(outcome, CallError):
            raise InputError(str(outcome))
        assert desk.file(outcome)

    desk = Desk(server, tmp_path)
    role, request = desk.painter(api=api), ImageRequest(api, "", {}, {}, "m", "A cat", [])
    fuzz(written(tmp_path, request.reply(request.file_of(None))), read)
