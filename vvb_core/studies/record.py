"""A study as one consistent snapshot: what it asks, of whom, and their current answers."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, cast

import msgspec
import sqlalchemy
from sqlmodel import Session, SQLModel, col, select

from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import METHODS, Method
from vvb_core.benchmark.samples import Sample
from vvb_core.errors import InputError, some_of
from vvb_core.store.study_tables import (
    AdjudicationRow,
    AssignmentRow,
    JudgmentRow,
    QuestionRow,
    ReviewerRow,
    StudyEventRow,
    StudyImageRow,
    StudyRow,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design, StudyKind
from vvb_core.studies.questions import Question, Subject


class Unit(NamedTuple):
    """What a decision is about: one image and one orientation."""

    image_id: int
    orientation: str


class Judgment(NamedTuple):
    entry_id: str
    answer: str | None
    """None: taken back."""
    text: str | None
    elapsed_ms: int | None
    answered_at: datetime


@dataclass(frozen=True)
class StudyImage:
    id: int
    key: str
    position: int
    repeat_of: int | None
    sample: Sample
    sentence: str | None
    sha256: str
    stratum: str | None
    inclusion_probability: float | None
    questions: list[Question] = field(repr=False)
    flag: Question = field(repr=False)
    """A repeat shares its original's, so that a disturbing image is not shown again."""
    content: str = field(repr=False)

    @cached_property
    def assessments(self) -> dict[Method, Assessment]:
        return msgspec.json.decode(self.content, type=dict[Method, Assessment])

    @cached_property
    def subject(self) -> Subject:
        """What a rating study has instead of assessments."""
        return msgspec.json.decode(self.content, type=Subject)


@dataclass(frozen=True)
class Reviewer:
    id: int
    number: int
    key: str
    name: str | None
    participant_id: str | None
    simulated: bool
    excluded_reason: str | None
    token: str | None = field(repr=False)
    completion_code: str
    seated_at: datetime | None
    started_at: datetime | None
    consented_at: datetime | None
    region: str | None
    region_confirmed_at: datetime | None
    images: list[StudyImage] = field(repr=False)
    """In the order shown, repeats included."""
    judgments: dict[str, Judgment] = field(repr=False)
    """The current one for each question id."""

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.number)

    @property
    def counts(self) -> bool:
        return self.excluded_reason is None

    def answer(self, question: Question) -> str | None:
        judgment = self.judgments.get(question.id)
        return judgment.answer if judgment else None


@dataclass(frozen=True)
class StudyRecord:
    name: str
    kind: StudyKind
    design: Design
    evaluation: str
    verifiers: tuple[str, ...]
    simulated_evaluation: bool
    population: int
    """How many images it was drawn from."""
    product_version: str
    open_token: str | None = field(repr=False)
    created_at: datetime
    closed_at: datetime | None
    images: list[StudyImage] = field(repr=False)
    """The sample. Repeats are only in each reviewer's `images`."""
    reviewers: list[Reviewer]
    """Excluded ones too."""
    adjudications: dict[Unit, AdjudicationRow] = field(repr=False)
    events: list[StudyEventRow] = field(repr=False)

    @property
    def simulated(self) -> bool:
        return self.simulated_evaluation or any(each.simulated for each in self.reviewers)

    @property
    def regions(self) -> list[str]:
        """Those of a rating study's seats."""
        return sorted({each.region for each in self.reviewers if each.region})

    @property
    def methods(self) -> tuple[Method, ...]:
        self.require_evaluation()
        return tuple(method for method in METHODS if method in self.images[0].assessments)

    def require_evaluation(self) -> None:
        if self.kind == "rating":
            raise InputError(
                f"{self.name} is a rating study, which checks neither SAE nor IAE. "
                "Its results are on the CuRe page, and in `vvb cure report`."
            )


def pseudonym(number: int) -> str:
    return f"R{number}"


def load_study(workspace: Workspace, name: str) -> StudyRecord:
    with workspace.studies.read() as session:
        return read_study(session, find_study(session, name))


def load_history(
    workspace: Workspace, record: StudyRecord
) -> dict[tuple[int, str], list[Judgment]]:
    """Every judgment ever stored, by reviewer id and question id, the current one last."""
    history = defaultdict(list)
    with workspace.studies.read() as session:
        for reviewer_id, question_id, *values in session.connection().execute(
            _judgments_of([reviewer.id for reviewer in record.reviewers]).order_by(
                col(JudgmentRow.superseded).desc(), col(JudgmentRow.id)
            )
        ):
            history[reviewer_id, question_id].append(Judgment._make(values))
    return history


def find_study(session: Session, name: str) -> StudyRow:
    if study := session.exec(select(StudyRow).where(StudyRow.name == name)).first():
        return study
    names = some_of(session.exec(select(StudyRow.name)))
    remedy = f"The workspace holds: {names}." if names else "Create one with `vvb study create`."
    raise InputError(f"There is no study named {name}. {remedy}")


def read_study(session: Session, study: StudyRow, only: ReviewerRow | None = None) -> StudyRecord:
    """`only` narrows the record to one reviewer and their images."""
    seats = select(ReviewerRow).where(ReviewerRow.study_id == study.id)
    rows = [only] if only else session.exec(seats.order_by(col(ReviewerRow.number))).all()
    reviewer_ids = [row.id for row in rows]
    assigned = session.exec(
        select(AssignmentRow.reviewer_id, AssignmentRow.image_id)
        .where(col(AssignmentRow.reviewer_id).in_(reviewer_ids))
        .order_by(col(AssignmentRow.position))
    ).all()
    images = _read_images(session, study, only)
    loads = defaultdict(list)
    for reviewer_id, image_id in assigned:
        loads[reviewer_id].append(images[image_id])
    judgments = _read_judgments(session, reviewer_ids)
    events = select(StudyEventRow).where(StudyEventRow.study_id == study.id)
    return StudyRecord(
        name=study.name,
        kind=cast(StudyKind, study.kind),
        design=msgspec.json.decode(study.design, type=Design),
        evaluation=study.evaluation,
        verifiers=msgspec.json.decode(study.verifiers, type=tuple[str, ...]),
        simulated_evaluation=study.simulated,
        population=study.population,
        product_version=study.product_version,
        open_token=study.open_token,
        created_at=study.created_at,
        closed_at=study.closed_at,
        images=[image for image in images.values() if image.repeat_of is None],
        reviewers=[
            Reviewer(
                **row.model_dump(exclude={"study_id"}),
                images=loads[row.id],
                judgments=judgments[row.id],
            )
            for row in rows
        ],
        adjudications=_read_adjudications(session, study),
        events=list(session.exec(events.order_by(col(StudyEventRow.id)))),
    )


def _plain(table: type[SQLModel], *names: str) -> sqlalchemy.Select[*tuple[Any, ...]]:
    """Rows as tuples: a large study has too many questions and judgments to make objects of."""
    return sqlalchemy.select(*(getattr(table, name) for name in names))


def _read_images(
    session: Session, study: StudyRow, only: ReviewerRow | None
) -> dict[int, StudyImage]:
    wanted = select(StudyImageRow.id).where(StudyImageRow.study_id == study.id)
    if only:
        wanted = select(AssignmentRow.image_id).where(AssignmentRow.reviewer_id == only.id)
    questions = defaultdict(list)
    for image_id, *values in session.connection().execute(
        _plain(QuestionRow, "image_id", *Question._fields)
        .where(col(QuestionRow.image_id).in_(wanted))
        .order_by(col(QuestionRow.image_id), col(QuestionRow.position))
    ):
        questions[image_id].append(Question._make(values))
    rows = select(StudyImageRow).where(col(StudyImageRow.id).in_(wanted))
    return {
        row.id: StudyImage(
            row.id,
            row.key,
            row.position,
            row.repeat_of,
            Sample(row.sample_id, row.system, row.scenario_id, row.language, row.cue),
            row.sentence,
            row.image_sha256,
            row.stratum,
            row.inclusion_probability,
            questions[row.id],
            next(q for q in reversed(questions[row.repeat_of or row.id]) if q.kind == "flag"),
            row.content,
        )
        for row in session.exec(rows.order_by(col(StudyImageRow.id)))
    }


def _judgments_of(reviewer_ids: list[int]) -> sqlalchemy.Select[*tuple[Any, ...]]:
    judgments = _plain(JudgmentRow, "reviewer_id", "question_id", *Judgment._fields)
    return judgments.where(col(JudgmentRow.reviewer_id).in_(reviewer_ids))


def _read_judgments(session: Session, reviewer_ids: list[int]) -> dict[int, dict[str, Judgment]]:
    current: dict[int, dict[str, Judgment]] = defaultdict(dict)
    for reviewer_id, question_id, *values in session.connection().execute(
        _judgments_of(reviewer_ids)
        .where(~col(JudgmentRow.superseded))
        .order_by(col(JudgmentRow.id))
    ):
        current[reviewer_id][question_id] = Judgment._make(values)
    return current


def _read_adjudications(session: Session, study: StudyRow) -> dict[Unit, AdjudicationRow]:
    rows = session.exec(
        select(AdjudicationRow)
        .join(StudyImageRow)
        .where(StudyImageRow.study_id == study.id)
        .order_by(col(AdjudicationRow.id))
    )
    latest = {Unit(row.image_id, row.orientation): row for row in rows}
    return {unit: row for unit, row in latest.items() if row.supported is not None}
