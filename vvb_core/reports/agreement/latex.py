"""The report as a LaTeX document whose tables can be lifted into a paper."""

import re
import unicodedata
from collections.abc import Iterator

from vvb_core.reports.agreement.document import Document
from vvb_core.reports.agreement.table import Table
from vvb_core.reports.tables import Entry, Footnotes, Grid
from vvb_core.stats.undefined import Undefined

_ROWS_PER_PAGE = 36
_COLUMNS_PER_PAGE = 12
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # Braced, or they would be read as options of the \\ that ends the row before.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
_PDFLATEX_KNOWS = frozenset(
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝćčğıłńňřśšşźżžČİŁŘŚŠŞŻŽœŒ‘’“”–—…"
)
_SHRUNK_IF_TOO_WIDE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx,iftex}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\belowcaptionskip}{1ex}"""


def escaped(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(_ESCAPES.get(each, each) for each in text if each.isprintable())
    return re.sub(r"(?<![^ (])'(?=\S)", "`", text.replace("--", "-{}-"))


def latex(document: Document) -> str:
    paragraphs = [document.summary, *document.verdicts, *document.warnings]
    body = [
        f"\\section*{{{escaped(document.title)}}}",
        f"\\textbf{{{escaped(document.source)}.}}\n",
        *(f"{escaped(text)}\n" for text in [*paragraphs, *document.withheld.values()]),
        *(
            f"\\textit{{{escaped(name)}:}} {escaped(text)}\n"
            for name, text in document.facts.items()
        ),
        f"\\subsection*{{Methods}}\n{escaped(document.methods)}\n",
    ]
    pieces = [piece for table in document.tables for piece in _floats(table, document.source)]
    for number, piece in enumerate(pieces):
        # LaTeX gives up when too many floats are waiting for a page.
        body.append(piece if number % 16 else f"\\clearpage\n{piece}")
    text = "\n".join(body)
    return "\n".join([_PREAMBLE, *fallbacks(text), r"\begin{document}", text, "\\end{document}\n"])


def fallbacks(text: str) -> Iterator[str]:
    """Preamble lines that keep pdfLaTeX from stopping at a letter that it lacks."""
    if unknown := sorted({each for each in text if not each.isascii()} - _PDFLATEX_KNOWS):
        yield "% pdfLaTeX shows these by number. LuaLaTeX can set them, given a suitable font."
        yield r"\ifPDFTeX"
        for code in (f"{ord(each):04X}" for each in unknown):
            yield f"\\DeclareUnicodeCharacter{{{code}}}{{{{[U+{code}]}}}}"
        yield r"\fi"


def _floats(table: Table, source: str) -> Iterator[str]:
    """One float, or several where the table would not fit a page."""
    grid = table.grid
    name = "-".join(filter(None, (table.key.replace("_", "-"), table.reference)))
    for top in range(0, len(grid.cells), _ROWS_PER_PAGE):
        for left in range(0, len(grid.titles), _COLUMNS_PER_PAGE):
            down, across = slice(top, top + _ROWS_PER_PAGE), slice(left, left + _COLUMNS_PER_PAGE)
            cells = [row[across] for row in grid.cells[down]]
            piece = Grid(grid.label_titles, grid.titles[across], grid.labels[down], cells)
            caption = f"{table.caption}{', continued' if top or left else ''}. {source}."
            label = "" if top or left else f"\\label{{tab:{name}}}"
            footnotes = Footnotes()
            tabular = _tabular(piece, footnotes)
            notes = (f"$^{{{footnotes.mark(text)}}}${escaped(text)}." for text in footnotes.texts)
            note = " ".join([escaped(table.note), *notes])
            yield (
                f"\\begin{{table}}[htbp]\n\\centering\\small\n"
                f"\\caption{{{escaped(caption)}}}{label}\n"
                f"{_SHRUNK_IF_TOO_WIDE}{{%\n{tabular}}}\\par\\smallskip\n"
                f"\\parbox{{\\linewidth}}{{\\footnotesize {note}}}\n"
                "\\end{table}\n"
            )


def _tabular(grid: Grid, footnotes: Footnotes) -> str:
    header = " & ".join(map(escaped, [*grid.label_titles, *grid.titles]))
    rows = [
        " & ".join([*map(escaped, labels), *(_cell(cell, footnotes) for cell in cells)]) + r" \\"
        for labels, cells in zip(grid.labels, grid.cells, strict=True)
    ]
    alignment = "l" * len(grid.label_titles) + "r" * len(grid.titles)
    top = [f"\\begin{{tabular}}{{{alignment}}}", r"\toprule", header + r" \\", r"\midrule"]
    return "\n".join([*top, *rows, r"\bottomrule", r"\end{tabular}"])


def _cell(entry: Entry | None, footnotes: Footnotes) -> str:
    if entry is None:
        return ""
    if isinstance(entry.value, Undefined):
        return f"undefined$^{{{footnotes.mark(entry.text)}}}$"
    text = escaped(entry.text)
    if entry.interval_text:
        text += f" {{\\footnotesize[{entry.interval_text[1:-1]}]}}"
    mark = f"$^{{{footnotes.mark(entry.caveat)}}}$" if entry.caveat else ""
    return text.replace("-", "$-$") + mark
