-- Parts of `input_tokens` and `output_tokens` that have prices of their own.
ALTER TABLE replies ADD COLUMN cache_write_tokens INTEGER;
ALTER TABLE replies ADD COLUMN image_input_tokens INTEGER;
ALTER TABLE replies ADD COLUMN image_output_tokens INTEGER;
-- Dollars, where the provider named its own figure. `cost` is then the same.
ALTER TABLE replies ADD COLUMN billed REAL;

-- To find what a role of some name has answered before, in whatever settings.
CREATE INDEX replies_by_role ON replies (role, subject);
