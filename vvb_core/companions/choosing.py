"""Narrowing and grouping what a companion holds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from vvb_core.errors import InputError, some_of

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Name = TypeVar("Name", bound=str)


def among(wanted: Iterable[str], known: Iterable[Name], noun: str) -> list[Name]:
    """What was asked for, in any case, as it is spelt among the `known`."""
    exact: dict[str, Name] = {name: name for name in known}
    spellings = {name.casefold(): name for name in exact.values()}
    found = []
    for given in wanted:
        if (name := exact.get(given) or spellings.get(given.strip().casefold())) is None:
            choices = f"Choose from: {some_of(exact, 70)}" if exact else "The workspace has none"
            raise InputError(f"There is no {noun} {given:.80}. {choices}.")
        found.append(name)
    return list(dict.fromkeys(found))


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)
