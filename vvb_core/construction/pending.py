"""Which questions have no scenario yet, and the id that each will get."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.construction.sentences import checked_sentence, free_ids
from vvb_core.errors import InputError
from vvb_core.formats.questions import Question, read_questions
from vvb_core.formats.scenarios import question_provenance, require_id
from vvb_core.formats.text import Notify
from vvb_core.store.changes import Changes
from vvb_core.store.results import Connection
from vvb_core.store.rows import ScenarioRow
from vvb_core.store.scenarios import Scenario, read_scenarios, scenario_ids
from vvb_core.store.workspace import Workspace

_MAX_NAME_CHARACTERS = 40
_Mark = tuple[str | None, ...]


@dataclass(frozen=True)
class Pending:
    scenario_id: str
    source: Question

    def row(self, concept: str, sentence: str, written_by: str | None) -> ScenarioRow:
        source = self.source
        return ScenarioRow(
            origin=source.origin,
            scenario_id=self.scenario_id,
            sentence=sentence,
            source_dimension=source.dimension,
            in_evaluation_set=False,
            domain=source.domain or None,
            concept=concept or None,
            provenance=_provenance(source),
            written_by=written_by,
        )


class Questions:
    """They are known by their content, so a file can grow or be reordered between runs."""

    def __init__(self, paths: Sequence[Path], name: str, notify: Notify) -> None:
        self.name = require_id(name, "--name")
        if len(self.name) > _MAX_NAME_CHARACTERS:
            raise InputError(f"--name is over {_MAX_NAME_CHARACTERS} characters. Shorten it.")
        self.all = [
            replace(each, sentence=checked_sentence(each.sentence, f"{each.origin}: the scenario"))
            if each.sentence
            else each
            for each in read_questions(paths, notify)
        ]

    def pending(self, connection: Connection) -> list[Pending]:
        """Each takes the lowest free number, which for an unchanged file is its row's."""
        built = defaultdict(list)
        for each in read_scenarios(connection).values():
            if each.id.startswith(f"{self.name}_") and not each.replaces:
                for mark in _marks_of(each):
                    built[mark].append(each.id)
        taken, matched = scenario_ids(connection), set()
        ids = {code: free_ids(self.name, code, taken) for code in DIMENSION_BY_CODE}
        found = []
        for question in self.all:
            if own := next((i for i in built[_mark(question)] if i not in matched), None):
                matched.add(own)
            else:
                found.append(Pending(next(ids[question.dimension]), question))
        return found


def add_scenarios(
    workspace: Workspace, paths: Sequence[Path], name: str, notify: Notify
) -> list[str]:
    """Finished sentences, which need no model. Gives the ids of those that were new."""
    questions = Questions(paths, name, notify)
    for each in questions.all:
        if not each.sentence:
            raise InputError(
                f"{each.origin} has no `scenario`. Write one, or let a model do it with "
                "`vvb scenarios build`."
            )
    with workspace.results.write() as connection, Changes() as changes:
        new = questions.pending(connection)
        changes.add(each.row(each.source.concept, each.source.sentence, None) for each in new)
        changes.apply(connection)
    return [each.scenario_id for each in new]


def _provenance(question: Question) -> str | None:
    return question_provenance(question.question, question.option_1, question.option_2)


def _mark(question: Question) -> _Mark:
    if question.sentence:
        return question.dimension, question.sentence
    domain, concept = question.domain or None, question.concept or None
    return question.dimension, domain, _provenance(question), concept


def _marks_of(scenario: Scenario) -> Iterator[_Mark]:
    """Of every row that it could have come from. A domain may have been filled in since."""
    yield scenario.source_dimension, scenario.sentence
    for domain in {scenario.domain, None}:
        for concept in {scenario.concept, None}:
            yield scenario.source_dimension, domain, scenario.provenance, concept
