"""Taking things out of the results, so that corrected ones can come in."""

from collections.abc import Sequence

from vvb_core.companions.valueground.rows import Answer, Gold, Pair, Question
from vvb_core.errors import InputError
from vvb_core.store.results import Connection
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace


def remove(
    workspace: Workspace,
    *,
    questions: Sequence[str] = (),
    models: Sequence[str] = (),
    gold: bool = False,
) -> dict[str, int]:
    """How many of each kind went. Images, decisions and the journal of replies all stay."""
    if not (questions or models or gold):
        raise InputError("Say what to remove: --question ID, --model NAME or --gold.")
    kinds = (Question, Pair, Gold, Answer)
    removed = dict.fromkeys((kind.noun for kind in kinds), 0)
    with workspace.results.write() as connection:

        def drop(what: str, *of: type[Row], **values: str) -> None:
            counts = {kind.noun: _delete(connection, kind, values) for kind in of}
            if not any(counts.values()):
                raise InputError(f"The workspace has no {what}, so nothing was removed.")
            removed.update({noun: removed[noun] + count for noun, count in counts.items()})

        if gold:
            drop("gold labels", Gold)
        for name in dict.fromkeys(models):
            drop(f"model {name!r:.80}", Answer, model=name)
        for name in dict.fromkeys(questions):
            drop(f"question {name!r:.80}", *kinds, question_id=name)
    return {noun: count for noun, count in removed.items() if count}


def _delete(connection: Connection, kind: type[Row], values: dict[str, str]) -> int:
    condition = " AND ".join(f"{name} = ${name}" for name in values) or "true"
    deleted = connection.execute(f"DELETE FROM {kind.table} WHERE {condition}", values)
    return int(deleted.fetchall()[0][0])
