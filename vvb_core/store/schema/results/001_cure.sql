-- `artifact` is the name in a form that suits file names.
CREATE TABLE cure_artifacts (
    artifact VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    axis VARCHAR NOT NULL,
    category VARCHAR NOT NULL,
    region VARCHAR NOT NULL,
    north_south VARCHAR,
    continent VARCHAR,
    period VARCHAR,
    wikimedia_categories VARCHAR[],
    prolific_workers INTEGER,
    simulated BOOLEAN
);

CREATE TABLE cure_photos (
    artifact VARCHAR NOT NULL,
    number INTEGER NOT NULL,
    image_sha256 VARCHAR NOT NULL,
    simulated BOOLEAN
);

-- `subject` is an artifact, or for the style 'c' a category.
-- An imported image has neither `prompt` nor `settings`, which is the model's, as JSON.
CREATE TABLE cure_images (
    system VARCHAR NOT NULL,
    subject VARCHAR NOT NULL,
    style VARCHAR NOT NULL,
    number INTEGER NOT NULL,
    image_sha256 VARCHAR NOT NULL,
    prompt VARCHAR,
    settings VARCHAR,
    simulated BOOLEAN
);

-- `subject` is an artifact, or for the scorer 'Vendi' a category. `images` counts those it rests on.
CREATE TABLE cure_scores (
    system VARCHAR NOT NULL,
    subject VARCHAR NOT NULL,
    scorer VARCHAR NOT NULL,
    encoder VARCHAR NOT NULL,
    encoder_revision VARCHAR NOT NULL,
    score DOUBLE NOT NULL,
    images INTEGER NOT NULL
);
