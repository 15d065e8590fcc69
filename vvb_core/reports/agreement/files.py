"""The files of an agreement report: what the page offers, and what `--out` writes."""

from functools import partial
from pathlib import Path

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.reports.agreement.document import Document, document_of
from vvb_core.reports.agreement.html import report_html
from vvb_core.reports.agreement.latex import latex
from vvb_core.reports.agreement.spreadsheets import ratings_csv, tidy_csv, workbook
from vvb_core.reports.agreement.table import reference_phrase
from vvb_core.reports.files import ReportFile, contents_of, json_bytes
from vvb_core.store.exports import Destination


def report_files(
    report: StudyReport | RatingsReport, *, with_ratings: bool = True
) -> list[ReportFile]:
    document = document_of(report)
    files = [
        ReportFile("agreement.csv", "Tidy CSV", lambda: tidy_csv(document)),
        ReportFile("agreement.json", "JSON", lambda: json_bytes(report.as_json())),
        ReportFile("agreement.xlsx", "Workbook", lambda: workbook(document)),
        ReportFile("agreement.tex", "LaTeX tables", lambda: latex(document).encode()),
        ReportFile("agreement.html", "HTML report", lambda: report_html(document).encode()),
        ReportFile("methods.txt", "Methods paragraph", lambda: _methods(document).encode()),
    ]
    if with_ratings and isinstance(report, StudyReport):
        files += [
            ReportFile(
                f"ratings_{name}.csv",
                f"Ratings: {reference_phrase(name)}",
                partial(ratings_csv, report, name),
            )
            for name in report.references
        ]
    return files


def write_report(report: StudyReport | RatingsReport, destination: Destination) -> list[Path]:
    return destination.write_folder("agreement report", contents_of(report_files(report)))


def _methods(document: Document) -> str:
    facts = "".join(f"{name}: {text}\n" for name, text in document.facts.items())
    return f"{document.methods}\n\nData: {document.source}\n{facts}"
