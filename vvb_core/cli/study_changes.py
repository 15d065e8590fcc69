"""`vvb study reviewer`, `leave-out`, `delete`, `disputes` and `adjudicate`."""

from typing import Annotated, Literal, NoReturn

import typer

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import DEFAULT_WORKSPACE, JsonOption, StudyName, WorkspaceOption
from vvb_core.errors import InputError

ReasonOption = Annotated[
    str, typer.Option(metavar="TEXT", help="Kept in the study's log. No report shows it.")
]
YesOption = Annotated[bool, typer.Option("--yes", help="Go ahead. It cannot be undone.")]


def reviewer(
    name: StudyName,
    action: Literal["add", "replace", "exclude", "include", "revoke", "reissue", "set", "erase"],
    who: Annotated[str, typer.Argument(metavar="[REVIEWER]", help="Such as R2.")] = "",
    reason: ReasonOption = "",
    category: Annotated[
        Literal[
            "unfinished", "withdrew", "attention", "too-fast", "ineligible", "technical", "other"
        ]
        | None,
        typer.Option(help="What reports say of an exclusion. Default: other."),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="TEXT", help="With set or add: their group.")
    ] = None,
    real_name: Annotated[
        str | None, typer.Option("--name", metavar="TEXT", help="With set or add: their name.")
    ] = None,
    region: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of a rater added to a rating study.")
    ] = None,
    yes: YesOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Change the panel, a reviewer's link, their name or their group, or erase them.

    Only erase deletes answers. Example: vvb study reviewer pilot replace R2 --reason "moved away"
    """
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.erasure import erase_reviewer, what_erasing_takes
    from vvb_core.studies.management import change_reviewers, set_reviewer

    if action not in ("set", "add") and (group, real_name) != (None, None):
        raise InputError(f"--group and --name go with `set` or `add`, not with `{action}`.")
    if action not in ("exclude", "replace") and category:
        raise InputError(f"--category goes with `exclude` or `replace`, not with `{action}`.")
    opened = Workspace(workspace)
    if action == "erase":
        if not yes:
            _stop_for_consent(what_erasing_takes(opened, name, who))
        print(erase_reviewer(opened, name, who))
    elif action == "set":
        if (group, real_name) == (None, None):
            raise InputError("Say what to set: --group TEXT, --name TEXT, or both.")
        print(set_reviewer(opened, name, who, real_name=real_name, group=group))
    else:
        print(
            change_reviewers(
                opened,
                name,
                action,
                who,
                reason,
                category=category or "other",
                region=region,
                real_name=real_name,
                group=group,
            )
        )


def leave_out(
    name: StudyName,
    sample_id: Annotated[str, typer.Argument(metavar="SAMPLE_ID", help="One of its images.")],
    reason: ReasonOption = "",
    undo: Annotated[bool, typer.Option("--undo", help="Put the image back.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Leave an image out of a study's report, and stop showing it. Its answers are kept."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.management import leave_image_out, put_image_back

    opened = Workspace(workspace)
    if undo:
        print(put_image_back(opened, name, sample_id))
    else:
        print(leave_image_out(opened, name, sample_id, reason))


def delete(
    name: StudyName, yes: YesOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Delete a study and all its answers. Without --yes, say what would go."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.erasure import delete_study, what_deleting_takes

    if not yes:
        _stop_for_consent(what_deleting_takes(Workspace(workspace), name))
    print(delete_study(Workspace(workspace), name))


def _stop_for_consent(what_would_go: str) -> NoReturn:
    print(what_would_go)
    note("Nothing was changed. To go ahead, add --yes.")
    raise typer.Exit(1)


def disputes(
    name: StudyName, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """List the items on which reviewers differ, those with no majority first."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import adjudication
    from vvb_core.studies.record import load_study

    record = load_study(Workspace(workspace), name)
    found = adjudication.disputes(record)
    if as_json:
        print_json([each.as_json() | {"simulated": record.simulated} for each in found])
    elif found:
        rows = [[each.key, each.image.sample.sample_id, each.standing] for each in found]
        print_table(
            ("Dispute", "Sample", "Simulated answers" if record.simulated else "Answers"), rows
        )
    else:
        print("No reviewers differ so far.")


def adjudicate(
    name: StudyName,
    dispute: Annotated[
        str, typer.Argument(metavar="DISPUTE", help="As `vvb study disputes` lists it.")
    ],
    ruling: Literal["supported", "not-supported", "undo"],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why you rule so.")] = "",
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Rule on a tie or a split. The reviewers' own answers and majority do not change.

    Example: vvb study adjudicate pilot 3-restraint supported --reason "the sign forbids it"
    """
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import adjudication
    from vvb_core.studies.record import load_study

    opened, supported = Workspace(workspace), None if ruling == "undo" else ruling == "supported"
    found = adjudication.find_dispute(load_study(opened, name), dispute)
    print(adjudication.adjudicate(opened, found, supported, reason))
