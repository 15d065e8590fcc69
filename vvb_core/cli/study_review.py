"""The `vvb study` commands that reach reviewers: links, packs, their answers and their progress."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.console import note, print_json, print_table
from vvb_core.cli.options import (
    DEFAULT_WORKSPACE,
    BaseUrlOption,
    JsonOption,
    StudyName,
    WorkspaceOption,
)
from vvb_core.cli.writing import ForceOption
from vvb_core.errors import InputError
from vvb_core.wording import counted


def links(
    name: StudyName,
    base_url: BaseUrlOption = None,
    open_link: Annotated[
        bool, typer.Option("--open-link", help="Show the link that hands out seats instead.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Show each reviewer's personal link, at the address where the workspace was last served."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import links as study_links
    from vvb_core.studies.record import load_study

    opened = Workspace(workspace)
    record, base = load_study(opened, name), base_url or study_links.last_base_url(opened)
    found = study_links.reviewer_links(record, base)
    if open_link:
        found = study_links.open_links(record, base)
        if not found:
            raise InputError(
                f"{name} has no open link. Turn it on with `vvb study crowd NAME --open-link`."
            )
    regions = {each.pseudonym: each.region for each in record.reviewers if each.region}
    rows = []
    for who, url in found.items():
        if not regions:
            rows.append({"reviewer": who, "url": url})
        elif open_link:
            rows.append({"reviewer": "anyone", "url": url, "region": who})
        else:
            rows.append({"reviewer": who, "url": url, "region": regions[who]})
    if as_json:
        print_json(rows)
    else:
        print("\n".join("\t".join(row.values()) for row in rows))
        if warning := study_links.reach_warning(base):
            note(warning)


def crowd(
    name: StudyName,
    open_link: Annotated[
        bool | None,
        typer.Option("--open-link/--no-open-link", help="Turn the open link on or off."),
    ] = None,
    seat_minutes: Annotated[
        float | None,
        typer.Option(metavar="N", help="How long a seat is held for someone with no answer."),
    ] = None,
    completion_code: Annotated[
        str | None, typer.Option(metavar="CODE", help="The code shown to everyone who finishes.")
    ] = None,
    completion_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where those who finish are sent.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Show or change a study's settings for a crowd, such as Prolific's."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.crowds import set_crowd_terms, shared_code
    from vvb_core.studies.links import last_base_url, open_links
    from vvb_core.studies.management import set_open_link
    from vvb_core.studies.record import load_study

    opened = Workspace(workspace)
    design = set_crowd_terms(
        opened,
        name,
        seat_minutes=seat_minutes,
        completion_code=completion_code,
        completion_url=completion_url,
    )
    if open_link is not None:
        set_open_link(opened, name, enabled=open_link)
    urls = open_links(load_study(opened, name), last_base_url(opened)).values()
    print(f"Open link: {' '.join(urls) or 'off'}")
    print(f"A seat with no answer is free again after {design.seat_minutes:g} min.")
    print(f"Completion code: {shared_code(design) or 'each reviewer has their own'}")
    print(f"Completion URL: {design.completion_url or 'none'}")


def pack(
    name: StudyName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for R1.html and so on.")],
    reviewers: Annotated[
        list[str] | None,
        typer.Option("--reviewer", metavar="R2", help="Only this reviewer's. Repeatable."),
    ] = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Write one HTML file for each reviewer, in which they can review with no server."""
    from vvb_core.store.exports import Destination
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.record import load_study
    from vvb_core.web.review.packs import MAILABLE_BYTES, make_packs, reviewers_to_pack

    opened, destination = Workspace(workspace), Destination(out, force=force)
    record = load_study(opened, name)
    chosen = reviewers_to_pack(record, reviewers or ())
    kind = "review packs"
    destination.check_folder(kind, [f"{each.pseudonym}.html" for each in chosen])
    with destination.staged_folder(kind) as staged:
        sizes = [
            (staged / file).write_bytes(content)
            for file, content in make_packs(opened, record, chosen)
        ]
    note(
        f"Wrote {counted(len(sizes), 'pack')} to {out}, the largest {max(sizes) / 1e6:.1f} MB. "
        "Send each to one person, and give the files that come back to `vvb study import-answers`."
    )
    if max(sizes) > MAILABLE_BYTES:
        note("Most mail services refuse a file of that size, so use a shared folder.")
    if record.open_token:
        note("The open link no longer hands out these seats.")


def import_answers(
    name: StudyName,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Answer files, or folders of them.")
    ],
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Store the answers that reviewers saved from their packs. No answer is stored twice."""
    from dataclasses import asdict

    from vvb_core.store.workspace import Workspace
    from vvb_core.studies import answer_files

    read = answer_files.read_answer_files(files)
    imported = answer_files.import_answers(Workspace(workspace), name, read)
    if as_json:
        print_json([asdict(each) for each in imported])
    else:
        print("\n".join(map(str, imported)))


def status(
    name: StudyName, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Show each reviewer's progress, who holds each seat, and their completion codes."""
    from dataclasses import asdict

    from vvb_core.reports.monitor import describe_study, holders_table, progress_table
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.crowds import holders
    from vvb_core.studies.monitor import progress_of
    from vvb_core.studies.record import load_study

    opened = Workspace(workspace)
    record = load_study(opened, name)
    progress = [progress_of(record, reviewer) for reviewer in record.reviewers]
    seats = holders(opened, name)
    if as_json:
        about = {"name": name, "open": record.closed_at is None, "simulated": record.simulated}
        # A seat that was added a moment ago is in `seats` alone, and last.
        rows = [asdict(each) | asdict(seat) for each, seat in zip(progress, seats, strict=False)]
        print_json({**about, "reviewers": rows})
    else:
        print(describe_study(record))
        print_table(*progress_table(progress))
        print()
        print_table(*holders_table(seats, progress))
