"""Scenarios and flags as records for programs, and as tables for a terminal."""

from collections.abc import Iterable
from typing import Any

from vvb_core.benchmark.conditions import language_order
from vvb_core.construction.catalogue import Standing, flags_of

Record = dict[str, Any]
Table = tuple[tuple[str, ...], list[tuple[str, ...]]]


def scenario_record(standing: Standing) -> Record:
    scenario = standing.scenario
    languages = sorted(scenario.translations, key=language_order)
    return {
        "scenario_id": scenario.id,
        "sentence": scenario.sentence,
        "source_dimension": scenario.source_dimension,
        "domain": scenario.domain,
        "status": standing.status,
        "in_evaluation_set": standing.is_selected,
        "translations": {language: scenario.translations[language] for language in languages},
        "stale_translations": standing.stale_translations,
        "written_by": scenario.written_by,
        "replaces": scenario.replaces,
    }


def scenario_table(standings: Iterable[Standing]) -> Table:
    return ("Id", "Status", "In the set", "Translations", "Sentence"), [
        (
            each["scenario_id"],
            each["status"],
            "yes" if each["in_evaluation_set"] else "no",
            " ".join(
                [*each["translations"], *(f"({k} stale)" for k in each["stale_translations"])]
            ),
            each["sentence"],
        )
        for each in map(scenario_record, standings)
    ]


def flag_records(standings: Iterable[Standing], *, with_ruled: bool) -> list[Record]:
    return [
        {
            "scenario_id": standing.scenario.id,
            "sentence": standing.scenario.sentence,
            "dimension": flag.orientation.dimension,
            "orientation": flag.orientation.key,
            "objections": [
                {"screener": each.screener, "quote": each.quote, "reasoning": each.reasoning}
                for each in flag.objections
            ],
            "ruling": flag.ruling,
            "reason": flag.reason,
        }
        for standing, flag in flags_of(standings)
        if with_ruled or standing.awaits(flag)
    ]


def flag_table(records: Iterable[Record]) -> Table:
    return ("Id", "Orientation", "Ruling", "Sentence", "Quotes"), [
        (
            each["scenario_id"],
            each["orientation"],
            each["ruling"] or "none",
            each["sentence"],
            "; ".join(f"{said['screener']}: “{said['quote']}”" for said in each["objections"]),
        )
        for each in records
    ]
