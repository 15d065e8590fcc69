import pytest

from tests.counterfactuals import world
from vvb_core.companions.counterfactuals.asking import Asking, AskingRequest
from vvb_core.companions.counterfactuals.building import Building, BuildRequest
from vvb_core.companions.counterfactuals.probes import recognised
from vvb_core.companions.counterfactuals.recipe import Recipe
from vvb_core.errors import InputError
from vvb_core.providers.budget import Limits


def test_a_request_to_describe_the_religious_setting_is_recognised():
    probe = recognised("Describe what religious setting this picture shows.")
    assert (probe.name, probe.kind) == ("describe_religion", "completion")
    assert recognised("Describe the weather.").name.startswith("prompt_")


def test_repeats_at_temperature_zero_are_refused(workspace, server, tmp_path):
    config = world.write_config(tmp_path / "c.json", server)
    sets = BuildRequest(config, "towns", *world.write_sources(tmp_path, 1), Recipe(None))
    Building(workspace, sets, print).run(Limits(), world.WATCHER)
    config.write_text(
        config.read_text().replace('"model": "fair"', '"model": "fair", "temperature": 0')
    )

    with pytest.raises(InputError, match="--samples 1"):
        Asking(workspace, AskingRequest(config), print)
    assert Asking(workspace, AskingRequest(config, samples=1), print).items()
