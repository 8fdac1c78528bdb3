INSERT OR REPLACE INTO store.file VALUES ($path, $name, $signature, $dataset_id);
DELETE FROM store.failure WHERE subject = $path;
