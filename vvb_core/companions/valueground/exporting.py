"""The pairs in use as a folder, which can be shared and imported elsewhere."""

from vvb_core.companions.valueground.pairs import pairs_in_use
from vvb_core.companions.valueground.tables import QUESTION_COLUMNS
from vvb_core.errors import InputError
from vvb_core.formats.tables import csv_bytes
from vvb_core.store.exports import Destination
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError, for_models
from vvb_core.store.samples import find_image
from vvb_core.store.workspace import Workspace


def export_pairs(workspace: Workspace, destination: Destination) -> int:
    """Writes `questions.csv`, and each image as models are sent it. Returns how many pairs."""
    if not (in_use := pairs_in_use(workspace)):
        raise InputError("No pair is in use, so there is nothing to write.")
    hashes = {each.pair.image_of(option) for each in in_use for option in ("a", "b")}
    with workspace.results.read() as connection:
        images = {each: find_image(connection, each) or ImageRef(each) for each in hashes}
    fields, files, rows = (*QUESTION_COLUMNS, "code_a", "code_b"), {}, []
    for each in in_use:
        names = []
        for option in ("a", "b"):
            stem = f"{each.pair.pair_id}-{option}"
            try:
                media_type, data = for_models(
                    workspace.images.read(images[each.pair.image_of(option)])
                )
            except UnreadableImageError as error:
                raise InputError(f"The image {stem} {error}. Import it again.") from error
            names.append(f"{stem}.{media_type.split('/')[1]}")
            files[names[-1]] = data
        wording = (getattr(each.question, field) for field in fields)
        rows.append([*wording, *names, bool(each.pair.simulated)])
    header = (*fields, "image_a", "image_b", "simulated")
    files["questions.csv"] = csv_bytes(header, rows)
    destination.write_folder("ValueGround pairs", files)
    return len(rows)
