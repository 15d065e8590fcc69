"""An evaluation's config: the release's JSON, with comments, limits and prices allowed."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from vvb_core.errors import InputError, some_of
from vvb_core.formats.json_files import check_shape, parse_json
from vvb_core.formats.text import Notify, read_text
from vvb_core.providers.roles import ModelSettings, Role

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\r\n]*")
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")


class _File(Struct):
    proposers: tuple[str, ...]
    verifiers: tuple[str, ...]
    models: dict[str, dict[str, Any]]
    retries: Annotated[int, Meta(ge=0, le=100)] = 1
    workers: Annotated[int, Meta(ge=1, le=1000)] = 8


@dataclass(frozen=True)
class Config:
    proposers: tuple[Role, ...]
    verifiers: tuple[Role, ...]
    retries: int
    """Further attempts after a reply that breaks the protocol's rules."""
    workers: int

    @property
    def roles(self) -> list[Role]:
        return list({role.name: role for role in self.proposers + self.verifiers}.values())

    @property
    def has_prices(self) -> bool:
        return all(role.settings.prices for role in self.roles)


def read_config(path: Path, notify: Notify) -> Config:
    name, text = path.name, read_text(path, notify)
    for dropped in (_COMMENT, _LAST_COMMA):
        text = dropped.sub(lambda found: found[1] or " ", text)
    if not text.strip():
        raise InputError(f"{name} is empty. `vvb evaluate --init openai` writes a starting config.")
    document = check_shape(parse_json(text, name, notify), dict[str, Any], name)
    _check_keys(document, _File.__struct_fields__, name, text, notify)
    file = check_shape(document, _File, name)
    _check_panel(file, name, text)
    roles = {}
    for role in dict.fromkeys(file.proposers + file.verifiers):
        given, fields = file.models[role], ModelSettings.__struct_fields__
        _check_keys(given, fields, name, text, notify)
        origin = _origin(name, text, role)
        roles[role] = Role(role, check_shape(given, ModelSettings, f"{origin}, in {role}"))
        roles[role].check(origin)
    return Config(
        tuple(roles[role] for role in file.proposers),
        tuple(roles[role] for role in file.verifiers),
        file.retries,
        file.workers,
    )


def _check_panel(file: _File, name: str, text: str) -> None:
    for key, listed in (("proposers", file.proposers), ("verifiers", file.verifiers)):
        origin = _origin(name, text, key)
        size_fits = len(listed) == len(file.proposers) and len(listed) in (1, 3)
        if not size_fits or len(set(listed)) < len(listed):
            raise InputError(
                f"{origin}: `{key}` lists {list(listed)!r:.120}. Name three different proposers "
                "and three different verifiers, or one of each for a pilot."
            )
        for role in listed:
            if role not in file.models or not (role.strip() and role.isprintable()):
                raise InputError(
                    f"{origin}: `{key}` names {role!r:.60}, which is not a role under `models`. "
                    f"Use one of: {some_of(file.models)}."
                )


def _check_keys(
    given: dict[str, Any], known: tuple[str, ...], name: str, text: str, notify: Notify
) -> None:
    """The release passes over unknown keys. A misspelt one would cost a run, so it is refused."""
    for key in given:
        if key in known or key.startswith(("_", "$")):
            continue
        origin = _origin(name, text, key)
        if key in ("api_key", "token"):
            notify(f"{origin}: `{key}` is not used. Keys come from the variable in `api_key_env`.")
        elif close := difflib.get_close_matches(key.strip().lower(), known, 1, 0.8):
            raise InputError(f"{origin}: there is no setting {key!r:.60}. Write `{close[0]}`.")
        else:
            notify(f"{origin}: {key!r:.60} is not a setting, and is passed over.")


def _origin(name: str, text: str, key: str) -> str:
    found = re.search(rf'"{re.escape(key)}"\s*:', text)
    return f"{name}, line {len(text[: found.end()].splitlines())}" if found else name
