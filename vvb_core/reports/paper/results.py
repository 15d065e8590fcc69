"""Which judges and which study a paper's section is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from vvb_core.analysis.agreement.study_report import StudyReport, study_report
from vvb_core.analysis.choices import Choices
from vvb_core.analysis.evaluated import analyze
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError, some_of
from vvb_core.judges import choose_judges, list_judges, sources_of
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies


@dataclass(frozen=True)
class Results:
    """At least one of the two is there."""

    scores: Choices | None
    report: StudyReport | None
    left_out: list[str]
    """Why a part is absent, in sentences."""


def paper_results(
    workspace: Workspace,
    *,
    study: str | None = None,
    judges: Sequence[str] = (),
    without_study: bool = False,
) -> Results:
    """The scores of `judges`, else of the study's judges, else of the default source.

    With no study named, it is the one study that checks those judges, if there is one.
    """
    workspace.require()
    if study is None:
        chosen = choose_judges(workspace, judges) if judges or list_judges(workspace) else []
        report = None if without_study else _only_report(workspace, chosen, bool(judges))
    else:
        chosen = choose_judges(workspace, judges) if judges else []
        report = _report(workspace, study, chosen)
        if not report.about.decisions:
            raise InputError(f"No reviewer of {study} has answered yet. Leave out --study.")
        chosen = chosen or _judges_of(workspace, report)
    scorable = [each.name for each in chosen if not each.why_no_scores]
    if not scorable and report is None:
        analyze(workspace, judges=[each.name for each in chosen], replicates=0)  # Says why not.
    left_out = [f"{e.title} has no scores: {e.why_no_scores}." for e in chosen if e.why_no_scores]
    if report is None and not without_study:
        left_out.append("No study has checked these judges, so there is nothing on agreement.")
    if not chosen:
        left_out.append("There are no scores, because a study is a judge only once it is closed.")
    return Results(_scores(workspace, scorable) if scorable else None, report, left_out)


def _scores(workspace: Workspace, judges: Sequence[str]) -> Choices:
    analysis = analyze(workspace, judges=judges)
    return Choices(
        analysis=analysis,
        systems=analysis.main_systems or list(analysis.systems),
        judge=analysis.leading_judges[0],
    )


def _report(workspace: Workspace, study: str, named: Sequence[Judge]) -> StudyReport:
    """Scores the named judges, or else the study's own. Its majority cannot check itself."""
    others = [each for each in named if each.source != study or each.evaluation]
    whole = [
        name for name in sources_of(others) if {*choose_judges(workspace, [name])} <= {*others}
    ]
    names = [*whole, *(each.name for each in others if sources_of([each])[0] not in whole)]
    return study_report(workspace, study, judges=names)


def _only_report(workspace: Workspace, chosen: Sequence[Judge], named: bool) -> StudyReport | None:
    """A closed study comes before an open one, and a full study before a focused one."""
    sources = {each.source for each in chosen}
    studies = list_studies(workspace)
    fitting = [each for each in studies if each.name in sources] or [
        each for each in studies if each.evaluation in (None, *sources)
    ]
    for is_open in (False, True):
        reports = []
        for each in fitting:
            if each.is_open == is_open and _has_answers(workspace, each.name):
                scored = chosen if named or not each.evaluation else ()
                reports.append(_report(workspace, each.name, scored))
        reports = [each for each in reports if each.about.decisions]
        reports = [each for each in reports if not each.about.focus] or reports
        if len(reports) > 1:
            raise InputError(
                f"Several studies could be reported: {some_of(e.about.study for e in reports)}. "
                "Choose one with --study NAME, or pass --no-study."
            )
        if reports:
            return reports[0]
    return None


def _has_answers(workspace: Workspace, study: str) -> bool:
    query = (
        "SELECT 1 FROM studies JOIN reviewers ON study_id = studies.id "
        "JOIN judgments ON reviewer_id = reviewers.id WHERE studies.name = ? LIMIT 1"
    )
    return bool(workspace.studies.value(query, study))


def _judges_of(workspace: Workspace, report: StudyReport) -> list[Judge]:
    """Those that the study checks and that are still here; else its own majority, once closed."""
    judges, about = list_judges(workspace), report.about
    evaluation = report.study.record.evaluation
    checked = [
        each
        for each in judges
        if each.name in about.judges or evaluation == (each.evaluation or "")
    ]
    own = [each for each in judges if each.source == about.study and each.method == "people"]
    return checked or own[:1]
