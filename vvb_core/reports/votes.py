"""An evaluation as the release's `votes.json.gz`."""

import gzip
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import ID_GRAMMAR, parse_sample_id
from vvb_core.errors import InputError
from vvb_core.formats.release import METHOD_KEYS
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.files import write_whole
from vvb_core.store.votes import resolved_masks
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


@dataclass(frozen=True)
class WrittenVotes:
    evaluation: str
    samples: int
    notices: list[str]


def export_votes(workspace: Workspace, path: Path, evaluation: str | None = None) -> WrittenVotes:
    """As in the release, only samples that every method resolved: its format has no "missing"."""
    with workspace.results.read() as connection:
        chosen = find_evaluation(connection, evaluation)
        masks = resolved_masks(connection, chosen)
    run = [method for method in METHODS if any(method in each for each in masks.values())]
    complete = [sample for sample, each in masks.items() if each and len(each) == len(run)]
    named = [sample for sample in complete if parse_sample_id(sample)]
    if not named:
        raise InputError(
            f"{chosen.label} has no resolved sample with an id of the form {ID_GRAMMAR}, which "
            "votes.json.gz needs. `vvb export parquet` writes everything."
        )
    unasked = (None,) * len(chosen.verifiers)
    rows = [
        {"id": sample, "votes": [list(map(_votes, masks[sample].get(m, unasked))) for m in METHODS]}
        for sample in named
    ]
    document = {
        "evaluation": chosen.label,
        "simulated": chosen.simulated,
        # The release's script needs the key; when the last vote came is not recorded.
        "finished_at": chosen.added_at.isoformat(),
        "method_order": list(METHOD_KEYS.values()),
        "verifier_order": chosen.verifiers,
        "endpoint_order": [end.key for end in ORIENTATIONS],
        "rows": rows,
    }
    write_whole(path, gzip.compress(msgspec.json.encode(document), compresslevel=6, mtime=0))
    notices = []
    if unresolved := len(masks) - len(complete):
        notices.append(f"Left out {counted(unresolved, 'sample')} that a method did not resolve.")
    if unnamed := len(complete) - len(named):
        notices.append(f"Left out {counted(unnamed, 'sample')} not named {ID_GRAMMAR}.")
    if len(run) < len(METHODS):
        notices.append(
            f"Only {run[0].upper()} has votes, so the other method's are null. "
            "vvb reads such a file; the release's script needs both."
        )
    return WrittenVotes(chosen.label, len(named), notices)


@cache
def _votes(mask: int | None) -> tuple[int, ...] | None:
    return None if mask is None else tuple(mask >> end.index & 1 for end in ORIENTATIONS)
