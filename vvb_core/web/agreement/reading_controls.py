"""The selectors that say how to read uploaded ratings, the proposals, and the preview."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import streamlit as st

from vvb_core.errors import InputError
from vvb_core.formats.ratings import RatingsFile, prepared
from vvb_core.formats.ratings_columns import TableColumns
from vvb_core.formats.ratings_names import NONE, ROW
from vvb_core.formats.ratings_options import ReadingOptions, flag_of, proposed_options
from vvb_core.formats.reading import Reading, UnclearReadingError, naming_controls
from vvb_core.formats.tables import Table
from vvb_core.web.agreement.uploaded import UploadedRatings
from vvb_core.web.encoding_choice import ENCODING_LABEL
from vvb_core.web.widgets import plain, show_table

LABELS = {
    "item_column": "Item",
    "rater_column": "Rater",
    "label_column": "Label",
    "count_column": "Counts",
    "group_column": "Rater's group",
    "cluster_column": "Cluster",
    "cluster_separator": "Cluster by name",
    "labels": "Every label, lowest first",
    "missing": "Codes for no answer",
    "leave_out": "Leave out rows",
    "sheet": "Sheets",
    "models": "Raters that are models",
}
_HELP = {
    "item_column": "Choose several columns if together they name an item. (row) makes each row "
    "an item, and (none) makes each label column one.",
    "rater_column": "Choose the column that names the rater or, in a wide table, every rater's "
    "column. (row) makes each row a rater, and (none) says that raters are not named.",
    "label_column": "Choose several columns for questions that share one scale.",
    "count_column": "For a table that counts how many raters gave each label.",
    "group_column": "Compares the groups with each other.",
    "cluster_column": "Items of one cluster, such as one prompt, count as one piece of evidence.",
    "cluster_separator": "An item's cluster is the part of its name before this sign.",
    "missing": "Type a code, such as -99, and press Enter.",
    "leave_out": "Type COLUMN=VALUE, such as status=rejected, and press Enter.",
    "models": "The first two are compared.",
}
_ADDED_TO = ("missing", "leave_out")
_PREVIEWED = 6
_PREVIEWED_COLUMNS = 12


def show_refusal(upload: UploadedRatings, error: InputError) -> None:
    """The message in the page's own words, with a button for each proposal."""
    controls = {flag_of(name): label for name, label in LABELS.items()}
    is_unclear = isinstance(error, UnclearReadingError)
    problem = error.problem if isinstance(error, UnclearReadingError) else str(error)
    message = plain(naming_controls(problem, controls | {"--encoding": ENCODING_LABEL}))
    if is_unclear:
        st.warning(message, icon=":material/help:")
    else:
        st.error(message, icon=":material/error:")
    proposals: Sequence[Reading] = getattr(error, "proposals", ())

    def accept(proposal: Reading) -> None:
        for name, value in proposed_options(proposal).items():
            # As a flag that is pasted again does, a second code adds to the first.
            earlier = upload.choices.get(name, []) if name in _ADDED_TO else []
            upload.choices[name] = [*earlier, *value] if earlier else value
        upload.needed_help = False

    for number, proposal in enumerate(proposals):
        st.button(
            plain(f"Read it as {proposal.description}"),
            # A second click must not answer the next question.
            key=f"{upload.key}_proposal_{number}_{proposal.flags}",
            on_click=accept,
            args=(proposal,),
        )


def show_controls(upload: UploadedRatings, file: RatingsFile | None) -> None:
    """Every option as a selector, above the first rows as read, or as saved if they cannot be."""
    table = _table(upload)
    titles = TableColumns(table).titles if table else []
    sheets = [part.sheet for part in upload.parts() if part.sheet]
    with st.container(horizontal=True):
        for name in ("item_column", "rater_column"):
            _several(upload, name, [*titles, ROW, NONE], file)
        for name in ("label_column", "count_column"):
            _several(upload, name, titles, file)
        for name in ("group_column", "cluster_column"):
            st.selectbox(
                options=titles, index=None, placeholder="None", **_bound(upload, name, None)
            )
        separator = upload.choices.get("cluster_separator")
        st.selectbox(
            options=list(dict.fromkeys(["", "/", "_", "__", "-", separator or ""])),
            index=None,
            format_func=lambda sign: f"The part before {sign}" if sign else "No clusters",
            placeholder="Automatic",
            accept_new_options=True,
            **_bound(upload, "cluster_separator", None),
        )
        st.text_input(placeholder="low, mid, high", **_bound(upload, "labels", ""))
        for name in ("missing", "leave_out"):
            st.multiselect(
                options=upload.choices.get(name, []),
                accept_new_options=True,
                placeholder="None",
                **_bound(upload, name, []),
            )
        if len(sheets) > 1:
            _several(upload, "sheet", sheets, None)
    if file:
        first = islice(file.ratings.items(), _PREVIEWED)
        rows = (
            (
                item,
                "" if file.anonymous else rater,
                file.scale.labels[place],
                file.clusters.of_item[item],
            )
            for (item, rater), place in first
        )
        st.caption("The first ratings, as read")
        show_table(("Item", "Rater", "Label", "Cluster"), rows)
    elif table:
        st.caption("The first rows, as saved")
        shown = (
            [cell[:60] for cell in row.cells[:_PREVIEWED_COLUMNS]]
            for row in table.rows[:_PREVIEWED]
        )
        show_table(titles[:_PREVIEWED_COLUMNS], shown)


def pick_models(upload: UploadedRatings) -> None:
    chosen = upload.choices.get("models", [])
    if raters := list(dict.fromkeys([*upload.raters, *chosen])):
        st.multiselect(
            options=raters, placeholder="None", **_bound(upload, "models", [], width=480)
        )


def _table(upload: UploadedRatings) -> Table | None:
    """The table whose columns can be chosen, even while another choice is at fault."""
    for options in (upload.options, ReadingOptions(sheet=upload.options.sheet, leave_out=(NONE,))):
        try:
            return prepared(upload.parts(), options).table
        except InputError:
            continue
    return None


def _several(
    upload: UploadedRatings, name: str, values: list[str], file: RatingsFile | None
) -> None:
    found = file.reading.values(flag_of(name)) if file else []
    st.multiselect(
        options=list(dict.fromkeys([*values, *upload.choices.get(name, [])])),
        placeholder=", ".join(found[:4]) or ("None" if file else "Automatic"),
        **_bound(upload, name, []),
    )


def _bound(upload: UploadedRatings, name: str, unset: object, width: int = 235) -> dict[str, Any]:
    """A widget's arguments. Its value lives in the upload, since a widget's goes with its page."""
    key = f"{upload.key}_{name}"
    if st.session_state.get(key, unset) != (value := upload.choices.get(name, unset)):
        st.session_state[key] = value
    return {
        "label": LABELS[name],
        "help": _HELP.get(name),
        "key": key,
        "width": width,
        "on_change": lambda: upload.choices.update({name: st.session_state[key]}),
    }
