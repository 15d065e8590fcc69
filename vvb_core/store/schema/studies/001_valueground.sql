-- Append-only. A pair's last decision is its current one.
CREATE TABLE valueground_decisions (
    id INTEGER NOT NULL PRIMARY KEY,
    pair_id TEXT NOT NULL,
    accepted BOOLEAN NOT NULL,
    reason TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
