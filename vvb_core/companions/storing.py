"""Reading a companion's rows from the results, and adding to them: all at once, or not at all."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

import msgspec

from vvb_core.importing.arrivals import writing_with_images
from vvb_core.importing.images import CheckedFile
from vvb_core.progress import Progress, no_progress
from vvb_core.store.changes import Changes, TableChange
from vvb_core.store.results import Connection
from vvb_core.store.rows import ImageRow, Row
from vvb_core.store.workspace import Workspace

R = TypeVar("R", bound=Row)


def stored(connection: Connection, kind: type[R], order: Sequence[str] = ()) -> list[R]:
    """Every row of a kind, by its key unless another `order` is given."""
    fields = kind.__struct_fields__
    rows = connection.execute(
        f"SELECT 'the workspace', {', '.join(fields[1:])} FROM {kind.table} "
        f"ORDER BY {', '.join(order or kind.key)}"
    ).fetchall()
    return [msgspec.convert(dict(zip(fields, row, strict=True)), kind) for row in rows]


def store(
    workspace: Workspace,
    rows: Iterable[Row],
    images: Sequence[CheckedFile] = (),
    *,
    linked: Collection[CheckedFile] = (),
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> list[TableChange]:
    """Raises InputError, and leaves no file behind, if a row conflicts with what is stored."""
    with Changes() as changes:
        changes.add(rows)
        changes.add(image_row(image, linked=image in linked) for image in images)
        copied = [image for image in images if image not in linked]
        if dry_run or copied:
            with workspace.results.read() as connection:
                expected = changes.preview(connection)
            if dry_run:
                return expected
        with writing_with_images(workspace, copied, progress) as connection:
            return changes.apply(connection)


def store_instead(workspace: Workspace, kind: type[R], rows: Iterable[R], **old: str) -> None:
    """In place of the stored rows that have the values `old`."""
    condition = " AND ".join(f"{name} = ${name}" for name in old)
    with Changes() as changes:
        changes.add(rows)
        with workspace.results.write() as connection:
            connection.execute(f"DELETE FROM {kind.table} WHERE {condition}", old)
            changes.apply(connection)


def image_row(image: CheckedFile, *, linked: bool = False) -> ImageRow:
    linked_path = str(image.path.resolve()) if linked else None
    return ImageRow(
        origin=image.origin,
        sha256=image.sha256,
        width=image.width,
        height=image.height,
        linked_path=linked_path,
    )
