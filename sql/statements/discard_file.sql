-- Whatever made the file becomes due again: a reading, a scoring or a retraining.
UPDATE store.file SET signature = ''
WHERE path IN (SELECT path FROM store.dataset WHERE matrix = $file);
UPDATE store.evaluation SET method_version = 0 WHERE curves = $file;
UPDATE store.model SET method_version = 0 WHERE file = $file;
DELETE FROM store.failure WHERE name IS NULL AND contains(cause, $file);
