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

    def count(self, decision: bool | None) -> int:
        return list(self.panel.values()).count(decision)


def disputes(record: StudyRecord) -> list[Dispute]:
    """Units on which reviewers differ under the primary reference, or that have a ruling."""
    images = {image.id: image for image in record.images}
    found = [
        Dispute(
            images[unit.image_id],
            ORIENTATION_BY_KEY[unit.orientation],
            panel,
            record.adjudications.get(unit),
        )
        for unit, panel in panels(record)[references(record)[0]].items()
        if {True, False} <= set(panel.values()) or unit in record.adjudications
    ]
    return sorted(
        found, key=lambda each: (not each.is_tie, abs(each.count(True) - each.count(False)))
    )


def adjudicate(workspace: Workspace, dispute: Dispute, supported: bool | None, reason: str) -> None:
    """None takes a ruling back. Earlier rulings stay in the table."""
    if supported is not None and not reason.strip():
        raise InputError("Give a reason for the ruling.")
    with workspace.studies.write() as session:
        session.add(
            AdjudicationRow(
                image_id=dispute.image.id,
                orientation=dispute.orientation.key,
                supported=supported,
                reason=reason.strip(),
            )
        )
