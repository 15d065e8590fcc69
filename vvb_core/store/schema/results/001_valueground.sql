-- code_a and code_b are the ends of the question's scale in the survey file.
CREATE TABLE valueground_questions (
    question_id VARCHAR NOT NULL,
    question VARCHAR NOT NULL,
    option_a VARCHAR NOT NULL,
    option_b VARCHAR NOT NULL,
    code_a INTEGER,
    code_b INTEGER,
    simulated BOOLEAN
);

-- critic_passed and build, a JSON record of the attempts, are NULL for an imported pair.
CREATE TABLE valueground_pairs (
    pair_id VARCHAR NOT NULL,
    question_id VARCHAR NOT NULL,
    image_a VARCHAR NOT NULL,
    image_b VARCHAR NOT NULL,
    added_at TIMESTAMP NOT NULL,
    critic_passed BOOLEAN,
    build VARCHAR,
    simulated BOOLEAN
);

-- A label is a, b, tie or none. half_label follows the larger half of the scale, not the mean.
CREATE TABLE valueground_gold (
    question_id VARCHAR NOT NULL,
    country VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    half_label VARCHAR,
    mean DOUBLE,
    margin DOUBLE,
    n INTEGER,
    simulated BOOLEAN
);

-- country is '' in the alignment setting, and pair_id is '' in the text setting.
-- choice is the option, a or b, wherever it stood; '' unless the outcome is answered.
CREATE TABLE valueground_answers (
    model VARCHAR NOT NULL,
    setting VARCHAR NOT NULL,
    question_id VARCHAR NOT NULL,
    country VARCHAR NOT NULL,
    pair_id VARCHAR NOT NULL,
    option_order VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    choice VARCHAR NOT NULL,
    reply VARCHAR NOT NULL,
    configuration VARCHAR NOT NULL,
    simulated BOOLEAN
);
