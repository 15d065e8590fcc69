"""Everything that the grid of some judges draws on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vvb_core.analysis.audience import hidden_samples
from vvb_core.analysis.base import Source
from vvb_core.analysis.grid.index import build_index
from vvb_core.analysis.grid.prompts import PromptFinder
from vvb_core.analysis.grid.search import Searches
from vvb_core.analysis.grid.verdicts import UNRESOLVED, Flags, Numbers, Verdicts, votes_along
from vvb_core.analysis.grid.view import GridView, parse_view
from vvb_core.analysis.query import Parameters, Query
from vvb_core.analysis.retired import retired_scenarios
from vvb_core.analysis.sources import focus_key, judge_in_focus, judges_query, linked_judges
from vvb_core.analysis.verifiers import votes_by_verifier
from vvb_core.benchmark.dimensions import DIMENSIONS, Dimension
from vvb_core.benchmark.evidence import Assessment
from vvb_core.benchmark.judges import Judge, titles_of
from vvb_core.benchmark.methods import Method
from vvb_core.judges import judges_revision, read_decisions, read_reasons
from vvb_core.store.assessments import read_assessments
from vvb_core.store.decisions import Masks
from vvb_core.store.evaluations import find_evaluation
from vvb_core.store.generations import Wording, read_refusals, read_wordings
from vvb_core.store.grid import read_grid_tables, read_split_votes
from vvb_core.store.languages import read_cue_order
from vvb_core.store.systems import list_systems
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import samples_where_people_disagree

_SOURCES_KEPT = 3
_DETAILS_KEPT = 100


class Details(NamedTuple):
    """What is read only when a sample is opened. Of a hidden sample, only its wording."""

    assessments: Mapping[str, Mapping[Method, Assessment]]
    """By evaluation."""
    reasons: Mapping[str, Mapping[str, str]]
    """By judge, then by orientation."""
    wording: Wording | None
    """If it was generated here."""


class GridSource:
    def __init__(
        self,
        workspace: Workspace,
        judges: Sequence[Judge] | None = None,
        *,
        hidden: Collection[str] = (),
        retired: Collection[str] = (),
    ) -> None:
        """Nothing that a judge said of the `hidden` samples comes out of this object.

        With None for `judges` it takes the workspace's default ones.
        """
        self._workspace = workspace
        self.judges = list(linked_judges(workspace, {}) if judges is None else judges)
        self.titles = titles_of(self.judges)
        self.query = judges_query(workspace, self.judges)
        with workspace.results.read() as connection:
            names = dict.fromkeys(each.evaluation for each in self.judges if each.evaluation)
            self.evaluations = [find_evaluation(connection, name) for name in names]
            tables, systems = read_grid_tables(connection), list_systems(connection)
            self.refusals, cues = read_refusals(connection), read_cue_order(connection)
            splits = {
                each: read_split_votes(connection, each.evaluation, each.method)
                for each in self.judges
                if each.evaluation
            }
        ids = tables.samples["sample_id"]
        verdicts = {
            each.name: Verdicts.along(ids, read_decisions(workspace, each), splits.get(each))
            for each in self.judges
        }
        self.index = build_index(
            tables,
            verdicts,
            systems=systems,
            cues=cues,
            hidden=hidden,
            retired=retired,
        )
        self.prompts = PromptFinder(tables.prompts, tables.translations)
        self.aspect_ratio = tables.aspect_ratio
        self._details: dict[int, Details] = {}
        self._single_votes: dict[Judge, dict[str, Masks]] = {}
        writers = [*names, *(each.name for each in self.judges if each.method == "table")]
        self.searches = Searches(workspace, self.index, writers)

    @property
    def label(self) -> str:
        """Says whose decisions these are, and whether they are real or simulated."""
        return Source.of_judges(self.judges).label if self.judges else "Not judged yet"

    def view(self, query: Query) -> GridView:
        """What the query asks for. The judge and the dimension default to ones with decisions."""
        if not self.judges:
            return replace(parse_view(query), method="")
        judge = judge_in_focus(self.judges, query)
        view = replace(parse_view(query), method=focus_key(judge, self.judges))
        if Parameters(query).values("dimension"):
            return view
        known = int(np.bitwise_or.reduce(self.index.verdicts[judge.name].known, initial=0))
        decided = (d for d in DIMENSIONS if all(known >> end.index & 1 for end in d.orientations))
        return replace(view, dimension=next(decided, view.dimension))

    def judge(self, view: GridView) -> Judge | None:
        """The one whose decisions the view counts and filters by."""
        return judge_in_focus(self.judges, {"method": view.method}) if self.judges else None

    def ends(self, view: GridView) -> Numbers:
        """Each sample's two bits, under the view's judge and on its dimension."""
        if judge := self.judge(view):
            return self.index.verdicts[judge.name].ends(view.dimension)
        return np.full(len(self.index), UNRESOLVED, np.int16)

    def details(self, positions: Sequence[int]) -> dict[int, Details]:
        """The latest are kept, so that one can be read just before it is asked for."""
        known = self._details
        if new := [at for at in positions if at not in known]:
            known = known | self._read_details(new)
            self._details = dict(list(known.items())[-_DETAILS_KEPT:])
        return {at: known[at] for at in positions}

    def single_votes(self, judge: Judge) -> dict[str, Masks]:
        """Each verifier's yes votes, read on first use. A hidden sample has none."""
        if judge not in self._single_votes:
            votes = votes_by_verifier(self._workspace, judge)
            along = votes_along(self.index.ids, *votes).items()
            self._single_votes[judge] = {name: yes * ~self.index.hidden for name, yes in along}
        return self._single_votes[judge]

    def people_disagree(self, dimension: Dimension) -> Flags:
        """Asked afresh each time, as answers arrive without a new revision of the results."""
        sample_ids = samples_where_people_disagree(self._workspace, dimension.code)
        return self.index.among(sample_ids) & ~self.index.hidden

    def _read_details(self, positions: Sequence[int]) -> dict[int, Details]:
        ids = {at: self.index.ids[at].as_py() for at in positions}
        shown = [sample_id for at, sample_id in ids.items() if not self.index.hidden[at]]
        with self._workspace.results.read() as connection:
            wordings = read_wordings(connection, ids.values())
            said = {e.name: read_assessments(connection, e, shown) for e in self.evaluations}
        reasons = {
            each.name: read_reasons(self._workspace, each, shown)
            for each in self.judges
            if not each.evaluation
        }
        return {
            at: Details(
                assessments={name: found.get(sample_id, {}) for name, found in said.items()},
                reasons={name: found.get(sample_id, {}) for name, found in reasons.items()},
                wording=wordings.get(sample_id),
            )
            for at, sample_id in ids.items()
        }


def chosen_source(workspace: Workspace, query: Query, *, for_audience: bool) -> GridSource:
    """The grid of the query's judges. An audience sees no verdict on an open study's images."""
    return _source(
        workspace,
        judges_revision(workspace),
        tuple(linked_judges(workspace, query)),
        hidden_samples(workspace) if for_audience else frozenset(),
        frozenset() if Parameters(query).flag("retired") else retired_scenarios(workspace),
    )


@lru_cache(_SOURCES_KEPT)
def _source(
    workspace: Workspace,
    revision: object,
    judges: tuple[Judge, ...],
    hidden: frozenset[str],
    retired: frozenset[str],
) -> GridSource:
    return GridSource(workspace, judges, hidden=hidden, retired=retired)
