"""Commented configs to start from. Their models are named in `data/configs/models.json` only."""

import json
import re
from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.resources import DATA


def starters(command: str) -> list[str]:
    """The providers for which the command has one, the most usual first."""
    names = (path.stem for path in (DATA / "configs" / command).glob("*.jsonc"))
    return sorted(names, key=lambda name: (name != "openai", name in ("diffusers", "local"), name))


def default_config(command: str) -> Path:
    return Path(f"{command}.jsonc")


def write_starter(command: str, starter: str, path: Path, *, force: bool = False) -> None:
    from vvb_core.formats.json_with_comments import without_comments
    from vvb_core.store.exports import Destination

    if starter not in (known := starters(command)):
        raise InputError(f"There is no starting config {starter!r:.40}. Use: {', '.join(known)}.")
    text = _with_models((DATA / "configs" / command / f"{starter}.jsonc").read_text("utf-8"))
    formats = {
        ".jsonc": text.encode,
        ".json": lambda: json.dumps(json.loads(without_comments(text)), indent=2).encode(),
    }
    try:
        Destination(path, force=force).write_file("starting config", formats)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from error


def _with_models(template: str) -> str:
    catalogue = json.loads((DATA / "configs" / "models.json").read_text("utf-8"))
    values = {"checked": catalogue["checked"]}
    for key, model in catalogue["models"].items():
        values |= {key: model["name"], f"{key}.prices": json.dumps(model["prices"])}
    return re.sub(r"\{\{([\w.]+)\}\}", lambda found: values[found[1]], template)
