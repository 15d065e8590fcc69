"""Drafting a study that may be focused on any two of the workspace's judges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from vvb_core.benchmark.judges import Judge
from vvb_core.errors import InputError, some_of
from vvb_core.judges import choose_judges, list_judges, read_decisions
from vvb_core.store.workspace import Workspace
from vvb_core.studies.design import Design
from vvb_core.studies.draft import Draft
from vvb_core.studies.drafting import draft_study
from vvb_core.studies.population import Differences


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Two judges, where they differ, and what a study that compares them shows."""

    judges: tuple[Judge, Judge]
    differences: Differences = field(repr=False)
    decided: Mapping[str, int] = field(repr=False)
    """For the same samples, the orientations that both judges decided, as bits."""
    evaluation: str | None
    direct: bool


def compare_judges(
    workspace: Workspace,
    names: Sequence[str] = (),
    evaluation: str | None = None,
    *,
    direct: bool = False,
) -> Comparison:
    """The two judges named, or else the evaluation's two methods.

    Unless an evaluation is named, cards are shown only if both judges come from one: cards from
    one side alone would favour that side.
    """
    judges = choose_judges(workspace, names, None if names else evaluation)
    if len(judges) != 2:
        raise InputError(
            f"A focused study compares exactly two judges, not {len(judges)}. Name two of: "
            f"{some_of((each.name for each in list_judges(workspace)), 12)}."
        )
    first, second = judges
    if evaluation is None and first.evaluation == second.evaluation:
        evaluation = first.evaluation
    one = read_decisions(workspace, first)
    other = read_decisions(workspace, second).on(one.sample_ids)
    known = one.known & other.known
    differing = (one.supported ^ other.supported) & known
    shared = known != 0
    return Comparison(
        judges=(first, second),
        differences=dict(zip(one.sample_ids[shared], differing[shared].tolist(), strict=True)),
        decided=dict(zip(one.sample_ids[shared], known[shared].tolist(), strict=True)),
        evaluation=evaluation,
        direct=direct or evaluation is None,
    )


def draft_comparison(
    workspace: Workspace,
    design: Design,
    comparison: Comparison,
    *,
    focused: bool = True,
    usual_size: bool = False,
) -> Draft:
    """A study of images that both judges decided."""
    names = tuple(each.name for each in comparison.judges)
    return draft_study(
        workspace,
        msgspec.structs.replace(design, focus=names if focused else ()),
        comparison.evaluation,
        direct=comparison.direct,
        usual_size=usual_size,
        differences=comparison.differences,
    )
