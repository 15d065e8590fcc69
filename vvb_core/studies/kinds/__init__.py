"""The kinds of study. A new kind is one file here, and one entry in `KINDS`."""

from vvb_core.studies.design import StudyKind
from vvb_core.studies.kinds.base import Kind
from vvb_core.studies.kinds.direct import DIRECT
from vvb_core.studies.kinds.evidence import EVIDENCE
from vvb_core.studies.kinds.rating import RATING
from vvb_core.studies.record import StudyRecord

KINDS: dict[StudyKind, Kind] = {kind.name: kind for kind in (EVIDENCE, DIRECT, RATING)}

ANSWERS: dict[str, tuple[str, ...]] = {
    "confirm": ("confirmed",),
    "note": ("noted",),
    "flag": ("broken", "disturbing"),
    **{asked: answers for kind in KINDS.values() for asked, answers in kind.answers.items()},
}
"""The answers that each kind of question takes."""


def kind_of(record: StudyRecord) -> Kind:
    return KINDS[record.kind]


def require_decisions(record: StudyRecord) -> None:
    """Refuses a study whose reviewers decide no orientations, and says where its results are."""
    kind_of(record).references(record)
