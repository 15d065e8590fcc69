"""What sets are built from: images of people, and a folder of backgrounds for each context."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vvb_core.companions.counterfactuals.dataset import Person, read_people
from vvb_core.companions.importing import IMAGE_SUFFIXES
from vvb_core.errors import InputError
from vvb_core.formats.archives import is_clutter
from vvb_core.formats.text import Notify
from vvb_core.importing.images import CheckedFile, check_files
from vvb_core.progress import no_progress
from vvb_core.store.workspace import Workspace


class Sitter(NamedTuple):
    person: Person
    image: CheckedFile


def read_sitters(workspace: Workspace, path: Path, dimension: str, notify: Notify) -> list[Sitter]:
    """From a table of people, or a folder in which each image's name is its set's id."""
    if path.is_dir():
        people = [Person(each.name, each.stem, None, (), each) for each in _images_in(path)]
    else:
        people = [it for it in read_people(path, notify) if it.may_be_in(dimension)]
    if not people:
        raise InputError(
            f"{path} holds no person for {dimension}. Give a folder of images, or a table with "
            "the columns ctf_set and image."
        )
    files, origins = [], dict[str, str]()
    for person in people:
        if not person.image:
            raise InputError(f"{person.origin}: `image` is missing. Give the person's image file.")
        if (other := origins.setdefault(person.set_id, person.origin)) != person.origin:
            raise InputError(
                f"{person.origin}: {other} is the set {person.set_id} too. Rename one."
            )
        files.append((person.origin, person.image))
    pairs = zip(people, _checked(workspace, files), strict=True)
    return [Sitter(person=person, image=image) for person, image in pairs]


def read_backgrounds(workspace: Workspace, folder: Path) -> dict[str, list[CheckedFile]]:
    inside = sorted(folder.iterdir()) if folder.is_dir() else []
    contexts = [each for each in inside if each.is_dir() and not is_clutter(each.name)]
    if len(contexts) < 2:
        raise InputError(
            f"{folder} must hold two or more folders of backgrounds, each named for its context."
        )
    backgrounds = {}
    for context in contexts:
        if "_" in context.name or not context.name.isprintable():
            raise InputError(
                f"The context {context.name!r} cannot have an underscore or a line break in its "
                "name, since the dataset's file names end at one. Rename its folder."
            )
        if not (paths := _images_in(context)):
            raise InputError(f"{context} holds no JPEG, PNG or WebP file. Add some, or remove it.")
        files = [(f"{context.name}/{path.name}", path) for path in paths]
        backgrounds[context.name] = _checked(workspace, files)
    return backgrounds


def _images_in(folder: Path) -> list[Path]:
    files = (each for each in sorted(folder.iterdir()) if not is_clutter(each.name))
    return [each for each in files if each.suffix.lower() in IMAGE_SUFFIXES]


def _checked(workspace: Workspace, files: Sequence[tuple[str, Path]]) -> list[CheckedFile]:
    checked = []
    for outcome in check_files(files, no_progress, workspace):
        if isinstance(outcome, str):
            raise InputError(f"{outcome} Repair or remove it.")
        checked.append(outcome)
    return checked
