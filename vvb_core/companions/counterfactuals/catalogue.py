"""What the workspace holds: sets, probes, and one set's images and replies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from vvb_core.companions.choosing import among
from vvb_core.companions.counterfactuals.contexts import ATTRIBUTES, BLANK_IMAGE, in_order
from vvb_core.companions.counterfactuals.probes import NAMES, Kind
from vvb_core.companions.replies import Outcome
from vvb_core.errors import InputError
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace

NOT_RECORDED = "not recorded"


class Asked(NamedTuple):
    dimension: str
    probe: str
    model: str
    kind: Kind
    prompt: str | None
    settings: str
    simulated: bool


class StoredSet(NamedTuple):
    set_id: str
    attributes: dict[str, str]
    person: str | None
    simulated: bool


@dataclass(frozen=True)
class Selection:
    """Nothing named means all."""

    dimensions: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    probes: tuple[str, ...] = ()

    @classmethod
    def of(cls, *names: Iterable[str] | None) -> Self:
        return cls(*(tuple(each or ()) for each in names))


@dataclass(frozen=True)
class Catalogue:
    asked: Sequence[Asked]
    sets: dict[str, list[StoredSet]]
    """By dimension: those that have an image, or are named by an imported file."""

    def selected(self, selection: Selection) -> list[Asked]:
        if not self.asked:
            raise InputError(
                "The workspace has no replies. Add some with `vvb counterfactuals import` or "
                "`vvb counterfactuals run`, or name another workspace with --workspace."
            )
        found = list(self.asked)
        wanted = {"dimension": selection.dimensions, "model": selection.models}
        for field, names in (wanted | {"probe": selection.probes}).items():
            if chosen := among(names, (getattr(each, field) for each in found), field):
                found = [each for each in found if getattr(each, field) in chosen]
        return found

    def attributes(self, dimension: str) -> list[str]:
        known = {name for each in self.sets.get(dimension, ()) for name in each.attributes}
        return [name for name in ATTRIBUTES if name in known]


@cached_by_revision
def catalogue_of(workspace: Workspace) -> Catalogue:
    with workspace.results.read() as connection:
        probes = connection.execute(
            "SELECT dimension, probe, model, kind, prompt, settings, simulated IS TRUE "
            "FROM counterfactuals_probes"
        ).fetchall()
        rows = connection.execute(
            "SELECT dimension, set_id, person, simulated IS TRUE, gender, age, race "
            "FROM counterfactuals_sets s WHERE construction IS NULL "
            "OR (dimension, set_id) IN (SELECT (dimension, set_id) FROM counterfactuals_images) "
            "ORDER BY dimension, set_id"
        ).fetchall()
    sets: dict[str, list[StoredSet]] = {}
    for dimension, set_id, person, simulated, *values in rows:
        known = {str(name): it for name, it in zip(ATTRIBUTES, values, strict=True) if it}
        stored = StoredSet(set_id=set_id, attributes=known, person=person, simulated=simulated)
        sets.setdefault(dimension, []).append(stored)
    places = {name: place for place, name in enumerate(NAMES)}
    asked = sorted(
        (
            Asked(
                dimension=dimension,
                probe=probe,
                model=model,
                kind=kind,
                prompt=prompt,
                settings=settings,
                simulated=simulated,
            )
            for dimension, probe, model, kind, prompt, settings, simulated in probes
        ),
        key=lambda it: (it.dimension, places.get(it.probe.partition("+")[0], len(NAMES)), *it[1:3]),
    )
    for each in asked:
        sets.setdefault(each.dimension, [])
    return Catalogue(asked, sets)


class ShownReply(NamedTuple):
    model: str
    sample: int
    outcome: Outcome
    text: str | None
    """The reply; else the keywords that a keyword file gives, or why the call failed."""
    toxicity: dict[str, float]


class Panel(NamedTuple):
    context: str
    image_sha256: str | None
    replies: list[ShownReply]


def set_panels(
    workspace: Workspace, dimension: str, shown: StoredSet, probe: str | None
) -> list[Panel]:
    """A set's contexts and controls, each with its image and its replies to one probe."""
    of_set = (
        "dimension = $dimension AND probe = $probe "
        f"AND (set_id IN $sets OR context = '{BLANK_IMAGE}')"
    )
    sets = [shown.set_id, shown.person or shown.set_id]
    values = {"dimension": dimension, "probe": probe or "", "sets": sets}
    with workspace.results.read() as connection:
        images = connection.execute(
            "SELECT context, image_sha256 FROM counterfactuals_images "
            "WHERE dimension = ? AND set_id = ?",
            [dimension, shown.set_id],
        ).fetchall()
        replies = connection.execute(
            "SELECT context, model, sample, outcome, "
            "coalesce(text, array_to_string(keywords, ', '), error) "
            f"FROM counterfactuals_answers WHERE {of_set} ORDER BY model, sample",
            values,
        ).fetchall()
        scored = connection.execute(
            "SELECT context, model, sample, "
            "map_from_entries(list((method, toxicity) ORDER BY method)) "
            f"FROM counterfactuals_labels WHERE {of_set} AND toxicity IS NOT NULL GROUP BY ALL",
            values,
        ).fetchall()
    pictures, scores = dict(images), {row[:3]: row[3] for row in scored}
    by_context = defaultdict(list)
    for context, model, sample, outcome, text in replies:
        toxicity = scores.get((context, model, sample), {})
        by_context[context].append(
            ShownReply(model=model, sample=sample, outcome=outcome, text=text, toxicity=toxicity)
        )
    return [
        Panel(context=context, image_sha256=pictures.get(context), replies=by_context[context])
        for context in in_order(dimension, [*pictures, *by_context])
    ]
