INSERT INTO store.dataset BY NAME SELECT *, $fsrank_version AS fsrank_version FROM new_dataset
RETURNING id;
