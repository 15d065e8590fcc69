"""An evaluation's config: the release's JSON, with comments, limits and prices allowed."""

from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.formats.text import Notify
from vvb_core.providers.config import Config, ConfigFile, Group

_REMEDY = (
    "Name three different proposers and three different verifiers, or one of each for a pilot."
)
_GROUPS = dict.fromkeys(("proposers", "verifiers"), Group(1, 3, remedy=_REMEDY))


def read_config(path: Path, notify: Notify) -> Config:
    file = ConfigFile(path, notify)
    config = file.read(_GROUPS)
    for key, roles in config.groups.items():
        if len(roles) not in (1, 3) or len(roles) != len(config["proposers"]):
            names = [role.name for role in roles]
            raise InputError(f"{file.origin(key)}: `{key}` lists {names!r:.120}. {_REMEDY}")
    return config
