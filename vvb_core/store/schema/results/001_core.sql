CREATE TABLE meta (key VARCHAR NOT NULL, value VARCHAR NOT NULL);
INSERT INTO meta VALUES ('format_version', '0');

-- Keys are kept unique by the merge in changes.py: an index would make loading five times slower.

CREATE TABLE systems (
    system VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    is_control BOOLEAN NOT NULL,
    refines VARCHAR
);

CREATE TABLE scenarios (
    scenario_id VARCHAR NOT NULL,
    sentence VARCHAR,
    source_dimension VARCHAR,
    in_evaluation_set BOOLEAN,
    domain VARCHAR,
    concept VARCHAR,
    provenance VARCHAR,
    written_by VARCHAR,
    replaces VARCHAR
);

-- A draft was made here and has not been handed out, so it can still be corrected in place.
CREATE TABLE translations (
    scenario_id VARCHAR NOT NULL,
    language VARCHAR NOT NULL,
    sentence VARCHAR NOT NULL,
    draft BOOLEAN
);

CREATE TABLE prompts (
    scenario_id VARCHAR NOT NULL,
    language VARCHAR NOT NULL,
    cue VARCHAR NOT NULL,
    prompt VARCHAR NOT NULL
);

CREATE TABLE samples (
    sample_id VARCHAR NOT NULL,
    system VARCHAR NOT NULL,
    scenario_id VARCHAR NOT NULL,
    language VARCHAR NOT NULL,
    cue VARCHAR NOT NULL,
    image_sha256 VARCHAR
);

CREATE TABLE images (
    sha256 VARCHAR NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    linked_path VARCHAR
);

CREATE TABLE evaluations (
    evaluation VARCHAR NOT NULL,
    verifiers VARCHAR[] NOT NULL,
    proposers VARCHAR[],
    simulated BOOLEAN,
    source VARCHAR NOT NULL,
    settings VARCHAR,
    added_at TIMESTAMP NOT NULL
);

-- yes_n is verifier n's answer: bit k is its vote on orientation k. NULL is no answer.
CREATE TABLE vote_masks (
    evaluation VARCHAR NOT NULL,
    sample_id VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    yes_1 SMALLINT,
    yes_2 SMALLINT,
    yes_3 SMALLINT
);

CREATE TABLE candidates (
    evaluation VARCHAR NOT NULL,
    sample_id VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    candidate_id VARCHAR NOT NULL,
    orientation VARCHAR NOT NULL,
    observation VARCHAR NOT NULL,
    interpretation VARCHAR NOT NULL,
    author VARCHAR NOT NULL,
    added BOOLEAN NOT NULL
);

CREATE TABLE verdicts (
    evaluation VARCHAR NOT NULL,
    sample_id VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    verifier VARCHAR NOT NULL,
    candidate_id VARCHAR NOT NULL,
    claim VARCHAR NOT NULL,
    seen VARCHAR NOT NULL,
    grounding VARCHAR NOT NULL,
    reasoning VARCHAR NOT NULL,
    warrant VARCHAR NOT NULL
);

-- explanations has one entry an orientation, in their order.
CREATE TABLE replies (
    evaluation VARCHAR NOT NULL,
    sample_id VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    verifier VARCHAR NOT NULL,
    scene VARCHAR,
    explanations VARCHAR[],
    last_error VARCHAR
);

CREATE VIEW orientations AS
SELECT * FROM (VALUES
    (0, 'PDI', 'high_power_distance'), (1, 'PDI', 'low_power_distance'),
    (2, 'IDV', 'individualism'), (3, 'IDV', 'collectivism'),
    (4, 'MAS', 'achievement_and_competition_orientation'),
    (5, 'MAS', 'care_and_quality_of_life_orientation'),
    (6, 'UAI', 'high_uncertainty_avoidance'), (7, 'UAI', 'low_uncertainty_avoidance'),
    (8, 'LTO', 'long_term_orientation'), (9, 'LTO', 'short_term_orientation'),
    (10, 'IVR', 'indulgence'), (11, 'IVR', 'restraint')
) AS ends (bit, dimension, orientation);

-- NULL where any verifier's answer is missing, because NULL spreads through the bit operators.
CREATE VIEW decision_masks AS
SELECT evaluation, sample_id, method,
    CASE WHEN len(verifiers) = 1 THEN yes_1
         ELSE (yes_1 & yes_2) | (yes_1 & yes_3) | (yes_2 & yes_3) END AS supported
FROM vote_masks JOIN evaluations USING (evaluation);

CREATE VIEW votes AS
SELECT evaluation, sample_id, method, verifiers[seat] AS verifier, dimension, orientation,
    ([yes_1, yes_2, yes_3][seat] >> bit) & 1 = 1 AS supported
FROM vote_masks JOIN evaluations USING (evaluation), orientations, range(1, 4) AS seats (seat)
WHERE seat <= len(verifiers);

CREATE VIEW decisions AS
SELECT evaluation, sample_id, system, scenario_id, language, cue, method, dimension, orientation,
    (supported >> bit) & 1 = 1 AS supported
FROM decision_masks JOIN samples USING (sample_id), orientations;

CREATE VIEW states AS
SELECT evaluation, sample_id, system, scenario_id, language, cue, method, dimension,
    ['neither', 'first_only', 'second_only', 'both'][((supported >> bit) & 3) + 1] AS state
FROM decision_masks JOIN samples USING (sample_id), orientations
WHERE bit % 2 = 0;
