"""The files of an agreement report: what the page offers, and what `--out` writes."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vvb_core.analysis.agreement.ratings_report import RatingsReport
from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.errors import InputError
from vvb_core.reports.agreement.document import Document, document_of
from vvb_core.reports.agreement.html import report_html
from vvb_core.reports.agreement.latex import latex
from vvb_core.reports.agreement.spreadsheets import ratings_csv, tidy_csv, workbook
from vvb_core.store.files import write_whole


class ReportFile(NamedTuple):
    name: str
    title: str
    content: Callable[[], bytes]


def report_files(
    report: StudyReport | RatingsReport, *, with_ratings: bool = True
) -> list[ReportFile]:
    document = document_of(report)
    files = [
        ReportFile("agreement.csv", "Tidy CSV", lambda: tidy_csv(document)),
        ReportFile("agreement.json", "JSON", lambda: _json(report).encode()),
        ReportFile("agreement.xlsx", "Workbook", lambda: workbook(document)),
        ReportFile("agreement.tex", "LaTeX tables", lambda: latex(document).encode()),
        ReportFile("agreement.html", "HTML report", lambda: report_html(document).encode()),
        ReportFile("methods.txt", "Methods paragraph", lambda: _methods(document).encode()),
    ]
    if with_ratings and isinstance(report, StudyReport):
        files += [
            ReportFile(
                f"ratings_{name}.csv", f"Ratings: {name}", partial(ratings_csv, report, name)
            )
            for name in report.references
        ]
    return files


def write_report(report: StudyReport | RatingsReport, folder: str | os.PathLike[str]) -> list[Path]:
    """Every export, into one folder. All are made before the first is written."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. The report is several files: name a folder.")
    contents = {folder / file.name: file.content() for file in report_files(report)}
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)


def _json(report: StudyReport | RatingsReport) -> str:
    return json.dumps(report.as_json(), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _methods(document: Document) -> str:
    facts = "".join(f"{name}: {text}\n" for name, text in document.facts.items())
    return f"{document.methods}\n\nData: {document.source}\n{facts}"
