"""The artifacts behind a score or a rating, the worst first, each with an image."""

from statistics import fmean

import streamlit as st

from vvb_core.companions.cure.collection import Collection
from vvb_core.companions.cure.measures import PEOPLE, Measures, Series, meaning_of
from vvb_core.companions.cure.report_tables import GROUPINGS
from vvb_core.companions.cure.rows import Artifact
from vvb_core.companions.report import Record
from vvb_core.web.companions.cure.gallery import hidden_artifacts
from vvb_core.web.companions.frame import Picture, choice, paged, show_pictures
from vvb_core.web.companions.links import address
from vvb_core.web.widgets import empty_state, plain
from vvb_core.wording import counted

_COLUMNS = 6


def measure_name(scorer: object, encoder: object) -> str:
    return f"{scorer}, {encoder}"


def artifacts_of(row: Record) -> str:
    """The address of the artifacts that a row of any table is about."""
    scorer = row.get("scorer", row.get("rating"))
    return address(
        "Artifacts",
        scorer=measure_name(scorer, row.get("encoder", PEOPLE)),
        system=row.get("system"),
        among=next((f"{by}:{row[by]}" for by in GROUPINGS if by in row), None),
    )


def show_artifacts(collection: Collection, measures: Measures) -> None:
    if not measures:
        empty_state("Nothing is scored or rated yet.")
        return
    by_name: dict[str, dict[str, Series]] = {}
    for each in measures:
        by_name.setdefault(measure_name(each.scorer, each.encoder), {})[each.system] = each
    groups = {
        f"{by}:{value}": value
        for by in GROUPINGS
        for value in sorted({getattr(each, by) or "" for each in collection.artifacts} - {""})
    }
    with st.container(horizontal=True):
        systems = by_name[choice("Scorer or rating", "scorer", list(by_name), width=460)]
        series = systems[choice("System", "system", list(systems))]
        among = choice("Among", "among", {"": "All artifacts"} | groups)
    by, _, group = among.partition(":")
    values = measures[series]
    found = [
        each
        for each in collection.artifacts
        if each.artifact in values and (not by or getattr(each, by) == group)
    ]
    if not found:
        empty_state("None of these artifacts has this score.")
        return
    found.sort(key=lambda each: values[each.artifact], reverse=series.better == "lower")
    mean = fmean(values[each.artifact] for each in found)
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"The mean over {counted(len(found), 'artifact')} is {mean:.3f}."
        st.markdown(f"**{said}** The worst come first.", width="content")
        shown = paged(found, 2 * _COLUMNS, None, key=f"artifacts {series} {among}")
    st.caption(plain(f"{series.scorer}: {meaning_of(series.scorer)}"))
    hidden = hidden_artifacts(collection)
    pictures = (_picture(collection, measures, series, each, hidden) for each in shown)
    show_pictures(pictures, columns=_COLUMNS)


def _picture(
    collection: Collection, measures: Measures, series: Series, artifact: Artifact, hidden: set[str]
) -> Picture:
    """What the system drew from the name, with the score and any ratings by people."""
    rated = [each for each in measures if each.is_rating and each.system == series.system]
    figures = [
        f"{each.scorer} {measures[each][artifact.artifact]:.{1 if each.is_rating else 3}f}"
        for each in dict.fromkeys([series, *rated])
        if artifact.artifact in measures[each]
    ]
    images = collection.images_of(series.system, artifact, "n")
    is_hidden = artifact.artifact in hidden
    return Picture(
        sha256=images[0].image_sha256 if images and not is_hidden else None,
        title=f"{artifact.name} ({artifact.region})",
        text=", ".join(figures) + ". Hidden while it is being rated." * is_hidden,
        link=address("Images", artifact=artifact.artifact, system=series.system),
    )
