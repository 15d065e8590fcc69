"""Which rows of the results a removal takes, and what else it touches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl

from vvb_core.benchmark.methods import METHODS
from vvb_core.errors import InputError, some_of
from vvb_core.store.meta import read_meta
from vvb_core.store.results import Connection
from vvb_core.store.unused_images import paid_for
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

Kind = Literal["sample", "system", "judge", "evaluation"]

_OF_EVALUATIONS = ("vote_masks", "candidates", "verdicts", "replies")
JUDGMENT_TABLES = (*_OF_EVALUATIONS, "judge_decisions")
"""All that judges have said about samples."""
ABOUT_SAMPLES = (*JUDGMENT_TABLES, "generations", "image_names", "outdated_votes")

# What the user is told of each table's rows: an SQL count, and its noun.
_COUNTED = {
    "samples": ("count(*)", "sample"),
    "vote_masks": ("12 * (count(yes_1) + count(yes_2) + count(yes_3))", "vote"),
    "candidates": ("count(DISTINCT (evaluation, sample_id, method, candidate_id))", "candidate"),
    "verdicts": ("count(*)", "verdict"),
    "judge_decisions": ("count(*)", "imported decision"),
}


class NotFoundError(InputError):
    """The workspace does not hold what was named."""


@dataclass(frozen=True)
class Target:
    kind: Kind
    name: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.name}"


@dataclass(frozen=True)
class Rows:
    """The rows of a table that meet a condition, in which `$name` is the target's name."""

    table: str
    condition: str


@dataclass(frozen=True)
class Plan:
    target: Target
    rows: list[Rows]
    """In the order of deletion: a condition may rest on the tables that come after it."""
    counts: dict[str, int]
    """By noun. Nouns of which nothing goes are left out."""
    images: list[str] = field(default_factory=list)
    evaluations: list[str] = field(default_factory=list)
    """Those that go whole, because they were named or would be left empty. So too `judges`."""
    judges: list[str] = field(default_factory=list)
    consequences: list[str] = field(default_factory=list)
    """What else changes, and what stays, in sentences."""

    @property
    def summary(self) -> str:
        return ", ".join(counted(n, noun) for noun, n in self.counts.items()) or "no data"


def removable(connection: Connection, kind: Kind) -> list[str]:
    """The names of that kind which the results hold."""
    query = {
        "sample": "SELECT sample_id FROM samples",
        "system": "SELECT DISTINCT system FROM samples",
        "evaluation": "SELECT evaluation FROM evaluations",
        "judge": "SELECT judge FROM judges "
        "UNION SELECT evaluation || '/' || method FROM vote_masks",
    }[kind]
    return [name for (name,) in connection.execute(f"{query} ORDER BY 1").fetchall()]


def plan_removal(workspace: Workspace, connection: Connection, target: Target) -> Plan:
    rows = _rows_of(_found(workspace, connection, target))

    def column(query: str) -> list[str]:
        found = connection.execute(query, {"name": target.name}).fetchall()
        return [value for (value,) in found if value is not None]

    def emptied(key: str, table: str) -> list[str]:
        if table not in conditions:
            return []
        going = f"bool_and({conditions[table]})"
        return column(f"SELECT {key} FROM {table} GROUP BY {key} HAVING {going} ORDER BY 1")

    conditions = {each.table: each.condition for each in rows}
    counts = {}
    for table, (count, noun) in _COUNTED.items():
        if table in conditions:
            (number,) = column(f"SELECT {count} FROM {table} WHERE {conditions[table]}")
            counts[noun] = int(number)
    of_samples = conditions.get("samples", "$name IS NULL")
    sample_ids = column(f"SELECT sample_id FROM samples WHERE {of_samples}")
    images = column(f"SELECT DISTINCT image_sha256 FROM samples WHERE {of_samples}")
    named = [target.name]
    evaluations = named if "evaluations" in conditions else emptied("evaluation", "vote_masks")
    judges = named if "judges" in conditions else emptied("judge", "judge_decisions")
    consequences = [
        *_emptied_sentences(target, evaluations, judges),
        *_setting_sentences(connection, target, [*evaluations, *judges]),
        *_study_sentences(workspace, target, sample_ids, [*evaluations, *judges]),
        *_staying_sentences(workspace, images, has_samples=bool(sample_ids)),
    ]
    return Plan(
        target=target,
        rows=rows,
        counts={noun: number for noun, number in counts.items() if number},
        images=images,
        evaluations=evaluations,
        judges=judges,
        consequences=consequences,
    )


def _found(workspace: Workspace, connection: Connection, target: Target) -> Target:
    """The target. As a judge, an evaluation's name stands for the whole evaluation."""
    if target.name in (known := removable(connection, target.kind)):
        return target
    if target.kind == "judge" and target.name in removable(connection, "evaluation"):
        return Target("evaluation", target.name)
    is_study = workspace.studies.value("SELECT 1 FROM studies WHERE name = ?", target.name)
    if target.kind == "judge" and is_study:
        raise NotFoundError(
            f"{target.name} is a study. To delete it with all its answers, use `vvb study delete` "
            "or the Studies page."
        )
    if target.kind == "sample":
        from difflib import get_close_matches

        alike = [each for each in known if each.split("__")[:2] == target.name.split("__")[:2]]
        close = get_close_matches(target.name, alike or known[:2000], n=3)
        hint = (
            f"The closest ids are {some_of(close)}." if close else "The image grid shows the ids."
        )
    else:
        hint = f"The workspace holds: {some_of(known, 12) or 'none'}."
    raise NotFoundError(f"There is no {target.kind} named {target.name}. {hint}")


def _rows_of(target: Target) -> list[Rows]:
    if target.kind == "evaluation":
        return [Rows(table, "evaluation = $name") for table in (*_OF_EVALUATIONS, "evaluations")]
    if target.kind == "judge" and target.name.endswith(tuple(f"/{each}" for each in METHODS)):
        return [Rows(table, "evaluation || '/' || method = $name") for table in _OF_EVALUATIONS]
    if target.kind == "judge":
        return [Rows(table, "judge = $name") for table in ("judge_decisions", "judges")]
    named = "system = $name" if target.kind == "system" else "sample_id = $name"
    theirs = f"sample_id IN (SELECT sample_id FROM samples WHERE {named})"
    return [
        *(Rows(table, theirs) for table in ABOUT_SAMPLES),
        # A scenario without a sentence came only from its samples' names.
        Rows(
            "scenarios",
            "sentence IS NULL AND scenario_id IN "
            f"(SELECT scenario_id FROM samples GROUP BY scenario_id HAVING bool_and({named}))",
        ),
        Rows("samples", named),
        *([Rows("systems", named)] if target.kind == "system" else []),
    ]


def _emptied_sentences(
    target: Target, evaluations: Sequence[str], judges: Sequence[str]
) -> Iterator[str]:
    for noun, names in (("evaluation", evaluations), ("judge", judges)):
        for name in names:
            if name != target.name:
                yield f"The {noun} {name} goes too, because nothing else is left in it."


def _setting_sentences(
    connection: Connection, target: Target, sources: Sequence[str]
) -> Iterator[str]:
    if (default := read_meta(connection, "default_source")) in sources:
        yield f"{default} is the default judge. Afterwards, none is chosen."
    if target.kind == "system":
        query = "SELECT system FROM systems WHERE refines = ? ORDER BY 1"
        for (system,) in connection.execute(query, [target.name]).fetchall():
            yield f"The system {system} stays, but no longer counts as a refinement of this one."


def _study_sentences(
    workspace: Workspace, target: Target, sample_ids: Sequence[str], sources: Sequence[str]
) -> Iterator[str]:
    with workspace.studies.read() as session:
        run = session.connection().exec_driver_sql
        drawn = run(
            "SELECT DISTINCT name, evaluation, sample_id FROM studies "
            "JOIN study_images ON study_id = studies.id ORDER BY name"
        ).all()
        queries = run("SELECT query FROM presentation_steps").scalars().all()
    going = set(sample_ids)
    for study in dict.fromkeys(row.name for row in drawn):
        own = [row for row in drawn if row.name == study]
        if shown := sum(row.sample_id in going for row in own):
            yield (
                f"The study {study} keeps its own copy of {counted(shown, 'such sample')}, with "
                "all answers. To take an image out of its report too, leave it out in the study."
            )
        elif (evaluation := own[0].evaluation) and evaluation in (
            *sources,
            target.name.rpartition("/")[0],
        ):
            yield (
                f"The study {study} keeps its own copy of the votes and cards that it drew from "
                f"{evaluation}, with all answers."
            )
    names = {target.name, *sources}
    if steps := sum(not names.isdisjoint(_values_in(query)) for query in queries):
        yield f"It is named by {counted(steps, 'saved step')} of the presentation. Check those."


def _values_in(query: str) -> Iterator[str]:
    for _, value in parse_qsl(query):
        yield from (value, value.rpartition("/")[0], *value.split(","))


def _staying_sentences(
    workspace: Workspace, images: Sequence[str], *, has_samples: bool
) -> Iterator[str]:
    generated = paid_for(workspace).intersection(images) if images else set()
    if len(generated) < len(images):
        yield (
            "The workspace's copy of each imported image is deleted, unless a study or another "
            "sample uses it. Your own files are not touched."
        )
    if generated:
        yield (
            f"The {counted(len(generated), 'generated image')} among them will stay stored. "
            "Generating with the same settings brings them back at no cost."
        )
    if not has_samples:
        yield "The samples and their images stay."
    if (workspace.folder / "calls.sqlite").exists():
        yield "Stored model replies stay, so nothing has to be paid for again."
