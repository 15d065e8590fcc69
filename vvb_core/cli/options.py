"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WORKSPACE = Path("vvb-workspace")

WorkspaceOption = Annotated[
    Path,
    typer.Option(
        "--workspace", "-w", envvar="VVB_WORKSPACE", metavar="DIR", help="The workspace folder."
    ),
]
EvaluationOption = Annotated[
    str | None,
    typer.Option("--evaluation", metavar="NAME", help="The evaluation. Default: the newest."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
BaseUrlOption = Annotated[
    str | None,
    typer.Option("--base-url", metavar="URL", help="The address at which others reach the server."),
]
StudyName = Annotated[str, typer.Argument(metavar="NAME", help="The study.")]
