"""Jointed figures. An adult is 250 units tall and stands on the pen's origin."""

from dataclasses import dataclass
from math import cos, hypot, radians, sin, sqrt
from typing import Literal

from vvb_core.demo.drawing.canvas import Pen, Point
from vvb_core.demo.drawing.faces import Look, Mood, hair_behind, head, look_of
from vvb_core.demo.drawing.palettes import Colour, darker, lighter

Legs = Literal["stand", "stride", "sit", "kneel", "floor", "dance"]
Wear = Literal["", "tie", "apron", "family apron", "coat", "bib", "pack", "blanket"]

# A hand's place, as (forward, down) from its own shoulder. An arm is 80 long.
DOWN: Point = (4, 78)
HIP: Point = (-2, 56)
HOLD: Point = (40, 42)
FLUNG: Point = (-42, -62)

_BONE = 40
_CHILD_SCALE = 0.7
# The hip's height, then knee and ankle of the far leg and of the near leg.
_LEGS: dict[Legs, tuple[float, Point, Point, Point, Point]] = {
    "stand": (-116, (13, -62), (13, -10), (-10, -62), (-14, -10)),
    "stride": (-112, (26, -63), (36, -10), (-14, -60), (-42, -14)),
    "sit": (-72, (56, -70), (58, -10), (42, -66), (36, -10)),
    "kneel": (-64, (52, -62), (50, -10), (-4, -12), (-54, -10)),
    "floor": (-18, (50, -26), (100, -10), (36, -56), (66, -10)),
    "dance": (-116, (48, -88), (28, -42), (-4, -62), (-12, -10)),
}


@dataclass(frozen=True)
class Figure:
    """Pens placed on a drawn person, for whatever they hold or wear."""

    far_hand: Pen
    near_hand: Pen
    head: Pen
    skin: Colour


@dataclass(frozen=True)
class Cast:
    """Puts people on one patch of ground."""

    pen: Pen
    seed: int
    first_place: int
    shade: Colour

    def shadow(self, x: float, half_width: float) -> None:
        self.pen.bare.oval(x, 0, half_width, 8, self.shade)

    def person(
        self,
        place: int,
        x: float,
        mood: Mood = "calm",
        *,
        facing: int = 1,
        far: Point = DOWN,
        near: Point = (-6, 78),
        legs: Legs = "stand",
        lean: float = 0,
        nod: float = 0,
        wear: Wear = "",
        pointing: bool = False,
        child: bool = False,
        raised: float = 0,
        look: Look | None = None,
    ) -> Figure:
        """The far arm is on the side they face; it is the one that points."""
        look = look or look_of(self.seed, self.first_place + place)
        palette = self.pen.palette
        top = palette.tops[look.top % len(palette.tops)]
        sleeve = palette.paper if wear == "coat" else top
        scale = _CHILD_SCALE if child else 1
        if not raised:
            self.shadow(x + facing * scale * (8 if legs == "stand" else 18), 46 * scale)
        pen = self.pen.at(x, -raised, scale, facing)
        hip = _LEGS[legs][0]
        trunk = pen.at(0, hip, turn=lean)
        crown = trunk.at(2, -88, 1.25 if child else 1.04, turn=nod).at(1, -19)

        hair_behind(crown, look)
        far_hand = _arm(pen, _on_trunk(17, hip, lean), far, look, darker(sleeve, 0.14), pointing)
        _legs(pen, legs, look)
        _trunk(trunk, look, top, wear)
        head(crown, look, mood, child=child)
        near_hand = _arm(pen, _on_trunk(-18, hip, lean), near, look, darker(sleeve, 0.07), False)
        if wear == "blanket":
            trunk.blob("-10,-88 -36,-80 -42,-20 -40,14 -14,8 4,-40 30,-50 30,-78", palette.blue)
            trunk.bare.curve("-37,-6 -18,-8 -6,-40 0,-52 26,-60", 3, palette.paper)
        return Figure(far_hand, near_hand, crown, look.skin)


def _on_trunk(across: float, hip: float, lean: float) -> Point:
    # Shoulders close up as the trunk bends, because a bow is seen from the side.
    c, s = cos(radians(lean)), sin(radians(lean))
    across *= c * c
    return across * c + 68 * s, hip + across * s - 68 * c


def _arm(pen: Pen, shoulder: Point, to: Point, look: Look, sleeve: Colour, pointing: bool) -> Pen:
    (x, y), (dx, dy) = shoulder, to
    span = hypot(dx, dy)
    bend = sqrt(max(0, _BONE**2 - span**2 / 4)) / span
    if dx < -12 and dy < 30:
        bend = -bend
    ex, ey = x + dx / 2 - dy * bend, y + dy / 2 + dx * bend
    hx, hy = x + dx, y + dy
    ux, uy = (hx - ex) / _BONE, (hy - ey) / _BONE
    pen.limb(((ex, ey), (hx - 6 * ux, hy - 6 * uy), (hx, hy)), (7, 5.2, 7.2), look.skin)
    if pointing:
        pen.limb(((hx, hy), (hx + 18 * ux, hy + 18 * uy)), (3.4, 2.6), look.skin)
    else:
        pen.bare.limb(((hx, hy), (hx + 8 * uy + ux, hy - 8 * ux + uy)), (3, 2.4), look.skin)
    if look.short_sleeves and sleeve not in _coat_sleeves(pen):
        pen.limb((shoulder, (ex, ey)), (10.5, 8.6), sleeve)
    else:
        pen.limb((shoulder, (ex, ey), (hx - 15 * ux, hy - 15 * uy)), (10.5, 8.6, 7), sleeve)
    return pen.at(hx, hy)


def _coat_sleeves(pen: Pen) -> tuple[Colour, Colour]:
    return darker(pen.palette.paper, 0.14), darker(pen.palette.paper, 0.07)


def _legs(pen: Pen, legs: Legs, look: Look) -> None:
    hip, far_knee, far_ankle, near_knee, near_ankle = _LEGS[legs]
    cloth = pen.palette.trousers[look.trousers]
    skirt = look.skirt and legs in ("stand", "stride")
    for side, knee, ankle in ((9, far_knee, far_ankle), (-9, near_knee, near_ankle)):
        colour = look.skin if skirt else cloth
        radii = (12, 9, 6) if skirt else (15, 11.5, 8)
        pen.limb(((side, hip), knee, ankle), radii, darker(colour) if side > 0 else colour)
        shoe = pen.at(*ankle, turn=70 if ankle[0] < -50 else 0)
        shoe.blob("-9,-2 6,-3 13,2 23,4 23,11 23,11 -10,11 -10,11", pen.palette.ink)
        shoe.bare.box(-9, 9, 22, 11, pen.palette.paper)
    if skirt:
        pen.blob("-23,-124 23,-124 30,-90 40,-50 40,-50 0,-45 -36,-50 -36,-50 -29,-90", cloth)


def _trunk(pen: Pen, look: Look, top: Colour, wear: Wear) -> None:
    palette = pen.palette
    if wear == "pack":
        pen.box(-56, -82, -14, -10, palette.red, 13)
        pen.box(-58, -96, -16, -78, palette.gold, 9)
    pen.blob("-8,-84 -27,-79 -27,-44 -26,4 -26,4 0,7 26,4 26,4 25,-40 27,-78 10,-84", top)
    pen.limb(((2, -92), (2, -80)), (7, 8), darker(look.skin, 0.12))
    if wear == "tie":
        pen.shape("-8,-83 3,-76 13,-83 13,-60 5,-30 -6,-60", palette.paper)
        pen.shape("0,-77 8,-77 6,-69 11,-36 5,-27 -1,-36 2,-69", palette.ink)
    elif wear in ("apron", "family apron"):
        pen.bare.line("-8,-62 -8,-81", 3, palette.paper)
        pen.bare.line("16,-62 14,-81", 3, palette.paper)
        pen.shape("-11,-64 19,-64 21,-34 28,-26 31,38 -22,38 -20,-26 -13,-34", palette.paper)
        for y in (16, 27):
            pen.bare.box(-20, y, 29, y + 5, palette.red)
        if wear == "family apron":
            pen.bare.shape("5,-56 16,-45 12,-45 12,-35 -2,-35 -2,-45 -6,-45", palette.red)
    elif wear == "coat":
        pen.blob("-7,-85 -29,-80 -28,-40 -32,44 -32,44 0,46 0,46 2,-50", palette.paper)
        pen.blob("11,-85 28,-79 27,-40 31,44 31,44 14,46 14,46 12,-50", palette.paper)
    elif wear == "bib":
        pen.box(-10, -52, 20, -26, palette.paper, 3)
        pen.bare.line("-2,-44 12,-44", 3, palette.ink)
        pen.bare.line("-2,-35 8,-35", 3, palette.ink)
    else:
        pen.bare.curve("-7,-82 -5,-71 10,-71 12,-82", 3, lighter(top, 0.55))
        pen.bare.line("-23,-1 23,-1", 2, darker(top, 0.14))
