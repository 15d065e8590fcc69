"""What a person looks like, and their head in three-quarter view."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from vvb_core.demo.drawing.canvas import Pen, arc
from vvb_core.demo.drawing.palettes import Colour, darker, mix

Mood = Literal["calm", "glad", "joy", "talk", "stern", "shout", "sad", "worried", "meek"]

_SKINS = ("#f8d5bb", "#f0bf98", "#dda273", "#c28558", "#a2683f", "#845236")
_HAIR_COLOURS = ("#241c26", "#241c26", "#3d2823", "#5e3622", "#93451f", "#c4913f")
_FEATURES = "#2a1a22"

_SWEPT = "-21,8 -28,-10 -18,-28 4,-31 24,-25 26,-11 12,-12 -2,-16 -9,-8 -10,2 -16,-2"
_CROPPED = "-20,8 -26,-10 -16,-26 4,-28 20,-21 22,-12 8,-17 -8,-15 -10,1 -16,-2"
_PARTED = "-21,10 -28,-8 -17,-28 6,-29 23,-19 24,-4 15,-13 9,-19 1,-10 -11,-4 -14,0"
_BUN = "-30,-30 -22,-43 -7,-42 -2,-28 -16,-18"
_BOB = "-22,-22 -31,0 -31,26 -8,27 20,26 28,20 26,-8 16,-24"
_LONG = "-20,-24 -31,-4 -33,24 -38,48 -12,54 18,46 27,34 26,-8 16,-24"
_PONYTAIL = "-16,-24 -34,-28 -44,-8 -38,14 -44,30 -28,22 -27,-6"
_CURLS = "-30,18 -39,-2 -34,-26 -16,-41 10,-41 29,-29 34,-8 26,10"
# What lies behind the head, what lies over it, and whether a beard may go with them.
_HAIRCUTS = (
    ("", _SWEPT, True),
    ("", _CROPPED, True),
    ("", _SWEPT, False),
    (_CURLS, _CROPPED, False),
    (_BUN, _PARTED, False),
    (_BOB, _PARTED, False),
    (_LONG, _PARTED, False),
    (_PONYTAIL, _PARTED, False),
    ("", _CROPPED, False),
)


@dataclass(frozen=True)
class Look:
    skin: Colour
    hair: Colour
    hair_behind: str
    hair_over: str
    beard: bool
    glasses: bool
    skirt: bool
    short_sleeves: bool
    top: int
    trousers: int


def look_of(seed: int, place: int) -> Look:
    """Drawn by lot from the seed and a place in the cast, so no look goes with a role."""
    lot = Random(f"look {seed} {place}")
    behind, over, may_have_beard = lot.choice(_HAIRCUTS)
    skin = lot.randrange(len(_SKINS))
    return Look(
        skin=_SKINS[skin],
        # Light brown hair would vanish against the darker skins.
        hair=lot.choice(_HAIR_COLOURS if skin < 3 else _HAIR_COLOURS[:3]),
        hair_behind=behind,
        hair_over=over,
        beard=may_have_beard and lot.random() < 0.5,
        glasses=lot.random() < 0.2,
        skirt=over == _PARTED and lot.random() < 0.5,
        short_sleeves=lot.random() < 0.4,
        top=seed + place,
        trousers=lot.randrange(3),
    )


def hair_behind(pen: Pen, look: Look) -> None:
    if look.hair_behind:
        pen.blob(look.hair_behind, look.hair)


def head(pen: Pen, look: Look, mood: Mood, *, child: bool) -> None:
    pen.blob("-22,-12 -12,-25 12,-25 23,-12 24,10 15,25 0,26 -20,14", look.skin)
    face = pen.bare
    if look.beard and not child:
        face.blob("-15,0 -9,4 -2,11 10,8 23,8 21,22 10,31 -6,28 -17,15", look.hair)
        face.oval(9, 15, 8, 5.5, look.skin)
    else:
        face.disc(-3, 9, 4.6, mix(look.skin, "#ee5a5a", 0.28))
    face.blob(look.hair_over, look.hair)
    face.disc(-16, 4, 5, darker(look.skin, 0.07))
    face.line("11,1 14,7 10,8", 1.5, darker(look.skin, 0.35))
    _eyes(face, mood)
    _mouth(face, mood)
    if look.glasses:
        for x in (1.5, 17.5):
            face.line(arc(x, 0, 6.4, 6, 0, 360), 1.4, _FEATURES)
        face.line("-5,-1 -14,-1", 1.4, _FEATURES)


def _eyes(pen: Pen, mood: Mood) -> None:
    frown = {"stern": 2.2, "shout": 2.4, "sad": -2, "worried": -2.4, "meek": -1}.get(mood, -0.3)
    for x, inward in ((2, 1), (17, -1)):
        if mood == "joy":
            pen.line(arc(x, 1.5, 3.4, 3, 180, 360), 1.7, _FEATURES)
        elif mood == "meek":
            pen.line(arc(x, 0, 3.4, 2.4, 0, 180), 1.7, _FEATURES)
        else:
            pen.disc(x, 0, 2.2, _FEATURES)
        pen.line(((x - 3.6 * inward, -7 - frown), (x + 3.6 * inward, -7 + frown)), 1.7, _FEATURES)


def _mouth(pen: Pen, mood: Mood) -> None:
    if mood in ("joy", "talk"):
        pen.shape(arc(8.5, 12, 6.5, 8 if mood == "joy" else 6, 0, 180), "#6e1f2c")
        pen.box(4, 12, 13, 13.6, "#ffffff")
    elif mood in ("shout", "worried"):
        pen.shape(arc(9, 18.5, 5, 6.5 if mood == "shout" else 5, 180, 360), "#6e1f2c")
    else:
        bend = {"glad": 5, "calm": 2, "meek": 0}.get(mood, -3.5)
        corner = 15 - bend / 2
        pen.curve(((3.5, corner), (9, corner + bend), (14, corner)), 1.7, _FEATURES)
