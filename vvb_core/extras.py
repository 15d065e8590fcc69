"""Optional parts, which are imported on first use."""

from importlib.util import find_spec
from typing import Literal

from vvb_core.errors import VvbError

Extra = Literal["diffusers", "encoders", "lpips"]

# As in pyproject.toml. Each package is imported under its own name.
PACKAGES: dict[Extra, tuple[str, ...]] = {
    "diffusers": ("accelerate", "diffusers", "torch", "transformers"),
    "encoders": ("sentencepiece", "torch", "transformers"),
    "lpips": ("lpips", "torch", "torchvision"),
}


class MissingExtraError(VvbError):
    """The message holds the command that installs it."""


def require_extra(extra: Extra, purpose: str) -> None:
    """Imports nothing. `purpose` begins the message, as in "A local pipeline"."""
    if missing := [name for name in PACKAGES[extra] if find_spec(name) is None]:
        raise MissingExtraError(
            f"{purpose} needs the optional extra `{extra}`. "
            f"Run `pip install {' '.join(missing)}` where vvb is installed."
        )
