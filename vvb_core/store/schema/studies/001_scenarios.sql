-- What people typed and decided about scenarios. `entry` is a JSON object, whose `action` says what.
CREATE TABLE scenario_log (
    id INTEGER NOT NULL PRIMARY KEY,
    entry TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE TRIGGER scenario_log_is_never_changed BEFORE UPDATE ON scenario_log
BEGIN SELECT RAISE(ABORT, 'the scenario log is append-only'); END;
CREATE TRIGGER scenario_log_is_never_deleted BEFORE DELETE ON scenario_log
BEGIN SELECT RAISE(ABORT, 'the scenario log is append-only'); END;
