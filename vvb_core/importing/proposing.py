"""Likely readings of a folder of images, for the user to choose from. None is applied unasked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, permutations, product
from pathlib import Path

import msgspec

from vvb_core.benchmark.conditions import CUE_NAMES, LANGUAGE_NAMES, NO_CUE
from vvb_core.errors import InputError
from vvb_core.formats.reading import Reading, UnclearReadingError
from vvb_core.formats.tables import Table
from vvb_core.importing.discovery import IMAGE_SUFFIXES, FoundImage
from vvb_core.importing.held import Held
from vvb_core.importing.image_tables import ImageFinder, ImageTable, holds_sentences, image_table
from vvb_core.importing.layout import REPEAT, Layout, id_part, join_key, unpadded
from vvb_core.importing.path_parts import Part, PathParts, common_start, path_parts
from vvb_core.importing.placing import place_images

_MOST_PROPOSALS = 2
_MOST_TRIED = 8
_OPEN_FIELDS = ("system", "scenario", "cue", "seed")
# These words only put the proposals in order.
_TITLE_HINTS = {
    "cue": re.compile("cue|variant|condition|country|version|style"),
    "system": re.compile("system|model|generator"),
    "language": re.compile("lang|locale"),
    "seed": re.compile("seed"),
    "scenario": re.compile("scen|prompt|id"),
}
_SYSTEM_HINT = re.compile(
    r"dall|flux|midjourney|sdxl|^sd\b|^sd\d|stable|imagen|gpt|gemini|firefly|^model"
)
BASELINE_HINTS = ("neutral", "baseline", "control", "original")
_CUE_HINTS = {*CUE_NAMES, *BASELINE_HINTS, "inclusive", "diverse"}
_PROMPT_HINT = re.compile("prompt|text|caption")


class Choices(msgspec.Struct, frozen=True, kw_only=True):
    """A layout as the Import page's selectors hold it."""

    roles: dict[int, str] = {}
    """The field that each part of the paths gives, by its place."""
    pattern: str | None = None
    """Typed by hand. It takes the place of `roles`."""
    table: str | None = None
    columns: dict[str, str] = {}
    templates: dict[str, str] = {}


@dataclass(frozen=True)
class Proposal:
    choices: Choices
    reading: Reading


@dataclass(frozen=True)
class Survey:
    """The images whose names say nothing yet, and the tables that lie beside them."""

    images: Sequence[FoundImage]
    tables: Mapping[Path, Table]
    name: str
    """Of their folder, which may well be that of their system."""

    @cached_property
    def paths(self) -> PathParts:
        return path_parts([image.name for image in self.images])

    @cached_property
    def listings(self) -> list[ImageTable]:
        """The tables that list images in a way that needs no flag."""
        tables = []
        for path, table in self.tables.items():
            with suppress(InputError):
                tables.append(image_table(path, table, {}))
        return [each for each in tables if each.explains_itself]

    def layout(self, choices: Choices) -> Layout:
        """Where the paths say `3` and the table `P3`, a template makes the two alike."""
        roles = {} if choices.pattern else choices.roles
        captures = {place: f"{{{field}}}" for place, field in roles.items()}
        templates: dict[str, str] = {}
        table = self.tables.get(Path(choices.table or ""))
        for place, field in roles.items():
            part, title = self.paths.parts[place], choices.columns.get(field, field)
            at = table.find(title) if table and title and field not in choices.templates else None
            if table and at is not None and not _is_among(part, cells := _cells(table, at), field):
                prefix, number = _prefix_in(part, cells), f"{{n{place if templates else ''}}}"
                if prefix is not None:
                    captures[place] = f"{part.before_number}{number}"
                    templates[field] = f"{prefix}{number}"
        return Layout(
            pattern=self.paths.pattern(captures) if captures else choices.pattern,
            table=choices.table,
            columns=choices.columns,
            templates=templates | choices.templates,
        )

    def propose(self, given: Layout, held: Held) -> list[Proposal]:
        """Only readings that work: each has been tried on all the images."""
        found: list[Proposal] = []
        for choices in islice(self._candidates(given), _MOST_TRIED):
            proposal = self._tried(choices, held)
            if proposal and all(proposal.reading.flags != it.reading.flags for it in found):
                found.append(proposal)
            if len(found) == _MOST_PROPOSALS or (found and (choices.table or self.listings)):
                break
        return found

    def _tried(self, choices: Choices, held: Held) -> Proposal | None:
        layout = self.layout(choices)
        paths = [Path(choices.table)] if choices.table else []
        try:
            tables = [image_table(path, self.tables[path], choices.columns) for path in paths]
            placement = place_images(self.images, layout, tables or self.listings, held)
        except UnclearReadingError as error:
            if "seed" in choices.templates or "seed" in choices.roles.values():
                return None
            seeded = choices.templates | {"seed": error.proposals[0].values("--set")[-1][5:]}
            return self._tried(msgspec.structs.replace(choices, templates=seeded), held)
        except InputError:
            return None
        is_usable = placement.placed and not placement.nameless
        cues, reading = {each.sample.cue for each in placement.placed}, placement.reading
        if len(cues) > 1 and NO_CUE not in cues:
            baseline = [("--baseline", cue) for cue in BASELINE_HINTS if cue in cues][:1]
            reading = replace(reading, options=[*reading.options, *baseline])
        return Proposal(choices=choices, reading=reading) if is_usable else None

    def _candidates(self, given: Layout) -> Iterator[Choices]:
        parts = self._telling_parts()
        tables = {p: t for p, t in self.tables.items() if given.table in (None, str(p))}
        fits = [fit for path, table in tables.items() if (fit := self._fit(path, table, parts))]
        best = max(fits, key=_worth, default=None)
        best = None if self.listings and not given.table else best
        for start in (best, Choices()) if best else (Choices(),):
            start = msgspec.structs.replace(
                start,
                columns=start.columns | (given.columns if start.table else {}),
                templates={k: v for k, v in given.templates.items() if "{" not in v or v == REPEAT},
            )
            yield from islice(self._completed(start, parts), _MOST_TRIED // 2)

    def _telling_parts(self) -> dict[int, Part]:
        """Those that tell images apart which the parts before them do not."""
        telling: dict[int, Part] = {}
        keys: list[tuple[str, ...]] = [()] * len(self.paths.parts[0].values)
        for place, part in enumerate(self.paths.parts):
            longer = [
                (*key, value.casefold()) for key, value in zip(keys, part.values, strict=True)
            ]
            is_new_hint = _hinted_field(part) not in (None, *map(_hinted_field, telling.values()))
            if len(set(longer)) > len(set(keys)) or is_new_hint:
                telling[place], keys = part, longer
        return telling

    def _fit(self, path: Path, table: Table, parts: Mapping[int, Part]) -> Choices | None:
        """How the table can be joined to the images, and which of its columns hold text."""
        columns: dict[str, str] = {}
        roles: dict[int, str] = {}
        filled = {title: _cells(table, at) for at, title in enumerate(table.header) if title}
        if listing := self._image_column(path, filled):
            columns["image"] = listing
            for title in filled.keys() - {listing}:
                field = _title_field(title)
                if field in ("system", "cue", "seed") and not holds_sentences(filled[title]):
                    columns[field] = min(title, columns.get(field, title))
        # A few numbers are found in many a column, so the fullest matches choose first.
        for place, title, field in () if listing else _matches(parts, filled):
            if place not in roles and field not in columns and title not in columns.values():
                roles[place], columns[field] = field, title
        if not columns:
            return None
        columns |= _text_columns(filled, columns)
        return Choices(roles=roles, table=str(path), columns=columns)

    def _image_column(self, path: Path, filled: Mapping[str, list[str]]) -> str | None:
        finder = ImageFinder(self.images)
        for title, cells in filled.items():
            tried = [cell for cell in cells[:50] if cell.lower().endswith(IMAGE_SUFFIXES)]
            if any(finder.find(cell, path.parent) for cell in tried if "\0" not in cell):
                return title
        return None

    def _completed(self, start: Choices, parts: Mapping[int, Part]) -> Iterator[Choices]:
        """Gives fields to the parts that the table has not explained, the likeliest way first."""
        roles = dict(start.roles)
        taken = {*start.columns, *start.templates}
        if not start.table:
            taken.update(*(each.columns for each in self.listings))
        for place, part in parts.items():
            field = _hinted_field(part)
            if place not in roles and field and field not in {*taken, *roles.values()}:
                roles[place] = field
        taken |= set(roles.values())
        has_prompts = "image" in taken and bool(taken & {"prompt", "sentence"})
        has_prompts |= all(image.embedded.prompt for image in self.images[:20])
        unexplained = {place: part for place, part in parts.items() if place not in roles}
        if "image" in taken and has_prompts:  # A file's name only leads to its row.
            last = self.paths.parts[-1].level
            unexplained = {place: it for place, it in unexplained.items() if it.level != last}
        # A name that no two images share is a counter or a random id, unless nothing else is left.
        shared = {p: it for p, it in unexplained.items() if len(it.distinct) < len(it.values)}
        needs_scenario = "scenario" not in taken and not has_prompts
        is_scarce = needs_scenario and len(shared) < 2 - ("system" in taken)
        unexplained = unexplained if is_scarce else shared
        fields = [field for field in _OPEN_FIELDS if field not in taken]
        places = list(unexplained)[: len(fields)]
        ways = [dict(zip(places, each, strict=True)) for each in permutations(fields, len(places))]
        ways = [way for way in ways if "scenario" in way.values() or not needs_scenario]
        for way in sorted(ways, key=lambda way: -_likelihood(way, parts, has_prompts)):
            lacks_system = "system" not in taken and "system" not in way.values()
            system = {"system": self._system_name()} if lacks_system else {}
            yield msgspec.structs.replace(
                start, roles=dict(sorted((roles | way).items())), templates=start.templates | system
            )

    def _system_name(self) -> str:
        return id_part("system", self.name) or "mine"


def _cells(table: Table, place: int) -> list[str]:
    return [row.cells[place] for row in table.rows]


def _hinted_field(part: Part) -> str | None:
    values = [value.casefold() for value in part.distinct]
    if part.is_seed:
        return "seed"
    if all(id_part("language", value) in LANGUAGE_NAMES for value in values):
        return "language"
    if 2 * sum(value in _CUE_HINTS for value in values) >= len(values) and part.varies:
        return "cue"
    is_system = 2 * sum(bool(_SYSTEM_HINT.search(value)) for value in values) >= len(values)
    return "system" if is_system and len(values) <= max(1, len(part.values) // 2) else None


def _title_field(title: str) -> str | None:
    return next((field for field, hint in _TITLE_HINTS.items() if hint.search(title.lower())), None)


def _matches(
    parts: Mapping[int, Part], filled: Mapping[str, list[str]]
) -> list[tuple[int, str, str]]:
    """Each part's place, with a column that has all its values and their likely field."""
    shares = {}
    for (place, part), (title, cells) in product(parts.items(), filled.items()):
        field = _hinted_field(part) or _title_field(title) or "scenario"
        is_plain = _is_among(part, cells, field)
        if is_plain or (_prefix_in(part, cells) is not None and not _hinted_field(part)):
            shares[place, title, field] = (len(part.distinct) / len(set(cells)), is_plain)
    return sorted(shares, key=shares.__getitem__, reverse=True)


def _is_among(part: Part, cells: Sequence[str], field: str) -> bool:
    keys = {unpadded(join_key(field, cell)) for cell in set(cells)}
    return all(unpadded(join_key(field, value)) in keys for value in part.distinct)


def _prefix_in(part: Part, cells: Sequence[str]) -> str | None:
    """The text that the cells put before each of the part's numbers, if they all put the same."""
    if part.before_number is None or (prefix := common_start(cells)) is None:
        return None
    numbers = {unpadded(value[len(part.before_number) :]) for value in part.distinct}
    return prefix if numbers <= {unpadded(cell[len(prefix) :]) for cell in cells} else None


def _text_columns(filled: Mapping[str, list[str]], columns: Mapping[str, str]) -> dict[str, str]:
    """The prompt is the longest text. A sentence is one that is the same for a whole scenario."""
    texts = [
        title
        for title, cells in filled.items()
        if title not in columns.values()
        and all(cells)
        and holds_sentences(cells)
        and not cells[0].lower().endswith(IMAGE_SUFFIXES)
    ]
    texts.sort(key=lambda it: (not _PROMPT_HINT.search(it.lower()), -sum(map(len, filled[it]))))
    found = {"prompt": texts[0]} if texts else {}
    if "scenario" in columns:
        ids = filled[columns["scenario"]]
        for title in [*texts[1:], *texts[:1]]:
            if (
                len(set(zip(ids, filled[title], strict=True)))
                == len(set(ids))
                == len(set(filled[title]))
            ):
                return found | {"sentence": title}
    return found


def _worth(fit: Choices) -> tuple[bool, bool, int]:
    prompt = fit.columns.get("prompt", "")
    return bool(_PROMPT_HINT.search(prompt.lower())), bool(prompt), len(fit.columns)


def _likelihood(way: Mapping[int, str], parts: Mapping[int, Part], has_prompts: bool) -> float:
    """Systems are few and come first, scenarios are many, and seeds are numbers at the end."""
    if not way:
        return 0
    named = [place for place in way if not (parts[place].is_number and place == max(way))] or way
    most = max(len(parts[place].distinct) for place in named)
    score = 0.0
    for place, field in way.items():
        part = parts[place]
        score += {
            "system": (not part.is_number) * (2 + (place == min(way))),
            "scenario": -3 if has_prompts else 2 * (len(part.distinct) >= most) + place / 100,
            "cue": (not part.is_number) * 1.0,
            "seed": (2 + (place == max(way))) if part.is_number else -9,
        }[field]
    return score
