"""What a URL of the explorer chooses, checked against the data, with defaults filled in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from vvb_core.analysis.base import Analysis, Pool
from vvb_core.analysis.evaluated import JudgedAnalysis, analyze
from vvb_core.analysis.findings import headline_contrasts
from vvb_core.analysis.published import published_analysis
from vvb_core.analysis.query import Parameters, Query
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.analysis.sources import judge_in_focus, linked_judges
from vvb_core.benchmark.conditions import Condition
from vvb_core.benchmark.contrasts import Contrast
from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError
from vvb_core.judges import judges_revision
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.workspace import Workspace


class NothingToShowError(InputError):
    """The choices are sound, but the data cannot give this view. The message says what would."""


@dataclass(frozen=True, kw_only=True)
class Choices:
    analysis: Analysis
    systems: list[str]
    judge: Judge
    """For a view of one judge at a time."""
    asked_conditions: tuple[Condition, ...] = ()
    asked_contrasts: tuple[Contrast, ...] = ()
    asked_systems: tuple[str, ...] = ()
    overlay: bool = False
    hidden: frozenset[str] = frozenset()
    """Entries of the legend. Unlike leaving out a system, hiding one changes no figure."""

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
                "cue or prompt variant alone. Have the same scenarios judged under another."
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
    def judged(self) -> JudgedAnalysis:
        if not isinstance(self.analysis, JudgedAnalysis):
            raise NothingToShowError(
                "The published results are counts, without each verifier's votes or scenarios. "
                "Choose an evaluation, or import the authors' votes.json.gz."
            )
        return self.analysis

    @property
    def voted_by_three(self) -> JudgedAnalysis:
        panels = self.judged.panels.values()
        if not panels:
            titles = " or ".join(each.title for each in self.analysis.judges)
            raise NothingToShowError(
                f"This view is about the verifiers of an evaluation, and none stand behind "
                f"{titles}. Choose an evaluation. The Agreement page compares a study's reviewers."
            )
        if all(len(each.verifiers) == 1 for each in panels):
            raise NothingToShowError(
                "This evaluation has one verifier, so every vote rule gives the same scores and "
                "nobody can dissent. Evaluate with three verifiers to compare them."
            )
        return self.judged


def read_choices(workspace: Workspace, query: Query, *, for_audience: bool = False) -> Choices:
    parameters = Parameters(query)
    analysis = chosen_analysis(workspace, query, for_audience=for_audience)
    asked = parameters.values("system") or analysis.main_systems or None
    systems = list(analysis.pool(asked))
    contrasts = _linkable_contrasts(analysis, systems)
    analysis.pool(systems, parameters.conditions())  # Refuses a condition that they do not share.
    return Choices(
        analysis=analysis,
        systems=systems,
        judge=judge_in_focus(analysis.judges, query),
        asked_conditions=parameters.conditions(),
        asked_contrasts=tuple(contrasts[key] for key in parameters.choices("contrast", contrasts)),
        asked_systems=parameters.values("system"),
        hidden=frozenset(parameters.values("hide")),
        overlay=parameters.flag("overlay") and analysis.source.kind != "published",
    )


def _linkable_contrasts(analysis: Analysis, systems: Sequence[str]) -> dict[str, Contrast]:
    """By key. A link keeps the direction that it was saved with, if the baseline changes later."""
    contrasts = analysis.contrasts(systems)
    if analysis.source.kind != "published":
        contrasts += [Contrast(e.target, e.baseline) for e in contrasts if e.factor == "cue"]
    return {each.key: each for each in contrasts}


def changed_query(workspace: Workspace, query: Query, changes: Query) -> Query:
    """The query after one control changed, without the choices that the change ruled out."""
    changed = {**query, **changes}
    if changes.keys() & {"retired", "same_images"}:
        systems = chosen_analysis(workspace, changed).systems
        changed["system"] = [key for key in Parameters(changed).values("system") if key in systems]
    if changes.keys() & {"system", "retired", "same_images"}:
        choices = read_choices(workspace, {**changed, "condition": (), "contrast": ()})
        possible = {
            "condition": {each.key for each in choices.analysis.shared_conditions(choices.systems)},
            "contrast": set(_linkable_contrasts(choices.analysis, choices.systems)),
        }
        for name, keys in possible.items():
            changed[name] = [key for key in Parameters(changed).values(name) if key in keys]
    return {name: value for name, value in changed.items() if value}


def chosen_analysis(workspace: Workspace, query: Query, *, for_audience: bool = False) -> Analysis:
    """The query's judges, else the default's; the published results if asked, or if there is none.

    For an audience, the images of open studies are in no total.
    """
    parameters = Parameters(query)
    judges = [] if parameters.flag("published") else linked_judges(workspace, query)
    if not judges:
        return published_analysis()
    hidden: frozenset[str] = frozenset()
    if for_audience:
        from vvb_core.analysis.audience import hidden_samples

        hidden = hidden_samples(workspace)
    return _analyze(
        workspace,
        tuple(each.name for each in judges),
        include_retired=parameters.flag("retired"),
        same_images=parameters.flag("same_images") and len(judges) > 1,
        hidden=hidden,
        state=(judges_revision(workspace), retired_scenarios(workspace)),
    )


@cached_by_revision
def _analyze(
    workspace: Workspace,
    judges: tuple[str, ...],
    *,
    include_retired: bool,
    same_images: bool,
    hidden: frozenset[str],
    state: object,
) -> JudgedAnalysis:
    """`state` is for the cache's key: what can change the scores without a new revision."""
    return analyze(
        workspace,
        judges=judges,
        include_retired=include_retired,
        same_images=same_images,
        hidden=hidden,
    )
