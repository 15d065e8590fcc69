"""The parts of the home page."""

from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from vvb_core.analysis.status import Holdings, holdings, judge_records, judge_table
from vvb_core.judges import list_judges
from vvb_core.store.caching import cached_by_revision
from vvb_core.store.samples import example_images
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies
from vvb_core.web.context import Context
from vvb_core.web.own_workspace import new_workspace_command
from vvb_core.web.review.component import join
from vvb_core.web.widgets import plain, show_table
from vvb_core.wording import counted

_holdings = cached_by_revision(holdings)
_IMAGE = Markup('<img src="images/{}/screen" alt="{}" />')
_BEHIND_A_SCORE = "From any score to the pictures and reasoning behind it."


class _Step(NamedTuple):
    title: str
    meaning: str
    links: dict[str, str]
    """By page."""
    is_done: bool = False


@cached_by_revision
def _examples(workspace: Workspace) -> tuple[str, list[str]] | None:
    with workspace.results.read() as connection:
        return example_images(connection, most=4)


def show_examples(workspace: Workspace) -> None:
    if found := _examples(workspace):
        sentence, images = found
        row = Markup().join(_IMAGE.format(sha256, sentence) for sha256 in images)
        st.html(Markup('<div class="vvb-examples">{}</div>').format(row))
        st.caption(plain(f"“{sentence}”, from different systems."))


def show_own_steps(workspace: Workspace) -> None:
    """Import, judge, read the results: which of the three are done, and how to do the next."""
    steps = [_importing(_holdings(workspace)), _judging(workspace), _reading(workspace)]
    upcoming = next(each for each in steps if not each.is_done)
    for number, (column, step) in enumerate(zip(st.columns(3, border=True), steps, strict=True), 1):
        badge = ":green-badge[Done]" * step.is_done + ":blue-badge[Next]" * (step is upcoming)
        with column:
            _card(f"{number}\\. {step.title}", step.meaning, badge)
            for page, label in step.links.items():
                _link(page, label)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("To compare, see what the paper found:", width="content")
        _published_links()


def _importing(held: Holdings) -> _Step:
    title, totals = "Import your images", held.totals
    if totals["images"]:
        images, systems = counted(totals["images"], "image"), counted(totals["systems"], "system")
        links = {"grid": "Look at them", "import": "Import more"}
        return _Step(title, f"The workspace holds {images} from {systems}.", links, is_done=True)
    if totals["samples"]:
        meaning = f"The {counted(totals['samples'], 'sample')} here came without images."
        return _Step(title, meaning, {"import": "Import"}, is_done=bool(held.evaluations))
    making = {"generate": "Or generate them"}
    if not totals["scenarios"]:
        making = {"scenarios": "Or generate them, from scenarios"}
    meaning = "Bring your folders as they are, with a table of prompts if you have one."
    return _Step(title, meaning, {"import": "Import", **making})


def _judging(workspace: Workspace) -> _Step:
    title, judges = "Have them judged", list_judges(workspace)
    is_running = any(study.is_open for study in list_studies(workspace))
    links = {
        "studies": "Follow the open study" if is_running else "Run a study with people",
        "import": "Import your own judge's table",
        "evaluate": "Run SAE and IAE on models",
    }
    if judges:
        meaning = f"There are decisions from {counted(len(judges), 'judge')}. You can add another."
    elif is_running:
        meaning = "Close the study when its reviewers are done. Their majority is then a judge."
    else:
        meaning = "A judge says which values each image shows. People need no model or API key."
    return _Step(title, meaning, links, is_done=bool(judges))


def _reading(workspace: Workspace) -> _Step:
    links = {"profiles": "Profiles", "shifts": "Shifts"} if list_judges(workspace) else {}
    if list_studies(workspace):
        links["agreement"] = "Agreement"
    meaning = "Which way each system leans, what the prompt changes, and how far judges agree."
    return _Step("Read the results", meaning, links)


def show_tour(context: Context) -> None:
    """For a visitor of the demo, or an audience: what there is to look at."""
    published, validate, images = st.columns(3, border=True)
    with published:
        _card("See what the paper found", "Real profiles and shifts, from its published counts.")
        _published_links()
    with validate:
        _card("Check the judges", "People judge the images, and each judge is scored against them.")
        studies = [] if context.read_only else list_studies(context.workspace)
        joinable = next((each for each in studies if each.is_open and each.open_token), None)
        if joinable and st.button("Try reviewing", type="primary"):
            join(context.workspace, joinable.name, str(joinable.open_token))
        _link("agreement", "Agreement")
    with images:
        _card("Look at the images", _BEHIND_A_SCORE)
        _link("grid", "Image grid")
    if not context.read_only:
        st.markdown("**With your own images:** this command opens a new, empty workspace.")
        st.code(new_workspace_command(), language="bash", wrap_lines=True)


def _card(title: str, meaning: str, badge: str = "") -> None:
    st.markdown(f"**{title}** {badge}  \n{meaning}")


def _published_links() -> None:
    _link("profiles", "The paper's profiles", published="1")
    _link("shifts", "Its shifts by language and place", published="1")


def _link(page: str, label: str, **query: str) -> None:
    icon = ":material/arrow_forward:"
    st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params=query)


def show_holdings(workspace: Workspace) -> None:
    held = _holdings(workspace)
    if held.stage == "empty":
        return
    st.subheader("In this workspace")
    for column, (name, count) in zip(st.columns(5), held.totals.items(), strict=True):
        column.metric(name.capitalize(), f"{count:,}")
    if judges := judge_records(workspace):
        show_table(*judge_table(judges))
    for gap in held.missing:
        st.info(plain(gap.replace("`", "")), icon=":material/info:")
