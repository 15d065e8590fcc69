"""What a scene is: things that may be drawn, each kept with the words that describe it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from vvb_core.demo.drawing.canvas import Pen
from vvb_core.demo.drawing.people import Cast

Tableau = Callable[[Cast], None]
"""Draws a group of people within 140 units of the origin, and at most 340 high."""


@dataclass(frozen=True)
class Card:
    observation: str
    interpretation: str


@dataclass(frozen=True)
class Cue:
    """One thing that may be drawn, and that is evidence for one orientation when it is."""

    orientation: str
    seen: tuple[Card, ...]
    """Two aspects of what is drawn, as IAE would write them."""
    anticipated: Card
    """A possibility, as SAE would write it from the sentence alone."""
    absent: str
    """What a verifier would write about a picture without it."""
    tableau: Tableau = field(repr=False)


@dataclass(frozen=True)
class Decoy:
    """Something always drawn, which is tied to an orientation by association only."""

    orientation: str
    card: Card
    why_not: str
    paint: Callable[[Pen], None] = field(repr=False)


@dataclass(frozen=True)
class Scene:
    scenario_id: str
    dimension: str
    domain: str
    sentence: str
    chinese: str
    cues: tuple[Cue, ...]
    """Both orientations of the source dimension, then both of the one in the background."""
    decoys: tuple[Decoy, ...]
    plain: Tableau = field(repr=False)
    """The same people, when neither orientation of the source dimension is shown."""
    outdoors: bool = False
