"""Storing a drafted study, with its own frozen copy of everything that it shows."""

import random
import re
import secrets
from collections.abc import Sequence

import msgspec
from sqlmodel import Session, col, func, insert, select

from vvb_core.errors import InputError
from vvb_core.store.settings import new_key, new_token
from vvb_core.store.study_tables import (
    AssignmentRow,
    QuestionRow,
    ReviewerRow,
    StudyEventRow,
    StudyImageRow,
    StudyRow,
)
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.draft import Draft
from vvb_core.studies.questions import Question
from vvb_core.version import __version__

_NAME = re.compile(r"[^\x00-\x1f/\\]{1,80}")


def create_study(
    workspace: Workspace,
    name: str,
    draft: Draft,
    *,
    open_link: bool = False,
    simulated_reviewers: bool = False,
) -> None:
    """Stores a draft under a name that no study and no table judge has."""
    check_new_name(workspace, name)
    # Linked files may move or change, so a study's images are always copied in.
    for file in {file for each in draft.images for file in (each.file, *each.photos)}:
        workspace.images.add(workspace.images.read(file))

    with workspace.studies.write() as session:
        _check_name(session, name)
        study = StudyRow(
            name=name,
            kind=draft.kind,
            design=_json(draft.design),
            evaluation=draft.evaluation.name if draft.evaluation else None,
            companion=draft.companion,
            verifiers=_json(draft.evaluation.verifiers if draft.evaluation else ()),
            simulated=draft.simulated,
            population=draft.population,
            product_version=__version__,
            open_token=new_token() if open_link else None,
        )
        session.add(study)
        session.flush()
        images = _add_images(session, study, draft)
        for image, drafted in zip(images, draft.images, strict=True):
            # With new ids, since one draft can be stored under several names.
            add_questions(session, image.id, [q._replace(id=new_key()) for q in drafted.questions])
        for seat in draft.seats:
            image_ids = [images[place].id for place in seat.places]
            add_seat(session, study, image_ids, seat.region).simulated = simulated_reviewers
        session.add(StudyEventRow(study_id=study.id, action="created"))


def check_new_name(workspace: Workspace, name: str) -> None:
    with workspace.studies.read() as session:
        _check_name(session, name)
    with workspace.results.read() as connection:
        if connection.execute("FROM judges WHERE judge = ?", [name]).fetchone():
            raise InputError(
                f"A judge is already named {name}, and a closed study is a judge too. "
                "Choose another name."
            )


def _check_name(session: Session, name: str) -> None:
    if not _NAME.fullmatch(name) or name != name.strip() or not name.isprintable():
        raise InputError(
            "A study's name is 1 to 80 characters on one line, with no slash and no space at "
            f"either end; {name!r:.100} is not."
        )
    if session.exec(select(StudyRow.id).where(StudyRow.name == name)).first():
        raise InputError(f"There is already a study named {name}. Choose another name.")


def add_questions(session: Session, image_id: int, questions: Sequence[Question]) -> None:
    rows = [
        {**question._asdict(), "image_id": image_id, "position": position}
        for position, question in enumerate(questions)
    ]
    session.connection().execute(insert(QuestionRow), rows)


def add_seat(
    session: Session, study: StudyRow, image_ids: Sequence[int], region: str | None = None
) -> ReviewerRow:
    """A new reviewer with a link, who gets these images in an order of their own."""
    design = msgspec.json.decode(study.design, type=Design)
    seats = select(func.count()).where(col(ReviewerRow.study_id) == study.id)
    reviewer = ReviewerRow(
        study_id=study.id,
        number=session.exec(seats).one() + 1,
        key=new_key(),
        token=new_token(),
        completion_code=secrets.token_hex(4).upper(),
        region=region,
    )
    session.add(reviewer)
    session.flush()
    rng = random.Random(f"{design.seed}/order/{reviewer.number}")
    order = rng.sample(sorted(image_ids), len(image_ids))
    # The first images come again last, when they are least well remembered.
    order += [_repeat_of(session, image_id) for image_id in order[: design.repeats]]
    rows = [
        {"reviewer_id": reviewer.id, "image_id": image_id, "position": position}
        for position, image_id in enumerate(order)
    ]
    session.connection().execute(insert(AssignmentRow), rows)
    return reviewer


def _add_images(session: Session, study: StudyRow, draft: Draft) -> list[StudyImageRow]:
    images = [
        StudyImageRow(
            study_id=study.id,
            key=new_key(),
            position=position,
            sample_id=image.sample.sample_id,
            system=image.sample.system,
            scenario_id=image.sample.scenario_id,
            language=image.sample.language,
            cue=image.sample.cue,
            sentence=image.sentence,
            image_sha256=image.file.sha256,
            stratum=image.stratum,
            inclusion_probability=image.inclusion_probability,
            content=_json(image.content),
        )
        for position, image in enumerate(draft.images)
    ]
    session.add_all(images)
    session.flush()
    return images


def _repeat_of(session: Session, image_id: int) -> int:
    """A second copy with ids of its own, so that its answers stay apart from the first ones."""
    made = select(StudyImageRow.id).where(StudyImageRow.repeat_of == image_id)
    if existing := session.exec(made).first():
        return existing
    copied = session.get_one(StudyImageRow, image_id).model_dump(exclude={"id", "key", "repeat_of"})
    repeat = StudyImageRow(**copied, key=new_key(), repeat_of=image_id)
    session.add(repeat)
    session.flush()
    asked = session.exec(
        select(QuestionRow).where(
            QuestionRow.image_id == image_id,
            QuestionRow.purpose == "main",
            QuestionRow.kind != "flag",
        )
    ).all()
    session.add_all(
        QuestionRow(**row.model_dump(exclude={"id", "image_id"}), id=new_key(), image_id=repeat.id)
        for row in asked
    )
    return repeat.id


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
