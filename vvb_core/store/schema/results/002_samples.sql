-- The prompt that came with an imported image. It may differ from one system to the next.
ALTER TABLE samples ADD COLUMN prompt VARCHAR;
