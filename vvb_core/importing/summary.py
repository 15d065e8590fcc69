"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import Any

from vvb_core.store.changes import TableChange
from vvb_core.wording import counted

_BOOKKEEPING = ("image_names",)


@dataclass(frozen=True)
class ImportSummary:
    recognised: list[str]
    evaluations: list[str]
    changes: list[TableChange]
    notices: list[str]
    unreadable_images: list[str]
    """Their samples are imported without a picture; importing again fills them in."""
    judges: list[str] = field(default_factory=list)
    reading: dict[str, Any] | None = None
    """How the user's own images or judge's table were read, as `Reading.as_json` gives it."""
    replaced: list[str] = field(default_factory=list)
    """The samples that got another image."""

    @property
    def changes_anything(self) -> bool:
        return any(each.new or each.updated for each in self._shown)

    @property
    def _shown(self) -> list[TableChange]:
        return [each for each in self.changes if each.table not in _BOOKKEEPING]

    def sentence(self, *, dry_run: bool) -> str:
        if not self.changes_anything:
            return "Nothing new: the workspace already holds all of this."
        changes = self._shown
        new = [counted(each.new, each.noun) for each in changes if each.new]
        updated = [counted(each.updated, each.noun) for each in changes if each.updated]
        verbs = ("Would add", "Would update") if dry_run else ("Added", "Updated")
        parts = zip(verbs, (new, updated), strict=True)
        return " ".join(f"{verb} {', '.join(counts)}." for verb, counts in parts if counts)
