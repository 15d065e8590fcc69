"""The search, with its index and without. Expected samples come from Python's `in`."""

import random
import time
from urllib.parse import quote

import pytest

from tests.grid.example import CHINESE, ENGLISH, VERDICTS, add_rows, build_example, sample_id
from vvb_core.analysis.grid import search
from vvb_core.analysis.grid.source import GridSource
from vvb_core.benchmark.evidence import Assessment, Candidate, Reply, Verdict
from vvb_core.reports.grid import blocks_html, samples_html
from vvb_core.store import rows, search_index
from vvb_core.store.removal import remove
from vvb_core.store.removal_plan import Target
from vvb_core.store.search_index import SearchIndex, build_index

WORDS = ["Üb", "üB.", "ж", "Жж", "(ж)", "q+", "讲桌", "ครูz", "z-q", "[z]", "\\q", "#&~"]
FIRST = sample_id("alpha", "class", ENGLISH)


def is_indexed(workspace):
    return SearchIndex.ready(workspace, workspace.results.revision) is not None


def say(sample, texts):
    """Puts seven texts in the seven places where an evaluation keeps words."""
    observation, interpretation, claim, seen, reasoning, scene, explanation = texts
    verdict = Verdict("first", claim, seen, "grounded", reasoning, "warranted")
    card = Candidate("c", "collectivism", observation, interpretation, ("p",), verdicts=(verdict,))
    replies = (
        Reply("first", 0, scene, {"collectivism": explanation}),
        *(Reply(name, 0) for name in ("second", "third")),
    )
    return [
        rows.SampleRow("", sample, "gamma", sample, "en_us", "none", None),
        *rows.assessment_rows("", "example", sample, "iae", Assessment(replies, (card,))),
    ]


@pytest.fixture(params=["read whole", "indexed"])
def written(request, tmp_path, monkeypatch):
    """A grid whose 60 further samples hold random words, and those words by sample."""
    workspace, draw = build_example(tmp_path), random.Random(1)
    texts = {
        f"s{number}": [
            draw.choice([" ", "\n", "  "]).join(draw.choices(WORDS, k=3)) for _ in "1234567"
        ]
        for number in range(60)
    }
    add_rows(workspace, [row for each in texts.items() for row in say(*each)])
    if request.param == "indexed":
        monkeypatch.setattr(search_index, "_SAMPLES_A_BATCH", 25)
        build_index(workspace)
        for name in ("samples_saying", "sample_passages"):
            monkeypatch.setattr(search, name, lambda *_: pytest.fail("All the text was read."))
    return workspace, texts


def test_a_piece_of_any_text_is_found_and_shown_but_none_that_spans_two(written):
    (workspace, texts), draw = written, random.Random(2)
    source = GridSource(workspace)
    ids, sizes = source.index.ids.to_pylist(), set()

    def plain(text):
        return " ".join(text.lower().split())

    for _ in range(40):
        whole = " ".join(draw.choices(WORDS, k=draw.randint(2, 3)))
        phrase = whole[draw.randint(0, 1) : len(whole) - draw.randint(0, 2)].strip().swapcase()
        expected = {s for s, own in texts.items() if any(plain(phrase) in plain(t) for t in own)}
        positions = source.searches.mentioning(phrase).nonzero()[0].tolist()
        assert {ids[at] for at in positions} == expected, phrase
        passages = source.searches.passages(phrase, positions)
        assert set(passages) == set(positions)
        for at, passage in passages.items():
            assert passage.text in texts[ids[at]]
            assert plain(phrase) in plain(passage.text)
        sizes.add(len(expected))
    assert min(sizes) == 0 < 20 < max(sizes)


@pytest.mark.parametrize(
    ("phrase", "shown"),
    [
        ("lectern", "IAE evidence: A raised <mark>LECTERN</mark>, 讲台 50%_a&amp;b"),
        ("ing OF sec", "Verifier second: Reason<mark>ing of sec</mark>ond"),
        ("<b>x", "Scenario: a family at dinner <mark>&lt;b&gt;x</mark>&lt;/b&gt; for $5 and $6"),
        ("她的", "Translation: 老师和<mark>她的</mark>学生"),
        ("BETA__shop", f"Sample: <mark>beta__shop</mark>__{CHINESE}"),
    ],
)
def test_a_tile_says_where_the_phrase_stands(visit, phrase, shown):
    page = visit(f"search={quote(phrase)}")
    place, excerpt = shown.split(": ")
    assert f"<b>{place}:</b> <bdi>{excerpt}</bdi>" in str(blocks_html(page, lambda *_: ""))
    assert set(page.passages) == set(page.tiles)


def test_a_grid_with_no_judge_searches_only_its_scenarios(example, visit):
    source = GridSource(example, [])
    assert [visit(f"search={word}", source).shown for word in ("pupils", "lectern")] == [4, 0]


def test_opened_evidence_unfolds_what_was_found(visit):
    def unfolded(phrase):
        page = visit(f"search={phrase}&sample={FIRST}&dimension=IDV")
        html = str(samples_html(page.source, page.view, page.opened, lambda *_: ""))
        return [each for each in ('"PDI" open', '"IDV" open', 'scenes" open') if each in html]

    assert unfolded("pupils") == ['"IDV" open']
    assert unfolded("lectern") == ['"PDI" open', '"IDV" open']
    assert unfolded("room") == ['"IDV" open', 'scenes" open']


def test_the_index_gives_away_no_hidden_sample(written):
    source = GridSource(written[0], hidden={FIRST})
    assert not source.searches.mentioning("lectern").any()
    assert source.searches.passages("lectern", [source.index.position(FIRST)]) == {}


def test_a_word_too_long_for_the_index_is_still_found(tmp_path, visit):
    word = "ครูและนักเรียน" * 14
    workspace = build_example(tmp_path, VERDICTS, {("alpha", "class", ENGLISH): f"ใน{word}"})
    build_index(workspace)
    page = visit(f"search={word}", GridSource(workspace))
    assert [tile.sample_id for tile in page.tiles.values()] == [FIRST]


def test_the_page_has_an_index_made_that_no_change_outlives(tmp_path, visit, monkeypatch):
    monkeypatch.setattr(search, "INDEXED_FROM_SAMPLES", 1)
    workspace = build_example(tmp_path)
    GridSource(workspace).searches.prepare()
    deadline = time.monotonic() + 120
    while not is_indexed(workspace) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert is_indexed(workspace)

    add_rows(workspace, say("later", ["A lectern", *"abcdef"]))
    assert visit("search=lectern", GridSource(workspace)).shown == 2
    build_index(workspace)
    assert len(list(tmp_path.glob("cache/search/v*"))) == 1
    remove(workspace, Target("sample", "later"))
    assert list(tmp_path.glob("cache/search/v*")) == []


def test_an_index_is_dropped_if_the_results_change_while_it_is_made(tmp_path, monkeypatch):
    workspace, write = build_example(tmp_path), search_index.feather.write_feather

    def write_and_change(*arguments):
        write(*arguments)
        add_rows(workspace, say("later", "abcdefg"))

    monkeypatch.setattr(search_index.feather, "write_feather", write_and_change)
    build_index(workspace)
    assert list(tmp_path.glob("cache/search/v*")) == []
