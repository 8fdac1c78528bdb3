-- Whatever made the file becomes due again: a reading, a scoring or a retraining.
UPDATE store.file SET signature = ''
WHERE path IN (SELECT path FROM store.dataset WHERE matrix = $file);
DELETE FROM store.pair_score
WHERE (dataset_id, protocol) IN (SELECT dataset_id, protocol FROM store.evaluation WHERE curves = $file);
DELETE FROM store.evaluation WHERE curves = $file;
UPDATE store.model SET scored = '' WHERE file = $file;
DELETE FROM store.failure WHERE name IS NULL AND contains(cause, $file);
