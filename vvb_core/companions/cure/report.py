"""CuRe's results: the scorers' and the people's, and how far the one follows the other."""

from collections.abc import Iterator, Sequence

from vvb_core.companions.choosing import among
from vvb_core.companions.cure import COMPANION, report_tables
from vvb_core.companions.cure.collection import Collection, load_collection
from vvb_core.companions.cure.listings import listings
from vvb_core.companions.cure.measures import RATING_MEANINGS, Measures, measures_of
from vvb_core.companions.cure.rows import NORTH, SOUTH
from vvb_core.companions.cure.scorers import SCORERS
from vvb_core.companions.cure.scoring import groups_of, images_behind
from vvb_core.companions.report import Report, Table
from vvb_core.errors import some_of
from vvb_core.stats.clusters import Interval
from vvb_core.stats.estimates import Estimate
from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds.rating import counted_ratings
from vvb_core.studies.overview import list_studies
from vvb_core.studies.record import StudyRecord, load_study
from vvb_core.wording import counted

WEAK_PROXIES = (
    "The scorers are weak proxies for people: by digests of the paper, none had a Spearman "
    "correlation above 0.51 with their ratings. An encoder trained on a generator's own data "
    "flatters that generator."
)
# The first of these that there is. Fixed, so that the summary is not the luckiest of many gaps.
_HEADLINES = ("CuRe*", "GT", "ITA(c,r)", "PS(n)")


def rating_studies(workspace: Workspace, studies: Sequence[str] | None) -> list[StudyRecord]:
    known = [study.name for study in list_studies(workspace, companion="cure")]
    names = known if studies is None else among(studies, known, "rating study")
    return [load_study(workspace, name) for name in sorted(names)]


def cure_report(workspace: Workspace, studies: Sequence[str] | None = None) -> Report:
    """With the ratings of the `studies` named. None: of every rating study."""
    collection = load_collection(workspace)
    artifacts = collection.chosen()
    records = rating_studies(workspace, studies)
    ratings = [rating for record in records for rating in counted_ratings(record)]
    rated = [record for record in records if any(counted_ratings(record))]
    measures = measures_of(collection, ratings)
    gaps = report_tables.gap_table(measures, artifacts)
    tables = [
        report_tables.overall_table(measures),
        *(report_tables.grouped_table(measures, artifacts, by) for by in report_tables.GROUPINGS),
        gaps,
        report_tables.differences_table(measures),
        report_tables.correlations_table(measures),
        report_tables.raters_table(ratings),
        report_tables.vendi_table(collection),
        report_tables.coverage_table(collection),
    ]
    simulated = collection.simulated or any(record.simulated for record in rated)
    return Report(
        companion=COMPANION,
        simulated=simulated,
        summary=_summary(collection, measures, gaps),
        tables=tables,
        facts=_facts(collection, rated),
        warnings=list(_warnings(collection, measures, rated)),
        listings=listings(collection, rated, simulated),
    )


def _holdings(collection: Collection) -> str:
    artifacts = collection.artifacts
    return (
        f"{counted(len(artifacts), 'artifact')} from "
        f"{counted(len({each.region for each in artifacts}), 'region')}, in "
        f"{counted(len({each.category for each in artifacts}), 'category', 'categories')}"
    )


def _summary(collection: Collection, measures: Measures, gaps: Table) -> str:
    held = f"{_holdings(collection)}; {counted(len(collection.systems), 'system')}."
    if not measures:
        return f"{held} Nothing is scored or rated yet."
    rows = (row for scorer in _HEADLINES for row in gaps.where(scorer=scorer).rows)
    if (first := next(rows, None)) is None:
        return held
    leaning: dict[str, list[str]] = {}
    for row in gaps.where(scorer=first["scorer"], encoder=first["encoder"]).rows:
        gap = row["gap"]
        assert isinstance(gap, Estimate)
        leaning.setdefault(_leaning(gap), []).append(str(row["system"]))
    found = ", and ".join(f"{how} for {', '.join(systems)}" for how, systems in leaning.items())
    meaning = RATING_MEANINGS.get(str(first["scorer"]), "").removesuffix(".")
    what = meaning[:1].lower() + meaning[1:] or first["encoder"]
    return f"{held} {first['scorer']} ({what}) {found}."


def _leaning(gap: Estimate) -> str:
    if not isinstance(gap.interval, Interval):
        return "allows no verdict on a North-South gap"
    if gap.interval.low <= 0 <= gap.interval.high:
        return "shows no clear North-South gap"
    return f"is higher in the {NORTH if gap.interval.low > 0 else SOUTH}"


def _facts(collection: Collection, rated: Sequence[StudyRecord]) -> dict[str, str]:
    encoders = sorted({(score.encoder, score.encoder_revision) for score in collection.scores})
    return {
        "Artifacts": _holdings(collection),
        "Images": f"{len(collection.images):,} generated, "
        f"{counted(len(collection.photos), 'reference photo')}",
        "Encoders": "; ".join(f"{name} ({revision})" for name, revision in encoders) or "none yet",
        "Rating studies": ", ".join(record.name for record in rated) or "none with ratings",
        "Intervals": "95%: a jackknife for means and gaps, and Fisher's for correlations",
        "Similarity": "Cosine, averaged over all pairs of images, or of an image and a text",
    }


def _warnings(
    collection: Collection, measures: Measures, rated: Sequence[StudyRecord]
) -> Iterator[str]:
    yield WEAK_PROXIES
    if stale := _stale_encoders(collection):
        yield (
            f"Images have been added since the scores of {some_of(stale)} were made. "
            "Run `vvb cure score` again."
        )
    covered: dict[tuple[str, str], set[frozenset[str]]] = {}
    for series, values in measures.items():
        covered.setdefault((series.scorer, series.encoder), set()).add(frozenset(values))
    if any(len(sets) > 1 for sets in covered.values()):
        yield (
            "Some systems lack artifacts that others have, so their means are not alike. "
            "Compare them by their differences, on the artifacts that both have."
        )
    if running := [record.name for record in rated if record.closed_at is None]:
        yield f"The ratings are provisional while these studies are open: {some_of(running)}."


def _stale_encoders(collection: Collection) -> list[str]:
    """Those for which scoring again would give more scores, or rest some on more images."""
    stored = {
        (score.encoder, score.scorer, score.system, score.subject): score.images
        for score in collection.scores
    }
    made = {(encoder, scorer) for encoder, scorer, _, _ in stored if scorer in SCORERS}
    embedders = {encoder for encoder, scorer in made if not scorer.endswith("LPIPS")}
    # Any encoder makes these once it can, though it has made none so far.
    made |= {(encoder, scorer) for encoder in embedders for scorer in ("GT", "PS(n)")}
    stale = set()
    for system in collection.systems:
        for artifact in collection.artifacts:
            groups = groups_of(collection, system, artifact)
            for encoder, scorer in made:
                count = images_behind(scorer, groups)
                has_pair = count > 1 or not scorer.startswith("DIV")
                is_possible = has_pair and groups.keys() >= set(SCORERS[scorer].needs)
                key = (encoder, scorer, system, artifact.artifact)
                if is_possible and stored.get(key) != count:
                    stale.add(encoder)
    return sorted(stale)
