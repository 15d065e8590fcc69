"""The four looks, one for each invented generator."""

from dataclasses import dataclass
from functools import cache

Colour = str
"""As in CSS: #rrggbb."""


@dataclass(frozen=True)
class Palette:
    wall: Colour
    floor: Colour
    sky: Colour
    distance: Colour
    grass: Colour
    leaf: Colour
    wood: Colour
    ink: Colour
    paper: Colour
    red: Colour
    gold: Colour
    blue: Colour
    tops: tuple[Colour, ...]
    trousers: tuple[Colour, ...]
    outlined: bool = False
    signs: bool = True
    """Whether bubbles, ticks and question marks are drawn."""


@cache
def mix(base: Colour, other: Colour, share: float) -> Colour:
    pairs = zip(bytes.fromhex(base[1:7]), bytes.fromhex(other[1:7]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def darker(colour: Colour, share: float = 0.16) -> Colour:
    # Towards violet, because shading towards black turns flat colours muddy.
    return mix(colour, "#2a1740", share)


def lighter(colour: Colour, share: float = 0.3) -> Colour:
    return mix(colour, "#fffaf0", share)


_TERRACOTTA = Palette(
    wall="#f6e3c8", floor="#dfb088", sky="#c9e4e0", distance="#86b3b2", grass="#bfc983",
    leaf="#4f8a63", wood="#a9683f", ink="#2f2a3c", paper="#fffcf4",
    red="#d9503a", gold="#f2b134", blue="#2c7388",
    tops=("#d9583b", "#23808a", "#eaa62f", "#4a68a8", "#6f9a5c"),
    trousers=("#2f3b57", "#4b3a4a", "#2d5257"),
)  # fmt: skip
_PEN_AND_INK = Palette(
    wall="#f7f6f0", floor="#dde3e4", sky="#dcedf8", distance="#a9c4dc", grass="#dbe9c4",
    leaf="#8fc08c", wood="#e2bd8c", ink="#23252f", paper="#ffffff",
    red="#ec5f4e", gold="#fbd050", blue="#5d94cf",
    tops=("#f07b68", "#76abe0", "#fbd567", "#8ccbb0", "#c3a5dc"),
    trousers=("#4f6391", "#77808f", "#b99a76"),
    outlined=True,
)  # fmt: skip
_DUSK = Palette(
    wall="#6668a8", floor="#55549a", sky="#c79fd0", distance="#7c62a8", grass="#54679b",
    leaf="#2f9a8d", wood="#c98662", ink="#1e1a38", paper="#fff3e2",
    red="#f0545f", gold="#ffc752", blue="#38a9c4",
    tops=("#ff7d6b", "#ffc95e", "#54d0bd", "#f6a9c8", "#a9d8f7"),
    trousers=("#1f1f47", "#2c2150", "#16324f"),
)  # fmt: skip
_SORBET = Palette(
    wall="#c8e9dd", floor="#f5c3c0", sky="#fde9dc", distance="#e6a3b4", grass="#9fd9c0",
    leaf="#1d9a86", wood="#d98a6c", ink="#24245a", paper="#fffdf8",
    red="#ee4370", gold="#ffc233", blue="#3557c9",
    tops=("#f0527c", "#3a5fd6", "#ff9a3d", "#8659c9", "#0f9c93"),
    trousers=("#26296b", "#5a2d66", "#1c4c78"),
)  # fmt: skip

PALETTES = (_TERRACOTTA, _PEN_AND_INK, _DUSK, _SORBET)
