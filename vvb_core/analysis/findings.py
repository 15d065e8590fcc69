"""The paper's findings, worked out from whatever data is at hand and put into sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from statistics import median
from typing import Literal

from vvb_core.analysis.base import Analysis, Pool
from vvb_core.analysis.rows import Profile
from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD, Contrast, headlines
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS, Dimension
from vvb_core.benchmark.judges import Judge
from vvb_core.stats.scores import Counts
from vvb_core.wording import counted, signed

Topic = Literal["profiles", "judge", "language", "cue", "refinement"]


@dataclass(frozen=True)
class Finding:
    topic: Topic
    text: str


@dataclass(frozen=True, kw_only=True)
class ContrastSummary:
    """Over the system x dimension cells that have a score under both conditions."""

    judge: Judge
    contrast: Contrast
    cells: int
    kept_direction: int
    below_threshold: int
    below_threshold_if_no_effect: float
    """The number that sampling noise alone would leave below the threshold, on average."""
    median_abs_change: float | None


def summarise(
    analysis: Analysis, contrast: Contrast, judge: Judge, systems: Sequence[str]
) -> ContrastSummary:
    shifts = analysis.shifts_with_noise(contrast)
    rows = [row for row in shifts if row.judge == judge and row.system in systems]
    defined = [row for row in rows if row.change is not None]
    sizes = [abs(row.change or 0) for row in defined]
    return ContrastSummary(
        judge=judge,
        contrast=contrast,
        cells=len(sizes),
        kept_direction=sum(same_direction(row.baseline, row.target) for row in rows),
        below_threshold=sum(size < CHANGE_THRESHOLD for size in sizes),
        below_threshold_if_no_effect=sum(r.noise.below_threshold for r in defined if r.noise),
        median_abs_change=median(sizes) if sizes else None,
    )


def contrast_summaries(analysis: Analysis) -> list[ContrastSummary]:
    """Every tabulated contrast, over all systems but the controls."""
    systems = analysis.main_systems
    own = set(analysis.contrasts(systems))
    return [
        summarise(analysis, contrast, judge, systems)
        for contrast in analysis.tabulated_contrasts()
        if contrast in own
        for judge in analysis.judges
    ]


def same_direction(one: Counts, other: Counts) -> bool:
    """Both scores are defined and have the same sign. Zero is a sign of its own."""
    return bool(one.supported and other.supported) and _sign(one.net) == _sign(other.net)


def kept(number: int, scores: int) -> str:
    verb = "keeps its" if 1 in (number, scores) else "keep their"
    return f"{number} of {counted(scores, 'score')} {verb} direction"


def headline_contrasts(analysis: Analysis, systems: Sequence[str]) -> list[Contrast]:
    """Changes of language and swaps of cue: of each, those that the most systems have."""
    having = Counter(each for system in systems for each in analysis.contrasts_of(system))
    candidates = headlines(analysis.contrasts(systems), analysis.cue_order)
    most = Counter[str]()
    for each in candidates:
        most[each.factor] = max(most[each.factor], having[each])
    return [each for each in candidates if having[each] == most[each.factor]]


def findings(analysis: Analysis, *, systems: Iterable[str] | None = None) -> list[Finding]:
    """Under each source's leading judge, and by default for all systems but the controls."""
    pool = analysis.pool(analysis.main_systems if systems is None else systems)
    judges = analysis.leading_judges
    found = profile_findings(analysis, pool, judges)
    for contrast, judge in product(headline_contrasts(analysis, list(pool)), judges):
        found += contrast_findings(analysis, contrast, judge, list(pool))
    for judge in judges:
        found += refinement_findings(analysis, judge, list(pool))
    return found


def profile_findings(analysis: Analysis, pool: Pool, judges: Sequence[Judge]) -> list[Finding]:
    """How alike the systems are under each of `judges`, and where any two judges part."""
    rows, found = analysis.profiles(pool), []
    for judge in judges:
        texts = list(_common_leanings([row for row in rows if row.judge == judge], judge))
        distances = [row.distance for row in analysis.distances(pool, judge)]
        if known := [each for each in distances if each is not None]:
            apart = " to ".join(dict.fromkeys(f"{end(known):.2f}" for end in (min, max)))
            texts.append(f"Their profiles lie {apart} apart, on a scale of 0 to 2.")
        found += [Finding("profiles", " ".join(texts))] if texts else []
    for pair, dimension in product(combinations(analysis.judges, 2), DIMENSIONS):
        found += _judge_dependence([row for row in rows if row.dimension == dimension.code], *pair)
    return found


def contrast_findings(
    analysis: Analysis, contrast: Contrast, judge: Judge, systems: Sequence[str]
) -> list[Finding]:
    summary = summarise(analysis, contrast, judge, systems)
    if summary.median_abs_change is None:
        return []
    change = "changes" if summary.below_threshold == 1 else "change"
    judged = ", judging by the published intervals" if analysis.source.kind == "published" else ""
    text = (
        f"From {contrast.name.replace('No cue', 'no cue')}, under {judge.title}: "
        f"{kept(summary.kept_direction, summary.cells)}, and "
        f"{summary.below_threshold} {change} by less than {CHANGE_THRESHOLD:.2f}. Sampling noise "
        f"alone would leave about {summary.below_threshold_if_no_effect:.0f} below that{judged}. "
        f"The median absolute change is {summary.median_abs_change:.3f}."
    )
    return [Finding(contrast.factor, text)]


def refinement_findings(analysis: Analysis, judge: Judge, systems: Sequence[str]) -> list[Finding]:
    rows = [row for row in analysis.refinements() if row.pooled and row.judge == judge]
    found = []
    for system in systems:
        own = [row for row in rows if row.system == system and row.change is not None]
        if not own:
            continue
        row = max(own, key=lambda row: abs(row.change or 0))
        # The largest of six changes was picked out, so only the band holds for it.
        band = row.uncertainty.band
        sure = f"; simultaneous band {signed(band.low)} to {signed(band.high)}" if band else ""
        text = (
            f"Against its bare system, {analysis.name_of(system)} differs most in "
            f"{DIMENSION_BY_CODE[row.dimension].name.lower()} under {judge.title}: from "
            f"{signed(row.baseline.score)} to {signed(row.target.score)}, a change of "
            f"{signed(row.change)}{sure}."
        )
        found.append(Finding("refinement", text))
    return found


def _common_leanings(rows: Sequence[Profile], judge: Judge) -> Iterator[str]:
    scored = {row.system for row in rows if row.counts.supported}
    if len(scored) < 2:
        return
    ends, certain = [], 0
    for dimension in DIMENSIONS:
        own = [row for row in rows if row.dimension == dimension.code and row.system in scored]
        signs = {_sign(row.counts.net) for row in own}
        if signs in ({1}, {-1}):
            ends.append(_end(dimension, signs.pop()))
            certain += all(_is_certain(row) for row in own)
    # A dimension that the judge did not decide is no evidence that the systems differ on it.
    decided = len({row.dimension for row in rows if row.counts.samples})
    everyone = "both systems" if len(scored) == 2 else f"all {len(scored)} systems"
    if not ends:
        yield f"Under {judge.title}, there is no dimension on which {everyone} lean one way."
        return
    yield (
        f"Under {judge.title}, {everyone} lean the same way on {len(ends)} of "
        f"{counted(decided, 'dimension')}: towards {', '.join(ends)}."
    )
    if any(row.uncertainty.interval for row in rows):
        yield (
            f"On {certain} of these, every system's 95% interval excludes zero."
            if certain
            else "That may be chance: on none of these do all the 95% intervals exclude zero."
        )


def _judge_dependence(rows: Sequence[Profile], one: Judge, other: Judge) -> Iterator[Finding]:
    """A dimension on which most systems change sides between two judges, in one direction."""
    first = {row.system: row for row in rows if row.judge == one and row.counts.supported}
    pairs = [
        (first[row.system], row)
        for row in rows
        if row.judge == other and row.counts.supported and row.system in first
    ]
    for sign in (1, -1):
        flips = [pair for pair in pairs if [_sign(r.counts.net) for r in pair] == [sign, -sign]]
        certain = sum(all(map(_is_certain, pair)) for pair in flips)
        # Scores near zero change sides by chance, so the signs alone are not enough.
        if 2 * len(flips) > len(pairs) and certain:
            dimension = DIMENSION_BY_CODE[rows[0].dimension]
            cause = "method" if one.source == other.source else "judge"
            text = (
                f"{dimension.name} depends on the {cause}: in {len(flips)} of "
                f"{counted(len(pairs), 'system')} it leans towards {_end(dimension, sign)} under "
                f"{one.title} but {_end(dimension, -sign)} under {other.title}. In {certain} of "
                "these, both 95% intervals exclude zero."
            )
            yield Finding("judge", text)


def _is_certain(row: Profile) -> bool:
    return row.uncertainty.interval is not None and row.uncertainty.interval.excludes_zero


def _end(dimension: Dimension, sign: int) -> str:
    return (dimension.first if sign > 0 else dimension.second).short_name.lower()


def _sign(net: int) -> int:
    return (net > 0) - (net < 0)
