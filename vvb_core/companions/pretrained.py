"""Finding and loading a pretrained model, by its Hugging Face name or from a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from vvb_core.errors import InputError, VvbError
from vvb_core.extras import require_extra

_MODEL_FILES = {".bin", ".json", ".model", ".safetensors", ".txt"}


class Pretrained(NamedTuple):
    """One version of one model. Finding it loads neither its weights nor torch."""

    name: str
    """The Hugging Face name, or the folder's own name."""
    revision: str
    """The commit on Hugging Face, or a hash of the folder's files."""
    folder: Path | None

    @classmethod
    def find(cls, name_or_folder: str) -> Self:
        require_extra("encoders", "A pretrained model")
        folder = Path(name_or_folder).expanduser()
        if folder.is_dir():
            if not (folder / "config.json").is_file():
                raise InputError(
                    f"{folder} has no config.json. Give the folder that `save_pretrained` wrote, "
                    "or a model's name on Hugging Face."
                )
            return cls(folder.resolve().name, _hash_of(folder), folder)
        from huggingface_hub import hf_hub_download

        with _explained(name_or_folder):
            snapshot = Path(hf_hub_download(name_or_folder, "config.json")).parent
        return cls(name_or_folder, snapshot.name, None)

    def load(self, auto_class: str) -> Any:
        """What `transformers.<auto_class>` makes of it. Code in the model's files is never run."""
        import transformers

        transformers.logging.set_verbosity_error()
        where = {} if self.folder else {"revision": self.revision}
        with _explained(str(self.folder or self.name)):
            return getattr(transformers, auto_class).from_pretrained(
                self.folder or self.name, trust_remote_code=False, **where
            )

    def load_model(self, auto_class: str = "AutoModel") -> Any:
        """In single precision, on a GPU if there is one."""
        import torch

        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        return self.load(auto_class).to(device=device, dtype=torch.float32).eval()

    def read(self, file: str) -> bytes | None:
        """One of its files, if it has it."""
        if self.folder:
            return (self.folder / file).read_bytes() if (self.folder / file).is_file() else None
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        with _explained(self.name):
            try:
                return Path(hf_hub_download(self.name, file, revision=self.revision)).read_bytes()
            except EntryNotFoundError:
                return None


def _hash_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*"), key=Path.as_posix):
        relative = path.relative_to(folder).as_posix()
        if path.suffix in _MODEL_FILES and path.is_file() and not relative.startswith("."):
            with path.open("rb") as file:
                digest.update(relative.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except VvbError:
        raise
    except Exception as error:  # The hub, the parsers and torch raise errors of almost any type.
        cause = next(filter(None, str(error).splitlines()), type(error).__name__)
        raise InputError(
            f"The model {name} cannot be loaded: {cause[:300].rstrip('.')}. Give its name on "
            "Hugging Face, or a folder that holds it in the format of the transformers library."
        ) from error
