"""An evaluation as the release's `votes.json.gz`."""

import gzip
from dataclasses import dataclass
from functools import cache, partial

import msgspec

from vvb_core.analysis.retired import retired_scenarios
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.benchmark.methods import METHODS
from vvb_core.benchmark.samples import ID_GRAMMAR, parse_sample_id
from vvb_core.errors import InputError
from vvb_core.formats.release import METHOD_KEYS
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.exports import Destination
from vvb_core.store.systems import list_systems
from vvb_core.store.votes import resolved_masks
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted


@dataclass(frozen=True)
class WrittenVotes:
    evaluation: str
    samples: int
    notices: list[str]


def export_votes(
    workspace: Workspace,
    destination: Destination,
    evaluation: str | None = None,
    *,
    include_retired: bool = False,
) -> WrittenVotes:
    """As in the release, only samples that every method resolved: its format has no "missing"."""
    workspace.require()
    retired = [] if include_retired else sorted(retired_scenarios(workspace))
    with workspace.results.read() as connection:
        chosen = find_evaluation(connection, evaluation)
        masks = resolved_masks(connection, chosen)
        systems = list_systems(connection)
        query = "SELECT sample_id FROM samples WHERE scenario_id IN (SELECT unnest(?::VARCHAR[]))"
        of_retired = connection.execute(query, [retired]).fetchall() if retired else []
    left_out = sum(masks.pop(sample, None) is not None for (sample,) in of_retired)
    if left_out and not masks:
        raise InputError(
            f"Every sample of {chosen.label} is of a removed or replaced scenario. "
            "Pass --include-retired to export them."
        )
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
    present = {sample.partition("__")[0] for sample in named}
    document = {
        "evaluation": chosen.label,
        "simulated": chosen.simulated,
        # The release's script needs the key; when the last vote came is not recorded.
        "finished_at": chosen.added_at.isoformat(),
        "method_order": list(METHOD_KEYS.values()),
        "verifier_order": chosen.verifiers,
        "endpoint_order": [end.key for end in ORIENTATIONS],
        "system_names": {each.id: each.name for each in systems if each.id in present},
        "rows": rows,
    }
    plain = msgspec.json.encode(document)
    packed = partial(gzip.compress, plain, compresslevel=6, mtime=0)
    destination.write_file("votes", {".json.gz": packed, ".gz": packed, ".json": lambda: plain})
    notices = []
    if left_out:
        notices.append(
            f"Left out {counted(left_out, 'sample')} of removed or replaced scenarios. "
            "--include-retired keeps them."
        )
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
