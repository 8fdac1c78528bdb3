DELETE FROM store.failure WHERE subject IN (SELECT path FROM store.dataset WHERE id = $dataset_id);
UPDATE store.dataset
SET name = $name, path = $path, notes = $notes, options = $options, roles = $roles, matrix = $matrix
WHERE id = $dataset_id;
