"""An analysis as the release's eight tables, in its file names, columns and keys."""

import codecs
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from vvb_core.analysis.base import Analysis
from vvb_core.analysis.evaluated import JudgedAnalysis
from vvb_core.analysis.findings import contrast_summaries
from vvb_core.analysis.rows import Cell, Interaction, Refinement, Shift, Uncertainty
from vvb_core.benchmark.conditions import NO_CUE, Condition
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.judges import Judge
from vvb_core.benchmark.systems import default_system
from vvb_core.formats.release import METHOD_KEYS, STATE_KEYS
from vvb_core.formats.tables import csv_bytes
from vvb_core.stats import score_intervals as needs
from vvb_core.stats.scores import Counts
from vvb_core.store.exports import Destination
from vvb_core.version import __version__

PROTOCOL_FILE = "analysis_protocol.json"
_KIND = "analysis tables"

_Rows = Iterator[Sequence[Any]]
_Kinds = Counter[str]
"""How many intervals and bands of each kind a table has."""

_STATS = ("n", *STATE_KEYS.values(), "supported", "score", "prevalence")
_SIDES = tuple(f"{side}_{name}" for side in ("baseline", "target") for name in _STATS)
_CELL = ("method", "dimension")
_CI = ("ci_low", "ci_high")
_SIM = ("simultaneous_family", "family_size", "simultaneous_critical", "sim_low", "sim_high")
_CONTRAST = ("family", "fixed", "baseline", "target")
_NO_ENDS = (None, None)
_KEY_OF_METHOD = {str(method): key for method, key in METHOD_KEYS.items()}

_INTERACTION_SETTINGS = {
    ("language", "none", "en_us", "zh_cn"): "language_none",
    ("cue", "en_us", "us", "cn"): "cue_en",
    ("cue", "zh_cn", "us", "cn"): "cue_zh",
}
_FIRST_BARE_SYSTEM = "hidream"
_INTERVAL_RULE = (
    "Intervals cover 95%. Scenarios with one sentence, with all their seeds, are one cluster. "
    "'bootstrap' is the authors' percentile interval, from redrawing clusters within their source "
    f"dimension. It is used in designs of {needs.CLUSTERS} clusters or more, with "
    f"{needs.SMALLEST_STRATUM} in every stratum, for figures whose scores have evidence from "
    f"{needs.CLUSTERS_WITH_EVIDENCE} clusters and each end in {needs.CLUSTERS_ON_EACH_SIDE}. "
    "Bootstrap bands need that of their whole family. "
    "'korn-graubard' is used elsewhere: the Clopper-Pearson interval at the effective sample size "
    "(Korn and Graubard 1998), joined for differences by variance estimates recovery, with "
    "Bonferroni's correction for bands."
)
_REPLAY_RULE = "The authors' bootstrap was asked for throughout, even where it covers under 95%."


def write_release_tables(analysis: JudgedAnalysis, out: Destination) -> list[Path]:
    """The eight tables, this project's `distances.csv`, and a note of what they were made from.

    The two tables about verifiers are left out if no judge has any.
    """
    out.check_folder(_KIND)
    kinds: dict[str, _Kinds] = {name: Counter() for name in _WITH_INTERVALS}
    tables = {name: table(analysis, kinds[name]) for name, table in _WITH_INTERVALS.items()}
    with ThreadPoolExecutor(1) as pool:
        # These need no bootstrap, so they are made while it is drawn.
        aside = {
            name: pool.submit(_csv, rows, analysis) for name, rows in _without_intervals(analysis)
        }
        files = {f"{name}.csv": _csv(rows, analysis) for name, rows in tables.items()}
        files |= {f"{name}.csv": content.result() for name, content in aside.items()}
    protocol = json.dumps(_protocol(analysis, kinds), indent=2, ensure_ascii=False)
    files[PROTOCOL_FILE] = protocol.encode() + b"\n"
    with out.staged_folder(_KIND, drop_earlier=True) as folder:
        for name, content in files.items():
            (folder / name).write_bytes(content)
    return [out.path / name for name in files]


def _csv(rows: _Rows, analysis: Analysis) -> bytes:
    """The release's columns, then the systems' display names if the user has given any."""
    header, systems = next(rows), analysis.systems.values()
    if any(each.name != default_system(each.id).name for each in systems):
        names, places = analysis.names, [n for n, c in enumerate(header) if c.endswith("model")]
        header = [*header, *(f"{header[place]}_name" for place in places)]
        rows = ([*row, *(names[row[place]] for place in places)] for row in rows)
    # Scripts written for the release would read a byte order mark into the first column's name.
    return csv_bytes(header, rows).removeprefix(codecs.BOM_UTF8)


def findings_json(analysis: Analysis) -> dict[str, object]:
    contrasts = [
        {
            "method": _method(analysis, each.judge),
            "judge": each.judge.name,
            **dict(zip(_CONTRAST, _contrast(each.contrast), strict=True)),
            "cells": each.cells,
            "kept_direction": each.kept_direction,
            "below_threshold": each.below_threshold,
            "below_threshold_if_no_effect": round(each.below_threshold_if_no_effect, 2),
            "median_abs_change": each.median_abs_change,
        }
        for each in contrast_summaries(analysis)
    ]
    return {**_source(analysis), "contrasts": contrasts}


def _without_intervals(analysis: JudgedAnalysis) -> Iterator[tuple[str, _Rows]]:
    """Each table yields its header, then its rows."""
    yield "coverage", _coverage(analysis)
    yield "source_stratum_sensitivity", _source_stratum_sensitivity(analysis)
    if analysis.panels:
        yield "verifier_sensitivity", _verifier_sensitivity(analysis)
        yield "verifier_diagnostics", _verifier_diagnostics(analysis)


def _source(analysis: Analysis) -> dict[str, object]:
    judges = [
        {
            "name": each.name,
            "method": _method(analysis, each),
            "title": each.title,
            "description": each.description,
            "simulated": each.simulated,
        }
        for each in analysis.judges
    ]
    source = analysis.source
    return {"source": source.kind, "evaluation": source.evaluation, "judges": judges}


def _protocol(analysis: JudgedAnalysis, kinds: Mapping[str, _Kinds]) -> dict[str, object]:
    judged = analysis.judged
    return {
        **_source(analysis),
        "pilot": any(len(each.verifiers) == 1 for each in analysis.panels.values()),
        "vvb_version": __version__,
        "seed": analysis.seed,
        "bootstrap_replicates": analysis.replicates,
        "intervals": {
            "rule": _REPLAY_RULE if analysis.always_bootstrap else _INTERVAL_RULE,
            "kinds": {f"{name}.csv": dict(sorted(each.items())) for name, each in kinds.items()},
        },
        "images": sum(len(each.rows) for each in judged.by_system.values()),
        "scenarios": len(judged.scenarios),
        "clusters": len({each.cluster for each in judged.scenarios}),
        "system_names": analysis.names,
        "pooled_conditions": {
            system: [each.key for each in pooled] for system, pooled in analysis.pool().items()
        },
        "controls": [each.id for each in analysis.systems.values() if each.is_control],
        "caveats": analysis.caveats,
    }


def _profiles(analysis: JudgedAnalysis, kinds: _Kinds) -> _Rows:
    yield ("model", *_CELL, *_STATS, *_CI, *_SIM)
    for row in analysis.profiles():
        band = _band(analysis, row, row.uncertainty, _group(analysis, row))
        yield (
            row.system,
            *_cell(analysis, row),
            *_stats(row.counts),
            *_interval(row.uncertainty, kinds),
            *band,
        )


def _condition_profiles(analysis: JudgedAnalysis, kinds: _Kinds) -> _Rows:
    yield ("model", "language", "cue", *_CELL, *_STATS, *_CI)
    places = _places(analysis.systems)
    rows = analysis.condition_profiles()
    for row in sorted(rows, key=lambda row: (places[row.system], _condition(row.conditions[0]))):
        figures = (*_stats(row.counts), *_interval(row.uncertainty, kinds))
        yield (row.system, *_condition(row.conditions[0]), *_cell(analysis, row), *figures)


def _paired_effects(analysis: JudgedAnalysis, kinds: _Kinds) -> _Rows:
    yield ("model", *_CONTRAST, "id", "n_pairs", *_CELL, "delta", *_CI, *_SIDES, *_SIM)
    contrasts = analysis.tabulated_contrasts()
    places = _places(analysis.systems)
    refined = {bare: places[system] for bare, system in analysis.refinement_pairs}

    def order(row: Shift) -> tuple[bool, float]:
        """Languages under a cue come last. Until then, a bare system precedes its refined one."""
        if row.contrast.factor == "language" and row.contrast.fixed != NO_CUE:
            return True, places[row.system]
        return False, refined[row.system] - 0.5 if row.system in refined else places[row.system]

    for row in sorted((row for each in contrasts for row in analysis.shifts(each)), key=order):
        keys = _contrast(row.contrast)
        yield (
            *(row.system, *keys, f"{row.system}__{_contrast_id(row.contrast)}", row.pairs),
            *(*_cell(analysis, row), row.change, *_interval(row.uncertainty, kinds)),
            *(*_stats(row.baseline), *_stats(row.target)),
            *_band(analysis, row, row.uncertainty, *keys, _group(analysis, row)),
        )


def _refinement(analysis: JudgedAnalysis, kinds: _Kinds) -> _Rows:
    pair = ("base_model", "refined_model", "kind", "setting")
    yield (*pair, *_CELL, "n_pairs", *_SIDES, "delta", *_CI, *_SIM)
    places = _places(analysis.systems)
    rows: list[Refinement | Interaction] = [*analysis.refinements(), *analysis.interactions()]
    for row in sorted(rows, key=lambda row: (row.bare != _FIRST_BARE_SYSTEM, places[row.system])):
        if isinstance(row, Refinement):
            kind, setting = "direct", "pooled" if row.pooled else row.conditions[0].key
            sides = (*_stats(row.baseline), *_stats(row.target))
        else:
            named = _INTERACTION_SETTINGS.get(_contrast(row.contrast))
            kind, setting = "interaction", named or _contrast_id(row.contrast)
            changes = {"baseline_score": row.bare_change, "target_score": row.refined_change}
            sides = tuple(map(changes.get, _SIDES))
        yield (
            *(
                row.bare,
                row.system,
                kind,
                setting,
                *_cell(analysis, row),
                row.pairs,
                *sides,
                row.change,
            ),
            *(
                *_interval(row.uncertainty, kinds),
                *_band(analysis, row, row.uncertainty, kind, setting),
            ),
        )


def _coverage(analysis: JudgedAnalysis) -> _Rows:
    yield (
        "model",
        "language",
        "cue",
        "design_scenarios",
        "complete_images",
        "unavailable_variants",
    )
    for row in analysis.completeness():
        counts = (row.scenarios, row.complete_samples, row.missing_scenarios)
        yield (row.system, *_condition(row.condition), *counts)


def _verifier_sensitivity(analysis: JudgedAnalysis) -> _Rows:
    yield ("model", "method", "rule", "dimension", *_STATS)
    for row in analysis.verifier_checks().by_rule():
        rule = row.verifier or row.rule
        yield (row.system, _method(analysis, row.judge), rule, row.dimension, *_stats(row.counts))


def _source_stratum_sensitivity(analysis: JudgedAnalysis) -> _Rows:
    yield ("model", *_CELL, "subset", "n", "supported", "score")
    for row in analysis.by_source():
        counts = row.counts
        yield (
            row.system,
            *_cell(analysis, row),
            row.subset,
            counts.samples,
            counts.supported,
            counts.score,
        )


def _verifier_diagnostics(analysis: JudgedAnalysis) -> _Rows:
    yield ("model", "method", "verifier", "slots", "supported", "split_decisions", "sole_dissent")
    for row in analysis.verifier_checks().dissent():
        counts = (row.votes, row.yes_votes, row.split_decisions, row.lone_yes + row.lone_no)
        yield (row.system, _method(analysis, row.judge), row.verifier, *counts)


def _distances(analysis: JudgedAnalysis, kinds: _Kinds) -> _Rows:
    yield ("model", "other_model", "method", "distance", *_CI)
    for row in analysis.distances():
        method = _method(analysis, row.judge)
        kinds[row.interval_kind or "none"] += 1
        yield (row.system, row.other, method, row.distance, *(row.interval or _NO_ENDS))


_WITH_INTERVALS = {
    "profiles": _profiles,
    "condition_profiles": _condition_profiles,
    "paired_effects": _paired_effects,
    "refinement": _refinement,
    "distances": _distances,
}


def _places(systems: Iterable[str]) -> dict[str, int]:
    return {system: place for place, system in enumerate(systems)}


def _method(analysis: Analysis, judge: Judge) -> str:
    """The release's word for SAE or IAE, if that tells the judge from the others; else its name."""
    if sum(each.method == judge.method for each in analysis.judges) > 1:
        return judge.name
    return _KEY_OF_METHOD.get(judge.method, judge.name)


def _cell(analysis: Analysis, row: Cell) -> tuple[str, str]:
    return _method(analysis, row.judge), row.dimension


def _condition(condition: Condition) -> tuple[str, str]:
    return condition.language, condition.cue


def _contrast(contrast: Contrast) -> tuple[str, str, str, str]:
    return (contrast.factor, contrast.fixed, *contrast.ends)


def _contrast_id(contrast: Contrast) -> str:
    baseline, target = contrast.ends
    return f"{contrast.factor}__{contrast.fixed}__{target}-minus-{baseline}"


def _group(analysis: JudgedAnalysis, row: Cell) -> str:
    return "controls" if analysis.systems[row.system].is_control else "main"


def _stats(counts: Counts) -> tuple[object, ...]:
    return (counts.samples, *counts, counts.supported, counts.score, counts.coverage)


def _interval(uncertainty: Uncertainty, kinds: _Kinds) -> Sequence[float | None]:
    """Its two ends. Its kind and its band's are added to `kinds`."""
    kinds[uncertainty.interval_kind or "none"] += 1
    if uncertainty.band_kind:
        kinds[f"{uncertainty.band_kind} band"] += 1
    return uncertainty.interval or _NO_ENDS


def _band(
    analysis: Analysis, row: Cell, uncertainty: Uncertainty, *family: str
) -> tuple[object, ...]:
    name = str((_method(analysis, row.judge), *family))
    return (name, uncertainty.family_size, uncertainty.critical, *(uncertainty.band or _NO_ENDS))
