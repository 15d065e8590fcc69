"""People as a judge: the majority of a closed study's reviewers.

An open study is no judge, so that nothing can show a reviewer what the others have said.
"""

from vvb_core.benchmark.dimensions import ORIENTATION_BY_KEY
from vvb_core.benchmark.judges import Judge
from vvb_core.judges.closed_studies import closed_studies, studies_revision
from vvb_core.store.decisions import Decisions
from vvb_core.store.workspace import Workspace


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
        )
        for study in closed_studies(workspace)
    ]


def decisions(workspace: Workspace, judge: Judge) -> Decisions:
    """A tie is unknown, and so is an orientation that the study did not ask about."""
    from vvb_core.studies.decisions import majority, panels, references
    from vvb_core.studies.record import load_study

    record = load_study(workspace, judge.source)
    sample_ids = {image.id: image.sample.sample_id for image in record.images}
    masks = dict.fromkeys(sample_ids.values(), (0, 0))
    for unit, panel in panels(record)[references(record)[0]].items():
        if (decided := majority(panel)) is not None:
            supported, known = masks[sample_ids[unit.image_id]]
            bit = 1 << ORIENTATION_BY_KEY[unit.orientation].index
            masks[sample_ids[unit.image_id]] = (supported | bit * decided, known | bit)
    return Decisions.of_masks(judge, masks)


def revision(workspace: Workspace) -> object:
    return studies_revision(workspace)
