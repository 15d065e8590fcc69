"""The report as tidy CSV and as a workbook; and a study's ratings, to analyse elsewhere."""

from collections import defaultdict
from collections.abc import Iterator

from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.formats.ratings_names import ASSIGNED_COLUMN
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.workbooks import workbook_bytes
from vvb_core.stats.agreement.ratings import MISSING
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
    """Every decision, in a form from which `vvb agreement FILE` gives the same figures."""
    study = report.study
    items = study.by_orientation(reference)
    assert items.assigned is not None
    assert items.weight is not None
    assigned, weight, ratings = items.assigned.tolist(), items.weight.tolist(), items.ratings
    by_item = defaultdict(list)
    for item, reviewer, label in zip(
        ratings.item.tolist(), ratings.reviewer.tolist(), ratings.label.tolist(), strict=True
    ):
        by_item[item].append((items.reviewers[reviewer], label, "reviewer"))

    def rows() -> Iterator[dict[str, object]]:
        for item, unit in enumerate(study.units()):
            sample = study.images[study.place[unit.image_id]].sample
            judges = [(name, labels[item], "judge") for name, labels in items.judges.items()]
            shared = {
                "item": f"{sample.sample_id}/{unit.orientation}",
                "cluster": study.scenarios.names[items.cluster[item]],
                **{name: each.names[each.of_item[item]] for name, each in items.groups.items()},
                ASSIGNED_COLUMN: assigned[item],
                "simulated": report.about.simulated,
                "system_name": report.about.system_names[sample.system],
                "weight": weight[item],
            }
            for rater, label, kind in by_item[item] + judges:
                if label != MISSING:
                    yield shared | {
                        "rater": rater,
                        "label": items.scale.labels[label],
                        "rater_kind": kind,
                        "rater_group": items.reviewer_groups.get(rater),
                    }

    header = [
        *("item", "rater", "label", "cluster", *items.groups, ASSIGNED_COLUMN, "simulated"),
        *("system_name", "rater_kind", "rater_group", "weight"),
    ]
    return csv_bytes(header, ([row[name] for name in header] for row in rows()))
