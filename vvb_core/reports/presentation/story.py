"""The presentation's own steps. Headings ask the questions; the data gives the answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from vvb_core.analysis.audience import presentable_studies
from vvb_core.analysis.choices import Choices, NothingToShowError, read_choices
from vvb_core.analysis.grid.examples import example_views
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.analysis.query import Parameters, Query
from vvb_core.analysis.sources import SOURCE_PARAMETERS
from vvb_core.benchmark.conditions import is_paper_cue
from vvb_core.benchmark.contrasts import FACTORS, Contrast
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.guide import load_guide
from vvb_core.benchmark.judges import Judge, titles_of
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS
from vvb_core.errors import InputError
from vvb_core.reports.grid import ImageUrl
from vvb_core.reports.presentation.saved import agreement_step, saved_steps
from vvb_core.reports.presentation.steps import Step, grid_body
from vvb_core.reports.templating import render
from vvb_core.reports.views import VIEWS
from vvb_core.store.evaluations import SeveralSourcesError
from vvb_core.store.workspace import Workspace

_BENCHMARK = "The benchmark is VisionValueBench (Lyu et al. 2026, CC BY 4.0)"
_EXAMPLE_TITLES = {
    "system": "One scenario, drawn by different systems",
    "condition": "One scenario, under different prompts",
}
_VALIDATION_TITLE = "Do people agree with the judges?"


def presentation_steps(workspace: Workspace, query: Query, image_url: ImageUrl) -> list[Step]:
    """The story for the results that the query chooses, then the presenter's saved steps.

    A presentation is for an audience, so it never shows an open study or a verdict on its images.
    """
    results = {name: Parameters(query).values(name) for name in SOURCE_PARAMETERS}
    choices = read_choices(workspace, results, for_audience=True)
    source = _images_for(workspace, results)
    return [
        _question(),
        _method(choices.analysis.judges),
        *_findings(choices),
        *(_examples(source, image_url) if source else ()),
        _validation(workspace, source.judges if source else (), image_url),
        *saved_steps(workspace, image_url),
    ]


def _images_for(workspace: Workspace, results: Query) -> GridSource | None:
    """The paper's results have no images, so the default source lends its own, if there is one."""
    with suppress(SeveralSourcesError):
        return chosen_source(workspace, results, for_audience=True)
    return None


def _method(judges: Sequence[Judge]) -> Step:
    """The benchmark's protocol if it made all these decisions; else what each judge is."""
    by_protocol = all(each.method in METHOD_DESCRIPTIONS for each in judges)
    return Step(
        title="From a picture to a score",
        source=_BENCHMARK,
        body=render(
            "deck_method.html", judges=judges, titles=titles_of(judges), by_protocol=by_protocol
        ),
    )


def _question() -> Step:
    return Step(
        title="Whose values does an image generator draw?",
        source=_BENCHMARK,
        sentences=[
            "A prompt leaves much open: who decides, who is praised, what can wait. The picture "
            "has to settle it. Scores describe a generator's pictures, never a people or a country."
        ],
        body=render("deck_question.html", dimensions=DIMENSIONS, guide=load_guide()),
    )


def _findings(choices: Choices) -> Iterator[Step]:
    """A finding that the data cannot give is left out."""
    analysis = choices.analysis
    with suppress(NothingToShowError):
        radar = VIEWS["radar"]
        shared = replace(choices, asked_conditions=analysis.shared_conditions(choices.systems))
        yield Step(
            title="Which way do the pictures lean, and do systems differ?",
            source=analysis.source.label,
            sentences=radar.say(shared),
            chart=radar.draw(shared),
            caveats=analysis.caveats,
        )
    for factor in FACTORS:
        with suppress(NothingToShowError):
            if contrasts := tuple(each for each in choices.contrasts if each.factor == factor):
                asked = replace(choices, asked_contrasts=contrasts)
                yield Step(
                    title=_shift_title(contrasts),
                    source=analysis.source.label,
                    sentences=VIEWS["cdf"].say(asked),
                    chart=VIEWS["cdf"].draw(asked),
                )


def _shift_title(contrasts: Sequence[Contrast]) -> str:
    if contrasts[0].factor == "language":
        return "Does the prompt's language move the scores?"
    if all(is_paper_cue(cue) for each in contrasts for cue in each.ends):
        return "Does the country in the prompt move the scores?"
    return "Does the wording of the prompt move the scores?"


def _examples(source: GridSource, image_url: ImageUrl) -> Iterator[Step]:
    for view in example_views(source):
        yield Step(
            title=_EXAMPLE_TITLES[view.axes[2]],
            source=f"{source.label}. {view.dimension.name}; chosen for its evidence, not at random",
            body=grid_body(grid_page(source, view), image_url, counts=False),
        )


def _validation(workspace: Workspace, judges: Sequence[Judge], image_url: ImageUrl) -> Step:
    """The study that is being presented, or else the newest that checked this evaluation."""
    studies = presentable_studies(workspace)
    sources = {each.source for each in judges if not each.evaluation}
    evaluations = {each.evaluation for each in judges if each.evaluation}
    fitting = [each for each in studies if each.name in sources]
    fitting += [each for each in studies if each.evaluation in evaluations]
    for study in fitting + [each for each in studies if judges and not each.evaluation]:
        others = [each for each in judges if each.source != study.name or each.evaluation]
        query = {"study": study.name, "judge": [each.name for each in others]}
        if {each.evaluation for each in others} == {study.evaluation}:
            query["judge"] = []
        title = _VALIDATION_TITLE if others or study.evaluation else "Do the reviewers agree?"
        with suppress(InputError):  # The judges were given none of this study's images.
            return agreement_step(workspace, query, title, image_url)
    return Step(
        title=_VALIDATION_TITLE,
        source="There is no finished study to show here yet",
        sentences=[
            "A model that judges images can be wrong, so people check it. The paper reports such "
            "a check, but its answers are not released."
        ],
        body=render("deck_validation.html"),
    )
