"""What a URL of the explorer chooses, checked against the data, with defaults filled in."""

from dataclasses import dataclass
from functools import cached_property

from vvb_core.analysis.base import Analysis, Pool
from vvb_core.analysis.evaluated import EvaluationAnalysis, analyze
from vvb_core.analysis.findings import headline_contrasts
from vvb_core.analysis.published import published_analysis
from vvb_core.analysis.query import Parameters, Query
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.methods import Method
from vvb_core.errors import InputError
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.evaluations import Evaluation, list_evaluations
from vvb_core.store.workspace import Workspace


class NothingToShowError(InputError):
    """The choices are sound, but the data cannot give this view. The message says what would."""


@dataclass(frozen=True)
class Choices:
    analysis: Analysis
    systems: list[str]
    method: Method
    asked_conditions: tuple[Condition, ...] = ()
    asked_contrasts: tuple[Contrast, ...] = ()
    asked_systems: tuple[str, ...] = ()
    overlay: bool = False

    @cached_property
    def pool(self) -> Pool:
        return self.analysis.pool(self.systems, self.asked_conditions)

    @property
    def wider_pool(self) -> Pool | None:
        """The systems with the most conditions, on all of those: the paper's 14 beside its six."""
        shared = self.analysis.shared_conditions(self.systems)
        own = {system: self.analysis.conditions_of(system) for system in self.systems}
        widest = max(own.values(), key=len)
        if self.asked_conditions or not shared or widest == shared:
            return None
        return {system: widest for system in own if own[system] == widest}

    @property
    def comparable_pool(self) -> Pool:
        if len(self.systems) < 2:
            raise NothingToShowError("A distance needs two systems. Choose or import another.")
        if not self.analysis.shared_conditions(self.systems):
            raise NothingToShowError(
                "These systems share no condition, so a distance would mix up the generator and "
                "the prompt. Choose systems that share one."
            )
        return self.pool

    @property
    def contrasts(self) -> list[Contrast]:
        contrasts = list(self.asked_contrasts) or headline_contrasts(self.analysis, self.systems)
        if not contrasts:
            raise NothingToShowError(
                "No chosen system has two conditions that differ in the language alone, or in the "
                "cue alone. Evaluate the same scenarios under another language or cue."
            )
        return contrasts

    @property
    def contrast(self) -> Contrast:
        return self.contrasts[0]

    @property
    def refined_systems(self) -> list[str]:
        refined = {row.system for row in self.analysis.refinements()}
        if not refined.intersection(self.systems):
            raise NothingToShowError(
                "No chosen system refines another that shares a condition with it. Declare a pair "
                "with Edit systems, or with `vvb systems set ID --refines BARE`."
            )
        return [system for system in self.systems if system in refined]

    @property
    def voted(self) -> EvaluationAnalysis:
        if not isinstance(self.analysis, EvaluationAnalysis):
            raise NothingToShowError(
                "The published results are counts, without each verifier's votes. Choose an "
                "evaluation, or import the authors' votes.json.gz."
            )
        return self.analysis

    @property
    def voted_by_three(self) -> EvaluationAnalysis:
        if len(self.voted.evaluation.verifiers) == 1:
            raise NothingToShowError(
                "This evaluation has one verifier, so every vote rule gives the same scores and "
                "nobody can dissent. Evaluate with three verifiers to compare them."
            )
        return self.voted


def read_choices(workspace: Workspace, query: Query) -> Choices:
    parameters = Parameters(query)
    analysis = chosen_analysis(workspace, query)
    asked = parameters.values("system") or analysis.main_systems or None
    systems = list(analysis.pool(asked))
    contrasts = {each.key: each for each in analysis.contrasts(systems)}
    analysis.pool(systems, parameters.conditions())  # Refuses a condition that they do not share.
    return Choices(
        analysis,
        systems,
        parameters.choice("method", analysis.methods) or analysis.methods[-1],
        asked_conditions=parameters.conditions(),
        asked_contrasts=tuple(contrasts[key] for key in parameters.choices("contrast", contrasts)),
        asked_systems=parameters.values("system"),
        overlay=parameters.flag("overlay") and analysis.source.kind != "published",
    )


def source_query(evaluation: str | None) -> dict[str, str]:
    """Names an evaluation or, with None, the published results."""
    return {"evaluation": evaluation} if evaluation else {"published": "1"}


def changed_query(workspace: Workspace, query: Query, changes: Query) -> Query:
    """The query after one control changed, without the choices that the change ruled out."""
    if "evaluation" in changes or "published" in changes:
        query = {"chart": query.get("chart", ())}
    changed = {**query, **changes}
    if "system" in changes:
        choices = read_choices(workspace, {**changed, "condition": (), "contrast": ()})
        possible = {
            "condition": {each.key for each in choices.analysis.shared_conditions(choices.systems)},
            "contrast": {each.key for each in choices.analysis.contrasts(choices.systems)},
        }
        for name, keys in possible.items():
            changed[name] = [key for key in Parameters(changed).values(name) if key in keys]
    return {name: value for name, value in changed.items() if value}


def chosen_analysis(workspace: Workspace, query: Query) -> Analysis:
    """The published results, the named evaluation or the newest; with none, the published."""
    parameters = Parameters(query)
    name = next(reversed(parameters.values("evaluation")), None)
    if parameters.flag("published") or not (name or evaluations_of(workspace)):
        return published_analysis()
    name = name or evaluations_of(workspace)[0].name
    return _analyze(workspace, name, retired_scenarios(workspace))


@cached_by_revision
def _analyze(workspace: Workspace, name: str, retired: frozenset[str]) -> EvaluationAnalysis:
    """`retired` is for the cache's key: a removal changes the caveats, but not the revision."""
    return analyze(workspace, name)


@cached_by_revision
def evaluations_of(workspace: Workspace) -> list[Evaluation]:
    with workspace.results.read() as connection:
        return list_evaluations(connection)
