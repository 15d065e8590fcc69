"""Which sample each image file is, from its path, the tables and what is written inside it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePosixPath

from vvb_core.benchmark.samples import Sample, parse_sample_id
from vvb_core.errors import InputError, some_of
from vvb_core.formats.reading import Reading
from vvb_core.importing.discovery import FoundImage
from vvb_core.importing.held import Held
from vvb_core.importing.image_tables import ImageTable, Record
from vvb_core.importing.joining import FieldJoin, Listings, list_images, row_of_listed
from vvb_core.importing.layout import DEFAULTS, EMBEDDED, ID_FIELDS, IMAGE_FIELDS, REPEAT, Layout
from vvb_core.importing.naming import Described, Placed, name_samples
from vvb_core.importing.patterns import PathPattern, filled, names_in
from vvb_core.wording import counted

_COMFYUI_COUNTER = re.compile(r"_\d{5}_$")


@dataclass
class Placement:
    reading: Reading
    placed: list[Placed] = field(default_factory=list)
    unmatched: list[FoundImage] = field(default_factory=list)
    """The pattern leaves these out, or the table that lists the others does."""
    nameless: list[FoundImage] = field(default_factory=list)
    """Nothing gives the system or the scenario of these."""
    lacking: set[str] = field(default_factory=set)
    """Which of the two."""


def place_images(
    images: Sequence[FoundImage], layout: Layout, tables: Sequence[ImageTable], held: Held
) -> Placement:
    """Raises InputError where the sources disagree, or two images would be one sample."""
    return _Placing(images, layout, tables, held).place()


class _Placing:
    def __init__(
        self, images: Sequence[FoundImage], layout: Layout, tables: Sequence[ImageTable], held: Held
    ) -> None:
        layout.check_fields(IMAGE_FIELDS)
        self._layout, self._tables, self._held = layout, tables, held
        used = {*IMAGE_FIELDS, *chain.from_iterable(map(names_in, layout.templates.values()))}
        self._pattern = PathPattern(layout.pattern, used) if layout.pattern else None
        self._captures = self._pattern.names if self._pattern else []
        self._special_seed = self._special_seed_template()
        self._early, self._late = self._templates()
        self._images, self._listings = list(images), Listings()
        self._join: FieldJoin | None = None
        self._remarks: list[str] = []
        self._choose_join()
        self._sources: dict[str, str] = {}

    def _special_seed_template(self) -> str | None:
        template = self._layout.templates.get("seed")
        is_special = template in (REPEAT, EMBEDDED) and template[1:-1] not in self._captures
        return template if is_special else None

    def _templates(self) -> tuple[dict[str, str], dict[str, str]]:
        """Those that the path fills, which the table is joined on, and those that need its row."""
        early: dict[str, str] = {}
        late: dict[str, str] = {}
        for name, template in self._layout.templates.items():
            if name == "seed" and self._special_seed:
                continue
            needs = set(names_in(template))
            if unknown := needs - {*self._captures, *IMAGE_FIELDS}:
                raise InputError(
                    f"--set {name}={template:.80} uses {{{min(unknown):.40}}}, which --pattern "
                    f"does not capture. Put it into the pattern, or use another name."
                )
            (early if needs <= set(self._captures) else late)[name] = template
        return early, late

    def _choose_join(self) -> None:
        """A table that lists files is joined on them, and any other on the fields of the path."""
        given = [*self._captures, *self._early] if self._pattern else [*ID_FIELDS, *self._early]
        path_fields = [name for name in IMAGE_FIELDS if name in given]
        listing = [
            table
            for table in self._tables
            if table.columns.keys() & {"image", "sample_id"} and "image" not in given
        ]
        listings = list_images(listing, self._images)
        found_some = len(listings.rows) > len(listings.elsewhere)
        if self._layout.table and self._images and not found_some:
            if listing and not (self._pattern and "image" not in self._layout.columns):
                raise InputError(
                    f"{self._tables[0].path.name} lists none of the images. It has "
                    f"{some_of((each.name for each in listings.elsewhere), 2) or 'no rows'}, and "
                    f"they are {some_of((each.name for each in self._images), 2)}. Correct the "
                    "paths, or name another --column for image."
                )
            self._join = FieldJoin(self._tables[0], path_fields)
            return
        self._listings = listings
        if not (self._layout.table and self._images):
            self._images += listings.elsewhere
        elif listings.elsewhere:
            self._remarks.append(f"{counted(len(listings.elsewhere), 'row')} for other images")

    def place(self) -> Placement:
        described, unmatched, nameless, lacking = [], [], [], set()
        by_name = {} if self._pattern else self._named_by_id()
        for image in self._images:
            each = self._describe(image, by_name.get(image))
            if each is None:
                unmatched.append(image)
            elif each.lacking:
                nameless.append(image)
                lacking |= each.lacking
            else:
                described.append(each)
        placed = name_samples(described, self._layout, self._held, self._special_seed)
        return Placement(
            reading=self._reading(placed, len(unmatched) + len(nameless)),
            placed=placed,
            unmatched=unmatched,
            nameless=nameless,
            lacking=lacking,
        )

    def _named_by_id(self) -> dict[FoundImage, Sample]:
        """An id that the workspace holds keeps the meaning that it has there."""
        stems = {image: PurePosixPath(image.name).stem for image in self._images}
        parsed = {
            image: parse_sample_id(_COMFYUI_COUNTER.sub("", stem)) for image, stem in stems.items()
        }
        unusual = {
            image: image.path.stem
            for image, sample in parsed.items()
            if sample is None or sample.sample_id != image.path.stem
        }
        known = self._held.samples(set(unusual.values()))
        named = {image: known.get(unusual.get(image, "")) or parsed[image] for image in stems}
        return {image: self._held.as_held(sample) for image, sample in named.items() if sample}

    def _describe(self, image: FoundImage, named: Sample | None) -> Described | None:
        """None if the image is left out. Later sources in this method overrule earlier ones."""
        captured = self._pattern.match(image.names) if self._pattern else {}
        if captured is None:
            return None
        from_path = {name: text for name, text in captured.items() if name in IMAGE_FIELDS}
        constants = {name: filled(template, captured) for name, template in self._early.items()}
        row = None
        if rows := self._listings.rows.get(image):
            row = row_of_listed(image, rows, from_path, constants)
        elif self._join and (self._pattern or named):
            row = self._join.row_of(image, _fields_of(named) | from_path | constants)
        elif self._listings.rows and not named and (self._layout.table or not self._pattern):
            return None
        from_row = {name: text for name, text in row.values.items() if text} if row else {}
        if given_id := (from_row | from_path | constants).get("sample_id"):
            named = self._held.sample_named(given_id) or named
        values = _fields_of(named) | (_beside_id(from_row) if named else from_row)
        values |= from_path | constants
        each = Described(image=image, origin=_origin(image, row), values=values, named=named)
        each.keeps_id = {*from_path, *self._layout.templates}.isdisjoint(ID_FIELDS)
        self._read_inside(each)
        values |= {name: filled(text, values | captured) for name, text in self._late.items()}
        if row and (blank := _blank_needed(each.lacking, row)):
            raise InputError(f"{row.origin} has no {blank}. Fill it in, or take the row out.")
        return each

    def _read_inside(self, each: Described) -> None:
        values = each.values
        if "prompt" not in values and not each.named and (prompt := each.image.embedded.prompt):
            values["prompt"], each.prompt_is_embedded = prompt, True
            self._sources["prompt"] = "what the generator wrote into the file"
        # Where only the prompt inside tells images apart, so does the seed beside it.
        by_prompt = each.prompt_is_embedded and not values.keys() & {"scenario", "sentence"}
        unset = "seed" not in values and "seed" not in self._layout.templates
        if self._special_seed == EMBEDDED or (by_prompt and unset):
            if (seed := each.image.embedded.seed) is not None:
                values["seed"] = str(seed)
                self._sources["seed"] = "what the generator wrote into the file"
            elif self._special_seed:
                raise InputError(
                    f"{each.image.name} holds no seed. Number the images instead, with "
                    f"--set seed={REPEAT}."
                )

    def _reading(self, placed: Sequence[Placed], left_out: int) -> Reading:
        layout, samples = self._layout, [each.sample for each in placed]
        sources = dict(self._sources)
        for table in self._tables[:1]:
            joined = self._join.on if self._join else ()
            sources |= {
                name: f"the column {title} of {table.path.name}"
                for name, title in table.columns.items()
                if name not in joined and (name != "image" or not self._join)
            }
        sources |= dict.fromkeys(self._captures, "the path")
        sources |= {
            name: f"{text} from the path" if name in self._early and names_in(text) else text
            for name, text in layout.templates.items()
        }
        if self._special_seed:
            is_count = self._special_seed == REPEAT
            sources["seed"] = "the order of the file names" if is_count else self._sources["seed"]
        remarks = list(self._remarks)
        if self._join and self._join.unused_rows:
            remarks.append(f"{counted(self._join.unused_rows, 'row')} for other images")
        if left_out:
            remarks.append(f"{counted(left_out, 'image')} left out")
        return Reading(
            layout=self._kind(),
            fields={name: sources[name] for name in IMAGE_FIELDS if name in sources},
            options=layout.options,
            counts=_counts(samples),
            remarks=remarks,
        )

    def _kind(self) -> str:
        if any(table.is_imagefolder for table in self._tables):
            return "a Hugging Face imagefolder"
        if self._pattern:
            return "images in folders"
        if self._listings.rows:
            return "images listed in a table"
        return "images that hold their prompts" if self._sources else "images named by sample id"


def _fields_of(sample: Sample | None) -> dict[str, str]:
    if sample is None:
        return {}
    seed = {} if sample.seed is None else {"seed": str(sample.seed)}
    condition = {"language": sample.language, "cue": sample.cue}
    return {"system": sample.system, "scenario": sample.scenario_id} | condition | seed


def _beside_id(values: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in values.items() if name not in ID_FIELDS}


def _blank_needed(lacking: set[str], row: Record) -> str | None:
    """The field of the row that would have given what is lacking, had it not been blank."""
    gives = {"system": "system", "sample_id": "system"}
    gives |= dict.fromkeys(("scenario", "sentence", "prompt"), "scenario")
    return next((name for name in gives if name in row.values and gives[name] in lacking), None)


def _origin(image: FoundImage, row: Record | None) -> str:
    return row.origin if row else image.name


def _counts(samples: Sequence[Sample]) -> list[str]:
    cells = Counter((each.system, each.scenario_id, each.condition) for each in samples)
    conditions = {each.condition for each in samples}
    cues = list(dict.fromkeys(each.cue for each in samples))
    variants = f" ({some_of(cues)})" if cues and cues != [DEFAULTS["cue"]] else ""
    seeds = max(cells.values(), default=0)
    return [
        counted(len(samples), "image"),
        counted(len({each.system for each in samples}), "system"),
        counted(len({each.scenario_id for each in samples}), "scenario"),
        counted(len(conditions), "condition") + variants,
        *([f"up to {seeds:,} seeds of a prompt"] if seeds > 1 else []),
    ]
