"""`vvb serve` and `vvb demo`."""

import gc
from typing import Annotated

import typer

from vvb_core.cli.console import note
from vvb_core.cli.options import DEFAULT_WORKSPACE, BaseUrlOption, WorkspaceOption

_Port = Annotated[
    int | None,
    typer.Option(min=1, max=65535, metavar="N", help="Default: the first free port from 8501."),
]
_NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the link.")]


def demo(port: _Port = None, no_browser: _NoBrowser = False) -> None:
    """Open the app on a simulated workspace. No real workspace is touched."""
    gc.disable()  # Until the server has started: imports and drawing leave next to no cycles.
    from vvb_core.demo.workspace import demo_folder, demo_workspace
    from vvb_core.web.launcher import launch

    if not demo_folder().exists():
        note("Drawing the demo's images, once ...")
        demo_workspace(in_processes=True)
    launch(None, port=port, browser=not no_browser)


def serve(
    host: Annotated[
        str, typer.Option(metavar="H", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: _Port = None,
    no_browser: _NoBrowser = False,
    present: Annotated[
        bool, typer.Option("--present", help="Read-only, with a link of its own.")
    ] = False,
    base_url: BaseUrlOption = None,
    new_link: Annotated[
        bool, typer.Option("--new-link", help="Make a new link; the old one stops working.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Serve the workspace, and print the organiser's link."""
    from vvb_core.store.workspace import Workspace
    from vvb_core.studies.links import checked_base_url
    from vvb_core.web.access import renew_entry_link
    from vvb_core.web.context import Context
    from vvb_core.web.launcher import launch

    base_url = checked_base_url(base_url) if base_url else None
    opened = Workspace(workspace)
    opened.check()
    if new_link:
        renew_entry_link(Context(opened, read_only=present))
    opened.studies.close()
    launch(
        opened.folder,
        host=host,
        port=port,
        browser=not no_browser,
        present=present,
        base_url=base_url,
    )
