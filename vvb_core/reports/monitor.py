"""A study's progress and disputes in words, for the Studies page and `vvb study status`."""

from collections.abc import Sequence

from vvb_core.studies.adjudication import Dispute
from vvb_core.studies.crowds import Holder
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.monitor import ReviewerProgress
from vvb_core.studies.questions import SCALE
from vvb_core.studies.record import StudyRecord

_RATING_HEADER = (
    *("Reviewer", "Region", "State", "Screens", "Active min"),
    *("Times they gave 1 to 5", "Too fast", "Flags"),
)
_PROGRESS_HEADER = (
    *("Reviewer", "State", "Screens", "Active min", "Answers"),
    *("Too fast", "Flags", "Checks passed", "Repeats alike"),
)
_ANSWER_NAMES = {
    "holds": "holds",
    "not_visible": "not there",
    "not_warranted": "not shown",
    "yes": "yes",
    "no": "no",
    "unsure": "can't tell",
}


def describe_study(record: StudyRecord) -> str:
    state = f"{'Closed' if record.closed_at else 'Open'}{', simulated' if record.simulated else ''}"
    return f"{state}. {kind_of(record).describe(record)}"


def holders_table(
    holders: Sequence[Holder], progress: Sequence[ReviewerProgress]
) -> tuple[Sequence[str], list[list[str]]]:
    finished = {each.reviewer for each in progress if each.state == "finished"}
    rows = [
        [
            each.reviewer,
            each.seat,
            each.name or "-",
            each.participant_id or "-",
            each.completion_code,
            "yes" if each.reviewer in finished else "no",
        ]
        for each in holders
    ]
    return ("Reviewer", "Seat", "Name", "Participant id", "Completion code", "Earned"), rows


def progress_table(progress: Sequence[ReviewerProgress]) -> tuple[Sequence[str], list[list[str]]]:
    if any(each.region for each in progress):
        return _RATING_HEADER, [_rating_row(each) for each in progress]
    return _PROGRESS_HEADER, [_progress_row(each) for each in progress]


def _rating_row(progress: ReviewerProgress) -> list[str]:
    return [
        progress.reviewer,
        str(progress.region),
        progress.state,
        _out_of(progress.screens_done, progress.screens),
        f"{progress.active_minutes:.1f}",
        ", ".join(str(progress.answers.get(point, 0)) for point in SCALE),
        str(progress.too_fast),
        str(progress.flags),
    ]


def _progress_row(progress: ReviewerProgress) -> list[str]:
    total = sum(progress.answers.values())
    mix = (
        f"{progress.answers[answer] / total:.0%} {name}"
        for answer, name in _ANSWER_NAMES.items()
        if answer in progress.answers
    )
    return [
        progress.reviewer,
        progress.state,
        _out_of(progress.screens_done, progress.screens),
        f"{progress.active_minutes:.1f}",
        ", ".join(mix) or "-",
        str(progress.too_fast),
        str(progress.flags),
        _out_of(progress.checks_passed, progress.checks_answered),
        _out_of(progress.repeats_same, progress.repeats_decided),
    ]


def _out_of(part: int, whole: int) -> str:
    return f"{part}/{whole}" if whole else "-"


def dispute_table(record: StudyRecord, dispute: Dispute) -> tuple[list[str], list[list[str]]]:
    """Each reviewer's answer to each card. It names neither the method nor its verdict."""
    panel = [reviewer for reviewer in record.reviewers if reviewer.id in dispute.panel]
    rows = []
    for question in dispute.image.questions:
        if question.orientation != dispute.orientation.key or question.purpose == "attention":
            continue
        if question.kind == "addition":
            rows += [
                [f"Added: {by.judgments[question.id].text}"]
                + ["added" if each is by else "" for each in panel]
                for by in panel
                if by.answer(question)
            ]
        else:
            cards = kind_of(record).cards(dispute.image, question)
            text = "\n".join(f"{card.observation} {card.interpretation}" for card in cards)
            answers = (_ANSWER_NAMES.get(each.answer(question) or "", "") for each in panel)
            rows.append([text or "Is it supported?", *answers])
    words = {True: "yes", False: "no", None: "missing"}
    decisions = ["Supported", *(words[dispute.panel[each.id]] for each in panel)]
    return ["Evidence", *(each.pseudonym for each in panel)], [*sorted(rows), decisions]
