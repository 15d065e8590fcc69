"""`vvb status`."""

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from vvb_core.wording import counted

_NEXT = {
    "empty": "`vvb import FOLDER`, or `vvb scenarios starter` to benchmark a generator",
    "scenarios": "`vvb generate`, or `vvb export prompts` to make the images elsewhere",
    "samples": (
        "`vvb study create NAME` to have people judge them, `vvb import TABLE --judge NAME` for a "
        "judge of your own, or `vvb evaluate` for SAE and IAE"
    ),
    "evaluated": "`vvb serve` to explore, `vvb analyze` for tables, or `vvb study create`",
}


def status(as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Show what the workspace holds, and what is missing."""
    from vvb_core.analysis.refusals import coverage_records
    from vvb_core.analysis.status import holdings, judge_records, judge_table
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.overview import all_studies

    opened = Workspace(workspace)
    held, studies, judges = holdings(opened), all_studies(opened), judge_records(opened)
    if as_json:
        listed = [
            {"name": s.name, "kind": s.kind, "simulated": s.simulated, "open": s.is_open}
            for s in studies
        ]
        parts = {"evaluations": held.evaluation_records(), "judges": judges, "studies": listed}
        parts["generated"] = coverage_records(held.generated)
        print_json({**held.totals, **parts, "missing": held.missing})
        return
    totals = (counted(count, name.removesuffix("s")) for name, count in held.totals.items())
    print(f"{opened.folder}: {', '.join(totals)}.")
    if held.evaluations:
        print_table(*held.evaluation_table())
    if judges:
        print_table(*judge_table(judges))
    for study in studies:
        print(f"Study {study.label}: {'open' if study.is_open else 'closed'}.")
    for gap in held.missing:
        print(gap)
    if not studies:
        note(f"Next: {_NEXT['evaluated' if judges else held.stage]}.")
