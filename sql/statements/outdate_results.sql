-- They stay readable until they are computed again.
UPDATE store.description SET method_version = 0 WHERE dataset_id = $dataset_id;
UPDATE store.evaluation SET method_version = 0 WHERE dataset_id = $dataset_id;
UPDATE store.key_search SET method_version = 0 WHERE dataset_id = $dataset_id;
