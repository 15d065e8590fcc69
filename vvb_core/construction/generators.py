"""The systems that a config asks for: each image model, bare and with the rewriter before it."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vvb_core.benchmark.systems import System
from vvb_core.construction.rewriting import Rewriter
from vvb_core.errors import InputError
from vvb_core.formats.release import canonical_json
from vvb_core.providers.config import Group
from vvb_core.providers.roles import Role, changed_setting
from vvb_core.store.results import Connection
from vvb_core.store.systems import declare_systems, list_systems

GROUPS = {"systems": Group(1, None, draws=True), "rewriter": Group(0, 1)}


@dataclass(frozen=True)
class Generator:
    role: Role
    rewriter: Rewriter | None = None

    @property
    def system(self) -> str:
        return f"{self.role.name}_refined" if self.rewriter else self.role.name

    @cached_property
    def settings(self) -> str:
        """What shapes its images, as JSON."""
        settings = dict(self.role.description)
        if rewriter := self.rewriter:
            settings |= {"rewriter": rewriter.role.description}
            settings |= {"instructions": rewriter.instructions}
        return canonical_json(settings)


def generators_of(roles: Sequence[Role], rewriter: Rewriter | None) -> list[Generator]:
    found = [Generator(role) for role in roles]
    found += [Generator(role, rewriter) for role in roles if rewriter]
    ids = [each.system.casefold() for each in found]  # As file names, on any system.
    if twice := next((each for each in ids if ids.count(each) > 1), None):
        raise InputError(f"Two systems would be called {twice}. Rename one of the roles.")
    return found


def check_unmixed(stored: Mapping[str, set[str | None]], generators: Collection[Generator]) -> None:
    """A system's images all come from one model, with one set of settings."""
    for each in generators:
        for other in stored.get(each.system, set()) - {each.settings}:
            rename = f"Rename the role {each.role.name}, which makes a new system"
            if other is None:
                raise InputError(f"The system {each.system} has imported samples. {rename}.")
            name = changed_setting(json.loads(other), json.loads(each.settings))
            raise InputError(
                f"The system {each.system} was made with another `{name}`. "
                f"{rename}, or put the old one back."
            )


def declare_pairs(connection: Connection, generators: Collection[Generator]) -> None:
    """Pairs those of these refined systems that have a sample with their bare controls."""
    systems = {each.id: each for each in list_systems(connection)}
    for each in generators:
        if (refined := systems.get(each.system)) and not refined.refines:
            bare = systems.get(each.role.name) or System(each.role.name, each.role.name)
            pair = replace(bare, is_control=True), replace(refined, refines=bare.id)
            declare_systems(connection, pair)
