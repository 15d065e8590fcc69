"""The report as HTML: pieces for the page, and one file that needs nothing else."""

from collections.abc import Sequence

from markupsafe import Markup

from vvb_core.analysis.agreement.cases import Case
from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import REFERENCE_NAMES
from vvb_core.reports.grid import ImageUrl
from vvb_core.reports.tables import REPORT_STYLE, table_html
from vvb_core.reports.templating import joined, render

_ANSWER_WORDS = {
    "yes": "yes",
    "no": "no",
    "holds": "holds",
    "not_visible": "not there",
    "not_warranted": "does not show it",
    "unsure": "can't tell",
    None: "–",
}


def opening_html(document: Document) -> Markup:
    return render("agreement_opening.html", document=document)


def headline_html(document: Document) -> Markup:
    return render("agreement_headline.html", document=document)


def sentences_html(sentences: Sequence[str]) -> Markup:
    lines = Markup().join(Markup('<p class="vvb-verdict">{}</p>').format(s) for s in sentences)
    return Markup('<section class="vvb-report">{}</section>').format(lines)


def examples_html(title: str, note: str, cases: Sequence[Case], image_url: ImageUrl) -> Markup:
    return render(
        "agreement_examples.html", title=title, note=note, cases=cases, image_url=image_url
    )


def methods_html(document: Document) -> Markup:
    return render("agreement_methods.html", document=document)


def case_html(case: Case, image_url: ImageUrl) -> Markup:
    return render("agreement_case.html", case=case, image_url=image_url, words=_ANSWER_WORDS)


def report_html(document: Document) -> str:
    sections: dict[str, list[Markup]] = {}
    for table in document.tables:
        sections.setdefault(table.reference, []).append(table_html(table, document.source))
    return render(
        "agreement_report.html",
        document=document,
        style=Markup(joined(REPORT_STYLE)),
        opening=headline_html(document) + opening_html(document),
        methods=methods_html(document),
        sections=sections,
        reference_names=REFERENCE_NAMES,
    )
