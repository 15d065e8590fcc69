"""Commented configs to start from."""

from pathlib import Path

from vvb_core.errors import InputError
from vvb_core.resources import DATA


def starters(command: str) -> list[str]:
    """The providers for which the command has one, the most usual first."""
    names = (path.stem for path in (DATA / "configs" / command).glob("*.jsonc"))
    return sorted(names, key=lambda name: (name != "openai", name in ("diffusers", "local"), name))


def default_config(command: str) -> Path:
    return Path(f"{command}.jsonc")


def write_starter(command: str, starter: str, path: Path) -> None:
    if starter not in (known := starters(command)):
        raise InputError(f"There is no starting config {starter!r:.40}. Use: {', '.join(known)}.")
    text = (DATA / "configs" / command / f"{starter}.jsonc").read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(text)
    except FileExistsError as error:
        raise InputError(f"{path} exists already. Name another file for the config.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from error
