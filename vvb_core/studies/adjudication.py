"""Ties and splits, and the organiser's rulings on them. The first answers never change."""

from dataclasses import dataclass

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY, Orientation
from vvb_core.errors import InputError
from vvb_core.store.study_tables import AdjudicationRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.decisions import Panel, majority, panels, references
from vvb_core.studies.record import StudyImage, StudyRecord


@dataclass(frozen=True)
class Dispute:
    image: StudyImage
    orientation: Orientation
    panel: Panel
    ruling: AdjudicationRow | None

    @property
    def key(self) -> str:
        return f"{self.image.position + 1}-{self.orientation.key}"

    @property
    def is_tie(self) -> bool:
        """No majority, so that without a ruling it is left out of the comparison."""
        return majority(self.panel) is None

    @property
    def is_split(self) -> bool:
        return {True, False} <= set(self.panel.values())

    @property
    def title(self) -> str:
        """Unlike `standing`, it stays the same as answers come in."""
        return f"Image {self.image.position + 1}, {self.orientation.name}"

    @property
    def standing(self) -> str:
        state = "no majority" if self.is_tie else "split" if self.is_split else "settled"
        if self.ruling:
            state = f"ruled {_in_words(self.ruling.supported)}"
        return f"{self.count(True)} for, {self.count(False)} against ({state})"

    def count(self, decision: bool | None) -> int:
        return list(self.panel.values()).count(decision)

    def as_json(self) -> dict[str, object]:
        return {
            "dispute": self.key,
            "sample_id": self.image.sample.sample_id,
            "orientation": self.orientation.key,
            "for": self.count(True),
            "against": self.count(False),
            "missing": self.count(None),
            "majority": majority(self.panel),
            "ruling": self.ruling.supported if self.ruling else None,
            "reason": self.ruling.reason if self.ruling else None,
        }


def items_by_key(record: StudyRecord) -> dict[str, Dispute]:
    """Every item that is asked, under the primary reference, whether or not reviewers differ."""
    images = {image.id: image for image in record.images}
    items = (
        Dispute(
            image=images[unit.image_id],
            orientation=ORIENTATION_BY_KEY[unit.orientation],
            panel=panel,
            ruling=record.adjudications.get(unit),
        )
        for unit, panel in panels(record)[references(record)[0]].items()
    )
    return {each.key: each for each in items}


def disputes(record: StudyRecord) -> list[Dispute]:
    """Items on which reviewers differ, or that have a ruling. The closest come first."""
    found = (each for each in items_by_key(record).values() if each.is_split or each.ruling)
    return sorted(
        found, key=lambda each: (not each.is_tie, abs(each.count(True) - each.count(False)))
    )


def find_dispute(record: StudyRecord, key: str) -> Dispute:
    if dispute := items_by_key(record).get(key):
        return dispute
    raise InputError(
        f"{record.name} asks about no item {key!r:.100}. `vvb study disputes` lists the disputes."
    )


def adjudicate(workspace: Workspace, dispute: Dispute, supported: bool | None, reason: str) -> str:
    """Rules on a dispute, or with None takes its ruling back, and says what now stands.

    Earlier rulings stay in the table.
    """
    reason = reason.strip()
    if supported is not None and not reason:
        raise InputError("Give a reason for the ruling.")
    if supported is not None and not (dispute.ruling or dispute.is_split):
        raise InputError(
            f"{dispute.title} has nothing to rule on, because its reviewers do not differ: "
            f"{dispute.count(True)} for, {dispute.count(False)} against."
        )
    with workspace.studies.write() as session:
        session.add(
            AdjudicationRow(
                image_id=dispute.image.id,
                orientation=dispute.orientation.key,
                supported=supported,
                reason=reason,
            )
        )
    stands = "has no ruling" if supported is None else f"is ruled {_in_words(supported)}"
    return f"{dispute.title} {stands}."


def _in_words(supported: bool | None) -> str:
    return "supported" if supported else "not supported"
