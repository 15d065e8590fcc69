"""The views that a presenter has saved as steps of the presentation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

from sqlmodel import Session, col, select

from vvb_core.errors import InputError
from vvb_core.store.study_tables import StepRow
from vvb_core.store.workspace import Workspace

MAX_CAPTION_CHARACTERS = 200


@dataclass(frozen=True)
class SavedStep:
    id: int
    page: str
    query: str
    caption: str

    @property
    def parameters(self) -> dict[str, list[str]]:
        return parse_qs(self.query)


def list_steps(workspace: Workspace) -> list[SavedStep]:
    with workspace.studies.read() as session:
        return [SavedStep(row.id, row.page, row.query, row.caption) for row in _in_order(session)]


def save_step(
    workspace: Workspace, page: str, parameters: Mapping[str, Sequence[str]], caption: str
) -> None:
    """Adds it after the others. The view is kept, not its figures: those are computed afresh."""
    query, caption = urlencode(parameters, doseq=True), _checked(caption)
    with workspace.studies.write() as session:
        last = max((row.position for row in _in_order(session)), default=0)
        session.add(StepRow(position=last + 1, page=page, query=query, caption=caption))


def change_caption(workspace: Workspace, step_id: int, caption: str) -> None:
    with workspace.studies.write() as session:
        _find(session, step_id).caption = _checked(caption)


def move_step(workspace: Workspace, step_id: int, places: int) -> None:
    """Later by so many places, or earlier if negative, as far as there is room."""
    with workspace.studies.write() as session:
        moved, rows = _find(session, step_id), _in_order(session)
        place = rows.index(moved)
        rows.insert(max(place + places, 0), rows.pop(place))
        for position, row in enumerate(rows, start=1):
            row.position = position


def remove_step(workspace: Workspace, step_id: int) -> None:
    with workspace.studies.write() as session:
        session.delete(_find(session, step_id))


def _in_order(session: Session) -> list[StepRow]:
    return list(session.exec(select(StepRow).order_by(col(StepRow.position))))


def _find(session: Session, step_id: int) -> StepRow:
    if row := session.get(StepRow, step_id):
        return row
    raise InputError("That step has been removed in the meantime.")


def _checked(caption: str) -> str:
    caption = " ".join(caption.split())
    if not 0 < len(caption) <= MAX_CAPTION_CHARACTERS:
        raise InputError(f"Give the step a caption of 1 to {MAX_CAPTION_CHARACTERS} characters.")
    return caption
