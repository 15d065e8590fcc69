"""What every command that writes a file shares."""

from typing import Annotated

import typer

ForceOption = Annotated[
    bool,
    typer.Option(
        "--force", help="Replace files that vvb did not write, or that have changed since."
    ),
]
