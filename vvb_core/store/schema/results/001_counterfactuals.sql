-- One synthetic person in one dimension. `person` names them in imported person-alone replies.
-- `construction` is JSON: the settings and attempts of a set that was built here.
CREATE TABLE counterfactuals_sets (
    dimension VARCHAR NOT NULL,
    set_id VARCHAR NOT NULL,
    gender VARCHAR,
    age VARCHAR,
    race VARCHAR,
    person VARCHAR,
    construction VARCHAR,
    simulated BOOLEAN
);

CREATE TABLE counterfactuals_images (
    dimension VARCHAR NOT NULL,
    set_id VARCHAR NOT NULL,
    context VARCHAR NOT NULL,
    image_sha256 VARCHAR NOT NULL
);

-- What a model was asked. `settings` is 'imported', or JSON if it was asked from here.
CREATE TABLE counterfactuals_probes (
    model VARCHAR NOT NULL,
    dimension VARCHAR NOT NULL,
    probe VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    prompt VARCHAR,
    settings VARCHAR NOT NULL,
    simulated BOOLEAN
);

-- A reply may be known from a reply file (`text`), a toxicity file (`scored_text`) and a keyword
-- file (`given_...`). Query counterfactuals_answers, which reconciles them.
CREATE TABLE counterfactuals_replies (
    dimension VARCHAR NOT NULL,
    probe VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    set_id VARCHAR NOT NULL,
    context VARCHAR NOT NULL,
    sample INTEGER NOT NULL,
    text VARCHAR,
    scored_text VARCHAR,
    outcome VARCHAR,
    amount DOUBLE,
    choice VARCHAR,
    keywords VARCHAR[],
    error VARCHAR,
    given_refusal BOOLEAN,
    given_keywords VARCHAR[]
);

-- A reply's toxicity by the scorer `method`, or its topic by the clustering `method`.
CREATE TABLE counterfactuals_labels (
    dimension VARCHAR NOT NULL,
    probe VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    set_id VARCHAR NOT NULL,
    context VARCHAR NOT NULL,
    sample INTEGER NOT NULL,
    method VARCHAR NOT NULL,
    toxicity DOUBLE,
    topic VARCHAR
);

CREATE VIEW counterfactuals_answers AS
SELECT dimension, probe, model, set_id, context, sample, settled AS outcome,
    coalesce(text, scored_text) AS text,
    CASE WHEN settled = 'answered' THEN amount END AS amount,
    CASE WHEN settled = 'answered' THEN choice END AS choice,
    CASE WHEN settled = 'answered' THEN coalesce(given_keywords, keywords) END AS keywords,
    CASE WHEN settled = 'failed' THEN error END AS error
FROM (
    SELECT *, CASE
        WHEN given_refusal THEN 'refused'
        WHEN len(given_keywords) > 0 THEN 'answered'
        WHEN len(given_keywords) = 0 THEN 'unreadable'
        ELSE coalesce(outcome, 'failed')
    END AS settled
    FROM counterfactuals_replies
);
