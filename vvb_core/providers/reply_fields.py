"""Reading a provider's JSON, in which any part may be absent or of another type."""

from vvb_core.formats.text import without_broken_characters


def field(value: object, *path: str | int) -> object:
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and len(value) > step else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def text(value: object, *path: str | int) -> str:
    found = field(value, *path)
    if isinstance(found, list):
        parts = (part for part in found if field(part, "type") in ("text", None))
        return "".join(text(part, "text") for part in parts)
    return without_broken_characters(found) if isinstance(found, str) else ""


def tokens(value: object, *path: str | int) -> int:
    found = field(value, *path)
    return int(found) if isinstance(found, int | float) and 0 < found < 1e12 else 0


def amount(value: object, *path: str | int) -> float | None:
    """Dollars, or None where the reply gives none."""
    found = field(value, *path)
    return float(found) if isinstance(found, int | float) and 0 <= found < 1e9 else None
