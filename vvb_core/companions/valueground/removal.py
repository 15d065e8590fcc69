"""Taking things out of the results, so that corrected ones can come in."""

from collections.abc import Sequence

from vvb_core.companions.valueground.rows import Answer, Gold, Pair, Question
from vvb_core.errors import InputError
from vvb_core.store.rows import Row
from vvb_core.store.workspace import Workspace

_KINDS: tuple[type[Row], ...] = (Question, Pair, Gold, Answer)


def remove(
    workspace: Workspace,
    *,
    questions: Sequence[str] = (),
    models: Sequence[str] = (),
    gold: bool = False,
    dry_run: bool = False,
) -> dict[str, int]:
    """How many of each kind go. Images, decisions and the journal of replies all stay."""
    if not (questions or models or gold):
        raise InputError("Say what to remove: --question ID, --model NAME or --gold.")
    workspace.require()
    with workspace.results.read() if dry_run else workspace.results.write() as connection:

        def refuse_unless_held(what: str, kinds: Sequence[type[Row]], **named: str) -> None:
            condition = " AND ".join(f"{name} = ${name}" for name in named) or "true"
            queries = (f"FROM {kind.table} WHERE {condition} LIMIT 1" for kind in kinds)
            if not any(connection.execute(query, named).fetchall() for query in queries):
                raise InputError(f"The workspace has no {what}, so nothing was removed.")

        if gold:
            refuse_unless_held("gold labels", [Gold])
        for name in models:
            refuse_unless_held(f"model {name!r:.80}", [Answer], model=name)
        for name in questions:
            refuse_unless_held(f"question {name!r:.80}", _KINDS, question_id=name)
        counts = {}
        for kind in _KINDS:
            condition, values = "list_contains(?::VARCHAR[], question_id)", [list(questions)]
            if kind is Answer:
                condition += " OR list_contains(?::VARCHAR[], model)"
                values.append(list(models))
            elif kind is Gold and gold:
                condition, values = "true", []
            verb = "SELECT count(*)" if dry_run else "DELETE"
            found = connection.execute(f"{verb} FROM {kind.table} WHERE {condition}", values)
            counts[kind.noun] = int(found.fetchall()[0][0])
    return {noun: count for noun, count in counts.items() if count}
