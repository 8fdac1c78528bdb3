-- These depend on the dataset's symbols too. They stay readable until they are computed again.
UPDATE store.analysis SET method_version = 0 WHERE dataset_id = $dataset_id;
UPDATE store.pool SET method_version = 0 WHERE list_contains(dataset_ids, $dataset_id);
UPDATE store.transfer SET method_version = 0
WHERE tested_id = $dataset_id OR list_contains(training_ids, $dataset_id);
DELETE FROM store.failure WHERE question IN (SELECT question FROM store.dataset WHERE id = $dataset_id);
