import json

import pytest

from vvb_core.formats.ratings import read_ratings
from vvb_core.formats.ratings_options import ReadingOptions


@pytest.fixture
def read(tmp_path):
    """Reads ratings from text, from a workbook's bytes, or from anything else as JSON."""

    def of(content, **options):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / "r").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_ratings(tmp_path / "r", ReadingOptions.of(**options))

    return of
