"""While reviewers judge an image, an audience learns nothing of what the methods said of it."""

from itertools import product

import pytest

from tests.grid.example import (
    CHINESE,
    ENGLISH,
    VERDICTS,
    add_rows,
    build_example,
    open_study,
    sample_id,
)
from vvb_core.analysis.grid.source import GridSource, chosen_source
from vvb_core.analysis.grid.view import STATE_FILTERS
from vvb_core.reports.grid import blocks_html, counts_html, samples_html
from vvb_core.store import rows

PLACE = ("alpha", "class", ENGLISH)
SECRET = sample_id(*PLACE)
BOTH = f"condition={ENGLISH}&condition={CHINESE}"
QUERIES = [
    "",
    *(f"state={state}" for state in STATE_FILTERS),
    *("only=methods_disagree", "only=verifiers_split", "search=lectern", "search=bowing"),
    *(f"{BOTH}&{pair}" for pair in ("paired=1", "only=flips", "only=changes")),
    f"sample={SECRET}",
    f"sample={SECRET}&sample={sample_id('beta', 'class', ENGLISH)}",
]


@pytest.fixture(scope="module")
def otherwise(tmp_path_factory):
    """The example, had the methods seen something else in one image."""
    verdicts = {**VERDICTS, PLACE: ("BBN", "LLH")}
    return build_example(tmp_path_factory.mktemp("otherwise"), verdicts, {PLACE: "Bowing"})


def everything_sent(page):
    def url(sha256, size):
        return sha256

    html = (
        counts_html(page)
        + blocks_html(page, url)
        + samples_html(page.source, page.view, page.opened, url)
    )
    return html, page.counted, page.shown, page.layout.pages


def test_no_view_depends_on_a_hidden_verdict(visit, example, otherwise):
    def views_that_differ(hidden):
        sources = [GridSource(each, hidden=hidden) for each in (example, otherwise)]
        return {
            query
            for query, method in product(QUERIES, ("sae", "iae"))
            if len({everything_sent(visit(f"{query}&method={method}", s)) for s in sources}) > 1
        }

    assert views_that_differ(hidden=()) == set(QUERIES)
    assert views_that_differ(hidden={SECRET}) == set()


def test_the_image_stays_and_the_counts_say_what_they_leave_out(visit, example):
    page = visit(f"system=alpha&sample={SECRET}", GridSource(example, hidden={SECRET}))
    words = everything_sent(page)[0].striptags()
    assert page.opened[0].tile.image_sha256
    assert "(2 − 1) / (2 + 1 + 1) = +0.250 Counts leave out 1 image" in words
    assert "Verdicts hidden" in words
    assert "The verdicts and evidence on this image are hidden" in words


def test_the_same_image_under_another_id_is_hidden_too(visit, tmp_path):
    workspace = build_example(tmp_path)
    sha256 = visit(f"sample={SECRET}").opened[0].tile.image_sha256
    add_rows(
        workspace,
        [
            rows.SampleRow("", "copy", "gamma", "class", "en_us", "none", sha256),
            rows.VoteRow("", "example", "copy", "iae", 1, 1, 1),
        ],
    )
    open_study(workspace, "pilot", PLACE)
    page = visit("system=gamma&sample=copy", chosen_source(workspace, {}, for_audience=True))
    assert (page.opened[0].tile.said, page.opened[0].details.assessments) == ({}, {"example": {}})


def test_what_was_read_ahead_opens_without_the_database_and_stays_hidden(
    visit, example, monkeypatch
):
    source = GridSource(example, hidden={SECRET})
    source.details(list(visit("", source).tiles))
    monkeypatch.setattr(example.results, "read", None)
    secret, other = visit(QUERIES[-1], source).opened
    methods = [set(each.details.assessments["example"]) for each in (secret, other)]
    assert methods == [set(), {"sae", "iae"}]
