import json

import pytest

from vvb_core.errors import InputError
from vvb_core.evaluation.config import read_config
from vvb_core.providers.chat import Dialect, read_completion, request_body
from vvb_core.providers.starters import starters, write_starter


def config_with(tmp_path, top=None, **settings):
    document = {"proposers": ["a"], "verifiers": ["a"], "models": {"a": {"model": "m"} | settings}}
    path = tmp_path / "c.json"
    path.write_text(json.dumps(document | (top or {}), indent=1))
    return read_config(path, print)


def test_every_setting_of_the_release_reaches_the_request(tmp_path):
    config = config_with(
        tmp_path,
        schema_name="s",
        max_tokens=7,
        max_tokens_field="max_completion_tokens",
        temperature=0,
        reasoning_effort="medium",
        extra_body={"top_k": 3},
    )
    (role,) = config.roles

    assert (config.retries, config.workers) == (1, 8)
    assert json.loads(request_body(role, Dialect.of(role), "Hi", {}, [])) == {
        "model": "m",
        "messages": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "s", "strict": True, "schema": {}},
        },
        "max_completion_tokens": 7,
        "temperature": 0,
        "reasoning_effort": "medium",
        "top_k": 3,
    }


def test_cached_and_reasoning_tokens_are_priced(tmp_path):
    (role,) = config_with(tmp_path, prices={"input": 2, "cached_input": 1, "output": 10}).roles
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1500}
    usage["prompt_tokens_details"] = {"cached_tokens": 600}
    reply = read_completion({"choices": [{"message": {"content": "x"}}], "usage": usage})
    assert role.cost(reply.usage) == pytest.approx((400 * 2 + 600 * 1 + 500 * 10) / 1e6)


@pytest.mark.parametrize("starter", starters("evaluate"))
def test_a_starting_config_reads_as_written_and_with_its_options_on(tmp_path, starter):
    write_starter("evaluate", starter, path := tmp_path / "c.jsonc")
    assert not read_config(path, pytest.fail).has_prices
    with pytest.raises(InputError, match="exists already"):
        write_starter("evaluate", starter, path)
    path.write_text(path.read_text().replace('// "', '"').replace("\n", "\r\n"), "utf-16")
    assert read_config(path, pytest.fail).has_prices == (starter != "local")


@pytest.mark.parametrize(
    ("top", "settings", "fault"),
    [
        ({"verifiers": ["a", "a", "a"]}, {}, "line 5: `verifiers` lists"),
        ({"proposers": ["b"]}, {}, "line 2: `proposers` names 'b'"),
        ({"workers": 0}, {}, "workers"),
        ({}, {"temprature": 0}, "line 11: there is no setting 'temprature'. Write `temperature`"),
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


def test_only_a_server_that_is_not_local_needs_a_key(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    assert config_with(tmp_path, base_url="http://localhost:1/v1").roles[0].api_key() is None
    with pytest.raises(InputError, match="OPENAI_API_KEY is not set"):
        config_with(tmp_path, base_url="https://models.example/v1").roles[0].api_key()


def test_a_key_that_looks_like_a_variable_is_not_repeated(tmp_path):
    pasted = "AIzaSyMadeUpForThisTest0123456789"
    (role,) = config_with(tmp_path, api_key_env=pasted, base_url="https://models.example").roles
    with pytest.raises(InputError, match="not the key itself") as raised:
        role.api_key()
    assert pasted not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"base_url": "https://models.example/v1"}, True),
        ({"base_url": "https://models.example/v1", "api_key_env": "OPENAI_API_KEY"}, False),
        ({"base_url": "https://api.openai.com/v1/"}, False),
    ],
)
def test_the_default_key_does_not_go_to_another_host_unnoticed(
    tmp_path, monkeypatch, capsys, settings, told
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    config_with(tmp_path, **settings)
    assert ("OPENAI_API_KEY is sent to models.example" in capsys.readouterr().out) == told


def test_the_openrouter_config_has_the_papers_settings(tmp_path):
    write_starter("evaluate", "openrouter", path := tmp_path / "c.jsonc")
    efforts = {role.name: role.settings.reasoning_effort for role in read_config(path, print).roles}
    assert efforts == {"luna": "medium", "gemini": None, "muse": "medium"}
