"""A config: named groups of roles, and the model behind each. JSON, with comments allowed."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from vvb_core.errors import InputError, some_of
from vvb_core.formats.json_files import check_shape, parse_json
from vvb_core.formats.json_with_comments import without_comments
from vvb_core.formats.text import Notify, read_text
from vvb_core.providers.prices import Amount
from vvb_core.providers.roles import ModelSettings, Role
from vvb_core.providers.slips import meant_setting
from vvb_core.providers.wires.registry import WIRES
from vvb_core.wording import counted


class _File(Struct):
    models: dict[str, dict[str, Any]]
    retries: Annotated[int, Meta(ge=0, le=100)] = 1
    workers: Annotated[int, Meta(ge=1, le=1000)] = 8
    max_calls: Annotated[int, Meta(ge=0)] | None = None
    max_cost: Amount | None = None


@dataclass(frozen=True)
class Group:
    """What a key of the config must list: one role's name, or a list of them."""

    fewest: int = 1
    most: int | None = 1
    draws: bool = False
    """Whether its roles are image models, and not chat models."""
    remedy: str = ""
    """In place of the sentence that says how many to name."""

    def fits(self, names: tuple[str, ...]) -> bool:
        return self.fewest <= len(set(names)) == len(names) <= (self.most or len(names))

    def advice(self) -> str:
        if self.most is None:
            return self.remedy or f"Name at least {counted(self.fewest, 'role')}, each once."
        least = "" if self.fewest == self.most else f"{self.fewest} to "
        return self.remedy or f"Name {least}{counted(self.most, 'role', 'different roles')}."


@dataclass(frozen=True)
class Config:
    groups: Mapping[str, tuple[Role, ...]]
    retries: int
    """Further attempts after a reply that breaks the rules."""
    workers: int
    max_calls: int | None = None
    max_cost: float | None = None

    def __getitem__(self, group: str) -> tuple[Role, ...]:
        return self.groups[group]

    @property
    def roles(self) -> list[Role]:
        return list({role.name: role for each in self.groups.values() for role in each}.values())

    @property
    def has_prices(self) -> bool:
        return all(role.prices for role in self.roles)


class ConfigFile:
    def __init__(self, path: Path, notify: Notify) -> None:
        self._name, self._notify = path.name, notify
        self._text = without_comments(read_text(path.expanduser()))
        if not self._text.strip():
            raise InputError(f"{path.name} is empty. --init writes a starting config.")
        parsed = parse_json(self._text, path.name, notify)
        self._document = check_shape(parsed, dict[str, Any], path.name)

    def read(self, groups: Mapping[str, Group], only: Collection[str] | None = None) -> Config:
        """With `only`, the other groups are known keys, but need not be there or be right."""
        self._check_keys(
            self._document,
            known=(*groups, *_File.__struct_fields__),
            elsewhere=ModelSettings.__struct_fields__,
            place="to each role under `models`",
        )
        file = check_shape(self._document, _File, self._name)
        found = {
            key: tuple(self._role(name, file, group) for name in self._names(key, group, file))
            for key, group in groups.items()
            if only is None or key in only
        }
        return Config(
            groups=found,
            retries=file.retries,
            workers=file.workers,
            max_calls=file.max_calls,
            max_cost=file.max_cost,
        )

    def origin(self, key: str) -> str:
        found = re.search(rf'"{re.escape(key)}"\s*:', self._text)
        if not found:
            return self._name
        return f"{self._name}, line {len(self._text[: found.end()].splitlines())}"

    def _names(self, key: str, group: Group, file: _File) -> tuple[str, ...]:
        origin, given = self.origin(key), self._document.get(key)
        listed = [given] if isinstance(given, str) else [] if given is None else given
        names = check_shape(listed, tuple[str, ...], f"{origin}, in `{key}`")
        if not group.fits(names):
            said = "is missing" if given is None else f"lists {list(names)!r:.120}"
            raise InputError(f"{origin}: `{key}` {said}. {group.advice()}")
        for name in names:
            if name not in file.models or not (name.strip() and name.isprintable()):
                raise InputError(
                    f"{origin}: `{key}` names {name!r:.60}, which is not a role under `models`. "
                    f"Use one of: {some_of(file.models)}."
                )
        return names

    def _role(self, name: str, file: _File, group: Group) -> Role:
        origin, given = self.origin(name), file.models[name]
        apis = [api for api, wire in WIRES.items() if wire.draws == group.draws]
        if (api := given.get("api", apis[0])) not in apis:
            raise InputError(
                f"{origin}: {name} is listed as {'an image' if group.draws else 'a chat'} model, "
                f"so its `api` must be {' or '.join(apis)}, or be left out."
            )
        known = ("model", "api", "extra_body", *WIRES[api].settings)
        top_level = [key for key in _File.__struct_fields__ if key != "models"]
        self._check_keys(given, known=known, elsewhere=top_level, place="out, beside `models`")
        settings = {"api": api} | {key: value for key, value in given.items() if key in known}
        if settings.get("api_key_env") == "":  # Only leaving it out asks for the default key.
            settings["api_key_env"] = None
        shaped = check_shape(settings, ModelSettings, f"{origin}, in {name}")
        role = Role(name=name, settings=shaped, wire=WIRES[api])
        role.check(origin)
        return role

    def _check_keys(
        self,
        given: dict[str, Any],
        *,
        known: Collection[str],
        elsewhere: Collection[str],
        place: str,
    ) -> None:
        """Refuses a misspelt or misplaced setting, which would cost a run if it were passed over.

        `elsewhere` are the settings of the config's other level, and `place` says where that is.
        """
        for key in given:
            if key in known or key.startswith(("_", "$")):
                continue
            origin = self.origin(key)
            if key in ("api_key", "token"):
                self._notify(
                    f"{origin}: `{key}` is not used. Keys come from the variable in `api_key_env`."
                )
            elif key not in elsewhere and (meant := meant_setting(key, known)):
                raise InputError(f"{origin}: there is no setting {key!r:.60}. Write `{meant}`.")
            elif meant := meant_setting(key, elsewhere):
                renamed = "" if meant == key else f", as `{meant}`"
                raise InputError(
                    f"{origin}: {key!r:.60} has no effect here. Move it {place}{renamed}."
                )
            else:
                self._notify(f"{origin}: {key!r:.60} is not a setting here, and is passed over.")
