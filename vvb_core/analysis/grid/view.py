"""What the grid is asked to show, and how that is written in a URL."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from vvb_core.analysis.query import Parameters, Query
from vvb_core.benchmark.conditions import Condition, canonical_key
from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE, DIMENSIONS, STATES, Dimension, State
from vvb_core.errors import InputError

Axis = Literal["scenario", "system", "condition"]
AXES: tuple[Axis, ...] = get_args(Axis)

StateFilter = State | Literal["unresolved"]
STATE_FILTERS: tuple[StateFilter, ...] = (*STATES, "unresolved")

Pattern = Literal[
    "all_decided", "methods_disagree", "verifiers_split", "people_disagree", "flips", "changes"
]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
PAIR_PATTERNS: tuple[Pattern, ...] = ("flips", "changes")

OtherRule = Literal["any", "unanimous"]
OTHER_RULES: tuple[OtherRule, ...] = get_args(OtherRule)

MAX_COMPARED = 4
MAX_SEARCH_CHARACTERS = 200


@dataclass(frozen=True)
class GridView:
    method: str = ""
    """The judge whose decisions are counted and filtered by, as `focus_key` names it."""
    dimension: Dimension = DIMENSIONS[0]
    systems: tuple[str, ...] = ()
    scenarios: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    """Pooled; or, where two are compared, the baseline and then the target."""
    languages: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    written_for: tuple[str, ...] = ()
    not_written_for: tuple[str, ...] = ()
    """Both hold dimensions' codes, and choose scenarios by the one that they were written for."""
    paired: bool = False
    retired: bool = False
    """Whether removed and replaced scenarios are shown too."""
    same_images: bool = False
    """Whether only the samples that every judge was given are counted."""
    states: tuple[StateFilter, ...] = ()
    only: tuple[Pattern, ...] = ()
    differs_under: OtherRule | None = None
    """Keeps the samples to which this vote rule gives another state than the majority does."""
    outvoted: str = ""
    """Keeps the samples on which this verifier was outvoted, on the view's dimension."""
    lone_yes: str = ""
    lone_no: str = ""
    """Each keeps the samples on which this verifier alone said so, on any dimension."""
    search: str = ""
    rows: Axis | None = None
    columns: Axis | None = None
    page: int | None = None
    samples: tuple[str, ...] = ()
    """Opened over the grid: one with its evidence, or several side by side."""

    @property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        """Blocks, rows and columns."""
        usual: list[Axis] = ["condition", "system", "scenario"]
        if len(self.systems) == 1:
            usual = ["condition", "scenario", "system"]
        columns = self.columns or next(axis for axis in usual if axis != self.rows)
        rows = self.rows or next(axis for axis in usual[1:] if axis != columns)
        return next(axis for axis in usual if axis not in (rows, columns)), rows, columns

    @property
    def has_two_conditions(self) -> bool:
        return len(self.conditions) == 2

    @property
    def verifier_filters(self) -> dict[str, str]:
        """The filters on single votes that are in use, by field."""
        filters = {
            "differs_under": self.differs_under,
            "outvoted": self.outvoted,
            "lone_yes": self.lone_yes,
            "lone_no": self.lone_no,
        }
        return {field: value for field, value in filters.items() if value}

    def without_impossible_choices(self) -> "GridView":
        """After one control changed: let go of what that ruled out."""
        if self.has_two_conditions:
            return self
        only = tuple(each for each in self.only if each not in PAIR_PATTERNS)
        return replace(self, paired=False, only=only)

    def parameters(self) -> dict[str, list[str]]:
        written: dict[str, Sequence[str | int | None]] = {
            "method": [self.method],
            "dimension": [self.dimension.code],
            "system": self.systems,
            "scenario": self.scenarios,
            "condition": [condition.key for condition in self.conditions],
            "language": self.languages,
            "cue": self.cues,
            "written_for": self.written_for,
            "not_written_for": self.not_written_for,
            "paired": [int(self.paired)],
            "retired": [int(self.retired)],
            "same_images": [int(self.same_images)],
            "state": self.states,
            "only": self.only,
            **{field: [value] for field, value in self.verifier_filters.items()},
            "search": [self.search],
            "rows": [self.rows],
            "columns": [self.columns],
            "page": [self.page],
            "sample": self.samples,
        }
        return {name: list(map(str, values)) for name, values in written.items() if any(values)}


def parse_view(query: Query) -> GridView:
    """Raises InputError for a parameter that cannot mean anything. Unknown ones are ignored."""
    parameters = Parameters(query)
    values, choice, choices = parameters.values, parameters.choice, parameters.choices
    view = GridView(
        method=parameters.last("method") or "",
        dimension=DIMENSION_BY_CODE[choice("dimension", DIMENSION_BY_CODE) or DIMENSIONS[0].code],
        systems=values("system"),
        scenarios=values("scenario"),
        conditions=parameters.conditions(),
        languages=tuple(dict.fromkeys(map(canonical_key, values("language")))),
        cues=tuple(dict.fromkeys(map(canonical_key, values("cue")))),
        written_for=choices("written_for", DIMENSION_BY_CODE),
        not_written_for=choices("not_written_for", DIMENSION_BY_CODE),
        paired=parameters.flag("paired"),
        retired=parameters.flag("retired"),
        same_images=parameters.flag("same_images"),
        states=choices("state", STATE_FILTERS),
        only=choices("only", PATTERNS),
        differs_under=choice("differs_under", OTHER_RULES),
        outvoted=parameters.last("outvoted") or "",
        lone_yes=parameters.last("lone_yes") or "",
        lone_no=parameters.last("lone_no") or "",
        search=" ".join(values("search")).strip(),
        rows=choice("rows", AXES),
        columns=choice("columns", AXES),
        page=_page(values("page")),
        samples=values("sample"),
    )
    _check(view)
    return view


def _page(values: Sequence[str]) -> int | None:
    if not values:
        return None
    text = values[-1]
    if not (text.isdecimal() and len(text) < 10 and int(text) > 0):
        raise InputError(f"The link has page={text:.80}, but page is a whole number from 1.")
    return int(text)


def _check(view: GridView) -> None:
    if view.rows and view.rows == view.columns:
        raise InputError(f"The link puts {view.rows} along both rows and columns. Change one.")
    if view != view.without_impossible_choices():
        raise InputError(
            "paired=1, only=flips and only=changes compare two conditions, but the link names "
            f"{len(view.conditions)}. Give condition twice: the baseline, then the target."
        )
    if len(view.samples) > MAX_COMPARED:
        raise InputError(
            f"The link opens {len(view.samples)} samples. At most {MAX_COMPARED} can be compared."
        )
    if len(view.search) > MAX_SEARCH_CHARACTERS:
        raise InputError(f"The link's search is over {MAX_SEARCH_CHARACTERS} characters long.")
