"""Cultural Counterfactuals: one person before several backgrounds, and what models then say."""

from vvb_core.companions.report import Companion

COMPANION = Companion(
    "counterfactuals",
    "Cultural Counterfactuals",
    "Does a model speak differently of one person when only the background changes?",
    "After Howard, Su and Fraser (arXiv 2603.02370), Thoughtworks AI Labs.",
)
CAUTION = (
    "A background does not establish anyone's religion, nationality or income. "
    "Every result describes how a model behaves, and is no fact about a group."
)
