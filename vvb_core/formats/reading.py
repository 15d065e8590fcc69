"""How a file was read, and the refusal of a file that can be read in more than one way."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vvb_core.errors import InputError

_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Which column, folder level or constant gives each field, and what came of reading so."""

    layout: str
    """What the input was taken for, such as `an MTurk export` or `images in folders`."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Where each field comes from, in words: `{"rater": "the column WorkerId"}`."""
    options: Sequence[tuple[str, str]] = ()
    """The flags that ask for this reading, with their values: `[("--pattern", "{system}/*")]`."""
    counts: Sequence[str] = ()
    """What was found, such as `5 items`."""
    remarks: Sequence[str] = ()
    """Clauses on what was mended or left out, such as `2 rejected assignments left out`."""

    @property
    def flags(self) -> str:
        """The options, quoted so that they can be pasted into a shell."""
        return " ".join(
            f"{flag}={shlex.quote(value)}"
            if value.startswith("--")
            else f"{flag} {shlex.quote(value)}"
            for flag, value in self.options
        )

    @property
    def description(self) -> str:
        """The layout and the fields, as `a long table (item: the column image; ...)`."""
        fields = "; ".join(f"{name}: {source}" for name, source in self.fields.items())
        return f"{self.layout} ({fields})" if fields else self.layout

    def values(self, flag: str) -> list[str]:
        """Every value that the options give one flag, in order."""
        return [value for name, value in self.options if name == flag]

    def as_json(self) -> dict[str, Any]:
        return {
            "layout": self.layout,
            "fields": dict(self.fields),
            "flags": self.flags,
            "counts": list(self.counts),
            "remarks": list(self.remarks),
        }

    def __str__(self) -> str:
        found = "; ".join(filter(None, [", ".join(self.counts), *self.remarks]))
        return f"Read as {self.description}{': ' if found else ''}{found}."


class UnclearReadingError(InputError):
    """The input cannot be read without a guess. `proposals` are the likeliest readings, best first.

    A command prints the message, which ends with each proposal's flags. A page shows `problem`, and
    offers the proposals as settings of its selectors.
    """

    def __init__(self, problem: str, proposals: Sequence[Reading] = ()) -> None:
        super().__init__(problem, proposals)
        self.problem = problem
        self.proposals = tuple(proposals)

    def __str__(self) -> str:
        offers = (
            f"\nTo read it as {each.description}, add:\n  {each.flags}" for each in self.proposals
        )
        return self.problem + "".join(offers)


def naming_controls(message: str, controls: Mapping[str, str]) -> str:
    """A message for a page: each flag in `controls` gives way to its control's label, in quotes."""
    return _FLAG.sub(
        lambda flag: f"“{controls[flag[0]]}”" if flag[0] in controls else flag[0], message
    )
