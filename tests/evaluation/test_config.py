import json

import pytest

from vvb_core.errors import InputError
from vvb_core.evaluation.config import read_config
from vvb_core.providers.starters import starters, write_starter


def config_with(tmp_path, top=None, **settings):
    document = {"proposers": ["a"], "verifiers": ["a"], "models": {"a": {"model": "m"} | settings}}
    path = tmp_path / "c.json"
    path.write_text(json.dumps(document | (top or {}), indent=1))
    return read_config(path, print)


def test_every_setting_of_the_release_reaches_the_request(bench, server):
    settings = {"schema_name": "s", "max_tokens": 7, "max_tokens_field": "max_completion_tokens"}
    settings |= {"temperature": 0, "reasoning_effort": "medium", "extra_body": {"top_k": 3}}
    bench.configure("a", settings).run(methods=("sae",), max_calls=1)

    (request,) = server.requests
    config = read_config(bench.config, print)
    assert (config.retries, config.workers) == (1, 8)
    assert request.body == {
        "model": "model-a",
        "messages": [{"role": "user", "content": [{"type": "text", "text": request.prompt}]}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "s", "strict": True, "schema": request.schema},
        },
        "max_completion_tokens": 7,
        "temperature": 0,
        "reasoning_effort": "medium",
        "top_k": 3,
    }


@pytest.mark.parametrize("starter", starters("evaluate"))
def test_a_starting_config_reads_as_written_and_with_its_options_on(tmp_path, starter):
    write_starter("evaluate", starter, path := tmp_path / "c.jsonc")
    assert not read_config(path, pytest.fail).has_prices
    path.write_text(path.read_text().replace('// "', '"').replace("\n", "\r\n"), "utf-16")
    assert read_config(path, pytest.fail).has_prices == (starter != "local")
    with pytest.raises(InputError, match="has changed since vvb wrote it"):
        write_starter("evaluate", starter, path)


@pytest.mark.parametrize(
    ("top", "settings", "fault"),
    [
        ({"verifiers": ["a", "a", "a"]}, {}, "line 5: `verifiers` lists"),
        ({"proposers": ["b"]}, {}, "line 2: `proposers` names 'b'"),
        ({"workers": 0}, {}, "workers"),
        ({}, {"temprature": 0}, "line 11: there is no setting 'temprature'. Write `temperature`"),
        ({"maxCost": 1}, {}, "Write `max_cost`"),
        ({"budget": 1}, {}, "Write `max_cost`"),
        ({"max_call": 1}, {}, "Write `max_calls`"),
        ({"max_cost": -1}, {}, "max_cost"),
        ({"temperature": 0}, {}, "has no effect here. Move it to each role"),
        ({}, {"max_calls": 5}, "line 11: 'max_calls' has no effect here. Move it out"),
        ({}, {"api_base": "http://localhost"}, "Write `base_url`"),
        ({}, {"max_completion_tokens": 5}, "Write `max_tokens`"),
        ({}, {"timeout": 5}, "Write `timeout_seconds`"),
        (
            {},
            {"base_url": "https://me:sk-secret@lab.example/openai/deployments/m?api-version=1"},
            "Write https://lab.example/openai/v1 there",
        ),
        ({}, {"max_tokens": "many"}, "line 9, in a: .*max_tokens"),
        ({}, {"model": "gpt\xa04"}, "invisible character"),
        ({}, {"base_url": "localhost:8000"}, "must be an http"),
        ({}, {"base_url": "http://127.0.0.256:8000"}, "must be an http"),
        ({}, {"base_url": "http://me:sk-secret@localhost"}, "no password"),
        ({}, {"api_key_env": "sk-secret"}, "not the key itself"),
        ({}, {"extra_body": {"stream": True}}, "may not set `stream`"),
    ],
)
def test_a_faulty_config_is_refused_by_line(tmp_path, top, settings, fault):
    with pytest.raises(InputError, match=fault) as raised:
        config_with(tmp_path, top, **settings)
    assert "sk-secret" not in str(raised.value)


def test_a_key_that_looks_like_a_variable_is_not_repeated(tmp_path):
    pasted = "AIzaSyMadeUpForThisTest0123456789"
    (role,) = config_with(tmp_path, api_key_env=pasted, base_url="https://models.example").roles
    with pytest.raises(InputError, match="not the key itself") as raised:
        role.api_key()
    assert pasted not in str(raised.value)


def test_the_openrouter_config_has_the_papers_settings(tmp_path):
    write_starter("evaluate", "openrouter", path := tmp_path / "c.jsonc")
    efforts = {role.name: role.settings.reasoning_effort for role in read_config(path, print).roles}
    assert efforts == {"luna": "medium", "gemini": None, "muse": "medium"}
