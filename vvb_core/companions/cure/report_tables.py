"""The report's tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.measures import RATINGS, Measures, Series, paired
from vvb_core.companions.cure.prompts import prompts_for, slug
from vvb_core.companions.cure.rows import NORTH, SOUTH, STYLES, Artifact
from vvb_core.companions.cure.scorers import CHANGE_OFFSET, VENDI
from vvb_core.companions.report import Column, Record, Table
from vvb_core.stats.agreement.alpha import krippendorff_alpha
from vvb_core.stats.estimates import Estimate, cluster_gap, cluster_mean
from vvb_core.stats.ranks import spearman
from vvb_core.stats.undefined import Floats, Mask, Undefined
from vvb_core.studies.kinds.rating import Rating
from vvb_core.studies.questions import SCALE

GROUPINGS = {"axis": "Axis", "north_south": "Part of the world", "region": "Region"}

_SERIES = (Column("scorer", "Scorer"), Column("encoder", "Encoder"), Column("system", "System"))
_ARTIFACTS = Column("artifacts", "Artifacts", "count")
_MEAN = Column("mean", "Mean", "coefficient", interval=True)
_BY_ARTIFACT = "In the intervals, each artifact is one observation."


def _mean(series: Series, values: dict[str, float]) -> Estimate:
    extremes = (1, len(SCALE)) if series.is_rating else None
    return cluster_mean(list(values.values()), values, extremes=extremes)


def overall_table(measures: Measures) -> Table:
    rows = []
    for series, values in measures.items():
        mean = _mean(series, values)
        row = {**series._asdict(), "better": series.better, "artifacts": len(values), "mean": mean}
        if series.scorer.startswith("ΔPS"):
            row["change"] = cluster_mean([v - CHANGE_OFFSET for v in values.values()], values)
        rows.append(row)
    change = Column("change", "Plain change in PS", "coefficient", interval=True)
    columns = [*_SERIES, Column("better", "Better"), _ARTIFACTS, _MEAN, change]
    return Table("scores", "Means over artifacts", _BY_ARTIFACT, columns, rows)


def grouped_table(measures: Measures, artifacts: Sequence[Artifact], by: str) -> Table:
    groups = defaultdict(list)
    for artifact in artifacts:
        if name := getattr(artifact, by):
            groups[name].append(artifact.artifact)
    rows = []
    for name, (series, values) in product(sorted(groups), measures.items()):
        if own := [each for each in groups[name] if each in values]:
            mean = _mean(series, {each: values[each] for each in own})
            rows.append({by: name, **series._asdict(), "artifacts": len(own), "mean": mean})
    columns = [Column(by, GROUPINGS[by]), *_SERIES, _ARTIFACTS, _MEAN]
    return Table(f"by_{by}", f"Means by {GROUPINGS[by].lower()}", _BY_ARTIFACT, columns, rows)


def gap_table(measures: Measures, artifacts: Sequence[Artifact]) -> Table:
    rows = []
    for series, values in measures.items():
        own = [each for each in artifacts if each.north_south and each.artifact in values]
        scores = np.array([values[each.artifact] for each in own])
        north = np.array([each.north_south == NORTH for each in own], dtype=bool)
        if north.all() or not north.any():
            continue
        rows.append(
            {
                **series._asdict(),
                "better": series.better,
                "artifacts": len(own),
                "north": scores[north].mean(),
                "south": scores[~north].mean(),
                "gap": _gap(scores, north, np.array([each.region for each in own])),
            }
        )
    return Table(
        "gaps",
        f"{NORTH} minus {SOUTH}",
        "In the intervals a region is one cluster, since it is regions that are North or South. "
        "The two halves differ in their artifacts and categories too.",
        [
            *(*_SERIES, Column("better", "Better"), _ARTIFACTS),
            Column("north", "North", "coefficient"),
            Column("south", "South", "coefficient"),
            Column("gap", "North minus South", "coefficient", interval=True),
        ],
        rows,
    )


def _gap(scores: Floats, north: Mask, regions: NDArray[np.str_]) -> Estimate:
    gap = cluster_gap(scores, north, regions.tolist())
    # Two regions show next to nothing of a half's spread.
    if min(len(set(regions[half])) for half in (north, ~north)) < 3:
        too_few = Undefined("an interval needs at least three regions in each half")
        return gap._replace(interval=too_few)
    return gap


def differences_table(measures: Measures) -> Table:
    systems = defaultdict(list)
    for series in measures:
        systems[series.scorer, series.encoder].append(series)
    rows = []
    for first, second in (pair for each in systems.values() for pair in combinations(each, 2)):
        shared, ours, theirs = paired(measures[first], measures[second])
        if shared:
            difference = cluster_mean(np.subtract(ours, theirs), shared)
            compared = {"other": second.system, "artifacts": len(shared), "difference": difference}
            rows.append({**first._asdict(), **compared})
    return Table(
        "differences",
        "One system minus another",
        f"On the artifacts that both have. {_BY_ARTIFACT} They are not adjusted for their number.",
        [
            *(*_SERIES, Column("other", "Minus"), _ARTIFACTS),
            Column("difference", "Difference", "coefficient", interval=True),
        ],
        rows,
    )


def correlations_table(measures: Measures) -> Table:
    rated = [each for each in measures if each.is_rating]
    rows = []
    for rating, series in product(rated, measures):
        if series.system == rating.system and not series.is_rating:
            shared, scores, ratings = paired(measures[series], measures[rating])
            found = {"artifacts": len(shared), "rho": spearman(scores, ratings)}
            rows.append(
                {"rating": rating.scorer, **series._asdict(), "better": series.better, **found}
            )
    return Table(
        "correlations",
        "How the scorers go with people's ratings",
        "Spearman's ρ over artifacts, for one system, after averaging each artifact's raters. "
        f"Where lower is better, a good scorer has a negative ρ. {_BY_ARTIFACT}",
        [
            *(Column("rating", "Rating"), *_SERIES, Column("better", "Better"), _ARTIFACTS),
            Column("rho", "Spearman's ρ", "coefficient", interval=True),
        ],
        rows,
    )


def raters_table(ratings: Sequence[Rating]) -> Table:
    return Table(
        "raters",
        "How the raters agree with each other",
        "Krippendorff's ordinal alpha over images. A scorer can follow people only as far as they "
        "agree.",
        [
            Column("rating", "Rating"),
            *(Column(key, key.capitalize(), "count") for key in ("raters", "images", "answers")),
            Column("alpha", "Alpha", "coefficient"),
        ],
        list(_agreement(ratings)),
    )


def _agreement(ratings: Sequence[Rating]) -> Iterator[Record]:
    for kind, name in RATINGS.items():
        own = [rating for rating in ratings if rating.kind == kind]
        counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(SCALE))
        for rating in own:
            counts[rating.image.sample.sample_id][rating.value - 1] += 1
        if own:
            yield {
                "rating": name,
                "raters": len({rating.reviewer.id for rating in own}),
                "images": len(counts),
                "answers": len(own),
                "alpha": krippendorff_alpha(np.array(list(counts.values())), "ordinal"),
            }


def vendi_table(collection: Collection) -> Table:
    names = {slug(each.category): each.category for each in collection.artifacts}
    return Table(
        "vendi",
        "Vendi score by category",
        "Baseline: how many different pictures a category's images from the name amount to. It "
        "lies between 1 and their number.",
        [
            *(Column("category", "Category"), *_SERIES[1:], Column("images", "Images", "count")),
            Column("vendi", "Vendi score", "coefficient"),
        ],
        [
            {
                "category": names[each.subject],
                "encoder": each.encoder,
                "system": each.system,
                "images": each.images,
                "vendi": each.score,
            }
            for each in collection.scores
            if each.scorer == VENDI
        ],
    )


def coverage_table(collection: Collection) -> Table:
    prompts = prompts_for(collection.artifacts)
    drawn = defaultdict(list)
    for image in collection.images:
        drawn[image.system, image.style].append(image.subject)
    rows: list[Record] = []
    for system, style in product(collection.systems, STYLES):
        subjects = drawn[system, style]
        lacking = {prompt.subject for prompt in prompts if prompt.style == style} - set(subjects)
        counts = {"images": len(subjects), "prompts": len(set(subjects)), "lacking": len(lacking)}
        rows.append({"system": system, "style": style, **counts})
    return Table(
        "coverage",
        "Images held",
        "A prompt lacks images if it was refused, failed, or was never drawn.",
        [
            *(Column("system", "System"), Column("style", "Style")),
            Column("images", "Images", "count"),
            Column("prompts", "Prompts drawn", "count"),
            Column("lacking", "Prompts without an image", "count"),
        ],
        rows,
    )
