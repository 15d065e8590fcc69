from urllib.parse import parse_qs

import pytest

from vvb_core.analysis.grid.view import parse_view
from vvb_core.errors import InputError


def test_a_view_survives_its_own_url():
    parameters = parse_qs(
        "method=sae&dimension=UAI&system=a&system=b&condition=zh_cn__cn&condition=en_us__cn"
        "&language=zh_cn&cue=cn&paired=1&state=both&only=flips&search=老师&rows=condition"
        "&scenario=s&columns=scenario&page=3&sample=x&sample=y&retired=1"
        "&written_for=PDI&not_written_for=IVR"
    )
    assert parse_view(parameters).parameters() == parameters


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("method=both", "method is one of: sae, iae"),
        ("dimension=XYZ", "dimension is one of: PDI"),
        ("condition=english", "Write <language>__<cue>"),
        ("paired=1&condition=en_us__cn&condition=en-US__CN", "the link names 1"),
        ("only=flips", "the link names 0"),
        ("rows=system&columns=system", "both rows and columns"),
        ("page=0", "whole number from 1"),
        ("page=²", "whole number from 1"),
        ("&".join(f"sample={n}" for n in range(5)), "At most 4"),
        ("search=" + "x" * 201, "over 200 characters"),
    ],
)
def test_a_link_that_cannot_mean_anything_is_explained(source, query, message):
    with pytest.raises(InputError, match=message):
        source.view(parse_qs(query))


@pytest.mark.parametrize(
    ("query", "axes"),
    [
        ("", "scenario system condition"),
        ("system=a", "system scenario condition"),
        ("rows=condition", "scenario condition system"),
        ("columns=system", "condition scenario system"),
        ("columns=scenario&system=a", "condition system scenario"),
    ],
)
def test_axes_that_the_link_leaves_open_are_filled_in(query, axes):
    assert parse_view(parse_qs(query)).axes == tuple(axes.split())


def test_names_from_another_workspace_are_pointed_out(visit):
    page = visit("system=gamma&sample=lost")
    assert page.shown == 0
    assert [notice.split(",")[0] for notice in page.notices] == [
        "The link names the system gamma",
        "The link names the sample lost",
    ]
