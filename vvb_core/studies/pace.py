"""How fast the workspace's own reviewers have been, against the pace that vvb assumes."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from vvb_core.store.study_tables import JudgmentRow, QuestionRow, ReviewerRow
from vvb_core.store.workspace import Workspace
from vvb_core.studies.monitor import LONGEST_ACTIVE_MS
from vvb_core.studies.questions import JUDGED_KINDS
from vvb_core.studies.workload import Effort
from vvb_core.wording import counted

_FEWEST_ANSWERS = 100
_LATEST_ANSWERS = 20_000


@dataclass(frozen=True, kw_only=True)
class Pace:
    factor: float = 1
    """The time that people took, over the time assumed for the same work."""
    answers: int = 0
    """How many timed answers it rests on. With none, it is the assumption."""

    def __str__(self) -> str:
        if not self.answers:
            return (
                "The minutes rest on an assumed pace, as this workspace has timed too few people."
            )
        return f"The minutes go by the pace of {counted(self.answers, 'answer')} in your studies."


def measured_pace(workspace: Workspace) -> Pace:
    """From the latest answers on orientations by reviewers who are real and not excluded."""
    latest = (
        select(
            func.min(JudgmentRow.elapsed_ms, LONGEST_ACTIVE_MS),
            QuestionRow.kind,
            QuestionRow.image_id,
            JudgmentRow.reviewer_id,
        )
        .select_from(JudgmentRow)
        .join(QuestionRow)
        .join(ReviewerRow)
        .where(col(JudgmentRow.elapsed_ms).is_not(None), col(QuestionRow.dimension).is_not(None))
        .where(~col(ReviewerRow.simulated), col(ReviewerRow.excluded_reason).is_(None))
        .order_by(col(JudgmentRow.id).desc())
        .limit(_LATEST_ANSWERS)
    )
    with workspace.studies.read() as session:
        timed = session.exec(latest).all()
    seconds = sum(milliseconds or 0 for milliseconds, *_ in timed) / 1000
    if len(timed) < _FEWEST_ANSWERS or not seconds:
        return Pace()
    cards = sum(kind in JUDGED_KINDS for _, kind, *_ in timed)
    showings = len({(image, reviewer) for *_, image, reviewer in timed})
    assumed = Effort(answers=len(timed), cards=cards).seconds(showings)
    return Pace(factor=seconds / assumed, answers=len(timed))
