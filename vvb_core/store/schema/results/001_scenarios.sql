-- One screener's view of one dimension of a sentence. Keyed by the sentence, not by a scenario's
-- id, so that an edited sentence is unscreened. `orientation` is the one that the screener finds
-- fixed, or NULL; that is a flag only where `quote_found`.
CREATE TABLE screenings (
    sentence VARCHAR NOT NULL,
    screener VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    pack VARCHAR NOT NULL,
    dimension VARCHAR NOT NULL,
    orientation VARCHAR,
    quote VARCHAR,
    quote_found BOOLEAN,
    reasoning VARCHAR
);
