"""The demo's drawings, and evidence cards that describe what is in them."""

from vvb_core.demo.drawing.model import Card, Cue, Decoy, Scene
from vvb_core.demo.drawing.picture import draw
from vvb_core.demo.drawing.scenes import SCENES

__all__ = ["SCENES", "Card", "Cue", "Decoy", "Scene", "draw"]
