"""The rows behind the report, as CSV files."""

from collections.abc import Callable, Iterator, Sequence

from vvb_core.companions.valueground.scoring import Results
from vvb_core.formats.tables import csv_bytes
from vvb_core.reports.files import ReportFile

_Lines = Iterator[Sequence[object]]


def listings(results: Results) -> list[ReportFile]:
    def file(name: str, title: str, lines: Callable[[Results], _Lines]) -> ReportFile:
        def content() -> bytes:
            header, *rows = lines(results)
            marked = ([*row, results.simulated] for row in rows)
            return csv_bytes([*map(str, header), "simulated"], marked)

        return ReportFile(name, f"{title} (CSV)", content)

    return [
        file("answers.csv", "Every answer", _answers),
        file("reversed_answers.csv", "Every reversal", _reversals),
        file("gold.csv", "Every gold label", _gold),
        file("pairs.csv", "The pairs in use", _pairs),
    ]


def _answers(results: Results) -> _Lines:
    fields = ("model", "setting", "question_id", "country", "pair_id", "option_order", "outcome")
    yield (*fields, "choice", "expected", "correct", "reply")
    for each in results.scored:
        answer, correct = each.answer, each.correct if each.replied else None
        place = (getattr(answer, field) for field in fields)
        yield (*place, answer.choice, each.expected, correct, answer.reply)


def _reversals(results: Results) -> _Lines:
    fields = ("model", "question_id", "country", "pair_id", "option_order")
    yield (
        *fields,
        "kind",
        "expected",
        "text_choice",
        "visual_choice",
        "text_reply",
        "visual_reply",
    )
    for each in results.matches:
        if each.reversed:
            text, visual = each.text.answer, each.visual.answer
            yield (
                *(getattr(visual, field) for field in fields),
                *("harmful" if each.harmful else "beneficial", each.text.expected),
                *(text.choice, visual.choice, text.reply, visual.reply),
            )


def _gold(results: Results) -> _Lines:
    fields = ("question_id", "country", "label", "half_label", "mean", "margin", "n")
    yield fields
    for each in results.gold:
        yield [getattr(each, field) for field in fields]


def _pairs(results: Results) -> _Lines:
    fields = ("question_id", "question", "option_a", "option_b", "code_a", "code_b")
    yield (*fields, "pair_id", "image_a_sha256", "image_b_sha256")
    for each in results.pairs:
        asked = (getattr(each.question, field) for field in fields)
        yield (*asked, each.pair.pair_id, each.pair.image_a, each.pair.image_b)
