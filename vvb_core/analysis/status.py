"""What a workspace holds, and what is missing."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from vvb_core.analysis.refusals import refusal_sentences
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.judges import default_source, list_judges, read_decisions, sources_of
from vvb_core.store.contents import (
    Contents,
    EvaluationContents,
    count_contents,
    count_evaluation,
)
from vvb_core.store.evaluations import Evaluation, list_evaluations
from vvb_core.store.generations import Coverage, read_coverage
from vvb_core.store.systems import list_systems
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

Stage = Literal["empty", "scenarios", "samples", "evaluated"]


@dataclass(frozen=True)
class Holdings:
    contents: Contents
    evaluations: list[tuple[Evaluation, EvaluationContents]]
    """Newest first."""
    generated: list[Coverage]
    system_names: dict[str, str]

    @property
    def totals(self) -> dict[str, int]:
        contents = self.contents
        return {
            "scenarios": contents.scenarios,
            "systems": contents.systems,
            "conditions": contents.conditions,
            "samples": contents.samples,
            "images": contents.samples - contents.samples_without_image,
        }

    @property
    def stage(self) -> Stage:
        """How far the work has come."""
        if self.evaluations:
            return "evaluated"
        if self.contents.samples:
            return "samples"
        return "scenarios" if self.contents.scenarios else "empty"

    @property
    def missing(self) -> list[str]:
        """Each gap, with how to fill it."""
        return list(self._gaps())

    def evaluation_records(self) -> list[dict[str, Any]]:
        return [
            {
                "name": evaluation.name,
                "simulated": evaluation.simulated,
                "pilot": evaluation.is_pilot,
                "source": evaluation.source,
                "verifiers": evaluation.verifiers,
                **asdict(counts),
            }
            for evaluation, counts in self.evaluations
        ]

    def evaluation_table(self) -> tuple[list[str], list[list[str]]]:
        header = ["Evaluation", "Samples", "Resolved by SAE", "Resolved by IAE", "With evidence"]
        return header, [
            [each.label, *(f"{n:,}" for n in (c.samples, *c.resolved.values(), c.with_evidence))]
            for each, c in self.evaluations
        ]

    def _gaps(self) -> Iterator[str]:
        contents = self.contents
        if not contents.samples:
            yield (
                "There are no samples yet. Import a folder of images, a run folder or votes, or "
                "generate some images."
            )
        yield from refusal_sentences(self.generated, self.system_names)
        if count := contents.samples_without_image - contents.samples_refused:
            yield f"No image for {counted(count, 'sample')}. Import images named by sample id."
        if count := contents.scenarios_without_sentence:
            yield (
                f"No sentence for {counted(count, 'scenario')}. Write them on the Scenarios page, "
                "or import them in a table or in scenarios.jsonl."
            )
        # Images that people or the user's own judge will decide on need no votes.
        if (count := contents.samples_without_votes) and (self.evaluations or self.generated):
            yield f"No votes on {counted(count, 'sample')}. Evaluate them, or import their votes."
        for evaluation, counts in self.evaluations:
            for method, resolved in counts.resolved.items():
                if 0 < resolved < counts.samples:
                    yield (
                        f"In {evaluation.title}, {method.upper()} left "
                        f"{counted(counts.samples - resolved, 'sample')} unresolved. Rerun the "
                        "failed calls: with `vvb evaluate --retry-failed`, or by its own runner."
                    )


def holdings(workspace: Workspace) -> Holdings:
    with workspace.results.read() as connection:
        evaluations = list_evaluations(connection)
        return Holdings(
            contents=count_contents(connection),
            evaluations=[(each, count_evaluation(connection, each)) for each in evaluations],
            generated=read_coverage(connection),
            system_names={each.id: each.name for each in list_systems(connection)},
        )


def judge_records(workspace: Workspace) -> list[dict[str, Any]]:
    """Every judge, with how much it has decided."""
    default = default_source(workspace)
    records = []
    for judge in list_judges(workspace):
        known = read_decisions(workspace, judge).known
        covered = int(np.bitwise_or.reduce(known, initial=0))
        records.append(
            {
                "name": judge.name,
                "method": judge.method,
                "description": judge.description,
                "simulated": judge.simulated,
                "default": [default] == sources_of([judge]),
                "samples": int(np.count_nonzero(known)),
                "orientations": [end.key for end in ORIENTATIONS if covered >> end.index & 1],
            }
        )
    return records


def judge_table(records: Sequence[dict[str, Any]]) -> tuple[list[str], list[list[str]]]:
    def name(record: dict[str, Any]) -> str:
        marks = ", ".join(mark for mark in ("default", "simulated") if record[mark])
        return f"{record['name']} ({marks})" if marks else str(record["name"])

    return ["Judge", "What it is", "Samples", "Orientations"], [
        [name(each), each["description"], f"{each['samples']:,}", str(len(each["orientations"]))]
        for each in records
    ]
