"""The selectors that say how to read a folder of images, above a preview with thumbnails."""

import base64
import shlex
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
import streamlit as st
from markupsafe import Markup

from vvb_core.benchmark.conditions import NO_CUE, cue_order
from vvb_core.construction.conditions import cues_in_order
from vvb_core.errors import InputError, some_of
from vvb_core.formats.text import decoding_as
from vvb_core.importing.discovery import Inputs
from vvb_core.importing.held import Held
from vvb_core.importing.image_tables import image_table
from vvb_core.importing.layout import EMBEDDED, REPEAT, Layout
from vvb_core.importing.naming import Placed
from vvb_core.importing.own_images import OwnImages
from vvb_core.importing.paths import explained_system_errors
from vvb_core.importing.placing import Placement
from vvb_core.importing.proposing import BASELINE_HINTS, Choices, Survey
from vvb_core.jobs.imports import ImportJob, ImportRequest
from vvb_core.store.images import read_image_file
from vvb_core.store.languages import read_cue_order
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels
from vvb_core.web.imports import shared
from vvb_core.web.imports.shared import choose_encoding, show_refusal, widget_key
from vvb_core.web.widgets import plain, show_table

_LABELS = {
    "system": "System",
    "scenario": "Scenario",
    "cue": "Cue or variant",
    "language": "Language",
    "seed": "Seed",
    "prompt": "Prompt",
    "sentence": "Sentence",
    "dimension": "Dimension",
    "image": "Image path",
}
_PATH_FIELDS = ("system", "scenario", "cue", "language", "seed", "prompt", "dimension")
_FIXED_FIELDS = ("system", "scenario", "cue", "language")
_SEEDS = {REPEAT: "Number the images of a prompt", EMBEDDED: "Read it from inside the file"}
_SHOWN_AT = (0, 0.38, 0.71, 1)


def choose_layout(job: ImportJob, request: ImportRequest, inputs: Inputs) -> ImportRequest | None:
    """The request as the selectors now have it, or None while the images cannot be read so."""
    try:
        before = job.draft()
        encoding = choose_encoding(job, [*inputs.scenarios, *inputs.tables[:20]])
        # A table that can be read only now may change what is likeliest.
        is_new_table = encoding != before.encoding and not (before.choices and before.choices.table)
        earlier = None if is_new_table else before.choices
        own = _own_images(job.folder, job.inputs_file.stat().st_mtime_ns, encoding)
        with decoding_as(encoding), explained_system_errors():
            choices = _Selectors(job, own, inputs, encoding).show(earlier or _first_choices(own))
            job.save_draft(msgspec.structs.replace(job.draft(), choices=choices))
            layout = own.survey.layout(choices)
            placement = own.place(layout)
            if not placement.placed or (layout and placement.nameless):
                raise InputError(own.problem(placement, layout))
    except InputError as error:
        show_refusal(error)
        return None
    heading, right = st.columns([4, 1], vertical_alignment="center")
    heading.markdown(f"**Preview** · {plain(', '.join(placement.reading.counts))}")
    with right:
        baseline = _choose_baseline(job, placement)
    _show_placed(placement)
    chosen = msgspec.structs.replace(request, layout=layout, baseline=baseline, encoding=encoding)
    _show_command(job, chosen, inputs)
    return chosen


@lru_cache(maxsize=1)
def _own_images(folder: Path, found_at: int, encoding: str | None) -> OwnImages:
    """Kept from one rerun to the next, so that each table and each file's prompt is read once."""
    job = ImportJob(folder)
    inputs = job.inputs()
    return OwnImages(inputs, inputs.images, Held(job.workspace), lambda notice: None)


def _first_choices(own: OwnImages) -> Choices:
    """None at all where the names suffice, and otherwise the likeliest proposal."""
    try:
        placement = own.place(Layout())
        if placement.placed and len(placement.placed) >= len(placement.nameless):
            return Choices()
    except InputError:
        pass
    proposals = own.propose(Layout())
    return proposals[0].choices if proposals else Choices()


class _Selectors:
    def __init__(
        self, job: ImportJob, own: OwnImages, inputs: Inputs, encoding: str | None
    ) -> None:
        self._key = widget_key(job, f"{encoding}_")
        self._inputs = inputs
        self._survey: Survey = own.survey

    def show(self, before: Choices) -> Choices:
        paths = st.container()
        table, columns = self._table_and_columns(before)
        with st.expander(shared.FIXED, expanded=bool(before.templates or before.pattern)):
            templates, pattern = self._fixed_values(before)
        with paths:
            roles = self._roles(before, disabled=bool(pattern)) if self._survey.images else {}
        return Choices(
            roles=roles, pattern=pattern, table=table, columns=columns, templates=templates
        )

    def _roles(self, before: Choices, *, disabled: bool) -> dict[int, str]:
        st.caption(f"{shared.PATHS}. Each box is one part of the images' paths.")
        parts = self._survey.paths.parts
        roles: dict[int, str] = {}
        options = {field: _LABELS[field] for field in _PATH_FIELDS}
        for place, (part, column) in enumerate(zip(parts, st.columns(len(parts)), strict=True)):
            examples = ", ".join(part.distinct[:8])
            label = examples if len(examples) < 22 else f"{examples[:20]}…"
            tip = f"{part.title}: {some_of(part.distinct, 8)}"
            with column:
                role = self._select(
                    plain(label),
                    options,
                    before.roles.get(place),
                    f"part_{place}",
                    tip=plain(tip),
                    empty="Not used",
                    disabled=disabled,
                )
            roles |= {place: role} if role else {}
        return roles

    def _table_and_columns(self, before: Choices) -> tuple[str | None, dict[str, str]]:
        tables = self._survey.tables
        if not tables:
            return None, {}
        st.caption(
            f"{shared.COLUMNS} of a table. Its rows are matched on the fields that both give."
        )
        places = [*st.columns(5), *st.columns(5)]
        options = {str(path): self._inputs.within(path) for path in tables}
        found = some_of(each.path.name for each in self._survey.listings)
        given = next((str(path) for path in self._inputs.named_tables if path in tables), None)
        with places[0]:
            start = before.table or (given if len(self._inputs.named_tables) == 1 else None)
            chosen = self._select(shared.TABLE, options, start, "table", empty=found or "None")
        if chosen is None:
            return None, {}
        table = tables[Path(chosen)]
        named = image_table(Path(chosen), table, {}).columns
        titles = {title: title for title in table.header if title}
        columns: dict[str, str] = {}
        for place, (field, label) in zip(places[1:], _LABELS.items(), strict=True):
            start = (before.columns if chosen == before.table else {}).get(field, named.get(field))
            with place:
                title = self._select(f"{label} column", titles, start, f"{chosen}_{field}")
            # A column that gives two fields has to be named for both.
            if title != named.get(field) or title in columns.values():
                columns[field] = title or ""
        return chosen, columns | {
            field: title
            for field, title in named.items()
            if field not in columns and title in columns.values()
        }

    def _fixed_values(self, before: Choices) -> tuple[dict[str, str], str | None]:
        *places, last = st.columns(len(_FIXED_FIELDS) + 1)
        templates = {
            field: place.text_input(
                f"{_LABELS[field]} of every image",
                before.templates.get(field, ""),
                key=f"{self._key}fixed_{field}",
            ).strip()
            for place, field in zip(places, _FIXED_FIELDS, strict=True)
        }
        with last:
            templates["seed"] = (
                self._select("Seed", _SEEDS, before.templates.get("seed"), "seed") or ""
            )
        pattern = st.text_input(
            "A pattern, if the boxes above do not fit your paths",
            before.pattern or "",
            placeholder="{system}/{cue}/scene-{n}_*.png",
            help="`{name}` takes a part of the path, and `*` skips anything. A fixed value can use "
            "a part that is no field, as in `P{n}`.",
            key=f"{self._key}pattern",
        )
        return {field: text for field, text in templates.items() if text}, pattern.strip() or None

    def _select(
        self,
        label: str,
        options: Mapping[str, str],
        start: str | None,
        name: str,
        *,
        tip: str | None = None,
        empty: str = "None",
        disabled: bool = False,
    ) -> str | None:
        key = self._key + name
        st.session_state.setdefault(key, start if start in options else None)
        return st.selectbox(
            label,
            list(options),
            index=None,
            format_func=options.__getitem__,
            placeholder=empty,
            help=tip,
            disabled=disabled,
            key=key,
        )


def _choose_baseline(job: ImportJob, placement: Placement) -> str | None:
    held = cues_in_order(job.workspace)
    with job.workspace.results.read() as connection:
        settled = read_cue_order(connection)[:1]
    cues = sorted({*held, *(each.sample.cue for each in placement.placed)}, key=cue_order)
    if len(cues) < 2:
        return None
    likely = (job.draft().baseline, *settled, NO_CUE, *BASELINE_HINTS, *held, *cues)
    baseline = st.selectbox(
        shared.BASELINE,
        cues,
        index=cues.index(next(cue for cue in likely if cue in cues)),
        help="Shifts are measured from this cue or variant to each of the others.",
        key=widget_key(job, f"baseline_{cues}"),
    )
    job.save_draft(msgspec.structs.replace(job.draft(), baseline=baseline))
    return baseline


def _show_placed(placement: Placement) -> None:
    placed = placement.placed
    show_table(
        ("Image", "File", "System", "Scenario", "Cue", "Language", "Seed", "Prompt"),
        (_cells(each) for each in _spread(placed)),
    )
    if left := [*placement.unmatched, *placement.nameless]:
        st.warning(
            plain(
                f"{len(left):,} of the {len(left) + len(placed):,} images do not fit this reading, "
                f"and will be left out: {some_of((each.name for each in left), 3)}."
            ),
            icon=":material/warning:",
        )


def _spread(placed: Sequence[Placed]) -> list[Placed]:
    """The first, the last and some between, so that a wrong field shows."""
    # Uneven steps, since even ones would meet the same scenario in every folder.
    return [placed[at] for at in sorted({round((len(placed) - 1) * share) for share in _SHOWN_AT})]


def _cells(each: Placed) -> tuple[object, ...]:
    sample, prompt = each.sample, each.prompt or each.image.embedded.prompt or ""
    has_own_sentence = each.sentence and each.sentence != prompt
    return (
        _thumbnail(each.image.path),
        _shortened(each.image.name, 60),
        each.system_name,
        f"{sample.scenario_id}: {_shortened(each.sentence or '', 60)}"
        if has_own_sentence
        else sample.scenario_id,
        sample.cue,
        sample.language,
        sample.seed,
        _shortened(prompt, 90),
    )


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _thumbnail(path: Path) -> str:
    try:
        data = _small_copy(path, path.stat().st_mtime_ns)
    except OSError:
        return "The image is missing."
    except UnreadableImageError as error:
        return f"The image {error}."
    return Markup('<img src="data:image/webp;base64,{}" alt="{}" height="56">').format(
        data, path.name
    )


@lru_cache(maxsize=32)
def _small_copy(path: Path, changed_at: int) -> str:
    return base64.b64encode(encode(load_pixels(read_image_file(path), fit=160), "WEBP")).decode()


def _show_command(job: ImportJob, request: ImportRequest, inputs: Inputs) -> None:
    layout = request.layout
    table = layout.table and inputs.within(Path(layout.table))
    options = msgspec.structs.replace(layout, table=table).options
    others = (("--baseline", request.baseline), ("--encoding", request.encoding))
    options += [(flag, value) for flag, value in others if value]
    words = [*request.paths, *job.uploaded(), *(word for option in options for word in option)]
    with st.expander("The same as a command"):
        st.code(shlex.join(["vvb", "import", *words]), language="bash", wrap_lines=True)
