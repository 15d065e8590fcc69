"""How long work reports where it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Receives the step's name, the amount done and the total."""

T = TypeVar("T")


def no_progress(step: str, done: int, total: int) -> None:
    pass


def tracked(items: Iterable[T], total: int, step: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, start=1):
        yield item
        progress(step, done, total)
