-- The path under which a sample's image was imported, so that a judge's table can name it so.
CREATE TABLE image_names (sample_id VARCHAR NOT NULL, name VARCHAR NOT NULL);

-- Evaluations and judges that decided on an image which has since been replaced. A file of theirs
-- does not say which image it is about, so importing it again must not bring those votes back.
CREATE TABLE outdated_votes (source_name VARCHAR NOT NULL, sample_id VARCHAR NOT NULL);
