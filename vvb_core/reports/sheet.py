"""A view of the grid as a labelled contact sheet."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from markupsafe import Markup

from vvb_core.analysis.grid.filters import counted_samples, shown_samples
from vvb_core.analysis.grid.layout import Block, lay_out
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource
from vvb_core.analysis.grid.tiles import Tile, read_tiles
from vvb_core.analysis.grid.view import Axis, GridView
from vvb_core.errors import InputError
from vvb_core.reports.browser import page_as
from vvb_core.reports.templating import joined, render
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels
from vvb_core.store.samples import find_image
from vvb_core.store.workspace import Workspace
from vvb_core.wording import counted

MOST_IMAGES = 600
SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".html")

_BROWSER_FORMATS = {".pdf": "PDF", ".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_IMAGE_PIXELS = 512
_IMAGES_ACROSS = 8
"""Narrow tables stand side by side, up to this many images in a line."""
_SEEDS_ACROSS = 4
_THREADS = 4


@dataclass(frozen=True)
class Label:
    name: str = ""
    prompt: str = ""
    language: str = ""
    """Of the prompt. It picks the font, since Chinese and Japanese share characters."""


@dataclass(frozen=True)
class SheetTable:
    heading: Label
    columns: list[Label]
    rows: list[tuple[Label, list[list[Tile]]]]
    prompts_under_images: bool
    """Where neither a column nor a row has one prompt."""
    seeds_across: int


@dataclass(frozen=True)
class Sheet:
    html: str
    images: int
    problems: list[str]
    """Images that cannot be read and, once a file is drawn, letters that have no font."""

    def file(self, suffix: str) -> bytes:
        if suffix == ".html":
            return self.html.encode()
        drawn = page_as(_BROWSER_FORMATS[suffix], self.html)
        if drawn.undrawable:
            self.problems.append(
                f"This machine has no font for {' '.join(drawn.undrawable[:6])}, so such letters "
                "are empty boxes. Install fonts for that script and export again. On Debian and "
                "Ubuntu, the packages are fonts-noto-cjk and fonts-noto-core."
            )
        return drawn.content


def contact_sheet(
    workspace: Workspace, source: GridSource, view: GridView, *, verdicts: bool = True
) -> Sheet:
    """All the view's pages, or the one that it names; or only the samples that it has open."""
    if notices := grid_page(source, view).notices:
        raise InputError(" ".join(notices).replace("The link names", "The view names"))
    blocks = _blocks(source, view)
    cells = (cell for block in blocks for _, row in block.rows for cell in row)
    tiles = read_tiles(source, [at for cell in cells for at in cell.positions])
    pictures, problems = _pictures(workspace, tiles.values())
    tables = [_table(source, view, block, tiles) for block in blocks]
    widest = max(len(table.columns) * table.seeds_across for table in tables)
    shows_verdicts = verdicts and any(tile.said or tile.hidden for tile in tiles.values())
    html = render(
        "sheet.html",
        style=Markup(joined("states.css", "sheet.css")),
        tables=tables,
        tables_across=max(1, min(len(tables), _IMAGES_ACROSS // (widest + 1))),
        has_long_row_names=view.axes[1] == "scenario" or _has_row_prompts(tables),
        aspect_ratio=source.aspect_ratio,
        pictures=pictures,
        dimension=view.dimension,
        verdicts=shows_verdicts,
        caption=" ".join(_caption(source, view, len(tiles), verdicts=shows_verdicts)),
    )
    return Sheet(html=html, images=len(tiles), problems=problems)


def _blocks(source: GridSource, view: GridView) -> list[Block]:
    if view.samples:
        shown, view = source.index.among(view.samples), replace(view, page=None)
    else:
        shown = shown_samples(source, view, counted_samples(source, view))
    first = lay_out(source.index, view, shown)
    if not first.blocks:
        raise InputError("No sample matches this view. Loosen a filter, or import some images.")
    if view.page:
        if view.page > first.pages:
            raise InputError(f"This view has {counted(first.pages, 'page')}, not {view.page}.")
        return first.blocks
    if shown.sum() > MOST_IMAGES:
        raise InputError(
            f"This view has {shown.sum():,} images, and a sheet holds {MOST_IMAGES}. Narrow it "
            f"with --system, --scenario or --condition, or choose --page 1 to {first.pages:,}."
        )
    blocks: list[Block] = []
    for page in range(1, first.pages + 1):
        for block in lay_out(source.index, replace(view, page=page), shown).blocks:
            if blocks and (blocks[-1].value, blocks[-1].columns) == (block.value, block.columns):
                blocks[-1].rows.extend(block.rows)  # The grid had cut it at the end of a page.
            else:
                blocks.append(block)
    return blocks


def _table(source: GridSource, view: GridView, block: Block, tiles: dict[int, Tile]) -> SheetTable:
    """A prompt is written once, at the head of the table, column or row whose images share it."""
    block_axis, row_axis, column_axis = view.axes
    grid = [[[tiles[at] for at in cell.positions] for cell in row] for _, row in block.rows]
    by_row = [[tile for cell in row for tile in cell] for row in grid]
    by_column = [[tile for cell in column for tile in cell] for column in zip(*grid, strict=True)]
    groups = {
        block_axis: [[tile for row in by_row for tile in row]],
        column_axis: by_column,
        row_axis: by_row,
    }
    prompted = next((axis for axis, each in groups.items() if all(map(_one_prompt, each))), None)

    def label(axis: Axis, code: int, own: Sequence[Tile]) -> Label:
        name = _name(source, axis, code)
        if axis != prompted or not own or not own[0].prompt:
            return Label(name)
        prompt = own[0].prompt.text
        return Label(
            # A scenario's sentence need not stand beside a prompt that holds it.
            name="" if axis == "scenario" and name.rstrip(".") in prompt else name,
            prompt=prompt,
            language=own[0].condition.language.replace("_", "-"),
        )

    return SheetTable(
        heading=label(block_axis, block.value, groups[block_axis][0]),
        columns=[
            label(column_axis, code, own)
            for code, own in zip(block.columns, by_column, strict=True)
        ],
        rows=[
            (label(row_axis, code, own), cells)
            for (code, _), own, cells in zip(block.rows, by_row, grid, strict=True)
        ],
        prompts_under_images=prompted is None,
        seeds_across=min(_SEEDS_ACROSS, max(len(cell) for row in grid for cell in row)),
    )


def _one_prompt(tiles: Sequence[Tile]) -> bool:
    return len({tile.prompt and tile.prompt.text for tile in tiles}) <= 1


def _has_row_prompts(tables: Iterable[SheetTable]) -> bool:
    return any(label.prompt for table in tables for label, _ in table.rows)


def _name(source: GridSource, axis: Axis, code: int) -> str:
    index = source.index
    if axis == "scenario":
        return index.scenarios[code].sentence or index.scenarios[code].id
    return index.systems[code].name if axis == "system" else index.conditions[code].name


def _caption(source: GridSource, view: GridView, images: int, *, verdicts: bool) -> Iterator[str]:
    yield f"{counted(images, 'image')}."
    by_verdict = view.states or view.only or view.verifier_filters
    if by_verdict or view.search or view.samples or view.page:
        yield "They are a selection from the results."
    if verdicts:
        yield f"The labels show what each judge found on {view.dimension.name.lower()}."
    if verdicts or any(judge.simulated for judge in source.judges):
        yield f"{source.label}."


def _pictures(workspace: Workspace, tiles: Iterable[Tile]) -> tuple[dict[str, str], list[str]]:
    """Each readable image as a data URL, by its hash, and what is wrong with the others."""
    samples = {tile.image_sha256: tile.sample_id for tile in tiles if tile.image_sha256}
    with workspace.results.read() as connection:
        images = [find_image(connection, sha256) or ImageRef(sha256) for sha256 in samples]
    pictures, problems = {}, []
    with ThreadPoolExecutor(_THREADS) as pool:
        for image, work in [(each, pool.submit(_data_url, workspace, each)) for each in images]:
            try:
                pictures[image.sha256] = work.result()
            except UnreadableImageError as error:
                problems.append(f"The image of {samples[image.sha256]} {error}.")
    return pictures, problems


def _data_url(workspace: Workspace, image: ImageRef) -> str:
    # JPEG, because a PDF takes it as it is, and would store any other format uncompressed.
    data = encode(load_pixels(workspace.images.read(image), fit=_IMAGE_PIXELS), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"
