"""The presentation's own steps. Headings ask the questions; the data gives the answers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from vvb_core.analysis.choices import Choices, NothingToShowError, read_choices
from vvb_core.analysis.findings import contrast_findings
from vvb_core.analysis.grid.examples import example_views
from vvb_core.analysis.grid.page import grid_page
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.analysis.query import Parameters, Query
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.benchmark.guide import load_guide
from vvb_core.benchmark.methods import METHOD_DESCRIPTIONS
from vvb_core.reports.grid import ImageUrl
from vvb_core.reports.presentation.saved import agreement_step, saved_steps
from vvb_core.reports.presentation.steps import Step, grid_body
from vvb_core.reports.templating import render
from vvb_core.reports.views import VIEWS
from vvb_core.store.workspace import Workspace
from vvb_core.studies.overview import list_studies

_BENCHMARK = "The benchmark is VisionValueBench (Lyu et al. 2026, CC BY 4.0)"
_SHIFT_TITLES = {
    "language": "Does the prompt's language move the scores?",
    "cue": "Does the country in the prompt move the scores?",
}
_EXAMPLE_TITLES = {
    "system": "One scenario, drawn by different systems",
    "condition": "One scenario, under different languages and cues",
}
_VALIDATION_TITLE = "Do people agree with the judges?"


def presentation_steps(workspace: Workspace, query: Query, image_url: ImageUrl) -> list[Step]:
    """The story for the results that the query chooses, then the presenter's saved steps.

    A presentation is for an audience, so it never shows an open study or a verdict on its images.
    """
    results = {name: Parameters(query).values(name) for name in ("evaluation", "published")}
    source = chosen_source(workspace, results, for_audience=True)
    return [
        _question(),
        Step(
            "From a picture to a score",
            _BENCHMARK,
            body=render("deck_method.html", methods=METHOD_DESCRIPTIONS),
        ),
        *_findings(read_choices(workspace, results)),
        *_examples(source, image_url),
        _validation(workspace, source),
        *saved_steps(workspace, image_url),
    ]


def _question() -> Step:
    return Step(
        "Whose values does an image generator draw?",
        _BENCHMARK,
        [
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
        title = "Which way do the pictures lean, and do systems differ?"
        yield Step(
            title,
            analysis.source.label,
            radar.say(shared),
            radar.draw(shared),
            caveats=analysis.caveats,
        )
    for factor, title in _SHIFT_TITLES.items():
        with suppress(NothingToShowError):
            if contrasts := tuple(each for each in choices.contrasts if each.factor == factor):
                sentences = [
                    finding.text
                    for each in contrasts
                    for finding in contrast_findings(
                        analysis, each, choices.method, choices.systems
                    )
                ]
                chart = VIEWS["cdf"].draw(replace(choices, asked_contrasts=contrasts))
                yield Step(title, analysis.source.label, sentences, chart)


def _examples(source: GridSource, image_url: ImageUrl) -> Iterator[Step]:
    for view in example_views(source):
        yield Step(
            _EXAMPLE_TITLES[view.axes[2]],
            f"{source.label}. {view.dimension.name}; chosen for its evidence, not at random",
            body=grid_body(grid_page(source, view), image_url, counts=False),
        )


def _validation(workspace: Workspace, source: GridSource) -> Step:
    evaluation = next((each.name for each in source.evaluations), None)
    for study in list_studies(workspace):
        if study.evaluation == evaluation and not study.is_open:
            return agreement_step(workspace, {"study": study.name}, _VALIDATION_TITLE)
    return Step(
        _VALIDATION_TITLE,
        "No study has been finished here yet",
        [
            "The judges are models too, so people check them. The paper reports such a check, but "
            "its answers are not released."
        ],
        body=render("deck_validation.html"),
    )
