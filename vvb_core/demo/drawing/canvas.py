"""A pen that draws flat shapes in local coordinates, with y running down."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import atan2, cos, hypot, pi, radians, sin

from PIL import Image, ImageDraw

from vvb_core.demo.drawing.palettes import Colour, Palette

WIDTH, HEIGHT = 768, 576
SUPERSAMPLE = 2
_OUTLINE_PIXELS = 3
_THINNEST_OUTLINED_STROKE = 6

Point = tuple[float, float]
Path = str | tuple[Point, ...]
"""Points, or the same written as in SVG: "0,0 10,5 0,10"."""


@dataclass(frozen=True, slots=True)
class Pen:
    """Positions are complex numbers, so that one product both scales and turns them."""

    surface: ImageDraw.ImageDraw
    palette: Palette
    outlined: bool
    origin: complex = 0j
    unit: complex = SUPERSAMPLE
    handedness: int = 1

    @classmethod
    def on(cls, image: Image.Image, palette: Palette) -> "Pen":
        return cls(ImageDraw.Draw(image), palette, palette.outlined)

    def at(self, x: float, y: float, scale: float = 1, facing: int = 1, turn: float = 0) -> "Pen":
        """A pen with its origin here; facing -1 mirrors, and turn tips it forward in degrees."""
        handedness = self.handedness * facing
        angle = radians(turn) * handedness
        unit = self.unit * scale * complex(cos(angle), sin(angle))
        origin = self.origin + self.unit * complex(x * self.handedness, y)
        return Pen(self.surface, self.palette, self.outlined, origin, unit, handedness)

    def upright(self) -> "Pen":
        """Neither mirrored nor turned, for signs that only read one way."""
        return Pen(self.surface, self.palette, self.outlined, self.origin, abs(self.unit))

    @property
    def bare(self) -> "Pen":
        """Draws no outlines, whatever the look."""
        if not self.outlined:
            return self
        return Pen(self.surface, self.palette, False, self.origin, self.unit, self.handedness)

    def shape(self, path: Path, colour: Colour) -> None:
        self._fill(self._pixels(_points(path)), colour)

    def blob(self, path: Path, colour: Colour) -> None:
        """A shape with its corners rounded away; a repeated point stays sharp."""
        self.shape(_smoothed(path, closed=True), colour)

    def box(
        self, left: float, top: float, right: float, bottom: float, colour: Colour, r: float = 0
    ) -> None:
        self.shape(_rounded_box(left, top, right, bottom, r), colour)

    def oval(self, x: float, y: float, rx: float, ry: float, colour: Colour) -> None:
        self.shape(arc(x, y, rx, ry, 0, 360), colour)

    def disc(self, x: float, y: float, r: float, colour: Colour) -> None:
        [(px, py)] = self._pixels(((x, y),))
        r *= abs(self.unit)
        edge = self.palette.ink if self.outlined and r > 7 else None
        self.surface.ellipse((px - r, py - r, px + r, py + r), colour, edge, _OUTLINE_PIXELS)

    def line(self, path: Path, width: float, colour: Colour) -> None:
        pixels = self._pixels(_points(path))
        thickness = width * abs(self.unit)
        if self.outlined and width >= _THINNEST_OUTLINED_STROKE:
            self._stroke(pixels, thickness + _OUTLINE_PIXELS, self.palette.ink)
            thickness -= _OUTLINE_PIXELS
        self._stroke(pixels, thickness, colour)

    def curve(self, path: Path, width: float, colour: Colour) -> None:
        self.line(_smoothed(path, closed=False), width, colour)

    def limb(self, joints: Sequence[Point], radii: Sequence[float], colour: Colour) -> None:
        """Tapering segments with round joints, outlined as one piece."""
        scale = abs(self.unit)
        ends = [(*p, r * scale) for p, r in zip(self._pixels(joints), radii, strict=True)]
        if self.outlined:
            self._taper(ends, _OUTLINE_PIXELS / 2, self.palette.ink)
        self._taper(ends, -_OUTLINE_PIXELS / 2 if self.outlined else 0, colour)

    def _pixels(self, points: Sequence[Point]) -> list[Point]:
        ox, oy, c, s = self.origin.real, self.origin.imag, self.unit.real, self.unit.imag
        hc, hs = c * self.handedness, s * self.handedness
        return [(ox + x * hc - y * s, oy + x * hs + y * c) for x, y in points]

    def _fill(self, pixels: list[Point], colour: Colour) -> None:
        self.surface.polygon(pixels, colour)
        if self.outlined:
            self.surface.line([*pixels, pixels[0]], self.palette.ink, _OUTLINE_PIXELS)

    def _stroke(self, pixels: list[Point], thickness: float, colour: Colour) -> None:
        self.surface.line(pixels, colour, max(1, round(thickness)))
        if thickness > 4:
            r = thickness / 2 - 0.5
            for x, y in pixels if thickness > 7 else (pixels[0], pixels[-1]):
                self.surface.ellipse((x - r, y - r, x + r, y + r), colour)

    def _taper(self, ends: list[tuple[float, float, float]], grow: float, colour: Colour) -> None:
        for (ax, ay, ar), (bx, by, br) in pairwise(ends):
            heading = atan2(by - ay, bx - ax)
            c, s = cos(heading), sin(heading)
            hull = [
                (x + r * (u * c - v * s), y + r * (u * s + v * c))
                for x, y, r in ((bx, by, br + grow), (ax, ay, -ar - grow))
                for u, v in _HALF_CIRCLE
            ]
            self.surface.polygon(hull, colour)


@cache
def arc(x: float, y: float, rx: float, ry: float, start: float, end: float) -> tuple[Point, ...]:
    """Points along an ellipse, in degrees clockwise from three o'clock."""
    steps = max(3, round(abs(end - start) / 360 * (10 + 4 * hypot(rx, ry) ** 0.5)))
    angles = (radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return tuple((x + rx * cos(angle), y + ry * sin(angle)) for angle in angles)


_HALF_CIRCLE = tuple((sin(pi * step / 7), -cos(pi * step / 7)) for step in range(8))


@cache
def _points(path: Path) -> tuple[Point, ...]:
    if not isinstance(path, str):
        return path
    return tuple((float(x), float(y)) for x, y in (pair.split(",") for pair in path.split()))


@cache
def _smoothed(path: Path, *, closed: bool) -> tuple[Point, ...]:
    """Chaikin's corner cutting, twice."""
    points = _points(path)
    for _ in range(2):
        cut = tuple(
            (ax + (bx - ax) * share, ay + (by - ay) * share)
            for (ax, ay), (bx, by) in pairwise((*points, points[0]) if closed else points)
            for share in (0.25, 0.75)
        )
        points = cut if closed else (points[0], *cut, points[-1])
    return points


@cache
def _rounded_box(
    left: float, top: float, right: float, bottom: float, r: float
) -> tuple[Point, ...]:
    if not r:
        return (left, top), (right, top), (right, bottom), (left, bottom)
    return (
        *arc(left + r, top + r, r, r, 180, 270),
        *arc(right - r, top + r, r, r, 270, 360),
        *arc(right - r, bottom - r, r, r, 0, 90),
        *arc(left + r, bottom - r, r, r, 90, 180),
    )
