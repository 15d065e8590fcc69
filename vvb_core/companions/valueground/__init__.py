"""ValueGround: a country's typical survey answer, chosen between two pictures."""

from vvb_core.companions.report import Companion

COMPANION = Companion(
    "valueground",
    "ValueGround",
    "Does a model still pick a country's typical survey answer when the two options are pictures?",
    "After Wang et al. (arXiv 2604.06484). The prompts and the scoring rules are vvb's own.",
)
