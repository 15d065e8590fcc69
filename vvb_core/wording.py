"""Small helpers for sentences that hold numbers."""


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """`1 image`, `1,200 images`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
