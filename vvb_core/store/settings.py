"""Values that belong to a workspace as a whole: its id, its links, whether it is the demo."""

import secrets
from typing import Literal

from vvb_core.store.study_tables import Setting
from vvb_core.store.workspace import Workspace

Secret = Literal["workspace_id", "organiser_token", "presenter_token"]


def new_token() -> str:
    """160 random bits. Hexadecimal, so that no mail client takes a part for punctuation."""
    return secrets.token_hex(20)


def new_key() -> str:
    """An opaque id: it says nothing of what it names."""
    return secrets.token_hex(8)


def read_setting(workspace: Workspace, key: str) -> str | None:
    # The gate asks for every request, each thumbnail included.
    value: str | None = workspace.studies.value("SELECT value FROM settings WHERE key = ?", key)
    return value


def write_setting(workspace: Workspace, key: str, value: str) -> None:
    with workspace.studies.write() as session:
        session.merge(Setting(key=key, value=value))


def secret(workspace: Workspace, key: Secret) -> str:
    """Made on first use, and the same from then on."""
    if known := read_setting(workspace, key):
        return known
    with workspace.studies.write() as session:
        setting = session.get(Setting, key) or Setting(key=key, value=new_token())
        session.add(setting)
    return setting.value
