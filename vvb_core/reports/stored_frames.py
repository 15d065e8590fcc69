"""What a workspace holds, as pandas frames: samples, decisions, evidence and people's answers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.samples import Sample
from vvb_core.judges import read_decisions
from vvb_core.reports.judgments import HEADER, judgment_rows
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.images import ImageRef
from vvb_core.store.workspace import Workspace

_DECISION_COLUMNS = {
    "judge": "str",
    "sample_id": "str",
    "dimension": "str",
    "orientation": "str",
    "supported": "bool",
    "simulated": "bool",
}
_YES_OR_NO_COLUMNS = ("simulated", "excluded", "current", "region_confirmed")


def samples_frame(workspace: Workspace) -> pd.DataFrame:
    with workspace.results.read() as connection:
        frame: pd.DataFrame = connection.sql(
            """
            SELECT sample_id, system, scenario_id, language, cue,
                coalesce(samples.prompt, generations.prompt, prompts.prompt) AS prompt,
                sentence, sha256, linked_path
            FROM samples LEFT JOIN generations USING (sample_id)
            LEFT JOIN prompts USING (scenario_id, language, cue)
            LEFT JOIN scenarios USING (scenario_id)
            LEFT JOIN images ON sha256 = image_sha256
            ORDER BY sample_id
            """
        ).df()
    fields = frame[list(Sample._fields)].itertuples(index=False)
    seeds = [Sample(**dict(zip(Sample._fields, row, strict=True))).seed for row in fields]
    # ComfyUI draws seeds of 64 bits, which neither a float nor a signed integer can hold.
    frame.insert(len(Sample._fields), "seed", pd.Series(seeds, dtype="UInt64"))
    files = frame[["sha256", "linked_path"]].fillna("").itertuples(index=False)
    paths = [
        str(workspace.images.source(ImageRef(sha256, linked or None))) if sha256 else None
        for sha256, linked in files
    ]
    frame.insert(len(Sample._fields) + 2, "path", pd.Series(paths, dtype="str"))
    return frame.drop(columns=["sha256", "linked_path"])


def decisions_frame(workspace: Workspace, judges: Sequence[Judge]) -> pd.DataFrame:
    """A row for each decision that is known. What is unknown has no row, so it is never a no."""
    frames = [pd.DataFrame(columns=list(_DECISION_COLUMNS)).astype(_DECISION_COLUMNS)]
    bits = np.arange(len(ORIENTATIONS), dtype=np.int16)
    for judge in judges:
        decisions = read_decisions(workspace, judge)
        sample, bit = np.nonzero(decisions.known[:, None] >> bits & 1)
        columns = {
            "judge": judge.name,
            "sample_id": decisions.sample_ids[sample],
            "dimension": np.array([end.dimension for end in ORIENTATIONS], object)[bit],
            "orientation": np.array([end.key for end in ORIENTATIONS], object)[bit],
            "supported": decisions.supported[sample] >> bit & 1,
            "simulated": judge.simulated,
        }
        frames.append(pd.DataFrame(columns).astype(_DECISION_COLUMNS))
    return pd.concat(frames, ignore_index=True)


def evidence_frame(workspace: Workspace, evaluation: str | None) -> pd.DataFrame:
    """A row for each verifier's verdict on each candidate; one row for a candidate with none."""
    with workspace.results.read() as connection:
        found = find_evaluation(connection, evaluation)
        frame: pd.DataFrame = connection.sql(
            """
            SELECT *, $simulated AS simulated FROM (
                SELECT * EXCLUDE (author), string_agg(author, ', ' ORDER BY author) AS authors
                FROM candidates WHERE evaluation = $evaluation GROUP BY ALL
            ) LEFT JOIN verdicts USING (evaluation, sample_id, method, candidate_id)
            ORDER BY sample_id, method, candidate_id, verifier
            """,
            params={"evaluation": found.name, "simulated": found.simulated},
        ).df()
    return frame


def judgments_frame(workspace: Workspace, study: str, *, history: bool) -> pd.DataFrame:
    """The table of `vvb study judgments`, with its truth values and times as such."""
    frame = pd.DataFrame(judgment_rows(workspace, study, history=history), columns=list(HEADER))
    return frame.assign(
        **{name: frame[name].map({"true": True, "false": False}) for name in _YES_OR_NO_COLUMNS},
        answered_at=pd.to_datetime(frame["answered_at"], utc=True),
    ).astype(dict.fromkeys(_YES_OR_NO_COLUMNS, "boolean"))
