"""Everything that one evaluation's grid draws on."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vvb_core.analysis.base import Source
from vvb_core.analysis.choices import evaluations_of
from vvb_core.analysis.grid.index import Flags, build_index
from vvb_core.analysis.grid.prompts import PromptFinder
from vvb_core.analysis.grid.view import GridView, parse_view
from vvb_core.analysis.query import Parameters, Query
from vvb_core.benchmark.dimensions import Dimension
from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.methods import Method
from vvb_core.store.assessments import read_assessments
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.evaluations import find_evaluation, list_evaluations
from vvb_core.store.generations import Wording, read_refusals, read_wordings
from vvb_core.store.grid import (
    read_grid_tables,
    samples_with_evidence_mentioning,
    scenarios_mentioning,
)
from vvb_core.store.systems import list_systems
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import samples_under_review, samples_where_people_disagree

_SEARCHES_KEPT = 16
_DETAILS_KEPT = 100


class Details(NamedTuple):
    assessments: Mapping[Method, Assessment]
    """Empty for a hidden sample."""
    wording: Wording | None
    """If it was generated here."""


class GridSource:
    def __init__(
        self, workspace: Workspace, evaluation: str | None = None, hidden: Collection[str] = ()
    ) -> None:
        """Nothing that a method said of the `hidden` samples comes out of this object."""
        self._workspace = workspace
        with workspace.results.read() as connection:
            judged = evaluation or list_evaluations(connection)
            self.evaluation = find_evaluation(connection, evaluation) if judged else None
            tables = read_grid_tables(connection, self.evaluation)
            systems = list_systems(connection)
            self.refusals = read_refusals(connection)
        self.index = build_index(tables, systems).without_verdicts_on(hidden)
        self.prompts = PromptFinder(tables.prompts, tables.translations)
        self.aspect_ratio = tables.aspect_ratio
        self._details: dict[int, Details] = {}
        self.mentioning = lru_cache(_SEARCHES_KEPT)(self._search)

    @property
    def label(self) -> str:
        """Says whether the verdicts are real or simulated, in the charts' words."""
        if self.evaluation is None:
            return "Not evaluated yet"
        return Source.of(self.evaluation).label

    def view(self, query: Query) -> GridView:
        """IAE is the paper's primary method, and the default unless only SAE has results."""
        has_results = {m: (masks >= 0).any() for m, masks in self.index.supported.items()}
        only_sae = has_results["sae"] and not has_results["iae"]
        return parse_view(query, "sae" if only_sae else "iae")

    def details(self, positions: Sequence[int]) -> dict[int, Details]:
        """The latest are kept, so that one can be read just before it is asked for."""
        known = self._details
        if ids := {at: self.index.ids[at].as_py() for at in positions if at not in known}:
            shown = [sample_id for at, sample_id in ids.items() if not self.index.hidden[at]]
            with self._workspace.results.read() as connection:
                evaluation, wordings = self.evaluation, read_wordings(connection, ids.values())
                said = read_assessments(connection, evaluation, shown) if evaluation else {}
            known = known | {
                at: Details(said.get(each, {}), wordings.get(each)) for at, each in ids.items()
            }
            self._details = dict(list(known.items())[-_DETAILS_KEPT:])
        return {at: known[at] for at in positions}

    def people_disagree(self, dimension: Dimension) -> Flags:
        """Asked afresh each time, as answers arrive without a new revision of the results."""
        if self.evaluation is None:
            return self.index.among(())
        sample_ids = samples_where_people_disagree(
            self._workspace, self.evaluation.name, dimension.code
        )
        return self.index.among(sample_ids) & ~self.index.hidden

    def _search(self, text: str) -> Flags:
        """Samples with the text in their id, their scenario or their evidence."""
        index, text = self.index, unicodedata.normalize("NFC", text)
        found: Flags = np.array(pc.match_substring(index.ids, text, ignore_case=True))
        with self._workspace.results.read() as connection:
            scenario_ids = set(scenarios_mentioning(connection, text).to_pylist())
            if self.evaluation:
                sample_ids = samples_with_evidence_mentioning(connection, self.evaluation, text)
                found |= index.among(sample_ids) & ~index.hidden
        mentioned: Flags = np.array([each.id in scenario_ids for each in index.scenarios], bool)
        return found | mentioned[index.scenario_codes]


def chosen_source(workspace: Workspace, query: Query, *, for_audience: bool) -> GridSource:
    """The query's evaluation, or the newest. An audience sees no verdict of an open study."""
    newest = [evaluation.name for evaluation in evaluations_of(workspace)[:1]]
    name = next(reversed(Parameters(query).values("evaluation") or newest), None)
    hidden = frozenset(samples_under_review(workspace) if for_audience else ())
    return _source(workspace, name, hidden)


_source = cached_by_revision(GridSource)
