-- The pieces that prompts are made of, so that long instructions are kept once.
CREATE TABLE texts (sha256 TEXT PRIMARY KEY, text TEXT NOT NULL);

-- Every reply as it arrived, valid or not. `call` is a hash of all that shaped it.
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    call TEXT NOT NULL,
    role TEXT NOT NULL,
    role_sha256 TEXT NOT NULL,
    stage TEXT NOT NULL,
    subject TEXT NOT NULL,
    -- A JSON list of hashes. Their texts, joined, are what was sent.
    prompt TEXT NOT NULL,
    -- Of the pictures that were sent, in order, with spaces between.
    image_sha256 TEXT,
    model TEXT NOT NULL,
    response_format TEXT NOT NULL,
    -- Where `finish_reason` is "image": JSON with the `sha256` of a file in the image store.
    content TEXT NOT NULL,
    finish_reason TEXT NOT NULL,
    input_tokens INTEGER,
    cached_tokens INTEGER,
    output_tokens INTEGER,
    cost REAL,
    received_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    -- 1 once its call has failed and been retried, which starts the count of attempts anew.
    superseded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX replies_by_call ON replies (call);

-- Calls that were given up. They are not made again until the user asks.
CREATE TABLE failures (call TEXT PRIMARY KEY, cause TEXT NOT NULL, message TEXT NOT NULL);
