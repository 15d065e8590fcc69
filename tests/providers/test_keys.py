"""Where a key goes. A test about a hosted address only reads the role, and sends nothing."""

import pytest

from tests.model_server import ModelServer, error
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits
from vvb_core.providers.caller import check_ready
from vvb_core.providers.calls import ImageCall, TextCall


@pytest.fixture(autouse=True)
def default_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-openai")
    monkeypatch.setenv("GEMINI_API_KEY", "made-up-gemini")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def role_of(desk, group="talkers", **settings):
    return desk.configure(**{group: "r"}, models={"r": {"model": "m"} | settings})[0]


def test_a_default_key_is_not_sent_to_another_server(desk, server):
    server.intercept = lambda request: error(401, "Who are you?")
    desk.ask(TextCall(role_of(desk, base_url=server.url), "s", "x", "Hello"))
    assert "No key was sent" in desk.summary.stopped[0]
    for api in ("openai", "gemini"):
        desk.ask(ImageCall(role_of(desk, "painter", api=api, base_url=server.url), "s", "x", "A"))

    sent = [str(each.headers) for each in (*server.requests, *server.image_requests)]
    assert ["made-up" in headers for headers in sent] == [False] * 3


def test_a_named_key_goes_where_the_role_does(desk, server):
    role = role_of(desk, base_url=server.url, api_key_env="OPENAI_API_KEY")
    desk.ask(TextCall(role, "s", "x", "Hello"))
    assert server.requests[0].headers["Authorization"] == "Bearer sk-made-up-openai"


def test_the_default_key_goes_to_the_address_set_beside_it_and_to_no_other_port(
    desk, server, monkeypatch
):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with ModelServer() as neighbour:
        for settings in ({}, {"base_url": neighbour.url}):
            desk.ask(TextCall(role_of(desk, **settings), "s", "x", "Hello"))
    assert server.requests[0].headers["Authorization"] == "Bearer sk-made-up-openai"
    assert neighbour.requests[0].headers["Authorization"] is None


@pytest.mark.parametrize(
    ("group", "settings", "key"),
    [
        ("talkers", {}, "sk-made-up-openai"),
        ("talkers", {"base_url": "https://api.openai.com:443/v1/"}, "sk-made-up-openai"),
        ("painter", {"api": "gemini"}, "made-up-gemini"),
        ("talkers", {"base_url": "https://models.example/v1", "api_key_env": None}, None),
    ],
)
def test_a_default_key_is_for_its_own_provider(desk, group, settings, key):
    assert role_of(desk, group, **settings).api_key() == key


@pytest.mark.parametrize(
    "url",
    ["https://models.example/v1", "https://api.openai.com.example/v1", "http://api.openai.com/v1"],
)
def test_another_host_must_be_given_its_key_by_name(desk, url):
    with pytest.raises(InputError, match="OPENAI_API_KEY is not sent"):
        role_of(desk, base_url=url).api_key()


def test_a_hosted_model_without_its_key_is_refused(desk, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(InputError, match="OPENAI_API_KEY is not set"):
        role_of(desk).api_key()


def test_a_tier_that_trains_on_its_inputs_is_used_only_by_consent(desk):
    tier = {"model": "meta/muse-spark-1.3-contributor", "api_key_env": "OPENAI_API_KEY"}
    tier["base_url"] = "https://openrouter.ai/api/v1"
    with pytest.raises(InputError, match=r"trains on all.*Use meta/muse-spark-1\.3 instead"):
        check_ready([refused := role_of(desk, **tier)], Limits())

    check_ready([agreed := role_of(desk, **tier, allow_training=True)], Limits())
    assert agreed.sha256 == refused.sha256
