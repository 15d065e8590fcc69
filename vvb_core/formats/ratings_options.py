"""The user's word on how to read ratings: the flags, a page's selectors, Python's keywords."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from vvb_core.errors import InputError
from vvb_core.formats.reading import Reading

_COMMA_SEPARATED = ("labels", "models")
_SINGLE = ("cluster_column", "cluster_separator", "group_column")


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """Each field is named as its flag is. What is left out is worked out, or asked for."""

    item_column: tuple[str, ...] = ()
    """Several together name an item."""
    rater_column: tuple[str, ...] = ()
    """One holds the raters' names. Several each hold one rater's labels."""
    label_column: tuple[str, ...] = ()
    """Several are questions on one scale, each making an item of its own."""
    count_column: tuple[str, ...] = ()
    """Each is titled with a label, and holds how many raters gave it."""
    cluster_column: str | None = None
    cluster_separator: str | None = None
    """An item's cluster is the part of its name before this. With "", each item stands alone."""
    group_column: str | None = None
    labels: tuple[str, ...] = ()
    """The whole scale, lowest first."""
    missing: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    """Each is `COLUMN=VALUE`."""
    sheet: tuple[str, ...] = ()
    models: tuple[str, ...] = ()

    @classmethod
    def of(cls, **given: Any) -> "ReadingOptions":
        """Takes one value or several, as text or as numbers, and None for no word."""
        known = [each.name for each in fields(cls)]
        values: dict[str, Any] = {}
        for name, value in given.items():
            if name not in known:
                raise InputError(f"There is no option {name}. The options are {', '.join(known)}.")
            if value is None:
                continue
            if name in _SINGLE:
                values[name] = str(value)
                continue
            if isinstance(value, str) and name in _COMMA_SEPARATED:
                value = [each.strip() for each in value.split(",") if each.strip()]
            several = isinstance(value, Iterable) and not isinstance(value, str)
            texts = list(map(str, value if several else [value]))
            values[name] = tuple(texts if name == "labels" else dict.fromkeys(texts))
        return cls(**values)

    def as_flags(self) -> list[tuple[str, str]]:
        flags = []
        for each in fields(self):
            value = getattr(self, each.name)
            if each.name in _SINGLE:
                value = () if value is None else (value,)
            elif each.name in _COMMA_SEPARATED and value:
                value = (",".join(value),)
            flags += [(flag_of(each.name), text) for text in value]
        return flags


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def proposed_options(proposal: Reading) -> dict[str, Any]:
    """A proposal's flags as keywords of `ReadingOptions.of`."""
    given = {each.name: proposal.values(flag_of(each.name)) for each in fields(ReadingOptions)}
    given["models"] = [name for names in given["models"] for name in names.split(",")]
    return {
        name: values[0] if name in (*_SINGLE, "labels") else values
        for name, values in given.items()
        if values
    }
