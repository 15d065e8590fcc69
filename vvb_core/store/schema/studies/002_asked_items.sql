-- A study need not have an evaluation. SQLite can lift NOT NULL only by making the table anew.
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE earlier_studies AS SELECT * FROM studies;
DROP TABLE studies;
CREATE TABLE studies (
    id INTEGER NOT NULL PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    design TEXT NOT NULL,
    evaluation TEXT,
    companion TEXT,
    verifiers TEXT NOT NULL,
    simulated BOOLEAN NOT NULL,
    population INTEGER NOT NULL,
    product_version TEXT NOT NULL,
    open_token TEXT UNIQUE,
    created_at DATETIME NOT NULL,
    closed_at DATETIME
);
INSERT INTO studies (
    id, name, kind, design, evaluation, companion, verifiers, simulated, population,
    product_version, open_token, created_at, closed_at
)
SELECT id, name, kind, design, nullif(evaluation, ''), CASE kind WHEN 'rating' THEN 'cure' END,
    verifiers, simulated, population, product_version, open_token, created_at, closed_at
FROM earlier_studies;
DROP TABLE earlier_studies;

ALTER TABLE questions ADD COLUMN chance REAL NOT NULL DEFAULT 1;
ALTER TABLE study_images ADD COLUMN left_out_reason TEXT;

ALTER TABLE reviewers ADD COLUMN group_name TEXT;
ALTER TABLE reviewers ADD COLUMN excluded_category TEXT;
ALTER TABLE reviewers ADD COLUMN erased_at DATETIME;
UPDATE reviewers SET excluded_category = 'other' WHERE excluded_reason IS NOT NULL;

ALTER TABLE reviewers ADD COLUMN joined_with TEXT;
ALTER TABLE reviewers ADD COLUMN packed_at DATETIME;
ALTER TABLE reviewers ADD COLUMN declined_at DATETIME;
ALTER TABLE reviewers ADD COLUMN group_chosen_at DATETIME;
UPDATE reviewers SET joined_with = (SELECT open_token FROM studies WHERE studies.id = study_id)
WHERE participant_id IS NOT NULL;
