-- Whatever made the file becomes due again.
UPDATE store.file SET signature = ''
WHERE path IN (SELECT path FROM store.dataset WHERE matrix = $file);
UPDATE store.evaluation SET method_version = 0 WHERE curves = $file;
UPDATE store.key_search SET method_version = 0 WHERE file = $file;
UPDATE store.analysis SET method_version = 0, effects = nullif(effects, $file)
WHERE $file IN (model, held_out, effects);
UPDATE store.pool SET method_version = 0, effects = NULL WHERE effects = $file;
UPDATE store.model SET method_version = 0 WHERE file = $file;
DELETE FROM store.failure WHERE name IS NULL AND contains(cause, $file);
