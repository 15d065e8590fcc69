"""What the user asked for, as an evaluation with a name and a panel."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.errors import InputError, some_of
from vvb_core.evaluation.config import read_config
from vvb_core.evaluation.packs import materials_pack, own_pack
from vvb_core.evaluation.panel import Panel
from vvb_core.formats.text import Notify
from vvb_core.store.evaluations import (
    check_name,
    evaluation_title,
    list_evaluations,
    stored_settings,
)
from vvb_core.store.results import Connection

SOURCE = "vvb evaluate"


class EvaluationRequest(Struct, frozen=True):
    config: str
    manifest: str | None = None
    """None: every sample of the workspace, or of `study`."""
    materials: str | None = None
    evaluation: str | None = None
    methods: tuple[Method, ...] = METHODS
    link: bool = False
    study: str | None = None
    include_retired: bool = False


@dataclass(frozen=True)
class Plan:
    request: EvaluationRequest
    panel: Panel

    @classmethod
    def of(cls, request: EvaluationRequest, notify: Notify) -> "Plan":
        check_name(request.evaluation)
        if request.manifest and request.study:
            raise InputError("Name either a manifest or a study, since each says what to evaluate.")
        config = read_config(Path(request.config).expanduser(), notify)
        materials = request.materials and Path(request.materials).expanduser()
        pack = materials_pack(materials, notify) if materials else own_pack()
        return cls(request, Panel(config, pack))

    @property
    def name(self) -> str:
        return self.request.evaluation or self.panel.default_name

    @property
    def title(self) -> str:
        return evaluation_title(self.name, self.panel.verifiers)

    def check_name_is_free(self, connection: Connection) -> None:
        """Free, or this panel's own: two are never mixed."""
        if connection.execute("FROM judges WHERE judge = ?", [self.name]).fetchone():
            raise InputError(f"{self.name} is the name of a judge. Give another --evaluation name.")
        stored = stored_settings(connection)
        if stored.get(self.name, self.panel.settings) != self.panel.settings:
            raise InputError(
                f"The evaluation {self.name} was made with other models, settings or prompts. "
                "Put those back, or give this one another name with --evaluation NAME."
            )

    def what_has_changed(self, connection: Connection) -> str:
        """Why stored replies of its roles do not serve it, by the evaluation that is most alike."""
        stored = stored_settings(connection)
        changes = {
            each.name: changed
            for each in list_evaluations(connection)
            if each.source == SOURCE and (settings := stored[each.name])
            if (changed := self.panel.changes_from(settings))
        }
        if not changes:
            return "a role's settings, the proposers or the prompts have changed since"
        name = min(changes, key=lambda each: len(changes[each]))
        verb = "is" if len(changes[name]) == 1 else "are"
        return f"{some_of(changes[name])} {verb} not as in the evaluation {name}"
