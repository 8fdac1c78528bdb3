-- Nothing that the dataset had a part in is kept.
DELETE FROM store.failure WHERE question IN (SELECT question FROM store.dataset WHERE id = $dataset_id);
DELETE FROM store.pool WHERE list_contains(dataset_ids, $dataset_id);
DELETE FROM store.transfer WHERE tested_id = $dataset_id OR list_contains(training_ids, $dataset_id);
