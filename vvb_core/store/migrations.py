"""Format versions. Version n of a database is what its SQL scripts numbered up to n make."""

from datetime import UTC, datetime
from pathlib import Path

from vvb_core.errors import WorkspaceError
from vvb_core.version import __version__

SCHEMA = Path(__file__).with_name("schema")


class Migrations:
    def __init__(self, folder: Path) -> None:
        self._scripts = {path: int(path.name[:3]) for path in sorted(folder.glob("[0-9]*.sql"))}

    @property
    def latest(self) -> int:
        return max(self._scripts.values())

    def is_current(self, database: Path, version: int) -> bool:
        if version > self.latest:
            raise WorkspaceError(
                f"{database.name} has format version {version}, but vvb {__version__} reads "
                f"up to version {self.latest}. Upgrade vvb to open {database.parent}."
            )
        return version == self.latest

    def script_from(self, version: int) -> str:
        later = (path for path, number in self._scripts.items() if number > version)
        return "\n".join(path.read_text(encoding="utf-8") for path in later)


def backup_path(database: Path, version: int) -> Path:
    """Where a database is kept as it was before a migration."""
    folder = database.parent / "before-migration"
    return folder / f"{database.stem}-v{version}-{datetime.now(UTC):%Y%m%dT%H%M%S}{database.suffix}"
