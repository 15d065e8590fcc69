"""The methods and results paragraphs, with their numbers filled in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vvb_core.analysis.choices import Choices
from vvb_core.analysis.findings import findings, headline_contrasts, kept, summarise
from vvb_core.benchmark.contrasts import CHANGE_THRESHOLD
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import Table
from vvb_core.stats.undefined import Undefined
from vvb_core.version import __version__
from vvb_core.wording import counted, signed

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


def results(
    scores: Choices | None, document: Document | None, *, reference: str
) -> list[Paragraph]:
    paragraphs, limits = [], []
    if scores:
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
    if document:
        opening = [f"{document.source}."] * (document.simulated or document.provisional)
        shown_in = ("tab:judges", "tab:reviewers", "tab:group-pairs", "tab:comparison")
        agreement = _agreement(document.find("judges", reference=reference))
        text = " ".join([*opening, *agreement, document.summary, *document.verdicts])
        paragraphs.append(Paragraph("Agreement", text, (*shown_in, "fig:agreement")))
        limits += document.warnings
    paragraphs.append(Paragraph("Limits", " ".join(limits)))
    return [each for each in paragraphs if each.text]


def _scoring(scores: Choices) -> Iterator[str]:
    analysis = scores.judged
    if analysis.source.kind == "simulated":
        yield "The data are simulated."
    images = sum(len(analysis.judged.by_system[each].rows) for each in scores.systems)
    scenarios = len({each.cluster for each in analysis.judged.scenarios})
    conditions = {each for system in scores.systems for each in analysis.conditions_of(system)}
    names = ", ".join(map(analysis.name_of, scores.systems))
    yield (
        f"Following VisionValueBench (Lyu et al., 2026), we scored {counted(images, 'image')} of "
        f"{counted(scenarios, 'scenario')} from {counted(len(scores.systems), 'system')} "
        f"({names}), in {counted(len(conditions), 'prompt condition')}, on Hofstede's dimensions."
    )
    deciders = " and by ".join(each.title for each in analysis.judges)
    yield f"Whether an image supports each end of a dimension was decided by {deciders}."
    for judge in analysis.judges:
        yield f"{judge.title} stands for {judge.description}."
    for verifiers in dict.fromkeys(each.verifiers for each in analysis.panels.values()):
        were = "verifier was" if len(verifiers) == 1 else "verifiers were"
        yield f"The {were} {', '.join(verifiers)}."
    yield (
        "A score is the number of images that support only the first end, less the number that "
        "support only the second, divided by the number that support either or both. An image "
        "counts on a dimension only if both its ends were decided."
    )
    yield analysis.describe(scores.pool)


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
        medians = sorted({f"{each.median_abs_change:.2f}" for each in own})
        median = medians[0] + f" to {medians[-1]}" * (len(medians) > 1)
        yield (
            f"When the {changed} changes ({which}), {direction} under {judge.title}, and "
            f"{counted(small, 'changes', 'change')} by less than {CHANGE_THRESHOLD:.2f}. Sampling "
            f"noise alone would leave about {by_noise:.0f} below that. The median absolute change "
            f"is {median}."
        )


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
