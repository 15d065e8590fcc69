"""Gold labels from a World Values Survey file. Only totals by country and code are kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vvb_core.companions.valueground.countries import country_name
from vvb_core.companions.valueground.gold import typical_option
from vvb_core.companions.valueground.rows import Gold, Question
from vvb_core.errors import InputError, some_of
from vvb_core.formats.cells import NO_ANSWER, as_number, name_key, read_number
from vvb_core.formats.tables import Row, Table
from vvb_core.formats.text import Notify
from vvb_core.stats.undefined import Floats, Integers
from vvb_core.wording import counted

COUNTRY_COLUMN, WEIGHT_COLUMN = "B_COUNTRY_ALPHA", "W_WEIGHT"
_MISSING = -1


class _Scale(NamedTuple):
    question_id: str
    place: int
    code_a: int
    code_b: int


class _Codes(dict[str, int]):
    """Each spelling of a code is parsed once. Text that is no code raises KeyError."""

    def __missing__(self, text: str) -> int:
        number = _MISSING if name_key(text) in NO_ANSWER else as_number(text)
        if number is None or number % 1 or number >= 2**31:
            raise KeyError(text)
        self[text] = max(int(number), _MISSING)
        return self[text]


class Survey:
    """Totals, which grow as the file is read a piece at a time."""

    def __init__(
        self, head: Table, questions: Iterable[Question], notify: Notify, *, unweighted: bool
    ) -> None:
        self._name, self._notify = head.name, notify
        self._country = head.require(COUNTRY_COLUMN)
        self._weight = None if unweighted else head.find(WEIGHT_COLUMN)
        self._scales = _scales(head, questions, notify)
        if self._weight is None and not unweighted:
            raise InputError(
                f"{head.name} has no {WEIGHT_COLUMN} column, and gold labels rest on weighted "
                "answers. Add the column, or pass --unweighted to count every respondent alike."
            )
        ends = np.sort([(scale.code_a, scale.code_b) for scale in self._scales])
        self._lowest, self._highest = ends.T
        self._codes = _Codes()
        self._off_scale: dict[int, set[int]] = defaultdict(set)
        # For each country: weight and respondents x question x code.
        shape = (2, len(self._scales), ends.max() + 1)
        self._totals: dict[str, Floats] = defaultdict(lambda: np.zeros(shape))
        self.respondents = 0

    def add(self, piece: Table) -> None:
        self.respondents += len(piece.rows)
        codes = np.array([self._codes_of(piece, row) for row in piece.rows])
        on_scale = (self._lowest <= codes) & (codes <= self._highest)
        others = ~on_scale & (codes != _MISSING)
        for question, code in zip(
            others.nonzero()[1].tolist(), codes[others].tolist(), strict=True
        ):
            self._off_scale[question].add(code)
        for row, own, valid in zip(piece.rows, codes, on_scale, strict=True):
            weights, counts = self._totals[self._country_of(piece, row)]
            cells = valid.nonzero()[0], own[valid]
            weights[cells] += self._weight_of(piece, row)
            counts[cells] += 1

    def gold(self, *, simulated: bool) -> Iterator[Gold]:
        if off_scale := sorted(self._off_scale.items()):
            listed = (
                f"{self._scales[at].question_id} ({some_of(sorted(c))})" for at, c in off_scale
            )
            self._notify(
                f"{self._name}: codes outside code_a to code_b were left out for "
                f"{some_of(listed, 20)}. Check that they are not part of the scale."
            )
        for country, totals in self._totals.items():
            for scale, weights, counts in zip(self._scales, *totals.tolist(), strict=True):
                found = typical_option(dict(enumerate(weights)), scale.code_a, scale.code_b)
                yield Gold(
                    *(self._name, scale.question_id, country),
                    **found._asdict(),
                    n=int(sum(counts)),
                    simulated=simulated or None,
                )

    def _codes_of(self, piece: Table, row: Row) -> Integers:
        cells, codes = row.cells, self._codes
        try:
            return np.array([codes[cells[scale.place]] for scale in self._scales])
        except KeyError as error:
            [text] = error.args
            name = next(each.question_id for each in self._scales if cells[each.place] == text)
            raise InputError(
                f"{piece.where(row)}: {name} is {text!r:.60}, which is no answer code. "
                "Use the file with numeric codes, not one with labels."
            ) from None

    def _country_of(self, piece: Table, row: Row) -> str:
        if not row.cells[self._country]:
            raise InputError(
                f"{piece.where(row)}: {COUNTRY_COLUMN} is blank. Fill it in, or delete the row."
            )
        return country_name(row.cells[self._country])

    def _weight_of(self, piece: Table, row: Row) -> float:
        if self._weight is None:
            return 1
        where = f"{piece.where(row)}, {WEIGHT_COLUMN}"
        weight = read_number(row.cells[self._weight], where)
        if weight is None or weight < 0:
            raise InputError(f"{where}: give a weight of 0 or more, or delete the row.")
        return weight


def _scales(head: Table, questions: Iterable[Question], notify: Notify) -> list[_Scale]:
    scales, uncoded, absent = [], [], []
    for question in questions:
        place = head.find(question.question_id)
        if place is None:
            absent.append(question.question_id)
        elif question.code_a is None or question.code_b is None:
            uncoded.append(question.question_id)
        else:
            scales.append(_Scale(question.question_id, place, question.code_a, question.code_b))
    faults = []
    if absent:
        faults.append(f"It has no column for {some_of(absent)}.")
    if inverted := [f"{name}P" for name in absent if head.find(f"{name}P") is not None]:
        faults.append(
            f"It has {some_of(inverted)}, so it is the edition with inverted scales: use the "
            "usual edition, or give the questions these ids and the inverted codes."
        )
    if uncoded:
        faults.append(f"Give code_a and code_b for {some_of(uncoded)}.")
    if not scales:
        remedy = " ".join(faults) or "Import the table of questions first, or together with it."
        raise InputError(f"{head.name} gives no gold label. {remedy}")
    if faults:
        left_out = counted(len(absent) + len(uncoded), "question")
        notify(f"{head.name} gives no gold label for {left_out}. {' '.join(faults)}")
    return scales
