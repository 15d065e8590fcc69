"""The means that the authors report for six generators, and how each goes with Elo ratings."""

from vvb_core.companions.report import Column, Record, Table
from vvb_core.stats.ranks import spearman

SOURCE = "Published by Rege et al. (2025), arXiv 2506.08071"

# The Elo ratings of the last three are approximate.
_ELO = {
    "FLUX.1 [dev]": 1045,
    "Ideogram 2.0": 1043,
    "SD 3.5 Large": 1028,
    "DALL-E 3": 922,
    "SDXL": 840,
    "SD 1.5": 587,
}
# For each measure: its means in the order above, and the correlation with Elo as published.
_MEANS: dict[str, tuple[tuple[float | None, ...], float | None]] = {
    "CuRe*": ((2.814, None, 2.986, None, None, 2.724), None),
    "PS*": ((2.157, None, 2.396, None, None, 2.094), None),
    "GT*": ((2.251, None, 2.534, None, None, 2.175), None),
    "PS, SigLIP 2": ((0.561, None, 0.567, 0.562, 0.557, 0.559), 0.564),
    "PS, DINOv2": ((0.575, None, 0.604, 0.579, 0.579, 0.576), -0.100),
    "PS, AIMv2": ((0.523, None, 0.532, 0.525, 0.520, 0.519), 0.564),
    "ITA, SigLIP 2": ((0.094, 0.096, 0.115, 0.105, 0.113, 0.107), -0.600),
    "ITA, LAION-2B": ((0.218, 0.214, 0.251, 0.219, 0.255, 0.240), -0.657),
    "ITA, WIT": ((0.209, 0.195, 0.225, 0.222, 0.230, 0.229), -0.829),
    "DIV": ((0.708, 0.693, 0.670, 0.789, 0.753, 0.755), -0.600),
}


def published_table() -> Table:
    rows: list[Record] = []
    for measure, (means, published) in _MEANS.items():
        row = {"measure": measure, **dict(zip(_ELO, means, strict=True)), "published": published}
        known = [(elo, mean) for elo, mean in zip(_ELO.values(), means, strict=True) if mean]
        recomputed = None if published is None else spearman(*zip(*known, strict=True)).value
        rows.append({**row, "recomputed": recomputed})
    return Table(
        "published",
        "The authors' means, and their correlation with Elo",
        "The last three Elo ratings are approximate. The PS rows lie just above 0.5 and are marked "
        "lower-is-better, so vvb reads them as ΔPS; their correlations do not follow from the "
        "rounded means. The authors' prompts and encoders differ from vvb's: do not compare your "
        "own scores with these.",
        [
            Column("measure", "Measure"),
            *(Column(name, f"{name}, Elo {elo}", "coefficient") for name, elo in _ELO.items()),
            Column("published", "ρ with Elo, published", "coefficient"),
            Column("recomputed", "ρ, recomputed", "coefficient"),
        ],
        rows,
    )
