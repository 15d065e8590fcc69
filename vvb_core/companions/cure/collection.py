"""Everything that CuRe holds in a workspace, as one snapshot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from vvb_core.companions.choosing import among, grouped
from vvb_core.companions.cure.prompts import slug
from vvb_core.companions.cure.rows import Artifact, GeneratedImage, Photo, Score, Style
from vvb_core.companions.storing import stored
from vvb_core.errors import InputError
from vvb_core.store.images import ImageRef
from vvb_core.store.workspace import Workspace


@dataclass(frozen=True)
class Collection:
    artifacts: Sequence[Artifact]
    photos: Sequence[Photo]
    images: Sequence[GeneratedImage]
    scores: Sequence[Score] = ()
    linked_paths: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def systems(self) -> list[str]:
        return sorted({image.system for image in self.images})

    @property
    def simulated(self) -> bool:
        return any(
            row.simulated for rows in (self.artifacts, self.photos, self.images) for row in rows
        )

    def file(self, row: Photo | GeneratedImage) -> ImageRef:
        return ImageRef(row.image_sha256, self.linked_paths.get(row.image_sha256))

    def photos_of(self, artifact: Artifact) -> list[Photo]:
        return self._photos.get(artifact.artifact, [])

    def images_of(self, system: str, artifact: Artifact, style: Style) -> list[GeneratedImage]:
        """For the style `c`, those of the artifact's category."""
        subject = slug(artifact.category) if style == "c" else artifact.artifact
        return self._images.get((system, subject, style), [])

    def chosen(self, **wanted: Iterable[str]) -> list[Artifact]:
        """The artifacts that have one of the values given for `axis` and for `region`."""
        if not self.artifacts:
            raise InputError(
                "The workspace has no artifacts. Add CuRe's tables with `vvb cure import DIR`."
            )
        chosen = list(self.artifacts)
        for name, values in wanted.items():
            known = {getattr(each, name) for each in self.artifacts}
            if kept := among(values, sorted(known), name):
                chosen = [each for each in chosen if getattr(each, name) in kept]
        if not chosen:
            raise InputError(f"No artifact has both that {' and that '.join(wanted)}.")
        return chosen

    @cached_property
    def _photos(self) -> dict[str, list[Photo]]:
        return grouped(self.photos, lambda photo: photo.artifact)

    @cached_property
    def _images(self) -> dict[tuple[str, str, Style], list[GeneratedImage]]:
        return grouped(self.images, lambda image: (image.system, image.subject, image.style))


def load_collection(workspace: Workspace) -> Collection:
    with workspace.results.read() as connection:
        linked = connection.execute(
            "SELECT sha256, linked_path FROM images WHERE linked_path IS NOT NULL AND sha256 IN "
            "(SELECT image_sha256 FROM cure_images UNION SELECT image_sha256 FROM cure_photos)"
        ).fetchall()
        return Collection(
            stored(connection, Artifact, ("axis", "category", "artifact")),
            stored(connection, Photo),
            stored(connection, GeneratedImage),
            stored(connection, Score),
            dict(linked),
        )
