INSERT OR REPLACE INTO store.description BY NAME
SELECT *, $dataset_id AS dataset_id, $method_version AS method_version, $fsrank_version AS fsrank_version
FROM new_description;
