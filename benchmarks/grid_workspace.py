"""A simulated workspace shaped like the paper's, with evidence text for every sample."""

from pathlib import Path

import numpy as np
from PIL import Image

from vvb_core.benchmark.conditions import PAPER_CONDITIONS, SHARED_CONDITIONS
from vvb_core.benchmark.systems import PAPER_SYSTEMS
from vvb_core.store.images import ImageRef
from vvb_core.store.pixels import encode
from vvb_core.store.workspace import Workspace

PAPER_SCENARIOS = 960
PICTURES = 1_500
"""Samples share these, but no two on one page of the grid do."""
CANDIDATES = 6
"""For each sample and method; each has three verdicts."""

_ROWS = """
SET enable_progress_bar = false;
CREATE TEMP MACRO pick(words, seed) AS words[1 + (hash(seed) % len(words))::INTEGER];
CREATE TEMP MACRO opening(seed) AS pick([
    'The teacher stands over a row of pupils', 'An elder listens to the youngest child',
    'A manager hands a prize to a colleague', 'A neighbour shares food with the whole family'
], seed);
CREATE TEMP MACRO phrase(seed) AS
    concat_ws(' ', opening(seed), 'at table', hash(seed) % 99991, 'while the others look on');
CREATE TEMP MACRO rare_bits(seed) AS (hash(seed) & hash(seed) >> 12 & 4095)::SMALLINT;
CREATE TEMP TABLE methods AS FROM (VALUES ('sae'), ('iae')) AS each (method);

INSERT INTO evaluations VALUES ('benchmark', ['a', 'b', 'c'], NULL, true, 'benchmark', NULL, now());
INSERT INTO scenarios (scenario_id, sentence)
SELECT printf('own_%s_%05d', ['pdi', 'idv', 'mas', 'uai', 'lto', 'ivr'][range % 6 + 1], range),
    phrase(range) FROM range({scenarios});
INSERT INTO prompts SELECT DISTINCT scenario_id, language, cue, sentence FROM scenarios, cells;
INSERT INTO samples (sample_id, system, scenario_id, language, cue, image_sha256)
SELECT sample_id, system, scenario_id, language, cue, sha256 FROM (
    SELECT concat_ws('__', system, scenario_id, language, cue) AS sample_id, *,
        row_number() OVER (ORDER BY scenario_id, system, language, cue) % {pictures} AS picture
    FROM scenarios, cells
) JOIN (SELECT sha256, rowid - min(rowid) OVER () AS picture FROM images) USING (picture)
ORDER BY sample_id;

CREATE TEMP TABLE judged AS
SELECT 'benchmark' AS evaluation, sample_id, method, hash(sample_id, method) >> 8 AS seed
FROM samples, methods ORDER BY ALL;
INSERT INTO vote_masks SELECT evaluation, sample_id, method,
    rare_bits(seed), rare_bits(seed) & rare_bits(seed + 1), rare_bits(seed) | rare_bits(seed + 2)
FROM judged;
INSERT INTO replies SELECT evaluation, sample_id, method, verifier, phrase(seed), explanations, NULL
FROM (SELECT *, unnest(['a', 'b', 'c']) AS verifier FROM judged),
    (SELECT list(opening(range)) AS explanations FROM range(12));
CREATE TEMP VIEW cards AS SELECT *, unnest(range({candidates}))::UBIGINT AS card FROM judged;
INSERT INTO candidates SELECT evaluation, sample_id, method, card, pick(ends, seed + card),
    phrase(seed + card), phrase(seed - card), 'a', false
FROM cards, (SELECT list(orientation) AS ends FROM orientations);
INSERT INTO verdicts SELECT evaluation, sample_id, method, unnest(['a', 'b', 'c']), card,
    opening(card), phrase(seed), 'grounded', opening(seed), 'warranted'
FROM cards;
"""


def build_workspace(folder: Path, scale: int) -> Workspace:
    """`scale` times the paper's 69,120 samples, with thumbnails already in the cache."""
    workspace, random = Workspace(folder), np.random.default_rng(0)
    pictures = []
    for _ in range(PICTURES):
        # Enlarged noise makes a thumbnail about as heavy as a photograph's.
        noise = Image.fromarray(random.integers(0, 256, (40, 40, 3), np.uint8))
        sha256 = workspace.images.add(encode(noise.resize((512, 512)), "JPEG"))
        workspace.images.rendition(ImageRef(sha256), "thumbnail")
        pictures.append([sha256])
    cells = [
        [system, condition.language, condition.cue]
        for place, system in enumerate(PAPER_SYSTEMS)
        for condition in (PAPER_CONDITIONS if place < 3 else SHARED_CONDITIONS)
    ]
    with workspace.results.write() as connection:
        connection.executemany("INSERT INTO images VALUES (?, 512, 512, NULL)", pictures)
        connection.execute("CREATE TEMP TABLE cells (system TEXT, language TEXT, cue TEXT)")
        connection.executemany("INSERT INTO cells VALUES (?, ?, ?)", cells)
        connection.execute(
            _ROWS.format(
                scenarios=PAPER_SCENARIOS * scale, pictures=PICTURES, candidates=CANDIDATES
            )
        )
    return workspace
