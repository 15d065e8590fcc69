"""An evaluation's analysis as the release's eight tables, in its file names, columns and keys."""

import codecs
import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from vvb_core.analysis.base import Analysis
from vvb_core.analysis.evaluated import EvaluationAnalysis
from vvb_core.analysis.findings import contrast_summaries
from vvb_core.analysis.rows import Cell, Interaction, Refinement, Shift, Uncertainty
from vvb_core.benchmark.conditions import NO_CUE, Condition
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.errors import InputError
from vvb_core.formats.release import METHOD_KEYS, STATE_KEYS
from vvb_core.formats.tables import csv_bytes
from vvb_core.stats.scores import Counts
from vvb_core.store.files import write_whole
from vvb_core.version import __version__

PROTOCOL_FILE = "analysis_protocol.json"

_Rows = Iterator[Sequence[Any]]

_STATS = ("n", *STATE_KEYS.values(), "supported", "score", "prevalence")
_SIDES = tuple(f"{side}_{name}" for side in ("baseline", "target") for name in _STATS)
_CELL = ("method", "dimension")
_CI = ("ci_low", "ci_high")
_SIM = ("simultaneous_family", "family_size", "simultaneous_critical", "sim_low", "sim_high")
_CONTRAST = ("family", "fixed", "baseline", "target")
_NO_ENDS = (None, None)

_INTERACTION_SETTINGS = {
    ("language", "none", "en_us", "zh_cn"): "language_none",
    ("cue", "en_us", "us", "cn"): "cue_en",
    ("cue", "zh_cn", "us", "cn"): "cue_zh",
}
_FIRST_BARE_SYSTEM = "hidream"
_WITHOUT_INTERVALS = (
    "coverage",
    "verifier_sensitivity",
    "source_stratum_sensitivity",
    "verifier_diagnostics",
)


def write_release_tables(analysis: EvaluationAnalysis, folder: Path) -> list[Path]:
    """The eight tables, this project's `distances.csv`, and a note of what they were made from."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the tables.")
    # All are made before any is written, so that a failure leaves no mixture of old and new.
    tables = _tables(analysis)
    with ThreadPoolExecutor(1) as pool:
        # These need no bootstrap, so they are made while it is drawn.
        aside = {name: pool.submit(_csv, tables[name]) for name in _WITHOUT_INTERVALS}
        files = {
            f"{name}.csv": aside[name].result() if name in aside else _csv(rows)
            for name, rows in tables.items()
        }
    files[PROTOCOL_FILE] = json.dumps(_protocol(analysis), indent=2).encode() + b"\n"
    for name, content in files.items():
        write_whole(folder / name, content)
    return [folder / name for name in files]


def _csv(rows: _Rows) -> bytes:
    # Scripts written for the release would read a byte order mark into the first column's name.
    return csv_bytes(next(rows), rows).removeprefix(codecs.BOM_UTF8)


def findings_json(analysis: Analysis) -> dict[str, object]:
    contrasts = [
        {
            "method": METHOD_KEYS[each.method],
            **dict(zip(_CONTRAST, _contrast(each.contrast), strict=True)),
            "cells": each.cells,
            "kept_direction": each.kept_direction,
            "below_threshold": each.below_threshold,
            "median_abs_change": each.median_abs_change,
        }
        for each in contrast_summaries(analysis)
    ]
    source = analysis.source
    return {"source": source.kind, "evaluation": source.evaluation, "contrasts": contrasts}


def _tables(analysis: EvaluationAnalysis) -> dict[str, _Rows]:
    """Each table yields its header, then its rows."""
    return {
        "profiles": _profiles(analysis),
        "condition_profiles": _condition_profiles(analysis),
        "paired_effects": _paired_effects(analysis),
        "refinement": _refinement(analysis),
        "coverage": _coverage(analysis),
        "verifier_sensitivity": _verifier_sensitivity(analysis),
        "source_stratum_sensitivity": _source_stratum_sensitivity(analysis),
        "verifier_diagnostics": _verifier_diagnostics(analysis),
        "distances": _distances(analysis),
    }


def _protocol(analysis: EvaluationAnalysis) -> dict[str, object]:
    return {
        "source": analysis.source.kind,
        "evaluation": analysis.evaluation.name,
        "pilot": analysis.evaluation.is_pilot,
        "vvb_version": __version__,
        "seed": analysis.seed,
        "bootstrap_replicates": analysis.replicates,
        "images": analysis.samples,
        "scenarios": analysis.scenarios,
        "pooled_conditions": {
            system: [each.key for each in pooled] for system, pooled in analysis.pool().items()
        },
        "controls": [each.id for each in analysis.systems.values() if each.is_control],
        "caveats": analysis.caveats,
    }


def _profiles(analysis: EvaluationAnalysis) -> _Rows:
    yield ("model", *_CELL, *_STATS, *_CI, *_SIM)
    for row in analysis.profiles():
        band = _band(row, row.uncertainty, _group(analysis, row))
        yield (row.system, *_cell(row), *_stats(row.counts), *_interval(row.uncertainty), *band)


def _condition_profiles(analysis: EvaluationAnalysis) -> _Rows:
    yield ("model", "language", "cue", *_CELL, *_STATS, *_CI)
    places = _places(analysis.systems)
    rows = analysis.condition_profiles()
    for row in sorted(rows, key=lambda row: (places[row.system], _condition(row.conditions[0]))):
        figures = (*_stats(row.counts), *_interval(row.uncertainty))
        yield (row.system, *_condition(row.conditions[0]), *_cell(row), *figures)


def _paired_effects(analysis: EvaluationAnalysis) -> _Rows:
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
            *(*_cell(row), row.change, *_interval(row.uncertainty)),
            *(*_stats(row.baseline), *_stats(row.target)),
            *_band(row, row.uncertainty, *keys, _group(analysis, row)),
        )


def _refinement(analysis: EvaluationAnalysis) -> _Rows:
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
            *(row.bare, row.system, kind, setting, *_cell(row), row.pairs, *sides, row.change),
            *(*_interval(row.uncertainty), *_band(row, row.uncertainty, kind, setting)),
        )


def _coverage(analysis: EvaluationAnalysis) -> _Rows:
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


def _verifier_sensitivity(analysis: EvaluationAnalysis) -> _Rows:
    yield ("model", "method", "rule", "dimension", *_STATS)
    for row in analysis.verifier_checks().by_rule():
        rule = row.verifier or row.rule
        yield (row.system, METHOD_KEYS[row.method], rule, row.dimension, *_stats(row.counts))


def _source_stratum_sensitivity(analysis: EvaluationAnalysis) -> _Rows:
    yield ("model", *_CELL, "subset", "n", "supported", "score")
    for row in analysis.verifier_checks().by_source():
        counts = row.counts
        yield (row.system, *_cell(row), row.subset, counts.samples, counts.supported, counts.score)


def _verifier_diagnostics(analysis: EvaluationAnalysis) -> _Rows:
    yield ("model", "method", "verifier", "slots", "supported", "split_decisions", "sole_dissent")
    for row in analysis.verifier_checks().dissent():
        counts = (row.votes, row.yes_votes, row.split_decisions, row.lone_yes + row.lone_no)
        yield (row.system, METHOD_KEYS[row.method], row.verifier, *counts)


def _distances(analysis: EvaluationAnalysis) -> _Rows:
    yield ("model", "other_model", "method", "distance", *_CI)
    for row in analysis.distances():
        method = METHOD_KEYS[row.method]
        yield (row.system, row.other, method, row.distance, *(row.interval or _NO_ENDS))


def _places(systems: Iterable[str]) -> dict[str, int]:
    return {system: place for place, system in enumerate(systems)}


def _cell(row: Cell) -> tuple[str, str]:
    return METHOD_KEYS[row.method], row.dimension


def _condition(condition: Condition) -> tuple[str, str]:
    return condition.language, condition.cue


def _contrast(contrast: Contrast) -> tuple[str, str, str, str]:
    return (contrast.factor, contrast.fixed, *contrast.ends)


def _contrast_id(contrast: Contrast) -> str:
    baseline, target = contrast.ends
    return f"{contrast.factor}__{contrast.fixed}__{target}-minus-{baseline}"


def _group(analysis: EvaluationAnalysis, row: Cell) -> str:
    return "controls" if analysis.systems[row.system].is_control else "main"


def _stats(counts: Counts) -> tuple[object, ...]:
    return (counts.samples, *counts, counts.supported, counts.score, counts.coverage)


def _interval(uncertainty: Uncertainty) -> Sequence[float | None]:
    return uncertainty.interval or _NO_ENDS


def _band(row: Cell, uncertainty: Uncertainty, *family: str) -> tuple[object, ...]:
    name = str((METHOD_KEYS[row.method], *family))
    return (name, uncertainty.family_size, uncertainty.critical, *(uncertainty.band or _NO_ENDS))
