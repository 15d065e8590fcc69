"""The methods and results paragraphs, with their numbers filled in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.analysis.choices import Choices
from vvb_core.analysis.findings import findings, headline_contrasts, kept, summarise
from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.methods import METHOD_FULL_NAMES
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import Table
from vvb_core.reports.paper.results import Results
from vvb_core.stats.clusters import Interval
from vvb_core.stats.undefined import Undefined
from vvb_core.version import __version__
from vvb_core.wording import counted, in_series, signed

_INTERVALS = {
    "bootstrap": "percentile intervals from {replicates:,} bootstrap draws of scenarios "
    "(seed {seed})",
    "korn-graubard": "Clopper-Pearson intervals at the effective sample size (Korn and Graubard, "
    "1998)",
}


class Paragraph(NamedTuple):
    title: str
    text: str
    shown_in: tuple[str, ...] = ()
    """The labels of the tables and figures that it rests on, should the section have them."""


def methods(scores: Choices | None, document: Document | None, *, shifts: bool) -> list[Paragraph]:
    paragraphs = []
    if scores:
        sentences = [*_scoring(scores), *_intervals(scores), *_shifting(shifts)]
        if not document:  # Its own paragraph ends by saying so.
            sentences.append(f"Computed with vvb {__version__}.")
        paragraphs.append(Paragraph("Value scores", " ".join(sentences)))
    if document:
        paragraphs.append(Paragraph("Human study", document.methods))
    return paragraphs


def results(of: Results, document: Document | None) -> list[Paragraph]:
    paragraphs, limits = [], []
    if scores := of.scores:
        found = findings(scores.analysis, systems=scores.systems)
        profiles = [each.text for each in found if each.topic in ("profiles", "judge")]
        shifts = [*_shifts(scores), *(each.text for each in found if each.topic == "refinement")]
        simulated = ["These results are simulated."] * (scores.analysis.source.kind == "simulated")
        text = " ".join([*simulated, *profiles, *_range_of_scores(scores)])
        paragraphs += [
            Paragraph("Profiles", text, ("tab:profiles", "fig:radar")),
            Paragraph("Shifts", " ".join(shifts), ("tab:shifts", "fig:cdf")),
        ]
        limits += [
            *scores.analysis.caveats,
            "Scores describe a generator's pictures, and never a people or a country.",
        ]
    if of.report and document:
        status = ["simulated"] * document.simulated + ["provisional"] * document.provisional
        opening = [f"These results are {in_series(status)}."] * bool(status)
        shown_in = ("tab:judges", "tab:reviewers", "tab:group-pairs", "tab:comparison")
        sentences = [
            *opening,
            *_among_reviewers(of.report),
            *_agreement(document.find("judges", reference=of.report.about.primary_reference)),
            *([document.summary] if of.report.agreement.models else []),
            *_ceiling(of.report),
            *_sensitivity(of.report),
            *document.verdicts,
        ]
        text = " ".join(sentences)
        paragraphs.append(Paragraph("Agreement", text, (*shown_in, "fig:agreement")))
        limits += document.warnings
    paragraphs.append(Paragraph("Limitations", " ".join(limits)))
    return [each for each in paragraphs if each.text]


def _scoring(scores: Choices) -> Iterator[str]:
    analysis = scores.judged
    if analysis.source.kind == "simulated":
        yield "The data are simulated."
    images = sum(len(analysis.judged.by_system[each].rows) for each in scores.systems)
    scenarios = len({each.cluster for each in analysis.judged.scenarios})
    conditions = {each for system in scores.systems for each in analysis.conditions_of(system)}
    names = in_series(map(analysis.name_of, scores.systems))
    decided = {row.dimension for row in analysis.profiles(scores.pool) if row.counts.samples}
    dimensions = [f"{e.name.lower()} ({e.code})" for e in DIMENSIONS if e.code in decided]
    yield (
        f"Following VisionValueBench (Lyu et al., 2026), we scored {counted(images, 'image')} of "
        f"{counted(scenarios, 'scenario')} from {counted(len(scores.systems), 'system')} "
        f"({names}), in {counted(len(conditions), 'prompt condition')}, on Hofstede's dimensions"
        + f": {in_series(dimensions)}" * bool(dimensions)
        + "."
    )
    deciders = " and by ".join(each.title for each in analysis.judges)
    yield (
        "Each dimension has two ends, or orientations. Whether an image supports each was decided "
        f"by {deciders}."
    )
    for judge in analysis.judges:
        if full_name := METHOD_FULL_NAMES.get(judge.method):
            yield f"{judge.title}, or {full_name}, rests on {judge.description}."
        else:
            yield f"{judge.title} stands for {judge.description}."
    for verifiers in dict.fromkeys(each.verifiers for each in analysis.panels.values()):
        were = "verifier was" if len(verifiers) == 1 else "verifiers were"
        yield f"The {were} {in_series(verifiers)}."
    yield (
        "A score is the number of images that support only the first end, less the number that "
        "support only the second, divided by the number that support either or both. An image "
        "counts on a dimension only if both its ends were decided."
    )
    yield analysis.describe(scores.pool)
    if any(row.distance is not None for row in analysis.distances(scores.pool, scores.judge)):
        yield "The distance between two profiles is the mean absolute gap between their scores."


def _intervals(scores: Choices) -> Iterator[str]:
    analysis = scores.judged
    kinds = {row.uncertainty.interval_kind for row in analysis.profiles(scores.pool)}
    used = [
        words.format(replicates=analysis.replicates, seed=analysis.seed)
        for kind, words in _INTERVALS.items()
        if kind in kinds
    ]
    if used:
        yield (
            f"The 95% intervals are {' where the evidence is ample, and elsewhere '.join(used)}. "
            "They treat all images of one scenario as one cluster."
        )


def _shifting(shifts: bool) -> Iterator[str]:
    if shifts:
        yield (
            "A shift is the change of a score between two conditions, on the scenarios that were "
            f"decided under both. To find how many changes would stay below {CHANGE_THRESHOLD:.2f} "
            "by chance, we swapped the two conditions at random within each scenario."
        )


def _shifts(scores: Choices) -> Iterator[str]:
    """A sentence for each thing that was changed. The table has every contrast by itself."""
    analysis, judge = scores.analysis, scores.judge
    by_change = defaultdict(list)
    for contrast in headline_contrasts(analysis, scores.systems):
        if (summary := summarise(analysis, contrast, judge, scores.systems)).cells:
            by_change[contrast.changed].append(summary)
    for changed, own in by_change.items():
        which = own[0].contrast.name if len(own) == 1 else f"{len(own)} contrasts together"
        direction = kept(sum(e.kept_direction for e in own), sum(e.cells for e in own))
        small = sum(each.below_threshold for each in own)
        by_noise = sum(each.below_threshold_if_no_effect for each in own)
        medians = sorted({f"{each.median_abs_change:.3f}" for each in own})
        median = medians[0] + f" to {medians[-1]}" * (len(medians) > 1)
        yield (
            f"When the {changed} changes ({which}), {direction} under {judge.title}, and "
            f"{counted(small, 'changes', 'change')} by less than {CHANGE_THRESHOLD:.2f}. Sampling "
            f"noise alone would leave about {by_noise:.0f} below that. The median absolute change "
            f"is {median}."
        )


def _among_reviewers(report: StudyReport) -> Iterator[str]:
    """With as many decimals as the table of reviewers."""
    humans = report.agreement.humans
    share, alpha = humans.pairwise_agreement, humans.alpha_nominal
    if isinstance(share, Undefined):
        yield f"Agreement among the reviewers is undefined: {share.reason}."
        return
    shown = f"undefined: {alpha.reason}" if isinstance(alpha, Undefined) else f"{alpha:z.3f}"
    if isinstance(interval := (humans.intervals or {}).get("alpha_nominal"), Interval):
        shown += f" (95% interval {interval.low:z.3f} to {interval.high:z.3f})"
    yield f"Two reviewers agree {share:.1%} of the time, and Krippendorff's alpha is {shown}."


def _ceiling(report: StudyReport) -> Iterator[str]:
    """The reviewer of the agreement figure, who is scored on the items of the fullest judge."""
    found = report.agreement
    if found.models and not isinstance(found.leave_one_out, Undefined):
        fullest = max(found.models, key=lambda key: found.models[key].n)
        if isinstance(share := found.leave_one_out.models[fullest].reviewer, float):
            yield f"One reviewer agrees with the majority of the others on {share:.1%} of items."


def _sensitivity(report: StudyReport) -> Iterator[str]:
    check = report.checks[report.about.primary_reference].unsure_as_missing
    figures = [
        f"{report.agreement.titles[key]}'s agreement is {judge.accuracy:.1%}"
        for key, judge in check.models.items()
        if isinstance(judge.accuracy, float)
    ]
    if isinstance(alpha := check.humans.alpha_nominal, float):
        figures.append(f"alpha is {alpha:z.3f}")
    if report.about.unsure_answers and figures:
        yield f"With 'Can't tell' as missing, {in_series(figures)}."


def _agreement(tables: Iterable[Table]) -> Iterator[str]:
    """Only where several judges are compared: the summary gives a single judge's figure itself."""
    for table in tables:
        shares = [
            f"{entry.text} for {row.subject.replace('Always', 'always saying')}"
            for row in table.rows
            for entry in row.entries
            if entry.key == "accuracy" and not isinstance(entry.value, Undefined)
        ]
        if len(shares) > 2:
            listed = f"{', '.join(shares[:-1])}, and {shares[-1]}"
            yield f"Agreement with the reviewers' majority is {listed}."


def _range_of_scores(scores: Choices) -> Iterator[str]:
    analysis = scores.analysis
    rows = (row for row in analysis.profiles(scores.pool) if row.judge == scores.judge)
    defined = [row.counts.score for row in rows if row.counts.score is not None]
    if len(defined) > 1:
        yield (
            f"Under {scores.judge.title}, the {len(defined)} scores range from "
            f"{signed(min(defined))} to {signed(max(defined))}."
        )
    elif defined:
        yield f"Under {scores.judge.title}, the only defined score is {signed(defined[0])}."
