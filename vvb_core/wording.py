"""Small helpers for sentences that hold numbers."""

from collections.abc import Iterable


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """`1 image`, `1,200 images`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def in_series(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def dollars(amount: float) -> str:
    """`$1,204.50`; below ten cents `$0.0042`, since one call costs less than a cent."""
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def signed(value: float | None) -> str:
    """A score or a change: `+0.25`, `−0.25`, `0.00`, `undefined`."""
    if value is None:
        return "undefined"
    return f"{value:+.2f}".replace("-", "−") if value else "0.00"
