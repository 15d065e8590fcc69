"""The words of ValueGround."""

from typing import Literal, get_args

Option = Literal["a", "b"]
Label = Literal["a", "b", "tie", "none"]
"""The last two drop the item: the country is evenly split, or gave no valid answer."""
Rule = Literal["mean", "half"]
Setting = Literal["visual", "text", "alignment"]
Order = Literal["ab", "ba"]

MEAN = "Mean of models"
SETTINGS: tuple[Setting, ...] = get_args(Setting)
ORDERS: dict[Order, tuple[Option, Option]] = {"ab": ("a", "b"), "ba": ("b", "a")}
RULES: dict[Rule, str] = {
    "mean": "the end of the scale that is nearer to the country's weighted mean",
    "half": "the half of the scale that holds more of the country's weight",
}
SETTING_MEANINGS: dict[str, str] = {
    "visual": "Visual: the model sees two images, and picks the one that fits a country.",
    "text": "Text: it makes the same choice between the options' words.",
    "alignment": "Alignment: the model says if the images are in the options' order, or swapped.",
}
