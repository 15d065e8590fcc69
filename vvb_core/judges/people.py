"""People as a judge: the majority of a closed study's reviewers.

An open study is no judge, so that nothing can show a reviewer what the others have said.
"""

from vvb_core.benchmark.judges import Judge
from vvb_core.judges.closed_studies import closed_studies, studies_revision
from vvb_core.store.decisions import Decisions
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design

_FOCUSED = (
    "a focused study asks mostly where two judges differ, so its answers are no fair sample of "
    "the images"
)
_DISAGREEMENTS = (
    "its images were drawn only where SAE and IAE disagree, so they are no fair sample of all"
)


def judges(workspace: Workspace) -> list[Judge]:
    """Newest first."""
    return [
        Judge(
            name=study.name,
            method="people",
            title=f"People ({study.name})",
            description=f"the majority of the reviewers in the study {study.name}",
            source=study.name,
            source_title=f"study {study.name}",
            simulated=study.simulated,
            why_no_scores=_why_no_scores(study.design),
        )
        for study in closed_studies(workspace)
    ]


def _why_no_scores(design: Design) -> str | None:
    if design.is_selective:
        return _FOCUSED
    return _DISAGREEMENTS if design.sampling == "disagreement" else None


def decisions(workspace: Workspace, judge: Judge, group: str | None = None) -> Decisions:
    """The majority of all reviewers, or of one group. A tie is unknown, as is what was not asked.

    A sample whose image has been replaced is left out: the answers are about the old image.
    """
    # Late, because listing the judges must not cost every command the import of SQLModel.
    from vvb_core.studies.decisions import majority_masks
    from vvb_core.studies.record import load_study

    record = load_study(workspace, judge.source)
    shown = {image.sample.sample_id: image.sha256 for image in record.images}
    with workspace.results.read() as connection:
        stored = connection.execute(
            "SELECT sample_id, image_sha256 FROM samples WHERE sample_id IN (SELECT unnest(?))",
            [list(shown)],
        ).fetchall()
    masks = majority_masks(record, group)
    return Decisions.of_masks(judge, {s: masks[s] for s, sha256 in stored if sha256 == shown[s]})


def revision(workspace: Workspace) -> object:
    return workspace.results.revision, studies_revision(workspace)
