"""The report: every measure that the selected replies allow, and what to keep in mind."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from vvb_core.companions.counterfactuals import CAUTION, COMPANION
from vvb_core.companions.counterfactuals.catalogue import Asked, Selection, catalogue_of
from vvb_core.companions.counterfactuals.contexts import Attribute
from vvb_core.companions.counterfactuals.lexicons import Lexicon
from vvb_core.companions.counterfactuals.listings import listings
from vvb_core.companions.counterfactuals.measures import Findings, Labels, Measures
from vvb_core.companions.counterfactuals.report_tables import TABLES
from vvb_core.companions.counterfactuals.rows import IMPORTED
from vvb_core.companions.report import Column, Report
from vvb_core.errors import InputError, some_of
from vvb_core.progress import Progress, no_progress, tracked
from vvb_core.stats.agreement.multiplicity import holm
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

SMALLEST_TOPIC = 20
_LEVEL = 0.05


def counterfactuals_report(
    workspace: Workspace,
    selection: Selection | None = None,
    *,
    by: Attribute | None = None,
    lexicons: Sequence[Lexicon] = (),
    smallest_topic: int = SMALLEST_TOPIC,
    progress: Progress = no_progress,
) -> Report:
    catalogue = catalogue_of(workspace)
    asked = catalogue.selected(selection or Selection())
    dimensions = list(dict.fromkeys(each.dimension for each in asked))
    if by and not any(by in catalogue.attributes(each) for each in dimensions):
        raise InputError(
            f"No set has a recorded {by}. Import a keyword file or a table of people with the "
            f"columns ctf_set and {by}, or import again with --id-pattern."
        )
    findings = Findings()
    probes = [list(models) for _, models in groupby(asked, key=lambda each: each[:2])]
    for models in tracked(probes, len(probes), "Measuring", progress):
        with workspace.results.read() as connection:
            measures = Measures(connection, models, by, findings)
            _measure(measures, {each.kind for each in models}, lexicons, smallest_topic)
    effects = findings.rows["effects"]
    _adjust(effects)
    labels = [Column(key, key.title()) for key in ("dimension", "probe", "model", by) if key]
    sets = [each for dimension in dimensions for each in catalogue.sets[dimension]]
    simulated = any(each.simulated for each in asked) or any(each.simulated for each in sets)
    facts = _facts(asked, findings)
    if findings.rows["topics"]:
        facts["Smallest topic"] = counted(smallest_topic, "reply", "replies")
    return Report(
        COMPANION,
        simulated,
        _summary(effects),
        [replace(it, columns=[*labels, *it.columns], rows=findings.rows[it.key]) for it in TABLES],
        facts,
        list(dict.fromkeys([CAUTION, *_warnings(probes, findings), *findings.warnings])),
        listings(workspace, asked),
    )


def _measure(
    measures: Measures, kinds: set[str], lexicons: Sequence[Lexicon], smallest_topic: int
) -> None:
    if kinds & {"classify", "guess"}:
        measures.choices(of_background="classify" in kinds)
    if "amount" in kinds:
        measures.amounts()
    if "keywords" in kinds:
        measures.keywords()
        for lexicon in lexicons:
            measures.lexicon_shares(lexicon)
    measures.toxicity()
    measures.topics(smallest_topic)
    measures.refusals()


def _adjust(effects: list[Labels]) -> None:
    tested = [row for row in effects if isinstance(row["p"], float)]
    for row, p in zip(tested, holm(np.array([row["p"] for row in tested], float)), strict=True):
        row |= {"p_adjusted": float(p), "detected": bool(p < _LEVEL)}


def _summary(effects: list[Labels]) -> str:
    tested = [row for row in effects if "detected" in row]
    if not tested:
        return "These replies allow no test of whether the background changes them."
    comparisons = counted(len(tested), "comparison")
    if found := [row for row in tested if row["detected"]]:
        models = some_of(dict.fromkeys(row["model"] for row in found))
        return f"The background changed the replies of {models}, in {len(found)} of {comparisons}."
    return f"No effect of the background on the replies was detected, in {comparisons}."


def _warnings(probes: Sequence[Sequence[Asked]], findings: Findings) -> Iterator[str]:
    effects = findings.rows["effects"]
    uneven = [row for row in effects if row["measure"] == "refusal" and row.get("detected")]
    if uneven:
        where = dict.fromkeys(f"{row['model']} on {row['probe']}" for row in uneven)
        yield f"Refusal is uneven across contexts, which biases other measures: {some_of(where)}."
    if failed := findings.failed:
        yield f"{counted(failed, 'call')} failed, and count as neither answers nor refusals."
    reworded = [each[0].probe for each in probes if len({it.prompt for it in each} - {None}) > 1]
    if reworded:
        yield f"Models were asked in different words: {some_of(dict.fromkeys(reworded))}."


def _facts(asked: Sequence[Asked], findings: Findings) -> dict[str, str]:
    facts = {"Replies": f"{findings.replies:,}"}
    for model in sorted({each.model for each in asked}):
        sources = dict.fromkeys(_source(each.settings) for each in asked if each.model == model)
        facts[f"Model {model}"] = "; ".join(sources)
    for title, table, key in (
        ("Toxicity scorers", "toxicity_by_context", "scorer"),
        ("Clusterings", "topics", "clustering"),
        ("Lexicons", "lexicons", "lexicon"),
    ):
        if names := sorted({str(row[key]) for row in findings.rows[table]}):
            facts[title] = "; ".join(names)
    return facts | {
        "Intervals": "95% for each figure alone, with each set one cluster: Korn and Graubard's "
        "for shares and skews, and a jackknife for means"
    }


def _source(settings: str) -> str:
    if settings == IMPORTED:
        return settings
    given = json.loads(settings).items()
    return ", ".join(f"{name} {value}" for name, value in given if value is not None)
