"""The tables of `studies.sqlite`. The SQL scripts in schema/studies create and migrate them."""

from datetime import UTC, datetime

from sqlmodel import Field, SQLModel


def now() -> datetime:
    return datetime.now(UTC)


class Setting(SQLModel, table=True):
    __tablename__ = "settings"

    key: str = Field(primary_key=True)
    value: str


class Numbered(SQLModel):
    """The database gives `id` when the row is first flushed."""

    id: int = Field(default=None, primary_key=True)


class StudyRow(Numbered, table=True):
    __tablename__ = "studies"

    name: str
    kind: str
    design: str
    evaluation: str | None
    companion: str | None = None
    """The companion benchmark that made the study, and that reports on it."""
    verifiers: str
    simulated: bool
    population: int
    product_version: str
    open_token: str | None = None
    created_at: datetime = Field(default_factory=now)
    closed_at: datetime | None = None


class StudyImageRow(Numbered, table=True):
    """The study's own copy of a sample, so that no later import can change it."""

    __tablename__ = "study_images"

    study_id: int = Field(foreign_key="studies.id")
    key: str
    position: int
    repeat_of: int | None = Field(default=None, foreign_key="study_images.id")
    sample_id: str
    system: str
    scenario_id: str
    language: str
    cue: str
    sentence: str | None
    image_sha256: str
    stratum: str | None
    inclusion_probability: float | None
    content: str
    left_out_reason: str | None = None
    """Private. Once it is set, the image is no longer shown or counted."""


class QuestionRow(SQLModel, table=True):
    __tablename__ = "questions"

    id: str = Field(primary_key=True)
    image_id: int = Field(foreign_key="study_images.id")
    position: int
    kind: str
    purpose: str
    dimension: str | None
    orientation: str | None
    method: str | None
    candidate_id: str | None
    content: str | None
    chance: float = 1.0


class ReviewerRow(Numbered, table=True):
    __tablename__ = "reviewers"

    study_id: int = Field(foreign_key="studies.id")
    number: int
    key: str
    """Names the reviewer in URLs, cookies and outboxes. Unlike `token`, it opens nothing."""
    token: str | None
    """None while the link is revoked."""
    completion_code: str
    simulated: bool = False
    name: str | None = None
    participant_id: str | None = None
    excluded_reason: str | None = None
    """Private, unlike `excluded_category`."""
    excluded_category: str | None = None
    erased_at: datetime | None = None
    """An erased seat keeps its number and key, so that late answers for it can be refused."""
    group_name: str | None = None
    group_chosen_at: datetime | None = None
    """Set if the reviewer chose the group themselves, on the welcome page."""
    joined_with: str | None = None
    """The open link that handed this seat out."""
    packed_at: datetime | None = None
    declined_at: datetime | None = None
    seated_at: datetime | None = None
    started_at: datetime | None = None
    consented_at: datetime | None = None
    region: str | None = None
    """In a rating study, the region whose culture this seat's rater must call their own."""
    region_confirmed_at: datetime | None = None


class AssignmentRow(SQLModel, table=True):
    __tablename__ = "assignments"

    reviewer_id: int = Field(foreign_key="reviewers.id", primary_key=True)
    image_id: int = Field(foreign_key="study_images.id", primary_key=True)
    position: int


class JudgmentRow(Numbered, table=True):
    """Append-only. The last one that is not `superseded` is a question's current answer."""

    __tablename__ = "judgments"

    reviewer_id: int = Field(foreign_key="reviewers.id")
    question_id: str = Field(foreign_key="questions.id")
    entry_id: str
    """Made by the sender, so that sending it twice stores it once."""
    answer: str | None
    """None takes the previous answer back."""
    text: str | None = None
    elapsed_ms: int | None = None
    superseded: bool = False
    """It arrived after a newer answer, and went straight into the history."""
    answered_at: datetime = Field(default_factory=now)
    received_at: datetime = Field(default_factory=now)


class AdjudicationRow(Numbered, table=True):
    __tablename__ = "adjudications"

    image_id: int = Field(foreign_key="study_images.id")
    orientation: str
    supported: bool | None
    reason: str
    created_at: datetime = Field(default_factory=now)


class StudyEventRow(Numbered, table=True):
    __tablename__ = "study_events"

    study_id: int = Field(foreign_key="studies.id")
    reviewer_id: int | None = Field(default=None, foreign_key="reviewers.id")
    action: str
    reason: str | None = None
    created_at: datetime = Field(default_factory=now)


class StepRow(Numbered, table=True):
    __tablename__ = "presentation_steps"

    position: int
    page: str
    query: str
    caption: str
    created_at: datetime = Field(default_factory=now)
