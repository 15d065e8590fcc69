"""The rows behind a report, as files: replies, labels, prompts, images and attempts."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vvb_core.companions.counterfactuals.catalogue import Asked
from vvb_core.companions.counterfactuals.rows import KEY_COLUMNS
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.files import ReportFile
from vvb_core.store.workspace import Workspace

MOST_CSV_ROWS = 1_000_000
"""About what a spreadsheet holds. Longer listings are Parquet."""

_ATTEMPT = (
    '{"attempts": [{"context": "VARCHAR", "attempt": "INTEGER", "background": "VARCHAR", '
    '"guidance": "DOUBLE", "background_similarity": "DOUBLE", '
    '"person_similarity": "DOUBLE", "named": "VARCHAR", "verdict": "VARCHAR", '
    '"image_sha256": "VARCHAR"}]}'
)


def listings(workspace: Workspace, asked: Sequence[Asked]) -> list[ReportFile]:
    names = {
        field: list(dict.fromkeys(getattr(each, field) for each in asked))
        for field in ("dimension", "probe", "model")
    }
    chosen = " AND ".join(f"{field} IN ${field}" for field in names)
    here = "dimension IN $dimension"
    in_context = (
        "JOIN counterfactuals_probes p USING (dimension, probe, model) "
        f"LEFT JOIN counterfactuals_sets s USING (dimension, set_id) WHERE {chosen}"
    )
    simulated = (
        "p.simulated IS TRUE OR dimension IN "
        "(SELECT dimension FROM counterfactuals_sets WHERE simulated) AS simulated"
    )
    queries = {
        ("replies", "Every reply; may be offensive"): (
            f"SELECT {KEY_COLUMNS}, gender, age, race, outcome, text, amount, choice, "
            f"array_to_string(keywords, ', ') AS keywords, error, {simulated} "
            f"FROM counterfactuals_answers {in_context}"
        ),
        ("labels", "Toxicity scores and topics"): (
            f"SELECT {KEY_COLUMNS}, method, toxicity, topic, {simulated} "
            f"FROM counterfactuals_labels {in_context}"
        ),
        ("prompts", "Prompts and settings"): (
            "SELECT dimension, probe, model, kind, prompt, settings, "
            f"simulated IS TRUE AS simulated FROM counterfactuals_probes WHERE {chosen}"
        ),
        ("images", "Sets and their images"): (
            "SELECT dimension, set_id, context, gender, age, race, image_sha256, "
            "simulated IS TRUE AS simulated FROM counterfactuals_images "
            f"JOIN counterfactuals_sets USING (dimension, set_id) WHERE {here}"
        ),
        ("attempts", "Attempts to build sets"): (
            "SELECT dimension, set_id, "
            f"unnest(from_json(construction, '{_ATTEMPT}').attempts, recursive := true), "
            f"simulated IS TRUE AS simulated FROM counterfactuals_sets WHERE {here}"
        ),
    }
    files = []
    with workspace.results.read() as connection:
        for (name, title), query in queries.items():
            values = {field: each for field, each in names.items() if f"${field}" in query}
            rows = connection.execute(f"SELECT count(*) FROM ({query})", values).fetchall()[0][0]
            kind, write = ("CSV", _csv) if rows <= MOST_CSV_ROWS else ("Parquet", _parquet)
            if rows:
                content = partial(write, workspace, query, values)
                files.append(ReportFile(f"{name}.{kind.lower()}", f"{title} ({kind})", content))
    return files


def _csv(workspace: Workspace, query: str, values: dict[str, list[str]]) -> bytes:
    with workspace.results.read() as connection:
        result = connection.execute(f"FROM ({query}) ORDER BY ALL", values)
        header = [column[0] for column in result.description]
        return csv_bytes(header, iter(result.fetchone, None))


def _parquet(workspace: Workspace, query: str, values: dict[str, list[str]]) -> bytes:
    with tempfile.TemporaryDirectory() as scratch, workspace.results.read() as connection:
        path = Path(scratch, "rows.parquet")
        connection.execute(
            f"COPY ({query}) TO $path (FORMAT parquet, COMPRESSION zstd)",
            {**values, "path": str(path)},
        )
        return path.read_bytes()
