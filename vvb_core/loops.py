"""Running a coroutine from plain code, also in a notebook, whose thread has a loop already."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run_to_the_end(
    work: Coroutine[Any, Any, T], on_interrupt: Callable[[], None] = lambda: None
) -> T:
    """An interrupt cannot reach another thread, so there it calls `on_interrupt` and waits."""
    if not _has_a_loop():
        return _run(work)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(_run, work).result()
        except KeyboardInterrupt:
            on_interrupt()
            raise


def _run(work: Coroutine[Any, Any, T]) -> T:
    if sys.platform == "win32":
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)


def _has_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
