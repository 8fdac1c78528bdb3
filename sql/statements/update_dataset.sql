DELETE FROM store.failure WHERE subject IN (SELECT path FROM store.dataset WHERE id = $dataset_id);
UPDATE store.dataset SET name = $name, path = $path, notes = $notes, options = $options
WHERE id = $dataset_id;
