"""`vvb export materials`."""

from pathlib import Path
from typing import Annotated

import typer

from vvb_core.cli.writing import ForceOption
from vvb_core.wording import counted


def materials(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path(
        "materials"
    ),
    force: ForceOption = False,
) -> None:
    """Write vvb's prompts and schemas for editing. --materials DIR takes them back."""
    from vvb_core.construction import prompts
    from vvb_core.evaluation import packs
    from vvb_core.formats.materials import editable_materials
    from vvb_core.store.exports import Destination

    files = editable_materials(packs.own_materials() | prompts.own_materials())
    Destination(out, force=force).write_folder("materials", files)
    print(
        f"Wrote {counted(len(files), 'file')} to {out}. Edit the prompts, keep their "
        "{{PLACEHOLDERS}}, and give the folder to `vvb evaluate` or `vvb scenarios` with "
        "--materials."
    )
