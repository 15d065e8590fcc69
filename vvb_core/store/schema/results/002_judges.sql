-- The user's own judges. `source` is the file that the decisions came from.
CREATE TABLE judges (
    judge VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    simulated BOOLEAN,
    added_at TIMESTAMP NOT NULL
);

-- An orientation without a row is unknown, which is not the same as unsupported.
CREATE TABLE judge_decisions (
    judge VARCHAR NOT NULL,
    sample_id VARCHAR NOT NULL,
    orientation VARCHAR NOT NULL,
    supported BOOLEAN NOT NULL,
    reason VARCHAR
);
