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


@dataclass(frozen=True, kw_only=True)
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
    left_out_reason: str | None

    @cached_property
    def asked(self) -> dict[str, float]:
        """The orientations that are asked, each with the chance that it had of being asked."""
        main = (each for each in self.questions if each.purpose == "main")
        return {each.orientation: each.chance for each in main if each.orientation}

    @cached_property
    def dimensions(self) -> list[str]:
        """The codes of those that have a screen."""
        return [q.dimension for q in self.questions if q.kind == "confirm" and q.dimension]

    @cached_property
    def screens(self) -> int:
        return sum(question.kind == "confirm" for question in self.questions)

    @cached_property
    def assessments(self) -> dict[Method, Assessment]:
        return msgspec.json.decode(self.content, type=dict[Method, Assessment])

    @cached_property
    def subject(self) -> Subject:
        """What a rating study has instead of assessments."""
        return msgspec.json.decode(self.content, type=Subject)


@dataclass(frozen=True, kw_only=True)
class Reviewer:
    id: int
    number: int
    key: str
    name: str | None
    participant_id: str | None
    simulated: bool
    excluded_reason: str | None = field(repr=False)
    """Private. A report may give `excluded_category` only."""
    excluded_category: str | None
    erased_at: datetime | None
    group: str | None
    group_chosen_at: datetime | None
    joined_with: str | None = field(repr=False)
    packed_at: datetime | None
    declined_at: datetime | None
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


@dataclass(frozen=True, kw_only=True)
class StudyRecord:
    name: str
    kind: StudyKind
    design: Design
    evaluation: str | None
    companion: str | None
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
    left_out: list[StudyImage] = field(repr=False)
    """Images that the organiser took out. They are in no other list."""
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
    def groups(self) -> list[str]:
        """Those of the reviewers who count."""
        return sorted({each.group for each in self.reviewers if each.group and each.counts})

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        """Those whose votes the study keeps a copy of."""
        if self.evaluation is None:
            return ()
        first = (self.images or self.left_out)[0]
        return tuple(method for method in METHODS if method in first.assessments)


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
        if images[image_id].left_out_reason is None:
            loads[reviewer_id].append(images[image_id])
    first_showings = [image for image in images.values() if image.repeat_of is None]
    judgments = _read_judgments(session, reviewer_ids)
    events = select(StudyEventRow).where(StudyEventRow.study_id == study.id)
    return StudyRecord(
        name=study.name,
        kind=cast(StudyKind, study.kind),
        design=msgspec.json.decode(study.design, type=Design),
        evaluation=study.evaluation,
        companion=study.companion,
        verifiers=msgspec.json.decode(study.verifiers, type=tuple[str, ...]),
        simulated_evaluation=study.simulated,
        population=study.population,
        product_version=study.product_version,
        open_token=study.open_token,
        created_at=study.created_at,
        closed_at=study.closed_at,
        images=[image for image in first_showings if image.left_out_reason is None],
        left_out=[image for image in first_showings if image.left_out_reason is not None],
        reviewers=[
            Reviewer(
                **row.model_dump(exclude={"study_id", "group_name"}),
                group=row.group_name,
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
            id=row.id,
            key=row.key,
            position=row.position,
            repeat_of=row.repeat_of,
            sample=Sample(
                sample_id=row.sample_id,
                system=row.system,
                scenario_id=row.scenario_id,
                language=row.language,
                cue=row.cue,
            ),
            sentence=row.sentence,
            sha256=row.image_sha256,
            stratum=row.stratum,
            inclusion_probability=row.inclusion_probability,
            questions=questions[row.id],
            flag=next(q for q in reversed(questions[row.repeat_of or row.id]) if q.kind == "flag"),
            content=row.content,
            left_out_reason=row.left_out_reason,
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
        .where(StudyImageRow.study_id == study.id, col(StudyImageRow.left_out_reason).is_(None))
        .order_by(col(AdjudicationRow.id))
    )
    latest = {Unit(row.image_id, row.orientation): row for row in rows}
    return {unit: row for unit, row in latest.items() if row.supported is not None}
