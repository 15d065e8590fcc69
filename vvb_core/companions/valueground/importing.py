"""Importing questions, pairs and gold labels, from files that are recognised by their columns."""

from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse
from pathlib import Path

from vvb_core.companions.importing import Import, Paths, Source, importing, looks_like_a_table
from vvb_core.companions.storing import store, stored
from vvb_core.companions.valueground.countries import is_listed
from vvb_core.companions.valueground.rows import Gold, Pair, Question, new_pair
from vvb_core.companions.valueground.survey import COUNTRY_COLUMN, WEIGHT_COLUMN, Survey
from vvb_core.companions.valueground.tables import (
    GOLD_COLUMNS,
    QUESTION_COLUMNS,
    QuestionEntry,
    read_gold,
    read_questions,
)
from vvb_core.errors import InputError, some_of
from vvb_core.formats.tables import Table, table_pieces
from vvb_core.importing.images import CheckedFile, check_files
from vvb_core.importing.summary import ImportSummary
from vvb_core.progress import Progress, no_progress
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

_EXPECTED = (*QUESTION_COLUMNS, *GOLD_COLUMNS, COUNTRY_COLUMN, WEIGHT_COLUMN)
_ACCEPTED = (
    f"A table of questions has {', '.join(QUESTION_COLUMNS)}; one of gold labels has "
    f"{', '.join(GOLD_COLUMNS)}; a survey file has {COUNTRY_COLUMN}."
)


def import_valueground(
    workspace: Workspace,
    paths: Paths,
    *,
    link: bool = False,
    simulated: bool = False,
    unweighted: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ImportSummary:
    """Import everything in `paths`, or raise InputError and change nothing."""
    with importing(paths, link=link, progress=progress) as job:
        reading = _Reading(job, simulated=simulated, unweighted=unweighted)
        for source in job.sources:
            reading.read(source)
        questions = [entry.question for entry in reading.entries]
        with workspace.results.read() as connection:
            known = [*stored(connection, Question), *questions]
        gold = reading.gold_for(known, progress)
        pairs, images, job.unreadable = _pairs(workspace, reading.entries, progress)
        rows, linked = [*questions, *pairs, *gold], job.linked(images)
        changes = store(workspace, rows, images, linked=linked, dry_run=dry_run, progress=progress)
    return job.summary(changes)


class _Reading:
    """Surveys are read last, since only the columns of known questions are counted."""

    def __init__(self, job: Import, *, simulated: bool, unweighted: bool) -> None:
        self._job, self._simulated, self._unweighted = job, simulated, unweighted
        self._gold: list[Gold] = []
        self._surveys: list[Iterator[Table]] = []
        self.entries: list[QuestionEntry] = []

    def read(self, source: Source) -> None:
        if source.is_one_file:
            if fault := self._read_table(source.given):
                raise InputError(f"{fault} {_ACCEPTED}")
            return
        faults = [self._read_table(file) for file in source.files if looks_like_a_table(file)]
        if all(faults):
            name = source.given.name
            raise InputError(f"{name} holds no table that can be imported. {_ACCEPTED}")
        for fault in filter(None, faults):
            self._job.notify(f"{fault} It was passed over.")

    def gold_for(self, questions: Iterable[Question], progress: Progress) -> list[Gold]:
        by_id: dict[str, Question] = {}
        for question in questions:
            if question.code_a is not None or question.question_id not in by_id:
                by_id[question.question_id] = question
        gold = list(self._gold)
        for pieces in self._surveys:
            gold += self._survey_gold(pieces, by_id.values(), progress)
        if strangers := sorted({each.question_id for each in gold} - by_id.keys()):
            self._job.notify(f"Gold labels wait for their questions: {some_of(strangers)}.")
        if unlisted := sorted(filterfalse(is_listed, {each.country for each in gold})):
            self._job.notify(
                f"Not in the list of countries: {some_of(unlisted)}. Models will be told each as "
                "it is written, so check that it is a country's name."
            )
        return gold

    def _read_table(self, path: Path) -> str | None:
        """A sentence, if the table is none of ours."""
        pieces = table_pieces(path, self._job.notify, _EXPECTED)
        head = next(pieces)
        tables = chain([head], pieces)
        if not head.rows:
            return f"{path.name} has a header and no rows."
        if head.find(COUNTRY_COLUMN) is not None:
            self._surveys.append(tables)
        elif head.find("label") is not None and head.find("country") is not None:
            gold = [it for table in tables for it in read_gold(table, simulated=self._simulated)]
            self._gold += gold
            self._job.recognised.append(f"{path.name}: {counted(len(gold), 'gold label')}")
        elif head.find("option_a", "option_b", "question") is not None:
            entries = [
                entry
                for table in tables
                for entry in read_questions(table, path.parent, simulated=self._simulated)
            ]
            self.entries += entries
            pictured = sum(entry.images is not None for entry in entries)
            self._job.recognised.append(
                f"{path.name}: {counted(len(entries), 'question')}, {pictured:,} with images"
            )
        else:
            return f"{path.name} has the columns {some_of(head.header, 12)}."
        return None

    def _survey_gold(
        self, pieces: Iterator[Table], questions: Iterable[Question], progress: Progress
    ) -> Iterator[Gold]:
        survey = None
        for piece in pieces:
            survey = survey or Survey(
                piece, questions, self._job.notify, unweighted=self._unweighted
            )
            survey.add(piece)
            progress(f"Reading {piece.name}: {counted(survey.respondents, 'respondent')}", 0, 1)
        assert survey
        self._job.recognised.append(f"{piece.name}: {counted(survey.respondents, 'respondent')}")
        return survey.gold(simulated=self._simulated)


def _pairs(
    workspace: Workspace, entries: Iterable[QuestionEntry], progress: Progress
) -> tuple[list[Pair], list[CheckedFile], list[str]]:
    """A question whose images cannot be read is imported without its pair."""
    pictured = [(question, paths) for question, paths in entries if paths]
    files = [(question.origin, path) for question, paths in pictured for path in paths]
    checked = check_files(files, progress, workspace)
    pairs: dict[str, Pair] = {}
    images = []
    for (question, _), a, b in zip(pictured, checked[::2], checked[1::2], strict=True):
        if isinstance(a, str) or isinstance(b, str):
            continue
        origin, question_id = question.origin, question.question_id
        if a.sha256 == b.sha256:
            raise InputError(f"{origin}: image_a and image_b are the same picture. Correct one.")
        pair = new_pair(origin, question_id, a.sha256, b.sha256, simulated=bool(question.simulated))
        if (first := pairs.setdefault(question_id, pair)).pair_id != pair.pair_id:
            raise InputError(
                f"{origin}: question {question_id} has other images in {first.origin}. "
                "Keep one pair for each question."
            )
        images += [a, b]
    return list(pairs.values()), images, [why for why in checked if isinstance(why, str)]
