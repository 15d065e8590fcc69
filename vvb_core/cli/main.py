"""The `vvb` command: gathers the subcommands, and turns known errors into exit code 2."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli import (
    agreement,
    analysis,
    compare,
    conditions,
    counterfactuals,
    cure,
    evaluate,
    export,
    generate,
    importing,
    judges,
    remove,
    safekeeping,
    scenarios,
    serving,
    status,
    study,
    systems,
    valueground,
)
from vvb_core.cli.console import EXIT_BAD_INPUT, note
from vvb_core.errors import VvbError
from vvb_core.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(serving.demo)
app.command()(serving.serve)
app.command("import")(importing.import_)
app.command()(status.status)
app.add_typer(scenarios.app, name="scenarios")
app.command()(conditions.conditions)
app.command()(generate.generate)
app.command()(evaluate.evaluate)
app.command()(compare.compare)
app.command()(analysis.analyze)
app.command()(analysis.findings)
app.command()(agreement.agreement)
app.command()(remove.remove)
app.command()(safekeeping.backup)
app.command()(safekeeping.restore)
app.command()(safekeeping.check)
app.add_typer(study.app, name="study")
app.add_typer(judges.app, name="judges")
app.add_typer(systems.app, name="systems")
app.add_typer(export.app, name="export")
app.add_typer(valueground.app, name="valueground")
app.add_typer(cure.app, name="cure")
app.add_typer(counterfactuals.app, name="counterfactuals")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"vvb {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    workspace: Annotated[
        Path | None,
        typer.Option("--workspace", "-w", metavar="DIR", help="The workspace folder."),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure the cultural values in generated images, and check the judges against people."""
    if workspace is not None:
        os.environ["VVB_WORKSPACE"] = str(workspace)


def _restart_in_utf8_mode() -> None:
    """In another locale, Python cannot open a file that a manifest names in Chinese."""
    if sys.getfilesystemencoding() == "utf-8" or os.environ.get("PYTHONUTF8") == "1":
        return
    try:
        for given in (*sys.argv, str(Path.cwd())):
            os.fsencode(given).decode("utf-8")
    except UnicodeError:
        return  # This machine's names really are in its locale's encoding.
    os.execve(
        sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"}
    )


def main() -> None:
    _restart_in_utf8_mode()
    # Spares a search of every object for cycles, just before the process ends anyway.
    atexit.register(gc.freeze)
    # NumPy's products are small here: more threads gain nothing, and spin while others need a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Typer reads options with pydantic, which would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # httpx would load its own command line, and with it rich and pygments.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="vvb")
    except VvbError as error:
        note(f"Error: {error}")
        sys.exit(EXIT_BAD_INPUT)
    except OSError as error:
        note(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        sys.exit(EXIT_BAD_INPUT)
    finally:
        _say_what_was_missing()


def _say_what_was_missing() -> None:
    """A mistyped folder reads as an empty workspace, which would pass for lost work."""
    from vvb_core.store.workspace import missing_workspaces

    # An import is how a workspace begins.
    for folder in [] if "import" in sys.argv[1:] else missing_workspaces():
        note(f"There is no workspace in {folder} yet. To use another one, pass -w DIR.")
