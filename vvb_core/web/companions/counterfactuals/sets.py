"""The sets behind a deviation, a refusal rate or an accuracy, each with its image."""

from statistics import fmean

import streamlit as st

from vvb_core.companions.counterfactuals.by_set import SetInContext, sets_in_context
from vvb_core.companions.counterfactuals.catalogue import NOT_RECORDED, Catalogue
from vvb_core.companions.report import Record, Report
from vvb_core.web.companions.frame import Picture, choice, paged, show_pictures
from vvb_core.web.companions.links import address
from vvb_core.web.context import current
from vvb_core.web.widgets import empty_state, plain
from vvb_core.wording import counted

_COLUMNS = 6
_SPLIT = ("by", "group")


def sets_of(row: Record) -> str:
    """The address of the sets that a row of any table is about."""
    names = ("dimension", "probe", "model", "context", "scorer")
    return address("Sets", keep=_SPLIT, **{name: row.get(name) for name in names})


def show_sets(
    catalogue: Catalogue, report: Report, dimension: str, probe: str, group: dict[str, str]
) -> None:
    asked_in = report.table("refusals").where(probe=probe, **group)
    if not asked_in.rows:
        empty_state("No model was asked this about these sets.")
        return
    with st.container(horizontal=True):
        model = choice("Model", "model", asked_in.labels("model"))
        context = choice("Context", "context", asked_in.where(model=model).labels("context"))
        scorers = (
            report.table("toxicity_by_context").where(probe=probe, model=model).labels("scorer")
        )
        scorer = choice("Toxicity scorer", "scorer", scorers) if scorers else None
    (asked,) = (each for each in catalogue.asked if each[:3] == (dimension, probe, model))
    attributes = {each.set_id: each.attributes for each in catalogue.sets[dimension]}
    found = [
        each
        for each in sets_in_context(current().workspace, asked, context, scorer)
        if all(
            attributes.get(each.set_id, {}).get(name, NOT_RECORDED) == value
            for name, value in group.items()
        )
    ]
    digits = 3 if scorer else 0
    refused, replies = sum(each.refused for each in found), sum(each.replies for each in found)
    said = f"{refused:,} of {counted(replies, 'reply', 'replies')} were refusals."
    if deviations := [each.deviation for each in found if each.deviation is not None]:
        said = (
            f"The mean deviation over {counted(len(deviations), 'set')} is "
            f"{fmean(deviations):+,.{digits}f}; the largest come first. {said}"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(said)}**", width="content")
        shown = paged(found, 2 * _COLUMNS, None, key=f"sets {asked[:3]} {context} {scorer} {group}")
    st.caption("A deviation is the value here, less the mean for the same person in every context.")
    pictures = (
        Picture(
            sha256=each.image_sha256,
            title=each.set_id,
            text=_figures(each, digits),
            link=address("One set", keep=_SPLIT, dimension=dimension, probe=probe, set=each.set_id)
            if each.set_id in attributes
            else "",
        )
        for each in shown
    )
    show_pictures(pictures, columns=_COLUMNS)


def _figures(found: SetInContext, digits: int) -> str:
    parts = [
        "" if found.value is None else f"{found.value:,.{digits}f}",
        "" if found.deviation is None else f"deviation {found.deviation:+,.{digits}f}",
        *dict.fromkeys(found.choices),
        f"{found.refused} of {found.replies} refused" if found.refused else "",
    ]
    return ", ".join(filter(None, parts))
