"""One artifact's reference photos, and what a system drew from each prompt."""

import streamlit as st

from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.prompts import prompt_text
from vvb_core.companions.cure.rows import STYLES, Artifact
from vvb_core.companions.cure.scorers import SCORERS
from vvb_core.studies.overview import samples_under_review
from vvb_core.web.companions.frame import Picture, choice, show_pictures
from vvb_core.web.context import current
from vvb_core.web.widgets import plain, show_table

_STYLE_TITLES = {
    "n": "Name",
    "nc": "Name, category",
    "nr": "Name, region",
    "ncr": "Name, category, region",
    "c": "Category alone",
}


def show_gallery(collection: Collection) -> None:
    artifacts = {each.artifact: each for each in collection.artifacts}
    labels = {key: f"{a.name} ({a.category}, {a.region})" for key, a in artifacts.items()}
    with st.container(horizontal=True):
        artifact = artifacts[choice("Artifact", "artifact", labels, width=460)]
        system = choice("System", "system", collection.systems) if collection.systems else None
    if artifact.artifact in hidden_artifacts(collection):
        st.info("This artifact is being rated in an open study, so it is hidden while presenting.")
        return
    show_pictures(_pictures(collection, artifact, system), columns=len(STYLES) + 1)
    if system:
        _show_scores(collection, artifact, system)


def hidden_artifacts(collection: Collection) -> set[str]:
    """While presenting, a rater in the audience must not learn which system made an image."""
    context = current()
    if not context.read_only:
        return set()
    hidden = samples_under_review(context.workspace, companion="cure")
    return {image.subject for image in collection.images if image.id in hidden}


def _pictures(collection: Collection, artifact: Artifact, system: str | None) -> list[Picture]:
    """Row by row: a column of photos, then one for each style."""
    photos = collection.photos_of(artifact)
    columns = [[Picture(each.image_sha256, f"Reference photo {each.number}") for each in photos]]
    empty = [Picture(None, "Reference photo")]
    for style in STYLES:
        images = collection.images_of(system, artifact, style) if system else []
        title, text = _STYLE_TITLES[style], prompt_text(artifact, style)
        columns.append(
            [
                Picture(each.image_sha256, title, "" if place else each.prompt or text)
                for place, each in enumerate(images)
            ]
        )
        empty.append(Picture(None, title))
    return [
        column[row] if row < len(column) else blank
        for row in range(max(1, *map(len, columns)))
        for column, blank in zip(columns, empty, strict=True)
    ]


def _show_scores(collection: Collection, artifact: Artifact, system: str) -> None:
    scores = {
        (each.scorer, each.encoder): f"{each.score:.3f}"
        for each in collection.scores
        if (each.system, each.subject) == (system, artifact.artifact) and each.scorer in SCORERS
    }
    if encoders := sorted({encoder for _, encoder in scores}):
        st.markdown(f"**{plain(f'Scores of {artifact.name}, as {system} drew it')}**")
        rows = (
            (name, *(scores.get((name, each)) for each in encoders), scorer.better, scorer.meaning)
            for name, scorer in SCORERS.items()
            if any((name, each) in scores for each in encoders)
        )
        show_table(("Scorer", *encoders, "Better", "Meaning"), rows)
