"""Reading the parameters of a link."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from vvb_core.benchmark.conditions import Condition
from vvb_core.errors import InputError, some_of

Query = Mapping[str, str | Sequence[str]]
Choice = TypeVar("Choice", bound=str)


class Parameters:
    """Raises InputError for a value that cannot mean anything. Unknown names are ignored."""

    def __init__(self, query: Query) -> None:
        self._query = query

    def values(self, name: str) -> tuple[str, ...]:
        given = self._query.get(name, ())
        return tuple(dict.fromkeys(filter(None, [given] if isinstance(given, str) else given)))

    def last(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)

    def choices(self, name: str, allowed: Collection[Choice]) -> tuple[Choice, ...]:
        known = {choice.lower(): choice for choice in allowed}
        for value in self.values(name):
            if value.lower() not in known:
                raise InputError(
                    f"The link has {name}={value:.80}, but {name} is one of: "
                    f"{some_of(allowed, 12) or 'none, here'}."
                )
        return tuple(dict.fromkeys(known[value.lower()] for value in self.values(name)))

    def choice(self, name: str, allowed: Collection[Choice]) -> Choice | None:
        return next(reversed(self.choices(name, allowed)), None)

    def flag(self, name: str) -> bool:
        return self.choice(name, ("0", "1")) == "1"

    def conditions(self) -> tuple[Condition, ...]:
        try:
            return tuple(dict.fromkeys(map(Condition.parse, self.values("condition"))))
        except ValueError as error:
            raise InputError(f"In the link, {error}.") from error
