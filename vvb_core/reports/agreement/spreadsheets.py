"""The report as tidy CSV and as a workbook; and a study's ratings, to analyse elsewhere."""

from collections import defaultdict
from collections.abc import Iterator

from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.formats.ratings_layout import ASSIGNED_COLUMN
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.workbooks import workbook_bytes
from vvb_core.stats.undefined import Undefined
from vvb_core.studies.decisions import Reference

_TIDY = ("table", "reference", "group", "subject", "statistic", "value", "low", "high", "note")


def _front_matter(document: Document) -> list[tuple[str, str]]:
    return [
        ("Data", document.source),
        *document.facts.items(),
        ("Summary", document.summary),
        *(("Finding", verdict) for verdict in document.verdicts),
        *(("Warning", warning) for warning in document.warnings),
        *(("Withheld", reason) for reason in document.withheld.values()),
    ]


def tidy_csv(document: Document) -> bytes:
    """A row for each statistic. Shares and differences are fractions, not percentages."""
    rows: list[tuple[object, ...]] = [
        ("about", "", "", "", name, None, None, None, text)
        for name, text in _front_matter(document)
    ]
    for table in document.tables:
        for row in table.rows:
            place = table.key, table.reference, row.group, row.subject
            for entry in row.entries:
                if isinstance(entry.value, Undefined):
                    rows.append((*place, entry.key, None, None, None, entry.text))
                else:
                    number = int(entry.value) if entry.style == "answer" else entry.value
                    rows.append((*place, entry.key, number, *entry.ends, entry.caveat))
    return csv_bytes((*_TIDY, "simulated"), ((*row, document.simulated) for row in rows))


def workbook(document: Document) -> bytes:
    about = [*_front_matter(document), ("Methods", document.methods)]
    return workbook_bytes(document.title, document.source, about, document.tables)


def ratings_csv(report: StudyReport, reference: Reference) -> bytes:
    """Every decision, as `vvb agreement FILE --models sae,iae` reads it."""
    study = report.study
    items = study.by_orientation(reference)
    assert items.assigned is not None
    by_item = defaultdict(list)
    ratings = items.ratings
    for item, reviewer, label in zip(
        ratings.item.tolist(), ratings.reviewer.tolist(), ratings.label.tolist(), strict=True
    ):
        by_item[item].append((items.reviewers[reviewer], label))

    def rows(assigned: list[int]) -> Iterator[tuple[object, ...]]:
        for item, unit in enumerate(study.units()):
            sample = study.images[study.place[unit.image_id]].sample
            groups = [each.names[each.of_item[item]] for each in items.groups.values()]
            judges = [(name, labels[item]) for name, labels in items.judges.items()]
            for rater, label in by_item[item] + judges:
                yield (
                    *(f"{sample.sample_id}/{unit.orientation}", rater, items.scale.labels[label]),
                    *(sample.scenario_id, *groups, assigned[item], report.about.simulated),
                )

    header = ("item", "rater", "label", "cluster", *items.groups, ASSIGNED_COLUMN, "simulated")
    return csv_bytes(header, rows(items.assigned.tolist()))
