"""Groups of reviewers as judges: the majority of one group in a closed study, as STUDY/GROUP."""

from dataclasses import replace

from vvb_core.benchmark.judges import Judge
from vvb_core.judges import people
from vvb_core.judges.closed_studies import study_rows
from vvb_core.store.decisions import Decisions
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_TITLE = "Reviewers: "


def judges(workspace: Workspace) -> list[Judge]:
    """The newest study's first."""
    groups = _groups(workspace)
    return [
        replace(
            everyone,
            name=f"{everyone.source}/{group}",
            title=_TITLE + group,
            description=(
                f"the majority of {counted(size, 'reviewer')} in the group {group} of the study "
                f"{everyone.source}, who speak for themselves and not for a people"
            ),
        )
        for everyone in (people.judges(workspace) if groups else ())
        for study, group, size in groups
        if study == everyone.source
    ]


def decisions(workspace: Workspace, judge: Judge) -> Decisions:
    # The registry adds a suffix to a name that is taken, so the group is read from the title.
    return people.decisions(workspace, judge, judge.title.removeprefix(_TITLE))


def revision(workspace: Workspace) -> object:
    return people.revision(workspace), tuple(_groups(workspace))


def _groups(workspace: Workspace) -> list[tuple[str, str, int]]:
    """The study, name and size of each group of counted reviewers in a closed study."""
    query = """
        SELECT s.name, group_name, count(*) FROM studies s JOIN reviewers ON study_id = s.id
        WHERE closed_at IS NOT NULL AND group_name IS NOT NULL AND excluded_reason IS NULL
        GROUP BY s.id, group_name ORDER BY s.id DESC, group_name
    """
    return [(study, group, size) for study, group, size in study_rows(workspace, query)]
