"""The rows behind the report, as CSV files."""

from collections.abc import Iterator, Sequence
from functools import partial

from vvb_core.companions.report import listing
from vvb_core.companions.valueground.scoring import Results
from vvb_core.reports.files import ReportFile

_PLACE = ("question_id", "country", "pair_id", "option_order")
_ANSWER = ("model", "setting", *_PLACE, "outcome", "choice")
_REVERSAL = ("kind", "expected", "text_choice", "visual_choice", "text_reply", "visual_reply")
_GOLD = ("question_id", "country", "label", "half_label", "mean", "margin", "n")
_QUESTION = ("question_id", "question", "option_a", "option_b", "code_a", "code_b")
_PAIR = ("pair_id", "image_a_sha256", "image_b_sha256")

_Rows = Iterator[Sequence[object]]


def listings(results: Results) -> list[ReportFile]:
    return [
        listing(name, title, header, partial(rows, results), results.simulated)
        for name, title, header, rows in (
            ("answers", "Every answer", (*_ANSWER, "expected", "correct", "reply"), _answers),
            ("reversed_answers", "Every reversal", ("model", *_PLACE, *_REVERSAL), _reversals),
            ("gold", "Every gold label", _GOLD, _gold),
            ("pairs", "The pairs in use", (*_QUESTION, *_PAIR), _pairs),
        )
    ]


def _answers(results: Results) -> _Rows:
    for each in results.scored:
        answer, correct = each.answer, each.correct if each.replied else None
        yield (*(getattr(answer, name) for name in _ANSWER), each.expected, correct, answer.reply)


def _reversals(results: Results) -> _Rows:
    for each in results.matches:
        if each.reversed:
            text, visual = each.text.answer, each.visual.answer
            yield (
                *(each.model, *(getattr(visual, name) for name in _PLACE)),
                *(each.kind, each.text.expected),
                *(text.choice, visual.choice, text.reply, visual.reply),
            )


def _gold(results: Results) -> _Rows:
    return ([getattr(each, name) for name in _GOLD] for each in results.gold)


def _pairs(results: Results) -> _Rows:
    for each in results.pairs:
        asked = (getattr(each.question, name) for name in _QUESTION)
        yield (*asked, each.pair.pair_id, each.pair.image_a, each.pair.image_b)
