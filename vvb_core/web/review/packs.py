"""Review packs: for each reviewer, one HTML file with the screen, the guide and the images."""

import base64
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sqlmodel import select

from vvb_core.benchmark.dimensions import DIMENSION_BY_CODE
from vvb_core.demo.teaching import practice_pictures, teaching_picture
from vvb_core.errors import InputError, some_of
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import UnreadableImageError, encode, load_pixels
from vvb_core.store.study_tables import ReviewerRow, now
from vvb_core.store.workspace import Workspace
from vvb_core.studies.kinds import kind_of
from vvb_core.studies.record import Reviewer, StudyRecord
from vvb_core.studies.screens import review_plan
from vvb_core.web.review.pages import pack_page
from vvb_core.web.review.words import all_words

MAILABLE_BYTES = 18_000_000
"""Mail adds a third to an attachment, and many services take no more than 25 MB."""
LONGEST_SIDE = 2048
_LONGEST_SIDE_OF_A_PHOTO = 1024
_BYTES_A_PIXEL = 0.48
"""Twenty images of 1024 x 1024 then come to 13.4 MB as base64, whatever they show."""
_QUALITIES = (92, 80, 65, 45, 25, 10)


def reviewers_to_pack(record: StudyRecord, named: Sequence[str] = ()) -> list[Reviewer]:
    """Those named, or else everyone who counts and whose link works."""
    if record.closed_at:
        raise InputError(f"{record.name} is closed, so it takes no answers. Reopen it first.")
    seated = {each.pseudonym: each for each in record.reviewers if each.token and each.counts}
    if not seated:
        raise InputError(f"Every reviewer of {record.name} is revoked or excluded. Add one first.")
    wanted = dict.fromkeys(each.strip().upper() for each in named) or seated
    if missing := [each for each in wanted if each not in seated]:
        raise InputError(
            f"There can be no pack for {some_of(missing)}. The reviewers who count and whose links "
            f"work are {some_of(seated, 10)}."
        )
    return [seated[each] for each in wanted]


def make_packs(
    workspace: Workspace, record: StudyRecord, reviewers: Sequence[Reviewer]
) -> Iterator[tuple[str, bytes]]:
    """Each pack's file name and content. After the last, the seats are kept from the open link."""
    for reviewer in reviewers:
        yield f"{reviewer.pseudonym}.html", _pack(workspace, record, reviewer)
    with workspace.studies.write() as session:
        for reviewer in reviewers:
            same = select(ReviewerRow).where(ReviewerRow.token == reviewer.token)
            if (seat := session.exec(same).first()) is None:
                raise InputError(f"{reviewer.pseudonym}'s seat has just changed hands. Try again.")
            seat.packed_at = seat.packed_at or now()


def _pack(workspace: Workspace, record: StudyRecord, reviewer: Reviewer) -> bytes:
    plan = review_plan(workspace, reviewer.id)
    pictures: dict[str, int] = {}
    places = {}
    for image, shown in zip(reviewer.images, plan["images"], strict=True):
        photos = zip(shown.get("photos", ()), kind_of(record).photos(image.content), strict=True)
        sized = [(image.key, image.sha256, LONGEST_SIDE)]
        sized += [(key, sha256, _LONGEST_SIDE_OF_A_PHOTO) for key, sha256 in photos]
        for key, sha256, side in sized:
            try:
                address = _picture(workspace, sha256, side)
            except UnreadableImageError as error:
                raise InputError(
                    f"The image of {image.sample.sample_id} {error}. Restore the workspace from a "
                    "backup, or leave that image out of the study."
                ) from error
            places[key] = pictures.setdefault(address, len(pictures))
    asked = {code for image in reviewer.images for code in image.dimensions}
    drawings = [end.key for code in sorted(asked) for end in DIMENSION_BY_CODE[code].orientations]
    drawings += practice_pictures(asked) if record.design.practice else []
    contents = {
        "reviewer": reviewer.key,
        "plan": plan,
        "words": all_words(),
        "drawings": {name: _address(teaching_picture(name)) for name in drawings},
        "places": places,
        "pictures": list(pictures),
    }
    return pack_page(contents).encode()


@lru_cache(maxsize=128)  # Reviewers share their images.
def _picture(workspace: Workspace, sha256: str, side: int) -> str:
    """Freshly encoded pixels, at the best quality that keeps a pack small enough to mail."""
    pixels = load_pixels(workspace.images.read(ImageRef(sha256)), fit=side)
    allowed = _BYTES_A_PIXEL * max(pixels.width * pixels.height, 1024 * 1024)
    for quality in _QUALITIES:
        data = encode(pixels, "WEBP", quality=quality, method=2)
        if len(data) <= allowed:
            break
    return _address(data)


def _address(webp: bytes) -> str:
    return f"data:image/webp;base64,{base64.b64encode(webp).decode()}"
