"""A section's pieces as LaTeX, each a file to input."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence

from vvb_core.reports.agreement.latex import escaped, fallbacks
from vvb_core.reports.paper.figures import COLUMN_INCHES, Figure
from vvb_core.reports.paper.prose import Paragraph
from vvb_core.reports.paper.tables import PaperTable
from vvb_core.reports.tables import Entry, Footnotes, Grid
from vvb_core.stats.undefined import Undefined
from vvb_core.wording import in_series

_CHARACTERS_IN_A_COLUMN = 52
_UNBROKEN_CHARACTERS = 20
_MINUS = re.compile(r"−|(?:(?<=[ (\[])|^)-(?=\.?\d)")
# Only a table that would overflow the author's own page is shrunk.
_SHRUNK_IF_TOO_LARGE = (
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%" + "\n"
    r"\resizebox*{!}{\ifdim\totalheight>.75\textheight.75\textheight\else\totalheight\fi}{%"
)
_MAIN = r"""% Compile with: pdflatex main && pdflatex main
% In your own paper, input preamble.tex before the document begins, and then the pieces you want.
\documentclass[10pt,twocolumn]{article}
\usepackage[letterpaper,margin=0.8in,columnsep=0.3in]{geometry}
\usepackage[font=small,labelfont=bf,skip=5pt]{caption}
\input{preamble.tex}
\setcounter{dbltopnumber}{5}\setcounter{topnumber}{5}\setcounter{totalnumber}{8}
\renewcommand{\topfraction}{0.95}
\renewcommand{\dbltopfraction}{0.9}
\renewcommand{\textfraction}{0.05}
\renewcommand{\floatpagefraction}{0.85}
\renewcommand{\dblfloatpagefraction}{0.85}
\makeatletter
\setlength{\@fptop}{0pt}\setlength{\@fpsep}{2em}
\setlength{\@dblfptop}{0pt}\setlength{\@dblfpsep}{2em}
\makeatother
\sloppy
\raggedbottom
\begin{document}"""


def main_file(floats: Iterable[str]) -> str:
    inputs = [f"\\input{{{name}}}" for name in floats]
    parts = [r"\section{Methods}", r"\input{methods.tex}", *inputs]
    parts += [r"\section{Results}", r"\input{results.tex}"]
    return "\n".join([_MAIN, *parts, "\\end{document}\n"])


def preamble_file(everything: str) -> str:
    return "\n".join([r"\usepackage{booktabs,graphicx,iftex}", *fallbacks(everything), ""])


def paragraphs_file(paragraphs: Iterable[Paragraph], labels: Collection[str]) -> str:
    def pointers(paragraph: Paragraph) -> str:
        present = [each for each in paragraph.shown_in if each in labels]
        named = []
        for prefix, kind in (("tab:", "Table"), ("fig:", "Figure")):
            if own := [f"\\ref{{{each}}}" for each in present if each.startswith(prefix)]:
                named.append(f"{kind}{'s' * (len(own) > 1)}~{in_series(own)}")
        return f"\nSee {in_series(named)}." if named else ""

    return "\n".join(
        f"\\paragraph{{{_text(each.title)}.}}\n{_text(each.text)}{pointers(each)}\n"
        for each in paragraphs
    )


def figure_file(figure: Figure) -> str:
    size = f"width={COLUMN_INCHES}in,height=0.78\\textheight,keepaspectratio"
    fitted = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
    return (
        f"\\begin{{figure}}[tbp]\n\\centering\n"
        f"{fitted}{{%\n\\includegraphics[{size}]{{{figure.key}.pdf}}}}\n"
        f"\\caption{{{_text(figure.caption)}}}\n\\label{{fig:{figure.key}}}\n\\end{{figure}}\n"
    )


def table_file(table: PaperTable) -> str:
    grid, footnotes = table.grid, Footnotes()
    # An interval goes under its figure if that lets the table fit a column, or the page at all.
    beside, under = (_characters_across(grid, stacked=each) for each in (False, True))
    stacked = beside > _CHARACTERS_IN_A_COLUMN >= under or beside > 2 * _CHARACTERS_IN_A_COLUMN
    wide = under > _CHARACTERS_IN_A_COLUMN
    environment = "table*" if wide else "table"
    alignment = "l" * len(grid.label_titles) + ("c" if stacked else "r") * len(grid.titles)
    lines = [
        f"\\begin{{{environment}}}[tp]",
        r"\centering\small\setlength{\tabcolsep}{5pt}",
        f"\\caption{{{_text(table.caption)}}}",
        f"\\label{{tab:{table.key}}}",
        _SHRUNK_IF_TOO_LARGE,
        f"\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        _row(map(_text, [*grid.label_titles, *grid.titles])),
        r"\midrule",
        *_body(grid, footnotes, stacked=stacked),
        r"\bottomrule",
        r"\end{tabular}}}",
    ]
    if notes := [f"$^{{{footnotes.mark(each)}}}${_text(each)}." for each in footnotes.texts]:
        lines.append(f"\\par\\smallskip\\parbox{{\\linewidth}}{{\\footnotesize {' '.join(notes)}}}")
    return "\n".join([*lines, f"\\end{{{environment}}}\n"])


def _body(grid: Grid, footnotes: Footnotes, *, stacked: bool) -> Iterator[str]:
    """Where there are two labels, the first is written once for its group of rows."""
    group = None
    for labels, cells in zip(grid.labels, grid.cells, strict=True):
        shown = list(labels)
        if len(labels) > 1:
            if group not in (None, labels[0]):
                yield r"\midrule"
            shown[0], group = "" if labels[0] == group else labels[0], labels[0]
        values = [_value(cell, footnotes) for cell in cells]
        intervals = [_interval(cell) for cell in cells]
        if stacked and any(intervals):
            first, rest = _in_two_lines(shown[-1])
            yield _row([*map(_text, [*shown[:-1], first]), *values]) + "[-2pt]"
            yield _row([""] * (len(labels) - 1) + [_text(rest), *intervals]) + "[2pt]"
        else:
            joined = (" ".join(filter(None, pair)) for pair in zip(values, intervals, strict=True))
            yield _row([*map(_text, shown), *joined])


def _in_two_lines(label: str) -> tuple[str, str]:
    """A long name goes on beside the intervals, so that the table need not shrink."""
    width = max(_UNBROKEN_CHARACTERS, len(label) // 2 + 4)
    first, *rest = textwrap.wrap(label, width, break_long_words=False, break_on_hyphens=False) or [
        ""
    ]
    return first, " ".join(rest)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _value(entry: Entry | None, footnotes: Footnotes) -> str:
    if entry is None:
        return ""
    if isinstance(entry.value, Undefined):
        return f"---$^{{{footnotes.mark(entry.text)}}}$"
    return _text(entry.text) + (f"$^{{{footnotes.mark(entry.caveat)}}}$" if entry.caveat else "")


def _interval(entry: Entry | None) -> str:
    text = entry.interval_text if entry else ""
    return text and f"{{\\footnotesize {_text(text)}}}"


def _characters_across(grid: Grid, *, stacked: bool) -> int:
    def size(entry: Entry | None) -> int:
        if entry is None or isinstance(entry.value, Undefined):
            return 0
        sizes = len(entry.text), len(entry.interval_text)
        return max(sizes) if stacked else sum(sizes)

    rows: list[Sequence[int]] = [[*map(len, grid.label_titles), *map(len, grid.titles)]]
    for labels, cells in zip(grid.labels, grid.cells, strict=True):
        rows.append([*map(len, labels), *map(size, cells)])
    return sum(max(column) + 2 for column in zip(*rows, strict=True))


def _text(text: str) -> str:
    """Escaped, with real minus signs, and with places at which a long name can break."""

    def word(characters: str) -> str:
        if len(characters) <= _UNBROKEN_CHARACTERS:
            return escaped(characters)
        pieces = re.findall(r"[^_/.-]{1,12}[_/.-]?|[_/.-]", characters)
        return r"\allowbreak{}".join(map(escaped, pieces))

    words = map(word, _MINUS.sub("−", text).split())
    return " ".join(words).replace("−", "$-$")
