-- Prompt languages that the user added, and the paper's own where cues were added to them.
-- `places` is a JSON object: each cue's name in that language.
CREATE TABLE languages (
    language VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    request VARCHAR NOT NULL,
    setting VARCHAR NOT NULL,
    places VARCHAR NOT NULL,
    strip_before_setting VARCHAR NOT NULL
);

-- One row for each sample that `vvb generate` made, or was refused.
-- `prompt` is what the image model was sent: for a refined system, the rewritten prompt.
-- `revised_prompt` is what the provider says that it made of that.
CREATE TABLE generations (
    sample_id VARCHAR NOT NULL,
    settings VARCHAR NOT NULL,
    prompt VARCHAR,
    revised_prompt VARCHAR,
    refusal VARCHAR
);
