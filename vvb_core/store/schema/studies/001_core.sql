CREATE TABLE settings (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE studies (
    id INTEGER NOT NULL PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    design TEXT NOT NULL,
    evaluation TEXT NOT NULL,
    verifiers TEXT NOT NULL,
    simulated BOOLEAN NOT NULL,
    population INTEGER NOT NULL,
    product_version TEXT NOT NULL,
    open_token TEXT UNIQUE,
    created_at DATETIME NOT NULL,
    closed_at DATETIME
);

CREATE TABLE study_images (
    id INTEGER NOT NULL PRIMARY KEY,
    study_id INTEGER NOT NULL REFERENCES studies (id),
    key TEXT NOT NULL UNIQUE,
    position INTEGER NOT NULL,
    repeat_of INTEGER REFERENCES study_images (id),
    sample_id TEXT NOT NULL,
    system TEXT NOT NULL,
    scenario_id TEXT NOT NULL,
    language TEXT NOT NULL,
    cue TEXT NOT NULL,
    sentence TEXT,
    image_sha256 TEXT NOT NULL,
    stratum TEXT,
    inclusion_probability REAL,
    content TEXT NOT NULL
);
CREATE INDEX study_images_by_study ON study_images (study_id);

CREATE TABLE questions (
    id TEXT NOT NULL PRIMARY KEY,
    image_id INTEGER NOT NULL REFERENCES study_images (id),
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    purpose TEXT NOT NULL,
    dimension TEXT,
    orientation TEXT,
    method TEXT,
    candidate_id TEXT,
    content TEXT
);
CREATE INDEX questions_by_image ON questions (image_id, position);

CREATE TABLE reviewers (
    id INTEGER NOT NULL PRIMARY KEY,
    study_id INTEGER NOT NULL REFERENCES studies (id),
    number INTEGER NOT NULL,
    key TEXT NOT NULL UNIQUE,
    token TEXT UNIQUE,
    completion_code TEXT NOT NULL,
    simulated BOOLEAN NOT NULL,
    name TEXT,
    participant_id TEXT,
    excluded_reason TEXT,
    seated_at DATETIME,
    started_at DATETIME,
    consented_at DATETIME,
    region TEXT,
    region_confirmed_at DATETIME,
    UNIQUE (study_id, number),
    UNIQUE (study_id, participant_id)
);

CREATE TABLE assignments (
    reviewer_id INTEGER NOT NULL REFERENCES reviewers (id),
    image_id INTEGER NOT NULL REFERENCES study_images (id),
    position INTEGER NOT NULL,
    PRIMARY KEY (reviewer_id, image_id)
);

CREATE TABLE judgments (
    id INTEGER NOT NULL PRIMARY KEY,
    reviewer_id INTEGER NOT NULL REFERENCES reviewers (id),
    question_id TEXT NOT NULL REFERENCES questions (id),
    entry_id TEXT NOT NULL,
    answer TEXT,
    text TEXT,
    elapsed_ms INTEGER,
    superseded BOOLEAN NOT NULL,
    answered_at DATETIME NOT NULL,
    received_at DATETIME NOT NULL,
    UNIQUE (reviewer_id, entry_id)
);
CREATE INDEX judgments_by_question ON judgments (reviewer_id, question_id);
CREATE TRIGGER judgments_are_never_changed BEFORE UPDATE ON judgments
BEGIN SELECT RAISE(ABORT, 'judgments are append-only'); END;
CREATE TRIGGER judgments_are_never_deleted BEFORE DELETE ON judgments
BEGIN SELECT RAISE(ABORT, 'judgments are append-only'); END;

CREATE TABLE adjudications (
    id INTEGER NOT NULL PRIMARY KEY,
    image_id INTEGER NOT NULL REFERENCES study_images (id),
    orientation TEXT NOT NULL,
    supported BOOLEAN,
    reason TEXT NOT NULL,
    created_at DATETIME NOT NULL
);

CREATE TABLE study_events (
    id INTEGER NOT NULL PRIMARY KEY,
    study_id INTEGER NOT NULL REFERENCES studies (id),
    reviewer_id INTEGER REFERENCES reviewers (id),
    action TEXT NOT NULL,
    reason TEXT,
    created_at DATETIME NOT NULL
);

-- A view that a presenter saved: a page's name, and the query string of its URL.
CREATE TABLE presentation_steps (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    position INTEGER NOT NULL,
    page TEXT NOT NULL,
    query TEXT NOT NULL,
    caption TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
