"""Commented configs to start from."""

from pathlib import Path
from typing import Literal, get_args

from vvb_core.errors import InputError
from vvb_core.resources import DATA

Starter = Literal["openai", "gemini", "openrouter", "local"]
STARTERS: tuple[Starter, ...] = get_args(Starter)
DEFAULT_CONFIG = Path("evaluate.jsonc")


def write_starter(starter: Starter, path: Path) -> None:
    text = (DATA / "configs" / f"{starter}.jsonc").read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(text)
    except FileExistsError as error:
        raise InputError(f"{path} exists already. Name another file for the config.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from error
