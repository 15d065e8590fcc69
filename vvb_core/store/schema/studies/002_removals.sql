-- The log of what was taken out of the workspace. It holds no personal data.
-- `images` is a JSON list of the hashes whose files may still have to be deleted.
-- A row without `finished_at` is a removal that was cut short, and that the next one finishes.
CREATE TABLE removals (
    id INTEGER NOT NULL PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    summary TEXT NOT NULL,
    images TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    finished_at DATETIME
);
