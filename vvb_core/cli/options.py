"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WORKSPACE = Path("vvb-workspace")


def _decode_as(context: typer.Context, name: str | None) -> str | None:
    """Has every reader use the encoding until the command ends."""
    if name:
        from vvb_core.formats.text import decoding_as

        context.with_resource(decoding_as(name))
    return name


EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=_decode_as,
        help="The encoding of the text files, such as windows-1252 or gb18030. Default: UTF-8.",
    ),
]
WorkspaceOption = Annotated[
    Path,
    typer.Option(
        "--workspace", "-w", envvar="VVB_WORKSPACE", metavar="DIR", help="The workspace folder."
    ),
]
EvaluationOption = Annotated[
    str | None,
    typer.Option(
        "--evaluation",
        metavar="NAME",
        help="The evaluation. Default: the only one, or the one set by `vvb judges default`.",
    ),
]
JudgeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--judge",
        metavar="NAME",
        help="A judge from `vvb judges list`, or an evaluation for both its methods. Repeatable.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
BaseUrlOption = Annotated[
    str | None,
    typer.Option("--base-url", metavar="URL", help="The address at which others reach the server."),
]
StudyName = Annotated[str, typer.Argument(metavar="NAME", help="The study.")]
