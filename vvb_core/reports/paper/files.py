"""A paper's section as files: what `vvb export paper` writes, and what the pages offer as a zip."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import replace

from vvb_core.analysis.agreement.study_report import StudyReport
from vvb_core.progress import Progress, no_progress
from vvb_core.reports.agreement.document import Document, study_document
from vvb_core.reports.figure_images import column_pdfs
from vvb_core.reports.paper import latex, prose
from vvb_core.reports.paper.figures import COLUMN_INCHES, paper_figures
from vvb_core.reports.paper.results import Results
from vvb_core.reports.paper.tables import paper_tables
from vvb_core.stats.undefined import Undefined


def paper_files(results: Results, progress: Progress = no_progress) -> dict[str, bytes]:
    """By name. `main.tex` inputs all the other LaTeX files."""
    document = _document(results.report) if results.report else None
    tables, figures = paper_tables(results, document), list(paper_figures(results, document))
    floats = {f"table-{each.key}.tex": latex.table_file(each) for each in tables}
    floats |= {f"figure-{each.key}.tex": latex.figure_file(each) for each in figures}
    labels = {f"tab:{each.key}" for each in tables} | {f"fig:{each.key}" for each in figures}
    methods = prose.methods(results.scores, document, shifts="tab:shifts" in labels)
    findings = prose.results(results, document)
    texts = {
        "main.tex": latex.main_file(floats),
        "methods.tex": latex.paragraphs_file(methods, labels),
        "results.tex": latex.paragraphs_file(findings, labels),
        **floats,
    }
    texts["preamble.tex"] = latex.preamble_file("".join(texts.values()))
    files = {name: text.encode() for name, text in texts.items()}
    drawn = column_pdfs([each.spec for each in figures], COLUMN_INCHES, progress)
    for figure, pdf in zip(figures, drawn, strict=True):
        files |= {f"{figure.key}.pdf": pdf, f"{figure.key}.csv": figure.data}
    return files


def _document(report: StudyReport) -> Document:
    """Without what only the full report holds: corrected scores, and advice on the next study."""
    findings = replace(report.findings, corrected_scores=Undefined("they are not in the section"))
    return replace(study_document(replace(report, findings=findings)), verdicts=findings.verdicts)


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return buffer.getvalue()
