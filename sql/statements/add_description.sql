INSERT INTO store.description BY NAME
SELECT *, $dataset_id AS dataset_id, $fsrank_version AS fsrank_version FROM new_description;
